"""A line's inlets. Expected stations are the service's own, for the same profile as a table."""

import json
import math
import re

import numpy as np
import pytest

from support import FOOT, ROOT

LAYOUT = "curb_inlet_layout"
SECTION = {"cross_slope": 0.02, "manning_n": 0.016, "drained_width": 12, "runoff_coefficient": 0.9}
SECTION |= {"rainfall_intensity": 120, "max_spread": 2.5, "inlet_length": 3, "opening_height": 0.15}
ONE_GUTTER = ("cross_slope", "drained_width", "inlet_length")
ROAD = {"station": [0, 250, 600], "elevation": [105, 100, 105.25]}
# WGS 84: the equatorial radius, and a parallel's at 60 degrees, a cos / sqrt(1 - e2 sin2).
EQUATOR = 6_378_137
PARALLEL = EQUATOR * 0.5 / math.sqrt(1 - 0.00669438 * 0.75)
MERCATOR_60 = EQUATOR * math.asinh(math.sqrt(3))
# By system: the x and y of the start, and how far x moves for a metre east.
SYSTEMS = {
    "EPSG:32631": (500_000, 0, 0.9996),  # UTM's scale on its central meridian
    "EPSG:4326": (10, 60, math.degrees(1 / PARALLEL)),
    "EPSG:3857": (0, MERCATOR_60, EQUATOR / PARALLEL),
    "EPSG:2236": (656_166.667, 1e6, 0.999941177 * 3937 / 1200),  # Florida East, in survey feet
}


def vertices(stations, elevations, crs="EPSG:32631"):
    x, y, scale = SYSTEMS[crs]
    pairs = zip(stations, elevations, strict=True)
    return "(" + ", ".join(f"{x + along * scale} {y} {z}" for along, z in pairs) + ")"


def line(qgis, *parts, crs="EPSG:32631", count=1, **given):
    shapes = [f"MultiLineString Z ({', '.join(parts)})"] * count
    fields = {"station": "string", "L": "double"}
    layer = qgis.layer(fields, [["north", 600]] * count, shapes, "MultiLineStringZ", crs)
    return {"INPUT": layer, "z_unit": "m", "ignore": "L", **SECTION, **given}


def stations(rows):
    return [row["station"] for row in rows]


@pytest.fixture
def expected(client):
    def of(table=ROAD, within=0.01, **given):
        query = {name: it for name, it in (SECTION | given).items() if it != "NULL"}
        rows = client.post("/curb-inlet/layout", params=query, json=table).json()
        assert len(rows) > 3
        return pytest.approx(stations(rows), abs=within)

    return of


@pytest.mark.parametrize("crs", SYSTEMS)
@pytest.mark.parametrize(("z_unit", "size"), [("m", 1), ("ft", FOOT)])
def test_lengths_are_those_on_the_ground(qgis, expected, crs, z_unit, size):
    heights = [it / size for it in ROAD["elevation"]]
    given = line(qgis, vertices(ROAD["station"], heights, crs), crs=crs, z_unit=z_unit, units="si")
    made = qgis.answer(LAYOUT, given)
    assert stations(made["rows"]) == expected()
    assert (made["crs"], made["kind"]) == (crs, "PointZ")
    start, y, scale = SYSTEMS[crs]
    for row, shape in zip(made["rows"], made["shapes"], strict=True):
        east, north, z = map(float, re.findall(r"-?[\d.]+", shape))
        assert (east - start) / scale == pytest.approx(row["station"], abs=0.01)
        assert (north, z) == pytest.approx((y, np.interp(row["station"], ROAD["station"], heights)))


def test_us_results_stand_at_the_same_kind_of_place(qgis, expected):
    us = {"units": "us", "drained_width": 40, "max_spread": 8, "inlet_length": 10, "fixed": "19+50"}
    us |= {"opening_height": "6in", "rainfall_intensity": "NULL", "return_period": 10}
    rain = ROOT / "docs/examples/rain.csv"
    given = line(qgis, vertices(*ROAD.values()), idf_file=str(rain), curve_length="300", **us)
    made = qgis.answer(LAYOUT, given)
    feet = {name: [it / FOOT for it in values] for name, values in ROAD.items()}
    feet["curve_length"] = [0, 300, 0]
    assert stations(made["rows"]) == expected(feet, idf=rain.read_text("utf-8"), **us)
    assert made["rows"][-1]["role"] == "fixed"
    east, _, z = map(float, re.findall(r"[\d.]+", made["shapes"][-1]))
    assert (east, z) == pytest.approx(
        (500_000 + 1950 * FOOT * 0.9996, 100 + 0.015 * (1950 * FOOT - 250)), abs=0.001
    )


def test_route_takes_the_inlets_as_they_are(qgis):
    curved = line(qgis, vertices(*ROAD.values()), curve_length="100")
    inlets = qgis.answer(LAYOUT, {**qgis.dialog(LAYOUT), **curved})
    routed = qgis.answer("curb_inlet_route", {"INPUT": inlets["id"]})
    assert routed["fields"] == inlets["fields"]
    assert routed["rows"] == [pytest.approx(row) for row in inlets["rows"]]
    assert inlets["drawn"] == [["ok"]] * inlets["count"]


def test_more_vertices_and_parts_give_as_many_inlets_in_the_same_places(qgis, expected):
    parts = [np.linspace(0, 200, 401), np.sort([*np.linspace(200, 600, 801), 300])]
    given = line(qgis, *(vertices(it, np.interp(it, *ROAD.values())) for it in parts))
    # Layouts of one cost tie, so an inlet may move by less than its own length.
    assert stations(qgis.answer(LAYOUT, given)["rows"]) == expected(within=3)


def test_a_sampled_curve_gives_its_inlets_with_its_sag_in_doubt(qgis, client):
    along = np.arange(0, 600.5, 0.5)
    # A parabola 100 m long, from -2% to +1.5%, lies 0.035 x^2 / 200 above its tangents.
    heights = np.interp(along, *ROAD.values()) + 0.035 * (50 - abs(along - 250)).clip(0) ** 2 / 200
    rows = qgis.answer(LAYOUT, line(qgis, vertices(along, heights)))["rows"]
    designed = ROAD | {"curve_length": [0, 100, 0]}
    wanted = stations(client.post("/curb-inlet/layout", params=SECTION, json=designed).json())
    assert all(min(abs(it - station) for it in stations(rows)) < 0.5 for station in wanted)
    assert len(rows) == len(wanted)
    rounded = qgis.answer(LAYOUT, line(qgis, vertices(along, heights.round(3))))["rows"]
    for made in (rows, rounded):
        assert [row["codes"] for row in made if row["role"] == "sag"] == ["flat_grade"]


def test_both_gutters_with_every_further_table(qgis, client, tmp_path):
    both = {"left_slope": 0.02, "right_slope": 0.03, "left_width": 12, "right_width": 8}
    section = {name: it for name, it in SECTION.items() if name not in ONE_GUTTER} | both
    texts = {
        "zones": "start,end,side\n140,170,left\n",
        "inflows": "station,side,flow\n60,right,0.02\n",
        "catalog": "name,cost,inlet_length\n10,4000,1.5\n20,6000,3\n",
        "inlets": "id,station,side,name\nCB-1,500,right,10\n",
    }
    for name, text in texts.items():
        (tmp_path / name).write_text(text)
    given = line(qgis, vertices(*ROAD.values()), **both, **dict.fromkeys(ONE_GUTTER, ""))
    given |= {f"{name}_file": str(tmp_path / name) for name in ("inflows", "catalog", "inlets")}
    zones = {"start": "double", "end": "double", "side": "string"}
    made = qgis.answer(LAYOUT, given | {"zones_layer": qgis.layer(zones, [[140, 170, "left"]])})

    parts = texts | {"file": json.dumps(ROAD)}
    wanted = client.post("/curb-inlet/layout", params=section, files=parts).json()
    for name in ("id", "station", "side", "name", "cost", "passes"):
        assert [row[name] for row in made["rows"]] == pytest.approx([it[name] for it in wanted])
    assert {row["side"] for row in wanted} == {"left", "right"}
    heights = [float(re.findall(r"[\d.]+", shape)[2]) for shape in made["shapes"]]
    assert heights == pytest.approx([row["elevation"] for row in wanted])


def test_switches_start_on_and_can_be_turned_off(qgis):
    boxes = qgis.dialog(LAYOUT)
    assert (boxes["flanking"], boxes["place"], boxes["extrapolate"]) == (True, True, False)
    given = boxes | line(qgis, vertices(*ROAD.values()), curve_length="100")
    for is_on in (True, False):
        rows = qgis.answer(LAYOUT, given | {"flanking": is_on})["rows"]
        assert ("flanking" in [row["role"] for row in rows]) == is_on

    inlets = qgis.layer({"id": "string", "station": "double"}, [["CB-1", 200]])
    given = line(qgis, vertices([0, 250], [105, 100]), inlets_layer=inlets, place=False)
    made = qgis.answer(LAYOUT, given)
    assert [(row["id"], row["passes"]) for row in made["rows"]] == [("CB-1", False)]
    assert "passes is false" in made["drawn"][0]
    types = {name: kind for name, kind, *_ in made["fields"]}
    wanted = {"passes": "Bool", "cost": "Double"}
    wanted |= dict.fromkeys(("side", "name", "governed_by"), "QString")
    assert {name: types[name] for name in wanted} == wanted


@pytest.mark.parametrize(
    ("parts", "changes", "words"),
    [
        ([([0, 250], [105, 100])], {"z_unit": "choose"}, "Choose z_unit"),
        ([([0, 250], [105, 100])], {"count": 2}, "one line, not 2"),
        ([([0, 250], [105, 100])], {"crs": ""}, "no coordinate system"),
        ([([0, 250], [105, 100])], {"crs": "EPSG:4326"}, "outside its coordinate system"),
        ([([0, 250], [105, 100])], {"curve_length": "100"}, "0 inner vertices"),
        ([([0, 250], [105, 100]), ([600, 250], [105, 100])], {}, "Part 2 of the line starts 350"),
        ([([0, 250], [105, 100]), ([250, 600], [101, 105])], {}, "two heights 250.00 m along"),
        ([([0, 100, 110, 200], [102, 100, 100.029, 98])], {}, "ripple 100.0 m along"),
        ([([0, 100, 104.9, 200], [102, 100, 100.1, 98])], {}, "ripple 100.0 m along"),
    ],
)
def test_a_line_that_is_no_profile_is_refused(qgis, parts, changes, words):
    assert words in qgis.refusal(LAYOUT, line(qgis, *(vertices(*it) for it in parts), **changes))


def test_a_dip_past_a_ripple_is_a_sag(qgis):
    given = line(qgis, vertices([0, 100, 105.1, 200], [102, 100, 100.031, 98]))
    assert "sag" in [row["role"] for row in qgis.answer(LAYOUT, given)["rows"]]


def test_a_flat_line_is_refused(qgis):
    assert "one height" in qgis.refusal(LAYOUT, line(qgis, vertices([0, 250], [0, 0])))
    layer = qgis.layer({}, [[]], ["LineString (0 0, 100 0)"], "LineString", "EPSG:32631")
    assert "no Z values" in qgis.refusal(LAYOUT, {"INPUT": layer, "z_unit": "m", **SECTION})


def test_a_lines_own_numbers_are_asked_about(qgis):
    given = line(qgis, vertices(*ROAD.values()), ignore="")
    assert "type L in ignore" in qgis.refusal(LAYOUT, given)


def test_a_lines_key_is_not_asked_about(qgis, expected, tmp_path):
    given = line(qgis, vertices(*ROAD.values()))
    saved = qgis.saved(given["INPUT"], str(tmp_path / "road.gpkg"))
    assert stations(qgis.answer(LAYOUT, given | {"INPUT": saved})["rows"]) == expected()
