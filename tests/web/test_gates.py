"""Gates by levels and at unequal openings. Expected numbers are the API's own."""

import numpy as np
import pytest
from playwright.sync_api import expect

from web.drawings import plotted

SHAPE = {"width": 4, "radius": 4, "trunnion_height": 2.7}
GATE = SHAPE | {"upstream_depth": 3, "tailwater_depth": 2.4}


def assert_case_is_on_its_curve(page, opening, discharge):
    assert plotted(page, ".case")[0] == pytest.approx([opening, discharge], rel=0.002)
    curve = np.unique(plotted(page, ".curve"), axis=0)
    assert np.interp(opening, *curve.T) == pytest.approx(discharge, rel=0.005)


def test_levels_give_what_their_depths_do_and_an_address_holds_them(page, visit, settle, client):
    visit("radial-gate/discharge", opening=0.9, **GATE)
    figure = page.locator("#figure").inner_text()
    page.locator("#upstream_depth-way").select_option("upstream_level")
    page.locator("#tailwater_depth-way").select_option("tailwater_level")
    page.get_by_label("Upstream level", exact=True).fill("1203,25")
    page.locator("#tailwater_level").fill("1202.65")
    expect(page.locator("#sill_elevation-fault")).to_have_text("Sill elevation is required.")
    page.locator("#sill_elevation").fill("1200.25")
    settle()
    page.reload()
    settle()
    assert (page.locator("#figure").inner_text(), "depth" in page.url) == (figure, False)
    for words in ("Y₀ = 3.00 m", "YT = 2.40 m"):
        expect(page.locator("#sketch")).to_contain_text(words)
    answer = client.get("/radial-gate/discharge", params=GATE | {"opening": 0.9}).json()
    assert_case_is_on_its_curve(page, 0.9, answer["discharge"])


def test_unequal_openings_are_read_as_typed_or_not_at_all(page, visit, choose, settle, client):
    visit("radial-gate/discharge", opening=0.9, gates=2, **GATE)
    page.locator("#opening-way").select_option("openings")
    for text in ("0.5,1.2,0", "0,5 1,2 0", "0.5, 1.2, 0", "50 cm 1.2m 0 m", "0,5; 1,2; 0"):
        page.locator("#openings").fill(text)
        expect(page.locator("#sheet-values")).to_contain_text("Each opening0.5; 1.2; 0 m")
    settle()
    page.reload()
    settle()
    answer = client.get("/radial-gate/discharge", params=GATE | {"openings": "0.5,1.2,0"}).json()
    assert_case_is_on_its_curve(page, 1.2, answer["discharge"])
    expect(page.locator("#sketch")).to_contain_text("each of 3 gates")
    for text in ("1,2", "1,2, 1", "6 12 in"):
        page.locator("#openings").fill(text)
        expect(page.locator("#openings-fault")).to_contain_text("must be numbers such as")
    page.locator("#openings").fill("0,5")
    settle()
    page.reload()
    expect(page.locator("#openings-fault")).to_contain_text("must be numbers such as")
    expect(page.locator("#openings")).to_have_value("0,5")

    # There the same name means gates that are held.
    choose("Opening for a flow")
    expect(page.locator("#openings")).to_have_value("")


def test_held_gates_count_in_the_plot(page, visit, client):
    case = GATE | {"discharge": 20, "gates": 2, "openings": "1,0", "canal_width": 20}
    visit("radial-gate/opening", **case)
    opening = client.get("/radial-gate/opening", params=case).json()["opening"]
    assert_case_is_on_its_curve(page, opening, 20)


def test_an_address_with_both_a_depth_and_its_level_is_not_half_read(page, visit):
    visit("radial-gate/discharge", opening=0.9, **GATE, upstream_level=13, sill_elevation=9)
    expect(page.get_by_role("alert")).to_contain_text("upstream_level=13")


@pytest.mark.parametrize(("name", "given"), [("discharge", "opening"), ("opening", "discharge")])
@pytest.mark.parametrize(
    "upstream", [{"upstream_depth": 0}, {"upstream_level": 10, "sill_elevation": 10}]
)
def test_no_water_upstream_is_not_blamed_on_the_tailwater(client, name, given, upstream):
    case = SHAPE | upstream | {given: 1, "tailwater_depth": 1}
    [refusal] = client.get(f"/radial-gate/{name}", params=case).json()["detail"]
    assert (refusal["code"], refusal["field"]) == ("reverse_flow", next(iter(upstream)))


def test_feet_and_inches_are_never_two_gates(page, visit):
    visit("radial-gate/discharge", units="us", openings="1,2", **GATE)
    field, fault = page.locator("#openings"), page.locator("#openings-fault")
    for unclear, clear in [
        ("2' 6\"", '2\' 6"; 1 1/2"'),
        ("2 ft 6 in 1 ft", '2\'-6" 1-1/2"'),
        ('1 1/2"', "2 ft 6 in, 1.5 in"),
    ]:
        field.fill(unclear)
        expect(fault).to_contain_text("with semicolons between them")
        field.fill(clear)
        expect(page.locator("#sheet-values")).to_contain_text("Each opening2.5; 0.125 ft")
