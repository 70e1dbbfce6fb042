"""The inputs of some rows, as physics reads them: in SI, and with no way to pass a verdict."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from hydrorate.arrays import Column, Mask, Rows
from hydrorate.engine.options import Options
from hydrorate.engine.quantities import Choice, Input, Label, Quantity, Time
from hydrorate.models.model import Model


class _Picked(Mapping[str, NDArray[Any]]):
    """Rows of other columns, copied when first asked for, since a solver uses few of them."""

    def __init__(self, columns: Mapping[str, NDArray[Any]], rows: Rows | slice) -> None:
        self._columns, self._rows = columns, rows
        self._copied: dict[str, NDArray[Any]] = {}

    def __getitem__(self, name: str) -> NDArray[Any]:
        if name not in self._copied:
            self._copied[name] = self._columns[name][self._rows]
        return self._copied[name]

    def __contains__(self, name: object) -> bool:
        return name in self._columns

    def __iter__(self) -> Iterator[str]:
        return iter(self._columns)

    def __len__(self) -> int:
        return len(self._columns)


@dataclass(frozen=True)
class Columns:
    """`rows` are their places in the whole table. An absent number is its default, if any."""

    columns: Mapping[str, NDArray[Any]]
    rows: Rows
    chosen: Model | None
    options: Options

    @property
    def model(self) -> Model:
        assert self.chosen, "the declaration has no model"
        return self.chosen

    def __len__(self) -> int:
        return len(self.rows)

    def __getitem__(self, item: Quantity | Choice | Time) -> Column:
        if item.name in self.columns:
            return self.columns[item.name]
        default = item.default if isinstance(item, Quantity) else None
        return item.column([default]).repeat(len(self.rows), axis=0)

    def labels(self, label: Label) -> NDArray[np.object_]:
        return self.columns[label.name] if self.has(label) else np.full(len(self), None)

    def has(self, item: Input) -> bool:
        return item.name in self.columns

    def filled(self, item: Quantity | Choice, default: Column | float) -> Column:
        column = self[item]
        return np.where(np.isnan(column), default, column)

    def choices(self, choice: Choice) -> Column:
        """Each row's index among the choice's values, with the default for a blank."""
        return self.filled(choice, choice.column([choice.default]))

    def chose(self, choice: Choice, value: str) -> Mask:
        chosen: Mask = self.choices(choice) == choice.values.index(value)
        return chosen

    def subset(self, chosen: Rows | slice) -> Self:
        return replace(self, columns=_Picked(self.columns, chosen), rows=self.rows[chosen])

    def with_column(self, item: Input, values: Column) -> Self:
        return replace(self, columns={**self.columns, item.name: values})
