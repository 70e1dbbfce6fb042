"""A list of JSON objects as a table: an array's rows, or the properties of features."""

import json
from collections import Counter
from collections.abc import Iterable, Sequence
from functools import cached_property
from operator import attrgetter
from typing import Any

import msgspec
import numpy as np
import polars as pl
from msgspec import Raw

from hydrorate.errors import Unreadable
from hydrorate.tables import verbatim
from hydrorate.tables.formats.json_text import NULL, column_of, member_parts, members, opening
from hydrorate.tables.request import Limits
from hydrorate.tables.table import Block


class Objects:
    """Consecutive objects, each still in its own text."""

    def __init__(self, objects: Sequence[Raw], first_row: int) -> None:
        self._objects, self._first_row = objects, first_row
        self._array = msgspec.json.encode(objects)

    def add_keys(self, keys: dict[str, None], limits: Limits) -> None:
        """Add the keys that are new, in the order met. Most blocks have none after their first."""
        for some in (self._objects[:1], self._objects):
            for index, value in enumerate(some):
                if opening(value) != "{":
                    shown = opening(value, 40)
                    raise Unreadable(f"row {self._first_row + index} is {shown}, not an object")
                keys.update(dict.fromkeys(members(value, limits)))
                limits.check_shape(0, len(keys))
            if self._decode(list(keys), Raw, NULL, only=True) is not None:
                return

    def _decode(
        self, keys: Sequence[str], kind: Any, absent: Any, *, only: bool = False
    ) -> list[Any] | None:
        """Rows with attributes `c0`, `c1`...; None if these keys and this type do not fit."""
        try:
            row = msgspec.defstruct(
                "Row",
                [(f"c{index}", kind, absent) for index in range(len(keys))],
                rename={f"c{index}": key for index, key in enumerate(keys)},
                forbid_unknown_fields=only,
                gc=False,
            )
            return msgspec.json.decode(self._array, type=list[row])  # type: ignore[valid-type]
        except ValueError:
            return None

    def _columns(self, keys: Sequence[str]) -> list[pl.Series]:
        rows = self._decode(keys, Raw, NULL)
        if rows is None:  # msgspec cannot name a field after a key with a quote or an escape in it
            found = msgspec.json.decode(self._array, type=list[dict[str, Raw]])
            return [column_of([row.get(key) for row in found]) for key in keys]
        return [column_of(map(attrgetter(f"c{index}"), rows)) for index in range(len(keys))]

    def _numbers(self, keys: Sequence[str]) -> list[pl.Series] | None:
        """The quick way to columns that hold nothing but numbers."""
        rows = self._decode(keys, float | None, None)
        if rows is None:
            return None
        getters = (attrgetter(f"c{index}") for index in range(len(keys)))
        return [pl.Series(list(map(getter, rows)), dtype=pl.Float64) for getter in getters]

    def _repeats(self, keys: Sequence[str]) -> dict[int, str]:
        """The rows that give one of these keys twice, which a parser would settle silently."""
        faults = {}
        for key in keys:
            written = msgspec.json.encode(key).decode()
            for index in (self.lines.str.count_matches(written, literal=True) > 1).arg_true():
                pairs = json.loads(self.lines[index], object_pairs_hook=list, parse_int=str)
                if Counter(name for name, _ in pairs)[key] > 1:
                    faults[index] = f"the row gives {key!r} twice"
        return faults

    @cached_property
    def lines(self) -> pl.Series:
        return verbatim.json_lines(self._objects)

    def block(self, headers: Sequence[str], positions: Sequence[int], exact: bool = True) -> Block:
        keys = [headers[at] for at in positions]
        columns = (not exact and self._numbers(keys)) or self._columns(keys)
        numbers = np.arange(len(self._objects)) + self._first_row
        return Block(dict(zip(positions, columns, strict=True)), numbers, self._repeats(keys))

    def extended(self, names: Sequence[str], results: pl.DataFrame) -> list[pl.Series | str]:
        """The pieces of each object's own text, with the results as its last members."""
        text = self.lines.str.strip_suffix("}").str.strip_chars_end()
        comma = pl.Series([",", ""]).gather((text == "{").cast(pl.UInt32))
        return [text, comma, *member_parts(names, results), "}"]


def keys_of(blocks: Iterable[Objects], limits: Limits) -> list[str]:
    keys: dict[str, None] = {}
    for objects in blocks:
        objects.add_keys(keys, limits)
    return list(keys)
