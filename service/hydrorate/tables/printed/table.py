"""What a sheet is made of, and how its numbers are shown."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from hydrorate.arrays import Column
from hydrorate.engine.units import Units

# None and NaN are blanks.
Cell = float | str | None


class Style(NamedTuple):
    """With no `decimals` a number is shown as given. A station has `after_plus` whole digits.

    A `mark` stands before a number with `decimals`, and refers to a note.
    """

    decimals: int | None = None
    after_plus: int = 0
    mark: str = ""

    def text(self, cell: Cell) -> str:
        if is_blank(cell):
            return ""
        if not isinstance(cell, int | float):
            return str(cell)
        if self.decimals is None or abs(cell) >= 1e9:
            return f"{cell:z.10g}"
        if not self.after_plus:
            return f"{self.mark}{cell:z.{self.decimals}f}"
        tail = self.after_plus + 1 + self.decimals
        digits = f"{abs(cell):0{tail + 1}.{self.decimals}f}"
        return f"{'-' * (round(cell, self.decimals) < 0)}{digits[:-tail]}+{digits[-tail:]}"


AS_GIVEN = Style()


def station_style(units: Units) -> Style:
    return Style(2, after_plus=2 if units == "us" else 3)


def exact_decimals(values: Column, least: int = 0) -> int:
    """The fewest that show every one of these, up to 6."""
    exact = (it for it in range(least, 6) if not (np.abs(values.round(it) - values) > 1e-8).any())
    return next(exact, 6)


def round_step(least: float) -> float:
    """1, 2 or 5 times a power of ten."""
    power = 10.0 ** math.floor(math.log10(least))
    return next(it * power for it in (1, 2, 5, 10) if it * power >= least)


def is_blank(cell: Cell) -> bool:
    return cell is None or (isinstance(cell, float) and not math.isfinite(cell))


@dataclass(frozen=True)
class Field:
    """A column. One of `prose` may wrap. `styles` has one for all its cells, or one for each.

    In one of `figures`, a text stands for a number and is aligned as one.
    """

    name: str
    cells: Sequence[Cell]
    unit: str = ""
    styles: Style | Sequence[Style] = AS_GIVEN
    prose: bool = False
    figures: bool = False

    @property
    def heading(self) -> str:
        return f"{self.name} ({self.unit})" if self.unit else self.name

    @property
    def is_empty(self) -> bool:
        return all(map(is_blank, self.cells))

    @property
    def is_text(self) -> bool:
        return all(isinstance(cell, str) or is_blank(cell) for cell in self.cells)

    def style(self, row: int) -> Style:
        return self.styles if isinstance(self.styles, Style) else self.styles[row]

    def only(self, rows: Sequence[int]) -> "Field":
        styles = self.styles if isinstance(self.styles, Style) else list(map(self.style, rows))
        return replace(self, cells=[self.cells[row] for row in rows], styles=styles)

    def texts(self) -> list[str]:
        return [self.style(row).text(cell) for row, cell in enumerate(self.cells)]


@dataclass(frozen=True)
class Table:
    """`name` is short enough for a worksheet's tab. `stressed` rows say in words what is wrong."""

    name: str
    title: str
    fields: Sequence[Field]
    notes: Sequence[str] = ()
    stressed: frozenset[int] = frozenset()
    numbered: bool = False

    @property
    def rows(self) -> range:
        return range(len(self.fields[0].cells))

    def only(self, rows: Sequence[int]) -> "Table":
        stressed = frozenset(at for at, row in enumerate(rows) if row in self.stressed)
        return replace(self, fields=[it.only(rows) for it in self.fields], stressed=stressed)

    def without_empty_fields(self) -> "Table":
        """But for the first, which names the rows."""
        first, *others = self.fields
        return replace(self, fields=[first, *(it for it in others if not it.is_empty)])

    def texts(self) -> Iterator[tuple[str, ...]]:
        """Row by row."""
        return zip(*(field.texts() for field in self.fields), strict=True)
