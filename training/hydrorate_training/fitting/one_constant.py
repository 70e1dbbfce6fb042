"""The rating that a gauger would draw by hand, which a fitted gate model should beat."""

import numpy as np

from hydrorate.arrays import Column, Mask, Rows
from hydrorate_training.fitting.sample import Sample

BASIS = (
    "One constant for each regime, times W B sqrt(2 g H), with H the drop in level or in free flow "
    "the upstream depth; on the same folds"
)


def constant_cd(sample: Sample, drowned: Mask, seen: Mask) -> Column:
    """Every row's Cd by the constant of the `seen` rows of its regime, or else of all those."""
    shape = np.sqrt(1 - sample.columns["yt_y0"] * drowned)
    logs, predicted = np.log(sample.observed / shape), np.empty(len(sample))
    for alike in (drowned, ~drowned):
        predicted[alike] = np.exp(logs[seen & alike if (seen & alike).any() else seen].mean())
    return predicted * shape


def left_out_cd(sample: Sample, drowned: Mask, folds: Rows) -> Column:
    """Each row's Cd by the constant of the other folds."""
    predicted = np.empty(len(sample))
    for unseen in (folds == fold for fold in np.unique(folds)):
        predicted[unseen] = constant_cd(sample, drowned, ~unseen)[unseen]
    return predicted
