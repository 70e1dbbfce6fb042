"""What `route` and `layout` give of a designed street besides its table."""

from collections.abc import Callable
from functools import partial
from importlib import import_module
from typing import Any

from hydrorate.engine.failures import Failures
from hydrorate.engine.jobs import Outcome
from hydrorate.inlets.design import Design
from hydrorate.inlets.glossary import INLET_ID
from hydrorate.inlets.route import ROUTE

# The module whose `write` makes each, imported only when it is asked for.
_WRITERS = {
    "sheet": "hydrorate.inlets.sheet.workbook",
    "html": "hydrorate.inlets.sheet.page",
    "inp": "hydrorate.inlets.swmm.export",
}
FORMATS = tuple(_WRITERS)
IN_WORDS = (
    "The formats `sheet` and `html` are HEC-22's computation sheet, as a workbook and as a page, "
    "and `inp` is a SWMM model."
)


def _document(module: str, design: Design) -> bytes:
    write: Callable[[Design], bytes] = import_module(module).write
    return write(design)


def outcome_of(design: Design, value: Any) -> Outcome:
    files = {name: partial(_document, module, design) for name, module in _WRITERS.items()}
    answer, failures = design.answer, Failures(ROUTE.results)
    failures.add(answer, design.inputs[INLET_ID.name])
    return Outcome(value, answer.models_used(), answer.verdicts.counts(), files, failures=failures)
