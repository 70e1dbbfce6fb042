import csv
import io
import re
import zipfile

import lxml.html
import numpy as np
import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx

from hydrorate import Refused, curb_inlet
from hydrorate.inlets import glossary as g
from hydrorate.inlets.sheet import plot
from hydrorate.tables.printed.table import station_style
from sheet_reading import PROFILE, page_tables, street, workbook_tables
from support import as_flags, run_cli

ROAD = street() | {"rainfall_intensity": 120}
SECTION = {"cross_slope": 0.02, "manning_n": 0.016, "inlet_length": 2, "max_spread": 2.5}
TABLE = b"id,bypass_to,longitudinal_slope,flow\nA,B,0.02,0.03\nB,,0.01,0.02\n"


def route_at(client, ids, stations, format, flows=None):
    table = io.StringIO()
    rows = zip(ids, stations, flows or [0.02] * len(ids), [None] * len(ids), strict=True)
    csv.writer(table).writerows([("id", "station", "flow", "bypass_to"), *rows])
    query = {"format": format, "longitudinal_slope": 0.02, **SECTION}
    answer = client.post("/curb-inlet/route", content=table.getvalue(), params=query)
    return answer.raise_for_status().content


def route(ids, format):
    ends = [None] * len(ids)
    return curb_inlet.route(
        id=ids, bypass_to=ends, longitudinal_slope=0.02, flow=0.02, format=format, **SECTION
    )


def reading(panel):
    """From a panel's heights to its values, by its axis as printed."""
    heights, values = np.array([(it.get("y"), it.text) for it in panel.find_class("up")], float).T
    return lambda y: np.interp(y, heights[::-1], values[::-1])


def points(panel, name):
    pairs = panel.find_class(name)[0].get("points").split()
    return np.array([pair.split(",") for pair in pairs], float).T


@pytest.mark.parametrize(
    ("job", "table", "inputs"), [("layout", PROFILE, ROAD), ("route", TABLE, SECTION)]
)
@pytest.mark.parametrize(
    ("format", "suffix", "media_type", "read"),
    [
        ("html", "html", "text/html; charset=utf-8", page_tables),
        (
            "sheet",
            "xlsx",
            "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
            workbook_tables,
        ),
    ],
    ids=["html", "sheet"],
)
def test_every_door_gives_the_same_sheet(
    client, tmp_path, job, table, inputs, format, suffix, media_type, read
):
    answer = client.post(f"/curb-inlet/{job}", content=table, params={"format": format, **inputs})
    assert answer.headers["content-type"] == media_type
    assert answer.headers["content-disposition"].endswith(f'filename="{job}.{suffix}"')
    output, flags = tmp_path / f"street.{suffix}", ["--format=sheet"] * (format == "sheet")
    done = run_cli("curb-inlet", job, "-", "-o", output, *flags, *as_flags(inputs), stdin=table)
    assert done.returncode == 0, done.stderr
    if job == "layout":
        from_python = curb_inlet.layout(table, format=format, **inputs)
    else:
        columns = {"id": ["A", "B"], "bypass_to": ["B", None], "flow": [0.03, 0.02]}
        from_python = curb_inlet.route(
            **columns, longitudinal_slope=[0.02, 0.01], format=format, **inputs
        )
    assert read(answer.content)["computation"]
    assert read(answer.content) == read(output.read_bytes()) == read(from_python)


def test_users_text_stays_text(client):
    ids = ["=1+1", "{=A1}", "<r><t>x</t></r>", "</text><script>x()</script>", "mailto:a", "007"]
    book, page = (route_at(client, ids, ids, format) for format in ("sheet", "html"))
    for tables in (workbook_tables(book), page_tables(page)):
        assert [(it["Inlet"], it["Station"]) for it in tables["computation"]] == [
            (it, it) for it in ids
        ]
    with zipfile.ZipFile(io.BytesIO(book)) as parts:
        assert not any(re.search(b"<f[ >]|<hyperlink", parts.read(it)) for it in parts.namelist())
    tree = lxml.html.fromstring(page)
    assert not tree.xpath("//script | //r | //*[@src] | //*[@href][not(starts-with(@href, '#'))]")


def test_a_text_too_long_for_a_cell_is_refused_and_not_cut():
    assert workbook_tables(route(["x" * 32_000], "sheet"))["spread"][0]["Inlet"] == "x" * 32_000
    with pytest.raises(Refused) as refusal:
        route(["x" * 32_768], "sheet")
    assert refusal.value.code == "too_large"


def test_worksheets_print_one_page_wide_under_their_headings():
    data = curb_inlet.layout(PROFILE, format="sheet", **ROAD)
    for sheet in (book := openpyxl.load_workbook(io.BytesIO(data))):
        setup, fits = sheet.page_setup, sheet.sheet_properties.pageSetUpPr.fitToPage
        assert (setup.orientation, fits, setup.fitToHeight) == ("landscape", True, 0)
        last = int(sheet.print_title_rows.rpartition("$")[2])
        assert sheet.cell(last, 1).fill.patternType and not sheet.cell(last + 1, 1).fill.patternType
    first = int(book["Computation"].print_title_rows.rpartition("$")[2]) + 1
    assert book["Computation"].cell(first, 2).number_format == "0\\+000.00"


@given(st.floats(-1e6, 1e6), st.sampled_from(["si", "us"]))
def test_a_printed_station_reads_back(station, units):
    assert g.STATION.read(station_style(units).text(station)) == approx(station, abs=0.00501)


def test_a_station_that_rounds_up_carries():
    assert station_style("us").text(1299.996) == "13+00.00"
    assert station_style("si").text(-0.001) == "0+000.00"


@pytest.mark.parametrize("units", ["si", "us"])
def test_the_plot_shows_the_answer(units):
    inputs = street("grate", units) | {"rainfall_intensity": {"si": 100, "us": 8}[units]}
    inputs["fixed"] = [800]
    answer = curb_inlet.layout(PROFILE, **inputs)
    page = lxml.html.fromstring(curb_inlet.layout(PROFILE, format="html", **inputs))
    ((profile, spread),) = (strip.findall("g") for strip in page.find_class("strip"))

    def marks(panel):
        x, y = np.array([(it.get("x"), it.get("y")) for it in panel.findall("use")], float).T
        return (x - plot.LEFT) / (plot.RIGHT - plot.LEFT) * 900, reading(panel)(y)

    widest = np.fmax(answer["spread"].to_numpy(), answer["approach_spread"].to_numpy())
    assert marks(spread)[0] == approx(answer["station"].to_numpy(), abs=0.1)
    assert marks(spread)[1] == approx(widest, abs=0.01)
    assert marks(profile)[1] == approx(answer["elevation"].to_numpy(), abs=0.01)
    assert reading(profile)(points(profile, "profile")[1])[[0, -1]] == approx([100, 97], abs=0.01)
    assert reading(spread)(points(spread, "allowed")[1]) == approx(inputs["max_spread"], abs=0.01)
    x, y = points(spread, "spread")
    for mark in spread.xpath("use[@href='#mark-inlet']"):
        assert np.hypot(x - float(mark.get("x")), y - float(mark.get("y"))).min() < 0.3


@pytest.mark.parametrize(
    ("stations", "axis", "order"),
    [
        (["3+00", "100 m"], "Station (m)", ["B", "A"]),
        ([300, 100.5], "Station (m)", ["B", "A"]),
        (["3+00", "Elm St"], "Inlet, in the table's order", ["A", "B"]),
        (["3+00", "3+00"], "Inlet, in the table's order", ["A", "B"]),
        (["3+00", None], "Inlet, in the table's order", ["A", "B"]),
    ],
)
def test_route_is_plotted_by_station_where_each_inlet_has_its_own(client, stations, axis, order):
    page = route_at(client, ["A", "B"], stations, "html", [0.01, 0.2])
    (strip,) = lxml.html.fromstring(page).find_class("strip")
    assert strip.findall("text")[-1].text == axis
    names = {it.text: it.get("transform") for it in strip.find_class("name")}
    assert list(names) == order
    (over,) = strip.xpath(".//use[@href='#mark-over']")
    assert names["B"].startswith(f"translate({over.get('x')} ")


@given(st.lists(st.floats(0, 10), min_size=2, max_size=200), st.integers(1, 20))
def test_thinning_keeps_every_peak_to_within_a_bucket(values, buckets):
    x, y = np.arange(len(values)) // 2 * 1.0, np.array(values)
    kept = plot.thinned(x, y, buckets)
    assert len(kept) <= 2 * buckets + 2
    for at, value in zip(x, y, strict=True):
        near = y[kept][np.abs(x[kept] - at) <= x[-1] / buckets + 1e-9]
        assert near.min() <= value <= near.max()


def test_a_long_road_is_drawn_in_strips_and_stays_small():
    rows = [f"{500 * at},{100 + 8 * (at % 2)},{120 * (0 < at < 20)}" for at in range(21)]
    profile = "\n".join(["station,elevation,curve_length", *rows]).encode()
    page = curb_inlet.layout(profile, format="html", **ROAD | {"inlet_length": 3})
    strips = lxml.html.fromstring(page).find_class("strip")
    marks = [len(strip.findall("g")[1].findall("use")) for strip in strips]
    assert len(strips) > 1 and max(marks) < 60
    assert sum(marks) >= len(page_tables(page)["computation"])
    assert len(page) < 500_000
