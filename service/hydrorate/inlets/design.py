"""A routed street, with all that its computation sheet and its SWMM model are made from."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from numpy.typing import NDArray

from hydrorate.engine.answer import Answer
from hydrorate.engine.options import Options
from hydrorate.models.model import Model

if TYPE_CHECKING:
    from hydrorate.inlets.road.placed import Placed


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
