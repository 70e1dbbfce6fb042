"""Each kind of inlet, and the bare gutter. Expected numbers are the API's own unless cited."""

from urllib.parse import parse_qsl, urlsplit

import numpy as np
import pytest
from playwright.sync_api import expect

from web.drawings import plotted, points_of

STREET = {"longitudinal_slope": 0.01, "cross_slope": 0.02, "manning_n": 0.016}
GRATE = {"grate_type": "p-50", "grate_width": 0.6}
PARTS = {
    "curb": {"opening"},
    "grate": {"grate"},
    "combination": {"opening", "grate"},
    "slotted": {"slot"},
    "ditch": {"grate", "turf"},
}


def sent(page):
    url = page.locator("#curl").inner_text().split('"')[1]
    return dict(parse_qsl(urlsplit(url).query))


def drawn(page):
    parts = ("opening", "grate", "slot", "turf")
    return {part for part in parts if page.locator(f"#sketch .{part}").count()}


def extent(page, part, at=0):
    """The least and the greatest x and y of the plan's (0) or the section's (-1) part."""
    points = points_of(page, f"#sketch .{part} >> nth={at}")
    return points.min(axis=0), points.max(axis=0)


@pytest.mark.parametrize(
    ("name", "x", "answer", "scale"),
    [
        ("capture", "inlet_length", "efficiency", 100),
        ("sag", "flow", "curb_depth", 1),
        ("spacing", "inlet_length", "spacing", 1),
    ],
)
def test_every_kind_starts_on_a_sound_case_of_its_own_inputs(
    page, visit, settle, client, name, x, answer, scale
):
    path = f"/curb-inlet/{name}"
    [declared] = [each for each in client.get("/calculations").json() if each["path"] == path]
    visit(path[1:])
    assert set(page.locator("#inlet_type option").evaluate_all("all => all.map(o => o.value)")) == {
        *PARTS
    }
    for kind, parts in reversed(PARTS.items()):
        page.get_by_label("Inlet type").select_option(kind)
        settle()
        used = {
            each["name"]
            for each in declared["inputs"]
            if kind in each.get("when", {}).get("inlet_type", [kind])
        }
        fields = page.locator(".field :is(input, select)").evaluate_all("all => all.map(f => f.id)")
        has_opening = name != "sag" and bool(parts & {"opening", "slot"})
        # A standard grate has figures of its own.
        shown = used - {"splash_velocity", "open_ratio"} | (
            {"long_openings"} if has_opening else set()
        )
        assert (fields[0], set(fields)) == ("inlet_type", shown)
        case = sent(page)
        assert set(case) - {"units"} <= used
        for given in set(case) - {"units"}:
            expect(page.locator(f"#{given}")).to_be_visible()

        found = client.get(path, params=case).json()
        assert (case["inlet_type"], found["status"]) == (kind, "ok")
        expected = scale * found[answer]
        assert float(page.locator("#figure").inner_text().split()[0]) == float(f"{expected:.3g}")
        assert drawn(page) == parts
        assert "NaN" not in page.locator(".results").inner_html()
        curve = np.unique(plotted(page, ".curve"), axis=0)
        assert np.interp(float(case[x]), *curve.T) == pytest.approx(expected, rel=0.005), kind


def test_a_kind_keeps_the_flow_and_has_its_own_length_and_roughness_and_an_address_holds_it(
    page, visit, settle
):
    visit("curb-inlet/capture", **STREET, flow=0.04, inlet_length=2)
    kind = page.get_by_label("Inlet type")
    kind.focus()
    kind.select_option("ditch")
    expect(kind).to_be_focused()
    page.locator("#manning_n").fill("0.08")
    settle()
    in_ditch, address = sent(page), page.url
    assert (in_ditch["flow"], in_ditch["inlet_length"]) == ("0.04", "0.9")
    kind.select_option("curb")
    settle()
    assert (sent(page)["manning_n"], sent(page)["inlet_length"]) == ("0.016", "2")
    page.goto(address)
    settle()
    assert sent(page) == in_ditch


def test_length_and_capacity_stay_with_curb_openings(page, visit, choose):
    visit("curb-inlet/capture", inlet_type="grate")
    for tab in ("Length", "Capacity"):
        choose(tab)
        expect(page.locator("#inlet_type")).to_have_count(0)
        expect(page.locator("#sketch h3")).to_have_text("Curb opening in its gutter")
        assert "inlet_type" not in sent(page)
    visit(inlet_type="curb")
    expect(page.get_by_role("alert")).to_be_hidden()


@pytest.mark.parametrize(
    ("name", "given"), [("length", {"inlet_type": "grate"}), ("capture", {"grate_width": 0.6})]
)
def test_a_grates_address_is_never_read_as_a_curb_openings(page, visit, name, given):
    visit(f"curb-inlet/{name}", **STREET, flow=0.05, **given)
    expect(page.get_by_role("alert")).to_contain_text(f"{next(iter(given))}=")


def test_a_slot_is_hec22s_whatever_model_was_chosen(page, visit):
    visit("curb-inlet/capture", inlet_type="slotted", model="gp")
    expect(page.locator("#answered-by")).to_have_text("by hec22")
    expect(page.locator("#basis")).to_contain_text("L_T = 0.817")
    expect(page.locator("#answer")).to_contain_text("Length for full capture")
    page.get_by_label("Inlet type").select_option("grate")
    expect(page.locator("#answer")).not_to_contain_text("Length for full capture")
    expect(page.locator("#basis")).not_to_contain_text("L_T")
    expect(page.locator("#model option")).to_have_count(2)


def test_another_grate_asks_for_its_own_figure(page, visit):
    visit("curb-inlet/sag", inlet_type="grate")
    expect(page.locator("#open_ratio")).to_be_hidden()
    page.get_by_label("Grate type").select_option("generic")
    expect(page.locator("#grate_type-fault")).to_contain_text("or its own open ratio")
    page.locator("#open_ratio").fill("60")
    expect(page.locator("#status")).to_have_text("No tested range to check")
    assert sent(page)["open_ratio"] == "0.6"
    page.get_by_label("Grate type").select_option("p-50")
    expect(page.locator("#sheet-values")).to_contain_text("P-50")
    assert "open_ratio" not in sent(page)


def test_a_yard_has_no_spread(page, visit):
    visit("curb-inlet/sag", inlet_type="ditch", flow=0.1, inlet_length=0.6, **GRATE)
    # By hand: (0.1 / (0.37 * sqrt(2g) * 2.4))^(2/3).
    expect(page.locator("#figure")).to_have_text("0.0865 m")
    expect(page.locator("#sketch h3")).to_have_text("Grate in a yard")
    for word in ("Spread", "curb"):
        expect(page.locator(".results")).not_to_contain_text(word)


def test_a_sweeper_is_drawn_upstream_of_its_grate(page, visit, settle):
    lengths = {"inlet_length": 3, "grate_length": 1}
    visit("curb-inlet/capture", inlet_type="combination", flow=0.05, **STREET, **GRATE, **lengths)
    (start, _), (end, _) = extent(page, "opening")
    (grate_start, _), (grate_end, _) = extent(page, "grate")
    assert (grate_start, grate_end) == pytest.approx((end - (end - start) / 3, end))
    expect(page.locator("#sketch")).to_contain_text("sweeper")
    page.locator("#grate_length").fill("")
    settle()
    assert extent(page, "grate")[0][0] == extent(page, "opening")[0][0]
    expect(page.locator("#sketch")).not_to_contain_text("sweeper")


@pytest.mark.parametrize(("flow", "is_wider"), [(0.0007, False), (0.0011, True)])
def test_water_is_drawn_wider_than_a_grate_only_if_it_is(page, visit, flow, is_wider):
    """By hand, 0.00088 m3/s spreads the grate's 0.6 m."""
    visit("curb-inlet/capture", inlet_type="grate", flow=flow, inlet_length=1, **STREET, **GRATE)
    assert (extent(page, "water")[1][1] > extent(page, "grate")[1][1]) == is_wider


@pytest.mark.parametrize(("height", "is_over"), [(0.045, True), (0.055, False)])
def test_a_pond_is_drawn_over_its_curb_only_if_it_is(page, visit, height, is_over):
    """By hand, the weir needs 0.0494 m."""
    inlet = {"inlet_length": 2, "opening_height": 0.04, "curb_height": height}
    visit("curb-inlet/sag", cross_slope=0.02, flow=0.036, **inlet)
    level, curb = extent(page, "water", -1)[0][1], points_of(page, "#sketch .outline >> nth=-1")[0]
    assert (level < curb[1]) == is_over


@pytest.mark.parametrize(("height", "is_over"), [(0.095, True), (0.105, False)])
@pytest.mark.parametrize(
    "site",
    [
        {"cross_slope": 0.05},
        {"inlet_type": "ditch", "ditch_width": 1.2, "side_slope": 4, **GRATE},
    ],
)
def test_a_spacing_is_drawn_over_its_curb_only_if_it_is(page, visit, site, height, is_over):
    """By hand, a spread of 2 m is 0.1 m deep in both."""
    rain = {"drained_width": 10, "runoff_coefficient": 0.9, "rainfall_intensity": 120}
    road = {"longitudinal_slope": 0.01, "manning_n": 0.016, "inlet_length": 1, "max_spread": 2}
    visit("curb-inlet/spacing", curb_height=height, **road, **rain, **site)
    level, curb = extent(page, "water", -1)[0][1], points_of(page, "#sketch .outline >> nth=-1")[0]
    assert (level < curb[1]) == is_over


@pytest.mark.parametrize(("flow", "is_over"), [(0.32, True), (0.308, False)])
def test_with_no_curb_height_a_usual_curb_is_drawn(page, visit, flow, is_over):
    """The weir needs 0.155 m at 0.32 m3/s, and so 0.151 m at 0.308. A usual curb is 0.152 m."""
    inlet = {"inlet_length": 3, "opening_height": 0.13, "local_depression": 0.0508}
    visit("curb-inlet/sag", cross_slope=0.02, flow=flow, gutter_width=0.6096, **inlet)
    level, curb = extent(page, "water", -1)[0][1], points_of(page, "#sketch .outline >> nth=-1")[0]
    assert (level < curb[1]) == is_over
    assert ("overtop a usual curb" in page.locator("#message").inner_text()) == is_over
    expect(page.locator("#basis")).to_contain_text("only how far the opening is submerged")


def test_the_gutter_gives_a_spread_or_a_flow(page, visit, settle):
    """HEC-22's example 5.1: 1.8 cfs spreads 9.0 ft, and 8.2 ft carries 1.4 cfs."""
    visit("curb-inlet/gutter", units="us", flow=1.8, **STREET)
    figure, unit = page.locator("#figure").inner_text().split()
    assert (float(figure), unit) == (pytest.approx(9.0, rel=0.01), "ft")
    assert drawn(page) == set()
    page.locator("#flow-way").select_option("max_spread")
    page.locator("#max_spread").fill("8.2")
    settle()
    figure, unit = page.locator("#figure").inner_text().split()
    assert (float(figure), unit) == (pytest.approx(1.4, rel=0.01), "cfs")
    curve = np.unique(plotted(page, ".curve"), axis=0)
    assert np.interp(1.8, *curve.T) == pytest.approx(9.0, rel=0.01)
    assert plotted(page, ".case")[0] == pytest.approx([1.4, 8.2], rel=0.01)
