"""Every kind of inlet against EPA SWMM 5.2.4: within 1%, or apart for a cause in the manual.

`swmm_inlets_computed.csv` is in SI units, and nothing in it is measured. `swmm_captured` was
computed by EPA SWMM 5.2.4, and `swmm_as_generic` by the same with the grate entered as GENERIC.
`ref_captured` was computed separately from HEC-22's equations, and `cause` says why SWMM is over
0.5% from it. Both give a grate that is wider than its depressed gutter only the gutter's Eo.
"""

import csv
from pathlib import Path

import numpy as np
import pytest

from hydrorate import curb_inlet
from swmm_engine import captured_flow, random_inlet, sag_model, street_model

WORDS = ("id", "inlet_type", "grate_type", "cause")
with Path(__file__).with_name("swmm_inlets_computed.csv").open() as file:
    ROWS = [
        {name: cell if name in WORDS else float(cell) for name, cell in row.items() if cell}
        for row in csv.DictReader(file)
    ]


def capture(inlet):
    return curb_inlet.capture(**inlet, extrapolate=True, long_openings="as_printed")


def integrated(inlet):
    """The flows in the depressed gutter and over the grate, summed in thin strips."""
    depression, width = inlet["gutter_depression"], inlet["gutter_width"]
    offsets = np.arange(0.0005, 8, 0.001)
    bed = inlet["cross_slope"] * offsets + depression * np.minimum(offsets / width, 1)
    depths = np.maximum(capture(inlet).curb_depth - bed, 0)
    flows = depths ** (5 / 3) * inlet["longitudinal_slope"] ** 0.5 / inlet["manning_n"] * 0.001
    assert flows.sum() == pytest.approx(inlet["flow"], rel=0.001)
    return flows[offsets < width].sum(), flows[offsets < inlet["grate_width"]].sum()


@pytest.mark.parametrize("row", ROWS, ids=lambda row: row["id"])
def test_computed_rows(row):
    results = ("id", "cause", "swmm_captured", "swmm_as_generic", "ref_captured")
    inlet = {name: value for name, value in row.items() if name not in results}
    ours, cause = capture(inlet), row.get("cause")
    if row["gutter_depression"] and row.get("grate_width", 0) > row["gutter_width"]:
        inlet["grate_width"] = row["gutter_width"]
        wide, ours = ours, capture(inlet)
        assert wide.captured >= ours.captured
    captured = ours.captured
    if "depression_loss" in ours.codes.split():
        assert captured == pytest.approx(capture(inlet | {"gutter_depression": 0}).captured)
        assert 1.01 < captured / row["ref_captured"] < 1.04
        return

    assert captured == pytest.approx(row["ref_captured"], rel=0.01)
    if cause == "keyword_read_as_P_BAR-50":
        assert row["swmm_captured"] > 1.01 * captured
        assert captured == pytest.approx(row["swmm_as_generic"], rel=0.015)
    elif cause == "opening_flow_inside_gutter":
        assert ours.spread < row["gutter_width"]
        assert row["swmm_captured"] == row["flow"] > 1.5 * captured
    elif cause == "spread_not_converged":
        assert -0.01 < row["swmm_captured"] / captured - 1 < 0.03
    else:
        assert captured == pytest.approx(row["swmm_captured"], rel=0.01)


def both(inlet, folder):
    return captured_flow(street_model([inlet], "CMS"), folder), capture(inlet).captured


@pytest.mark.parametrize("depressed", [False, True])
@pytest.mark.parametrize("kind", ["curb", "slotted", "grate", "combination"])
def test_seeded_inlets_on_grade(kind, depressed, tmp_path):
    """Drawn clear of the causes below, so the water spreads well past a depressed gutter."""
    rng = np.random.default_rng([depressed, *kind.encode()])
    for _ in range(25):
        inlet = random_inlet(rng, kind, ["gutter_depression"] * depressed)
        if inlet.get("grate_type") == "p-50x100":
            inlet["grate_type"] = "p-50"
        if depressed and "grate_width" in inlet:
            inlet["grate_width"] = inlet["gutter_width"] * rng.uniform(0.8, 1)
        names = (
            "longitudinal_slope",
            "cross_slope",
            "manning_n",
            "gutter_depression",
            "gutter_width",
        )
        street = {name: inlet[name] for name in names if name in inlet}
        spread = rng.uniform(2.5 if depressed else 0.5, 3.5)
        inlet["flow"] = curb_inlet.gutter(**street, max_spread=spread).carried
        engine, ours = both(inlet | {"clogging": rng.choice([0, 0.4])}, tmp_path)
        assert ours == pytest.approx(engine, rel=0.01)


@pytest.mark.parametrize("bottom", [0, 1.8])
def test_seeded_ditches_agree_but_for_the_frontal_share(bottom, tmp_path):
    """SWMM's Eo is by the conveyance over the grate, so ours is given a width with the same Eo."""
    rng = np.random.default_rng(int(bottom))
    for _ in range(20):
        inlet = random_inlet(rng, "ditch") | {"ditch_width": bottom, "flow": rng.uniform(0.05, 0.8)}
        inlet["grate_type"] = inlet["grate_type"].removesuffix("x100")
        depth, width = capture(inlet).curb_depth, inlet["grate_width"]
        conveyance = (
            (depth * width) ** (5 / 3) / (width + 2 * depth) ** (2 / 3) / inlet["manning_n"]
        )
        frontal = conveyance * inlet["longitudinal_slope"] ** 0.5 / inlet["flow"]
        alike = capture(inlet | {"grate_width": frontal * (bottom + depth * inlet["side_slope"])})
        assert alike.captured == pytest.approx(both(inlet, tmp_path)[0], rel=0.01)


STREET = {"longitudinal_slope": 0.01, "cross_slope": 0.02, "manning_n": 0.016, "flow": 0.06}
GRATE = {"inlet_type": "grate", "grate_type": "p-50", "inlet_length": 0.6, "grate_width": 0.6}
DEPRESSED = {"gutter_depression": 0.05, "gutter_width": 0.6}
FAST = {"longitudinal_slope": 0.08, "cross_slope": 0.04, "manning_n": 0.013, "flow": 0.2}
DITCH = {"inlet_type": "ditch", "ditch_width": 0.6, "side_slope": 6, "manning_n": 0.03}


# The manual's differences, with the engine's capture and ours in L/s.
@pytest.mark.parametrize(
    ("inlet", "swmms", "ours"),
    [
        ({"inlet_length": 1.5, "local_depression": 0.05, "gutter_width": 0.6}, 38.7, 33.3),
        (GRATE | {"local_depression": 0.05, "gutter_width": 0.6}, 44.8, 31.5),
        (DEPRESSED | {"inlet_length": 0.6, "flow": 0.008}, 8.0, 5.5),
        (GRATE | DEPRESSED | {"grate_width": 0.3, "flow": 0.008}, 8.0, 6.96),
        (GRATE | DEPRESSED | {"grate_width": 0.9, "gutter_width": 0.45}, 38.0, 48.5),
        (GRATE | FAST | {"grate_type": "p-50x100"}, 115, 74.7),
        (GRATE | FAST | {"grate_type": "curved-vane", "inlet_length": 2, "flow": 0.5}, 297, 238),
        (GRATE | {"crown_width": 2}, 41.0, 31.5),
        (GRATE | DITCH | {"cross_slope": None, "longitudinal_slope": 0.03, "flow": 0.28}, 166, 163),
    ],
)
def test_where_swmm_departs_on_grade(inlet, swmms, ours, tmp_path):
    found = both(STREET | inlet, tmp_path)
    assert [1000 * it for it in found] == pytest.approx([swmms, ours], rel=0.005)


def test_a_wide_grate_takes_the_flow_over_its_width():
    inlet = STREET | GRATE | DEPRESSED | {"grate_width": 0.9, "gutter_width": 0.45}
    in_gutter, over_grate = integrated(inlet)
    narrow, wide = (capture(inlet | {"grate_width": it}).bypass for it in (0.45, 0.9))
    # Nothing splashes here, so what passes is a fixed share of the flow beside the grate.
    assert wide / narrow == pytest.approx((0.06 - over_grate) / (0.06 - in_gutter), rel=0.002)


def sag_inlet(rng, kind, drowned):
    """An inlet and a depth well inside a regime, where SWMM follows HEC-22."""
    inlet = random_inlet(rng, kind)
    for name in ("longitudinal_slope", "manning_n", "splash_velocity"):
        inlet.pop(name, None)
    if "grate_type" in inlet:
        # An open grate stays a weir for longer, and one beside a curb opening for longer still.
        grates = ["curved-vane", "tilt-30", "tilt-45"] if drowned else ["p-50", "p-30", "generic"]
        inlet["grate_type"] = str(rng.choice(grates))
        inlet |= {"open_ratio": 0.6} if inlet["grate_type"] == "generic" else {}
        inlet["grate_width"] = rng.uniform(0.3, 0.45) if drowned else rng.uniform(0.5, 0.9)
    if kind in ("curb", "combination"):
        inlet["opening_height"] = rng.uniform(0.12, 0.16)
        inlet["throat"] = str(rng.choice(["horizontal", "inclined", "vertical"]))
    if kind == "combination":
        inlet["inlet_length"] = inlet["grate_length"]
    return inlet, rng.uniform(0.42, 0.48) if drowned else rng.uniform(0.07, 0.11)


@pytest.mark.parametrize("drowned", [False, True])
@pytest.mark.parametrize("kind", ["curb", "slotted", "grate", "combination", "ditch"])
def test_seeded_inlets_in_a_sag(kind, drowned, tmp_path):
    rng = np.random.default_rng([drowned, *kind.encode()])
    for _ in range(10):
        inlet, depth = sag_inlet(rng, kind, drowned)
        flow = captured_flow(sag_model(inlet, depth), tmp_path)
        ours = curb_inlet.sag(**inlet, flow=flow, extrapolate=True)
        assert ours.regime == ("orifice" if drowned else "weir")
        assert ours.curb_depth == pytest.approx(depth, rel=0.01)


OPENING = {"inlet_length": 3, "opening_height": 0.15}


# The manual's differences, with the engine's depth and ours for the flow that it takes, in mm.
@pytest.mark.parametrize(
    ("inlet", "swmms", "ours"),
    [
        (OPENING | DEPRESSED, 100, 149),
        (OPENING | {"local_depression": 0.05, "gutter_width": 0.6}, 300, 250),
        (OPENING | {"throat": "vertical"}, 190, 219),
        (GRATE | {"grate_type": "p-50x100", "grate_width": 0.3}, 350, 442),
        (GRATE | {"grate_type": "curved-vane", "cross_slope": 0.06}, 130, 140),
        (GRATE | OPENING | {"inlet_type": "combination", "grate_length": 0.6}, 100, 123),
    ],
)
def test_where_swmm_departs_in_a_sag(inlet, swmms, ours, tmp_path):
    inlet = {"cross_slope": 0.02} | inlet
    flow = captured_flow(sag_model(inlet, swmms / 1000), tmp_path)
    depth = curb_inlet.sag(**inlet, flow=flow, extrapolate=True).curb_depth
    assert 1000 * depth == pytest.approx(ours, abs=0.6)
