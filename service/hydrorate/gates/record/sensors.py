"""Each sensor's readings as a series in time: repeats averaged, and silences filled.

The cases are one site's, at `times` that never fall. A lost reading is infinite.
"""

import numpy as np

from hydrorate.arrays import Column, Mask, Rows
from hydrorate.engine.cases import Cases
from hydrorate.engine.units import HOUR
from hydrorate.gates import glossary as g
from hydrorate.gates.record.readings import HEAD_NOISE, OPENINGS, each_sensor, neighbours

# A site is silent only if it misses more than this many of its usual steps.
_SILENT_STEPS = 2
# An export begins with the state of every tag, which may take this long to come in.
_BEGINNING = HOUR


def fill(cases: Cases, times: Column, level_gap: float, opening_gap: float) -> None:
    """In place. A sensor that does not report is known all the same for its gap's seconds."""
    starts = np.flatnonzero(np.diff(times, prepend=-np.inf))
    lasts = np.searchsorted(times, times, "right") - 1 if len(starts) < len(times) else slice(None)
    for item, series in each_sensor(cases):
        agreed = _average(series, starts) if len(starts) < len(times) else True
        guess, gap = (_held, opening_gap) if item in OPENINGS else (_between, level_gap)
        if gap and (blank := np.isnan(series)).any() and not blank.all():
            reports = np.where(blank | agreed, series, np.inf)
            np.copyto(series, guess(times, lasts, reports, gap), where=blank)
        series[np.isinf(series)] = np.nan


def _average(series: Column, starts: Rows) -> Mask:
    """In place, the readings of one time that are within the noise of each other."""
    read = np.isfinite(series)
    known, counts = np.where(read, series, np.nan), np.diff(starts, append=len(series))
    spread = np.fmax.reduceat(known, starts) - np.fmin.reduceat(known, starts)
    means = np.add.reduceat(np.where(read, series, 0.0), starts) / np.add.reduceat(read * 1, starts)
    agreed: Mask = ~(spread.round(9) > HEAD_NOISE).repeat(counts)
    np.copyto(series, means.repeat(counts), where=agreed & read & (spread > 0).repeat(counts))
    return agreed


def _held(times: Column, lasts: Rows | slice, reports: Column, longest: float) -> Column:
    """The last position, which is unknown from a lost reading to the next good one.

    `lasts` are the last rows of each row's time.
    """
    latest = np.maximum.accumulate(np.arange(len(times)) * ~np.isnan(reports))[lasts]
    return np.where(times - times[latest] <= longest, reports[latest], np.nan)


def _between(times: Column, lasts: Rows | slice, reports: Column, longest: float) -> Column:
    if not (good := np.isfinite(reports)).any():
        return np.full_like(times, np.nan)
    ends, before = np.concatenate([[-np.inf], times[good], [np.inf]]), np.cumsum(good)[lasts]
    known = (ends[before] == times) | (np.diff(ends) <= longest)[before]
    return np.where(known, np.interp(times, ends[1:-1], reports[good]), np.nan)


def silence_after(steps: Column, max_gap: float) -> float:
    """The longest step that is no silence, for a logger with these."""
    return max(max_gap, _SILENT_STEPS * float(np.median(steps))) if len(steps) else max_gap


def doubt_missed_moves(
    cases: Cases, times: Column, heard: Column, untimed: Cases, max_gap: float
) -> None:
    """A gate that reports on change stays where it last was only if no report went astray.

    `heard` are the times of the reports which show that none did.
    """
    heard = np.concatenate([times[:1], heard])
    steps = np.diff(heard)
    silent = steps > silence_after(steps[steps > 0], max_gap)
    silent_from, silent_to = heard[:-1][silent], heard[1:][silent]
    zeros = times[(cases[g.UPSTREAM_LEVEL] == 0) | (cases[g.UPSTREAM_DEPTH] == 0)]
    gates = zip(each_sensor(cases, OPENINGS), each_sensor(untimed, OPENINGS), strict=True)
    for (item, each), (_, strays) in gates:
        shut, reported = times[each == 0], ~np.isnan(each)
        near = np.searchsorted(zeros, shut - max_gap) < np.searchsorted(zeros, shut + max_gap)
        reports = times[reported]
        last = np.append(np.nan, reports)[np.searchsorted(reports, times, "right")]
        after_silence = silent_to.searchsorted(last, "right") < silent_from.searchsorted(times)
        followed = _before_strays(cases.rows[reported], reports, untimed.rows[np.isfinite(strays)])
        for doubted, cause in (
            (after_silence, "while the site or its gauge was silent for over max_gap"),
            (np.isin(last, followed) & (last < times), "in a row whose time is refused"),
            (np.isin(last, shut[near]), "unseen, since it reported 0 when the upstream gauge did"),
        ):
            why = f"a gate is taken to be where it last reported, but may have moved {cause}"
            cases.extrapolated(doubted, "missed_move", why, item.name)


def _before_strays(rows: Rows, times: Column, strays: Rows) -> Column:
    """The times of the reports that an untimed one may follow, by its neighbours in the file."""
    if not (len(rows) and len(strays)):
        return times[:0]
    order = np.argsort(rows)
    first, stop = np.sort(times[order[neighbours(rows[order], strays)]], axis=0)
    begun, ended = (
        np.sort(it).searchsorted(times, "right") for it in (first, np.fmax(stop, first + 1))
    )
    return times[begun > ended]


def check_gates_are_distinct(cases: Cases, times: Column) -> None:
    """A gate with no beginning may be another under a new tag, whose old one is then held."""
    reports = (times[~np.isnan(it)] for it in cases[g.OPENINGS].T)
    spans = {place: it[[0, -1]] for place, it in enumerate(reports, 1) if len(it)}
    for late, (first, _) in spans.items():
        for old, (_, last) in spans.items() if first > times[0] + _BEGINNING else ():
            cases.refuse(
                (old != late) & (times > last) & (times >= first) & (cases[g.GATES] == 1),
                "missing",
                g.GATES.name,
                f"opening_{late} begins within the record and opening_{old} reports no more, so "
                "they may be one gate renamed; if so give it one tag, and if not give gates",
                ways_on=[{g.GATES.name: str(max(spans))}],
            )


def with_every_gate(cases: Cases) -> Cases:
    """Less the last `openings`, where they never report. Only `gates` can say there are none."""
    blank = np.array([np.isnan(it) for it in cases[g.OPENINGS].T])
    reporting = np.flatnonzero(~blank.all(axis=1)).max(initial=0) + 1
    needed: Column | int = len(blank)
    if cases.has(g.GATES):
        needed = np.where(cases[g.GATES] > 1, cases[g.GATES], reporting)
    some = ~blank.all(axis=0)
    for place, column in enumerate(blank):
        advice = "; if the site has fewer gates, give its gates" * bool(column.all())
        words = f"opening_{place + 1} is blank, but is required with the others{advice}"
        cases.refuse(some & column & (place < needed), "missing", g.OPENINGS.name, words)
    return cases.with_column(g.OPENINGS, cases[g.OPENINGS][:, :reporting].copy("F"))
