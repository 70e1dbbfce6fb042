"""The caveats of docs/models.md show in the status."""

from dataclasses import replace

import numpy as np
import pytest
from msgspec import structs

from hydrorate import Refused, radial_gate
from hydrorate.gates.doubts import regression_doubts
from hydrorate.models.formulas import Linear
from hydrorate.models.registry import load_registry

REGISTRY = load_registry()
PHYSICS = REGISTRY.get("radial-gate", "physics")
RATIOS = {"b_y0": 1.76, "w_y0": 0.3, "r_y0": 1.74, "h_y0": 1.14}


def test_gmdh_is_doubted_where_it_is_far_off():
    """A small opening in shallow water, inside Table 1, where `mars` gives 0.45."""
    case = {"b_y0": 4.85, "w_y0": 0.065, "r_y0": 4.79, "h_y0": 3.14, "yt_y0": 0.72}
    found = radial_gate.cd(**case, model="gmdh")
    assert (round(found.cd, 2), found.status) == (0.15, "extrapolated")
    assert radial_gate.cd(**RATIOS, yt_y0=0.8, model="gmdh").status == "ok"


@pytest.mark.parametrize("model", ["lr", "nlr"])
def test_water_passed_between_nearly_equal_levels_is_doubted(model):
    assert radial_gate.cd(**RATIOS, yt_y0=0.99, model=model).status == "extrapolated"


@pytest.mark.parametrize("model", ["mars", "gp", "gmdh", "nlr", "lr"])
def test_submerged_flow_above_free_flow_is_doubted(model):
    case = {**RATIOS, "w_y0": 0.1, "model": model}
    rows = radial_gate.cd(**case, yt_y0=np.linspace(0.3, 0.9, 300))
    higher = (rows.cd > radial_gate.cd(**case).cd + 1e-9) & (rows.status != "error")
    assert higher.tolist() == ["submerged than free" in message for message in rows.message]
    assert "ok" not in rows.status[higher]
    assert higher.any() or model != "nlr"


def doubts(function, *, own_ranges=False):
    """What is said of a model that is `function` in submerged flow, and has no free flow."""
    lr = REGISTRY.get("radial-gate", "lr")
    part = lr.parts["submerged"].part
    if own_ranges:
        part = structs.replace(part, ranges={**part.ranges, "w_y0": (0.1, 0.5)})
    predictor = replace(lr.parts["submerged"], part=part, function=function)
    model = replace(lr, parts={"submerged": predictor})
    ratios = {name: np.array([value]) for name, value in {**RATIOS, "yt_y0": 0.8}.items()}
    cds = (
        it.predict(ratios) for it in (predictor, PHYSICS.parts["submerged"], PHYSICS.parts["free"])
    )
    found = regression_doubts(model, "submerged", PHYSICS, ratios, *cds)
    return "; ".join(why for where, why in found if where.any())


@pytest.mark.parametrize(("own_ranges", "share"), [(False, 0.15), (True, 0.5)])
@pytest.mark.parametrize("sign", [-1, 1])
def test_both_sides_of_the_distance_from_physics(own_ranges, share, sign):
    cd = radial_gate.cd(**RATIOS, yt_y0=0.8).cd
    near, far = (
        Linear(intercept=cd * (1 + sign * (share + step)), coefficients=(0,) * 5)
        for step in (-0.001, 0.001)
    )
    assert doubts(near, own_ranges=own_ranges) == ""
    assert f"over {share:.0%}" in doubts(far, own_ranges=own_ranges)


# By hand, at Cd 0.42: Cd W is level at a slope of -0.42 / 0.3 = -1.4 in W/Y0, and Cd sqrt(Y0) at
# one of 0.21 / 1.14 = 0.184 in h/Y0.
@pytest.mark.parametrize(
    ("index", "right", "wrong", "words"),
    [(1, -1.38, -1.42, "gate opens"), (3, 0.18, 0.19, "upstream"), (4, -0.01, 0.01, "tailwater")],
)
def test_both_sides_of_each_slope(index, right, wrong, words):
    def plane(slope):
        at = [*RATIOS.values(), 0.8][index]
        return Linear(intercept=0.42 - slope * at, coefficients=tuple(slope * np.eye(5)[index]))

    assert doubts(plane(right)) == ""
    assert words in doubts(plane(wrong))


@pytest.mark.parametrize("model", ["physics", "mars"])
@pytest.mark.parametrize("forced", ["free", "submerged"])
def test_a_forced_regime_is_doubted_exactly_where_the_tailwater_contradicts_it(model, forced):
    case = {**RATIOS, "yt_y0": np.linspace(0.45, 0.85, 200), "model": model}
    contradicted = radial_gate.cd(**case).regime != forced
    rows = radial_gate.cd(**case, regime=forced)
    assert contradicted.tolist() == ["forced" in message for message in rows.message]
    assert set(rows.status[contradicted]) == {"extrapolated"}
    assert "ok" in rows.status[~contradicted]


@pytest.mark.parametrize(("trunnion", "folds"), [(1.85, False), (1.86, True)])
def test_physics_says_so_from_where_discharge_can_fall_as_the_gate_opens(trunnion, folds):
    site = {"width": 1, "radius": 1, "trunnion_height": trunnion, "upstream_depth": 2}
    opening = trunnion - np.cos(np.radians(np.linspace(1, 90, 9000)))
    rows = radial_gate.discharge(**site, opening=opening, regime="free")
    assert (np.diff(rows.discharge) < 0).any() == folds
    assert {"can fall" in message for message in rows.message} == {folds}


def test_a_flow_that_physics_passes_at_several_openings_is_refused():
    site = {"width": 1, "radius": 1, "trunnion_height": 3, "upstream_depth": 4, "regime": "free"}
    folded = radial_gate.discharge(**site, opening=2.12).discharge
    with pytest.raises(Refused, match="no single opening"):
        radial_gate.opening(**site, discharge=folded)
    beyond = radial_gate.discharge(**site, opening=3.5).discharge
    assert radial_gate.opening(**site, discharge=beyond).opening == pytest.approx(3.5)
