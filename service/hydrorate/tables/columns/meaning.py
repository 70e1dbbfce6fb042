"""Whether one header means one input, in which unit, or merely looks as if it might."""

import difflib
import re
from functools import cache, lru_cache
from itertools import pairwise
from typing import NamedTuple

from hydrorate.engine.quantities import Input, Option, Quantity, Timestamp
from hydrorate.engine.spellings import (
    FOREIGN_UNITS,
    LONGEST_UNIT_WORDS,
    UNITS,
    WrittenUnit,
    spelt_out,
    unknown_rates_in,
)
from hydrorate.engine.units import TIME
from hydrorate.engine.words import key_of, words_of
from hydrorate.tables.times.zone_names import without_offset

SHAPEFILE_NAME_LENGTH = 10
_LONGEST_HEADER = 200
_BRACKETED = re.compile(r"[(\[{](.*?)[)\]}]+(?![^(\[{]*[)\]}])")
_ALSO_WORDS = {"", "m", "in", "meter", "foot"}
_LONG_UNITS = {"feet", "inches", "meters", "percent", "acres"}
# A time is as often part of a name, as in Q_min.
_MEASURES = [units for dimension, units in UNITS.items() if dimension is not TIME]
# A storm's return period, and the serial number that HOBO loggers put in every header.
_NO_UNIT = re.compile(r"\d+(y|yr|yrs|year|years)|lgrsn.*")


class _Parts(NamedTuple):
    words: tuple[str, ...]
    bracketed: tuple[str, ...]


@lru_cache(maxsize=4096)
def _parts(header: str) -> _Parts:
    text = spelt_out(header[:_LONGEST_HEADER])
    return _Parts(tuple(words_of(_BRACKETED.sub(" ", text))), tuple(_BRACKETED.findall(text)))


@cache
def _spellings(item: Input | Option) -> frozenset[str]:
    names = [key_of(name) for name in (item.name, *item.symbols)]
    return frozenset([*names, *(first + second for first in names for second in names[1:])])


@cache
def _units(item: Input | Option) -> dict[str, WrittenUnit]:
    return UNITS[item.dimension] if isinstance(item, Quantity) else {}


def _split_unit(header: str, item: Input | Option) -> tuple[str, WrittenUnit | None]:
    """The header's name, and the longest unit that its last words spell."""
    words, units = _parts(header).words, _units(item)
    for start in range(max(1, len(words) - LONGEST_UNIT_WORDS), len(words)):
        if unit := units.get("".join(words[start:])):
            name = words[: start - 1] if words[start - 1] == "in" else words[:start]
            return "".join(name), unit
    return "".join(words), None


def is_cut_short(header: str) -> bool:
    return len(header.strip()) == SHAPEFILE_NAME_LENGTH


def means(header: str, item: Input) -> bool:
    if is_cut_short(header):
        cut = header.strip().casefold().replace(" ", "_")
        if any(it.replace(" ", "_").startswith(cut) for it in (item.name, *item.symbols)):
            return True
    if isinstance(item, Quantity) and _split_unit(header, item)[0] in map(key_of, item.with_unit):
        return any(unit_named(it, item) for it in units_in(header, item))
    spellings = _spellings(item)
    if isinstance(item, Timestamp):
        zoneless = without_offset(header[:_LONGEST_HEADER])
        if "".join(_parts(zoneless).words) in spellings:
            return True
    return "".join(_parts(header).words) in spellings or _split_unit(header, item)[0] in spellings


def units_in(header: str, item: Input) -> list[str]:
    """All that stands where a unit would, known or not: in brackets, at the end, or anywhere."""
    if not _units(item):
        return []
    (words, notes), units = _parts(header), _units(item)
    bracketed = [
        part
        for text in notes
        if not _NO_UNIT.fullmatch(key_of(text))
        for part in re.split(r"[,;] ", text)
        if key_of(part) not in {"", *_spellings(item)}
    ]
    if "".join(words) == key_of(item.name):
        return bracketed
    if suffix := _split_unit(header, item)[1]:
        return [*bracketed, suffix.name]
    runs = [*words, *(first + second for first, second in pairwise(words))]
    found = [it for it in runs if it in units.keys() - _ALSO_WORDS]
    found += [it for it in words if it in FOREIGN_UNITS]
    found += unknown_rates_in(_BRACKETED.sub(" ", header))
    if not found and len(words) > 1 and is_cut_short(header) and len(words[-1]) > 2:
        found = [key for key in units if key.startswith(words[-1]) and key in _LONG_UNITS]
    if not found and len(words) > 1:
        found = [it for it in words if is_unit(it) and (it not in _ALSO_WORDS or it == words[-1])]
    return [*bracketed, *found]


def unit_named(text: str, item: Input | Option) -> WrittenUnit | None:
    return _units(item).get(key_of(spelt_out(text[:_LONGEST_HEADER])) or text)


def is_unit(text: str) -> bool:
    key = key_of(spelt_out(text[:_LONGEST_HEADER]))
    return bool(key) and (key in FOREIGN_UNITS or any(key in units for units in _MEASURES))


def is_numbered_copy(header: str, item: Input) -> bool:
    """Whether this is the name that a second result or a joined field would have, as `flow_1`."""
    name, _, number = header.strip().casefold().rpartition("_")
    cut = is_cut_short(header) and len(name) > 6 and item.name.startswith(name)
    return number in {"1", "2", "3"} and (name == item.name or cut)


def resembles(header: str, item: Input | Option) -> bool:
    """Whether a header that does not mean `item` could be a slip for it, or another word for it."""
    words, notes = _parts(header)
    if not (words or notes) or any(is_unit(it) and not unit_named(it, item) for it in notes):
        return False
    if item.suggested_by and re.search(item.suggested_by, " ".join(words)):
        return True
    name, wanted = _split_unit(header, item)[0], key_of(item.name)
    return (
        any(key_of(note) in _spellings(item) and len(note) > 1 for note in notes)
        or any("".join(words[:end]) == wanted for end in range(1, len(words)))
        or sorted(name) == sorted(wanted)
        or bool(difflib.get_close_matches(wanted, [name], cutoff=0.8))
    )
