"""`calibrate` on field gaugings, and on simulated ones of canals and gates that are known."""

import re
from importlib.resources import files
from pathlib import Path

import numpy as np
import polars as pl
import pytest

from hydrorate import radial_gate
from hydrorate.engine.units import NUMBER
from hydrorate.engine.wording import range_text
from hydrorate_training.ranges import gauged_range
from support import FOOT, as_flags

GATE = {"width": 3.0, "radius": 4.0, "trunnion_height": 2.7}


def test_the_later_usgs_gaugings_are_foretold(fit):
    """The project's targets. The geometry is assumed, so this tests a shape and never a bias."""
    earlier, later = (
        pl.read_csv(files("hydrorate_training") / f"data/{name}.csv", try_parse_dates=True).rename(
            {"measured_discharge_m3s": "discharge_m3s"}
        )
        for name in ("usgs_gaugings", "usgs_gaugings_later")
    )
    site = {"upstream_depth": 2.93, "width": 4, "radius": 3.55, "trunnion_height": 2.34, "gates": 2}
    fitted = fit(earlier, "calibrate", *as_flags(site))
    cases = site | {
        "opening": later["opening_m"],
        "tailwater_depth": 2.93 - later["head_difference_m"],
        "day": later["time_utc"].dt.epoch("d"),
    }
    found, gauged = fitted.ask("discharge", cases), later["discharge_m3s"]
    rms = np.sqrt(((found["discharge"] / gauged - 1) ** 2).mean())
    inside = gauged.is_between(found["q_lo"], found["q_hi"])
    print(f"RMS error {rms:.2%}, with {inside.sum()} of {len(later)} inside")
    assert rms <= 0.026
    assert inside.mean() >= 0.85
    assert not found["codes"].str.contains("poor_fit").any()


def simulated(count, seed, *, noise=0.0, offset=0.0, canal=27.0, factor=1.0):
    """Three gates that read `offset` too low, with the last closed in every third row."""
    uniform = np.random.default_rng(seed).uniform
    upstream, openings = uniform(2.4, 3.2, count), uniform(0.3, 1.3, (count, 3))
    openings[::3, 2] = 0
    water = {"upstream_depth": upstream, "tailwater_depth": upstream * uniform(0.1, 0.93, count)}
    true = np.where(openings > 0, openings + offset, 0)
    flow = radial_gate.discharge(**GATE, **water, openings=true, canal_width=canal).discharge
    flow = factor * flow * np.random.default_rng(seed).normal(1, noise, count)
    each = {f"opening_{gate + 1}": openings[:, gate] for gate in range(3)}
    return pl.DataFrame(water | each | {"discharge": flow})


def served(rows, **more):
    openings = rows.select("^opening_.*$").to_numpy()
    water = rows.select("upstream_depth", "tailwater_depth").to_dict()
    return radial_gate.discharge(**GATE, **water, openings=openings, model="mine", **more)


def site_in(fitted):
    return pl.read_json(fitted.folder / "radial-gate/mine/free.json")["site"][0]


@pytest.mark.parametrize("offset", [-0.05, 0, 0.05])
def test_unequal_gates_with_one_total_give_the_canal_and_any_offset(fit, offset):
    fitted = fit(simulated(30, 0, noise=0.01, offset=offset), "calibrate", *as_flags(GATE))
    assert 1 / site_in(fitted)["width_share"] == pytest.approx(3, rel=0.25)
    # Each factor is drawn towards the default's, so it falls a little short.
    assert 4 * site_in(fitted)["zero_offset"] == pytest.approx(offset, rel=0.35)
    assert ("show no offset" in fitted.out) == (offset == 0)
    assert "bound" not in fitted.out
    assert fitted.card.format_version == 3
    fresh = simulated(200, 1, offset=offset)
    assert (
        np.sqrt(np.mean((served(fresh).discharge / fresh["discharge"].to_numpy() - 1) ** 2)) < 0.01
    )
    ours, default, constant = (it.metrics["RMSRE"] for it in fitted.card.parts["submerged"].errors)
    assert ours < min(default, constant)
    assert re.search(rf"constant .* {constant:.4f} ", fitted.out)


@pytest.mark.parametrize("offset", [-0.06, 0.06])
def test_an_offset_keeps_flow_continuous_from_closed_and_opening_turns_it_back(fit, offset):
    fit(simulated(15, 0, offset=offset), "calibrate", *as_flags(GATE))
    site = GATE | {"upstream_depth": 3, "tailwater_depth": 2.6, "model": "mine"}
    openings = np.linspace(0, 3.3, 3301)
    flow = radial_gate.discharge(**site, opening=openings).discharge
    assert flow[0] == 0
    assert 0 <= np.diff(flow).min() + 1e-12 < np.diff(flow).max() < 0.04
    back = radial_gate.opening(**site, discharge=flow[::50]).opening
    assert radial_gate.discharge(**site, opening=back).discharge == pytest.approx(flow[::50])


def test_the_constant_is_scored_on_the_same_later_gaugings(fit):
    rows = by_count(0)[:10].with_columns(date=pl.Series(18_000 + 50 * np.arange(10)).cast(pl.Date))
    *_, constant = fit(rows, "calibrate", *as_flags(GATE)).card.parts["submerged"].errors
    # By hand: the geometric mean of Q / (W sqrt(D)) over the gaugings before each of the last five.
    drop = rows["upstream_depth"] - rows["tailwater_depth"]
    logs = np.log(rows["discharge"] / rows["gates"] / rows["opening"] / drop.sqrt()).to_numpy()
    misses = [np.exp(logs[:it].mean() - logs[it]) - 1 for it in range(5, 10)]
    assert constant.metrics["RMSRE"] == pytest.approx(np.sqrt(np.mean(np.square(misses))))


def test_a_calibrated_model_has_its_own_canal(fit):
    rows = simulated(12, 0)
    fit(rows, "calibrate", *as_flags(GATE), "--canal-width", 27)
    plain, told = served(rows), served(rows, canal_width=100)
    assert plain.discharge == pytest.approx(rows["discharge"].to_numpy(), rel=1e-4)
    assert (told.discharge == plain.discharge).all()
    assert all("unused" in codes for codes in told.codes)
    assert not any("assumed" in codes for codes in plain.codes)


def by_count(seed):
    """Drowned gaugings, computed, with one, two or all three gates of a canal running."""
    uniform = np.random.default_rng(seed).uniform
    upstream = uniform(2.8, 3.2, 12)
    rows = {
        "upstream_depth": upstream,
        "tailwater_depth": upstream * uniform(0.75, 0.9, 12),
        "opening": uniform(0.4, 1.2, 12),
        "gates": np.tile([1, 2, 3], 4),
    }
    flow = radial_gate.discharge(**GATE, **rows, canal_width=10).discharge
    return pl.DataFrame(rows | {"discharge": flow})


DROWNED = GATE | {"upstream_depth": 3.0, "tailwater_depth": 2.45, "model": "mine"}


@pytest.mark.parametrize(("flags", "within"), [(("--canal-width", 10), 1e-4), ((), 0.01)])
def test_gates_that_vary_by_row_share_one_canal(fit, flags, within):
    fitted = fit(by_count(0), "calibrate", *as_flags(GATE), *flags)
    assert fitted.card.parts["submerged"].errors[0].metrics["RMSRE"] < within
    fresh = by_count(1)
    found = radial_gate.discharge(**GATE, **fresh.drop("discharge").to_dict(), model="mine")
    assert found.discharge == pytest.approx(fresh["discharge"].to_numpy(), rel=2 * within)


def test_fewer_gates_than_were_gauged_are_the_others_closed(fit):
    fit(simulated(12, 0), "calibrate", *as_flags(GATE), "--canal-width", 27)
    true = radial_gate.discharge(**DROWNED | {"model": "physics"}, opening=0.8, canal_width=27)
    for gates in ({"opening": 0.8}, {"openings": [0.8, 0, 0]}, {"openings": [0.8, 0, 0, 0]}):
        for canal in ({}, {"canal_width": 27}):
            found = radial_gate.discharge(**DROWNED, **gates, **canal)
            assert found.discharge == pytest.approx(true.discharge, rel=1e-4)
            assert found.status == "ok", found.message
    back = radial_gate.opening(**DROWNED, discharge=true.discharge)
    assert back.opening == pytest.approx(0.8, rel=1e-3)
    more = radial_gate.discharge(**DROWNED, opening=0.8, gates=[3, 4])
    assert ["ungauged" in it for it in more.codes] == [False, True]


def test_what_was_not_gauged_is_extrapolated_and_a_weir_has_the_defaults_band(fit):
    fit(by_count(0), "calibrate", *as_flags(GATE), "--canal-width", 10)
    found = radial_gate.discharge(
        **DROWNED | {"tailwater_depth": [2.5, 0, 0, 2.5]}, opening=[0.8, 0.8, 0, 3.2], gates=3
    )
    assert list(found.status) == ["ok", "extrapolated", "ok", "extrapolated"]
    assert "ungauged" in found.codes[1]
    # The default's card at W/Y0 = 1: 0.08 + 0.1 below, and its cap of 0.35 above.
    assert found.q_lo[3] / found.discharge[3] == pytest.approx(0.82)
    assert found.q_hi[3] / found.discharge[3] == pytest.approx(1.35)
    assert found.q_hi[0] / found.discharge[0] < 1.01


@pytest.mark.parametrize(
    ("gates", "status"),
    [
        ({"openings": [0.8, 0.8]}, "ok"),
        ({"openings": [0.8, 0]}, "extrapolated"),
        ({"openings": [0.8, 0.7]}, "extrapolated"),
        ({"opening": 0.8, "canal_width": 3}, "ok"),
        ({"opening": 0.8, "canal_width": 3.1}, "extrapolated"),
    ],
)
def test_a_format_1_calibration_knows_no_canal(monkeypatch, gates, status):
    monkeypatch.setenv("HYDRORATE_ARTIFACTS", str(Path(__file__).parent / "fixtures/format-1"))
    found = radial_gate.discharge(**DROWNED | {"model": "old-calibrate"}, **gates)
    assert (found.status, "ungauged" in found.codes) == (status, status != "ok")


def test_a_factor_at_its_bound_makes_every_flow_extrapolated(fit):
    rows = simulated(40, 0, canal=9, factor=0.68)
    rows = pl.concat([rows.sort("tailwater_depth")[:6], rows.sort("tailwater_depth")[-9:]])
    assert "the factor on Cd stopped at its bound" in fit(rows, "calibrate", *as_flags(GATE)).out
    found = served(rows)
    assert set(zip(found.status, found.codes, strict=True)) == {("extrapolated", "poor_fit")}


def test_errors_that_trend_with_the_opening_make_every_flow_extrapolated(fit, simulated_gate):
    rows = simulated_gate(20, noise=0.01).filter(tailwater_depth=0)
    for power, status in ((0.03, "ok"), (0.3, "extrapolated")):
        bent = rows.with_columns(pl.col("discharge") * (pl.col("opening") / 0.7) ** power)
        found = fit(bent, "calibrate").ask("discharge", rows.drop("discharge").to_dict())
        assert set(found["status"]) == {status}
    assert "the error falls by" in found["message"][0]


@pytest.mark.parametrize(("learner", "share"), [("calibrate", 0.05), ("lr", 0.02)])
def test_a_depth_that_never_varied_still_has_a_range(fit, learner, share):
    case = GATE | {"upstream_depth": 2.93, "tailwater_depth": 0.0, "opening": 0.7}
    rows = case | {"opening": np.linspace(0.3, 1.1, 10)}
    fitted = fit(
        pl.DataFrame(rows | {"discharge": radial_gate.discharge(**rows).discharge}), learner
    )
    depths = 2.93 / (1 + share * np.array([-1.01, -0.99, 0.99, 1.01]))
    found = fitted.ask("discharge", case | {"upstream_depth": depths}, extrapolate=True)
    assert found["status"].to_list() == ["extrapolated", "ok", "ok", "extrapolated"]


def test_a_constant_tailwater_ratio_has_a_range_by_its_drop():
    # 5% of a drop of 0.1.
    assert gauged_range("yt_y0", np.full(3, 0.9), 0.05) == pytest.approx((0.895, 0.905))


def test_an_earlier_models_single_value_is_not_worded_as_a_range():
    assert range_text((3.55 / 2.93,) * 2, NUMBER.si) == "1.2116"


def test_flags_are_columns_with_one_value(fit, simulated_gate):
    rows, flags = simulated_gate(30), GATE | {"gates": 2}
    expected = fit(rows, "lr").card.parts["free"].errors[0].metrics
    bare, in_feet = rows.drop(*flags), {name: size / FOOT for name, size in GATE.items()}
    headed = bare.rename(lambda name: name + ("_cms" if name == "discharge" else "_m"))
    for table, given in (
        (bare, flags),
        (bare, flags | {"width": "300cm"}),
        (headed, in_feet | {"gates": 2, "units": "us"}),
    ):
        found = fit(table, "lr", *as_flags(given)).card.parts["free"].errors[0].metrics
        assert found == pytest.approx(expected)
    assert "both as a flag and in column" in fit(rows, "lr", "--width", 3).err
    in_cfs = headed.rename({"discharge_cms": "discharge_cfs"})
    assert "state units" in fit(in_cfs, "lr", *as_flags(flags)).err


@pytest.mark.parametrize(
    ("change", "learner", "words"),
    [
        ({}, "lr", "only calibrate can take"),
        ({"opening_2": None}, "calibrate", "row 2: opening_2 is blank"),
        ({"opening_2": 3.3}, "calibrate", "row 2: a gate is clear of the water"),
        ({"tailwater_depth": None, "head_difference": 3.3}, "calibrate", "more than the upstream"),
    ],
)
def test_what_cannot_be_fitted(fit, change, learner, words):
    assert words in fit(simulated(40, 0).with_columns(**change), learner, *as_flags(GATE)).err
