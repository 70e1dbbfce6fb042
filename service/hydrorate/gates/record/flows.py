"""The flow in each row of a record, by the same code as `discharge`."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from hydrorate.arrays import Column, Rows, blocks_of, merged
from hydrorate.engine.answer import Answer
from hydrorate.engine.cases import Amount, Cases
from hydrorate.engine.declaration import Either
from hydrorate.engine.evaluation import BLOCK_ROWS, evaluate
from hydrorate.engine.input_checks import check_blanks
from hydrorate.engine.jobs import InputTable
from hydrorate.engine.options import Options
from hydrorate.engine.units import DAY, FLOW
from hydrorate.engine.verdicts import Fault
from hydrorate.errors import Refused
from hydrorate.gates import glossary as g
from hydrorate.gates import site, sites
from hydrorate.gates.discharge import DISCHARGE
from hydrorate.gates.record import readings
from hydrorate.gates.record.names import OPEN_SHARE, OPEN_SHARES, OPENINGS_LOGGED, max_gap_of
from hydrorate.gates.record.sensors import Silence, check_every_gate, doubt_missed_moves, in_series
from hydrorate.models.registry import Registry
from hydrorate.tables.times import names as times

MOST_SITES = 2000
# Share of the flow by which two rows of one time may differ, as after a change of units.
_SAME_FLOW = 1e-6
_POSITIONS = (*readings.OPENINGS, OPEN_SHARE, OPEN_SHARES)


class Record:
    """A table's rows, placed in time and by site, whose `names` are as first written.

    Once it is answered, `readings` has each site's cases as `discharge` took them.
    """

    def __init__(self, table: InputTable, options: Options) -> None:
        # Imported here so that the other calculations never wait for polars.
        from hydrorate.tables.times.timeline import timeline_of

        RECORD.require(table.columns, options)
        self._table, self._options = table, options
        self.names, self.rows = _by_site(table.columns, len(table.row_numbers))
        self.timeline = timeline_of(table.columns, options, self.rows)
        self.readings: list[Cases] = []

    def answer(self, registry: Registry) -> Answer:
        # A sensor's blank is judged once the silences are filled.
        lenient = replace(
            RECORD,
            either=(times.WHEN,),
            optional=tuple(RECORD.inputs.values()),
            compute=self.compute,
        )
        return evaluate(lenient, self._table.columns, self._options, registry, self._table.faults)

    def compute(self, cases: Cases) -> dict[str, NDArray[Any]]:
        timeline = self.timeline
        for fault in timeline.faults:
            cases.verdicts.refuse(fault)
        why = "an hour is skipped or repeated here, as at a clock change; give timezone"
        cases.extrapolated(timeline.clock_changes, "clock_change", why, times.TIMEZONE.name)
        cases, alone = _with_lost(cases, self._table.faults), len(self.rows) == 1
        parts = (
            (rows, self._of_one_site(cases if alone else cases.subset(rows), name, rows))
            for name, rows in zip(self.names, self.rows, strict=True)
        )
        return merged(len(cases), parts)

    def _of_one_site(self, cases: Cases, name: str | None, rows: Rows) -> dict[str, NDArray[Any]]:
        moments = self.timeline.moments[rows]
        on_change = cases.options[OPENINGS_LOGGED] == "on_change"
        unplaced = np.full(len(rows), name is None and len(self.rows) > 1)
        if on_change and unplaced.any():
            _check_no_moves(cases, self._table.row_numbers[rows])
        cases = readings.from_shares(_completed(cases, self.timeline.shown[rows] / DAY))
        cases.refuse(unplaced, "missing", sites.SITE.name, "site is blank, but others have one")
        in_time = np.argsort(moments, kind="stable")[: np.count_nonzero(~np.isnan(moments))]
        gap = max_gap_of(cases.options) * (on_change or self._table.sparse)
        silence = Silence(gap, math.inf if on_change else gap)
        cases = readings.cleaned(cases, in_time)
        if on_change:
            doubt_missed_moves(cases, in_time, moments, gap)
        cases = in_series(cases, in_time, moments, silence)
        if cases.has(g.OPENINGS):
            check_every_gate(cases)
            sites.check_openings(cases)
            count = np.flatnonzero(~np.isnan(cases[g.OPENINGS]).all(axis=0)).max(initial=0) + 1
            cases = cases.with_column(g.OPENINGS, cases[g.OPENINGS][:, :count].copy())
        check_blanks(cases, DISCHARGE, {})
        self.readings.append(_compact(cases))
        found = discharged(cases)
        _check_repeats(cases, moments, found[g.DISCHARGE.name], in_time)
        return found


def discharged(cases: Cases) -> dict[str, NDArray[Any]]:
    cases = readings.without_reverse_noise(cases)
    blocks = (np.arange(it.start, it.stop) for it in blocks_of(len(cases), BLOCK_ROWS))
    return merged(len(cases), ((rows, DISCHARGE.compute(cases.subset(rows))) for rows in blocks))


def _completed(cases: Cases, days: Column) -> Cases:
    """A row's gates can be counted only once the silences are filled."""
    others = {**cases.columns, g.DAY.name: days}
    listed = {it: others.pop(it) for it in [g.OPENINGS.name] if it in others}
    cases = sites.completed(replace(cases, columns=others))
    return replace(cases, columns={**cases.columns, **listed})


def _check_no_moves(cases: Cases, numbers: Rows) -> None:
    """Of rows without a site. A move left out would be wrong at its site until the next."""
    for item in filter(cases.has, _POSITIONS):
        for number in numbers[np.isfinite(readings.each_of(cases[item])).any(axis=0)][:1]:
            message = f"row {number} moves a gate, but its site is blank; fill it in, or delete it"
            raise Refused(message, sites.SITE.name, "missing")


def _compact(cases: Cases) -> Cases:
    """The numbers alone. Most never change at a site, and take no memory as a view of the first."""
    columns = {name: it for name, it in cases.columns.items() if it.dtype != object}
    for name, it in columns.items():
        if (it == it[:1]).all():
            columns[name] = np.broadcast_to(it[:1].copy(), it.shape)
    return replace(cases, columns=columns)


def _by_site(
    columns: Mapping[str, NDArray[Any]], count: int
) -> tuple[list[str | None], list[Rows]]:
    if sites.SITE.name not in columns or not count:
        return [None], [np.arange(count)]
    written = sites.factorised(columns[sites.SITE.name])
    order = np.argsort(written.codes.astype(np.min_scalar_type(len(written.values))), kind="stable")
    rows = np.split(order, np.cumsum(np.bincount(written.codes))[:-1])
    if len(rows) > MOST_SITES:
        message = f"the record has over {MOST_SITES:,} sites; split it, or give columns=site:"
        raise Refused(message, sites.SITE.name, "too_large")
    return list(written.values), rows


def _with_lost(cases: Cases, faults: Sequence[Fault]) -> Cases:
    """A cell that cannot be read is a lost reading, and no silence of its sensor."""
    for item in filter(cases.has, (*readings.SENSORS, OPEN_SHARE, OPEN_SHARES)) if faults else ():
        values = cases[item].copy()
        for place, each in enumerate(readings.each_of(values), 1):
            names = [item.name]
            if item in _POSITIONS:
                stems = (g.OPENING.name, OPEN_SHARE.name)
                names += [f"{it}_{place}" if values.ndim > 1 else it for it in stems]
            for fault in (it for it in faults if it.field is None or it.field in names):
                each[fault.rows] = np.inf
        cases = cases.with_column(item, values)
    return cases


def _check_repeats(cases: Cases, moments: Column, flows: Column, in_time: Rows) -> None:
    rows = in_time[cases.answerable()[in_time]]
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
        *DISCHARGE.options,
        times.TIMEZONE,
        times.DATE_ORDER,
        times.CLOCK_ZONE,
        times.TIME_FORMAT,
        OPENINGS_LOGGED,
    ),
    tagged=True,
    compute=_compute,
    example=_EXAMPLE,
)
