"""Each site's volume in each day, month or year, and how far each can be trusted."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np
import polars as pl

from hydrorate.arrays import Column, Mask, Rows
from hydrorate.engine.answer import Answer
from hydrorate.engine.jobs import InputTable, Outcome
from hydrorate.engine.options import Options
from hydrorate.engine.units import DAY, FLOW, MINUTE, VOLUME
from hydrorate.engine.verdicts import STATUSES, Coded, Remark
from hydrorate.errors import Refused
from hydrorate.gates import glossary as g
from hydrorate.gates.record.flows import Record
from hydrorate.gates.record.hydrograph import hydrograph
from hydrorate.gates.record.names import (
    COVERAGE,
    HYDROGRAPH,
    MAX_GAP,
    OPENINGS_LOGGED,
    PERIOD,
    START,
    VOLUME_UNIT,
    VOLUMES,
    YEAR_START,
    max_gap_of,
)
from hydrorate.gates.record.volumes import FLOWS, Steps
from hydrorate.gates.sites import SITE
from hydrorate.models.registry import Registry

_MOST_PERIODS = 500_000
_IN_WORDS = {"si": "cubic metres", "us": "acre-feet"}
_USED = (*(it.name for it in FLOWS), "status", "message", "codes")
_LONGEST_SILENCE_YEARS = 10
# A step this many times the record's usual one has lost a reading.
_LOST_READING = 1.5

# What is said of a period, by its index.
Said = Iterator[tuple[int | np.intp, Remark]]


@np.errstate(all="ignore")
def by_period(table: InputTable, options: Options, registry: Registry) -> Outcome:
    first_month, record = _first_month(options), Record(table, options)
    answer = record.answer(registry)
    answer = replace(answer, columns={it: answer.columns[it] for it in _USED})
    _check_has_times(record.timeline.moments, answer, table)
    periods = _Periods(record, answer, table, options)
    frames, count = [], 0
    for number, rows in enumerate(record.rows):
        timed = not np.isnan(record.timeline.moments[rows]).all()
        spanned = rows if timed else np.arange(len(table.row_numbers))
        periods.check_steps(rows)
        days, edges = record.timeline.periods(options[PERIOD], spanned, first_month)
        if (count := count + len(days)) > _MOST_PERIODS:
            message = f"the answer would have over {_MOST_PERIODS:,} rows; choose a longer period"
            raise Refused(message, PERIOD.name, "too_large")
        named = {SITE.name: pl.Series([record.names[number]] * len(days), dtype=pl.String)}
        columns = {**(named if SITE.name in table.columns else {}), START: days}
        frames.append(pl.DataFrame(columns | periods.of_site(number, edges), nan_to_null=True))
    frame = pl.concat(frames).with_columns(pl.lit(_IN_WORDS[options.units]).alias(VOLUME_UNIT))
    counts = {it: int((frame["status"] == it).sum()) for it in STATUSES}
    tables = {HYDROGRAPH: lambda: hydrograph(record, answer, max_gap_of(options))}
    return Outcome(frame, answer.models_used(), counts, tables=tables)


class _Periods:
    def __init__(self, record: Record, answer: Answer, table: InputTable, options: Options) -> None:
        self._record, self._answer, self._options = record, answer, options
        self._numbers, self._moments = table.row_numbers, record.timeline.moments
        self._max_gap, self._remarked = max_gap_of(options), answer.verdicts.remarked()
        messages, codes = answer.columns["message"], answer.columns["codes"]
        assert isinstance(messages, Coded) and isinstance(codes, Coded)
        self._messages, self._codes = messages, codes
        self._paced = _pacing_rows(table, options)
        self._models = [it and it.id for it in answer.models.values]

    def of_site(self, number: int, edges: Column) -> dict[str, Any]:
        answer, units, rows = self._answer, self._options.units, self._record.rows[number]
        good = np.flatnonzero(~answer.verdicts.refused[rows])
        moments, first = np.unique(self._moments[rows[good]], return_index=True)
        used = rows[good[first]]
        flows = np.array([np.asarray(answer.columns[it.name])[used] for it in FLOWS])
        readings = self._record.readings[number].subset(good[first])
        steps = Steps.between(readings, moments, flows * FLOW.unit(units).in_si, self._max_gap)
        covered, lengths = steps.seconds(edges), np.diff(edges)

        def using(marked: Mask) -> Rows:
            return np.flatnonzero(steps.seconds(edges, marked[:-1] | marked[1:]))

        times = np.unique(self._moments[rows[self._paced[rows]]])
        usual = np.nanmedian(np.diff(times)) if np.isfinite(times).sum() > 1 else np.inf
        bridged = steps.seconds(edges, np.diff(moments) > _LOST_READING * usual)
        said = [
            *_on_coverage(covered, lengths, bridged, self._max_gap),
            *self._on_refused(rows, edges),
        ]
        answered = np.zeros(len(self._moments), bool)
        answered[rows[good]] = True
        for remark, own in self._remarked.items():
            if len(own := own[answered[own]]):
                marked = np.zeros(len(moments), bool)
                marked[np.searchsorted(moments, self._moments[own])] = True
                said += [(period, remark) for period in using(marked)]
        for remark, own in steps.said.items():
            within = np.unique(np.searchsorted(edges, moments[own], "right") - 1)
            said += [(period, remark) for period in within]
        remarks: list[dict[Remark, None]] = [{} for _ in lengths]
        for period, remark in said:
            remarks[period][remark] = None
        models: list[list[str]] = [[] for _ in lengths]
        for code in np.unique(of_readings := answer.models.codes[used]):
            for period in using(of_readings == code):
                models[period].append(self._models[code] or "")
        otherwise = self._models[answer.models.codes[rows[0]]]

        # The rating's error is the same in every row, so the ends of its interval add up.
        volumes = np.where(covered > 0, steps.volumes(edges) / VOLUME.unit(units).in_si, np.nan)
        return {
            **{it.name: values for it, values in zip(VOLUMES, volumes, strict=True)},
            COVERAGE.name: covered / np.maximum(lengths, 1),
            "model": pl.Series([" ".join(it) or otherwise for it in models], dtype=pl.String),
            "units": [units] * len(lengths),
            "status": [
                max((it.status for it in each), key=STATUSES.index, default="ok")
                for each in remarks
            ],
            "message": ["; ".join(it.message for it in each) for each in remarks],
            "codes": [" ".join({it.code: None for it in each}) for each in remarks],
        }

    def check_steps(self, rows: Rows) -> None:
        """That one site's times make one record."""
        rows = rows[~np.isnan(self._moments[rows])]
        times, first = np.unique(self._moments[rows], return_index=True)
        steps = np.diff(times)
        if (years := steps.max(initial=0) / (365.25 * DAY)) > _LONGEST_SILENCE_YEARS:
            earlier, later = self._numbers[rows[first[steps.argmax() + np.arange(2)]]]
            raise Refused(
                f"rows {earlier} and {later} are {years:.0f} years apart, with no time between "
                "them; correct the wrong times, or split the record",
                "time",
                "stray_time",
            )
        alone, stated = len(self._record.rows) == 1, MAX_GAP.name in dict(self._options.own)
        if alone and not stated and len(steps) and steps.min() > self._max_gap:
            enough = np.ceil(min(_LOST_READING * np.median(steps), MAX_GAP.limits.high) / MINUTE)
            raise Refused(
                f"no two rows are within max_gap's {MAX_GAP.shown_default:g} minutes; if the "
                f"levels change evenly between the rows, set max_gap={enough:g}",
                MAX_GAP.name,
                "missing",
                ways_on=[{MAX_GAP.name: f"{enough:g}"}],
            )

    def _on_refused(self, rows: Rows, edges: Column) -> Said:
        """Each cause once in a period. A row with no time is told of with the row before it."""
        failed = self._answer.verdicts.refused[rows]
        if not failed.any():
            return
        near = pl.Series(self._moments[rows], nan_to_null=True).forward_fill().backward_fill()
        periods = np.searchsorted(edges, near.fill_null(edges[0]).to_numpy()[failed], "right")
        refused = pl.DataFrame(
            {
                "period": np.minimum(periods, len(edges) - 1) - 1,
                "code": pl.Series(self._codes.values).gather(self._codes.codes[rows[failed]]),
                "row": rows[failed],
            }
        )
        causes = refused.group_by("period", "code", maintain_order=True).agg(
            pl.first("row"), pl.len()
        )
        for period, code, row, count in causes.iter_rows():
            which = f"row {self._numbers[row]}" + (f" and {count - 1} more" if count > 1 else "")
            yield period, Remark(code, f"left out, {which}: {self._messages[row]}")


def _pacing_rows(table: InputTable, options: Options) -> Mask:
    """Those that show the record's usual step: the upstream gauge's, if sensors report apart."""
    if not (table.sparse or options[OPENINGS_LOGGED] == "on_change"):
        return np.ones(len(table.row_numbers), bool)
    names = table.columns.keys() & {g.UPSTREAM_DEPTH.name, g.UPSTREAM_LEVEL.name}
    paced: Mask = np.logical_or.reduce([~np.isnan(table.columns[it]) for it in names])
    return paced


def _first_month(options: Options) -> int:
    if options[PERIOD] is None:
        ways_on = [{PERIOD.name: it} for it in PERIOD.values]
        message = "max_gap and year_start are for volumes; give period"
        raise Refused(message, PERIOD.name, "missing", None, ways_on)
    if (month := options[YEAR_START]) not in range(1, 13):
        raise Refused(
            "year_start must be a month from 1 to 12", YEAR_START.name, "impossible", (1, 12)
        )
    return int(month)


def _check_has_times(moments: Column, answer: Answer, table: InputTable) -> None:
    if not len(moments):
        raise Refused("the record has no rows", "time", "missing")
    if np.isnan(moments).all():
        raise answer.verdicts.refusal(0).within(f"no time can be read; row {table.row_numbers[0]}")


def _on_coverage(covered: Column, lengths: Column, bridged: Column, max_gap: float) -> Said:
    within = f"within max_gap ({max_gap / MINUTE:g} min) of each other"
    for period in np.flatnonzero(covered == 0):
        yield period, Remark("no_readings", f"no two good readings are {within}", "error")
    for period in np.flatnonzero((covered > 0) & (covered < lengths)):
        lacking = _duration(lengths[period] - covered[period])
        words = f"the volume leaves out {lacking} with no good readings {within}"
        yield period, Remark("partial", words, "extrapolated")
    for period in np.flatnonzero(bridged):
        yield period, Remark("bridged", f"short gaps are bridged for {_duration(bridged[period])}")


def _duration(seconds: float) -> str:
    return f"{seconds / MINUTE:.3g} min" if seconds < 120 * MINUTE else f"{seconds / 3600:.6g} h"
