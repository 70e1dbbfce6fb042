"""The job `record`: the flow in each of a logger's rows, or the volume in each period."""

from typing import Any, NotRequired

from hydrorate.engine.declaration import NamedTable
from hydrorate.engine.descriptions import describe
from hydrorate.engine.jobs import Job, Outcome, Tally, Task
from hydrorate.engine.verdicts import STATUSES
from hydrorate.gates.record.flows import RECORD, Record
from hydrorate.gates.record.names import (
    COVERAGE,
    MAX_GAP,
    PERIOD,
    START,
    VOLUME_UNIT,
    VOLUMES,
    YEAR_START,
)

_OF_PERIODS = (PERIOD, MAX_GAP, YEAR_START)


def _run(task: Task) -> Outcome:
    # Imported here so that listing the jobs never waits for polars.
    from hydrorate.gates.record.periods import by_period

    table = task.table
    assert table is not None
    if dict(task.options.own).keys() & {it.name for it in _OF_PERIODS}:
        return by_period(table, task.options, task.registry)
    return Outcome(Record(table, task.options).answer(task.registry))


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
    own_rows_with=_OF_PERIODS,
    options=(*RECORD.options, *_OF_PERIODS),
    details=f"With `period` the answer has a row per site and period, dated `{START}`. {_RESULTS}",
    tally=Tally("periods", STATUSES, "Rows"),
    run=_run,
    json_type=_row_type,
)
