"""The default curb model's recipe: a GP on log(length / HEC-22's length), and its evaluation.

Its RBF kernel is on the logarithms of grade, cross slope, and flow or depth. The inputs, the
noise's power, the handover and the suspect runs were all chosen with scores in view. Of the recipes
picked without the test runs, the best given depth let length fall as the water deepened.

The interval is the GP's deviation, widened until it covers 90% of the training runs in a
cross-validation over their slope pairs. Only the bundled fit is checked for rising with flow.
"""

from collections.abc import Mapping
from typing import Literal, NamedTuple

import numpy as np
from scipy.stats import norm

from hydrorate.arrays import Column, Mask, Rows
from hydrorate.hydraulics.curb_opening import (
    FLOW_EXPONENT,
    GRADE_EXPONENT,
    SLOPE_EXPONENT,
    full_capture_length,
)
from hydrorate.hydraulics.gutter import DEPTH_EXPONENT, equivalent_grade
from hydrorate.inlets.glossary import LABORATORY_N
from hydrorate.inlets.street import Road
from hydrorate.models.manifest import Interval
from hydrorate.models.model import Estimate, Predictor
from hydrorate.models.onnx_graph import OnnxGraph
from hydrorate_training.artifact import PartDraft, assemble
from hydrorate_training.conformal import COVERAGE, covering_miss
from hydrorate_training.datasets import CurbRuns, curb_runs, span
from hydrorate_training.learners.gp import GaussianProcess
from hydrorate_training.learners.gp_kernels import Matrix

Driver = Literal["flow", "depth"]
Evaluation = Literal["paper-test", "slope-pairs"]
Columns = Mapping[str, Column]

DRIVERS: tuple[Driver, ...] = ("flow", "depth")
REFERENCE_N = LABORATORY_N
SUSPECT_RUNS = (13, 54)

# Both are HEC-22's lengths, in metres.
_HANDOVER = (4.3, 10.0)
_LONGEST_IN_LABORATORY = 4.4
_INTERVAL_FOLDS = 5
# Short inlets are noisier: the noise goes as HEC-22's length to this power.
_NOISE_POWER = -0.3
# That length's exponents of grade, cross slope and the driver (HEC-22's Eq. 4-22). A depth gives
# the flow by the curb paper's Eq. 1, as sqrt(grade) depth^(8/3) / cross slope.
_LENGTH_EXPONENTS = {
    "flow": (GRADE_EXPONENT, SLOPE_EXPONENT, FLOW_EXPONENT),
    "depth": (
        GRADE_EXPONENT + FLOW_EXPONENT / 2,
        SLOPE_EXPONENT - FLOW_EXPONENT,
        FLOW_EXPONENT * DEPTH_EXPONENT,
    ),
}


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
        folds = _masks(_slope_pairs(runs.columns))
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
    rows, correction = np.column_stack([seen[name] for name in inputs]), np.log(length / baseline)
    noise_trend = tuple(_NOISE_POWER * exponent for exponent in _LENGTH_EXPONENTS[driver])
    gp = GaussianProcess(log_inputs=True, noise_trend=noise_trend)
    interval = _interval(gp, rows, correction, _slope_pairs(columns))
    graph = gp.fit(rows, correction).export(with_std=True)
    ranges = {name: span(columns[name]) for name in inputs}
    # Runs longer than the laboratory's put the handover off, so that it never overrules them.
    delay = max(1.0, float(baseline.max()) / _LONGEST_IN_LABORATORY)
    start, end = _HANDOVER
    return PartDraft(graph, inputs, ranges, (), interval, (delay * start, delay * end))


def _interval(gp: GaussianProcess, rows: Matrix, correction: Column, pairs: Rows) -> Interval:
    """The GP's own interval is too narrow, as it takes its hyperparameters to be exact."""
    misses = []
    for left_out in _masks(pairs % _INTERVAL_FOLDS):
        gp.fit(rows[~left_out], correction[~left_out])
        mean, deviation = gp.predict(rows[left_out], return_std=True)
        misses.extend(np.abs(mean - correction[left_out]) / deviation)
    return Interval(
        scale="log",
        half_width=round(
            max(covering_miss(np.array(misses)), float(norm.ppf((1 + COVERAGE) / 2))), 3
        ),
        basis="The GP's deviation, which grows away from the runs, widened to cover 90% of the "
        "training runs when their slopes are left out of the fit",
    )


def _at_reference_n(columns: Columns, driver: Driver) -> dict[str, Column]:
    """The same water on a road of the reference roughness, known only by `driver`."""
    reference = np.full_like(columns[driver], REFERENCE_N)
    own_n = columns.get("manning_n", reference)
    grade = equivalent_grade(columns["longitudinal_slope"], own_n, REFERENCE_N)
    road = Road(grade, columns["cross_slope"], reference)
    return {
        "longitudinal_slope": grade,
        "cross_slope": road.cross_slope,
        "manning_n": reference,
        "flow": road.flow_of(columns[driver]),
        driver: columns[driver],
    }


def _slope_pairs(columns: Columns) -> Rows:
    """A number for each row's pair of grade and cross slope."""
    pairs = np.column_stack([columns["longitudinal_slope"], columns["cross_slope"]])
    return np.unique(pairs, axis=0, return_inverse=True)[1].ravel()


def _masks(groups: Rows) -> list[Mask]:
    return [groups == group for group in np.unique(groups)]
