"""A list of JSON objects as a table: an array's rows, or the properties of features."""

import json
from collections.abc import Iterable, Sequence
from operator import attrgetter
from typing import Any

import msgspec
import numpy as np
import polars as pl
from msgspec import UNSET, Raw

from hydrorate.errors import TooLarge, Unreadable
from hydrorate.tables.formats.json_text import NULL, column_of, count_of, members, opening
from hydrorate.tables.request import Limits
from hydrorate.tables.table import Block
from hydrorate.tables.verbatim import ENCODER

_LONGEST_ROW_BYTES = 2**23


class Objects:
    """Consecutive objects, each on a line of its own and otherwise as it was written."""

    def __init__(
        self, objects: Sequence[Raw], first_row: int, keys: dict[str, None], limits: Limits
    ) -> None:
        """Adds to `keys` those that are new, in the order met."""
        if max(map(len, objects), default=0) > _LONGEST_ROW_BYTES:
            raise TooLarge(f"a row is over {_LONGEST_ROW_BYTES:,} bytes")
        self._rows = np.arange(len(objects)) + first_row
        self._text = ENCODER.encode_lines(objects)
        self._may_repeat_keys = True
        # The first object nearly always has every key, which one pass in C can confirm.
        for some in (objects[:1], objects):
            for row, value in enumerate(some, first_row):
                if opening(value) != "{":
                    raise Unreadable(f"row {row} is {opening(value, 40)}, not an object")
                keys.update(dict.fromkeys(members(value, limits)))
                limits.check_held(first_row - 1 + len(objects), len(keys))
            rows = self._decode(list(keys), Raw, UNSET, only=True)
            if rows is not None:
                once_each = count_of(ENCODER.encode(rows), b":")
                self._may_repeat_keys = count_of(self._text, b":") != once_each
                break

    def block(self, keys: Sequence[str], positions: Iterable[int], *, exact: bool) -> Block:
        """Unless `exact`, numbers may come as floats, which is quicker."""
        wanted = {at: keys[at] for at in positions}
        names = list(wanted.values())
        columns = (not exact and self._numbers(names)) or self._columns(names)
        faults = self._repeats(names) if self._may_repeat_keys else {}
        return Block(dict(zip(wanted, columns, strict=True)), self._rows, faults)

    def extended(self, names: Sequence[str], results: pl.DataFrame) -> list[pl.Series | str]:
        """The pieces of each object's own text, with the results as its last members."""
        own = pl.read_lines(self._text).to_series().str.strip_suffix("}").str.strip_chars_end()
        empty = own == "{"
        comma = pl.Series([",", ""]).gather(empty.cast(pl.UInt32)) if empty.any() else ","
        added = results.to_struct().struct.rename_fields(names).struct.json_encode()
        return [own, comma, added.str.strip_prefix("{")]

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
            return msgspec.json.Decoder(row).decode_lines(self._text)
        except ValueError:
            return None

    def _columns(self, keys: Sequence[str]) -> list[pl.Series]:
        rows = self._decode(keys, Raw, NULL)
        if rows is None:  # msgspec cannot name a field after a key with a quote or an escape in it
            found = msgspec.json.Decoder(dict[str, Raw]).decode_lines(self._text)
            return [column_of(row.get(key) for row in found) for key in keys]
        return [column_of(map(attrgetter(f"c{index}"), rows)) for index in range(len(keys))]

    def _numbers(self, keys: Sequence[str]) -> list[pl.Series] | None:
        rows = self._decode(keys, float | None, None)
        if rows is None:
            return None
        getters = (attrgetter(f"c{index}") for index in range(len(keys)))
        return [pl.Series(list(map(getter, rows)), dtype=pl.Float64) for getter in getters]

    def _repeats(self, keys: Sequence[str]) -> dict[int, str]:
        """The rows that give one of these keys twice, which a parser would settle silently."""
        faults, lines = {}, pl.read_lines(self._text).to_series()
        for key in keys:
            written = ENCODER.encode(key).decode()
            for index in (lines.str.count_matches(written, literal=True) > 1).arg_true():
                names = json.loads(lines[index], object_pairs_hook=_names, parse_int=str)
                if names.count(key) > 1:
                    faults[index] = f"the row gives {key!r} twice"
        return faults


def _names(pairs: list[tuple[str, Any]]) -> list[str]:
    return [name for name, _ in pairs]
