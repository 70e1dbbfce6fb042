"""Our account of SWMM's rule on grade, against the real engine, well past ordinary streets."""

import numpy as np
import pytest

from hydrorate.inlets.swmm.inp import InpFile
from hydrorate.inlets.swmm.own_rule import own_capture
from hydrorate.inlets.swmm.usages import usages_of
from swmm_engine import captured_flow, captured_flows, random_inlet, street_model


def by_us(inlet):
    """Its capture, and the model for the engine."""
    (usage,) = usages_of(InpFile(inp := street_model([inlet], "CMS")))
    return own_capture(usage.inlet, 1.0, np.array([inlet["flow"]]))[0], inp


@pytest.mark.parametrize("kind", ["curb", "slotted", "grate", "combination", "ditch"])
def test_seeded_inlets(kind, tmp_path):
    rng = np.random.default_rng([*kind.encode()])
    for _ in range(60):
        depressions = [it for it in ("gutter_depression", "local_depression") if rng.random() < 0.5]
        inlet = random_inlet(rng, kind, depressions)
        inlet |= {"crown_width": rng.uniform(1.5, 7), "local_width": rng.uniform(0.3, 1.2)}
        inlet["inlet_length"] *= rng.uniform(0.5, 2)
        inlet["flow"] = np.exp(rng.uniform(np.log(0.0005), np.log(0.8)))
        ours, inp = by_us(inlet)
        assert ours == pytest.approx(captured_flow(inp, tmp_path), rel=0.001)


def test_a_negative_capture(tmp_path):
    street = {"longitudinal_slope": 0.15, "cross_slope": 0.06, "manning_n": 0.011, "flow": 0.6}
    grate = {"inlet_type": "grate", "grate_type": "reticuline", "grate_width": 0.6}
    ours, inp = by_us(street | grate | {"inlet_length": 0.45})
    (below,) = captured_flows(inp, tmp_path, ["J1"])
    assert ours < -0.01
    assert 0.6 - below == pytest.approx(ours, rel=0.002)
