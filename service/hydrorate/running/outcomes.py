"""Working out a request whole: one case, or a job."""

import pkgutil
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from hydrorate.engine.answer import Answer
from hydrorate.engine.declaration import Calculation
from hydrorate.engine.evaluation import choose_model, evaluate
from hydrorate.engine.jobs import Account, InputTable, Job, Outcome, Task
from hydrorate.errors import Refused
from hydrorate.models.registry import Registry
from hydrorate.running.options import FORMAT, RESULT_TABLE, added_options
from hydrorate.running.request import Request, on_disk, with_further_tables
from hydrorate.tables.request import BatchRequest

# polars is imported only where a table needs it, so that a single case never waits for it.
if TYPE_CHECKING:
    from hydrorate.tables.inputs import TableInputs


@dataclass(frozen=True)
class Ran:
    """`inputs` are those of the main table, if it was read from a file as a table."""

    task: Task
    outcome: Outcome
    account: Account | None
    batch: BatchRequest
    inputs: "TableInputs | None" = None


def one_case(request: Request, registry: Registry) -> Answer:
    calculation, given = request.declared, request.given
    assert isinstance(calculation, Calculation)
    for name in (it.name for it in added_options(calculation)):
        if name in given and (name, given[name]) != (FORMAT, "json"):
            raise Refused(f"{name} is for a table, and this is one case", name, "conflict")
    calculation.check_system_is_clear(given, given.get("units"))
    batch, _ = with_further_tables(request)
    return evaluate(calculation, calculation.columns_of([batch.constants]), batch.options, registry)


@contextmanager
def running(request: Request, registry: Registry) -> Iterator[Ran]:
    """A job's outcome, or a calculation's of a whole table, while their files still stand."""
    declared, given, main = request.declared, request.given, request.main
    batch, accounts = with_further_tables(request)
    choose_model(declared, batch.options, registry)
    if declared.table and main is None:
        raise Refused(
            f"the table {declared.table.name} is required", declared.table.name, "missing"
        )
    rows = declared.rows.inputs if declared.rows else {}
    own = {name: it for name, it in batch.constants.items() if name not in rows}
    batch = replace(
        batch, constants={name: it for name, it in batch.constants.items() if name in rows}
    )
    with nullcontext(None) if isinstance(main, InputTable | None) else on_disk(main) as upload:
        table, inputs = main if isinstance(main, InputTable) else None, None
        if upload and declared.rows:
            table, inputs = _read_main(request, upload, batch)
        if inputs is None:
            # A table's own checks tell whether a value in feet leaves anything in doubt.
            declared.check_system_is_clear(given, given.get("units"))
        if not declared.rows:
            declared.require(own, batch.options)
        formats = declared.formats or ("json",)
        format = given.get(FORMAT) or (table and table.format in formats and table.format)
        task = Task(
            own, batch.options, format or formats[0], registry, upload, table, request.title
        )
        outcome = _outcome(request, task, inputs)
        if other := outcome.tables.get(given.get(RESULT_TABLE, "")):
            outcome = replace(outcome, value=other())
        account = table.account.with_tables(accounts) if table else None
        yield Ran(task, outcome, account, batch, inputs)


def _read_main(
    request: Request, file: Path, batch: BatchRequest
) -> "tuple[InputTable, TableInputs | None]":
    from hydrorate.tables.inputs import TableInputs

    table = request.declared.table
    assert table and table.rows
    request.limits.check_bytes(file.stat().st_size, "the file")
    columns = pkgutil.resolve_name(table.reader)(file, batch) if table.reader else None
    if columns is None:
        inputs = TableInputs(file, table.rows, batch)
        return inputs.read_whole(), inputs
    for name in request.given.keys() & {*columns, "columns", "ignore", "header_row"}:
        raise Refused(f"{name} cannot be given with this kind of file", name, "conflict")
    count = len(next(iter(columns.values())))
    constants = table.rows.columns_of([batch.constants])
    columns = {name: one.repeat(count, axis=0) for name, one in constants.items()} | dict(columns)
    return InputTable(columns, (), np.arange(count) + 1, "csv"), None


def _outcome(request: Request, task: Task, inputs: "TableInputs | None") -> Outcome:
    declared, table = request.declared, task.table
    try:
        if isinstance(declared, Job):
            return declared.run(task)
        from hydrorate.tables.columns.checks import unapplied_notices

        assert table and inputs
        options = task.options.noting(unapplied_notices(inputs.unused, declared))
        return Outcome(evaluate(declared, table.columns, options, task.registry, table.faults))
    except Refused as refusal:
        # A row whose cells have shifted can break anything, and is the cause to name.
        for fault in table.faults if table else ():
            if table and fault.code == "bad_row" and len(fault.rows):
                message = f"row {table.row_numbers[fault.rows[0]]}: {fault.messages[0]}"
                raise Refused(message, None, "bad_row") from refusal
        raise
