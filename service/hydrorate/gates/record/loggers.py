"""A record's rows by site, and whether each name is a site's."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from hydrorate.arrays import Column, Rows, grouped
from hydrorate.engine.cases import Cases
from hydrorate.engine.jobs import InputTable
from hydrorate.errors import Refused
from hydrorate.gates.record.names import max_gap_of
from hydrorate.gates.record.readings import POSITIONS, each_sensor
from hydrorate.gates.record.sensors import silence_after
from hydrorate.gates.site_table import SITE, SITES, factorised, key_of_site, site_table

MOST_SITES = 2000


@dataclass(frozen=True)
class Logger:
    """One site's `rows` in the file's order, and those that have a time, oldest first.

    `name` is as first written. `steps` are the seconds between the upstream gauge's reports.
    """

    name: str | None
    rows: Rows
    in_time: Rows
    steps: Column


def by_site(table: InputTable) -> dict[str | None, Rows]:
    if SITE.name not in table.columns or not len(table.row_numbers):
        return {None: np.arange(len(table.row_numbers))}
    written = factorised(table.columns[SITE.name])
    if len(written.values) > MOST_SITES:
        message = f"the record has over {MOST_SITES:,} sites; split it, or give columns=site:"
        raise Refused(message, SITE.name, "too_large")
    return dict(zip(written.values, grouped(written.codes), strict=True))


def check_moves_are_placed(cases: Cases, loggers: Sequence[Logger], numbers: Rows) -> None:
    """A move logged under a blank or misspelt site would be missed at its own until the next.

    A name is a site's if `sites` lists it, or if its levels run on for longer than a silence,
    since the site that had lost them would then be in doubt. In a short record, half will do.
    """
    silence = silence_after(max((it.steps for it in loggers), key=len), max_gap_of(cases.options))
    runs = [
        np.bincount(np.cumsum(it.steps > silence), it.steps * (it.steps <= silence), 1).max()
        for it in loggers
    ]
    enough = min(silence, max(runs) / 2)
    listed = site_table(cases.options, cases.registry).numbers if cases.options[SITES] else {}
    for logger, run in zip(loggers, runs, strict=True):
        if logger.name and (run >= enough or key_of_site(logger.name) in listed):
            continue
        for _, positions in each_sensor(cases.subset(logger.rows), POSITIONS):
            for number in numbers[logger.rows[np.isfinite(positions)]][:1]:
                doubt = f"row {number} moves a gate, but its site"
                if logger.name is None:
                    raise Refused(
                        f"{doubt} is blank; fill it in, or delete it", SITE.name, "missing"
                    )
                raise Refused(
                    f"{doubt} {logger.name[:60]!r} has no run of levels, so may be another site "
                    "misspelt; correct the name, or list it in sites",
                    SITE.name,
                    "unknown_site",
                )
