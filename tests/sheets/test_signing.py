"""A road of two gutters, as a reviewer reads it. Figures are the answer's, or by hand in place."""

import io

import lxml.html
import openpyxl
import polars as pl
import pytest
from pytest import approx

import hydrorate
from hydrorate import curb_inlet
from hydrorate.inlets import limits
from hydrorate.inlets.sheet import plot
from hydrorate.inlets.sheet.labels import LABELS
from sheet_reading import PROFILE, by_name, page_tables, street, without_units, workbook_tables

TABLES = {
    "profile": "station,elevation,curve_length,left_slope,right_slope\n0,110,,0.02,0.02\n"
    "100,,,0.02,0.02\n160,,,-0.03,0.03\n220,,,-0.03,0.03\n280,,,0.02,0.02\n400,100,80,,\n"
    "600,104,,0.02,0.02\n",
    "zones": "name,start,end,side,max_bypass\n<i>Oak</i>,300,320,,0.004\nDrive,60,70,left,\n",
    "inflows": "name,station,side,area,runoff_coefficient,inlet_time,flow\n"
    "=Lot,50,right,0.2,0.8,20,\nSpring,520,left,,,,0.01\n",
    "catalog": "name,cost,inlet_length\nShort,4000,1.5\nLong,5500,3\n",
}
VALUES = {
    "left_width": 10,
    "right_width": 10,
    "manning_n": 0.016,
    "runoff_coefficient": 0.9,
    "max_spread": 3,
    "opening_height": 0.15,
    "transitions": "linear",
    "idf": "5:150,10:120,30:70",
}
TITLE = {"project": "</title><script>Elm</script>", "designer": "=A1", "checker": "&P Checker"}


def run(format, tables=None, **values):
    project = {
        "format_version": 1,
        "calculation": "/curb-inlet/layout",
        "title": TITLE,
        "values": VALUES | values,
        "tables": {name: {"text": it} for name, it in (TABLES | (tables or {})).items()},
    }
    return hydrorate.run(project, format=format)


def findings(page):
    return lxml.html.fromstring(page).get_element_by_id("findings").text_content()


@pytest.fixture(scope="module")
def answer():
    return pl.read_csv(run("csv"))


@pytest.fixture(scope="module")
def book():
    return {name: without_units(it) for name, it in workbook_tables(run("sheet")).items()}


def test_the_title_block_is_printed_as_text():
    page = lxml.html.fromstring(run("html"))
    cells = openpyxl.load_workbook(io.BytesIO(run("sheet"))).worksheets[0]["A"]
    for text in (page.find(".//header").text_content(), " ".join(str(it.value) for it in cells)):
        assert TITLE["project"] in text
        assert "Designer: =A1" in text and "Checker: &P Checker" in text
        assert "Design rainfall: as typed, 5:150,10:120,30:70" in text
    assert not page.xpath("//script | //i")


def test_each_side_has_its_inlets_with_their_names_and_costs(answer, book):
    for side in ("left", "right"):
        shown = [(it["Inlet"], it["Inlet type"]) for it in book[f"computation {side}"]]
        assert shown == answer.filter(side=side).select("id", "name").rows() != []
    shown = [(it["Side"], it["Name"], it["Inlet length L"], it["Cost"]) for it in book["schedule"]]
    assert shown == answer.select("side", "name", "inlet_length", "cost").rows()
    assert f"Cost in all: {answer['cost'].sum():,.0f}." in findings(run("html"))
    assert findings(run("html")).startswith("PASSES") is answer["passes"].all()


def test_a_layouts_parts_add_up_to_its_rows(answer, book):
    sources = [it["Source"] for it in book["runoff"]]
    assert {"=Lot at station 0+050.00", "Spring at station 0+520.00"} < set(sources)
    assert any(it.startswith("Across the road") for it in sources)
    for line in (it for it in book["runoff"] if it["Source"] == "In all"):
        row = answer.filter(id=line["Inlet"]).row(0, named=True)
        stated = [row[it] for it in ("area", "area_share", "known_flow")]
        assert [line["Area A"], line["Share"], line["Known flow"]] == approx(stated)
        rained = line["CA"] * line["Share"] * line["Rainfall i"] / 360
        assert rained + line["Known flow"] == approx(row["own_flow"])


def test_water_that_crosses_is_counted_once():
    tables = {"inflows": "station,side,flow\n520,left,0.01\n"}
    book = workbook_tables(run("sheet", tables, idf="5:120,600:120"))
    totals = by_name(book["totals"])
    assert totals["Less what crosses the road, and is counted again there"] < 0
    # 600 m by 20 m is 1.2 ha.
    assert totals["Runoff in all"] == approx(0.9 * 120 * 1.2 / 360 + 0.01)
    assert totals["Intercepted and leaving"] == approx(totals["Runoff in all"])


@pytest.mark.parametrize(("flow", "refused"), [(0.01, False), (100, True)])
def test_a_low_point_without_an_inlet_is_shown_and_fails(flow, refused):
    tables = {
        "inlets": "id,station,side,name\nA,350,right,Long\n",
        "inflows": f"station,side,flow\n340,right,{flow}\n",
    }
    page = run("html", tables, place=False)
    why = "refused" if refused else "the need for an inlet at each low point"
    assert f"DOES NOT PASS at A ({why})" in findings(page)
    assert "Low points with no inlet: station 0+40" in findings(page)
    assert ("Inlets: 1 in all, 1 error." in findings(page)) is refused
    assert " ok" not in findings(page)
    totals = by_name(workbook_tables(run("sheet", tables, place=False))["totals"])
    assert sum("NO INLET" in it for it in totals) == 2
    assert totals["Intercepted and leaving"] == approx(totals["Runoff in all"])


def test_zones_are_drawn_on_their_sides_and_listed_with_their_flows(book):
    left, right = lxml.html.fromstring(run("html")).find_class("strip")
    assert [it.text for it in left.find_class("zone-name")] == ["<i>Oak</i>", "Drive"]
    (oak,) = right.find_class("zone")
    metres = 600 / (plot.RIGHT - plot.LEFT)
    shown = (float(oak.get("x")) - plot.LEFT) * metres, float(oak.get("width")) * metres
    assert shown == approx((300, 20), abs=0.1)
    # The left pavement falls away from its curb between the two reversals.
    assert [len(it.find_class("allowed")) for it in (left, right)] == [2, 1]
    assert 0 < book["zones"][0]["Flow into it"] <= book["zones"][0]["Allowed bypass"]


def test_a_routed_inlets_parts_give_its_flow():
    sheet = curb_inlet.route(
        id=["A", "B"],
        bypass_to=["B", None],
        area=[0.3, 0.1],
        area_share=[0.9, 1],
        known_flow=[0.002, None],
        runoff_coefficient=0.9,
        longitudinal_slope=0.02,
        cross_slope=0.02,
        manning_n=0.016,
        inlet_length=3,
        idf=VALUES["idf"],
        inflows=b"id,name,area,runoff_coefficient,inlet_time,flow\nA,Park,0.2,0.3,30,\nA,,,,,0.01\n",
        format="sheet",
    )
    *lines, whole = without_units(workbook_tables(sheet)["runoff"])
    assert [it["Source"] for it in lines] == ["Own area", "Known flow", "Park", "Inflow"]
    # At 5 minutes, 5/30 of the park has arrived.
    counted = 0.3 * 0.9 * 0.9 + 0.2 * 0.3 * 5 / 30
    assert (whole["CA"], whole["Share"]) == approx((0.33, counted / 0.33))
    assert whole["Runoff Q"] == approx(counted * 150 / 360 + 0.012)


def test_a_rainfall_table_is_named_with_its_return_period():
    depths = "Elm County depth (mm)\nduration,10,100\n5-min,10,20\n60-min,40,70\n"
    given = street() | {"idf": depths, "return_period": 10, "check_return_period": 100}
    page = curb_inlet.layout(PROFILE, format="html", **given)
    assert [it.text for it in lxml.html.fromstring(page).find_class("rainfall")] == [
        'Design rainfall: 10-year, from the table "Elm County depth (mm)"',
        'Check rainfall: 100-year, from the table "Elm County depth (mm)"',
    ]
    assert page_tables(page)["check storm"]


def test_a_failing_sag_says_why_in_words():
    """Its pond is within the allowed spread, so no figure beside the verdict explains it."""
    given = street() | {"rainfall_intensity": 1, "place": False}
    page = curb_inlet.layout(
        b"station,elevation\n0,101\n50,100\n100,101\n",
        inlets=b"id,station\nS,50\n",
        format="html",
        **given,
    )
    [sag] = page_tables(page)["sags"]
    assert (sag["Verdict"], sag["Governed by"]) == ("FAILS", "the need for flanking inlets")
    assert set(limits.NAMES) < set(LABELS.terms)


def test_a_verdict_says_when_the_figure_beside_it_is_not_what_fails():
    """The inlet stands near the top, so the water is widest at the road's end."""
    given = street() | {"rainfall_intensity": 120, "check_intensity": 150, "check_max_spread": 2.2}
    for station, verdict in ((5, "OVER LIMIT elsewhere along its gutter"), (295, "OVER LIMIT")):
        inlets, road = f"id,station\nA,{station}\n".encode(), b"station,elevation\n0,103\n300,100\n"
        tables = page_tables(
            curb_inlet.layout(road, inlets=inlets, place=False, format="html", **given)
        )
        assert [tables[it][0]["Verdict"] for it in ("spread", "check storm")] == [verdict] * 2
        assert (float(tables["spread"][0]["Spread T (m)"]) > 2) is (verdict == "OVER LIMIT")


def test_labels_leave_a_users_text_and_settings_alone():
    said = "the inlet's max_spread at 'max_spread' or my_road; set long_openings=as_printed"
    assert LABELS.within(said) == said.replace("max_spread", "allowed spread", 1)
