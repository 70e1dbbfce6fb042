"""The declarations and manifests in words, for OpenAPI, `--help` and docstrings."""

import math
from collections import defaultdict
from collections.abc import Iterator

from hydrorate.engine.declaration import Calculation, Declaration
from hydrorate.engine.options import MODEL
from hydrorate.engine.quantities import Input, Option, Quantity, Result, Series
from hydrorate.engine.wording import range_text
from hydrorate.models.manifest import Manifest, Range
from hydrorate.models.registry import Registry


def describe(item: Input | Option | Result) -> str:
    """What a name means, with its units."""
    if isinstance(item, Quantity) and item.dimension.si.symbol:
        symbols = dict.fromkeys((item.dimension.si.symbol, item.dimension.us.symbol))
        return f"{item.description} ({' or '.join(symbols)})"
    return item.description


def describe_parameter(declaration: Declaration, item: Input | Option) -> str:
    """What a name means, how it is written, and its default."""
    words = describe(item)
    if isinstance(item, Series):
        words += ": one value, a list such as 1,1.5,2, or START:STOP:STEP"
    default = describe_default_model(declaration) if item is MODEL else item.shown_default
    if default is None or default is False:
        return words
    default = "true" if default is True else default
    return f"{words}. Default: {default if isinstance(default, str) else format(default, 'g')}"


def describe_default_model(declaration: Declaration) -> str:
    stand_in = declaration.stand_in
    return (declaration.default_model or "none") + (
        f", or {stand_in.model} for {stand_in.which_rows}" if stand_in else ""
    )


def describe_needs(declaration: Declaration) -> str:
    return " ".join(f"Give {need}." for need in declaration.either)


def describe_limits(quantity: Quantity) -> str:
    """Sentences on the quantity's plausible range and its physical limits, where it has them."""
    limits = quantity.limits
    possible = (limits.low, limits.high)
    ranges = {
        "Plausible": None if limits.plausible == possible else limits.plausible,
        "Possible": None if limits.high == math.inf else possible,
    }
    return " ".join(
        f"{kind}: {_in_both_systems(quantity, bounds)}."
        for kind, bounds in ranges.items()
        if bounds
    )


def describe_ranges(declaration: Declaration, item: Quantity, registry: Registry) -> Iterator[str]:
    """A sentence for each range in which models were tested."""
    if declaration.only_default_model or not declaration.default_model:
        return
    models_by_range: dict[str, list[str]] = defaultdict(list)
    for model in registry.of(declaration.structure):
        spans = {
            name: _in_both_systems(item, part.ranges[item.name])
            for name, part in model.manifest.parts.items()
            if item.name in part.ranges
        }
        for name, span in spans.items():
            scope = f" ({name})" if len(set(spans.values())) > 1 else ""
            models_by_range[span + scope].append(model.id)
    for span, models in models_by_range.items():
        yield f"Tested: {span}, for {', '.join(dict.fromkeys(models))}."


def tabulate_ranges(calculation: Calculation, registry: Registry) -> str:
    """Markdown: a table for each set of models that share their ranges."""
    if not calculation.ranges:
        return ""
    models_by_table: dict[str, list[str]] = defaultdict(list)
    for model in registry.of(calculation.structure):
        models_by_table[_range_table(calculation, model.manifest)].append(model.id)
    paragraphs = []
    for table, models in models_by_table.items():
        names = ", ".join(f"`{name}`" for name in models)
        if not table:
            paragraphs.append(f"No ranges bind {names}.")
        elif calculation.default_model in models:
            paragraphs += [f"**{calculation.ranges.source}** binds {names}:", table]
        else:
            paragraphs += [f"These ranges bind {names}:", table]
    rule = "Bounds are inclusive. Outside them a case is refused, unless `extrapolate=true`."
    return "\n\n".join([*paragraphs, f"{rule} {calculation.ranges.details}".strip()])


def _range_table(calculation: Calculation, manifest: Manifest) -> str:
    columns = {name.capitalize(): part.ranges for name, part in manifest.parts.items()}
    together = {name: bounds for ranges in columns.values() for name, bounds in ranges.items()}
    if all(ranges.items() <= together.items() for ranges in columns.values()):
        columns = {"Range": together}
    rows = [
        [f"`{name}`"]
        + [_in_both_systems(item, it[name]) if name in it else "" for it in columns.values()]
        for name, item in calculation.inputs.items()
        if name in together and isinstance(item, Quantity)
    ]
    heading = [["Input", *columns], ["---"] * (len(columns) + 1)]
    return "\n".join(f"| {' | '.join(row)} |" for row in heading + rows) if rows else ""


def _in_both_systems(quantity: Quantity, bounds: Range) -> str:
    units = dict.fromkeys((quantity.dimension.si, quantity.dimension.us))
    return " or ".join(range_text(bounds, unit) for unit in units)
