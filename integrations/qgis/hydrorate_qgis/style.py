"""The look of a result: by status, and by the checks that it fails."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from qgis.core import (
    QgsExpression,
    QgsProcessingLayerPostProcessorInterface,
    QgsRuleBasedRenderer,
    QgsSymbol,
    QgsWkbTypes,
)
from qgis.PyQt.QtGui import QColor

# From Okabe and Ito's palette, which colour-blind readers can tell apart.
_STATUS_COLOURS = {"ok": "#0072b2", "extrapolated": "#f0e442", "error": "#000000"}
_FAILED_COLOUR = "#d55e00"


class Styler(QgsProcessingLayerPostProcessorInterface):
    """`checks` are the fields in which false is a failure, such as `spread_ok`.

    `own` are the input's fields, whose aliases and value maps a sink would drop.
    """

    def __init__(self, status: str, checks: Sequence[str], own: Sequence[Any] = ()) -> None:
        super().__init__()
        self._status, self._checks, self._own = status, checks, own
        # QGIS takes ownership of the C++ half alone.
        _alive.append(self)

    def postProcessLayer(self, layer: Any, context: Any, feedback: Any) -> None:
        for field in self._own:
            if (index := layer.fields().lookupField(field.name())) >= 0:
                layer.setFieldAlias(index, field.alias())
                layer.setEditorWidgetSetup(index, field.editorWidgetSetup())
        if layer.isSpatial():
            layer.setRenderer(self._renderer(layer.geometryType()))
            layer.triggerRepaint()

    def _renderer(self, geometry_type: Any) -> Any:
        root, rule = QgsRuleBasedRenderer.Rule(None), QgsRuleBasedRenderer.Rule
        is_area = geometry_type == QgsWkbTypes.GeometryType.PolygonGeometry
        for check in self._checks:
            failed = f"NOT {QgsExpression.quotedColumnRef(check)}"
            halo = _symbol(geometry_type, _FAILED_COLOUR)
            if is_area:
                halo.symbolLayer(0).setStrokeColor(QColor(_FAILED_COLOUR))
                halo.symbolLayer(0).setStrokeWidth(2)
            elif geometry_type == QgsWkbTypes.GeometryType.LineGeometry:
                halo.setWidth(2)
            else:
                halo.setSize(5)
            root.appendChild(rule(halo, 0, 0, failed, f"{check} is false"))
        for status, colour in _STATUS_COLOURS.items():
            matches = QgsExpression.createFieldEqualityExpression(self._status, status)
            root.appendChild(rule(_symbol(geometry_type, colour), 0, 0, matches, status))
        return QgsRuleBasedRenderer(root)


_alive: list[Styler] = []


def _symbol(geometry_type: Any, colour: str) -> Any:
    symbol = QgsSymbol.defaultSymbol(geometry_type)
    symbol.setColor(QColor(colour))
    return symbol
