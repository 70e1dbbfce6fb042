"""Exports of roads with two gutters, catalogues and inflows, run in the real SWMM engine."""

import json
import re

import pytest

import hydrorate
from arterials import arterial
from hydrorate import curb_inlet
from swmm_engine import check_road, notes, run_cleanly, section

# C i is 3e-5 m/s, so a metre of a pavement 10 m wide sheds 0.3 L/s.
PER_METRE = 3e-4
USUAL = {"runoff_coefficient": 0.9, "rainfall_intensity": 120.0, "manning_n": 0.016}
USUAL |= {"inlet_length": 3.0, "opening_height": 0.15, "max_spread": 3.0}
BOTH = USUAL | {"left_width": 10.0, "right_width": 10.0, "transitions": "linear"}
# It falls at 2%, and its left side is level across at 150.
CURVE = BOTH | {
    "station": [0, 100, 200, 300],
    "elevation": [106, None, None, 100],
    "left_slope": [0.02, 0.02, -0.02, -0.02],
    "right_slope": 0.03,
}
CHECKED = {"place": False, "inlets": {"id": ["R"], "station": [280], "side": ["right"]}}


@pytest.mark.parametrize("seed", range(3))
def test_swmm_captures_what_an_arterials_layout_does(seed, tmp_path):
    table, inp = check_road(arterial(seed, depressed=False), tmp_path)
    designs = {node: design for design, node, *_ in section(inp, "INLET_USAGE").values()}
    for inlet, name in table["id", "name"].rows():
        assert designs[f"{inlet}:sewer"] == name.replace(" ", "_")


def test_each_gutter_is_drawn_at_its_own_level_and_cross_slope():
    road = CURVE | {"max_spread": 2.0}
    table, inp = curb_inlet.layout(**road), curb_inlet.layout(**road, format="inp")
    levels, places = section(inp, "JUNCTIONS"), section(inp, "COORDINATES")
    assert places.keys() == levels.keys() | section(inp, "OUTFALLS").keys()
    shapes, streets = section(inp, "XSECTIONS"), section(inp, "STREETS")
    assert set(table["side"]) == {"left", "right"}
    for name, side, station, slope in table["id", "side", "station", "cross_slope"].rows():
        assert [*map(float, places[name])] == pytest.approx(
            [station, 10 if side == "left" else -10]
        )
        assert float(levels[name][0]) == pytest.approx(106 - 0.02 * station - 10 * slope, abs=0.002)
        assert float(streets[shapes[f"{name}:1"][1]][2]) == pytest.approx(100 * slope)


@pytest.mark.parametrize(
    ("change", "station"),
    [
        ({}, 150),
        ({"transitions": "step", "left_slope": [0.04, 0.04, -0.02, -0.02]}, 200),
        ({"right_slope": [-0.02, -0.02, 0.02, 0.02]}, 150),
    ],
)
def test_water_crosses_the_road_at_a_reversal(change, station, tmp_path):
    _, inp = check_road(CURVE | CHECKED | change, tmp_path)
    receiving = section(inp, "CONDUITS")[":left:crossing1"][1]
    assert [*map(float, section(inp, "COORDINATES")[receiving])] == pytest.approx(
        [station, -10], abs=0.01
    )
    crossing, arriving = run_cleanly(inp, tmp_path, [":left:crossing1", "R:1"]).inflows
    pavements = 2 if "right_slope" in change else 1
    assert crossing == pytest.approx(pavements * station * PER_METRE, rel=0.002)
    assert arriving == pytest.approx(2 * 280 * PER_METRE, rel=0.002)


def test_with_one_gutter_what_crosses_leaves(tmp_path):
    road = USUAL | {it: CURVE[it] for it in ("station", "elevation", "transitions")}
    road |= {"cross_slope": CURVE["left_slope"], "drained_width": 10.0}
    table, inp = check_road(road, tmp_path)
    left = 150 * PER_METRE - table["captured"].sum()
    assert run_cleanly(inp, tmp_path, [":crossing1"]).inflows == pytest.approx([left], rel=0.02)


def test_a_low_point_without_an_inlet_keeps_its_water_apart(tmp_path):
    road = BOTH | {"station": [0, 100, 300], "elevation": [102, 100, 103]}
    road |= {"left_slope": 0.02, "right_slope": 0.02}
    given = {"id": ["S"], "station": [100], "side": ["right"]}
    _, inp = check_road(road | {"place": False, "inlets": given}, tmp_path)
    run = run_cleanly(inp, tmp_path, [":left:low1:trapped"])
    assert run.inflows == pytest.approx([300 * PER_METRE], rel=0.002)


@pytest.mark.parametrize("station", [0, 47.3, 279.5, 280, 280.5, 300])
def test_an_inflow_enters_at_its_station(station, tmp_path):
    inflows = {"name": ["Roof"], "station": [station], "side": ["right"], "flow": [0.5]}
    _, inp = check_road(CURVE | CHECKED | {"inflows": inflows}, tmp_path)
    node = re.search(r"; Inflow 'Roof' enters here, flow 0.5\n(\S+)", inp.decode())[1]
    assert float(section(inp, "COORDINATES")[node][0]) == pytest.approx(station, abs=1.01)
    # With the runoff of at most 20 m of both pavements.
    assert 0 < float(section(inp, "INFLOWS")[node][-1]) - 0.5 <= 40.01 * PER_METRE


def test_titles_and_names_stay_text(tmp_path):
    awkward = 'x\n[OUTFALLS]\r; "y"\x1a'

    def export(text):
        tables = {
            "catalog": {"rows": [{"name": text, "cost": 1, "inlet_length": 2.5}]},
            "inflows": {"rows": [{"name": text, "station": 50, "side": "left", "flow": 0.01}]},
        }
        lists = {name: it for name, it in CURVE.items() if isinstance(it, list)}
        rows = [dict(zip(lists, it, strict=True)) for it in zip(*lists.values(), strict=True)]
        project = {
            "format_version": 1,
            "calculation": "/curb-inlet/layout",
            "title": {"project": f"[{text}] Street", "designer": "é" * 150},
            "values": {name: it for name, it in CURVE.items() if name not in lists},
            "tables": {"profile": {"rows": rows}, **tables},
        }
        (path := tmp_path / "road.json").write_text(json.dumps(project))
        return hydrorate.run(path, format="inp")

    inp, plain = export(awkward), export("Oak")
    assert re.findall(rb"(?m)^\s*\[.*", inp) == re.findall(rb"(?m)^\s*\[.*", plain)
    assert section(inp, "INLETS") == {"x__OUTFALLS_____y__": ["CURB", "2.5", "0.15", "HORIZONTAL"]}
    assert f"{awkward!r} in the catalogue" in notes(inp)
    assert notes(inp).count("é") == 150
    assert 'Project: [x [OUTFALLS] ; "y" ] Street' in run_cleanly(inp, tmp_path, []).report
