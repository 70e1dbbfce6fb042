"""The default curb model's recipe: a GP on log(length / HEC-22's length), and its evaluation."""

from collections.abc import Mapping
from typing import Literal, NamedTuple

import numpy as np
from scipy.stats import norm

from hydrorate.calculations.full_capture import Road
from hydrorate.calculations.glossary import LABORATORY_N
from hydrorate.hydraulics import Column, Mask
from hydrorate.hydraulics.inlet import full_capture_length
from hydrorate.models.manifest import Interval, Range
from hydrorate.models.model import Estimate, Predictor
from hydrorate.models.onnx_graph import OnnxGraph
from hydrorate_training.artifact import PartDraft, assemble
from hydrorate_training.datasets import CurbRuns, curb_runs
from hydrorate_training.learners.gp import GaussianProcess

Driver = Literal["flow", "depth"]
Evaluation = Literal["paper-test", "slope-pairs"]
Columns = Mapping[str, Column]

DRIVERS: tuple[Driver, ...] = ("flow", "depth")
REFERENCE_N = LABORATORY_N
SUSPECT_RUNS = (13, 54)

_HANDOVER = (4.3, 10.0)
# HEC-22's exponents of grade, cross slope and the driver, so that noise can vary with length.
_LENGTH_EXPONENTS = {"flow": (0.3, -0.6, 0.42), "depth": (0.51, -1.02, 1.12)}


class HeldOut(NamedTuple):
    """Measured runs, and each one's length as estimated by a fit that never saw it."""

    runs: CurbRuns
    estimate: Estimate


def fit_parts(columns: Columns, length: Column) -> dict[str, PartDraft]:
    """A part for each of `flow` and `depth` in `columns`, with the data's own ranges.

    `columns` are SI, under the service's input names; `manning_n` is optional. The manifest must
    have `REFERENCE_N` as its `reference_n`.
    """
    return {driver: _fit_part(columns, length, driver) for driver in DRIVERS if driver in columns}


def estimate(draft: PartDraft, columns: Columns) -> Estimate:
    """What the service would answer from a part that `fit_parts` made, with no range checks."""
    driver: Driver = "flow" if "flow" in draft.inputs else "depth"
    assert isinstance(draft.content, bytes)
    card = dict.fromkeys(("id", "title", "description", "source", "training_data"), "draft")
    part = assemble({driver: draft}, structure="curb-inlet", trained_on="measured", **card)
    predictor = Predictor(part.manifest.parts[driver], OnnxGraph(draft.content))
    return predictor.estimate(_at_reference_n(columns, driver))


def trusted(runs: CurbRuns) -> CurbRuns:
    return runs[~np.isin(runs.number, SUSPECT_RUNS)]


def held_out(evaluation: Evaluation, driver: Driver) -> HeldOut:
    """Score the recipe on the measured runs, refitting all of it without the runs being scored.

    `paper-test` scores the paper's 21 test runs. `slope-pairs` scores runs 1 to 53, leaving out
    one pair of grade and cross slope at a time.
    """
    runs = curb_runs()
    folds: list[Mask]
    if evaluation == "paper-test":
        folds = [runs.paper_test]
    else:
        runs = runs[runs.number <= 53]
        folds = _slope_pairs(runs.columns)
    estimates = np.empty((3, len(runs.length)))
    for fold in folds:
        seen = trusted(runs[~fold])
        draft = _fit_part(seen.columns, seen.length, driver)
        estimates[:, fold] = estimate(draft, runs[fold].columns)
    scored = np.logical_or.reduce(folds)
    return HeldOut(runs[scored], Estimate(*estimates[:, scored]))


def _fit_part(columns: Columns, length: Column, driver: Driver) -> PartDraft:
    inputs = ("longitudinal_slope", "cross_slope", driver)
    seen = _at_reference_n(columns, driver)
    baseline = full_capture_length(
        seen["flow"], seen["longitudinal_slope"], seen["manning_n"], seen["cross_slope"]
    )
    gp = GaussianProcess(log_inputs=True, noise_trend=_LENGTH_EXPONENTS[driver])
    gp.fit(np.column_stack([seen[name] for name in inputs]), np.log(length / baseline))
    interval = Interval(scale="log", half_width=float(norm.ppf(0.95)), basis="The GP's deviation")
    ranges = {name: _span(columns[name]) for name in inputs}
    return PartDraft(gp.export(with_std=True), inputs, ranges, (), interval, _HANDOVER)


def _at_reference_n(columns: Columns, driver: Driver) -> dict[str, Column]:
    """The same water on a road of the reference roughness, known only by `driver`."""
    reference = np.full_like(columns[driver], REFERENCE_N)
    grade = columns["longitudinal_slope"] * (reference / columns.get("manning_n", reference)) ** 2
    road = Road(grade, columns["cross_slope"], reference)
    return {
        "longitudinal_slope": grade,
        "cross_slope": road.cross_slope,
        "manning_n": reference,
        "flow": road.flow_of(columns[driver]),
        driver: columns[driver],
    }


def _slope_pairs(columns: Columns) -> list[Mask]:
    pairs = np.column_stack([columns["longitudinal_slope"], columns["cross_slope"]])
    return [(pairs == pair).all(axis=1) for pair in np.unique(pairs, axis=0)]


def _span(column: Column) -> Range:
    return float(column.min()), float(column.max())
