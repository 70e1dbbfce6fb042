"""Each site's volume in each day, month or year, and how far each can be trusted."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray

from hydrorate.arrays import Column, Mask, Rows
from hydrorate.engine.answer import Answer
from hydrorate.engine.cases import Cases
from hydrorate.engine.jobs import InputTable, Outcome
from hydrorate.engine.options import Options
from hydrorate.engine.units import DAY, FLOW, MINUTE, VOLUME
from hydrorate.engine.verdicts import STATUSES, Coded, Remark
from hydrorate.errors import Refused
from hydrorate.gates.record.flows import Record
from hydrorate.gates.record.hydrograph import hydrograph
from hydrorate.gates.record.loggers import Logger
from hydrorate.gates.record.names import (
    COVERAGE,
    HYDROGRAPH,
    MAX_GAP,
    PERIOD,
    START,
    VOLUME_UNIT,
    VOLUMES,
    YEAR_START,
    max_gap_of,
)
from hydrorate.gates.record.volumes import FLOWS, Parts
from hydrorate.gates.sites import SITE
from hydrorate.models.registry import Registry
from hydrorate.tables.times.timeline import Timeline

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
    if (first_month := options[YEAR_START]) not in range(1, 13):
        message = "year_start must be a month from 1 to 12"
        raise Refused(message, YEAR_START.name, "impossible", (1, 12))
    record = Record(table, options)
    answer = record.answer(registry)
    answer = replace(answer, columns={it: answer.columns[it] for it in _USED})
    longest = max((it.timeline for it in record.loggers), key=lambda it: len(it.timed))
    if not len(table.row_numbers):
        raise Refused("the record has no rows", "time", "missing")
    if not len(longest.timed):
        raise answer.verdicts.refusal(0).within(f"no time can be read; row {table.row_numbers[0]}")
    periods = _Periods(record, answer)
    frames, count = [], 0
    for logger, readings in zip(record.loggers, record.readings, strict=True):
        periods.check_steps(logger)
        spanned = logger.timeline if len(logger.in_time) else longest
        days, edges = spanned.periods(options[PERIOD], int(first_month))
        if (count := count + len(days)) > _MOST_PERIODS:
            message = f"the answer would have over {_MOST_PERIODS:,} rows; choose a longer period"
            raise Refused(message, PERIOD.name, "too_large")
        named = {SITE.name: pl.Series([logger.name] * len(days), dtype=pl.String)}
        columns = {**(named if SITE.name in table.columns else {}), START: days}
        frames.append(
            pl.DataFrame(columns | periods.of_site(logger, readings, edges), nan_to_null=True)
        )
    frame = pl.concat(frames).with_columns(pl.lit(_IN_WORDS[options.units]).alias(VOLUME_UNIT))
    counts = {it: int((frame["status"] == it).sum()) for it in STATUSES}
    tables = {HYDROGRAPH: lambda: hydrograph(record, answer, max_gap_of(options))}
    return Outcome(frame, answer.models_used(), counts, tables=tables)


class _Periods:
    def __init__(self, record: Record, answer: Answer) -> None:
        self._record, self._answer, self._options = record, answer, record.options
        self._numbers = record.table.row_numbers
        self._max_gap = max_gap_of(record.options)
        self._remarked = {
            remark: np.bincount(rows, minlength=len(self._numbers)) > 0
            for remark, rows in answer.verdicts.remarked().items()
        }
        messages, codes = answer.columns["message"], answer.columns["codes"]
        assert isinstance(messages, Coded) and isinstance(codes, Coded)
        self._messages, self._codes = messages, codes
        self._models = [it and it.id for it in answer.models.values]

    def of_site(self, logger: Logger, readings: Cases, edges: Column) -> dict[str, Any]:
        answer, units, lengths = self._answer, self._options.units, np.diff(edges)
        good = np.flatnonzero(readings.answerable())
        rows = logger.in_time[good]
        first = np.flatnonzero(np.diff(logger.moments[good], prepend=-np.inf))
        used, readings = rows[first], readings.subset(good[first])
        moments = logger.moments[good[first]]
        flows = np.array([np.asarray(answer.columns[it.name])[used] for it in FLOWS])
        flows *= FLOW.unit(units).in_si
        parts = Parts.between(readings, moments, flows, self._max_gap, edges)

        def total(rates: NDArray[Any] | float) -> Column:
            return np.bincount(parts.periods, rates * parts.seconds, len(lengths)).astype(float)

        def using(marked: Mask) -> Rows:
            return np.flatnonzero(
                np.bincount(parts.periods[(marked[:-1] | marked[1:])[parts.steps]])
            )

        usual = np.median(logger.steps) if len(logger.steps) else np.inf
        bridged = total((np.diff(moments) > _LOST_READING * usual)[parts.steps]).round(3)
        covered = total(1.0).round(3)
        said = [
            *_on_coverage(covered, lengths, bridged, self._max_gap),
            *self._on_refused(logger.timeline, edges),
        ]
        for remark, marked in self._remarked.items():
            if (own := marked[rows]).any():
                said += [(period, remark) for period in using(np.logical_or.reduceat(own, first))]
        said += [
            (period, remark) for remark, own in parts.said.items() for period in np.unique(own)
        ]
        remarks: list[dict[Remark, None]] = [{} for _ in lengths]
        for period, remark in said:
            remarks[period][remark] = None
        models: list[list[str]] = [[] for _ in lengths]
        for code in np.flatnonzero(np.bincount(of_readings := answer.models.codes[used])):
            for period in using(of_readings == code):
                models[period].append(self._models[code] or "")
        otherwise = self._models[answer.models.codes[logger.timeline.rows].max()]

        # The rating's error is the same in every row, so the ends of its interval add up.
        volumes = np.array([total(it) for it in parts.mean_flows]) / VOLUME.unit(units).in_si
        volumes[:, covered == 0] = np.nan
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

    def check_steps(self, logger: Logger) -> None:
        """That one site's times make one record."""
        steps = np.diff(logger.moments)
        if (years := steps.max(initial=0) / (365.25 * DAY)) > _LONGEST_SILENCE_YEARS:
            earlier, later = self._numbers[logger.in_time[steps.argmax() + np.arange(2)]]
            raise Refused(
                f"rows {earlier} and {later} are {years:.0f} years apart, with no time between "
                "them; correct the wrong times, or split the record",
                "time",
                "stray_time",
            )
        alone, stated = len(self._record.loggers) == 1, MAX_GAP.name in dict(self._options.own)
        steps = steps[steps > 0]
        if alone and not stated and len(steps) and steps.min() > self._max_gap:
            enough = np.ceil(min(_LOST_READING * np.median(steps), MAX_GAP.limits.high) / MINUTE)
            raise Refused(
                f"no two rows are within max_gap's {MAX_GAP.shown_default:g} minutes; if the "
                f"levels change evenly between the rows, set max_gap={enough:g}",
                MAX_GAP.name,
                "missing",
                ways_on=[{MAX_GAP.name: f"{enough:g}"}],
            )

    def _on_refused(self, timeline: Timeline, edges: Column) -> Said:
        """Each cause once in a period. A row with no time is told of with the row before it."""
        rows = timeline.rows
        failed = self._answer.verdicts.refused[rows]
        if not failed.any():
            return
        near = pl.Series(timeline.moments, nan_to_null=True).forward_fill().backward_fill()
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
