"""A road's small tables, and its inlets on the profile."""

import json

import pytest
from playwright.sync_api import expect

import hydrorate
from hydrorate.inlets.limits import NAMES
from support import ROOT

EXAMPLES = ROOT / "docs/examples"
MARKUP = "<img src=x onerror=alert(1)>"


@pytest.fixture
def verdict(page):
    return page.locator("#road-verdict")


@pytest.fixture
def street(page, verdict):
    page.goto("/?job=street")
    expect(verdict).to_contain_text("Passes")


@pytest.fixture
def arterial(page, verdict):
    project = json.loads((EXAMPLES / "arterial.json").read_text())
    project["tables"]["idf"] = {"text": (EXAMPLES / "rain.csv").read_text()}
    page.goto("/")
    expect(page.locator("main")).to_be_visible()
    file = {
        "name": "a.json",
        "mimeType": "application/json",
        "buffer": json.dumps(project).encode(),
    }
    page.locator("#project-file").set_input_files(file)
    # The figures are those of docs/streets.md.
    expect(verdict).to_have_text("Passes33 inlets, costing 143,100")
    return project


def stations(page):
    return page.get_by_role("slider").evaluate_all(
        "all => Object.fromEntries(all.map((it) => [it.dataset.id, Number(it.ariaValueNow)]))"
    )


def inlet(page, name):
    return page.get_by_role("slider", name=f"Inlet {name}", exact=True)


def enter(field, text):
    field.fill(text)
    field.press("Enter")


def test_an_inlet_is_dragged_and_no_other_moves(page, arterial, verdict):
    before = stations(page)
    assert before == dict(hydrorate.run(arterial).select("id", "station").rows())
    expect(page.locator("#road .strip")).to_have_count(3)
    # Three zones on the elevations and on the left, and the driveway is not on the right.
    expect(page.locator("polygon.zone")).to_have_count(8)

    for _ in range(2):
        page.get_by_role("button", name="Zoom in").click()
    inlet(page, "L1").hover()
    box, lane = inlet(page, "L1").bounding_box(), page.locator("#road .strip").first.bounding_box()
    page.mouse.down()
    page.mouse.move(box["x"] + box["width"] / 2 + 30 / 5280 * lane["width"], box["y"], steps=3)
    page.mouse.up()
    # As in the manual, which moves it 30 ft downhill.
    expect(page.locator("#road-reasons")).to_have_text(
        "L1 at 800 ft fails: the water spreads wider than allowed (10.7 ft, against 10.0 ft)."
    )
    assert stations(page) == before | {"L1": 800}
    expect(page.frame_locator("iframe").locator("#findings")).to_contain_text("DOES NOT PASS")

    # The road's step is 5 ft.
    for key in ["Shift+ArrowLeft", *["ArrowRight"] * 4]:
        page.keyboard.press(key)
    expect(verdict).to_contain_text("Passes")
    expect(inlet(page, "L1")).to_be_focused()
    assert stations(page) == before

    page.locator("#inlet-name").select_option("Vane 2")
    # A Vane 2 costs 1,300 less than a Vane 4.
    expect(verdict).to_contain_text("141,800")
    page.get_by_role("button", name="Back to the cheapest layout").click()
    expect(verdict).to_have_text("Passes33 inlets, costing 143,100")


def test_a_sag_says_why_it_fails_and_a_refused_change_can_be_mended(page, street, verdict):
    before = stations(page)
    flanking = page.locator(".inlet.flanking").first
    name = flanking.get_attribute("data-id")
    flanking.press("Delete")
    expect(page.locator("#road-reasons")).to_contain_text("this sag lacks a flanking inlet")
    expect(page.locator("#road-reasons")).to_contain_text("in the sag at")

    enter(page.get_by_label("A new inlet at"), str(max(before.values())))
    expect(page.locator("#road-reasons")).to_contain_text("would overlap")
    expect(verdict).to_have_text("No verdict")
    enter(page.locator("#inlet-station"), "near the sag")
    expect(page.locator("#inlet-station")).to_have_attribute("aria-invalid", "true")
    enter(page.locator("#inlet-station"), str(before[name]))
    expect(verdict).to_contain_text("Passes")
    page.reload()
    expect(verdict).to_contain_text("Passes")
    assert stations(page) == before


def test_a_fixed_inlet_outlasts_changes_by_hand_and_of_units(page, street, verdict, choose):
    page.locator("#fixed").fill("30.48")
    expect(page.locator(".inlet.fixed")).to_have_count(1)
    page.get_by_role("slider").last.press("ArrowRight")
    page.get_by_label("Keep it here").check()
    page.reload()
    choose("US")
    page.get_by_role("button", name="Back to the cheapest layout").click()
    expect(verdict).to_contain_text("Passes")
    # At 0.3048 m to the foot.
    expect(page.locator(".inlet.fixed").first).to_have_attribute("aria-valuenow", "100")
    expect(page.locator(".inlet.fixed")).to_have_count(2)


def test_small_tables_change_the_road_and_keep_text_as_text(page, street, verdict, settle):
    def add(table, **cells):
        part = page.locator(f"#{table}-table")
        part.locator("summary").click()
        part.get_by_role("button", name="Add a row").click()
        for name, text in cells.items():
            enter(part.locator(f"[name={name}]"), text)
        settle()
        return part

    first = min(stations(page).values())
    zones = add("zones", name=MARKUP, start=f"{first - 5}", end=f"0+{first + 5:05.1f}")
    expect(page.locator("#road .strip-name")).to_have_text(MARKUP)
    expect(zones.locator("[name=end]")).to_be_focused()
    assert all(abs(it - first) > 5 for it in stations(page).values())
    zones.get_by_role("button", name="Remove row 1").click()
    settle()
    assert min(stations(page).values()) == first

    add("inflows", station="10", flow="15 L/s")
    assert min(stations(page).values()) < first
    catalog = add("catalog", name=MARKUP, cost="100", inlet_length="3", clogging="20")
    expect(verdict).to_contain_text(f"costing {100 * len(stations(page)):,}")
    expect(page.locator("#inlet-name")).to_have_value(MARKUP)
    expect(page.locator("main img")).to_have_count(0)
    enter(catalog.locator("[name=cost]"), "a lot")
    expect(page.locator("#refusal")).to_contain_text("a lot")
    expect(page.get_by_role("slider")).to_have_count(0)


def test_zones_given_as_text_are_drawn_and_edited_in_the_road_s_units(page, street, settle):
    page.get_by_text("More tables").click()
    page.locator("#zones-text").fill("name,start (ft),end (ft)\nDrive,1+00,200\n")
    expect(page.locator("#road .strip-name")).to_have_text("Drive")
    page.locator("#zones-table summary").click()
    # At 0.3048 m to the foot.
    expect(page.locator("#zones-table [name=start]")).to_have_value("30.48")
    enter(page.locator("#zones-table [name=end]"), "150")
    settle()
    assert not [it for it in stations(page).values() if 30.48 < it < 150]


def test_a_finger_drags_an_inlet_on_a_phone(page, street):
    page.set_viewport_size({"width": 360, "height": 640})
    before = stations(page)
    inlet(page, "I1").hover()
    box, lane = inlet(page, "I1").bounding_box(), page.locator("#road .strip").first.bounding_box()
    x, y = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
    touch = page.context.new_cdp_session(page)
    for kind, places in (("Start", [x]), ("Move", [x - 20]), ("Move", [x - 30]), ("End", [])):
        points = [{"x": it, "y": y} for it in places]
        touch.send("Input.dispatchTouchEvent", {"type": f"touch{kind}", "touchPoints": points})
    expect(page.get_by_text("stand where you put them")).to_be_visible()
    # The road is 600 m long.
    moved = pytest.approx(before["I1"] - 30 * 600 / lane["width"], abs=1)
    assert stations(page) == before | {"I1": moved}
    assert page.evaluate("document.documentElement.scrollWidth") == 360


def test_every_limit_has_its_own_plain_words(page):
    page.goto("/")
    reasons = page.evaluate(
        """async (names) => {
            const { whyFailing } = await import("/web/road/reasons.js");
            return names.map((governed_by) => whyFailing({ governed_by, codes: "" }));
        }""",
        NAMES,
    )
    assert len(set(reasons)) == len(NAMES)
    assert [it for it in reasons if "_" in it or "breaks the limit" in it] == []


def test_a_standard_grate_does_not_inherit_another_s_figures(page, street, settle):
    page.locator("#inlet_type").select_option("grate")
    page.locator("#grate_type").select_option("generic")
    page.locator("#more").evaluate("(fold) => (fold.open = true)")
    page.locator("#splash_velocity").fill("3")
    page.locator("#open_ratio").fill("80")
    settle()
    with page.expect_request("**/layout?*") as sent:
        page.locator("#grate_type").select_option("reticuline")
    assert "reticuline" in sent.value.url
    assert "splash_velocity" not in sent.value.url
    expect(page.locator("#open_ratio")).to_have_value("")


def test_what_a_street_lacks_is_said_by_its_label(page, arterial):
    refusal = page.locator("#refusal p")
    page.locator("#max_spread").fill("")
    expect(refusal).to_have_text("Allowed spread is required.")
    expect(page.locator("#max_spread")).to_have_attribute("aria-invalid", "true")


def test_how_the_rainfall_is_read_fits_a_phone(page, arterial):
    page.set_viewport_size({"width": 375, "height": 700})
    page.locator("#idf-reading summary").click()
    assert page.evaluate("document.documentElement.scrollWidth") == 375
