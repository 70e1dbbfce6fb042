"""The guarantees of `physics` in any canal and beside any gates, and its submerged interval."""

from pathlib import Path

import numpy as np
import polars as pl
import pytest

from hydrorate.engine.evaluation import evaluate
from hydrorate.engine.options import Options
from hydrorate.gates.discharge import DISCHARGE

PATH = DISCHARGE.path
CRITICAL = (2 / 3) ** 1.5 * 9.80665**0.5
CANALS = np.array([1, 1 + 1e-9, 1.02, 1.2, 1.5, 2, 2.5, 4, 10, 1000])


def grid():
    """Axes: h/R, R/Y0, the opening up to past the surface, the tailwater and the canal."""
    h_r, radius, share, tailwater, canal = np.ix_(
        [0.4, 0.7, 1, 1.5],
        [0.5, 0.75, 1.2, 4],
        np.linspace(1e-6, 1, 70),
        [*np.linspace(0, 0.96, 13), 0.99, 0.9999, 1],
        CANALS,
    )
    lowest, highest = np.maximum(h_r - 1, 0) * radius, np.minimum((h_r + 1) * radius, 1.1)
    opening = lowest + share * np.maximum(highest - lowest, 0)
    gate = {"width": 1, "radius": radius, "trunnion_height": h_r * radius, "canal_width": canal}
    return gate | {"opening": opening, "upstream_depth": 1, "tailwater_depth": tailwater}


@pytest.fixture(scope="module")
def everywhere(ask, physical_law):
    answer = ask(PATH, grid(), physical_law)
    assert np.isfinite(answer["discharge"]).all()
    return answer


def test_flow_never_falls_with_opening_nor_rises_with_tailwater_or_the_canal(everywhere):
    flow = everywhere["discharge"]
    assert (np.diff(flow, axis=2) > -1e-12).all()
    assert (np.diff(flow, axis=3) < 1e-12).all()
    assert (np.diff(flow, axis=4) < 1e-12).all()
    assert (flow[:, :, :, -1] == 0).all()
    np.testing.assert_allclose(flow[..., 1], flow[..., 0], rtol=1e-6)


def test_a_pool_2_5_times_as_wide_never_passes_more_than_critical_flow(everywhere):
    assert 0.95 * CRITICAL < everywhere["discharge"][..., CANALS >= 2.5].max() < CRITICAL


def test_a_weir_is_extrapolated_and_the_interval_holds_the_flow(everywhere):
    assert set(everywhere["status"][everywhere["regime"] == "weir"]) == {"extrapolated"}
    assert (np.diff([everywhere[it] for it in ("q_lo", "discharge", "q_hi")], axis=0) >= 0).all()


def test_flow_rises_with_upstream_depth(ask, physical_law, everywhere):
    deeper = ask(PATH, grid() | {"upstream_depth": 1.00001}, physical_law)
    assert (deeper["discharge"] > everywhere["discharge"]).all()


def flows(registry, openings, **site):
    site = {"width": 4, "radius": 4, "trunnion_height": 2.7, "upstream_depth": 3} | site
    columns = {name: np.broadcast_to(it, len(openings)).astype(float) for name, it in site.items()}
    answer = evaluate(DISCHARGE, columns | {"openings": openings}, Options(), registry)
    return answer.columns["discharge"]


@pytest.mark.parametrize("canal", [12, 15, 100])
@pytest.mark.parametrize("tailwater", [0, 1.9, 2.4, 2.85])
def test_flow_is_continuous_from_closed_to_clear(physical_law, canal, tailwater):
    """A jump would stay as large when the steps are halved."""
    moved = np.linspace(0, 3.3, 4001)
    for others in ([moved, moved], [0 * moved, 0 * moved + 0.8], [0 * moved + 3.1] * 2):
        openings = np.column_stack([moved, *others])
        flow = flows(physical_law, openings, tailwater_depth=tailwater, canal_width=canal)
        assert np.abs(np.diff(flow)).max() < 0.6 * np.abs(np.diff(flow[::2])).max()


@pytest.mark.parametrize("gates", [2, 5])
def test_unequal_gates_move_the_right_way(physical_law, gates):
    uniform, count = np.random.default_rng(gates).uniform, 30_000
    openings = np.maximum(uniform(-0.5, 3.5, (count, gates)), 0)
    site = {
        "trunnion_height": uniform(1.6, 4, count),
        "tailwater_depth": 3 * uniform(0, 0.999, count) ** 0.5,
        "canal_width": 4 * gates * np.maximum(np.exp(uniform(-1, 2.3, count)), 1),
    }
    flow = flows(physical_law, openings, **site)
    assert (flows(physical_law, openings + 1e-4 * np.eye(gates)[0], **site) > flow - 1e-10).all()
    assert (flows(physical_law, openings, **site, upstream_depth=3.0001) >= flow).all()
    for name in ("tailwater_depth", "canal_width"):
        moved = site | {name: site[name] * 1.0001}
        assert (flows(physical_law, openings, **moved) < flow + 1e-10).all()
    for row in range(0, count, 300):
        alone = flows(physical_law, openings[[row]], **{n: it[row] for n, it in site.items()})
        assert alone == pytest.approx(flow[row], rel=1e-12)


@pytest.mark.parametrize("canal", [{}, {"canal_width": 1}], ids=["assumed", "given"])
def test_the_submerged_interval_holds_most_of_three_published_ratings(ask, canal):
    """Points computed from the ratings that docs/models.md credits: agreement, not accuracy."""
    points = pl.read_csv(Path(__file__).with_name("gate_ratings_computed.csv"))
    names = {"opening": "w_y0", "radius": "r_y0", "trunnion_height": "h_y0"}
    site = {name: points[it] for name, it in (names | {"tailwater_depth": "yt_y0"}).items()}
    answer = ask(PATH, site | canal | {"width": 1, "upstream_depth": 1})
    ok = (answer["status"] == "ok") & (answer["regime"] == "submerged")
    low, high = (answer[it][ok] / answer["discharge"][ok] for it in ("q_lo", "q_hi"))
    assert ok.sum() > 1800
    assert low.min() >= 0.65
    assert high.max() <= 1.35
    assert np.median(high - low) / 2 <= 0.2
    for rating in ("buyalski", "clifton", "bollrich"):
        theirs = points[rating].to_numpy()[ok] / answer["cd"][ok]
        held = ((low <= theirs) & (theirs <= high))[np.isfinite(theirs)]
        print(rating, f"{held.mean():.1%}", f"{np.median(high - low) / 2:.1%}")
        assert held.mean() >= 0.85
