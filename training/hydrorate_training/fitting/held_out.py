"""Predicting each row from a fit that never saw it, and the interval that those misses give.

Repeats of a case stay in one fold, and so do the runs of one slope pair if there are enough pairs,
since a near twin in the fit would flatter the score.
"""

from dataclasses import dataclass

import numpy as np
from sklearn.model_selection import GroupKFold
from tqdm import tqdm

from hydrorate.arrays import Column
from hydrorate.models.manifest import Interval
from hydrorate_training.calibrate import Calibration, calibrate, foretold
from hydrorate_training.conformal import covering_miss
from hydrorate_training.datasets import GATE_RATIOS
from hydrorate_training.fitting.choices import Choice
from hydrorate_training.fitting.curb_rows import SLOPES
from hydrorate_training.fitting.one_constant import constant_cd, left_out_cd
from hydrorate_training.fitting.recipes import train
from hydrorate_training.fitting.sample import Sample

_FOLDS = 10
_FEWEST_SLOPE_FOLDS = 5


@dataclass(frozen=True)
class HeldOut:
    """The rows that got an answer, those answers, and in words how they were held out.

    For a gate, `by_constant` are the answers of a rating with one constant.
    """

    sample: Sample
    predicted: Column
    method: str
    by_constant: Column | None = None

    def interval(self, *, relative: bool) -> Interval:
        """The conformal bound on the misses, as a factor if `relative` and that is defined."""
        relative = relative and bool(self.predicted.min() > 0)
        observed = self.sample.observed
        misses = np.log(self.predicted / observed) if relative else self.predicted - observed
        reach = covering_miss(misses)
        covered = np.count_nonzero(np.abs(misses) <= reach)
        return Interval(
            scale="log" if relative else "linear",
            half_width=reach,
            basis=f"Covers {covered} of {len(misses)} held-out misses. It is equally wide "
            "everywhere, and holds only near the rows that were fitted",
        )


def cross_validate(choice: Choice, part: str, sample: Sample) -> HeldOut:
    """Repeats of a case stay in one fold, as do runs on one road if there are enough roads."""
    by_road = sample.inputs[:2] == SLOPES and sample.distinct(SLOPES) >= _FEWEST_SLOPE_FOLDS
    groups = sample.groups(SLOPES if by_road else sample.inputs)
    count = min(_FOLDS, groups.max() + 1)
    folds = GroupKFold(count, shuffle=True, random_state=0).split(groups, groups=groups)
    predicted, fold_of = np.empty(len(sample)), np.empty(len(sample), dtype=np.intp)
    for seen, unseen in tqdm(folds, part, total=count, unit="fold", delay=2, leave=False):
        fold_of[unseen] = unseen[0]
        trained = train(choice, part, sample[seen])
        with np.errstate(all="ignore"):
            predicted[unseen] = trained.predict(sample[unseen].columns)

    answered = np.isfinite(predicted)
    method = f"{count}-fold cross-validation{' by slope pair' if by_road else ''}"
    if not answered.all():
        method += f", which gave no answer for {np.count_nonzero(~answered)} more"
    by_constant = None
    if part in GATE_RATIOS:
        drowned = np.full(len(sample), part == "submerged")
        by_constant = left_out_cd(sample, drowned, fold_of)[answered]
    return HeldOut(sample[answered], predicted[answered], method, by_constant)


def calibrated(sample: Sample) -> tuple[Calibration, HeldOut]:
    """A calibration leaves its own rows out, for its interval."""
    found = calibrate(sample.columns, sample.observed)
    method = f"{len(np.unique(found.folds))}-fold cross-validation"
    by_constant = left_out_cd(sample, found.drowned, found.folds)
    return found, HeldOut(sample, found.left_out, method, by_constant)


def later_from_earlier(sample: Sample, calibration: Calibration) -> HeldOut | None:
    """The test of a rating in use, which leaving out single gaugings flatters. It takes dates."""
    predicted, by_constant = np.full((2, len(sample)), np.nan)
    for earlier, later, cd in foretold(sample.columns, sample.observed):
        predicted[later] = cd
        by_constant[later] = constant_cd(sample, calibration.drowned, earlier)[later]
    if not (scored := ~np.isnan(predicted)).any():
        return None
    method = "predicting later gaugings from earlier ones"
    return HeldOut(sample[scored], predicted[scored], method, by_constant[scored])
