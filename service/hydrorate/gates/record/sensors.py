"""Each sensor's readings as a series in time: repeats averaged, and silences filled."""

from dataclasses import dataclass

import numpy as np

from hydrorate.arrays import Column, Mask, Rows
from hydrorate.engine.cases import Cases
from hydrorate.gates import glossary as g
from hydrorate.gates.record.readings import HEAD_NOISE, OPENINGS, SENSORS, each_of

# A site is silent only if it misses more than this many of its usual steps.
_SILENT_STEPS = 2


@dataclass(frozen=True)
class Silence:
    """For how many seconds a sensor that does not report is known all the same."""

    of_levels: float
    of_openings: float


def in_series(cases: Cases, in_time: Rows, moments: Column, silence: Silence) -> Cases:
    """`in_time` are the rows that have a time, oldest first. A lost reading is infinite."""
    times = moments[in_time]
    starts = np.flatnonzero(np.diff(times, prepend=-np.inf))
    for item in filter(cases.has, SENSORS):
        values = cases[item].copy()
        for each in each_of(values):
            series = each[in_time]
            agreed = _average(series, starts) if len(starts) < len(times) else True
            sound = np.where(agreed, series, np.inf)
            if item in OPENINGS:
                filled = _held(sound, times, silence.of_openings)
            else:
                filled = _between(sound, times, silence.of_levels)
            each[in_time] = np.where(np.isnan(series), filled, series)
        cases = cases.with_column(item, np.where(np.isinf(values), np.nan, values))
    return cases


def _average(series: Column, starts: Rows) -> Mask:
    """In place, the readings of one time that are within the noise of each other."""
    read = np.isfinite(series)
    known, counts = np.where(read, series, np.nan), np.diff(starts, append=len(series))
    spread = np.fmax.reduceat(known, starts) - np.fmin.reduceat(known, starts)
    means = np.add.reduceat(np.where(read, series, 0.0), starts) / np.add.reduceat(read * 1, starts)
    agreed: Mask = ~(spread.round(9) > HEAD_NOISE).repeat(counts)
    np.copyto(series, means.repeat(counts), where=agreed & read & (spread > 0).repeat(counts))
    return agreed


def _held(series: Column, times: Column, longest: float) -> Column:
    """The last position, which is unknown from a lost reading to the next good one."""
    if not longest or not len(reports := np.flatnonzero(~np.isnan(series))):
        return series
    before = np.searchsorted(times[reports], times, "right") - 1
    known = (before >= 0) & (times - times[reports[before]] <= longest)
    return np.where(known, series[reports[before]], np.nan)


def _between(series: Column, times: Column, longest: float) -> Column:
    if not longest or not len(good := np.flatnonzero(np.isfinite(series))):
        return series
    ends = np.concatenate([[-np.inf], times[good], [np.inf]])
    gaps = ends[np.searchsorted(ends, times)] - ends[np.searchsorted(ends, times, "right") - 1]
    return np.where(gaps <= longest, np.interp(times, times[good], series[good]), np.nan)


def doubt_missed_moves(cases: Cases, in_time: Rows, moments: Column, max_gap: float) -> None:
    """A gate that reports on change stays where it last was only if no report went astray."""
    times = moments[in_time]
    steps = np.diff(distinct := np.unique(times))
    if not len(steps):
        return
    silent_from = distinct[:-1][steps > max(max_gap, _SILENT_STEPS * np.median(steps))]
    zeros = times[((cases[g.UPSTREAM_LEVEL] == 0) | (cases[g.UPSTREAM_DEPTH] == 0))[in_time]]
    for item in filter(cases.has, OPENINGS):
        for each in each_of(cases[item]):
            shut = times[each[in_time] == 0]
            near = np.searchsorted(zeros, shut - max_gap) < np.searchsorted(zeros, shut + max_gap)
            reported = ~np.isnan(each)
            reports = times[reported[in_time]]
            last = np.append(np.nan, reports)[np.searchsorted(reports, times, "right")]
            after_silence = np.searchsorted(silent_from, last) < np.searchsorted(silent_from, times)
            before_stray = np.isin(last, _before_strays(each[reported], moments[reported]))
            for doubted, cause in (
                (after_silence, "while the site was silent for over max_gap"),
                (before_stray & (last < times), "in a row whose time is refused"),
                (
                    np.isin(last, shut[near]),
                    "unseen, since it reported 0 when the upstream gauge did",
                ),
            ):
                where = np.zeros(len(cases), bool)
                where[in_time] = doubted
                why = f"a gate is taken to be where it last reported, but may have moved {cause}"
                cases.extrapolated(where, "missed_move", why, item.name)


def _before_strays(positions: Column, moments: Column) -> Column:
    """The times of the reports that an untimed one may follow, by its neighbours in the file."""
    timed = np.flatnonzero(~np.isnan(moments))
    strays = np.flatnonzero(np.isnan(moments) & np.isfinite(positions))
    if not (len(timed) and len(strays)):
        return moments[:0]
    after = np.searchsorted(timed, strays)
    beside = moments[timed[np.clip([after - 1, after], 0, len(timed) - 1)]]
    times = np.unique(moments[timed])
    first, stop = np.searchsorted(times, np.sort(beside, axis=0))
    opened, closed = (
        np.bincount(it, minlength=len(times) + 1) for it in (first, np.maximum(stop, first + 1))
    )
    return times[np.cumsum(opened - closed)[:-1] > 0]


def check_every_gate(cases: Cases) -> None:
    """Only `gates` can say that a site has no such gate."""
    blank = np.isnan(cases[g.OPENINGS])
    needed: Column | int = blank.shape[1]
    if cases.has(g.GATES):
        reporting = np.flatnonzero(~blank.all(axis=0)).max(initial=0) + 1
        needed = np.where(cases[g.GATES] > 1, cases[g.GATES], reporting)
    some = ~blank.all(axis=1)
    for place, column in enumerate(blank.T):
        advice = "; if the site has fewer gates, give its gates" * bool(column.all())
        words = f"opening_{place + 1} is blank, but is required with the others{advice}"
        cases.refuse(some & column & (place < needed), "missing", g.OPENINGS.name, words)
