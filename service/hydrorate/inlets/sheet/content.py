"""All that is on a sheet, whichever way it is rendered."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import UTC, date, datetime
from importlib.metadata import version

import numpy as np

from hydrorate.errors import Refused
from hydrorate.inlets.design import Design
from hydrorate.inlets.road.street import MOST_INLETS
from hydrorate.inlets.sheet import computation
from hydrorate.inlets.sheet.inlets import Inlets
from hydrorate.inlets.sheet.inputs import input_tables
from hydrorate.inlets.sheet.method import method
from hydrorate.inlets.sheet.totals import totals
from hydrorate.tables.printed.table import Table

MOST_ROWS = MOST_INLETS


@dataclass(frozen=True)
class Sheet:
    """`origin` names the program, the model and the day. `findings` are the outcome in words."""

    title: str
    origin: str
    day: date
    findings: Sequence[str]
    tables: Sequence[Table]
    inlets: Inlets


def sheet_of(design: Design) -> Sheet:
    given = design.alignment.given if design.alignment else design.inputs
    if max(map(len, given.values())) > MOST_ROWS:
        message = f"a sheet holds a table of at most {MOST_ROWS:,} rows; split it, or ask for CSV"
        raise Refused(message, "format", "too_large")
    inlets, model, day = Inlets(design), design.model, datetime.now(UTC).date()
    with np.errstate(all="ignore"):
        tables = [
            computation.computation(inlets),
            totals(inlets),
            computation.checks(inlets),
            *([computation.check_storm_table(inlets)] if inlets.has_check_storm else []),
            *input_tables(inlets),
            method(inlets, model),
        ]
    origin = (
        f"hydrorate {version('hydrorate')}, curb-inlet {'layout' if inlets.road else 'route'}, "
        f"model {model.id}, {inlets.units.upper()} units, {day} (UTC)"
    )
    return Sheet("Inlet spacing computation", origin, day, list(_findings(inlets)), tables, inlets)


def _findings(inlets: Inlets) -> Iterator[str]:
    if not len(inlets):
        yield "The road needs no inlet." if inlets.road else "The table has no inlet."
        return
    counts = inlets.design.answer.verdicts.counts()
    statuses = ", ".join(f"{count} {status}" for status, count in counts.items() if count)
    yield f"Inlets: {len(inlets)} ({statuses})."
    yield _verdict(inlets, "Spread in the design storm", "spread_ok")
    if inlets.has_check_storm:
        yield _verdict(inlets, "Check storm", "check_ok")


def _verdict(inlets: Inlets, subject: str, name: str) -> str:
    verdicts, words = inlets.results[name].tolist(), computation.VERDICTS
    parts = (f"{verdicts.count(key)} {it}" for key, it in words.items() if key in verdicts)
    return f"{subject}: {', '.join(parts)}."
