"""The tables of calculations and of names in the manual's API page."""

import re
from collections.abc import Iterator

from hydrorate.catalog import calculations
from hydrorate.engine.declaration import COMMON_RESULTS
from hydrorate.engine.descriptions import describe_default_model, describe_limits
from hydrorate.engine.quantities import Category, Choice, Input, Quantity, Result


def _calculations() -> Iterator[str]:
    yield "| Path | Inputs | Results | Default model |\n|---|---|---|---|"
    for path, calculation in calculations().items():
        needs = " ".join(item.name for item in calculation.required)
        choices = [
            " or ".join(f"`{' '.join(item.name for item in way)}`" for way in need.ways)
            for need in calculation.either
        ]
        optional = " ".join(f"{item.name}?" for item in calculation.optional)
        inputs = "; ".join([f"`{needs}`", *choices, *[f"`{optional}`"] * bool(optional)])
        results = " ".join(result.name for result in calculation.results)
        yield f"| `{path}` | {inputs} | `{results}` | {describe_default_model(calculation)} |"


def _glossary() -> Iterator[str]:
    yield "| Name | SI | US | Meaning |\n|---|---|---|---|"
    items: dict[tuple[str, str], Input | Result] = {}
    for calculation in calculations().values():
        for item in (*calculation.inputs.values(), *calculation.results):
            items.setdefault((item.name, calculation.structure), item)
    for _, item in sorted(items.items()):
        units, words = " | ", f"{item.description}."
        if isinstance(item, Quantity):
            units = f"{item.dimension.si.symbol} | {item.dimension.us.symbol}"
            words = f"{words} {describe_limits(item)}".rstrip()
        elif isinstance(item, Category | Choice):
            words = f"{item.description}: {', '.join(f'`{v}`'.lower() for v in item.values)}."
        yield f"| `{item.name}` | {units} | {words} |"
    for name, words in COMMON_RESULTS.items():
        yield f"| `{name}` | | | {words}. |"


def with_tables(page: str) -> str:
    tables = {"calculations": _calculations, "glossary": _glossary}
    return re.sub(
        r"(<!-- generated: (\w+) -->).*?(<!-- end -->)",
        lambda found: "\n".join([found[1], *tables[found[2]](), found[3]]),
        page,
        flags=re.DOTALL,
    )
