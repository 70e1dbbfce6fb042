"""A calculation's published inputs and options, as Processing parameters."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from qgis.core import (
    QgsProcessing,
    QgsProcessingParameterBoolean,
    QgsProcessingParameterDefinition,
    QgsProcessingParameterEnum,
    QgsProcessingParameterExpression,
    QgsProcessingParameterFeatureSource,
    QgsProcessingParameterFile,
    QgsProcessingParameterString,
)

from .service import Published

INPUT, OUTPUT = "INPUT", "OUTPUT"
UNSET = "default"
_TERMS: Published = {
    "name": "terms",
    "kind": "text",
    "description": "Your own words for choices, as in CI:curb,GI:grate",
}
_IGNORE: Published = {
    "name": "ignore",
    "kind": "text",
    "description": "Fields to set aside, separated by commas",
}


@dataclass(frozen=True)
class Entry:
    """What was picked or typed for an input. Either may be empty."""

    name: str
    kind: str
    text: str
    unit: str
    has_units: bool


@dataclass(frozen=True)
class Filled:
    entries: Sequence[Entry]
    query: Mapping[str, str]


class Form:
    """`supplied` are the inputs that the algorithm works out itself."""

    def __init__(self, published: Published, supplied: Collection[str] = ()) -> None:
        self._published = published
        inputs = [it for it in published["inputs"] if it["name"] not in supplied]
        self._per_row = [it for it in inputs if it["per_row"]]
        self._tables = {it["name"]: it for it in published["further_tables"]}
        self._told = [it for table in self._tables.values() for it in table["options"]]
        self._whole = [*published["options"], *(it for it in inputs if not it["per_row"])]
        self._whole += [_TERMS] * any("choices" in it for it in self._per_row) + [_IGNORE]

    def parameters(self) -> Iterator[Any]:
        """Choices come first, since `units` says what the inputs' numbers mean."""
        first = [it for it in self._whole if "choices" in it]
        for item in first:
            yield from self._for_whole(item)
        needed = {name for it in self._published["either"] for way in it["ways"] for name in way}
        for item in self._per_row:
            is_usual = item["required"] or item["name"] in needed
            yield from (it if is_usual else _advanced(it) for it in self._for_rows(item))
        for item in self._whole:
            if item["name"] in self._tables:
                yield from self._for_table(self._tables[item["name"]])
            elif item not in first:
                yield from self._for_whole(item)

    def _for_table(self, table: Published) -> Iterator[Any]:
        name, words = table["name"], table["description"]
        if not table["columns"]:  # It has a form of its own, which may fit on a line.
            yield _helped(QgsProcessingParameterString(name, name, optional=True), words)
        else:
            words += f". Columns: {', '.join(map(_label, table['columns']))}"
        layer = QgsProcessingParameterFeatureSource(
            layer_box(table),
            f"{name}, as a layer",
            [QgsProcessing.SourceType.TypeVector],
            optional=True,
        )
        file = QgsProcessingParameterFile(file_box(table), f"{name}, as a file", optional=True)
        yield from (_helped(layer, words), _helped(file, words))
        for item in table["options"]:
            yield from map(_advanced, self._for_whole(item))

    def _for_whole(self, item: Published) -> Iterator[Any]:
        name = item["name"]
        choices = self._published["models"] if name == "model" else item.get("choices")
        if choices:
            yield choice(name, _label(item), choices, item["description"])
        elif item["kind"] == "switch":
            tick = QgsProcessingParameterBoolean(name, name, item.get("default", False))
            yield _helped(tick, item["description"])
        else:
            text = QgsProcessingParameterString(name, _label(item), optional=True)
            yield _helped(text, item["description"])

    def _for_rows(self, item: Published) -> Iterator[Any]:
        name, label = item["name"], _label(item)
        if "choices" in item:
            label += f": {', '.join(item['choices'])}"
        # QGIS lets no required box be empty, so its own name stands for "find it by name".
        default = name if item["required"] else None
        value = QgsProcessingParameterExpression(name, label, default, INPUT, not item["required"])
        yield _helped(value, item["description"])
        if units := item.get("accepted_units"):
            words = "By default the unit in the field's name or after the value, or that of `units`"
            yield choice(f"{name}_unit", f"Unit of {name}", list(units), words)

    def read(self, algorithm: Any, parameters: Mapping[str, Any], context: Any) -> Filled:
        def text(name: str) -> str:
            definition = algorithm.parameterDefinition(name)
            if definition is None:
                return ""
            if definition.type() == "boolean":
                is_on = algorithm.parameterAsBool(parameters, name, context)
                return "" if is_on == definition.defaultValue() else str(is_on).lower()
            given = str(algorithm.parameterAsString(parameters, name, context)).strip()
            return "" if definition.type() == "enum" and given == UNSET else given

        names = [it["name"] for it in (*self._whole, *self._told)]
        return Filled(
            [
                Entry(
                    it["name"],
                    it["kind"],
                    text(it["name"]),
                    text(f"{it['name']}_unit"),
                    has_units=bool(it.get("accepted_units")),
                )
                for it in self._per_row
            ],
            {name: text(name) for name in names if text(name)},
        )


def layer_box(table: Published) -> str:
    return f"{table['name']}_layer"


def file_box(table: Published) -> str:
    return f"{table['name']}_file"


def choice(name: str, label: str, values: Sequence[str], words: str, unset: str = UNSET) -> Any:
    """By word and not by index, so that a saved model outlives a change in the list."""
    parameter = QgsProcessingParameterEnum(
        name, label, [unset, *values], defaultValue=unset, usesStaticStrings=True
    )
    return _helped(parameter, words)


def _helped(parameter: Any, words: str) -> Any:
    parameter.setHelp(words.replace("`", ""))
    return parameter


def _label(item: Published) -> str:
    units = item.get("units", {})
    notes = [" or ".join(dict.fromkeys(filter(None, (units.get("si"), units.get("us")))))]
    if "default" in item:
        notes.append(f"{item['default']} by default")
    note = "; ".join(filter(None, notes))
    return f"{item['name']} ({note})" if note else str(item["name"])


def _advanced(parameter: Any) -> Any:
    parameter.setFlags(parameter.flags() | QgsProcessingParameterDefinition.Flag.FlagAdvanced)
    return parameter
