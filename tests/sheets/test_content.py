"""Expected figures are the JSON answer's, or hand calculations shown in place."""

import json
import re

import lxml.html
import pytest
from pytest import approx

from hydrorate import Refused, curb_inlet
from hydrorate.inlets.sheet import content
from hydrorate.inlets.sheet.labels import LABELS
from sheet_reading import (
    KINDS,
    PROFILE,
    by_name,
    page_tables,
    street,
    without_units,
    workbook_tables,
)
from web.reviewer import work_out

STORMS = {
    "si": {"idf": "5:150,10:120,30:70", "check_idf": "2400,8,0.8", "check_max_spread": 2.5},
    "us": {"idf": "5:6,10:4.8,30:2.8", "check_idf": "95,8,0.8", "check_max_spread": 8.2},
}
COLUMNS = {
    "computation": {
        "Inlet": "id",
        "Station": "station",
        "Area A": "area",
        "Runoff coeff. C": "runoff_coefficient",
        "Time of conc. tc": "tc",
        "Rainfall i": "rain_rate",
        "Runoff Q": "own_flow",
        "Grade SL": "longitudinal_slope",
        "Total flow": "total_flow",
        "Depth d": "curb_depth",
        "Spread T": "spread",
        "Inlet type": "inlet_type",
        "Intercepted Qi": "captured",
        "Bypass Qb": "bypass",
    },
    "schedule": {
        "Gutter elevation": "elevation",
        "Inlet length L": "inlet_length",
    },
    "sags": {
        "Flow without flanking": "pond_flow",
        "Pond spread": "spread",
        "Spread when blocked": "blocked_spread",
        "Grade beside sag": "approach_grade",
        "Share beside sag": "approach_share",
    },
    "spread": {
        "Velocity V": "velocity",
        "Length for full capture LT": "full_length",
        "Efficiency E": "efficiency",
        "Captured CA": "ca_captured",
        "Spread T": "spread",
        "Spread beside sag": "approach_spread",
        "Allowed spread": "max_spread",
    },
    "check storm": {
        "Rainfall i": "chk_rain",
        "Total flow": "chk_flow",
        "Spread": "chk_spread",
        "Allowed spread": "check_max_spread",
        "Depth": "chk_depth",
        "Depth x velocity": "chk_dv",
    },
}
ROUTED = b"""id,station,bypass_to,longitudinal_slope,flow,area,runoff_coefficient,inlet_time
S,5+00,,0,0.02,,,
A,1+00,B,0.02,,0.1,0.9,10
B,3+00,S,0.01,,0.3,0.9,
C,7+00,D,0.02,0.03,,,
D,8+00,E,7,0.01,,,
E,9+00,,0.02,0.01,,,
F,9+50,,0.02,0.025,,,
"""
SECTION = {
    "cross_slope": 0.02,
    "manning_n": 0.016,
    "inlet_length": 2,
    "opening_height": 0.15,
    "max_spread": 2.9,
    "idf": "5:150,10:120,30:70",
}


def laid_out(profile=PROFILE, **given):
    return workbook_tables(curb_inlet.layout(profile, format="sheet", **given))


def routed(client, table=ROUTED, format="sheet", **given):
    answer = client.post("/curb-inlet/route", content=table, params={"format": format, **given})
    assert answer.is_success, answer.text
    return answer.content


def assert_same(book, page):
    """The page shows each of the workbook's cells, to the digits that it prints."""
    assert book.keys() == page.keys()
    for name in book:
        for stored, shown in zip(book[name], page[name], strict=True):
            assert list(stored) == list(shown)
            for value, text in zip(stored.values(), shown.values(), strict=True):
                if isinstance(value, int | float):
                    half_a_digit = 0.501 * 10 ** -len(text.partition(".")[2])
                    assert float(text.replace("+", "")) == approx(value, abs=half_a_digit)
                else:
                    assert text == (value or None)


@pytest.mark.parametrize("units", ["si", "us"])
@pytest.mark.parametrize("kind", KINDS)
def test_a_layouts_cells_are_its_answers(client, kind, units):
    given = street(kind, units) | STORMS[units] | {"fixed": 800}
    answer = client.post("/curb-inlet/layout", content=PROFILE, params={"format": "json", **given})
    rows, book = answer.json(), laid_out(**given)
    assert_same(book, page_tables(curb_inlet.layout(PROFILE, format="html", **given)))
    assert {"sag", "flanking", "fixed"} <= {row["role"] for row in rows}

    for table, columns in COLUMNS.items():
        own = [it for it in rows if table != "sags" or it["role"] == "sag"]
        for cells, row in zip(without_units(book[table]), own, strict=True):
            expected = {heading: row[name] for heading, name in columns.items()}
            assert {heading: cells.get(heading) for heading in columns} == approx(expected)
    width = given.get("grate_width", given.get("gutter_width"))
    for cells, check, row in zip(
        without_units(book["computation"]), book["check storm"], rows, strict=True
    ):
        arriving = sum(it["bypass"] for it in rows if it["bypass_to"] == row["id"])
        assert len(cells) == 19
        assert cells["Previous bypass"] == approx(arriving, abs=1e-10)
        assert cells["Cross slope Sx"] == (None if kind == "ditch" else 0.03)
        assert cells["Grate or gutter width W"] == width
        assert cells["W/T"] == approx(width and width / row["spread"])
        assert row["role"] in cells["Remarks"]
        assert ("FAILS" in cells["Remarks"]) is not row["passes"]
        assert check["Verdict"].startswith("within limit" if row["check_ok"] else "OVER LIMIT")

    totals = by_name(book["totals"])
    start, end = (value for name, value in totals.items() if name.startswith("Leaves"))
    assert (start, end) == approx((rows[0]["leaves_start"], rows[0]["leaves_end"]))
    assert totals["Intercepted (column 17)"] == approx(sum(row["captured"] for row in rows))
    assert totals["Intercepted and leaving"] == approx(totals["Runoff in all"])


@pytest.mark.parametrize(
    ("units", "expected"),
    [
        ("si", "m ha min mm/h m3/s m/m m/m m3/s m3/s m m m m3/s m3/s"),
        ("us", "ft acres min in/h cfs ft/ft ft/ft cfs cfs ft ft ft cfs cfs"),
    ],
)
def test_headings_have_units(units, expected):
    headings = " ".join(laid_out(**street("curb", units), **STORMS[units])["computation"][0])
    assert re.findall(r"\((.*?)\)", headings) == expected.split()


@pytest.mark.parametrize(
    ("units", "rain", "area", "runoff"),
    [
        # 400 long at 15 wide and 500 at 10 make 11,000; Q = 0.85 i A.
        ("si", 120, 1.1, 0.85 * 120 * 1.1 / 360),
        ("us", 6, 11_000 / 43_560, 0.85 * 6 / 12 / 3600 * 11_000),
    ],
)
def test_totals_count_the_rain_that_passes_no_inlet(units, rain, area, runoff):
    profile = b"station,elevation,drained_width\n0,100,15\n150,103,\n400,98,10\n650,102,\n900,97,\n"
    given = street("curb", units) | {"rainfall_intensity": rain, "fixed": [700]}
    del given["drained_width"]
    totals = by_name(laid_out(profile, **given)["totals"])
    # A change of section takes effect within 1 mm.
    assert totals["Area in all"] == approx(area, rel=1e-5)
    assert totals["Runoff in all"] == approx(runoff, rel=1e-5)
    assert totals["Intercepted and leaving"] == approx(runoff, rel=1e-5)
    below = totals["Runoff below the last inlets, which is in no row"]
    assert below == approx(runoff * totals["Area below the last inlets"] / area, rel=1e-5)
    assert below > 0


def test_a_road_that_needs_no_inlet_has_a_sheet():
    profile, given = b"station,elevation\n0,101\n20,100\n", street() | {"rainfall_intensity": 120}
    book, page = laid_out(profile, **given), curb_inlet.layout(profile, format="html", **given)
    assert book["computation"] == []
    leaving = by_name(book["totals"])["Leaves the road at its end, station 0+020.00"]
    assert leaving == approx(0.85 * 120 * 0.03 / 360)
    assert b"needs no inlet" in page and b'<polyline class="spread"' in page


def test_routes_cells_are_its_answers_in_any_order_and_with_refused_rows(client):
    rows = json.loads(routed(client, format="json", **SECTION))
    book = workbook_tables(routed(client, **SECTION))
    page = routed(client, format="html", **SECTION)
    assert_same(book, page_tables(page))
    sheet = {it["Inlet"]: it for it in without_units(book["computation"])}
    for cells, row in zip(sheet.values(), rows, strict=True):
        for heading in ("Runoff Q", "Total flow", "Spread T", "Intercepted Qi", "Bypass Qb"):
            assert cells[heading] == approx(row[COLUMNS["computation"][heading]])
        assert (cells["Station"], cells["Inlet type"]) == (row["station"], "curb")
        assert ("REFUSED" in cells["Remarks"]) is (row["status"] == "error")
        assert ("FAILS on the allowed spread" in cells["Remarks"]) is (row["spread_ok"] is False)
        mark = "".join(re.findall(r"\[\d+\]$", cells["Remarks"]))
        assert bool(mark) is bool(row["message"])
        said = f"{mark} {LABELS.within(row['message'])}"
        assert not mark or said in lxml.html.fromstring(page).text_content()
    assert {row["spread_ok"] for row in rows} == {True, False, None}
    rain = [(sheet[it]["Time of conc. tc"], sheet[it]["Rainfall i"]) for it in "ABS"]
    assert rain == [(10, approx(120)), (5, approx(150)), (None, None)]

    totals, answers = by_name(book["totals"]), {row["id"]: row for row in rows}
    runoff = 0.02 + 0.9 * (0.1 * 120 + 0.3 * 150) / 360 + 0.03 + 0.025
    assert totals == approx(
        {
            "Area of the inlets that give one (column 3)": 0.4,
            "Runoff in all (column 7)": runoff,
            "Intercepted (column 17)": sum(row["captured"] or 0 for row in rows),
            "Leaves past inlet F": answers["F"]["bypass"],
            "Goes on to refused inlets": answers["C"]["bypass"],
            "Intercepted and leaving": runoff,
        }
    )
    assert b"INCOMPLETE" in page


def test_a_table_with_no_rows_has_a_sheet(client):
    table = b"id,bypass_to,longitudinal_slope,flow\n"
    assert workbook_tables(routed(client, table, **SECTION))["computation"] == []
    assert b"has no inlet" in routed(client, table, "html", **SECTION)


def test_a_table_whose_every_row_is_refused_has_a_sheet(client):
    table = b"id,bypass_to,longitudinal_slope,flow,inlet_type\nA,,abc,0.1,manhole\n,,0.01,-1,\n"
    book = workbook_tables(routed(client, table, **SECTION))
    assert_same(book, page_tables(routed(client, table, "html", **SECTION)))
    assert [it["Inlet type"] for it in book["computation"]] == [None, None]
    assert all("REFUSED" in it["Remarks"] for it in book["computation"])


@pytest.mark.parametrize("units", ["si", "us"])
def test_the_printed_inputs_give_the_same_design_again(units):
    profile = (
        b"station,elevation,curve_length,inlet_type,drained_width\n-120.125,104,,curb,30\n"
        b"200,98,80,,\n310,,,grate,45\n1250.5,112.25,,,\n"
    )
    given = street("combination", units) | {"idf": STORMS[units]["idf"], "extrapolate": True}
    given |= {"fixed": [20, 700.5], "max_spacing": 150, "clogging": 0.1}
    del given["inlet_type"], given["drained_width"]
    first = page_tables(curb_inlet.layout(profile, format="html", **given))

    table = [first["profile"][0], *(row.values() for row in first["profile"])]
    typed = "\n".join(",".join(cell or "" for cell in row) for row in table).encode()
    curve = ",".join(":".join(row.values()) for row in first["design rainfall"])
    parameters = {it["Name in a request"]: it["Value"] for it in first["parameters"]}
    again = curb_inlet.layout(typed, format="html", idf=curve, **parameters)
    assert page_tables(again)["computation"] == first["computation"]
    stations = [next(iter(row.values())) for row in first["profile"]]
    expected = {"si": ["-0+120.125", "1+250.500"], "us": ["-1+20.125", "12+50.500"]}[units]
    assert stations[::3] == expected


@pytest.mark.parametrize(
    ("kind", "units"), list(zip(KINDS, ["us", "si", "us", "si", "us"], strict=True))
)
def test_the_printed_equations_give_the_printed_answers(kind, units):
    given = street(kind, units) | {"clogging": 0.2, "idf": STORMS[units]["idf"]}
    page = curb_inlet.layout(PROFILE, format="html", **given)
    tables = {name: without_units(it) for name, it in page_tables(page).items()}
    known = {it["Symbol"]: float(it["Value"]) for it in tables["parameters"] if it["Symbol"]}
    known["g"] = float(re.search(rb"g is ([\d.]+) ", page)[1])
    ponds = {it["Inlet"]: it["Flow without flanking"] for it in tables["sags"]}

    def worked_out(use, **more):
        forms = [it["Equation"] for it in tables["method"] if re.search(use, it["For"])]
        return work_out(forms, known | {symbol: abs(float(it)) for symbol, it in more.items()})

    for row, checked in zip(tables["computation"], tables["spread"], strict=True):
        if row["Inlet"] in ponds:
            found = worked_out("in a sag", Q=ponds[row["Inlet"]])
        else:
            found = worked_out("gutters|on grade", Q=row["Total flow"], S_L=row["Grade SL"])
            assert found["E"] == approx(float(checked["Efficiency E"]), rel=0.01)
        # The flows and grades that go in are printed to two or three figures.
        assert found["d"] == approx(float(row["Depth d"]), rel=0.01, abs=0.001)
        assert found["T"] == approx(float(row["Spread T"]), rel=0.01, abs=0.01)


def test_rival_equations_say_which_inlets_they_are_for():
    page = curb_inlet.route(
        units="us",
        cross_slope=0.03,
        manning_n=0.016,
        inlet_length=12,
        gutter_depression=[0, 0.1],
        gutter_width=2,
        id=["plain", "depressed"],
        bypass_to=[None, None],
        longitudinal_slope=0.02,
        flow=4,
        format="html",
    )
    tables = {name: without_units(it) for name, it in page_tables(page).items()}
    known = {it["Symbol"]: float(it["Value"]) for it in tables["parameters"] if it["Symbol"]}
    for row, a_g, other in zip(tables["computation"], (0, 0.1), ("with ", "without "), strict=True):
        forms = [it["Equation"] for it in tables["method"] if other not in it["For"]]
        found = work_out(forms, known | {"a_g": a_g})
        assert found["E"] * 4 == approx(float(row["Intercepted Qi"]), rel=0.005)


def test_rainfall_is_the_curve_as_used():
    depths = "Depth (mm)\nduration,10,100\n5-min,10,20\n60-min,40,70\n3-hr,60,90\n24-hr,96,150\n"
    book = laid_out(**street(), idf=depths, return_period=10, check_idf="2400,8,0.8")
    assert by_name(book["design rainfall"]) == approx({5: 120, 60: 40, 180: 20})
    assert by_name(book["check rainfall"]) == approx({"a": 2400, "b": 8, "c": 0.8})
    assert by_name(book["parameters"])["Return period"] == 10


def test_the_method_has_only_the_equations_used_in_the_sheets_units(client):
    def equations(book):
        return " ".join(row["Equation"] for row in book["method"])

    grates = equations(laid_out(**street("grate", "us"), rainfall_intensity=5))
    assert "1.008 C i A" in grates and "0.08992 (V - Vo)" in grates and "d_weir(x)" in grates
    assert "L_T" not in grates
    curbs = equations(laid_out(**street(), rainfall_intensity=120, throat="vertical"))
    assert "L_T = 0.817" in curbs and "(max(u, h)))" in curbs
    assert "0.5 h" not in curbs and "Rf" not in curbs

    table = b"id,bypass_to,longitudinal_slope,flow\nA,,0.02,0.03\n"
    cards = client.get("/models").json()
    model = next(it for it in cards if it["structure"] == "curb-inlet" and it["id"] != "hec22")
    page = routed(client, table, "html", model=model["id"], extrapolate=True, **SECTION)
    other = equations(page_tables(page))
    assert "L / L_T" in other
    assert "L_T =" not in other and "C i A" not in other and "sqrt(2g" not in other
    origin = lxml.html.fromstring(page).get_element_by_id("origin").text
    assert client.get("/health").json()["version"] in origin and model["id"] in origin
    assert re.search(r"\d{4}-\d\d-\d\d", origin)


def test_a_table_past_the_limit_is_refused(monkeypatch):
    given = street() | {"rainfall_intensity": 20}
    monkeypatch.setattr(content, "MOST_INLETS", 5)
    assert laid_out(**given)
    monkeypatch.setattr(content, "MOST_INLETS", 4)
    with pytest.raises(Refused) as refusal:
        laid_out(**given)
    assert refusal.value.code == "too_large"
