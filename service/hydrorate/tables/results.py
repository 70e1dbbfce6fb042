"""The result columns, and names for them that leave the caller's own alone."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from itertools import count

import polars as pl

from hydrorate.engine.declaration import COMMON_RESULTS, Calculation
from hydrorate.engine.quantities import Quantity
from hydrorate.engine.units import Units
from hydrorate.tables.columns.meaning import SHAPEFILE_NAME_LENGTH
from hydrorate.tables.table import Placement


def no_results(calculation: Calculation) -> pl.DataFrame:
    own = {
        result.name: float if isinstance(result, Quantity) else type(result.values[0])
        for result in calculation.results
    }
    return pl.DataFrame(schema=own | dict.fromkeys(COMMON_RESULTS, str))


def in_other_units(
    results: pl.DataFrame, calculation: Calculation, own: Units, other: Units
) -> pl.DataFrame:
    """`units` names both systems, lest the inputs be read in the results' when answered again."""
    converted = [
        pl.col(it.name) * (it.dimension.unit(own).in_si / it.dimension.unit(other).in_si)
        for it in calculation.results
        if isinstance(it, Quantity)
    ]
    return results.with_columns(*converted, units=pl.lit(f"{other} from {own}"))


def placement_of(
    calculation: Calculation,
    headers: Sequence[str],
    inputs: Collection[str],
    earlier: Mapping[int, str],
    prefix: str,
) -> tuple[Placement, list[str]]:
    """Where the results go, and their own names in that order."""
    added = [name for name in calculation.result_names if name not in earlier.values()]
    # An input's own name never displaces a result, though `approach_share` starts as one does.
    others = [it for it in headers if it not in inputs or it in added]
    placement = Placement(list(earlier), result_names(added, others, prefix))
    return placement, [*earlier.values(), *added]


def result_names(results: Iterable[str], headers: Sequence[str], prefix: str) -> list[str]:
    """A prefix may leave no room in a shapefile's ten characters, so such names are kept whole."""
    names = [prefix + name for name in results]
    return distinct(names, headers, None if prefix else SHAPEFILE_NAME_LENGTH)


def distinct(names: Iterable[str], taken: Iterable[str], width: int | None = None) -> list[str]:
    """`names`, numbered where they match another in their first `width` characters, in any case."""

    def key(name: str) -> str:
        return name.strip().casefold()[:width]

    used, chosen = set(map(key, taken)), []
    numbers: dict[str, count[int]] = {}
    for name in names:
        free = name
        while key(free) in used:
            suffix = f"_{next(numbers.setdefault(key(name), count(1)))}"
            free = name[: width and width - len(suffix)] + suffix
        used.add(key(free))
        chosen.append(free)
    return chosen
