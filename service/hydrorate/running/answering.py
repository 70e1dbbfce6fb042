"""Writing a request's answer to a file: beside a table's rows, or in a form of its own."""

import json
import tempfile
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING

import msgspec

from hydrorate.arrays import Rows
from hydrorate.engine.answer import Answer, frame_of
from hydrorate.engine.declaration import Calculation
from hydrorate.engine.evaluation import choose_model, evaluate_in_blocks
from hydrorate.engine.failures import Failures
from hydrorate.engine.jobs import Account, InputTable
from hydrorate.engine.options import PREFIX, RESULT_UNITS
from hydrorate.engine.verdicts import STATUSES
from hydrorate.errors import Refused
from hydrorate.models.model import Model
from hydrorate.models.registry import Registry
from hydrorate.running.options import media_type_of
from hydrorate.running.outcomes import Ran, one_case, running
from hydrorate.running.request import Request, on_disk, with_further_tables

# polars is imported only where a table needs it, so that a single case never waits for it.
if TYPE_CHECKING:
    import polars as pl

    from hydrorate.tables.table import Block


@dataclass
class Summary:
    """What a door says beside an answer. `counts` are of `things`, such as rows, by status."""

    account: Account | None
    failures: Failures
    lines: Sequence[str] = ()
    figures: Mapping[str, float] = field(default_factory=dict)
    format: str = ""
    media_type: str = ""
    models: Sequence[Model] = ()
    things: str = "rows"
    counts: Mapping[str, int] = field(default_factory=lambda: dict.fromkeys(STATUSES, 0))
    first_error: str | None = None

    def count(self, found: Answer, row_numbers: Rows) -> None:
        verdicts = found.verdicts
        self.counts = {it: self.counts[it] + more for it, more in verdicts.counts().items()}
        self.models = [*dict.fromkeys((*self.models, *found.models_used()))]
        if not self.first_error and verdicts.refused.any():
            row = int(verdicts.refused.argmax())
            self.first_error = f"row {row_numbers[row]}: {verdicts.refusal(row)}"


def answer(
    request: Request,
    target: Path,
    registry: Registry,
    progress: Callable[[int], object] = lambda _: None,
) -> Summary:
    """Write a table's or a job's answer to `target`, of which a refusal may leave part."""
    declared, main = request.declared, request.main
    if isinstance(declared, Calculation) and not isinstance(main, InputTable | None):
        with on_disk(main) as source:
            return _answer_batch(declared, source, request, target, registry, progress)
    with running(request, registry) as ran:
        return _write(request, ran, target)


def as_bytes(request: Request, registry: Registry) -> bytes:
    if request.is_one_case:
        return f"{json.dumps(one_case(request, registry).record(), indent=2)}\n".encode()
    with tempfile.TemporaryDirectory(prefix="hydrorate-") as scratch:
        answer(request, target := Path(scratch, "answer"), registry)
        return target.read_bytes()


def _answer_batch(
    calculation: Calculation,
    source: Path,
    request: Request,
    target: Path,
    registry: Registry,
    progress: Callable[[int], object],
) -> Summary:
    """A block of rows at a time, so that a table of any length fits in memory."""
    from hydrorate.tables.batch import write_beside
    from hydrorate.tables.columns.checks import unapplied_notices
    from hydrorate.tables.inputs import TableInputs

    told, accounts = with_further_tables(request)
    model = choose_model(calculation, told.options, registry)
    inputs = TableInputs(source, calculation, told)
    options = told.options.noting(unapplied_notices(inputs.unused, calculation))
    summary = Summary(inputs.account.with_tables(accounts), Failures(calculation.results))

    def results_of(block: "Block") -> "pl.DataFrame":
        (columns, faults), answers = inputs.read(block), []
        for rows, found in evaluate_in_blocks(calculation, columns, options, registry, faults):
            summary.count(found, block.row_numbers[rows])
            summary.failures.add(found)
            answers.append(found)
        progress(len(block))
        return frame_of(answers)

    summary.format, summary.media_type = write_beside(inputs, calculation, results_of, target, told)
    inputs.check_whole()
    summary.models = summary.models or ([model] if model else [])
    return summary


def _write(request: Request, ran: Ran, target: Path) -> Summary:
    job, outcome, format = request.declared, ran.outcome, ran.task.format
    summary = Summary(ran.account, outcome.failures, outcome.lines, outcome.figures)
    if isinstance(found := outcome.value, Answer) and format not in outcome.files:
        from hydrorate.tables.batch import write_beside

        assert job.calculation and ran.inputs and ran.task.table
        summary.count(found, ran.task.table.row_numbers)
        summary.format, summary.media_type = write_beside(
            ran.inputs, job.calculation, _in_order(found), target, ran.batch, already_read=True
        )
        return summary
    for name in request.given.keys() & {PREFIX.name, RESULT_UNITS.name}:
        message = f"{name} is for the results beside a table's rows, which this answer is not"
        raise Refused(message, name, "unsupported")
    if format in outcome.files:
        target.write_bytes(outcome.files[format]())
    elif isinstance(found, list):
        target.write_bytes(msgspec.json.format(msgspec.json.encode(found)) + b"\n")
    else:
        from hydrorate.tables.batch import write_frame

        write_frame(found, target, format)
    summary.format, summary.media_type = format, media_type_of(format)
    summary.models, summary.counts = outcome.models, outcome.counts
    summary.things = job.tally.things if job.tally else ""
    return summary


def _in_order(whole: Answer) -> "Callable[[Block], pl.DataFrame]":
    """A whole table's results, for one block after another."""
    left = frame_of([whole])

    def results_of(block: "Block") -> "pl.DataFrame":
        nonlocal left
        results, left = left[: len(block)], left[len(block) :]
        return results

    return results_of
