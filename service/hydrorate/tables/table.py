"""What every format offers: blocks of polars columns, and a way to write the file back."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from types import MappingProxyType
from typing import Any, Literal, NamedTuple, TypeVar

import numpy as np
import polars as pl

from hydrorate.arrays import Rows, blocks_of
from hydrorate.engine.evaluation import BLOCK_ROWS
from hydrorate.engine.options import LAST_HEADER_ROW
from hydrorate.errors import Refused
from hydrorate.tables.request import Limits

_MOST_SHEETS = 100
# polars takes 16 bytes for a cell of text, even an empty one.
_BLOCK_CELLS = 2**22

Item = TypeVar("Item")

# What a comma is in `1,234`, where the file settles it.
Comma = Literal["decimal", "thousands"] | None


@dataclass
class Reading:
    """How to read a file. `score` counts the wanted inputs among a row's cells.

    Opening a file of sheets or layers leaves their names in `offered`, and one in `chosen`.
    A format that is slow to open may leave out all but the `first_rows`.
    """

    limits: Limits
    sheet: str | None
    score: Callable[[Sequence[str]], int]
    encoding: str | None = None
    header_row: int | None = None
    first_rows: int | None = None
    offered: Sequence[str] = ()
    chosen: str | None = None

    def header_among(
        self, rows: Sequence[Sequence[str]], numbers: Sequence[int] = ()
    ) -> tuple[int, tuple[int, bool, int, int]]:
        """The index of the header, and its merit against other readings of the file.

        It is the first row that names the most inputs, or if none does, the first of the widest.
        `numbers` are those of `rows`, if some are left out.
        """
        merits = [
            (self.score(row), sum(1 for cell in row if cell.strip()))
            for row in rows[:LAST_HEADER_ROW]
        ]
        ranks = [(score, filled > 1 if score else filled) for score, filled in merits]
        best = ranks.index(max(ranks))
        if self.header_row is not None:
            known = list(numbers or range(1, len(rows) + 1))[:LAST_HEADER_ROW]
            if self.header_row not in known or not merits[known.index(self.header_row)][1]:
                message = f"header_row is {self.header_row}, but that row is empty"
                raise Refused(message, "header_row")
            best = known.index(self.header_row)
        return best, (merits[best][0], merits[best][1] > 1, merits[best][1], -best)

    def choose(
        self, kind: str, names: Collection[str], top_rows: Callable[[str], Sequence[Sequence[str]]]
    ) -> str:
        """The sheet or layer that was named, or else the one that has the most inputs."""
        self.offered = best = list(names)

        def ask(why: str, among: Sequence[str], code: str = "missing") -> Refused:
            ways_on = [{"sheet": name} for name in among[:_MOST_SHEETS]]
            return Refused(why, "sheet", code, ways_on=ways_on)

        has = f"the file has {', '.join(map(repr, best[:_MOST_SHEETS])) or 'none'}"
        if self.sheet is not None:
            best = [name for name in names if name.casefold() == self.sheet.casefold()]
            if not best:
                raise ask(f"there is no {kind} {self.sheet!r}; {has}", self.offered, "invalid")
        elif not 0 < len(names) <= _MOST_SHEETS:
            raise ask(f"choose a {kind} with sheet=; {has}", best)
        elif len(names) > 1:
            scores = {name: max(map(self.score, top_rows(name)), default=-1) for name in names}
            best = [name for name in names if scores[name] == max(scores.values())]
            if len(best) > 1 and scores[best[0]] > 0:
                tie = f"{kind}s {', '.join(map(repr, best))} could each be the table"
                raise ask(f"{tie}; choose one, as in sheet={best[0]}", best)
        self.chosen = best[0]
        return self.chosen


@dataclass(frozen=True)
class Block:
    """Consecutive rows. Columns go by position, since headers may be repeated or empty.

    `row_numbers` are as the caller would count them. `faults` says, by index in the block, why a
    row cannot be trusted. `units` gives, by position, the unit that each cell's format shows.
    `origin` is whatever the table that made the block needs to write these rows back.
    """

    cells: Mapping[int, pl.Series]
    row_numbers: Rows
    faults: Mapping[int, str] = field(default_factory=dict)
    units: Mapping[int, pl.Series] = field(default_factory=dict)
    origin: Any = None

    def __len__(self) -> int:
        return len(self.row_numbers)


@dataclass(frozen=True)
class Geometry:
    """The column of shapes, as WKB or as GeoJSON. `crs` is a name, WKT, PROJJSON or unknown."""

    position: int
    crs: str | dict[str, Any] | None


@dataclass(frozen=True)
class Heading:
    """What a writer needs besides the frames, whose columns are named by position.

    `untyped` counts the leading columns whose text comes from a format without types.
    """

    names: Sequence[str]
    geometry: Geometry | None = None
    untyped: int = 0
    comma: Comma = None


Writer = Callable[[Heading, Iterable[pl.DataFrame], Path], None]


class Answered(NamedTuple):
    """A block and its results, a row for a row, in the order that the `Placement` gives."""

    block: Block
    results: pl.DataFrame


@dataclass(frozen=True)
class Placement:
    """The first results replace the columns at `replaced`. The rest are added, as `names`."""

    replaced: Sequence[int]
    names: Sequence[str]

    def result_headers(self, headers: Sequence[str]) -> list[str]:
        return [*(headers[at] for at in self.replaced), *self.names]

    def placed(self, own: Iterable[Item], results: Iterable[Item]) -> list[Item]:
        """A table's columns with the results in their places."""
        columns, new = list(own), iter(results)
        for at in self.replaced:
            columns[at] = next(new)
        return [*columns, *new]


class Table(ABC):
    format: str
    headers: Sequence[str]
    # Where it is not the usual one for the format.
    media_type: str | None = None
    comma: Comma = None
    geometry: Geometry | None = None
    untyped = False
    # Whether a blank means that a sensor did not report then, and not that it failed.
    sparse = False
    # By header, the names that a GIS shows for its fields, which may state their units.
    aliases: Mapping[str, str] = MappingProxyType({})
    # By position, what a coded column's codes stand for: the code as text, and its label.
    labels: Mapping[int, Mapping[str, str]] = MappingProxyType({})
    titles: Sequence[Sequence[str]] = ()
    # By position, where the format has a line for them.
    stated_units: Mapping[int, str] = MappingProxyType({})

    def keeps_layout(self, output_format: str | None) -> bool:
        return output_format in (None, self.format)

    @abstractmethod
    def blocks(self, positions: Sequence[int]) -> Iterator[Block]:
        """Every row from the start, in at least one block, however empty."""

    def inputs(self, positions: Sequence[int], numeric: Collection[int]) -> Iterator[Block]:
        """As `blocks`, but the columns at `numeric` may come as floats, if that is quicker."""
        return self.blocks(positions)

    def within(self, limits: Limits, blocks: Iterable[Block]) -> Iterator[Block]:
        rows = 0
        for block in blocks:
            rows += len(block)
            limits.check_shape(rows, len(self.headers))
            yield block

    def whole(
        self, positions: Sequence[int], limits: Limits, numeric: Collection[int] = ()
    ) -> Block:
        """Every row in one block, which cannot be written back."""
        read = self.within(limits, self.inputs(positions, numeric))
        blocks = [replace(block, origin=None) for block in read]
        starts = np.cumsum([0, *map(len, blocks)]).tolist()
        return Block(
            {at: pl.concat(block.cells[at] for block in blocks) for at in blocks[0].cells},
            np.concatenate([block.row_numbers for block in blocks]),
            {
                start + index: fault
                for start, block in zip(starts, blocks, strict=False)
                for index, fault in block.faults.items()
            },
            {at: pl.concat(block.units[at] for block in blocks) for at in blocks[0].units},
        )

    @abstractmethod
    def write_back(self, target: Path, answered: Iterable[Answered], placement: Placement) -> None:
        """Write the file as it came, plus the results.

        `answered` holds every block of one call of `blocks` or `inputs`, in order.
        """


def by_position(columns: Iterable[pl.Series]) -> pl.DataFrame:
    """polars reads some names as patterns, so the caller's own never go into a frame."""
    return pl.DataFrame([column.alias(str(index)) for index, column in enumerate(columns)])


def rows_per_block(columns: int, most: int = 4 * BLOCK_ROWS) -> int:
    return max(1, min(most, _BLOCK_CELLS // max(1, columns)))


def slices_of(rows: int, columns: int, most: int = 4 * BLOCK_ROWS) -> Iterator[slice]:
    """Blocks of rows, the shorter the wider the table."""
    return blocks_of(rows, rows_per_block(columns, most))
