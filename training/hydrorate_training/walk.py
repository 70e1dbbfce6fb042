"""A gate's residuals as a random walk in time, which is a Gaussian process, seen through scatter.

Its size and the scatter are unknown, so every answer is averaged over a grid of both, by how well
each foretold every gauging from the earlier ones.

One day's gaugings count as one, and each is held within three deviations of the median of the five
around it, so that a bad gauging is not taken for a change.
"""

from typing import NamedTuple

import numpy as np
from scipy.ndimage import median_filter
from scipy.special import logsumexp, softmax

from hydrorate.arrays import Column
from hydrorate.models.drift import YEAR, Drift

# The odds that the gaugings must give for a gate that moves, before the correction does.
ODDS = 10.0
# In a year. Before any gauging, half of all gates are taken to be steady.
USUAL_WANDER = 0.015

_WANDERS = np.geomspace(0.0025, 0.16, 13)
_LIKELY = softmax(-0.5 * np.log(_WANDERS / USUAL_WANDER) ** 2)
_SCATTERS = np.geomspace(0.002, 0.2, 40)
# The grid has a row for each wander, after one for none, and a column for each scatter.
_RATES = np.append(0.0, _WANDERS**2)[:, None]
_LOG_PRIOR = np.log(np.append(1.0, _LIKELY))[:, None]
_NEIGHBOURS = 5
_OUTLYING = 3.0


class _Smoothed(NamedTuple):
    """By day and then by place in the grid. `evidence` is each place's log likelihood."""

    means: Column
    variances: Column
    evidence: Column


def drift_of(days: Column, residuals: Column) -> Drift:
    """From log(gauged / rated). Its factors are all 1 unless the gate is shown to move."""
    gauged, visit = np.unique(days, return_inverse=True)
    # The gaugings of one visit share their errors, so they count as one.
    seen = np.array([np.median(residuals[visit == it]) for it in range(len(gauged))])
    means, variances, evidence = _smoothed(np.diff(gauged) / YEAR, _tamed(seen))
    evidence = evidence + _LOG_PRIOR
    weights = softmax(evidence)
    mean, excess = np.zeros((2, len(gauged)))
    if logsumexp(evidence[1:]) - logsumexp(evidence[0]) > np.log(ODDS):
        mean = (weights * means).sum(axis=(1, 2))
        variance = (weights * (variances + (means - mean[:, None, None]) ** 2)).sum(axis=(1, 2))
        excess = variance - variance.min()
    return Drift(
        tuple(gauged.tolist()),
        tuple(np.exp(mean).tolist()),
        tuple(np.sqrt(excess).tolist()),
        float(np.sqrt((weights * _RATES).sum())),
    )


def _tamed(seen: Column) -> Column:
    """Each held near its neighbours' median, which follows a step and ignores one bad gauging."""
    if len(seen) < _NEIGHBOURS:
        return seen
    # Of normal scatter, the median difference between two is 0.954 deviations.
    reach = _OUTLYING * max(np.median(np.abs(np.diff(seen))) / 0.954, _SCATTERS[0])
    around = median_filter(seen, _NEIGHBOURS, mode="mirror")
    tamed: Column = np.clip(seen, around - reach, around + reach)
    return tamed


def _smoothed(years: Column, seen: Column) -> _Smoothed:
    """Kalman's filter, and Rauch, Tung and Striebel's pass back. `years` lie between the days."""
    means, variances = np.empty((2, len(seen), len(_RATES), len(_SCATTERS)))
    noise, evidence = _SCATTERS**2, np.zeros(means.shape[1:])
    means[0], variances[0] = seen[0], noise
    for at, gap in enumerate(years):
        ahead, surprise = variances[at] + _RATES * gap, seen[at + 1] - means[at]
        total = ahead + noise
        evidence -= 0.5 * (np.log(total) + surprise**2 / total)
        means[at + 1] = means[at] + ahead / total * surprise
        variances[at + 1] = ahead * noise / total
    for at in reversed(range(len(years))):
        ahead = variances[at] + _RATES * years[at]
        gain = variances[at] / ahead
        means[at] += gain * (means[at + 1] - means[at])
        variances[at] += gain**2 * (variances[at + 1] - ahead)
    return _Smoothed(means, variances, evidence)
