"""Blocks of a table's rows in, result columns out, with a tally of what happened."""

from collections.abc import Callable

import polars as pl

from hydrorate.arrays import Rows
from hydrorate.engine.answer import Answer, frame_of
from hydrorate.engine.declaration import Calculation
from hydrorate.engine.evaluation import evaluate_in_blocks
from hydrorate.engine.failures import Failures
from hydrorate.engine.options import Options
from hydrorate.engine.verdicts import STATUSES
from hydrorate.models.model import Model
from hydrorate.models.registry import Registry
from hydrorate.tables.columns.checks import unapplied_notices
from hydrorate.tables.inputs import TableInputs
from hydrorate.tables.table import Block


class Batch:
    def __init__(
        self,
        inputs: TableInputs,
        calculation: Calculation,
        options: Options,
        registry: Registry,
        progress: Callable[[int], object],
    ) -> None:
        self.failures = Failures(calculation.results)
        self.counts = dict.fromkeys(STATUSES, 0)
        self.first_error: str | None = None
        self.models: dict[str, Model] = {}
        self._inputs, self._calculation, self._options = inputs, calculation, options
        self._registry, self._progress = registry, progress
        self._notices = unapplied_notices(inputs.unused, calculation)

    def results_of(self, block: Block) -> pl.DataFrame:
        columns, faults = self._inputs.read(block)
        answers = []
        for rows, answer in evaluate_in_blocks(
            self._calculation, columns, self._options, self._registry, faults, self._notices
        ):
            for status, count in answer.verdicts.counts().items():
                self.counts[status] += count
            self.models |= {it.id: it for it in answer.models_used()}
            self.failures.add(answer)
            self.first_error = self.first_error or first_error(answer, block.row_numbers[rows])
            answers.append(answer)
        self._progress(len(block))
        return frame_of(answers)


def first_error(answer: Answer, row_numbers: Rows) -> str | None:
    if not answer.verdicts.refused.any():
        return None
    row = int(answer.verdicts.refused.argmax())
    return f"row {row_numbers[row]}: {answer.verdicts.refusal(row)}"


def in_order(answer: Answer) -> Callable[[Block], pl.DataFrame]:
    """A whole table's results, for one block after another."""
    left = frame_of([answer])

    def results_of(block: Block) -> pl.DataFrame:
        nonlocal left
        results, left = left[: len(block)], left[len(block) :]
        return results

    return results_of
