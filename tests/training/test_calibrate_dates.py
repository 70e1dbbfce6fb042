"""A calibration that follows its gate through time, as served. Every gauging here is simulated."""

import json
from datetime import date
from pathlib import Path

import msgspec
import numpy as np
import polars as pl
import pytest

from hydrorate import radial_gate
from hydrorate.models.drift import Drift
from hydrorate.models.records import read_record
from hydrorate.models.registry import load_registry

SAVED = Path(__file__).parent / "fixtures/format-3"
GATE = {"width": 3.0, "radius": 4.0, "trunnion_height": 2.7, "gates": 2}
WATER = {"upstream_depth": 2.8, "tailwater_depth": 2.4}
CASE = GATE | WATER | {"opening": 0.7}
DAYS = 18_276 + 60 * np.arange(24)
DATES = pl.Series(DAYS).cast(pl.Date)


@pytest.fixture(scope="module")
def ask(answer):
    """The saved model `stepped`: 6% under the default for 12 of `DAYS`, and 0.4% for the rest."""
    registry = load_registry(SAVED)
    return lambda name, case: answer(f"/radial-gate/{name}", case, registry, model="stepped")


@pytest.fixture(scope="module")
def stepping(simulated_gate):
    rows = simulated_gate(24, noise=0.01)
    return rows.with_columns(rows["discharge"] * np.repeat([1, 1.08], 12))


def test_a_step_is_followed_by_day_and_a_case_takes_the_latest(fit, stepping):
    fitted = fit(stepping.with_columns(date=DATES), "calibrate")
    found = fitted.ask("discharge", CASE | {"day": [0, DAYS[4], DAYS[19], DAYS[-1], np.nan]})
    true = 0.92 * radial_gate.discharge(**CASE).discharge * np.array([1, 1, 1.08, 1.08, 1.08])
    assert found["discharge"].to_numpy() == pytest.approx(true, rel=0.02)
    assert found["codes"].to_list() == [""] * 4 + ["as_last_gauged"]
    assert found[4].equals(fitted.ask("discharge", CASE))
    assert found["discharge", "q_lo", "q_hi"][3].equals(found["discharge", "q_lo", "q_hi"][4])
    assert str(DATES[-1]) in found["message"][4]
    assert "On 12 measured rows, by predicting later gaugings from earlier ones" in fitted.out


def test_as_of_rates_the_gate_as_a_record_does_that_day(monkeypatch):
    monkeypatch.setenv("HYDRORATE_ARTIFACTS", str(SAVED))
    days, case = [str(it) for it in DATES[[4, 19]]], CASE | {"model": "stepped"}
    flows = [radial_gate.discharge(**case, as_of=it).discharge for it in days]
    assert flows == pytest.approx(radial_gate.record(time=days, **case).discharge)
    assert flows[1] > 1.03 * flows[0]


def test_a_steady_gate_gets_the_flows_that_it_would_without_dates(fit, simulated_gate):
    rows = simulated_gate(12)
    plain = fit(rows, "calibrate").ask("discharge", CASE)
    dated = fit(rows.with_columns(date=DATES[:12]), "calibrate")
    found = dated.ask("discharge", CASE | {"day": [DAYS[11], DAYS[11] + 3000]})
    assert found["discharge"].to_list() == [plain["discharge"][0]] * 2
    assert found["q_hi"][1] > found["q_hi"][0]


def test_the_interval_widens_with_the_time_from_the_nearest_gauging(ask):
    def width(days):
        found = ask("discharge", CASE | {"day": days})
        return np.log(found["q_hi"] / found["q_lo"]).to_numpy()

    assert (np.diff(width(DAYS[-1] + np.array([0, 1, 100, 1000, 10_000]))) > 0).all()
    assert (np.diff(width(DAYS[0] - np.array([0, 1, 100, 1000, 10_000]))) > 0).all()
    before, between, after = width(DAYS[5] + np.array([0, 30, 60]))
    assert between > max(before, after)


def test_cd_opening_and_rating_have_the_same_correction(ask, monkeypatch):
    days, openings = np.array([DAYS[2], DAYS[11] + 20.5, np.nan]), np.array([0.4, 0.7, 1.0])
    found = ask("discharge", CASE | {"opening": openings, "day": days})
    back = ask("opening", GATE | WATER | {"discharge": found["discharge"], "day": days})
    assert back["opening"].to_numpy() == pytest.approx(openings, rel=1e-9)
    lengths = {"b_y0": 3, "w_y0": openings, "r_y0": 4, "h_y0": 2.7, "yt_y0": 2.4}
    ratios = {name: length / 2.8 for name, length in lengths.items()}
    assert ask("cd", ratios | {"day": days})["cd"].to_numpy() == pytest.approx(found["cd"])
    monkeypatch.setenv("HYDRORATE_ARTIFACTS", str(SAVED))
    rated = radial_gate.rating(**GATE, **WATER, opening=[1.0], model="stepped", layout="rows")
    assert rated["discharge"][0] == pytest.approx(found["discharge"][2])


def test_a_record_takes_each_rows_own_day(ask, monkeypatch):
    monkeypatch.setenv("HYDRORATE_ARTIFACTS", str(SAVED))
    rows = [10, 11, 12, 13]
    found = radial_gate.record(**CASE, time=DATES[rows].cast(pl.String), model="stepped")
    expected = ask("discharge", CASE | {"day": DAYS[rows]})
    assert found.q_hi == pytest.approx(expected["q_hi"].to_numpy())
    assert found.discharge[3] / found.discharge[0] == pytest.approx(1.06, abs=0.02)


def test_every_way_of_writing_the_dates_gives_the_same_days(fit, simulated_gate):
    rows, dates = simulated_gate(10), DATES[:10]
    first_days = pl.Series(date(2020, month, 1 + month) for month in range(1, 11))
    years_apart = pl.Series([date(2010, 1, 1), *dates[1:]])
    for columns, expected, *flags in (
        ({"time_utc": dates.dt.strftime("%FT18:15:00Z")}, dates),
        ({"Date": dates.dt.strftime("%m/%d/%Y"), "Time": pl.lit("9:30")}, dates),
        (
            {"on": first_days.dt.strftime("%d.%m.%Y")},
            first_days,
            "--columns=date:on",
            "--date-order=dmy",
        ),
        ({"date": years_apart}, years_apart),
    ):
        fitted = fit(rows.with_columns(**columns), "calibrate", *flags)
        saved = json.loads((fitted.folder / "radial-gate/mine/free.json").read_text())
        assert saved["drift"]["days"] == expected.cast(pl.Int32).to_list()


def test_a_date_that_cannot_be_read_is_asked_about(fit, simulated_gate):
    rows = simulated_gate(10).with_columns(date=DATES[:10].cast(pl.String).scatter(3, "spring"))
    assert "row 5: column 'date' has no date" in fit(rows, "calibrate").err
    assert "have no dates" in fit(rows, "calibrate", "--columns", "date:").out
    assert "state date_order" in fit(rows.with_columns(date=pl.lit("01/02/2020")), "calibrate").err


@pytest.mark.parametrize(
    ("change", "words"), [({"days": [2, 1]}, "must rise"), ({"factors": [1]}, "for each day")]
)
def test_a_damaged_drift_is_refused(change, words):
    whole = {"days": [1, 2], "factors": [1, 1], "spreads": [0, 0], "wander": 0}
    with pytest.raises(msgspec.ValidationError, match=words):
        read_record(json.dumps(whole | change).encode(), Drift)


@pytest.mark.parametrize("header", ["site", "Structure"])
def test_gaugings_of_several_sites_are_not_pooled_unasked(fit, simulated_gate, header):
    rows = simulated_gate(12, noise=0.01)
    two = rows.with_columns(pl.Series(header, ["Check 1", "Check 2"] * 6))
    refused = fit(two, "calibrate")
    assert refused.code != 0
    assert repr(header) in refused.err
    assert fit(two, "calibrate", "--columns", "site:").code == 0
    assert fit(rows.with_columns(pl.lit("Check 1").alias(header)), "calibrate").code == 0
