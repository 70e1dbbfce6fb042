"""A line's inlets. Expected stations are the service's own, for the same profile as a table."""

import math
import re

import numpy as np
import pytest

from support import FOOT, ROOT

LAYOUT = "curb_inlet_layout"
SECTION = {"cross_slope": 0.02, "manning_n": 0.016, "drained_width": 12, "runoff_coefficient": 0.9}
SECTION |= {"rainfall_intensity": 120, "max_spread": 2.5, "inlet_length": 3, "opening_height": 0.15}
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
    def of(table=ROAD, **given):
        query = {name: it for name, it in (SECTION | given).items() if it != "NULL"}
        rows = client.post("/curb-inlet/layout", params=query, json=table).json()
        assert len(rows) > 3
        return pytest.approx(stations(rows), abs=0.01)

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
    inlets = qgis.answer(LAYOUT, {**qgis.dialog(LAYOUT), **line(qgis, vertices(*ROAD.values()))})
    routed = qgis.answer("curb_inlet_route", {"INPUT": inlets["id"]})
    assert routed["fields"] == inlets["fields"]
    assert routed["rows"] == [pytest.approx(row) for row in inlets["rows"]]
    assert inlets["drawn"] == [["ok"]] * inlets["count"]


def test_more_vertices_and_parts_change_nothing(qgis, expected):
    parts = [np.linspace(0, 200, 401), np.sort([*np.linspace(200, 600, 801), 300])]
    given = line(qgis, *(vertices(it, np.interp(it, *ROAD.values())) for it in parts))
    assert stations(qgis.answer(LAYOUT, given)["rows"]) == expected()


def test_a_sampled_curve_gives_its_inlets_or_a_refusal(qgis, client):
    along = np.arange(0, 600.5, 0.5)
    # A parabola 100 m long, from -2% to +1.5%, lies 0.035 x^2 / 200 above its tangents.
    heights = np.interp(along, *ROAD.values()) + 0.035 * (50 - abs(along - 250)).clip(0) ** 2 / 200
    rows = qgis.answer(LAYOUT, line(qgis, vertices(along, heights)))["rows"]
    designed = ROAD | {"curve_length": [0, 100, 0]}
    wanted = stations(client.post("/curb-inlet/layout", params=SECTION, json=designed).json())
    assert all(min(abs(it - station) for it in stations(rows)) < 0.5 for station in wanted)
    # Chords have no least grade at the low point, so it gets one more inlet on each side.
    assert len(rows) == len(wanted) + 2
    assert [row["status"] for row in rows if row["role"] == "sag"] == ["extrapolated"]
    assert "no fall" in qgis.refusal(LAYOUT, line(qgis, vertices(along, heights.round(3))))


@pytest.mark.parametrize(
    ("parts", "changes", "words"),
    [
        ([([0, 250], [105, 100])], {"z_unit": "choose"}, "Choose z_unit"),
        ([([0, 250], [105, 100])], {"count": 2}, "one line, not 2"),
        ([([0, 250], [105, 100])], {"crs": ""}, "no coordinate system"),
        ([([0, 250], [105, 100])], {"crs": "EPSG:4326"}, "outside its coordinate system"),
        ([([0, 250], [105, 100])], {"curve_length": "100"}, "0 inner vertices"),
        ([([0, 250], [0, 0])], {}, "no fall"),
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
    layer = qgis.layer({}, [[]], ["LineString (0 0, 100 0)"], "LineString", "EPSG:32631")
    assert "no Z values" in qgis.refusal(LAYOUT, {"INPUT": layer, "z_unit": "m", **SECTION})


def test_a_lines_own_numbers_are_asked_about(qgis):
    given = line(qgis, vertices(*ROAD.values()), ignore="")
    assert "type L in ignore" in qgis.refusal(LAYOUT, given)


def test_a_lines_key_is_not_asked_about(qgis, expected, tmp_path):
    given = line(qgis, vertices(*ROAD.values()))
    saved = qgis.saved(given["INPUT"], str(tmp_path / "road.gpkg"))
    assert stations(qgis.answer(LAYOUT, given | {"INPUT": saved})["rows"]) == expected()
