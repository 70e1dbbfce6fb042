"""`layout` against a march and an exhaustive search that share no code with it.

With ALL_ROADS=1 these take 100 arterials and 200 short roads, and a few minutes.
"""

import math
import os
from functools import cache

import polars as pl
import pytest
from polars.testing import assert_frame_equal

from arterials import arterial, short_road
from exhaustive import could_hold, least_cost
from hydrorate.curb_inlet import layout, route
from hydrorate.inlets.road import gutters, placement, search
from march import ACRE, Road, march
from roads import laid_out, seeded_road

ALL = bool(os.environ.get("ALL_ROADS"))
# 26 has a dip, 28 a gutter that begins level across, and 39 needs its inlets packed just so.
ARTERIALS = range(100) if ALL else [1, 3, 26, 28, 39]
SHORT_ROADS = range(200) if ALL else range(10, 50)
# The two take travel times at different points, so their spreads differ by up to this.
AGREEMENT = 0.002


@cache
def designed(draw, seed):
    arguments = arterial(seed, depressed=seed % 4 != 3) if draw is arterial else draw(seed)
    answer, road = layout(**arguments), Road(arguments)
    return road, answer, march(road, answer)


every_road = pytest.mark.parametrize(
    ("draw", "seeds"), [(arterial, ARTERIALS), (short_road, SHORT_ROADS)]
)


@every_road
def test_an_inlet_passes_just_where_the_march_finds_no_limit_broken(draw, seeds):
    for seed in seeds:
        _, answer, marched = designed(draw, seed)
        failing = set(answer.filter(~pl.col("passes"))["id"])
        blamed = [(it, set(it.inlets or answer["id"])) for it in marched.uses]
        unmarked = [it for it, ids in blamed if it.share > 1 + AGREEMENT and not ids & failing]
        assert not unmarked, seed
        assert failing <= {i for it, ids in blamed if it.share > 1 - AGREEMENT for i in ids}, seed


@every_road
def test_no_water_is_lost(draw, seeds):
    for seed in seeds:
        road, answer, marched = designed(draw, seed)
        drained = sum(run.areas[-1] for run in road.runs)
        paved = sum(road.widths.values()) * road.stations[-1]
        assert drained == pytest.approx(paved, abs=1e-4 * ACRE), seed
        for row in answer.to_dicts():
            arriving, passing = marched.flows[row["id"]]
            names = ("total_flow", "bypass", "leaves_start", "leaves_end", "chk_flow")
            flows = (arriving[0], passing[0], *marched.leaving.values(), *arriving[1:])
            found = [row[it] for it in names[: len(flows)]]
            assert found == pytest.approx(flows, rel=0.005, abs=0.005), (seed, row["id"])


def test_nine_in_ten_of_the_arterials_inlets_are_ok():
    statuses = pl.concat(designed(arterial, seed)[1]["status"] for seed in ARTERIALS)
    assert (statuses == "ok").mean() >= 0.9


def test_no_inlets_could_mend_a_gutter_that_is_well_over_its_limit():
    """That is by 2% of spread. `could_hold` knows nothing of flanking, so that is left out."""
    proved = 0
    for seed in ARTERIALS:
        road, answer, marched = designed(arterial, seed)
        flanking = set(answer.filter(role="flanking")["id"])
        broken = [it for it in marched.uses if it.run and it.share > 1.02]
        for run in {it.run for it in broken if not flanking & set(it.inlets)}:
            stations = {it.station for it in broken if it.run is run}
            storms = range(len(road.storms))
            assert not all(could_hold(road, run, at, it) for at in stations for it in storms), seed
            proved += 1
    assert proved


def test_no_layout_of_a_short_road_is_cheaper_or_passes_where_ours_fails():
    passing = 0
    for seed in SHORT_ROADS:
        road, answer, _ = designed(short_road, seed)
        cost = answer["cost"].sum() if answer["passes"].all() else math.inf
        least = least_cost(road, 1 - AGREEMENT, cost)
        assert least >= cost, seed
        if cost < math.inf:
            # The search can find ours, so it does not pass for want of looking.
            assert least == cost or least_cost(road, 1 + AGREEMENT, cost) <= cost, seed
            passing += 1
    assert len(SHORT_ROADS) / 3 < passing < len(SHORT_ROADS)


def test_the_thinned_search_costs_under_two_percent_more_than_the_exact_one(monkeypatch):
    """That is over all the roads; a single one may be further off."""
    roads = [arterial(seed) | {"station_step": 5} for seed in (range(20) if ALL else [1, 5])]
    thinned = [layout(**it) for it in roads]
    monkeypatch.setattr(gutters, "FEW_STATIONS", math.inf)
    monkeypatch.setattr(placement, "_FEW_INLETS", math.inf)
    exact = [layout(**it) for it in roads]
    assert [it["passes"].all() for it in thinned] == [it["passes"].all() for it in exact]
    ours, least = (sum(it["cost"].sum() for it in each) for each in (thinned, exact))
    assert least < ours <= 1.02 * least


def test_the_search_keeps_no_more_layouts_a_kilometre_on_a_longer_grade(monkeypatch):
    """If none waited, 8 km would have three times as many a kilometre as 2 km."""
    run, kept = search.Search.run, []

    def counted(*arguments):
        kept.append(len((found := run(*arguments)).all))
        return found

    monkeypatch.setattr(search.Search, "run", counted)
    road = {"cross_slope": 0.02, "manning_n": 0.016, "drained_width": 12, "max_spread": 2.5}
    road |= {"runoff_coefficient": 0.9, "rainfall_intensity": 150}
    lengths = pl.Series([1.0, 2.0, 3.0, 4.0, 5.0])
    catalog = {"name": list("ABCDE"), "cost": 500 + 1000 * lengths, "inlet_length": lengths}
    for metres in (2000, 8000):
        profile = pl.DataFrame({"station": [0, metres], "elevation": [metres * 15 // 1000, 0]})
        layout(table=profile, catalog=pl.DataFrame(catalog), **road)
    short, long = kept
    assert long / 8 < 1.5 * short / 2


def test_no_layout_waits_where_one_inlet_serves_for_kilometres(monkeypatch):
    """In steps of 250 m, these 20 km would take dozens of rounds."""
    follow, rounds = search.Search._follow, []
    monkeypatch.setattr(search.Search, "_follow", lambda *it: rounds.append(it) or follow(*it))
    dry = {"drained_width": 1, "rainfall_intensity": 10, "station_step": 50}
    assert len(laid_out(station=[0, 20_000], elevation=[400, 0], **dry)) < len(rounds) < 10


@pytest.mark.parametrize(("seed", "given", "inlets"), [(3, {}, 15), (7, {"fixed": [100, 260]}, 19)])
def test_a_layout_that_waits_does_not_give_way_to_one_of_more_inlets(seed, given, inlets):
    """The counts are those of a search in which none waits."""
    assert len(layout(**seeded_road(seed, points=7), **given)) == inlets


@every_road
def test_checking_or_routing_a_layout_gives_its_own_numbers(draw, seeds):
    for seed in seeds[:: 1 if ALL else 3]:
        road, answer, _ = designed(draw, seed)
        if answer.is_empty():
            continue
        inlets = answer.select("id", "station", "side", "name")
        checked = layout(**road.given, inlets=inlets, place=False)
        # The usual gap between inlets binds only those that we place.
        as_built = ["passes", "governed_by"] * ("min_spacing" in answer["governed_by"])
        frames = (it.drop("role", *as_built) for it in (checked, answer))
        assert_frame_equal(*frames, rel_tol=1e-4)
        routed = route(table=answer, units="us")
        for name in ("total_flow", "captured", "spread", "blocked_spread", "chk_spread"):
            expected = answer[name].to_numpy()
            assert getattr(routed, name) == pytest.approx(expected, nan_ok=True), (seed, name)
