"""The kinds of array that every layer passes around."""

import itertools
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any, ClassVar, Self, TypeVar

import numpy as np
from numpy.typing import NDArray

Column = NDArray[np.float64]
Mask = NDArray[np.bool_]
Rows = NDArray[np.intp]
Cell = TypeVar("Cell")


class ByRow:
    """For a dataclass whose fields each have a value for every row."""

    __dataclass_fields__: ClassVar[dict[str, Any]]

    def __getitem__(self, rows: Rows) -> Self:
        return type(self)(*[getattr(self, name)[rows] for name in self.__dataclass_fields__])


def blocks_of(count: int, size: int) -> Iterator[slice]:
    """Consecutive slices that cover `count` rows. No rows make one empty block."""
    return (slice(start, min(start + size, count)) for start in range(0, max(count, 1), size))


def clipped(values: Column, low: float, high: float) -> Column:
    """As np.clip, at a third of its cost for a few values."""
    return np.minimum(np.maximum(values, low), high)


def extremes(values: Column) -> tuple[float, float]:
    """The least and the greatest, both NaN if any is. Of no values, inf and -inf."""
    if values.size == 1:
        return (only := values.item()), only
    if not values.size:
        return np.inf, -np.inf
    # For a few values, `min` and `max` take five times as long.
    return values.item(values.argmin()), values.item(values.argmax())


def numbered(cells: Sequence[Cell]) -> tuple[Rows, list[Cell]]:
    """Each cell's place among the distinct ones, and those, in order of appearance."""
    places: dict[Cell, int] = defaultdict(itertools.count().__next__)
    return np.fromiter(map(places.__getitem__, cells), np.intp, len(cells)), list(places)


def grouped(codes: Rows) -> list[Rows]:
    """The rising rows of each code from 0 up."""
    # The narrowest integers sort in one pass.
    order = np.argsort(codes.astype(np.min_scalar_type(codes.max(initial=0))), kind="stable")
    return np.split(order, np.cumsum(np.bincount(codes))[:-1])


def merged(
    count: int, parts: Iterable[tuple[Rows | slice, Mapping[str, NDArray[Any]]]]
) -> dict[str, NDArray[Any]]:
    """Columns of `count` rows from those of some rows each. What no part gives is NaN, or 0."""
    whole: dict[str, NDArray[Any]] = {}
    for rows, columns in parts:
        for name, column in columns.items():
            if name not in whole:
                blank = np.nan if column.dtype.kind == "f" else 0
                whole[name] = np.full_like(column, blank, shape=count)
            whole[name][rows] = column
    return whole
