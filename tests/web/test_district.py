"""A district's volumes and hydrographs."""

import json

import pytest
from playwright.sync_api import expect

from support import ROOT

EXAMPLES = ROOT / "docs/examples"
MARKUP = "<img src=x onerror=alert(1)>"


def test_each_site_has_its_volume_and_hydrograph(page):
    texts = [
        (EXAMPLES / name).read_text().replace("CK02", MARKUP)
        for name in ("scada.csv", "checks.csv")
    ]
    columns = "upstream_level:US_LVL,tailwater_level:DS_LVL,opening_1(%):G1_POS,opening_2(%):G2_POS"
    project = {
        "format_version": 1,
        "calculation": "/radial-gate/record",
        "values": {"units": "us", "openings_logged": "on_change"},
        "tables": {"readings": {"text": texts[0], "columns": columns}, "sites": {"text": texts[1]}},
    }
    page.goto("/")
    expect(page.locator("main")).to_be_visible()
    file = {
        "name": "a.json",
        "mimeType": "application/json",
        "buffer": json.dumps(project).encode(),
    }
    page.locator("#project-file").set_input_files(file)
    # docs/records.md gives 963.0 and 332.1 acre-feet.
    expect(page.locator("#all-sites td:nth-child(3)")).to_have_text(["963", "332"])
    first = page.locator("polyline.curve").first.get_attribute("points")
    page.get_by_role("button", name=MARKUP).click()
    expect(page.locator("#one-site h3").first).to_have_text(f"Hydrograph of {MARKUP}")
    expect(page.locator("#one-site td:nth-child(2)")).to_have_text("332")
    assert page.locator("polyline.curve").first.get_attribute("points") != first
    expect(page.locator("main img")).to_have_count(0)
    expect(page.get_by_role("region", name="Sites")).to_contain_text("Trunnion height (ft)")
    page.evaluate("dispatchEvent(new Event('beforeprint'))")
    expect(page.locator("#one-site td:nth-child(2)")).to_have_text(["963", "332"])


@pytest.mark.parametrize(
    ("times", "ticks", "places"),
    [
        # Denver's clocks skipped from 02:00 to 03:00 that day, so these span 11 hours.
        (
            [
                "8 Mar 2026 12:00 AM",
                "8 Mar 2026 1:00 AM",
                "8 Mar 2026 3:00 AM",
                "8 Mar 2026 12:00 PM",
            ],
            ["8 Mar", "03:00", "06:00", "09:00", "12:00"],
            [0, 2 / 11, 5 / 11, 8 / 11, 1],
        ),
        # 1 January is 17 of these 61 days on, and 1 February 48.
        (
            ["15/12/2025 00:00", "15/12/2025 01:00", "14/02/2026 00:00"],
            ["Jan 2026", "Feb 2026"],
            [17 / 61, 48 / 61],
        ),
    ],
)
def test_times_in_any_form_are_drawn_to_scale(page, settle, times, ticks, places):
    page.goto("/?job=record")
    rows = [f"{it},0.6,3,2.2" for it in times]
    page.locator("#table-text").fill(
        "\n".join(["time,opening,upstream_depth,tailwater_depth", *rows])
    )
    page.locator("#timezone").fill("America/Denver")
    settle()
    found = page.locator(".strip-axis span")
    expect(found).to_have_text(ticks)
    lefts = found.evaluate_all("all => all.map((it) => parseFloat(it.style.left) / 100)")
    assert lefts == pytest.approx(places, abs=1e-4)
    expect(page.locator("polygon.gap")).to_have_count(1)
