"""The columns that feed no input. One that may matter is asked about, and never used."""

import re
from collections.abc import Collection, Iterable, Mapping, Sequence
from functools import cached_property

import polars as pl

from hydrorate.engine.quantities import Choice, Input, Label, Option, Quantity, Series, Time
from hydrorate.engine.words import is_placeholder, key_of, words_of
from hydrorate.errors import Refused, WayOn
from hydrorate.tables.columns.meaning import means, resembles
from hydrorate.tables.columns.numbered import in_doubt, place_meant
from hydrorate.tables.columns.sources import Source, Wanted, listed, names_of, term_key
from hydrorate.tables.table import Table
from hydrorate.tables.texts import as_text, labelled, words_in

_SAMPLE = 2000
_STARTS_AS_A_NUMBER = r"^[+-]?[.,]?[0-9]"
# As in "3 cu ft/s", "6+00" and "L=200", but not in "12th Street".
_NUMBER = r"(^|= *)[+-]?[.,]?[0-9]+([^\pL0-9]|\pL+$|$)"


def may_be(header: str, item: Input) -> bool:
    return resembles(header, item) or means(header, item)


class Unused:
    """`headers` are by position. An empty one may be the lower half of one that takes two rows."""

    def __init__(self, table: Table, wanted: Wanted, used: Collection[int]) -> None:
        self._table, self._wanted, self._names = table, wanted, names_of(table.headers)
        above = dict(enumerate(table.titles[-1])) if table.titles else {}
        aside = {*used, *wanted.ignored(table.headers)}
        self.headers = {
            at: header if header.strip() else above.get(at, "")
            for at, header in enumerate(table.headers)
            if at not in aside and not (table.geometry and at == table.geometry.position)
        }

    @cached_property
    def samples(self) -> dict[int, pl.Series]:
        """The filled ones among the first cells, of the columns that have any as text."""
        return _words(self._first_cells)

    @cached_property
    def _first_cells(self) -> dict[int, pl.Series]:
        return self._read(self.headers)

    def _read(self, positions: Collection[int]) -> dict[int, pl.Series]:
        cells = next(self._table.blocks(sorted(positions))).cells if positions else {}
        labels = self._table.labels
        return {at: labelled(it.head(_SAMPLE), labels.get(at, {})) for at, it in cells.items()}

    def check_none_has_numbers(self, absent: Sequence[Input], why: str = "") -> None:
        """For a table that describes a design, where a number left out is a part of it lost."""
        declined = [it for it in absent if it.name in self._wanted.mapped]
        places = [at for at, it in self.headers.items() if not any(may_be(it, d) for d in declined)]
        found = sorted(
            {
                at
                for block in (self._table.blocks(places) if places else ())
                for at, column in block.cells.items()
                if (column.dtype.is_numeric() and column.count())
                or words_in(column).str.contains(_NUMBER).any()
            }
        )
        if found:
            names, wanted = [self._names[at] for at in found], self._wanted
            uses = [
                wanted.mapping_with({item.name: self._names[at]})
                for at in found
                for item in absent
                if isinstance(item, Quantity) and may_be(self.headers[at], item)
            ]
            raise Refused(
                f"the numbers in {listed(names)} would not be used{why}; map them, as in "
                f"columns={uses[0] if uses else f'INPUT:{names[0]}'}, or set them aside with "
                f"ignore={wanted.ignoring(names)}",
                "ignore",
                "unused_column",
                ways_on=[*({"columns": it} for it in uses), {"ignore": wanted.ignoring(names)}],
            )

    def check_none_looks_like(self, item: Input, others: Iterable[Source] = ()) -> None:
        """`others` feed inputs by their names alone, and their cells may belie that."""
        wanted = self._wanted
        if isinstance(item, Series) and item.numbered:
            if places := [header for header in self.headers.values() if place_meant(header, item)]:
                raise in_doubt(item, places, wanted.mapping_with)
            return
        similar = [at for at, header in self.headers.items() if may_be(header, item)]
        if isinstance(item, Choice):
            fed = self._read([it.position for it in others])
            rows = max(map(len, (self._first_cells | fed).values()), default=0)
            samples, terms = self.samples | _words(fed), wanted.terms[item.name]
            similar = [*(at for at in samples if _holds(item, samples[at], rows, terms)), *similar]
        elif not isinstance(item, Label):
            similar = [at for at in similar if self._may_be_numbers(at)]
        if names := list(dict.fromkeys(self._names[at] for at in similar)):
            ways = wanted.ways_to_map(item.name, [*names, ""])
            others_for_all = item.values[1:] if isinstance(item, Choice) and item.default else ()
            own_words = ", and terms=WORD:CHOICE for its own words" * isinstance(item, Choice)
            raise Refused(
                f"column {self.headers.get(similar[0]) or names[0]!r} looks like {item.name}, "
                f"which changes the answer; use it with columns={ways[0]['columns']}{own_words}, "
                f"or do without with columns={ways[-1]['columns']}",
                item.name,
                "overlooked_column",
                ways_on=[*ways, *({item.name: it} for it in others_for_all)],
            )

    def _may_be_numbers(self, at: int) -> bool:
        return at not in self.samples or self.samples[at].str.contains(_STARTS_AS_A_NUMBER).any()

    def check_none_names(self, option: Option | Time, given: object) -> None:
        """An option holds for the whole table, so a column cannot give it row by row."""
        for at, header in self.headers.items():
            if key_of(header) != key_of(option.name) and not resembles(header, option):
                continue
            said = {
                term_key(text)
                for block in self._table.blocks([at])
                for text in as_text(block.cells[at]).drop_nulls().unique()
                if not is_placeholder(text)
            }
            if said <= {term_key(str(given))}:
                continue
            aside = self._wanted.ignoring([self._names[at]])
            ways: list[WayOn] = [
                {option.name: it} for it in said if len(said) == 1 and _reads(option, it)
            ]
            raise Refused(
                f"column {header!r} is named like the option {option.name}, which holds "
                f"for a whole table; give {option.name} as the column has it, with a table for "
                f"each value, or set the column aside with ignore={aside}",
                option.name,
                "overlooked_column",
                ways_on=[*ways, {"ignore": aside}],
            )


def _reads(option: Option | Time, text: str) -> bool:
    try:
        option.read(text)
    except ValueError:
        return False
    return True


def _words(cells: Mapping[int, pl.Series]) -> dict[int, pl.Series]:
    filled = (at for at, column in cells.items() if column.count())
    return {at: words for at in filled if len(words := words_in(cells[at]))}


def _holds(choice: Choice, texts: pl.Series, rows: int, terms: Mapping[str, str]) -> bool:
    """Whether a cell is one of the other values than the default, or most rows mention one."""
    others = [value for value in choice.values if value != choice.default]
    plain = texts.str.to_lowercase()
    if plain.is_in([*others, *terms]).any():
        return True

    def mentioning(values: Sequence[str]) -> int:
        spellings = (it for value in values for it in (value, *choice.aliases.get(value, ())))
        pattern = "|".join(r"[\W_]*".join(map(re.escape, words_of(it))) for it in spellings)
        return int(plain.str.contains(rf"(^|[\W_])({pattern})([\W_]|$)").sum())

    return bool(mentioning(others)) and 2 * mentioning(choice.values) >= rows
