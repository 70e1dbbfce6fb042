"""The flow in each row of a record, by the same code as `discharge`."""

import math
from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from hydrorate.arrays import Column, blocks_of, merged
from hydrorate.engine.answer import Answer
from hydrorate.engine.cases import Amount, Cases
from hydrorate.engine.declaration import Either
from hydrorate.engine.evaluation import BLOCK_ROWS, evaluate
from hydrorate.engine.input_checks import check_blanks
from hydrorate.engine.jobs import InputTable
from hydrorate.engine.options import Options
from hydrorate.engine.quantities import Quantity
from hydrorate.engine.units import DAY, FLOW
from hydrorate.engine.verdicts import Coded, Fault
from hydrorate.gates import glossary as g
from hydrorate.gates import site, sites
from hydrorate.gates.discharge import DISCHARGE
from hydrorate.gates.record import readings, sensors
from hydrorate.gates.record.loggers import Logger, check_moves_are_placed, loggers_of, unlisted
from hydrorate.gates.record.names import OPEN_SHARE, OPEN_SHARES, OPENINGS_LOGGED, max_gap_of
from hydrorate.models.registry import Registry
from hydrorate.tables.times import names as times

if TYPE_CHECKING:
    from hydrorate.tables.columns.unused import Unused

# Share of the flow by which two rows of one time may differ, as after a change of units.
_SAME_FLOW = 1e-6


class Record:
    """A table's rows, placed in time and by site.

    Once it is answered, `readings` has each logger's cases in time, as `discharge` took them.
    """

    def __init__(self, table: InputTable, options: Options) -> None:
        RECORD.require(table.columns, options)
        self.table, self.options = table, options
        self._on_change = options[OPENINGS_LOGGED] == "on_change"
        self._apart = self._on_change or table.sparse
        self.loggers = loggers_of(table, options, apart=self._apart)
        self.readings: list[Cases] = []

    def answer(self, registry: Registry) -> Answer:
        # Times and sites have their own checks, and a sensor's blank may be filled.
        numeric = tuple(it for it in RECORD.inputs.values() if isinstance(it, Quantity))
        lenient = replace(RECORD, either=(), optional=numeric, compute=self.compute)
        return evaluate(lenient, self.table.columns, self.options, registry, self.table.faults)

    def compute(self, cases: Cases) -> dict[str, NDArray[Any]]:
        numbers = {name: it for name, it in cases.columns.items() if it.dtype != object}
        cases = _with_lost(replace(cases, columns=numbers), self.table.faults)
        if doubted := unlisted(cases, self.loggers) if self._on_change else []:
            check_moves_are_placed(cases, doubted, self.loggers, self.table.row_numbers)
        parts = (
            (it.in_time, self._of_logger(cases, it, it.gauged if doubted else it.moments))
            for it in self.loggers
        )
        return merged(len(cases), parts)

    def _of_logger(self, whole: Cases, logger: Logger, heard: Column) -> dict[str, NDArray[Any]]:
        timeline, moments, count = logger.timeline, logger.moments, len(logger.moments)
        for fault in timeline.faults:
            whole.verdicts.refuse(fault)
        order = timeline.order
        # A copy of the site's readings, which the steps below mend in place.
        cases = whole.subset(timeline.rows[order]).with_column(g.DAY, timeline.shown[order] / DAY)
        why = "an hour is skipped or repeated here, as at a clock change; give timezone"
        cases.extrapolated(timeline.clock_changes[order], "clock_change", why, times.TIMEZONE.name)
        cases = sites.completed(cases, Coded(np.zeros(len(cases), np.intp), [logger.name]))
        cases = readings.from_shares(cases)
        if cases.has(g.OPENINGS):
            cases = cases.with_column(g.OPENINGS, np.asfortranarray(cases[g.OPENINGS]))
        cases, strays = cases.subset(slice(count)), cases.subset(slice(count, None))
        unplaced = np.full(count, logger.name is None and len(self.loggers) > 1)
        cases.refuse(unplaced, "missing", sites.SITE.name, "site is blank, but others have one")
        gap = max_gap_of(self.options) * self._apart
        readings.clean(cases)
        if self._on_change:
            sensors.doubt_missed_moves(cases, moments, heard, strays, gap)
        if self._apart and cases.has(g.OPENINGS):
            sensors.check_gates_are_distinct(cases, moments)
        sensors.fill(cases, moments, gap, math.inf if self._on_change else gap)
        if cases.has(g.OPENINGS):
            cases = sensors.with_every_gate(cases)
        check_blanks(cases, DISCHARGE, {})
        self.readings.append(_compact(cases))
        found = discharged(cases)
        _check_repeats(cases, moments, found[g.DISCHARGE.name])
        return found


def discharged(cases: Cases) -> dict[str, NDArray[Any]]:
    cases = readings.without_reverse_noise(cases)
    blocks = blocks_of(len(cases), BLOCK_ROWS)
    return merged(len(cases), ((rows, DISCHARGE.compute(cases.subset(rows))) for rows in blocks))


def _compact(cases: Cases) -> Cases:
    """Most columns never change at a site, and take no memory as a view of their first row."""
    columns = dict(cases.columns)
    for name, it in columns.items():
        if (it == it[:1]).all():
            columns[name] = np.broadcast_to(it[:1].copy(), it.shape)
    return replace(cases, columns=columns)


def _with_lost(cases: Cases, faults: Sequence[Fault]) -> Cases:
    """A cell that cannot be read is a lost reading, and no silence of its sensor."""
    for item in filter(cases.has, (*readings.SENSORS, OPEN_SHARE, OPEN_SHARES)) if faults else ():
        values = cases[item].copy()
        for place, each in enumerate(readings.each_of(values), 1):
            names = [item.name]
            if item in readings.POSITIONS:
                stems = (g.OPENING.name, OPEN_SHARE.name)
                names += [f"{it}_{place}" if values.ndim > 1 else it for it in stems]
            for fault in (it for it in faults if it.field is None or it.field in names):
                each[fault.rows] = np.inf
        cases = cases.with_column(item, values)
    return cases


def _check_repeats(cases: Cases, moments: Column, flows: Column) -> None:
    rows = np.flatnonzero(cases.answerable())
    first = np.diff(moments[rows], prepend=-np.inf) > 0
    if first.all():
        return
    starts, group = np.flatnonzero(first), np.cumsum(first) - 1
    least, most = np.zeros((2, len(cases)))
    least[rows] = np.minimum.reduceat(flows[rows], starts)[group]
    most[rows] = np.maximum.reduceat(flows[rows], starts)[group]
    cases.refuse(
        most - least > _SAME_FLOW * most,
        "conflicting_time",
        "time",
        "rows of this same time give flows from %s to %s; delete the wrong ones, or give timezone "
        "if the clocks went back",
        Amount(least, FLOW),
        Amount(most, FLOW),
    )
    repeated = np.zeros(len(cases), dtype=bool)
    repeated[rows[~first]] = True
    cases.note(repeated, "repeated_time", "a time is repeated, so its readings are averaged")


def _check_no_move_is_unread(unused: "Unused", options: Options) -> None:
    """A gate whose tag was renamed would be held for good where its old one last reported."""
    if options[OPENINGS_LOGGED] == "on_change":
        unused.check_none_has_numbers((), ", and may be a gate's moves under another name")


def _compute(cases: Cases) -> dict[str, NDArray[Any]]:
    return Record(InputTable(cases.columns, (), cases.rows), cases.options).compute(cases)


def _as_logged(need: Either) -> Either:
    ways = tuple(tuple(map(readings.as_logged, way)) for way in need.ways)
    shares = ((OPEN_SHARE,), (OPEN_SHARES,)) if need.field == g.OPENING.name else ()
    return replace(need, ways=(*ways, *shares))


_EXAMPLE = {
    "time": ["2026-06-01 00:00", "2026-06-01 01:00", "2026-06-01 02:00"],
    "opening": [0.9, 0.9, 0.6],
    **{name: [value] * 3 for name, value in site.EXAMPLE.items()},
}

RECORD = replace(
    DISCHARGE,
    name="record",
    summary="The flow in each row of a record, or each site's volume by day, month or year",
    either=(times.WHEN, *map(_as_logged, DISCHARGE.either)),
    optional=(
        *(sites.SITE if it is sites.SITE_OF_CASE else it for it in DISCHARGE.optional),
        times.ZONE_CODE,
        times.AM_PM,
    ),
    options=(
        *(it for it in DISCHARGE.options if it is not sites.AS_OF),
        times.TIMEZONE,
        times.DATE_ORDER,
        times.CLOCK_ZONE,
        times.TIME_FORMAT,
        OPENINGS_LOGGED,
    ),
    tagged=True,
    check_unused=_check_no_move_is_unread,
    compute=_compute,
    example=_EXAMPLE,
)
