"""The declarations and manifests in words, for OpenAPI, `--help` and docstrings."""

import math
from collections import defaultdict
from collections.abc import Iterator

from hydrorate.calculations.cases import bound_text, range_text, with_unit
from hydrorate.calculations.declaration import Calculation, Input, Result
from hydrorate.calculations.glossary import Quantity
from hydrorate.models.manifest import Range
from hydrorate.models.registry import Registry


def describe(item: Input | Result) -> str:
    """What a name means, with its units."""
    if isinstance(item, Quantity) and item.dimension.si.symbol:
        return f"{item.description} ({item.dimension.si.symbol} or {item.dimension.us.symbol})"
    return item.description


def describe_input(calculation: Calculation, item: Input) -> str:
    default = calculation.defaults.get(item.name)
    return describe(item) if default is None else f"{describe(item)}. Default: {default:g}"


def describe_needs(calculation: Calculation) -> str:
    return " ".join(f"Give {need}." for need in calculation.either)


def describe_ranges(calculation: Calculation, item: Input, registry: Registry) -> Iterator[str]:
    """An input's physical limit, then the models' tested ranges, one sentence each."""
    if not isinstance(item, Quantity):
        return
    limits, dimension = item.limits, item.dimension
    if limits.high < math.inf and limits.low > 0:
        yield f"Possible: {_in_both_systems(item, (limits.low, limits.high))}."
    elif limits.high < math.inf:
        units = dict.fromkeys((dimension.si, dimension.us))
        most = (with_unit(bound_text(limits.high, unit, upper=True), unit) for unit in units)
        yield f"At most {' or '.join(most)}."
    if calculation.only_default_model:
        return
    models_by_range: dict[str, dict[str, None]] = defaultdict(dict)
    for model in registry.of(calculation.structure):
        for name, part in model.manifest.parts.items():
            if item.name in part.ranges:
                scope = f" in {name} flow" if calculation.structure == "radial-gate" else ""
                models_by_range[_in_both_systems(item, part.ranges[item.name]) + scope][
                    model.id
                ] = None
    for span, models in models_by_range.items():
        yield f"Tested: {span}, for {', '.join(models)}."


def _in_both_systems(quantity: Quantity, bounds: Range) -> str:
    units = dict.fromkeys((quantity.dimension.si, quantity.dimension.us))
    return " or ".join(range_text(bounds, unit) for unit in units)
