"""Answering a request: one case, a batch of them, or a job."""

import json
import pkgutil
import tempfile
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING

import msgspec
import numpy as np

from hydrorate.engine.answer import Answer
from hydrorate.engine.declaration import Calculation
from hydrorate.engine.evaluation import choose_model, evaluate
from hydrorate.engine.jobs import Account, InputTable, Job, Outcome, Task
from hydrorate.engine.options import PREFIX, RESULT_UNITS
from hydrorate.errors import Refused
from hydrorate.models.registry import Registry
from hydrorate.running.options import FORMAT, RESULT_TABLE, added_options, media_type_of
from hydrorate.running.request import Request, on_disk, with_further_tables
from hydrorate.tables.request import BatchRequest

# polars is imported only where a table needs it, so that a single case never waits for it.
if TYPE_CHECKING:
    from hydrorate.tables.inputs import TableInputs


@dataclass(frozen=True, kw_only=True)
class Summary(Outcome):
    """An outcome that has been written. Its `counts` are of `things`, such as rows, by status."""

    format: str
    media_type: str
    things: str = "rows"
    account: Account | None = None
    first_error: str | None = None


@dataclass(frozen=True)
class Ran:
    """`inputs` are those of the main table, if it was read from a file as a table."""

    task: Task
    outcome: Outcome
    account: Account | None
    batch: BatchRequest
    inputs: "TableInputs | None" = None


def answer(
    request: Request,
    target: Path,
    registry: Registry,
    progress: Callable[[int], object] = lambda _: None,
) -> Summary:
    """Write the answer to `target`, of which a refusal may leave part."""
    declared, main = request.declared, request.main
    if request.is_one_case:
        found = one_case(request, registry)
        target.write_text(f"{json.dumps(found.record(), indent=2)}\n", encoding="utf-8")
        return Summary(found, found.models_used(), format="json", media_type=media_type_of("json"))
    if isinstance(declared, Calculation) and not isinstance(main, InputTable | None):
        with on_disk(main) as source:
            return _answer_batch(declared, source, request, target, registry, progress)
    with running(request, registry) as ran:
        return _write(request, ran, target)


def as_bytes(request: Request, registry: Registry) -> bytes:
    with tempfile.TemporaryDirectory(prefix="hydrorate-") as scratch:
        answer(request, target := Path(scratch, "answer"), registry)
        return target.read_bytes()


def one_case(request: Request, registry: Registry) -> Answer:
    calculation, given = request.declared, request.given
    assert isinstance(calculation, Calculation)
    for name in (it.name for it in added_options(calculation)):
        if name in given and (name, given[name]) != (FORMAT, "json"):
            raise Refused(f"{name} is for a table, and this is one case", name, "conflict")
    calculation.check_system_is_clear(given, given.get("units"))
    batch, _ = with_further_tables(request)
    return evaluate(calculation, calculation.columns_of([batch.constants]), batch.options, registry)


def _answer_batch(
    calculation: Calculation,
    source: Path,
    request: Request,
    target: Path,
    registry: Registry,
    progress: Callable[[int], object],
) -> Summary:
    from hydrorate.running.batches import Batch
    from hydrorate.tables.batch import write_beside
    from hydrorate.tables.inputs import TableInputs

    told, accounts = with_further_tables(request)
    model = choose_model(calculation, told.options, registry)
    inputs = TableInputs(source, calculation, told)
    batch = Batch(inputs, calculation, told.options, registry, progress)
    format, media_type = write_beside(inputs, calculation, batch.results_of, target, told)
    inputs.check_whole()
    return Summary(
        None,
        [*batch.models.values()] or [model] if model else [],
        batch.counts,
        format=format,
        media_type=media_type,
        account=_together(inputs.account, accounts),
        failures=batch.failures,
        first_error=batch.first_error,
    )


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
        account = _together(table.account, accounts) if table else None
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
        notices = unapplied_notices(inputs.unused, declared)
        return Outcome(
            evaluate(declared, table.columns, task.options, task.registry, table.faults, notices)
        )
    except Refused as refusal:
        # A row whose cells have shifted can break anything, and is the cause to name.
        for fault in table.faults if table else ():
            if table and fault.code == "bad_row" and len(fault.rows):
                message = f"row {table.row_numbers[fault.rows[0]]}: {fault.messages[0]}"
                raise Refused(message, None, "bad_row") from refusal
        raise


def _write(request: Request, ran: Ran, target: Path) -> Summary:
    job, outcome, format = request.declared, ran.outcome, ran.task.format
    summary = Summary(
        **vars(outcome),
        format=format,
        media_type=media_type_of(format),
        things=job.tally.things if job.tally else "",
        account=ran.account,
    )
    if job.calculation and isinstance(outcome.value, Answer) and format not in outcome.files:
        return _write_beside(job.calculation, ran, target, summary)
    for name in request.given.keys() & {PREFIX.name, RESULT_UNITS.name}:
        message = f"{name} is for the results beside a table's rows, which this answer is not"
        raise Refused(message, name, "unsupported")
    if format in outcome.files:
        target.write_bytes(outcome.files[format]())
    elif isinstance(outcome.value, list):
        target.write_bytes(msgspec.json.format(msgspec.json.encode(outcome.value)) + b"\n")
    else:
        from hydrorate.tables.batch import write_frame

        write_frame(outcome.value, target, format)
    return summary


def _write_beside(rows: Calculation, ran: Ran, target: Path, summary: Summary) -> Summary:
    from hydrorate.running.batches import first_error, in_order
    from hydrorate.tables.batch import write_beside

    found: Answer = ran.outcome.value
    assert ran.inputs and ran.task.table
    format, media_type = write_beside(
        ran.inputs, rows, in_order(found), target, ran.batch, already_read=True
    )
    return replace(
        summary,
        format=format,
        media_type=media_type,
        models=found.models_used(),
        counts=found.verdicts.counts(),
        things="rows",
        first_error=first_error(found, ran.task.table.row_numbers),
    )


def _together(main: Account, further: Mapping[str, Account]) -> Account:
    for name, account in further.items():
        main = main.with_table(name, account)
    return main
