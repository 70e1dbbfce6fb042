"""The declarations and manifests in words, for OpenAPI, `--help` and docstrings."""

import math
from collections import defaultdict
from collections.abc import Iterator

from hydrorate.calculations.cases import most_text, range_text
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


def describe_limits(quantity: Quantity) -> str:
    """A sentence on the quantity's physical limits, or nothing if it has no upper one."""
    limits = quantity.limits
    if limits.high == math.inf:
        return ""
    if limits.low > 0:
        return f"Possible: {_in_both_systems(quantity, (limits.low, limits.high))}."
    units = dict.fromkeys((quantity.dimension.si, quantity.dimension.us))
    return f"At most {' or '.join(most_text(limits.high, unit) for unit in units)}."


def describe_ranges(calculation: Calculation, item: Quantity, registry: Registry) -> Iterator[str]:
    """A sentence for each range in which models were tested."""
    if calculation.only_default_model:
        return
    models_by_range: dict[str, list[str]] = defaultdict(list)
    for model in registry.of(calculation.structure):
        for name, part in model.manifest.parts.items():
            if item.name in part.ranges:
                scope = f" in {name} flow" if calculation.structure == "radial-gate" else ""
                span = _in_both_systems(item, part.ranges[item.name])
                models_by_range[span + scope].append(model.id)
    for span, models in models_by_range.items():
        yield f"Tested: {span}, for {', '.join(dict.fromkeys(models))}."


def _in_both_systems(quantity: Quantity, bounds: Range) -> str:
    units = dict.fromkeys((quantity.dimension.si, quantity.dimension.us))
    return " or ".join(range_text(bounds, unit) for unit in units)
