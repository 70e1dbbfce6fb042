"""What holds for every kind of inlet, on seeded random sites."""

import numpy as np
import pytest

from hydrorate import curb_inlet
from support import FOOT

KINDS = ["curb", "grate", "combination", "slotted", "ditch"]
GRATES = ["p-50", "p-50x100", "p-30", "curved-vane", "tilt-45", "tilt-30", "reticuline"]
SITES = 3000


def sites(kind, seed):
    rng = np.random.default_rng(seed)

    def between(low, high):
        return np.exp(rng.uniform(np.log(low), np.log(high), SITES))

    shared = {
        "inlet_type": kind or rng.choice(KINDS, SITES),
        "cross_slope": between(0.01, 0.08),
        "flow": between(1e-4, 0.6),
        "inlet_length": between(0.4, 6),
        "clogging": rng.choice([0, 0.3, 0.7], SITES),
        "gutter_depression": rng.choice([0, 0.005, 0.025, 0.05], SITES),
        "local_depression": rng.choice([0, 0.05], SITES),
        "gutter_width": between(0.3, 1.2),
        "grate_type": rng.choice(GRATES, SITES),
        "grate_width": between(0.3, 1.2),
        "grate_length": np.where(rng.random(SITES) < 0.5, np.nan, between(0.4, 1.3)),
        "slot_width": between(0.045, 0.08),
        "ditch_width": rng.choice([0, 0.6, 2], SITES),
        "side_slope": between(2, 10),
    }
    shared["grate_length"][np.isin(shared["inlet_type"], ["grate", "ditch"])] = np.nan
    on_grade = {"longitudinal_slope": between(0.003, 0.12), "manning_n": between(0.011, 0.02)}
    throats = rng.choice(["horizontal", "inclined", "vertical"], SITES)
    return shared, on_grade, {"opening_height": between(0.08, 0.25), "throat": throats}


def improvements(site):
    """Pairs of a site and a better one."""
    for name in ("inlet_length", "grate_width", "slot_width"):
        for factor in (1.02, 1.5):
            yield name, site, site | {name: site[name] * factor}
    longer = {name: site[name] + 0.2 for name in ("inlet_length", "grate_length")}
    yield "grate_length", site, site | longer
    yield "clogging", site, site | {"clogging": site["clogging"] * 0.9}
    for name in ("gutter_depression", "local_depression"):
        yield name, site | {name: 0}, site


@pytest.mark.parametrize("kind", KINDS)
def test_on_grade_a_better_inlet_never_does_worse(kind):
    shared, on_grade, _ = sites(kind, 1)
    found = curb_inlet.capture(**shared, **on_grade)
    answered = found.status != "error"
    assert answered.mean() > 0.99
    assert ((found.captured >= 0) & (found.bypass >= 0))[answered].all()
    assert (found.captured + found.bypass)[answered] == pytest.approx(shared["flow"][answered])
    # The cap on a long opening can take more than its depression gives.
    for name, worse, better in improvements(shared | on_grade | {"long_openings": "as_printed"}):
        gain = curb_inlet.capture(**better).efficiency - curb_inlet.capture(**worse).efficiency
        assert np.nanmin(gain) > -1e-9, name


@pytest.mark.parametrize("kind", KINDS)
def test_in_a_sag_a_better_inlet_never_ponds_wider(kind):
    shared, _, in_sag = sites(kind, 2)
    # Under 0.57 m, HEC-22's weir for a depressed opening can be shorter than the plain one.
    shared["gutter_width"] = np.maximum(shared["gutter_width"], 0.57)
    for name, worse, better in improvements(shared | in_sag):
        before, after = curb_inlet.sag(**worse).spread, curb_inlet.sag(**better).spread
        if name == "gutter_depression":
            # Any flow fills the depression.
            before = np.maximum(before, shared["gutter_width"])
        assert np.isfinite(before).mean() > 0.7
        assert np.nanmax(after / before) < 1 + 1e-6, name


@pytest.mark.parametrize("kind", KINDS)
def test_a_ponds_depth_rises_with_flow_and_never_jumps(kind):
    shared, _, in_sag = sites(kind, 3)
    some = {
        name: it if name == "inlet_type" else it[:40, None]
        for name, it in (shared | in_sag).items()
    }
    depth = curb_inlet.sag(**some | {"flow": 1e-5 * 1.01 ** np.arange(1200)}).curb_depth
    steps = depth[:, 1:] / depth[:, :-1]
    # No law is steeper than an orifice's square, or somewhat more less a local depression.
    assert 1 < np.nanmin(steps) < np.nanmax(steps) < 1.01**4


def ties(site):
    """An input, and a value of it at which some rule changes."""
    yield "ditch_width", site["grate_width"]
    yield "ditch_width", 1.1 * site["grate_width"]
    yield "gutter_width", site["grate_width"]
    for length in (4.5 * FOOT, 10 * FOOT, 12 * FOOT, 3.66, 3.96):
        yield "inlet_length", length
    if site["inlet_type"] == "combination":
        yield "grate_length", site["inlet_length"]
        yield "inlet_length", site["grate_length"] + 10 * FOOT
    for name in ("gutter_depression", "local_depression"):
        yield name, 0.012
        yield name, 0.0
    yield "ditch_width", 0.0


def largest_jump(calculation, result, site, name, value):
    sides = (np.maximum(value + it, 0) for it in (-1e-9, 1e-9))
    under, over = (getattr(calculation(**site | {name: it}), result) for it in sides)
    assert np.isfinite(under + over).mean() > 0.3
    return np.nanmax(np.abs(over / under - 1))


@pytest.mark.parametrize("kind", KINDS)
def test_rounding_cannot_tip_an_answer(kind):
    shared, on_grade, in_sag = (
        {name: it if name == "inlet_type" else it[:300] for name, it in each.items()}
        for each in sites(kind, 6)
    )
    for name, value in ties(shared):
        site = shared | on_grade
        if name.endswith("depression") and not value:
            # Any depression at all brings the cap, and no rounding makes one of none.
            site["long_openings"] = "as_printed"
        assert largest_jump(curb_inlet.capture, "captured", site, name, value) < 1e-4, name
        assert largest_jump(curb_inlet.sag, "curb_depth", shared | in_sag, name, value) < 1e-4, name
    if kind != "ditch":
        street = {it: (shared | on_grade)[it] for it in (*on_grade, "cross_slope", "gutter_width")}
        street["gutter_depression"] = shared["gutter_depression"]
        for width in (shared["gutter_width"], shared["grate_width"]):
            filling = curb_inlet.gutter(**street, max_spread=width).carried
            jump = largest_jump(curb_inlet.capture, "captured", shared | on_grade, "flow", filling)
            assert jump < 1e-3


def test_a_grate_as_wide_as_its_ditch_catches_the_same_in_feet_and_inches():
    ditch = {"inlet_type": "ditch", "ditch_width": 3, "side_slope": 4, "manning_n": 0.03}
    ditch |= {"longitudinal_slope": 0.02, "flow": 10, "inlet_length": 3, "grate_type": "p-50"}
    feet, inches = (curb_inlet.capture(**ditch, grate_width=it, units="us") for it in (3, "36in"))
    assert inches.captured == pytest.approx(feet.captured)


def test_mixed_kinds_answer_as_they_do_alone_and_conserve_water():
    shared, on_grade, in_sag = sites(None, 4)
    rng = np.random.default_rng(5)
    low = rng.random(SITES) < 0.2
    below = np.arange(SITES) + rng.integers(1, 4, SITES)
    ends = (below >= SITES) | (rng.random(SITES) < 0.15)
    shared |= {"flow": shared["flow"] / 10, "curb_height": np.where(ends, np.nan, 0.1)}
    on_grade["longitudinal_slope"] *= np.where(low, 0, rng.choice([-1, 1], SITES))
    found = curb_inlet.route(
        id=np.arange(SITES), bypass_to=np.where(ends, np.nan, below), **shared, **on_grade, **in_sag
    )
    answered = found.status != "error"
    assert answered.mean() > 0.98
    assert np.count_nonzero(low & (found.bypass > 0)) > 10
    arriving = np.bincount(below[~ends], found.bypass[~ends], SITES)
    assert found.total_flow[answered] == pytest.approx(
        (shared["flow"] + arriving)[answered], rel=1e-8
    )
    for kind in KINDS:
        rows = answered & ~low & (shared["inlet_type"] == kind)
        alone = {name: column[rows] for name, column in (shared | on_grade).items()}
        alone |= {
            "flow": found.total_flow[rows],
            "longitudinal_slope": abs(alone["longitudinal_slope"]),
        }
        assert curb_inlet.capture(**alone).captured == pytest.approx(found.captured[rows], rel=1e-9)
