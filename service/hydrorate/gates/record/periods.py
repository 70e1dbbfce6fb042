"""A record's volume in each day, month or year, and how far each can be trusted."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
import polars as pl

from hydrorate.arrays import Column, Rows
from hydrorate.engine.answer import Answer
from hydrorate.engine.evaluation import evaluate
from hydrorate.engine.jobs import InputTable, Outcome
from hydrorate.engine.options import Options
from hydrorate.engine.units import DAY, FLOW, MINUTE, VOLUME
from hydrorate.engine.verdicts import STATUSES, Remark
from hydrorate.errors import Refused
from hydrorate.gates import glossary as g
from hydrorate.gates.record.flows import RECORD, flows_on
from hydrorate.gates.record.names import COVERAGE, MAX_GAP, PERIOD, START, VOLUMES
from hydrorate.gates.record.volumes import Pieces
from hydrorate.models.registry import Registry
from hydrorate.tables.times.timeline import timeline_of

_LONGEST_SILENCE_YEARS = 10
# A step this many times the record's usual one has lost a reading.
_LOST_READING = 1.5

# What is said of a period, by its index.
Said = Iterator[tuple[int | np.intp, Remark]]


def by_period(table: InputTable, options: Options, registry: Registry) -> Outcome:
    max_gap = _max_gap(options)
    RECORD.require(table.columns, options)
    timeline = timeline_of(table.columns, options)
    placed = replace(RECORD, compute=partial(flows_on, timeline))
    answer = evaluate(placed, table.columns, options, registry, table.faults)
    times = _checked_times(timeline.moments, answer, table, options)
    days, edges = timeline.periods(options[PERIOD])

    good = np.flatnonzero(~answer.verdicts.refused)
    moments, first = np.unique(timeline.moments[good], return_index=True)
    pieces = Pieces(moments, edges, max_gap)
    covered, lengths = pieces.covered(), np.diff(edges)
    usual = np.median(np.diff(times)) if len(times) > 1 else np.inf
    remarks: list[list[Remark]] = [[] for _ in days]
    for period, remark in (
        *_on_coverage(
            covered, lengths, pieces.seconds_in_steps_over(_LOST_READING * usual), max_gap
        ),
        *_on_refused_rows(answer, timeline.moments, edges, table.row_numbers),
        *_on_answered_rows(answer, timeline.moments, moments, pieces),
    ):
        remarks[period].append(remark)

    size = FLOW.unit(options.units).in_si / VOLUME.unit(options.units).in_si
    volumes = {}
    # The rating's error is the same in every row, so the ends of its interval add up.
    for volume, flow in zip(VOLUMES, (g.DISCHARGE, g.Q_LO, g.Q_HI), strict=True):
        flows = np.asarray(answer.columns[flow.name])[good[first]]
        volumes[volume.name] = np.where(covered > 0, pieces.volumes(flows) * size, np.nan)
    statuses = [
        max((it.status for it in each), key=STATUSES.index, default="ok") for each in remarks
    ]
    frame = pl.DataFrame(
        {START: days, **volumes, COVERAGE.name: covered / np.maximum(lengths, 1)}, nan_to_null=True
    ).with_columns(
        model=pl.lit(answer.models_used()[0].id),
        units=pl.lit(options.units),
        status=pl.Series(statuses),
        message=pl.Series(["; ".join(it.message for it in each) for each in remarks]),
        codes=pl.Series([" ".join({it.code: None for it in each}) for each in remarks]),
    )
    return Outcome(frame, answer.models_used(), {it: statuses.count(it) for it in STATUSES})


def _max_gap(options: Options) -> float:
    if options[PERIOD] is None:
        ways_on = [{PERIOD.name: it} for it in PERIOD.values]
        raise Refused("max_gap is for volumes; give period", PERIOD.name, "missing", None, ways_on)
    minutes: Any = dict(options.own).get(MAX_GAP.name, MAX_GAP.shown_default)
    most = MAX_GAP.limits.high / MINUTE
    if not 0 < minutes <= most:
        message = f"max_gap is {minutes:g} minutes, but must be above 0 and at most {most:g}"
        raise Refused(message, MAX_GAP.name, "impossible", (0, most))
    return round(float(minutes) * MINUTE, 3)


def _checked_times(moments: Column, answer: Answer, table: InputTable, options: Options) -> Column:
    """The distinct times in order, if they make one record."""
    rows = np.flatnonzero(~np.isnan(moments))
    if not len(moments):
        raise Refused("the record has no rows", "time", "missing")
    if not len(rows):
        raise answer.verdicts.refusal(0).within(f"no time can be read; row {table.row_numbers[0]}")
    times, first = np.unique(moments[rows], return_index=True)
    steps = np.diff(times)
    if (years := steps.max(initial=0) / (365.25 * DAY)) > _LONGEST_SILENCE_YEARS:
        earlier, later = table.row_numbers[rows[first[steps.argmax() + np.arange(2)]]]
        raise Refused(
            f"rows {earlier} and {later} are {years:.0f} years apart, with no time between them; "
            "correct the wrong times, or split the record",
            "time",
            "stray_time",
        )
    if len(steps) and MAX_GAP.name not in dict(options.own) and steps.min() > _max_gap(options):
        enough = min(
            np.ceil(_LOST_READING * np.median(steps) / MINUTE), MAX_GAP.limits.high / MINUTE
        )
        raise Refused(
            f"no two rows are within max_gap's {MAX_GAP.shown_default:g} minutes; if the flow "
            f"changes evenly between the rows, set max_gap={enough:g}",
            MAX_GAP.name,
            "missing",
            ways_on=[{MAX_GAP.name: f"{enough:g}"}],
        )
    return times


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


def _on_refused_rows(answer: Answer, moments: Column, edges: Column, numbers: Rows) -> Said:
    """Each cause once in a period. A row with no time is told of with the row before it."""
    rows = np.flatnonzero(answer.verdicts.refused)
    near = pl.Series(moments, nan_to_null=True).forward_fill().backward_fill().to_numpy()[rows]
    messages, codes = answer.verdicts.messages_and_codes()
    refused = pl.DataFrame(
        {
            "period": np.minimum(np.searchsorted(edges, near, "right"), len(edges) - 1) - 1,
            "code": pl.Series(codes.values).gather(codes.codes[rows]),
            "row": rows,
        }
    )
    causes = refused.group_by("period", "code", maintain_order=True).agg(pl.first("row"), pl.len())
    for period, code, row, count in causes.iter_rows():
        which = f"row {numbers[row]}" + (f" and {count - 1} more" if count > 1 else "")
        yield period, Remark(code, f"left out, {which}: {messages[row]}")


def _on_answered_rows(answer: Answer, of_rows: Column, moments: Column, pieces: Pieces) -> Said:
    for remark, rows in answer.verdicts.remarked().items():
        readings = np.zeros(len(moments), dtype=bool)
        readings[np.searchsorted(moments, of_rows[rows[~answer.verdicts.refused[rows]]])] = True
        for period in pieces.periods_using(readings):
            yield period, remark
