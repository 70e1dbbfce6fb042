"""The results' fields: their types, their names, and where they stand among the layer's own."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import count
from typing import Any

from qgis.core import QgsField, QgsFields
from qgis.PyQt.QtCore import QVariant

from .service import Published, Row

# A shapefile cuts names to this length, and most formats ignore their case.
_SHORTEST_LIMIT = 10


@dataclass(frozen=True)
class Place:
    """The results take `names`, in the place of the layer's fields from `start` up to `stop`."""

    names: Sequence[str]
    start: int
    stop: int

    def among(self, own: Sequence[Any], results: Sequence[Any]) -> list[Any]:
        return [*own[: self.start], *results, *own[self.stop :]]


def place_of(results: Sequence[str], own: Sequence[str]) -> Place:
    """Only a whole earlier set, in order, is replaced. Any other clash numbers all the results."""
    taken = list(map(_key, own))
    for number in count():
        suffix = f"_{number}"
        names = [it[: _SHORTEST_LIMIT - len(suffix)] + suffix if number else it for it in results]
        keys = list(map(_key, names))
        if not set(keys) & set(taken):
            return Place(names, len(own), len(own))
        for start in range(len(own)):
            if taken[start : start + len(keys)] == keys:
                return Place(own[start : start + len(keys)], start, start + len(keys))
    raise AssertionError


def _key(name: str) -> str:
    return name[:_SHORTEST_LIMIT].casefold()


def declared_field(name: str, result: Published) -> Any:
    if result["kind"] == "number":
        return QgsField(name, QVariant.Double)
    is_flag = set(result.get("choices", ())) == {False, True}
    return QgsField(name, QVariant.Bool if is_flag else QVariant.String)


def fields_of_rows(rows: Sequence[Row], own: Published, listing: Sequence[Published]) -> list[Any]:
    """For an answer that is a table of its own. A name declared nowhere has its values' type."""
    known = {it["name"]: it for table in own["further_tables"] for it in table["columns"]}
    known |= {it["name"]: it for each in listing for it in (*each["inputs"], *each["results"])}

    def field(name: str) -> Any:
        if name in known:
            return declared_field(name, known[name])
        is_text = not rows or any(isinstance(row[name], str) for row in rows)
        return QgsField(name, QVariant.String if is_text else QVariant.Double)

    return list(map(field, rows[0] if rows else [it["name"] for it in own["common_results"]]))


def collected(fields: Sequence[Any]) -> Any:
    together = QgsFields()
    for field in fields:
        together.append(field)
    return together
