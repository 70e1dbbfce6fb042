"""Exported models, run in the real SWMM engine, against the design that they were made from."""

import re

import numpy as np
import pytest

from hydrorate import Refused, curb_inlet
from swmm_engine import check_road, notes, random_inlet, run_cleanly, sewers

SEEDS = 8
KINDS = ("curb", "grate", "combination", "slotted")
RAIN = {"drained_width": 12.0, "runoff_coefficient": 0.9, "rainfall_intensity": 120.0}
SECTION = {"cross_slope": 0.02, "manning_n": 0.016, "inlet_length": 3.0, "opening_height": 0.15}
ROAD = {
    "station": [0, 250, 600, 900],
    "elevation": [105, 100, 105.25, 99],
    "curve_length": [0, 100, 120, 0],
    "max_spread": 2.5,
    **RAIN,
    **SECTION,
}
ROWS = {
    "id": ["A", "B", "C", "D"],
    "bypass_to": ["C", "C", "D", None],
    "longitudinal_slope": [0.02, -0.01, 0.0, 0.03],
    "flow": [0.04, 0.05, 0.03, 0.01],
    "curb_height": 0.15,
    **SECTION,
}
GRATE = {"inlet_type": "grate", "inlet_length": 0.9, "grate_width": 0.6, "grate_type": "p-50"}


def random_road(rng, kind):
    count = rng.integers(2, 6)
    runs = rng.uniform(60, 200, count)
    grades = rng.uniform(0.004, 0.05, count) * rng.choice([-1, 1], count)
    curves = np.minimum(runs[:-1], runs[1:]) * rng.uniform(0.3, 1, count - 1)
    stations = np.cumsum([rng.uniform(0, 5000), *runs])
    inlet = random_inlet(rng, kind)
    del inlet["longitudinal_slope"]
    return {
        **inlet,
        **RAIN,
        **({"opening_height": 0.15} if kind in ("curb", "combination") else {}),
        **({"open_ratio": 0.6} if inlet.get("grate_type") == "generic" else {}),
        "station": stations,
        "elevation": np.cumsum([100, *(grades * runs)]),
        "curve_length": np.pad(curves * (rng.random(count - 1) < 0.8), 1),
        "drained_width": rng.uniform(5, 15, count + 1),
        "manning_n": inlet["manning_n"] * rng.uniform(0.9, 1.1, count + 1),
        "clogging": rng.choice([0, 0.2]),
        "max_spread": rng.uniform(2, 3),
        "fixed": rng.choice([*stations, *rng.uniform(stations[0], stations[-1], 3)], 2),
    }


def in_feet(road):
    sized = ("length", "width", "height", "velocity", "spread", "station", "elevation", "fixed")
    sized += ("depression",)
    feet = {name: it / 0.3048 if name.endswith(sized) else it for name, it in road.items()}
    return feet | {"rainfall_intensity": road["rainfall_intensity"] / 25.4, "units": "us"}


@pytest.mark.parametrize("seed", range(SEEDS))
def test_swmm_captures_what_the_layout_does(seed, tmp_path):
    road = random_road(np.random.default_rng(seed), KINDS[seed % 4])
    table, inp = check_road(in_feet(road) if seed % 3 == 0 else road, tmp_path)
    assert "SWMM captures" not in notes(inp)
    report = curb_inlet.swmm(inp, "hec22").inlets
    assert [it["action"] == "left" for it in report] == list(table["role"] == "sag")


@pytest.mark.parametrize(
    "change",
    [
        {"fixed": [0, 600 - 60 + 120 * 1.5 / (1.5 + 6.25 / 3), 900, 897]},
        {"curb_height": 0.05, "crown_width": 2.5},
        {"rainfall_intensity": None, "idf": "1500,10,0.8"},
        GRATE | {"grate_type": "p-50x100"},
        GRATE | {"inlet_length": 2.5},
        GRATE | {"splash_velocity": 0.5},
    ],
)
def test_awkward_designs(change, tmp_path):
    check_road({name: it for name, it in (ROAD | change).items() if it is not None}, tmp_path)


def test_a_ditch_with_an_inlet_at_the_roads_end(tmp_path):
    ditch = {"inlet_type": "ditch", "ditch_width": 0, "side_slope": 4, "manning_n": 0.06}
    road = ROAD | GRATE | ditch | {"drained_width": 60, "curb_height": 0.3, "fixed": [900]}
    inp = curb_inlet.swmm(curb_inlet.layout(**road, format="inp"), "hec22").inp
    check_road(road, tmp_path, inp)


def test_a_road_that_needs_no_inlet(tmp_path):
    road = ROAD | {"station": [0, 10, 30], "elevation": [100, 100.2, 100], "curve_length": 0}
    run = run_cleanly(curb_inlet.layout(**road, format="inp"), tmp_path, [":start", ":end"])
    # C i A, of 10 m and 20 m of road.
    assert run.inflows == pytest.approx([0.0036, 0.0072], rel=0.002)


def test_a_plain_sag_ponds_as_deep(tmp_path):
    road = ROAD | {"flanking": False}
    sag = curb_inlet.layout(**road).filter(role="sag")
    run = run_cleanly(curb_inlet.layout(**road, format="inp"), tmp_path, sag["id"])
    assert run.depths == pytest.approx(list(sag["curb_depth"]), rel=0.02)


@pytest.mark.parametrize(
    "change",
    [
        {"local_depression": 0.05, "gutter_width": 0.6, "inlet_length": 1.5},
        GRATE | {"gutter_depression": 0.05, "gutter_width": 0.45},
        GRATE
        | {"inlet_type": "ditch", "ditch_width": 1.0, "side_slope": 4, "manning_n": 0.03}
        | {"drained_width": 40},
    ],
)
def test_the_file_says_where_swmm_differs_and_the_swmm_job_mends_it(change, tmp_path):
    road = ROAD | change
    table, inp = curb_inlet.layout(**road), curb_inlet.layout(**road, format="inp")
    said = dict(re.findall(r"(\S+): SWMM captures (\S+)", notes(inp)))
    first = table["id"][0]
    engine = run_cleanly(inp, tmp_path, sewers([first])).inflows[0]
    assert engine == pytest.approx(float(said[first]), rel=0.003)
    assert engine != pytest.approx(table["captured"][0], rel=0.02)
    check_road(road, tmp_path, curb_inlet.swmm(inp, "hec22").inp)


@pytest.mark.parametrize("chosen", ["capped", "as_printed"])
@pytest.mark.parametrize(
    "change",
    [
        {"local_depression": 0.05},
        {"gutter_depression": 0.025, "clogging": 0.2},
        {"gutter_depression": 0.025, "inlet_type": "slotted", "slot_width": 0.045},
        GRATE | {"local_depression": 0.05, "inlet_type": "combination", "grate_length": 0.9},
    ],
)
def test_long_depressed_openings_capture_what_the_design_credits(change, chosen, tmp_path):
    road = ROAD | change | {"inlet_length": 4.5, "gutter_width": 0.6, "long_openings": chosen}
    if "clogging" in change:
        road = in_feet(
            {name: np.array(it) if type(it) is list else it for name, it in road.items()}
        )
    table, inp = check_road(road, tmp_path)
    assert "long_opening" in table["codes"][0]
    assert f"long_openings={chosen}" in notes(inp)
    assert "SWMM captures" not in notes(inp)


@pytest.mark.parametrize(
    "change",
    [
        {},
        {"role": [None, None, "sag", None], "longitudinal_slope": [0.02, -0.01, 0.04, 0.03]},
        {"flow": [0.04, 0.05, 0.15, 0.01], "curb_height": 0.08},
        {"flow": [0.3, 0.0, 0.0, 0.01], "crown_width": 3.0, "bypass_to": ["D", "C", None, None]},
        {"units": "us", "flow": [1, 2, 6, 1], "inlet_length": 8, "opening_height": 0.5}
        | {"curb_height": 0.3},
    ],
)
def test_a_routed_table(change, tmp_path):
    rows = ROWS | change
    ours, inp = curb_inlet.route(**rows), curb_inlet.route(**rows, format="inp")
    *captured, off = run_cleanly(inp, tmp_path, [*sewers(rows["id"]), "D:off"]).inflows
    # A sag that overflows takes up to 2% more, and all of that is missed below it.
    assert captured == pytest.approx(ours.captured, rel=0.025, abs=1e-6)
    assert sum(captured) + off == pytest.approx(sum(rows["flow"]), rel=0.001)
    assert ("deeper or wider" in notes(inp)) >= ("crown_width" in change)


def test_a_routed_tables_inflows_enter_above_their_inlets(tmp_path):
    inflows = {"id": ["B"], "name": ["Roof"], "flow": [0.02]}
    rows = ROWS | {"inflows": inflows, "known_flow": [0.005, 0, 0, 0]}
    inp = curb_inlet.route(**rows, format="inp")
    run = run_cleanly(inp, tmp_path, ["A:1", "B:1", *sewers(rows["id"])])
    assert run.inflows[:2] == pytest.approx([0.04 + 0.005, 0.05 + 0.02])
    assert run.inflows[2:] == pytest.approx(curb_inlet.route(**rows).captured, rel=0.02)
    assert b"; Inflow 'Roof' enters here, flow 0.02\nB:1 " in inp


def test_a_yard_inlet_has_no_section(tmp_path):
    yard = GRATE | {"inlet_type": "ditch", "id": ["Y"], "bypass_to": [None], "manning_n": [None]}
    inp = curb_inlet.route(**yard, longitudinal_slope=0, flow=0.03, format="inp")
    assert run_cleanly(inp, tmp_path, ["Y:sewer"]).inflows == pytest.approx([0.03], rel=0.001)
    assert "ditch_width" in notes(inp)


@pytest.mark.parametrize(
    ("ids", "names"),
    [
        (["a b", "A_B", "a;b", 'a"b'], ["a_b", "A_B~2", "a_b~3", "a_b~4"]),
        (["x\n[OUTFALLS]\ny", "[TITLE]", "*", "Ö\x1a1"], ["x__OUTFALLS__y", "_TITLE_", "_", "Ö_1"]),
        (["A", "A:1", "A:sewer", "é" * 3000], ["A", "A_1", "A_sewer", "é" * 40]),
    ],
)
def test_ids_stay_text(ids, names, tmp_path):
    rows = ROWS | {"id": ids, "bypass_to": [ids[2], ids[2], ids[3], None]}
    inp, plain = (curb_inlet.route(**it, format="inp") for it in (rows, ROWS))
    assert re.findall(rb"(?m)^\s*\[.*", inp) == re.findall(rb"(?m)^\s*\[.*", plain)
    flows = run_cleanly(inp, tmp_path, sewers(names)).inflows
    assert flows == pytest.approx(curb_inlet.route(**ROWS).captured, rel=0.02)
    assert f"is inlet {ids[1]!r}" in notes(inp)


@pytest.mark.parametrize(
    ("change", "field"),
    [
        ({"clogging": [0, 0.991, 0, 0]}, "clogging"),
        ({"inlet_length": [3, 0, 3, 3]}, "inlet_length"),
        ({"bypass_to": ["C", "nowhere", "D", None]}, "bypass_to"),
        ({"cross_slope": [0.02, -1, 0.02, 0.02]}, "cross_slope"),
    ],
)
def test_what_swmm_cannot_take_is_refused_by_name(change, field):
    with pytest.raises(Refused, match="inlet 'B'") as refusal:
        curb_inlet.route(**ROWS | change, format="inp")
    assert refusal.value.field == field


def test_the_most_clogging_runs(tmp_path):
    rows = ROWS | {"clogging": [0.99, 0, 0, 0]}
    run = run_cleanly(curb_inlet.route(**rows, format="inp"), tmp_path, ["A:sewer"])
    assert run.inflows[0] == pytest.approx(curb_inlet.route(**rows).captured[0], rel=0.02)
