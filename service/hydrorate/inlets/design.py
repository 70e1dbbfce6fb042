"""A routed street, with all that its computation sheet and its SWMM model are made from."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from numpy.typing import NDArray

from hydrorate.arrays import Column, Rows
from hydrorate.engine.answer import Answer
from hydrorate.engine.options import Options
from hydrorate.hydraulics.profile import Profile
from hydrorate.models.model import Model


class Trace(NamedTuple):
    """The water along a road, in SI, by rising station. A station comes twice where it jumps.

    `sections` are rows of the road's table. `inlets` are the rows of the inlets that the water
    there reaches, or has last passed; -1 on a run that has none.
    """

    stations: Column
    elevations: Column
    spreads: Column
    depths: Column
    velocities: Column
    sections: Rows
    inlets: Rows


@dataclass(frozen=True)
class Alignment:
    """What `layout` knows and `route` does not, in the caller's units unless said otherwise.

    `profile` is in SI, as is `allowed`, the `max_spread` of each of the trace's `sections`.
    `leaving` are the flows at the road's two ends, and `given` is its table, with its constants.
    """

    stations: Column
    elevations: Column
    roles: Sequence[str]
    leaving: tuple[float, float]
    given: Mapping[str, NDArray[Any]]
    parameters: Mapping[str, Any]
    trace: Callable[[], Trace]
    profile: Profile
    allowed: Column


@dataclass(frozen=True)
class Design:
    """`inputs` are `route`'s columns in `options.units`, as `evaluate` took them.

    `stations` are the texts of a routed table's column of that name, if it has one.
    `title` is the project's.
    """

    inputs: Mapping[str, NDArray[Any]]
    answer: Answer
    options: Options
    alignment: Alignment | None = None
    stations: Sequence[str | None] = field(default_factory=list)
    title: Mapping[str, str] = field(default_factory=dict)

    @property
    def model(self) -> Model:
        model = self.answer.models.values[0]
        assert model
        return model
