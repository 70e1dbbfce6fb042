"""HEC-22 capture against the real EPA SWMM engine, an independent implementation."""

import numpy as np
import pytest

from hydrorate import curb_inlet
from swmm_engine import captured_flows, street_model


def random_inlet(rng, feet):
    return {
        "longitudinal_slope": rng.uniform(0.003, 0.08),
        "cross_slope": rng.uniform(0.015, 0.06),
        "manning_n": rng.uniform(0.011, 0.018),
        "inlet_length": rng.uniform(0.6, 5) * (3.28 if feet else 1),
        "flow": rng.uniform(0.005, 0.1) * (35.3 if feet else 1),
        "clogging": rng.choice([0, 0.25]),
    }


@pytest.mark.parametrize("seed", range(20))
def test_undepressed_capture(seed, tmp_path):
    units, flow_units = [("us", "CFS"), ("si", "CMS")][seed % 2]
    inlet = random_inlet(np.random.default_rng(seed), units == "us")
    (engine,) = captured_flows(street_model([inlet], flow_units), tmp_path, ["SEWER0"])
    assert curb_inlet.capture(**inlet, units=units).captured == pytest.approx(engine, rel=0.001)


def test_a_street_of_five_inlets(tmp_path):
    rng = np.random.default_rng(5)
    inlets = [random_inlet(rng, feet=True) for _ in range(5)]
    engine = captured_flows(street_model(inlets), tmp_path, [f"SEWER{i}" for i in range(5)])
    columns = {name: [inlet[name] for inlet in inlets] for name in inlets[0]}
    ours = curb_inlet.route(id=range(5), bypass_to=[1, 2, 3, 4, None], **columns, units="us")
    assert (ours.bypass[:4] > 0).sum() >= 3
    np.testing.assert_allclose(ours.captured, engine, rtol=0.001)


STREET = {"longitudinal_slope": 0.01, "cross_slope": 0.02, "manning_n": 0.016, "gutter_width": 2}


def test_swmm_overstates_a_local_depression_and_we_do_not(tmp_path):
    """FHWA's Hydraulic Toolbox gives 0.517 cfs."""
    inlet = {**STREET, "flow": 1, "inlet_length": 3, "local_depression": 2 / 12}
    (engine,) = captured_flows(street_model([inlet]), tmp_path, ["SEWER0"])
    assert engine > 0.517 * 1.1
    assert curb_inlet.capture(**inlet, units="us").captured == pytest.approx(0.517, rel=0.015)


def test_swmm_captures_all_flow_inside_a_depressed_gutter_and_we_do_not(tmp_path):
    inlet = {**STREET, "flow": 0.2, "inlet_length": 1, "gutter_depression": 2 / 12}
    (engine,) = captured_flows(street_model([inlet]), tmp_path, ["SEWER0"])
    ours = curb_inlet.capture(**inlet, units="us")
    assert ours.spread < 2
    assert engine == pytest.approx(0.2)
    assert ours.captured < 0.1
