"""Nothing is sent that the form does not show, and the page speaks in its own labels."""

import re

from playwright.sync_api import expect

from web.test_inlet_kinds import GRATE, STREET, sent

NAME_OF_THE_API = re.compile(r"[a-z]_[a-z]|\w=\w|`")


def test_a_berm_is_not_a_curb_and_the_height_that_would_settle_it_is_marked(page, visit, settle):
    visit("curb-inlet/sag", inlet_type="ditch", flow=0.4, inlet_length=2, curb_height=0.6, **GRATE)
    expect(page.locator("#more summary")).to_contain_text("in use: berm height")
    page.get_by_label("Inlet type").select_option("curb")
    settle()
    assert "curb_height" not in sent(page)
    expect(page.locator("#message")).to_contain_text("6 in); give curb height to check it")
    expect(page.locator("#curb_height.remedy")).to_be_visible()
    page.locator("#curb_height").fill("0.5")
    expect(page.locator(".remedy")).to_have_count(0)


def test_a_depth_takes_the_place_of_the_flow(page, visit, settle):
    visit(flow=0.01, **STREET)
    page.locator("#flow-way").select_option("depth")
    page.locator("#depth").fill("0.03")
    settle()
    assert (sent(page)["depth"], "flow" in sent(page)) == ("0.03", False)

    visit("curb-inlet/capture", inlet_type="grate", splash_velocity=1, **GRATE)
    expect(page.get_by_role("alert")).to_contain_text("splash_velocity=1")


def test_an_example_is_round_in_feet_until_it_is_part_of_a_case(page, visit, choose):
    visit("curb-inlet/capture", inlet_type="grate")
    choose("US")
    case = sent(page)
    assert (case["inlet_length"], case["grate_width"], case["flow"]) == ("3", "2", "1.8")
    page.locator("#flow").fill("2")
    choose("SI")
    assert sent(page)["inlet_length"] == "0.9144"


def test_a_job_s_example_is_in_feet_and_the_units_outlast_a_reload(page, choose):
    page.goto("/?job=record")
    choose("US")
    page.reload()
    expect(page.locator("#table-text")).to_have_value(re.compile(r"time,opening \(ft\)"))
    page.get_by_role("radio", name="Discharge").check()
    expect(page.locator("#opening-unit")).to_have_text("ft")


def test_a_refusal_names_labels_and_marks_the_tick(page, visit):
    visit("radial-gate/discharge", model="lr")
    page.locator("#radius").fill("39")
    fault = page.locator("#radius-fault")
    expect(fault).to_contain_text("radius over upstream depth")
    expect(fault).to_contain_text("“Answer outside the tested range”")
    expect(page.locator("#extrapolate.remedy")).to_be_visible()
    page.locator("#more summary").click()
    for part in ("#case", ".results"):
        assert not NAME_OF_THE_API.search(page.locator(part).inner_text())


def test_the_regime_is_marked_where_it_would_do_without_the_tailwater(page, visit):
    gate = {"width": 4, "radius": 4, "trunnion_height": 2.7, "opening": 0.9, "upstream_depth": 3}
    visit("radial-gate/discharge", **gate, sill_elevation=100, tailwater_level=0)
    expect(page.locator("#tailwater_level-fault")).to_contain_text("regime “Free”")
    expect(page.locator("#regime.remedy")).to_be_visible()
    page.locator("#tailwater_level").fill("")
    page.get_by_role("button", name="Regime: free").click()
    expect(page.locator("#answer dd").last).to_have_text("Free")
    expect(page.locator("#regime")).to_have_value("free")


def test_a_way_on_is_captioned_by_what_sets_it_apart(page, visit):
    visit()
    earlier = "flow:Design flow for the ten-year storm,id:Structure"
    ways = [
        {"columns": f"{earlier},cross_slope:Sx"},
        {"columns": f"{earlier},cross_slope:"},
        {"ignore": ",".join(f"Column {at}" for at in range(3))},
        {"date_order": "dmy"},
    ]
    captions = page.evaluate(
        """async (ways) => {
            const { optionsInWords } = await import("./web/wording.js");
            const { loadCatalog } = await import("./web/catalog.js");
            const { route } = await loadCatalog();
            return ways.map((way) => optionsInWords(route, way, ways));
        }""",
        ways,
    )
    assert captions == [
        "Cross slope from Sx",
        "No cross slope column",
        "Set aside Column 0, Column 1, Column 2",
        "Date order: dmy",
    ]
