"""The algorithms: a calculation on a layer's rows, and a layout along a line."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from html import escape
from typing import Any

from qgis.core import (
    QgsFeature,
    QgsFeatureSink,
    QgsGeometry,
    QgsProcessing,
    QgsProcessingAlgorithm,
    QgsProcessingException,
    QgsProcessingParameterFeatureSink,
    QgsProcessingParameterFeatureSource,
    QgsProcessingParameterString,
    QgsWkbTypes,
)
from qgis.PyQt.QtCore import QMetaType

from . import service
from .fields import collected, declared_field, fields_of_rows, place_of
from .form import INPUT, OUTPUT, Filled, Form, choice
from .further import content_of
from .profile import profile_of
from .service import Published, Row, stop_if_cancelled
from .style import Styler
from .table import Table, features_in, keys_among

_PREFIX = "hydrorate result "
_STATION, _ELEVATION, _CURVES = "station", "elevation", "curve_length"
# These belong to one vertex, and a box or a field would give them to all.
_OF_A_VERTEX = ("curve_k", "curve_radius", "curve_in", "curve_out", "station_ahead", "numbering")
_Z_UNIT = "z_unit"
# Where reading ends and writing starts, in percent.
_READ, _ANSWERED = 30, 60


def algorithm_for(published: Published) -> Algorithm | None:
    """None for a job that has nothing to do with a layer."""
    if not published["table_path"]:
        return None
    names = {it["name"] for it in published["inputs"]}
    is_along_a_line = published["kind"] == "job" and {_STATION, _ELEVATION} <= names
    return Layout(published) if is_along_a_line else Calculation(published)


class Algorithm(QgsProcessingAlgorithm):
    def __init__(self, published: Published) -> None:
        super().__init__()
        self.published = published

    def createInstance(self) -> Algorithm:
        return type(self)(self.published)

    def name(self) -> str:
        return f"{self.groupId()}_{self.published['name']}"

    def displayName(self) -> str:
        return f"{self.group()} {self.published['name']}"

    def groupId(self) -> str:
        return str(self.published["structure"]).replace("-", "_")

    def group(self) -> str:
        return self.groupId().replace("_", " ").capitalize()

    def shortDescription(self) -> str:
        return str(self.published["summary"])

    def shortHelpString(self) -> str:
        def listed(title: str, items: Sequence[Published]) -> str:
            lines = (f"<b>{escape(it['name'])}</b>: {escape(it['description'])}" for it in items)
            return f"<h3>{title}</h3>" + "<br>".join(lines).replace("`", "")

        return (
            f"<p>{escape(self.shortDescription())}.</p><p>For each input, pick a field or type a "
            "value, and choose its unit. An empty one takes a field of its name, if there is one; "
            "NULL takes none.</p>"
            + "".join(listed(it.title(), self.published[it]) for it in ("inputs", "options"))
            + "".join(
                listed(f"Columns of {escape(it['name'])}", it["columns"])
                for it in self.published["further_tables"]
                if it["columns"]
            )
            + listed("Results", self.published["results"] + self.published["common_results"])
        )

    def source_of(self, parameters: Any, context: Any, box: str = INPUT) -> Any:
        source = self.parameterAsSource(parameters, box, context)
        if source is None:
            raise QgsProcessingException(self.invalidSourceError(parameters, box))
        return source

    def current(self, listing: Sequence[Published]) -> Published:
        """The toolbox may have been built from an earlier listing."""
        for published in listing:
            if published["path"] == self.published["path"]:
                return published
        raise QgsProcessingException(f"The service no longer has {self.published['path']}.")

    def further_tables(self, parameters: Any, context: Any, feedback: Any) -> dict[str, bytes]:
        return {
            it["name"]: content
            for it in self.published["further_tables"]
            if (content := content_of(it, self, parameters, context, feedback)) is not None
        }

    def ask(
        self, filled: Filled, table: Table, further: Mapping[str, bytes], feedback: Any, **more: str
    ) -> list[Row]:
        feedback.setProgressText("Waiting for the service")
        query = {**filled.query, **table.query(), **more}
        answer = service.answer(self.published, query, table.feature_set(), further, feedback)
        for line in answer.log(table.columns, further):
            feedback.pushInfo(line)
        prefix = more.get("prefix", "")
        for status in ("error", "extrapolated"):
            messages = [
                it[f"{prefix}message"] for it in answer.rows if it.get(f"{prefix}status") == status
            ]
            if messages:
                feedback.pushWarning(
                    f"{len(messages)} with status {status}. The first: {messages[0]}"
                )
        feedback.setProgress(_ANSWERED)
        return answer.rows

    def write(
        self,
        parameters: Any,
        context: Any,
        feedback: Any,
        shape: tuple[Sequence[Any], Any, Any],
        features: Sequence[tuple[Any, list[Any]]],
        styler: Styler,
    ) -> dict[str, Any]:
        """`shape` is the fields, geometry type and system; a feature is a geometry and values."""
        feedback.setProgressText("Writing the result")
        fields = collected(shape[0])
        sink, destination = self.parameterAsSink(parameters, OUTPUT, context, fields, *shape[1:])
        if sink is None:
            raise QgsProcessingException(self.invalidSinkError(parameters, OUTPUT))
        for done, (geometry, values) in enumerate(features, 1):
            stop_if_cancelled(feedback)
            feature = QgsFeature(fields)
            feature.setGeometry(geometry)
            feature.setAttributes(values)
            if not sink.addFeature(feature, QgsFeatureSink.Flag.FastInsert):
                raise QgsProcessingException(f"Cannot write feature {done}: {sink.lastError()}")
            feedback.setProgress(_ANSWERED + (100 - _ANSWERED) * done // len(features))
        if context.willLoadLayerOnCompletion(destination):
            context.layerToLoadOnCompletionDetails(destination).setPostProcessor(styler)
        return {OUTPUT: destination}


class Calculation(Algorithm):
    def initAlgorithm(self, configuration: Any = None) -> None:
        layer = QgsProcessingParameterFeatureSource(
            INPUT, "Layer", [QgsProcessing.SourceType.TypeVector]
        )
        output = QgsProcessingParameterFeatureSink(OUTPUT, self.displayName())
        for parameter in (layer, *Form(self.published).parameters(), output):
            self.addParameter(parameter)

    def processAlgorithm(self, parameters: Any, context: Any, feedback: Any) -> dict[str, Any]:
        listing = service.calculations(feedback)
        published, source = self.current(listing), self.source_of(parameters, context)
        filled = Form(self.published).read(self, parameters, context)
        results, own = published["results"] + published["common_results"], source.fields()
        names = [it["name"] for it in results]
        place = place_of(names, own.names())
        named = dict(zip(names, place.names))

        features = _features_of(source, feedback)
        # An earlier `units` is sent, for the service to refuse a run in the other system.
        earlier = set(own.names()[place.start : place.stop]) - {named["units"]}
        table = Table(own, features, feedback, earlier)
        table.fill(filled.entries, self.createExpressionContext(parameters, context, source))
        further = self.further_tables(parameters, context, feedback)

        if published["kind"] == "job" or filled.query.keys() & published["report_options"]:
            rows = self.ask(filled, table, further, feedback)
            fields = fields_of_rows(rows, published, listing)
            shape = fields, QgsWkbTypes.Type.NoGeometry, source.sourceCrs()
            made = [(QgsGeometry(), list(row.values())) for row in rows]
            return self.write(parameters, context, feedback, shape, made, Styler("status", ()))

        rows = self.ask(filled, table, further, feedback, prefix=_PREFIX)
        if len(rows) != len(features):
            raise QgsProcessingException(f"{len(rows)} rows came back for {len(features)} sent.")
        added = [declared_field(named[it["name"]], it) for it in results]
        shape = place.among(list(own), added), source.wkbType(), source.sourceCrs()
        keys = [_PREFIX + name for name in names]
        made = [
            (feature.geometry(), place.among(feature.attributes(), [row[key] for key in keys]))
            for feature, row in zip(features, rows)
        ]
        styler = Styler(named["status"], _checks(added), list(own))
        return self.write(parameters, context, feedback, shape, made, styler)


class Layout(Algorithm):
    def form(self) -> Form:
        return Form(self.published, (_STATION, _ELEVATION, _CURVES, *_OF_A_VERTEX))

    def declared(self, name: str) -> Published:
        return dict(next(it for it in self.published["inputs"] if it["name"] == name))

    def initAlgorithm(self, configuration: Any = None) -> None:
        lines, points = (
            QgsProcessing.SourceType.TypeVectorLine,
            QgsProcessing.SourceType.TypeVectorPoint,
        )
        units = list(self.declared(_ELEVATION)["accepted_units"])
        for parameter in (
            QgsProcessingParameterFeatureSource(
                INPUT, "Gutter or centre line, as one line with Z values", [lines]
            ),
            choice(_Z_UNIT, "Unit of the Z values", units, "A layer does not say it", "choose"),
            QgsProcessingParameterString(
                _CURVES, f"{_CURVES} at each inner vertex, as in 100,0,80", optional=True
            ),
            *self.form().parameters(),
            QgsProcessingParameterFeatureSink(OUTPUT, "Inlets", points),
        ):
            self.addParameter(parameter)

    def processAlgorithm(self, parameters: Any, context: Any, feedback: Any) -> dict[str, Any]:
        listing, source = service.calculations(feedback), self.source_of(parameters, context)
        filled, length = self.form().read(self, parameters, context), self.declared(_ELEVATION)
        z_unit = self.parameterAsString(parameters, _Z_UNIT, context)
        if z_unit not in length["accepted_units"]:
            raise QgsProcessingException(f"Choose {_Z_UNIT}, the unit of the line's Z values.")
        lines = _features_of(source, feedback)
        if len(lines) != 1:
            raise QgsProcessingException(
                f"A layout takes one line, not {len(lines)}. Select one, or merge the pieces of a "
                "road so that its water is carried from each to the next."
            )
        profile = profile_of(
            lines[0].geometry(),
            source.sourceCrs(),
            length["accepted_units"][z_unit],
            context.transformContext(),
        )

        keys = keys_among(source.fields())
        table = Table(source.fields(), lines * len(profile.points), feedback, keys)
        table.fill(filled.entries, self.createExpressionContext(parameters, context, source))
        table.give(_STATION, profile.stations, length["units"]["si"])
        table.give(_ELEVATION, [point.z() for point in profile.points], z_unit)
        curves = self.parameterAsString(parameters, _CURVES, context)
        table.give(_CURVES, _curve_lengths(curves, len(profile.points)))
        for name in _OF_A_VERTEX:
            table.decline(name)
        rows = self.ask(filled, table, self.further_tables(parameters, context, feedback), feedback)

        def point(row: Mapping[str, Any]) -> Any:
            metres = length["accepted_units"][length["units"][row["units"]]]
            return QgsGeometry(profile.point_at(row[_STATION] * metres, row[_ELEVATION] * metres))

        fields = fields_of_rows(rows, self.published, listing)
        shape = fields, QgsWkbTypes.Type.PointZ, source.sourceCrs()
        made = [(point(row), list(row.values())) for row in rows]
        styler = Styler("status", _checks(fields))
        return self.write(parameters, context, feedback, shape, made, styler)


def _features_of(source: Any, feedback: Any) -> list[Any]:
    feedback.setProgressText("Reading the layer")
    features, total = [], max(source.featureCount(), 1)
    for feature in features_in(source, feedback):
        features.append(feature)
        feedback.setProgress(min(_READ * len(features) // total, _READ))
    return features


def _curve_lengths(text: str, vertices: int) -> list[Any]:
    if not text.strip():
        return [0] * vertices
    lengths = text.split(",")
    if len(lengths) != vertices - 2:
        raise QgsProcessingException(
            f"{_CURVES} has {len(lengths)} values, but the line has {vertices - 2} inner vertices."
        )
    return ["0", *lengths, "0"]


def _checks(fields: Iterable[Any]) -> list[str]:
    return [field.name() for field in fields if field.type() == QMetaType.Type.Bool]
