"""A long export of tags and values, read as the wide table whose headers are its tags."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import polars as pl

from hydrorate.arrays import Mask, Rows, grouped
from hydrorate.engine.quantities import Choice, Input, Label
from hydrorate.engine.words import is_placeholder
from hydrorate.errors import Refused
from hydrorate.tables.cells import read_cells
from hydrorate.tables.columns.meaning import is_unit
from hydrorate.tables.columns.sources import Source, Wanted, names_of
from hydrorate.tables.request import MAX_COLUMNS, Limits
from hydrorate.tables.table import Block, Table, slices_of
from hydrorate.tables.texts import as_text, coded, enumerated

TAG = Label("tag", "Which sensor", symbols=("tag name",))
VALUE = Label("value", "Its reading")
UNIT = Label("unit", "The reading's unit", symbols=("units", "uom", "eu", "engineering units"))
QUALITY = Choice("quality", "A `bad` reading is no data", ("good", "bad"))
INPUTS: Mapping[str, Input] = {it.name: it for it in (TAG, VALUE, UNIT, QUALITY)}


class _Reports(NamedTuple):
    """One tag's, with the wide row of each. `units` are those that the cells' formats show."""

    rows: Rows
    values: pl.Series
    units: pl.Series | None

    def at(self, rows: slice) -> pl.Series:
        """The place of each wide row's report, or null."""
        first, stop = np.searchsorted(self.rows, (rows.start, rows.stop))
        places = pl.repeat(None, rows.stop - rows.start, dtype=pl.UInt32, eager=True)
        return places.scatter(self.rows[first:stop] - rows.start, np.arange(first, stop))

    def as_numbers(self) -> "_Reports":
        """If all are, since a column that is mostly null takes twice the memory as text."""
        numbers = as_text(self.values).cast(pl.Float64, strict=False)
        return self._replace(values=numbers) if numbers.is_finite().sum() == len(numbers) else self


class TaggedTable(Table):
    """A row for each time and site, and another for each further report of a tag there.

    Columns that give inputs, or are set aside, come first. A tag's is null where it is silent.
    """

    sparse = True

    def __init__(self, long: Table, own: Mapping[str, Source], wanted: Wanted, limits: Limits):
        self.format, self.comma, self.untyped = long.format, long.comma, long.untyped
        self.titles, names = long.titles, names_of(long.headers)
        aside = wanted.ignored(long.headers, all_there=False)
        others = sorted(set(range(len(names))) - {it.position for it in own.values()} - aside)
        keys = [at for at in others if wanted.may_feed(names[at])]
        block = long.whole(range(len(names)), limits)
        written, tags = coded(as_text(block.cells[own[TAG.name].position]).fill_null(""))
        same, distinct = coded(tags.str.strip_chars())
        limits.check_shape(0, len(keys) + len(distinct))
        of_rows = same[written]
        _check_tagged(block, (distinct == "").to_numpy()[of_rows], own)
        of_tags = grouped(of_rows)
        first = np.array([it[0] for it in of_tags])
        for at in others:
            if at not in keys:
                _check_only_describes(names[at], as_text(block.cells[at]), first[of_rows], wanted)

        # Numbered here, times and sites need not be numbered again when they are read.
        enums = {at: enumerated(it) for at in keys if (it := block.cells[at]).dtype == pl.String}
        cells = {**block.cells, **enums}
        firsts, wide = _wide_rows([cells[at] for at in keys], of_rows)
        keys = sorted([*keys, *aside])
        self.headers = [*(names[at] for at in keys), *distinct]
        self.labels = {new: long.labels[at] for new, at in enumerate(keys) if at in long.labels}
        if UNIT.name in own:
            units = _unit_of_each(distinct, of_rows, as_text(block.cells[own[UNIT.name].position]))
            self.stated_units = {len(keys) + tag: unit for tag, unit in units.items()}
        self._keys = [cells[at].gather(firsts) for at in keys]
        self._enums = {new for new, at in enumerate(keys) if at in enums}
        self._numbers = block.row_numbers[firsts]
        self._faults = {int(wide[at]): it for at, it in block.faults.items()}
        values, shown = _readings(block, own, wanted), block.units.get(own[VALUE.name].position)
        self._tags = {}
        for at, rows in enumerate(of_tags, len(keys)):
            rows = rows[np.argsort(wide[rows], kind="stable")]
            self._tags[at] = _Reports(
                wide[rows], values[rows], None if shown is None else shown[rows]
            )

    def keeps_layout(self, output_format: str | None) -> bool:
        return False

    def write_back(self, target: Path, *_: Any) -> None:
        raise AssertionError("a long export is answered as a wide table")

    def blocks(self, positions: Sequence[int]) -> Iterator[Block]:
        for rows in slices_of(len(self._numbers), len(positions)):
            block = self._block(positions, rows, self._tags)
            texts = {at: block.cells[at].cast(pl.String) for at in self._enums & {*positions}}
            yield replace(block, cells={**block.cells, **texts})

    def whole(
        self, positions: Sequence[int], limits: Limits, numeric: Collection[int] = ()
    ) -> Block:
        limits.check_shape(len(self._numbers), len(self.headers))
        plain = self._tags.keys() & numeric if self.comma != "decimal" else ()
        tags = self._tags | {at: self._tags[at].as_numbers() for at in plain}
        return self._block(positions, slice(0, len(self._numbers)), tags)

    def _block(self, positions: Sequence[int], rows: slice, tags: Mapping[int, _Reports]) -> Block:
        cells, units = {}, {}
        for at in positions:
            if (reports := tags.get(at)) is None:
                cells[at] = self._keys[at][rows]
                continue
            cells[at] = reports.values.gather(picked := reports.at(rows))
            if reports.units is not None:
                units[at] = reports.units.gather(picked)
        faults = self._faults.items()
        own = {at - rows.start: it for at, it in faults if rows.start <= at < rows.stop}
        return Block(cells, self._numbers[rows], own, units)


def widened(table: Table, wanted: Wanted, limits: Limits) -> Table:
    """The table as it is, unless it has both a tag and a value."""
    own = wanted.find(table.headers, INPUTS)
    if {TAG.name, VALUE.name} <= own.keys():
        return TaggedTable(table, own, wanted, limits)
    return table


def _check_tagged(block: Block, untagged: Mask, own: Mapping[str, Source]) -> None:
    """A reading without its tag may be any sensor's, so no one row can fail for it."""
    if not len(block):
        raise Refused("the export has a header but no rows", TAG.name, "missing")
    rows = np.flatnonzero(untagged)
    values = as_text(block.cells[own[VALUE.name].position].gather(rows)).fill_null("")
    for row in rows[(values.str.strip_chars() != "").to_numpy()][:1]:
        message = f"row {block.row_numbers[row]} has a value but no tag; fill it in, or delete it"
        raise Refused(message, TAG.name, "missing")


def _wide_rows(keys: Sequence[pl.Series], tags: Rows) -> tuple[Rows, Rows]:
    """Each wide row's first long one, in the file's order, and each long row's wide one."""
    numbers = np.zeros(len(tags), np.intp)
    for codes, distinct in map(coded, keys):
        numbers = _few(numbers * (len(distinct) + 1) + codes)
    pairs = numbers * MAX_COLUMNS + tags
    if not np.diff(np.sort(pairs)).all():
        reports = pl.DataFrame({"pair": pairs}).select(pl.int_range(pl.len()).over("pair"))
        numbers = _few(numbers * len(numbers) + reports.to_series().to_numpy())
    firsts = np.full(numbers.max(initial=0) + 1, len(numbers))
    np.minimum.at(firsts, numbers, np.arange(len(numbers)))
    first = firsts[numbers]
    is_first = first == np.arange(len(first))
    return np.flatnonzero(is_first), (np.cumsum(is_first) - 1)[first]


def _few(numbers: Rows) -> Rows:
    """Renumbered if they are too far apart to index an array."""
    is_sparse = numbers.max(initial=0) > 4 * len(numbers)
    return np.unique(numbers, return_inverse=True)[1] if is_sparse else numbers


def _readings(block: Block, own: Mapping[str, Source], wanted: Wanted) -> pl.Series:
    """A report that is bad or empty becomes a word, so that it is not taken for no report."""
    values = block.cells[own[VALUE.name].position]
    texts = as_text(values).fill_null("")
    lost = texts.cast(pl.Float64, strict=False).fill_nan(None).is_null()
    if lost.any():
        lost = texts.is_in([it for it in texts.filter(lost).unique() if is_placeholder(it)])
    if source := own.get(QUALITY.name):
        read = read_cells(block, replace(source, words=wanted.terms[QUALITY.name]), None, "si")
        for fault in read.faults:
            message = f"row {block.row_numbers[fault.rows[0]]}: {fault.messages[0]}"
            raise Refused(message, "terms", "invalid")
        lost |= pl.Series(read.values == QUALITY.values.index("bad"))
    return texts.set(lost, "bad or empty") if lost.any() else values


def _unit_of_each(tags: pl.Series, of_rows: Rows, units: pl.Series) -> dict[int, str]:
    found: dict[int, str] = {}
    pairs = pl.DataFrame({"tag": of_rows, "unit": units.str.strip_chars()}).drop_nulls()
    for tag, unit in pairs.unique(maintain_order=True).iter_rows():
        if not is_placeholder(unit) and found.setdefault(tag, unit).casefold() != unit.casefold():
            raise Refused(
                f"tag {tags[tag][:60]!r} is in both {found[tag][:20]!r} and {unit[:20]!r}; "
                "give each unit's rows a tag of their own",
                "columns",
                "unclear_units",
            )
    return found


def _check_only_describes(name: str, cells: pl.Series, firsts: Rows, wanted: Wanted) -> None:
    """A column that varies within a tag, or holds units, may change what the readings mean."""
    varies = cells.ne_missing(cells.gather(firsts)).any()
    if varies or any(map(is_unit, cells.unique().drop_nulls())):
        uses = [it for it in (QUALITY.name, UNIT.name) if it not in wanted.mapped]
        raise Refused(
            f"column {name[:60]!r} would be lost, since a long export is read by its tags; map it, "
            f"as in columns={wanted.mapping_with({'quality' if varies else 'unit': name})}, or set "
            f"it aside with ignore={wanted.ignoring([name])}",
            "ignore",
            "unused_column",
            ways_on=[
                *({"columns": wanted.mapping_with({it: name})} for it in uses),
                {"ignore": wanted.ignoring([name])},
            ],
        )
