"""The results' fields: their types, their names, and where they stand among the layer's own."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import count
from typing import Any

from qgis.core import Qgis, QgsField, QgsFields
from qgis.PyQt.QtCore import QMetaType, QVariant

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


def _field(name: str, type_: Any) -> Any:
    """QGIS takes a QMetaType from 3.38 on, and before that only the QVariant of the same number."""
    return QgsField(name, type_ if Qgis.QGIS_VERSION_INT >= 33800 else QVariant.Type(type_))


def declared_field(name: str, result: Published) -> Any:
    if result["kind"] == "number":
        return _field(name, QMetaType.Type.Double)
    is_flag = set(result.get("choices", ())) == {False, True}
    return _field(name, QMetaType.Type.Bool if is_flag else QMetaType.Type.QString)


def fields_of_rows(rows: Sequence[Row], own: Published, listing: Sequence[Published]) -> list[Any]:
    """For an answer that is a table of its own. A name declared nowhere has its values' type."""
    known = {it["name"]: it for table in own["further_tables"] for it in table["columns"]}
    known |= {it["name"]: it for each in listing for it in (*each["inputs"], *each["results"])}

    def field(name: str) -> Any:
        if name in known:
            return declared_field(name, known[name])
        is_text = not rows or any(isinstance(row[name], str) for row in rows)
        return _field(name, QMetaType.Type.QString if is_text else QMetaType.Type.Double)

    return list(map(field, rows[0] if rows else [it["name"] for it in own["common_results"]]))


def collected(fields: Sequence[Any]) -> Any:
    together = QgsFields()
    for field in fields:
        together.append(field)
    return together
