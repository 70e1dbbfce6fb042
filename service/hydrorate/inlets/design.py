"""A routed street, and what `route` and `layout` give of it besides its table."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from importlib import import_module
from typing import TYPE_CHECKING, Any

from numpy.typing import NDArray

from hydrorate.engine.answer import Answer
from hydrorate.engine.failures import Failures
from hydrorate.engine.jobs import Outcome
from hydrorate.engine.options import Options
from hydrorate.inlets.glossary import INLET_ID
from hydrorate.inlets.route import ROUTE
from hydrorate.models.model import Model

if TYPE_CHECKING:
    from hydrorate.inlets.road.placed import Placed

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


@dataclass(frozen=True)
class Design:
    """`inputs` are `route`'s columns in `options.units`, as `evaluate` took them.

    `placed` is what `layout` knows and `route` does not, in SI.
    `stations` are the texts of a routed table's column of that name, if it has one.
    `title` is the project's.
    """

    inputs: Mapping[str, NDArray[Any]]
    answer: Answer
    options: Options
    placed: "Placed | None" = None
    stations: Sequence[str | None] = field(default_factory=list)
    title: Mapping[str, str] = field(default_factory=dict)

    @property
    def model(self) -> Model:
        model = self.answer.models.values[0]
        assert model
        return model

    def outcome(self, value: Any) -> Outcome:
        files = {name: partial(self._document, module) for name, module in _WRITERS.items()}
        answer, failures = self.answer, Failures(ROUTE.results)
        failures.add(answer, self.inputs[INLET_ID.name])
        counts = answer.verdicts.counts()
        return Outcome(value, answer.models_used(), counts, files, failures=failures)

    def _document(self, module: str) -> bytes:
        write: Callable[[Design], bytes] = import_module(module).write
        return write(self)
