"""Which column feeds which input. Whatever could be read two ways is refused."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import islice

from hydrorate.engine.quantities import Choice, Input, Label, Quantity
from hydrorate.engine.spellings import UNITS, WrittenUnit, unit_after_a_number, units_named_in
from hydrorate.engine.wording import unknown_name
from hydrorate.engine.words import key_of
from hydrorate.errors import Refused, WayOn
from hydrorate.tables.columns.meaning import is_numbered_copy, is_unit, means, unit_named, units_in
from hydrorate.tables.columns.numbered import (
    find_places,
    lists_given,
    numbered_lists,
    place_meant,
    places_of,
)

_LONGEST_OFFERED = 200
MOST_LISTED = 40
_WITH_UNIT = re.compile(r"([^(]*)\((.*)\)\s*")
_DATA = re.compile(r"^[\W\d]*$|\d{4}")


@dataclass(frozen=True, eq=False)
class Source:
    """`words` gives what the column's own codes and terms stand for, by their `term_key`."""

    item: Input
    position: int
    header: str
    unit: WrittenUnit | None
    words: Mapping[str, str] = field(default_factory=dict)


def term_key(text: str) -> str:
    return text.strip().casefold().removesuffix(".0")


def names_of(headers: Sequence[str]) -> list[str]:
    """What a caller may call each column, even one with no header."""
    return [it if it.strip() else f"column_{at + 1}" for at, it in enumerate(headers)]


def _without_unit(header: str) -> str:
    found = _WITH_UNIT.fullmatch(header)
    return found[1] if found and is_unit(found[2]) else header


def listed(headers: Sequence[str]) -> str:
    shown = ", ".join(repr(header[:60]) for header in headers[:MOST_LISTED]) or "none"
    more = len(headers) - MOST_LISTED
    return f"{shown} and {more} more" if more > 0 else shown


class Wanted:
    """The inputs sought, and what the caller has said of their columns.

    In `columns`, `flow:` means no column at all, and `flow(cfs):Q10` states one of the `units`.
    """

    def __init__(
        self,
        inputs: Mapping[str, Input],
        columns: str | None,
        ignore: str | None = None,
        terms: str | None = None,
        others: Mapping[str, Input] = {},
    ) -> None:
        """`others` may be mapped too, but are only found when asked for."""
        self.inputs, self._others = inputs, others
        self._lists = numbered_lists(inputs)
        self._places = {name: it for each in self._lists for name, it in places_of(each).items()}
        self._known = {**inputs, **others, **self._places}
        self.mapped, self.units = _parse_mapping(columns or "", {**inputs, **others}, self._known)
        self._ignored = [it.strip() for it in (ignore or "").split(",") if it.strip()]
        self.terms = _parse_terms(terms or "", {**inputs, **others})

    def mapping_with(
        self, choices: Mapping[str, str], units: Mapping[str, WrittenUnit] = {}
    ) -> str:
        """What to send as `columns=` next: the caller's other choices, and then these."""
        kept = [pair for pair in self.mapped.items() if pair[0] not in choices]
        known = {name: it for name, it in self.units.items() if name not in choices} | dict(units)
        return ",".join(
            f"{name}{f'({known[name].name})' if name in known else ''}:"
            + (header.replace(":", " ") if "," in header else header)
            for name, header in (*kept, *choices.items())
        )

    def ignoring(self, names: Iterable[str]) -> str:
        """What to send as `ignore=` next."""
        return ",".join([*self._ignored, *(it.replace(",", " ").strip() for it in names)])

    def ignored(self, headers: Sequence[str], *, all_there: bool = True) -> set[int]:
        keys = [key_of(it) or it.strip() for it in names_of(headers)] if self._ignored else []
        asked = {key_of(it) or it: it for it in self._ignored}
        for key in asked.keys() - keys if all_there else ():
            message = f"ignore names {asked[key]!r}, but the columns found are {listed(headers)}"
            raise Refused(f"{message}; leave out a header's own commas", "ignore", "missing_column")
        return {at for at, key in enumerate(keys) if key in asked}

    def ways_to_map(self, name: str, headers: Iterable[str]) -> list[WayOn]:
        return [{"columns": self.mapping_with({name: header})} for header in headers]

    def ways_to_choose(self, name: str, headers: Iterable[str]) -> list[WayOn]:
        """Among the columns that feed no other input, as many as a message lists."""
        taken = {key_of(it) or it for other, it in self.mapped.items() if other != name}
        others = [item for other, item in self.inputs.items() if other not in {name, *self.mapped}]
        free = (
            it
            for it in headers
            if it.strip() and len(it) <= _LONGEST_OFFERED and (key_of(it) or it) not in taken
            if not any(means(it, item) for item in others)
        )
        return self.ways_to_map(name, islice(free, MOST_LISTED))

    def score(self, cells: Sequence[str]) -> int:
        """How many of the numeric inputs these cells would give, were they the header."""
        texts = {cell for cell in cells if not _DATA.search(cell[:40])}
        starts = [cell[:200] for cell in cells] if self.mapped else []
        named = {key_of(it) for it in (*starts, *map(_without_unit, starts))}
        if not texts and not named:
            return 0

        def is_there(item: Input) -> bool:
            header = self.mapped.get(item.name)
            return key_of(header) in named if header else any(means(it, item) for it in texts)

        numbers = sum(is_there(it) for it in self.inputs.values() if isinstance(it, Quantity))
        lists = sum(any(place_meant(text, it) for text in texts) for it in self._lists)
        # A long export's header names no input, though each of its rows may.
        others = sum(map(is_there, self._others.values()))
        return numbers + lists + others * (others > 1)

    def may_feed(self, header: str) -> bool:
        if key_of(header) in {key_of(it) for it in self.mapped.values() if it}:
            return True
        return any(means(header, it) for name, it in self.inputs.items() if name not in self.mapped)

    def find(self, headers: Sequence[str], others: Mapping[str, Input] = {}) -> dict[str, Source]:
        """Or only those `others`, in a table whose headers are yet to change."""
        ignored, headers = self.ignored(headers, all_there=not others), names_of(headers)
        inputs, places = (others, {}) if others else (self.inputs, self._places)
        chosen = {
            name: self._position_of(header, headers, name)
            for name, header in self.mapped.items()
            if header and (name in inputs or name in places)
        }
        for name in (name for name, at in chosen.items() if at in ignored):
            message = f"column {headers[chosen[name]]!r} is both ignored and mapped to {name}"
            raise Refused(message, "ignore", "conflict")
        free = [at for at in range(len(headers)) if at not in ignored and at not in chosen.values()]
        for series in self._lists if places else ():
            unclaimed = {at: headers[at] for at in free}
            chosen |= find_places(series, unclaimed, self.mapped, self.inputs, self.mapping_with)
            free = [position for position in free if position not in chosen.values()]
        unmapped = [item for name, item in inputs.items() if name not in self.mapped]
        chosen |= self._find_by_name(unmapped, {at: headers[at] for at in free})
        for name in lists_given(self.inputs, chosen) & chosen.keys():
            message = f"{name} is given by numbered columns and by {headers[chosen[name]]!r}"
            raise Refused(f"{message}; remove one of the two", name, "ambiguous_column")
        found_items = (
            (self.as_given_in(item, units_in(headers[place], item)), place)
            for name, item in {**inputs, **places}.items()
            if (place := chosen.get(name)) is not None
        )
        return {
            item.name: Source(item, place, headers[place], self.unit_in(headers[place], item))
            for item, place in found_items
        }

    def _find_by_name(self, items: Iterable[Input], free: Mapping[int, str]) -> dict[str, int]:
        claimed: dict[int, str] = {}
        for item in items:
            name, found = item.name, [at for at in free if means(free[at], item)]
            found += [at for at in free if found and is_numbered_copy(free[at], item)]
            if len(found) > 1 and not (isinstance(item, Label) and item.shown):
                ways = self.ways_to_map(name, headers := [free[at] for at in found])
                message = f"columns {listed(headers)} could each be {name}; rename all but one, or"
                raise _ambiguous(f"{message} choose with", name, ways)
            if found and (other := claimed.setdefault(found[0], name)) != name:
                header = free[found[0]]
                ways = [*self.ways_to_map(other, [header]), *self.ways_to_map(name, [header])]
                message = f"column {header!r} could be {other} or {name}; say which, as in"
                raise _ambiguous(message, name, ways)
        return {name: at for at, name in claimed.items()}

    def as_given_in(self, item: Input, units: Sequence[str]) -> Input:
        """In percent, some inputs are others: a share of their whole."""
        return item if item.name in self.units else _in_units(item, units, self._known)

    def unit_in(self, header: str, item: Input, alias: str | None = None) -> WrittenUnit | None:
        """As stated, or as the header or its `alias` shows. Anything else there is asked about."""
        if item.name in self.units:
            return self.units[item.name]
        texts = units_in(alias or header, item)
        found = {unit_named(it, item) for it in texts}
        if None not in found and len(found) < 2:
            return next(iter(found), None)
        assert isinstance(item, Quantity)
        own, named = UNITS[item.dimension].values(), units_named_in(" | ".join(texts))
        offered = [it for it in own if it in found or (item.dimension, it) in named]
        if not (offered or named or any(is_unit(it) or "/" in it for it in texts)):
            usual = (item.dimension.si.symbol or "ratio", item.dimension.us.symbol or "%")
            offered = [it for symbol in usual if (it := unit_named(symbol, item))]
        ways = [self.mapping_with({item.name: header}, {item.name: it}) for it in offered]
        raise Refused(
            f"column {alias or header!r} has {' '.join(texts)!r} where a unit would be, which is "
            f"not one for {item.name}; state one of {', '.join({it.name: 0 for it in own})} "
            + (f"as in columns={ways[0]}" if ways else f"in columns, as {item.name}(UNIT):COLUMN"),
            item.name,
            "unclear_units",
            ways_on=[{"columns": it} for it in dict.fromkeys(ways)],
        )

    def _position_of(self, wanted: str, headers: Sequence[str], name: str) -> int:
        def key(text: str) -> str:
            return key_of(text) or text

        # An answer heads a column with its unit, and is sent again with the same `columns`.
        bare = [*map(_without_unit, headers)]
        for form, names in ((str.strip, headers), (key, headers), (key, bare)):
            found = [at for at, header in enumerate(names) if form(header) == form(wanted)]
            if len(found) == 1:
                return found[0]
            if found:
                message = f"{len(found)} columns are named {wanted!r}; rename all but one"
                raise Refused(message, name, "ambiguous_column")
        raise Refused(
            f"columns maps {name} to {wanted!r}, but the columns found are {listed(headers)}",
            name,
            "missing_column",
            ways_on=self.ways_to_choose(name, headers),
        )


def _ambiguous(message: str, name: str, ways: Sequence[WayOn]) -> Refused:
    return Refused(f"{message} columns={ways[0]['columns']}", name, "ambiguous_column", None, ways)


def _parse_terms(text: str, inputs: Mapping[str, Input]) -> dict[str, dict[str, str]]:
    """For each choice, the caller's words for its values."""
    choices = [it for it in inputs.values() if isinstance(it, Choice)]
    terms: dict[str, dict[str, str]] = {it.name: {} for it in choices}
    for pair in filter(str.strip, text.split(",")):
        word, _, meaning = pair.rpartition(":")
        meant = {it.name: value for it in choices if (value := it.spellings.get(key_of(meaning)))}
        if not (word.strip() and meant):
            known = ", ".join(value for it in choices for value in it.values) or "none"
            message = f"terms has {pair[:60]!r}; write WORD:CHOICE, where the choices are {known}"
            raise Refused(message, "terms")
        for name, value in meant.items():
            if terms[name].setdefault(term_key(word), value) != value:
                raise Refused(f"terms gives {word[:60]!r} two meanings", "terms", "conflict")
    return terms


def _parse_mapping(
    text: str, inputs: Mapping[str, Input], known: Mapping[str, Input]
) -> tuple[dict[str, str], dict[str, WrittenUnit]]:
    """`known` are the `inputs`, and the places in their lists."""
    pairs: list[list[str]] = []
    for piece in text.strip(", ").split(",") if text.strip(", ") else ():
        if ":" in piece:
            pairs.append(piece.split(":", 1))
        elif pairs:
            pairs[-1][1] += f",{piece}"
        else:
            message = f"columns is {text!r}; write INPUT:COLUMN pairs, as in columns=flow:Q10"
            raise Refused(message, "columns")
    mapped: dict[str, str] = {}
    units: dict[str, WrittenUnit] = {}
    for written, header in pairs:
        with_unit = _WITH_UNIT.fullmatch(written)
        name = (with_unit[1] if with_unit else written).strip()
        if name not in known:
            raise Refused(f"in columns, {unknown_name(name, inputs)}", "columns", "unknown_name")
        name = _in_units(known[name], [with_unit[2]] if with_unit else [], known).name
        if name in mapped:
            raise Refused(f"columns maps {name} twice", "columns")
        mapped[name] = header.strip()
        if with_unit:
            units[name] = _stated_unit(with_unit[2], known[name])
    return mapped, units


def _in_units(item: Input, units: Sequence[str], known: Mapping[str, Input]) -> Input:
    share = known.get(getattr(item, "in_percent", ""))
    named = {unit_named(it, share) for it in units} if share else set()
    return share if share and named == {unit_named("%", share)} else item


def _stated_unit(text: str, item: Input) -> WrittenUnit:
    if not isinstance(item, Quantity):
        raise Refused(f"in columns, {item.name} takes no unit", "columns")
    if unit := unit_after_a_number(text, item.dimension):
        return unit
    known = ", ".join(dict.fromkeys(unit.name for unit in UNITS[item.dimension].values()))
    raise Refused(f"in columns, {item.name} is in {text!r}, not one of {known}", "columns")
