"""Blocks of cells in, result columns out, with a tally of what happened."""

from collections.abc import Callable
from typing import Any

import polars as pl

from hydrorate.calculations.inlets.glossary import INLET_ID
from hydrorate.engine.answer import frame_of
from hydrorate.engine.declaration import Calculation
from hydrorate.engine.evaluation import evaluate_in_blocks
from hydrorate.engine.failures import Failures
from hydrorate.engine.verdicts import STATUSES
from hydrorate.errors import Refused
from hydrorate.models.registry import Registry
from hydrorate.tables.headers.checks import unapplied_notices
from hydrorate.tables.inputs import TableInputs
from hydrorate.tables.request import BatchRequest
from hydrorate.tables.results import in_other_units, no_results, placement_of
from hydrorate.tables.table import Answered, Block, by_position


class TableAnswerer:
    def __init__(
        self,
        inputs: TableInputs,
        calculation: Calculation,
        request: BatchRequest,
        registry: Registry,
        progress: Callable[[int], object] | None,
    ) -> None:
        self.placement, self._order = placement_of(
            calculation, inputs.table.headers, inputs.sources, inputs.earlier, request.prefix
        )
        self.failures = Failures(calculation.results)
        self.counts = dict.fromkeys(STATUSES, 0)
        self.first_error: str | None = None
        self.digests: set[str] = set()
        self._inputs = inputs
        self._result_units = request.result_units or request.options.units
        self._calculation = calculation
        self._options = request.options
        self._registry = registry
        self._progress = progress
        self._notices = unapplied_notices(inputs.unused, calculation)
        self._done = 0
        self._whole = self._whole_results(inputs.whole()) if calculation.whole_table else None

    def answer(self, block: Block) -> Answered:
        if self._whole is None:
            results = self._results(block)
        else:
            results = self._whole.slice(self._done, len(block))
        self._done += len(block)
        if self._progress:
            self._progress(len(block))
        return Answered(block, by_position(results[name] for name in self._order))

    def _whole_results(self, whole: Block) -> pl.DataFrame:
        try:
            return self._results(whole)
        except Refused as refusal:
            # A row whose cells have shifted breaks the links, and is the cause to name.
            for index, fault in whole.faults.items():
                message = f"row {whole.row_numbers[index]}: {fault}"
                raise Refused(message, None, "bad_row") from refusal
            raise

    def _results(self, block: Block) -> pl.DataFrame:
        if not len(block):
            return no_results(self._calculation)
        columns, faults = self._inputs.read(block)
        answers = []
        for rows_at, answer in evaluate_in_blocks(
            self._calculation, columns, self._options, self._registry, faults, self._notices
        ):
            for status, rows in answer.verdicts.counts().items():
                self.counts[status] += rows
            self.digests.update(model.digest for model in answer.models_used())
            ids: Any = columns[INLET_ID.name][rows_at] if INLET_ID.name in columns else ()
            self.failures.add(answer, ids)
            answers.append(answer)
        results = frame_of(answers)
        if self._result_units != self._options.units:
            results = in_other_units(
                results, self._calculation, self._options.units, self._result_units
            )
        if self.counts["error"] and self.first_error is None:
            row = (results["status"] == "error").arg_true()[0]
            self.first_error = f"row {block.row_numbers[row]}: {results['message'][row]}"
        return results
