"""The job `record`: the flow in each of a logger's rows, or the volume in each period."""

from typing import Any, NotRequired

from hydrorate.engine.declaration import NamedTable
from hydrorate.engine.descriptions import describe
from hydrorate.engine.evaluation import evaluate
from hydrorate.engine.jobs import Job, Outcome, Tally, Task
from hydrorate.engine.verdicts import STATUSES
from hydrorate.gates.record.flows import RECORD
from hydrorate.gates.record.names import COVERAGE, MAX_GAP, PERIOD, START, VOLUMES


def _run(task: Task) -> Outcome:
    # Imported here so that listing the jobs never waits for polars.
    from hydrorate.gates.record.periods import by_period

    table = task.table
    assert table is not None
    if dict(task.options.own).keys() & {PERIOD.name, MAX_GAP.name}:
        return by_period(table, task.options, task.registry)
    return Outcome(evaluate(RECORD, table.columns, task.options, task.registry, table.faults))


def _row_type() -> Any:
    """One type for a reading and for a period, since a generated call has one type of answer."""
    from hydrorate.engine import schemas

    fields = schemas.result_fields(RECORD, in_table=True)
    for it in RECORD.results:
        fields[it.name] = NotRequired[fields[it.name]]
    fields[START] = schemas.optional(str, "With `period`, its first day")
    fields |= {it.name: schemas.optional(float | None, describe(it)) for it in (*VOLUMES, COVERAGE)}
    return schemas.list_of(schemas.open_record_type("RadialGateRecordTableRow", fields))


_RESULTS = " ".join(f"`{it.name}`: {describe(it)}." for it in (*VOLUMES, COVERAGE))

RECORD_JOB = Job.over(
    NamedTable("readings", "A logger's record, with a time in each row", rows=RECORD),
    own_rows_with=(PERIOD, MAX_GAP),
    options=(*RECORD.options, PERIOD, MAX_GAP),
    details=f"With `period` the answer has a row per period instead, dated `{START}`. {_RESULTS}",
    tally=Tally("periods", STATUSES, "Rows"),
    run=_run,
    json_type=_row_type,
)
