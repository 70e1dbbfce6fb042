"""The job `record`: the flow in each of a logger's rows, or the volume in each period."""

from functools import partial
from typing import Any, NotRequired

from hydrorate.engine.declaration import NamedTable, ResultTable, Tally
from hydrorate.engine.descriptions import describe
from hydrorate.engine.jobs import Job, Outcome, Task
from hydrorate.engine.verdicts import STATUSES
from hydrorate.errors import Refused
from hydrorate.gates import glossary as g
from hydrorate.gates.record.flows import RECORD, Record
from hydrorate.gates.record.names import (
    AFTER_GAP,
    CLOCK,
    COVERAGE,
    HYDROGRAPH,
    MAX_GAP,
    MOMENT,
    PERIOD,
    START,
    VOLUME_UNIT,
    VOLUMES,
    YEAR_START,
)
from hydrorate.gates.sites import SITE

_OF_PERIODS = (PERIOD, MAX_GAP, YEAR_START)
_RESULT_TABLES = (
    ResultTable("record", "A row for each reading, or with `period` for each site and period"),
    ResultTable(
        HYDROGRAPH,
        "With `period`, each site's readings in time, thinned for drawing but for peaks and gaps",
        (SITE, CLOCK, MOMENT, g.DISCHARGE, g.Q_LO, g.Q_HI, AFTER_GAP),
    ),
)


def _run(task: Task) -> Outcome:
    # Imported here so that listing the jobs never waits for polars.
    from hydrorate.gates.record.periods import by_period

    table = task.table
    assert table is not None
    if task.options[PERIOD]:
        return by_period(table, task.options, task.registry)
    if dict(task.options.own).keys() & {MAX_GAP.name, YEAR_START.name}:
        _ask_for_period("max_gap and year_start are for volumes")
    unasked = partial(_ask_for_period, "the hydrograph goes with the volumes")
    return Outcome(Record(table, task.options).answer(task.registry), tables={HYDROGRAPH: unasked})


def _ask_for_period(why: str) -> None:
    ways_on = [{PERIOD.name: it} for it in PERIOD.values]
    raise Refused(f"{why}; give period", PERIOD.name, "missing", None, ways_on)


def _row_type() -> Any:
    """One type for a reading and for a period, since a generated call has one type of answer."""
    from hydrorate.engine import schemas

    fields = schemas.result_fields(RECORD, in_table=True)
    for it in RECORD.results:
        fields[it.name] = NotRequired[fields[it.name]]
    fields[START] = schemas.optional(str, "With `period`, its first day")
    fields[VOLUME_UNIT] = schemas.optional(str, "With `period`, in words")
    fields |= {it.name: schemas.optional(float | None, describe(it)) for it in (*VOLUMES, COVERAGE)}
    return schemas.list_of(schemas.open_record_type("RadialGateRecordTableRow", fields))


_RESULTS = " ".join(f"`{it.name}`: {describe(it)}." for it in (*VOLUMES, COVERAGE))

RECORD_JOB = Job.over(
    NamedTable(
        "readings",
        "Rows with a time, and a column for each sensor or else a `tag` and a `value`",
        rows=RECORD,
    ),
    result_tables=_RESULT_TABLES,
    own_rows_with=_OF_PERIODS,
    options=(*RECORD.options, *_OF_PERIODS),
    details=f"With `period` the answer has a row per site and period, dated `{START}`. {_RESULTS}",
    tally=Tally("periods", STATUSES, "Rows"),
    run=_run,
    json_type=_row_type,
)
