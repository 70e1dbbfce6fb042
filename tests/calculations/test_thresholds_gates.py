"""Both sides of the gates' thresholds, from docs/reference.md unless a test says more."""

from dataclasses import replace

import numpy as np
import pytest
from msgspec import structs

from hydrorate import Refused, radial_gate
from hydrorate.engine.evaluation import evaluate
from hydrorate.engine.options import Options
from hydrorate.gates.cd import CD
from hydrorate.models.formulas import Linear
from hydrorate.models.registry import Registry, default_registry

GATE = {"width": 4.0, "radius": 4.0, "trunnion_height": 2.7}
POOL = {"upstream_depth": 3.0, "tailwater_depth": 2.4}
RATIOS = {"b_y0": 1.76, "w_y0": 0.3, "r_y0": 1.74, "h_y0": 1.14}
UNDER_AND_OVER = np.array([1 - 1e-6, 1 + 1e-6])


def having(code, result):
    return [code in codes.split() for codes in result.codes]


def free_jet(w_y0, angle):
    """Cd and the drowning tailwater, by the table of `physics` in docs/equations.md."""
    contraction = 1.3 - 0.8 * (1 - ((angle - 205) / 220) ** 2) ** 0.5
    jet = contraction * w_y0
    cd = 1.008 * contraction / (1 + 1.655 * 1.008 * jet) ** 0.5
    conjugate = ((jet**2 + 16 * jet * (cd / contraction) ** 2) ** 0.5 - jet) / 2
    return cd, conjugate * (0.847 + 0.252 * w_y0)


def at_lip_angle(angle, r_y0=0.4, w_y0=0.5, **more):
    h_y0 = w_y0 + r_y0 * np.cos(np.radians(angle))
    return radial_gate.cd(b_y0=r_y0, w_y0=w_y0, r_y0=r_y0, h_y0=h_y0, extrapolate=True, **more)


@pytest.mark.parametrize(
    ("angle", "held"),
    [(5, 20), (19.99, 20), (20.01, 20.01), (159.99, 159.99), (160.01, 160), (175, 160)],
)
def test_the_contraction_holds_the_lip_angle_within_20_to_160_degrees(angle, held):
    assert at_lip_angle(angle).cd == pytest.approx(free_jet(0.5, held)[0], rel=1e-9)


def test_the_gate_drowns_at_its_scaled_conjugate_depth():
    found = at_lip_angle(60, yt_y0=free_jet(0.5, 60)[1] * UNDER_AND_OVER)
    assert list(found.regime) == ["free", "submerged"]


@pytest.mark.parametrize("model", ["physics", "mars"])
@pytest.mark.parametrize(("angle", "doubted"), [(45, [True, False]), (90, [False, True])])
def test_the_tested_lip_angles(model, angle, doubted):
    found = at_lip_angle(angle * UNDER_AND_OVER, r_y0=1.2, w_y0=0.7, model=model)
    assert having("untested_lip_angle", found) == doubted
    assert set(found.status[doubted]) == {"extrapolated"}


@pytest.mark.parametrize(
    ("name", "code", "tested"),
    [("h_y0", "untested_h_r", (0.58, 0.73)), ("b_y0", "untested_b_r", (0.9, 1.1))],
)
def test_the_regressions_hold_for_the_laboratory_gates_shape(name, code, tested):
    case = RATIOS | {name: 1.74 * np.outer(tested, UNDER_AND_OVER).ravel()}
    found = radial_gate.cd(**case, model="mars")
    assert having(code, found) == [True, False, False, True]
    assert list(found.status) == ["extrapolated", "ok", "ok", "extrapolated"]
    assert set(radial_gate.cd(**case).status) == {"ok"}


@pytest.mark.parametrize(
    ("code", "change"),
    [
        ("reverse_flow", {"yt_y0": [1, 1 + 1e-6]}),
        ("clear_of_water", {"w_y0": [1 - 1e-6, 1]}),
        ("out_of_reach", {"h_y0": 0.3 + 1.74 * UNDER_AND_OVER}),
        ("out_of_reach", {"w_y0": 0.1 + 0.5 * UNDER_AND_OVER, "h_y0": 0.1, "r_y0": 0.5}),
        ("model_misbehaves", {"h_y0": 1.85 * 0.4 * UNDER_AND_OVER, "r_y0": 0.4, "w_y0": 0.5}),
    ],
)
def test_what_a_gate_can_do(code, change):
    assert having(code, radial_gate.cd(**RATIOS | change, extrapolate=True)) == [False, True]


def by_altered_lr(yt_y0, *, cd=0.5, least_yt_y0=0.42):
    """The codes of a model like a user's own: a constant Cd, with its own range of tailwater."""
    lr, physics = (default_registry().get("radial-gate", name) for name in ("lr", "physics"))
    part = lr.parts["submerged"].part
    part = structs.replace(part, ranges={**part.ranges, "yt_y0": (least_yt_y0, 1)})
    level = Linear(intercept=float(cd), coefficients=(0,) * 5)
    altered = replace(
        lr, parts={"submerged": replace(lr.parts["submerged"], part=part, function=level)}
    )
    columns = CD.columns_of([RATIOS | {"w_y0": 0.05, "yt_y0": yt_y0}])
    answer = evaluate(CD, columns, Options(model="lr"), Registry([altered, physics]))
    return answer.records()[0]["codes"].split()


def test_only_a_model_tested_down_to_table_1s_least_tailwater_answers_below_it():
    """The gate paper's Table 1 starts at 0.42. By `free_jet`, this gate drowns near 0.33."""
    assert "out_of_range" not in by_altered_lr(0.4, least_yt_y0=0.42)
    assert by_altered_lr(0.4, least_yt_y0=0.4201) == ["out_of_range"]


@pytest.mark.parametrize(
    ("possible", "impossible"),
    [((0.8, 1), (0.8, 1.0001)), ((0.8, 0), (0.8, -0.0001)), ((0.9999, 0.5), (1, 0.5))],
)
def test_a_cd_is_within_0_to_1_and_0_between_equal_levels(possible, impossible):
    found = ["model_fails" in by_altered_lr(yt_y0, cd=cd) for yt_y0, cd in (possible, impossible)]
    assert found == [False, True]


@pytest.mark.parametrize(
    ("opening", "tailwater", "less", "more"),
    [(0.9, 2.4, 0.11, 0.215), (2.49, 2.95, 0.163, 0.3475), (2.55, 2.95, 0.165, 0.35)],
)
def test_the_submerged_interval_is_a_share_of_the_flow(opening, tailwater, less, more):
    """By hand from docs/models.md: 8% + 10% W/Y0 below, and 14% + 25% W/Y0 above, up to 35%."""
    site = GATE | POOL | {"tailwater_depth": tailwater, "canal_width": 4}
    found = radial_gate.discharge(**site, opening=opening)
    assert [found.q_lo, found.q_hi] == pytest.approx(
        found.discharge * np.array([1 - less, 1 + more])
    )


def test_the_free_interval_is_that_of_cd():
    """The half width of `physics`'s card, in the gate paper's Eq. 5."""
    found = radial_gate.discharge(**GATE, opening=0.9, upstream_depth=3, tailwater_depth=0)
    cds = found.cd + np.array([-0.035, 0, 0.035])
    expected = cds * 0.9 * 4 * (2 * 9.80665 * 3) ** 0.5
    assert [found.q_lo, found.discharge, found.q_hi] == pytest.approx(expected)


def by_levels(sill, upstream, tailwater, **more):
    levels = {"sill_elevation": sill, "upstream_level": upstream, "tailwater_level": tailwater}
    return radial_gate.discharge(**GATE, opening=0.9, **levels, **more)


@pytest.mark.parametrize("sign", [-1, 1])
@pytest.mark.parametrize("name", POOL)
def test_a_depth_may_differ_from_its_level_by_11_mm(name, sign):
    """A centimetre's reading, and a millimetre for rounding."""
    found = by_levels(100, 103, 102.4, **{name: POOL[name] + sign * 0.011 * UNDER_AND_OVER})
    assert having("conflict", found) == [False, True]


@pytest.mark.parametrize("code", [-1, -9, -9.9, -9.99, -99, -99.9, -99.99])
def test_each_short_code_over_three_upstream_depths_below_the_sill(code):
    sills = code + np.array([8.999, 9.001, 9.001, 9.001])
    found = by_levels(sills, sills + 3, [code, code, code - 0.002, code + 0.002])
    assert having("no_data", found) == [False, True, False, False]


@pytest.mark.parametrize("whole", [99, 999, 9999])
@pytest.mark.parametrize("part", [0, 0.9, 0.99, 0.999])
def test_each_code_of_nines_as_both_sill_and_upstream_level(whole, part):
    """In feet, where 9999 is a possible elevation."""
    levels = whole + part + np.array([-0.002, 0, 0.002])
    found = by_levels(levels, levels, levels - 1, units="us")
    assert having("no_data", found) == [False, True, False]


def test_a_tailwater_level_far_under_the_sill_looks_like_a_depth_up_to_the_upstream_one():
    assert having("conflict", by_levels(20, 23, 3 * UNDER_AND_OVER)) == [True, False]


def openings(depth):
    site = {"width": 20, "radius": 20, "trunnion_height": 14, "regime": "free", "layout": "rows"}
    return radial_gate.rating(**site, upstream_depth=depth)["opening"]


@pytest.mark.parametrize(("step", "next_step"), [(0.1, 0.2), (0.2, 0.5), (0.5, 1), (1, 2)])
def test_a_ratings_round_step_is_at_least_0_7_of_a_twelfth_of_its_span(step, next_step):
    """Our own rule, on a span of 0.8 of the depth."""
    depths = step / 0.7 * 12 / 0.8 * UNDER_AND_OVER
    assert [openings(depth)[1] for depth in depths] == [step, next_step]


def test_a_rating_has_at_most_100_000_cells():
    case = {**GATE, "tailwater_depth": 0, "layout": "rows"}

    def cells(count, depths):
        varied = {"opening": np.linspace(0, 1, count), "upstream_depth": np.linspace(2, 3, depths)}
        return len(radial_gate.rating(**case, **varied))

    assert cells(250, 400) == 100_000
    with pytest.raises(Refused) as refusal:
        cells(251, 399)
    assert refusal.value.code == "too_large"
