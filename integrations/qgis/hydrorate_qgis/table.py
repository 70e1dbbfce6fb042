"""The table that is sent: the features' attributes, and which of them feed which inputs.

Fields that nobody picked go too, so that the service finds inputs by name, and refuses to overlook
one, as it does in a file. It goes as an Esri feature set, which can hold aliases and value maps.
"""

from __future__ import annotations

import re
from collections.abc import Collection, Iterator, Sequence
from typing import Any

from qgis.core import (
    QgsExpression,
    QgsFeature,
    QgsFeatureRequest,
    QgsFieldConstraints,
    QgsProcessingException,
    QgsProcessingFeatureSource,
)
from qgis.PyQt.QtCore import QDate, QDateTime, QMetaType, Qt, QTime, QVariant

from .form import Entry
from .service import stop_if_cancelled

# A typed 2 ft, 0,02 or 1/4 is for the service to read or refuse, not arithmetic.
_TYPED_VALUE = re.compile(r"""[^"'(@$]*""")
_NUMBER = re.compile(r"[-+0-9.]+")
_NEVER_CONSTANT = ("text", "time")
_NOT_SENT = (QMetaType.Type.QByteArray, QMetaType.Type.QVariantMap)


class Table:
    def __init__(
        self, fields: Any, features: Sequence[Any], feedback: Any, left_out: Collection[str] = ()
    ) -> None:
        self._fields, self._features, self._feedback = fields, features, feedback
        self._rows = [feature.attributes() for feature in features]
        self._mapped: dict[str, str] = {}
        self._constants: dict[str, str] = {}
        self.columns: dict[str, list[Any]] = {}
        for index, field in enumerate(fields):
            if field.name() not in left_out and field.type() not in _NOT_SENT:
                self.columns[field.name()] = self._column(index)

    def feature_set(self) -> dict[str, Any]:
        """Without shapes."""
        rows = zip(*self.columns.values()) if self.columns else [()] * len(self._rows)
        return {
            "fields": [_described(it) for it in self._fields if it.name() in self.columns],
            "features": [{"attributes": dict(zip(self.columns, row))} for row in rows],
        }

    def query(self) -> dict[str, str]:
        pairs = ",".join(f"{name}:{header}" for name, header in self._mapped.items())
        return {**self._constants, "columns": pairs} if pairs else {}

    def give(self, name: str, values: list[Any], unit: str = "") -> None:
        self._mapped[name] = f"{name} as given" + (f" ({unit})" if unit else "")
        self.columns[self._mapped[name]] = values

    def decline(self, name: str) -> None:
        self._mapped[name] = ""

    def fill(self, entries: Sequence[Entry], expression_context: Any) -> None:
        renamed = set()
        for entry in entries:
            index = self._field_of(entry.text or entry.name) if entry.text or entry.unit else -1
            if index >= 0 and entry.unit:
                self.give(entry.name, self._column(index), entry.unit)
                renamed.add(self._fields[index].name())
            elif index >= 0:
                header = self._mapped[entry.name] = self._fields[index].name()
                self.columns[header] = self._column(index)
            elif entry.text not in ("", entry.name):
                self._take_typed(entry, expression_context)
            elif entry.unit:
                message = f"{entry.name} has a unit chosen; pick its field or type its value too."
                raise QgsProcessingException(message)
        for header in renamed - set(self._mapped.values()):
            self.columns.pop(header, None)

    def _take_typed(self, entry: Entry, expression_context: Any) -> None:
        if entry.text.upper() == "NULL":
            self.decline(entry.name)
        elif not _TYPED_VALUE.fullmatch(entry.text):
            self.give(entry.name, self._evaluated(entry, expression_context), entry.unit)
        elif entry.kind in _NEVER_CONSTANT:
            way_on = f" For the text itself, type {QgsExpression.quotedString(entry.text)}."
            raise _no_field(entry, entry.text, way_on)
        elif entry.unit:
            self.give(entry.name, [entry.text] * len(self._rows), entry.unit)
        else:
            self.decline(entry.name)
            self._constants[entry.name] = entry.text

    def _field_of(self, text: str) -> int:
        if _NUMBER.fullmatch(text):
            return -1
        quoted = re.fullmatch(r'"((?:[^"]|"")*)"', text)
        return int(self._fields.lookupField(quoted[1].replace('""', '"') if quoted else text))

    def _column(self, index: int) -> list[Any]:
        stop_if_cancelled(self._feedback)
        return [_cell(row[index]) for row in self._rows]

    def _evaluated(self, entry: Entry, context: Any) -> list[Any]:
        expression, values = QgsExpression(entry.text), []
        # QGIS would give NULL for these, which an optional input takes for a blank.
        for name in expression.referencedColumns() - {QgsFeatureRequest.ALL_ATTRIBUTES}:
            if self._fields.lookupField(name) < 0:
                raise _no_field(entry, name)
        if expression.hasParserError():
            error = expression.parserErrorString().strip()
            raise QgsProcessingException(f"{entry.name} is {entry.text}: {error}")
        if entry.has_units and not entry.unit and expression.referencedColumns():
            raise QgsProcessingException(
                f"{entry.name} is {entry.text}, and an expression does not keep a field's unit; "
                f"choose {entry.name}_unit, the unit of its result."
            )
        expression.prepare(context)
        for feature in self._features:
            stop_if_cancelled(self._feedback)
            context.setFeature(feature)
            value = expression.evaluate(context)
            if expression.hasEvalError():
                context.setFeature(_with_blanks_as_null(feature))
                value = expression.evaluate(context)
            if error := expression.evalErrorString().strip():
                message = f"{entry.name} is {entry.text}, and for feature {feature.id()}: {error}"
                raise QgsProcessingException(message)
            values.append(_cell(value))
        return values


def features_in(source: Any, feedback: Any) -> Iterator[Any]:
    """Geometry is only carried along, so an invalid one is no reason to stop or to drop a row."""
    unchecked = QgsProcessingFeatureSource.Flag.FlagSkipGeometryValidityChecks
    for feature in source.getFeatures(QgsFeatureRequest(), unchecked):
        stop_if_cancelled(feedback)
        yield feature


def keys_among(fields: Any) -> list[str]:
    """A design's table must account for each column of numbers, but a key such as fid is none."""
    unique = QgsFieldConstraints.Constraint.ConstraintUnique
    whole = QMetaType.Type.Int, QMetaType.Type.LongLong
    return [
        it.name() for it in fields if it.type() in whole and it.constraints().constraints() & unique
    ]


def _described(field: Any) -> dict[str, Any]:
    described = {"name": field.name(), "alias": field.displayName()}
    widget = field.editorWidgetSetup()
    if widget.type() == "ValueMap":
        # A list of one-item maps from label to code, or one map in projects from before QGIS 3.
        listed = widget.config().get("map") or []
        maps = listed if isinstance(listed, list) else [listed]
        values = [{"name": name, "code": _cell(it[name])} for it in maps for name in it]
        described["domain"] = {"type": "codedValue", "codedValues": values}
    return described


def _with_blanks_as_null(feature: Any) -> Any:
    """QGIS does arithmetic on NULL, but not on empty text."""
    copy = QgsFeature(feature)
    for index, value in enumerate(feature.attributes()):
        if isinstance(value, str) and not value.strip():
            copy.setAttribute(index, None)
    return copy


def _no_field(entry: Entry, name: str, way_on: str = "") -> QgsProcessingException:
    return QgsProcessingException(f"For {entry.name}, the layer has no field named {name}.{way_on}")


def _cell(value: Any) -> Any:
    if value is None or isinstance(value, (float, int, str)):
        return value
    if isinstance(value, QVariant):  # NULL under Qt 5. Under Qt 6 it is None.
        return None
    if isinstance(value, (QDateTime, QDate, QTime)):
        return value.toString(Qt.DateFormat.ISODateWithMs) or None
    if isinstance(value, list):
        # A NULL among them may be a lost reading, so it is spelt out for the service to refuse.
        return ";".join("NULL" if it is None else str(it) for it in map(_cell, value)) or None
    return str(value)
