"""A list of JSON objects as a table: an array's rows, or the properties of features."""

import json
import math
import re
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence
from functools import partial
from itertools import chain
from operator import attrgetter, or_
from pathlib import Path
from typing import Any

import msgspec
import numpy as np
import polars as pl
from msgspec import Raw

from hydrorate.arrays import blocks_of
from hydrorate.engine.evaluation import BLOCK_ROWS
from hydrorate.errors import Unreadable
from hydrorate.tables.damage import parsing
from hydrorate.tables.formats.json_text import (
    Members,
    Parts,
    concatenated,
    member_parts,
    opening,
    write_items,
)
from hydrorate.tables.table import Answered, Block, Placement, Table, slices_of
from hydrorate.tables.verbatim import ENCODER, blanks, column_of, columns_in, json_lines

_FIRST_ROWS = 32
# msgspec looks through the fields one by one for a key that is out of order.
_MOST_FIELDS = 200
# So many rows, as Python's objects, stay in the processor's cache.
_CACHED_ROWS = 2048
NULL = Raw(b"null")
OBJECTS = msgspec.json.Decoder(Members)
_row_type: Any = partial(msgspec.defstruct, forbid_unknown_fields=True, gc=False, kw_only=True)


class ObjectsTable(Table):
    """A block's origin is its slice of the objects."""

    format = "json"

    def __init__(self, objects: list[Raw]) -> None:
        self._objects = objects
        top = list(self._members(slice(0, _FIRST_ROWS)))
        keys = dict.fromkeys(chain.from_iterable(top))
        self._numbers = _numbers_if_alike(objects, top) if 0 < len(keys) <= _MOST_FIELDS else {}
        if not self._numbers:
            keys = dict.fromkeys(chain.from_iterable(self._members(slice(0, None))))
        self.headers = list(keys)

    def _members(self, rows: slice) -> Iterator[Members]:
        with parsing(msgspec.DecodeError):
            try:
                yield from map(OBJECTS.decode, self._objects[rows])
            except msgspec.ValidationError:
                numbered = enumerate(self._objects[rows], rows.start + 1)
                row, value = next(each for each in numbered if opening(each[1]) != "{")
                raise Unreadable(f"row {row} is {opening(value, 40)}, not an object") from None

    def blocks(self, positions: Sequence[int]) -> Iterator[Block]:
        return self.inputs(positions, ())

    def inputs(self, positions: Sequence[int], numeric: Collection[int]) -> Iterator[Block]:
        floats = {at: self._numbers.get(self.headers[at]) for at in numeric}
        for rows in slices_of(len(self._objects), len(positions), BLOCK_ROWS):
            cells = {at: column[rows] for at, column in floats.items() if column is not None}
            others, faults = self._verbatim(rows, [at for at in positions if at not in cells])
            yield Block(cells | others, np.arange(rows.start, rows.stop) + 1, faults, origin=rows)

    def _verbatim(
        self, rows: slice, positions: Sequence[int]
    ) -> tuple[dict[int, pl.Series], dict[int, str]]:
        """These columns, and the rows that give one twice, which a parser would settle silently."""
        if not positions:
            return {}, {}
        found, faults = list(self._members(rows)), {}
        wanted = {self.headers[at]: at for at in positions}
        cells = dict.fromkeys(positions, blanks(len(found)))
        present = wanted.keys() & chain.from_iterable(found)
        values = column_of([row.get(key) for key in present for row in found])
        cells |= zip(
            (wanted[key] for key in present), columns_in(values, len(present)), strict=True
        )
        if not self._numbers and may_repeat_a_key(ENCODER.encode(self._objects[rows]), found):
            for index, value in enumerate(self._objects[rows]):
                for key in repeated_keys(value):
                    if key in wanted:
                        faults[index] = f"the row gives {key!r} twice"
        return cells, faults

    def write_back(self, target: Path, answered: Iterable[Answered], placement: Placement) -> None:
        with target.open("wb") as file:
            write_items(file, (self._with_results(*each, placement) for each in answered))

    def _with_results(self, block: Block, results: pl.DataFrame, placement: Placement) -> Parts:
        """The pieces of each object's own text, with the results in place or as last members."""
        added = [*member_parts(placement.result_headers(self.headers), results), "}"]
        if placement.replaced:
            objects = map(OBJECTS.decode, concatenated(["{", *added]))
            return [json_lines(map(or_, self._members(block.origin), objects))]
        own = json_lines(self._objects[block.origin]).str.strip_suffix("}").str.strip_chars_end()
        empty = own == "{"
        comma = pl.Series([",", ""]).gather(empty.cast(pl.UInt32)) if empty.any() else ","
        return [own, comma, *added]


def _numbers_if_alike(objects: list[Raw], top: list[Members]) -> dict[str, pl.Series]:
    """The columns of numbers, if one pass in C finds the keys and types of the `top` throughout."""
    seen = {key: value for row in top for key, value in row.items() if value != NULL}
    keys = {f"c{at}": key for at, key in enumerate(dict.fromkeys(chain.from_iterable(top)))}
    numeric = [name for name in keys if opening(seen.get(keys[name], b"n")) in "-0123456789"]
    fields = [(it, float | None, math.nan) if it in numeric else (it, Raw) for it in keys]
    numbers = {keys[name]: pl.Series(dtype=pl.Float64) for name in numeric}
    try:
        decoder = msgspec.json.Decoder(_row_type("Row", fields, rename=keys, omit_defaults=True))
        for span in blocks_of(len(objects), _CACHED_ROWS):
            rows = decoder.decode_lines(text := ENCODER.encode_lines(objects[span]))
            members = len(rows) * len(keys)
            for name in numeric:
                column = pl.Series(list(map(attrgetter(name), rows)), dtype=pl.Float64)
                numbers[keys[name]].append(column)
                members -= int(column.is_nan().sum()) if math.isnan(column.sum()) else 0
            if _colons(text) > members and may_repeat_a_key(text, rows):
                return {}
    except (ValueError, RecursionError):  # Also for a key with a quote or an escape in it
        return {}
    return numbers


def may_repeat_a_key(text: bytes, parsed: object) -> bool:
    """Of two members with one key, a parser drops the first, and its colon with it.

    A colon that was escaped comes back plain, and could make up the count.
    """
    return _colons(text) > _colons(ENCODER.encode(parsed)) or bool(re.search(rb"\\u003[aA]", text))


def repeated_keys(members: bytes | Raw) -> list[str]:
    with parsing(json.JSONDecodeError):
        pairs = json.loads(bytes(members), object_pairs_hook=list, parse_int=str)
    return [key for key, count in Counter(key for key, _ in pairs).items() if count > 1]


def _colons(text: bytes) -> int:
    """Several times quicker than `bytes.count`."""
    return int(np.count_nonzero(np.frombuffer(text, np.uint8) == ord(":")))
