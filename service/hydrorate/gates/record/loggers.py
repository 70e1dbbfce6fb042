"""A record's rows by site, and whether each name is a site's."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from hydrorate.arrays import Column, Rows, grouped
from hydrorate.engine.cases import Cases
from hydrorate.engine.jobs import InputTable
from hydrorate.engine.options import Options
from hydrorate.errors import Refused
from hydrorate.gates import glossary as g
from hydrorate.gates.record.names import max_gap_of
from hydrorate.gates.record.readings import POSITIONS, each_sensor
from hydrorate.gates.record.sensors import silence_after
from hydrorate.gates.site_table import SITE, SITES, factorised, key_of_site, site_table

if TYPE_CHECKING:
    from hydrorate.tables.times.timeline import Timeline

MOST_SITES = 2000


@dataclass(frozen=True)
class Logger:
    """One site's rows. `name` is as first written.

    `in_time` are the rows that have a time, oldest first, and `moments` are those times.
    `gauged` are the times of the upstream gauge's reports.
    """

    name: str | None
    timeline: "Timeline"
    in_time: Rows
    moments: Column
    gauged: Column

    @property
    def steps(self) -> Column:
        """The seconds between the gauge's reports."""
        steps = np.diff(self.gauged)
        return steps[steps > 0]


def loggers_of(table: InputTable, options: Options, *, apart: bool) -> list[Logger]:
    """Sensors that report `apart` leave each other's cells blank."""
    # Imported here so that the other calculations never wait for polars.
    from hydrorate.tables.times.timeline import timelines_of

    sites, loggers = _by_site(table), []
    gauges = table.columns.keys() & {g.UPSTREAM_DEPTH.name, g.UPSTREAM_LEVEL.name}
    gauged = np.any([~np.isnan(table.columns[it]) for it in gauges], axis=0) | (not apart)
    for name, line in zip(sites, timelines_of(table.columns, options, sites.values()), strict=True):
        rows, moments = line.rows[line.timed], line.moments[line.timed]
        loggers.append(Logger(name, line, rows, moments, moments[gauged[rows]]))
    return loggers


def _by_site(table: InputTable) -> dict[str | None, Rows]:
    if SITE.name not in table.columns or not len(table.row_numbers):
        return {None: np.arange(len(table.row_numbers))}
    written = factorised(table.columns[SITE.name])
    if len(written.values) > MOST_SITES:
        message = f"the record has over {MOST_SITES:,} sites; split it, or give columns=site:"
        raise Refused(message, SITE.name, "too_large")
    return dict(zip(written.values, grouped(written.codes), strict=True))


def unlisted(cases: Cases, loggers: Sequence[Logger]) -> list[Logger]:
    """Those that `sites` does not vouch for, whose name may be another's misspelt."""
    if len(loggers) == 1:
        return []
    listed = site_table(cases.options, cases.registry).numbers if cases.options[SITES] else {}
    return [it for it in loggers if key_of_site(it.name) not in listed]


def check_moves_are_placed(
    cases: Cases, doubted: Sequence[Logger], loggers: Sequence[Logger], numbers: Rows
) -> None:
    """A move logged under a blank or misspelt site would be missed at its own until the next.

    A move is safe beside a run of its gauge that outlasts a silence, since a site that had lost
    that run would be in doubt. In a short record, half the longest run will do. A name with half
    as much of such runs as any has is a site's.
    """
    silence = silence_after(max((it.steps for it in loggers), key=len), max_gap_of(cases.options))
    runs = {it.name: _runs(it.gauged, silence) for it in loggers}
    enough = min(silence, max(np.diff(it).max(initial=0) for it in runs.values()) / 2)
    runs = {name: it[np.diff(it)[:, 0] >= enough] for name, it in runs.items()}
    most = max(np.diff(it).sum() for it in runs.values())
    for logger in doubted:
        own, rows = runs[logger.name], logger.timeline.rows
        if logger.name and np.diff(own).sum() >= most / 2:
            continue
        if logger.name:
            begun = (own[:, 0] - silence).searchsorted(logger.moments, "right")
            ended = (own[:, 1] + silence).searchsorted(logger.moments)
            rows = np.setdiff1d(rows, logger.in_time[begun > ended])
        moves = [np.isfinite(it) for _, it in each_sensor(cases.subset(rows), POSITIONS)]
        for number in numbers[rows[np.any(moves, axis=0)]][:1]:
            doubt = f"row {number} moves a gate, but its site"
            if logger.name is None:
                raise Refused(f"{doubt} is blank; fill it in, or delete it", SITE.name, "missing")
            raise Refused(
                f"{doubt} {logger.name[:60]!r} has no run of levels then, so may be another site "
                "misspelt; correct the name, or list it in sites",
                SITE.name,
                "unknown_site",
            )


def _runs(times: Column, silence: float) -> Column:
    """A row for each stretch with no silence: its first time and its last."""
    firsts, lasts = np.diff(times, prepend=-np.inf), np.diff(times, append=np.inf)
    return np.column_stack([times[firsts > silence], times[lasts > silence]])
