"""Whether one case is plainly inside its model's ranges, told without evaluating it."""

from collections.abc import Mapping
from typing import Any, get_args

from hydrorate.engine.declaration import Calculation
from hydrorate.engine.options import EXTRAPOLATE, MODEL, UNITS
from hydrorate.engine.quantities import Quantity
from hydrorate.engine.units import Units
from hydrorate.models.manifest import Range
from hydrorate.models.model import Model
from hydrorate.models.registry import Registry


class RangeScreen:
    """Has no verdict or wording of its own: what it does not pass is for `evaluate` to judge.

    It sees only what was given. A value derived from that, such as the depth of a flow, meets its
    range when the case is evaluated.
    """

    def __init__(self, calculation: Calculation, registry: Registry) -> None:
        self._default = calculation.default_model
        self._boxes = {
            (model.id, units): _common_ranges(calculation, model, units)
            for model in registry.of(calculation.structure)
            for units in get_args(Units)
        }

    def passes(self, given: Mapping[str, Any]) -> bool:
        """`given` are well-typed inputs and options, or None."""
        if given.get(EXTRAPOLATE.name):
            return True
        key = given.get(MODEL.name) or self._default, given.get(UNITS.name) or UNITS.default
        if key not in self._boxes:
            return False
        for name, (low, high) in self._boxes[key].items():
            if (value := given.get(name)) is not None and not low <= value <= high:
                return False
        return True


def _common_ranges(calculation: Calculation, model: Model, units: Units) -> dict[str, Range]:
    """What all of the model's parts take, in `units`."""
    common: dict[str, Range] = {}
    for part in model.manifest.parts.values():
        for name, bounds in part.ranges.items():
            if isinstance(item := calculation.inputs.get(name), Quantity):
                low, high = (bound / item.dimension.unit(units).in_si for bound in bounds)
                least, most = common.get(name, (low, high))
                common[name] = max(low, least), min(high, most)
    return common
