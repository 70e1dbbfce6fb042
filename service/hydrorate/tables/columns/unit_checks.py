"""Asking about a table that shows signs of other units than those in which it would be read.

What a title, a note or a column of units says its units of is not parsed. It puts in doubt every
column that has no unit of its own and could have one of those.
"""

import math
import re
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from hydrorate.engine.quantities import Quantity
from hydrorate.engine.spellings import (
    FOREIGN_UNITS,
    WrittenUnit,
    systems_named_in,
    units_named_in,
    unknown_rates_in,
)
from hydrorate.engine.units import FLOW, LENGTH, Dimension, Units
from hydrorate.engine.words import is_placeholder, words_of
from hydrorate.errors import Refused, WayOn
from hydrorate.tables.columns.meaning import is_cut_short, is_unit, unit_named
from hydrorate.tables.columns.sources import Source, Wanted, listed
from hydrorate.tables.columns.unused import Unused
from hydrorate.tables.table import Block, Table
from hydrorate.tables.texts import as_text

_UNITS_HEADER = re.compile(r"\b(units?|uom)\b")
_ONLY_UNITS_HEADER = re.compile(r"(units?|uom)( \d+| of measure(ment)?)?")
# The inputs' system, as our own `units` result gives it.
_OUR_UNITS = {"si": "SI", "us from si": "SI", "us": "US units", "si from us": "US units"}
_FIGURE = re.compile(r"\b\d+[ -]?([^\W\d]+|['\"])")
_ROWS_OF_UNITS = 3
_MOST_UNITS = 50
_LONGEST_NOTE = 1000
_EITHER_SYSTEM = ({"units": "us"}, {"units": "si"})


def _unclear(message: str, ways_on: Sequence[WayOn] = (), field: str = "units") -> Refused:
    return Refused(message, field, "unclear_units", ways_on=ways_on)


def _is_plainly_a_unit(text: str) -> bool:
    """Two capitals are as often a state or someone's initials."""
    return is_unit(text) and not (text.isupper() and len(text) < 3)


class _Said:
    """The units and the systems that some texts name."""

    def __init__(self, texts: Iterable[str]) -> None:
        self.units: dict[Dimension, list[WrittenUnit]] = {}
        self.systems: set[Units] = set()
        self.quoted: list[str] = []
        for text in {it.strip()[:_LONGEST_NOTE]: None for it in texts}:
            named, systems = units_named_in(text), systems_named_in(text)
            systems |= {
                "us" if unit.us else "si"
                for dimension, unit in named
                if dimension.depends_on_system and unit.us == unit.implies_us
            }
            # The figure in "18-inch drain" is no column's, and tells only of the system.
            plain = units_named_in(_FIGURE.sub(" ", text))
            named = [it for it in named if it[0] is not LENGTH or it in plain]
            named += [(FLOW, WrittenUnit(it, math.nan)) for it in unknown_rates_in(text)]
            foreign = (it for it in words_of(text) if it in FOREIGN_UNITS)
            named += [(FOREIGN_UNITS[it], WrittenUnit(it, math.nan)) for it in foreign]
            self.systems |= systems
            for dimension, unit in named:
                self.units.setdefault(dimension, []).append(unit)
            self.quoted += [text] if named or systems else []

    def contradicts(self, dimension: Dimension, system: Units) -> bool:
        size = dimension.unit(system).in_si
        return not all(math.isclose(it.per_si * size, 1) for it in self.units.get(dimension, ()))


@dataclass(frozen=True)
class UnitChecks:
    """`earlier` are the positions of earlier answers' `units`."""

    table: Table
    sources: Collection[Source]
    wanted: Wanted
    unused: Unused
    stated: Units | None
    earlier: Collection[int] = ()

    @cached_property
    def _bare(self) -> dict[str, tuple[str, Dimension]]:
        """The header and the dimension of each input whose column has no unit of its own."""
        return {
            it.item.name: (it.header, it.item.dimension)
            for it in self.sources
            if it.unit is None and isinstance(it.item, Quantity)
        }

    @property
    def by_system(self) -> list[str]:
        return [header for header, it in self._bare.values() if it.depends_on_system]

    @property
    def in_us(self) -> list[str]:
        return [it.header for it in self.sources if it.unit and it.unit.us]

    def check(self, bare_values: Sequence[str] = (), us_values: Sequence[str] = ()) -> None:
        """Beside the table, `bare_values` take their unit from the system, and `us_values` not."""
        for row in self.table.titles:
            self._check_row(dict(enumerate(row)), "the row above the header")
        title = self.check_text("the title", [cell for row in self.table.titles for cell in row])
        for header, texts in self._columns_of_units():
            self.check_text(f"column {header!r}", texts)

        by_system = self.by_system
        if self.stated or not (unsure := [*by_system, *bare_values]):
            return
        signs = [f"column {header!r} is in" for header in self.in_us]
        signs += [f"{name} is in" for name in us_values]
        signs += ["the title names"] * ("us" in title)
        signs += [
            f"column {header!r}, cut to a shapefile's 10 characters, may have lost"
            for name, (header, _) in self._bare.items()
            if header in by_system and is_cut_short(header) and header.strip() == f"{name}_"
        ]
        for sign in signs:
            doubt = f"{sign} US units, but no unit is given for {listed(unsure)}"
            raise _unclear(f"{doubt}; state units=us or units=si", _EITHER_SYSTEM)

    def check_text(self, where: str, texts: Iterable[str]) -> set[Units]:
        """Stating `units` does not overrule a text. Gives the systems that it names."""
        said, system = _Said(texts), self.stated or "si"
        meant = next(iter(said.systems)) if len(said.systems) == 1 else system
        doubted = [
            header
            for header, dimension in self._bare.values()
            if said.contradicts(dimension, system)
            or (meant != system and dimension.depends_on_system)
        ]
        if not doubted:
            return said.systems
        ways = self._ways_to_follow(said, meant)
        how = " ".join(f"{name}={value}" for name, value in ways[0].items()) if ways else ""
        raise _unclear(
            f"{where} says {'; '.join(repr(it[:200]) for it in said.quoted[:3])}, but "
            f"{listed(doubted)} would be read with units={system}; "
            f"{f'state {how}, or ' * bool(ways)}put each column's unit in its header. If that "
            "speaks of something else, the headers or columns=NAME(UNIT):COLUMN overrule it",
            ways,
        )

    def _ways_to_follow(self, said: _Said, system: Units) -> list[WayOn]:
        """Each way reads the columns in units that the text names."""
        left = {name: it for name, it in self._bare.items() if said.contradicts(it[1], system)}
        known = {
            name: [*{it: None for it in said.units[dimension] if not math.isnan(it.per_si)}]
            for name, (_, dimension) in left.items()
        }
        if not all(known.values()):
            return []
        ways: list[WayOn] = []
        for turn in range(max(map(len, known.values()), default=1)):
            units = {name: it[min(turn, len(it) - 1)] for name, it in known.items()}
            in_us = not self.stated and any(it.us for it in units.values())
            way: dict[str, str] = {"units": "us" if in_us else system}
            if left:
                headers = {name: header for name, (header, _) in left.items()}
                way["columns"] = self.wanted.mapping_with(headers, units)
            ways.append(way)
        return ways

    def _columns_of_units(self) -> Iterable[tuple[str, list[str]]]:
        """By their header, or by cells that are all units."""
        if not self._bare:
            return
        headers = {at: " ".join(words_of(it[:200])) for at, it in self.unused.headers.items()}
        headed = {at for at in headers if _UNITS_HEADER.search(headers[at])}
        holding = {
            at
            for at, texts in self.unused.samples.items()
            if _is_plainly_a_unit(texts[0]) and all(map(is_unit, texts.unique()))
        }
        found = {at: set[str]() for at in sorted({*headed, *holding, *self.earlier})}
        for block in self.table.blocks(list(found)) if found else ():
            for at, column in block.cells.items():
                found[at].update(as_text(column).drop_nulls().unique().head(_MOST_UNITS))
        for at, cells in found.items():
            header = self.table.headers[at]
            texts = [_OUR_UNITS.get(it.strip().lower(), it) for it in sorted(cells)]
            texts = [it for it in texts if not is_placeholder(it) and not it[:1].isdigit()]
            if at in headed:
                self._check_all_known(header, texts)
            yield header, texts

    def _check_all_known(self, header: str, texts: Sequence[str]) -> None:
        if len(_Said(texts).systems) > 1:
            raise _unclear(f"column {header!r} names both systems, and one table has one; split it")
        for text in (it for it in texts if not _Said([it]).quoted):
            aside = self.wanted.ignoring([header])
            raise _unclear(
                f"column {header!r} holds {text[:60]!r}, which is no unit that is known here; put "
                f"each column's unit in its header, or set that one aside with ignore={aside}",
                [{"ignore": aside}],
            )

    def check_first_rows(self, block: Block) -> None:
        """Units under the header would fail one row, and leave the others read in other units."""
        top = {
            at: as_text(column.head(_ROWS_OF_UNITS)).fill_null("")
            for at, column in block.cells.items()
            if not column.dtype.is_numeric()
        }
        for index, number in enumerate(block.row_numbers[:_ROWS_OF_UNITS].tolist()):
            self._check_row({at: texts[index] for at, texts in top.items()}, f"row {number}")

    def _check_row(self, cells: Mapping[int, str], where: str) -> None:
        if any(_ONLY_UNITS_HEADER.fullmatch(" ".join(words_of(it[:40]))) for it in cells.values()):
            return  # "Units:" beside one unit is a note on the whole table.
        said = {
            it: (text, unit_named(text.strip(" ()[]"), it.item))
            for it in self.sources
            if isinstance(it.item, Quantity) and it.item.name not in self.wanted.units
            if is_unit(text := cells.get(it.position, ""))
        }
        units = {it.item.name: unit for it, (_, unit) in said.items() if unit}
        mapping = self.wanted.mapping_with({it.item.name: it.header for it in said}, units)
        for source, (text, _) in said.items():
            known = len(units) == len(said)
            raise _unclear(
                f"{where} holds units; {f'state them with columns={mapping}, or ' * known}"
                f"put them in the headers, as in '{source.header.strip()} ({text.strip(' ()[]')})'",
                [{"columns": mapping}] * known,
                source.item.name,
            )


def with_stated_unit(source: Source, stated: str) -> Source:
    """The unit from a format's own line of units, which a header may repeat but not contradict."""
    item = source.item
    if not isinstance(item, Quantity):
        return source
    unit = unit_named(stated, item)
    if unit is None and not item.dimension.si.symbol:
        return source
    if unit is None or source.unit not in (None, unit):
        clash = "its header" if unit else item.name
        raise _unclear(
            f"the line of units gives {stated[:40]!r} for column {source.header!r}, which does "
            f"not fit {clash}; correct it, or choose another column",
            field=item.name,
        )
    return replace(source, unit=unit)
