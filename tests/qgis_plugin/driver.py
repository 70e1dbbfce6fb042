"""Runs in QGIS's own Python: loads the plugin as QGIS does, and takes calls as lines of JSON."""

import json
import os
import sys
import traceback
import warnings

import qgis.utils
from qgis import core
from qgis.PyQt.QtCore import QDateTime, QMetaType, Qt, QTimer, QVariant

warnings.filterwarnings("error", category=DeprecationWarning, module="hydrorate_qgis")
replies = os.fdopen(os.dup(1), "w")
os.dup2(2, 1)
app = core.QgsApplication([], True, os.environ["PROFILE"])
app.initQgis()
sys.path += [f"{app.pkgDataPath()}/{it}" for it in ("python", "python/plugins")]
sys.path.append(os.environ["QGIS_PLUGINPATH"])
registry, project = app.processingRegistry(), core.QgsProject.instance()
plugins = []
NAMES = ("Bool", "Int", "LongLong", "Double", "QString", "QDate", "QDateTime")
TYPES = {getattr(QMetaType.Type, name): name for name in NAMES}


def start(address, forget=False):
    """The address is stored first, so that the default one is never called."""
    settings = core.QgsSettings()
    settings.setValue("Processing/Configuration/HYDRORATE_ADDRESS", address)
    if forget:
        settings.remove("hydrorate")
    if plugins:
        plugins.pop().unload()
    assert qgis.utils.loadPlugin("hydrorate_qgis")
    plugins.append(sys.modules["hydrorate_qgis"].classFactory(None))
    plugins[0].initProcessing()
    return toolbox()


def is_between(least, most):
    """As the plugin manager decides it."""
    from pyplugin_installer.version_compare import isCompatible, pyQgisVersion

    return isCompatible(pyQgisVersion(), least, most)


def toolbox():
    app.processEvents()
    return sorted(it.name() for it in registry.providerById("hydrorate").algorithms())


def set_address(address):
    from processing.core.ProcessingConfig import ProcessingConfig

    ProcessingConfig.setSettingValue("HYDRORATE_ADDRESS", address)


def dialog(name):
    """The values that QGIS's own widgets hold when the dialog opens."""
    from qgis.gui import QgsGui, QgsProcessingGui

    values = {}
    for it in registry.algorithmById(f"hydrorate:{name}").parameterDefinitions():
        if it.name() not in ("INPUT", "OUTPUT"):
            make = QgsGui.processingGuiRegistry().createParameterWidgetWrapper
            wrapper, context = (
                make(it, QgsProcessingGui.WidgetType.Standard),
                core.QgsProcessingContext(),
            )
            widget = wrapper.createWrappedWidget(context)
            values[it.name()] = plain(wrapper.parameterValue())
            widget.deleteLater()
    return values


def advanced(name):
    flag = core.QgsProcessingParameterDefinition.Flag.FlagAdvanced
    boxes = registry.algorithmById(f"hydrorate:{name}").parameterDefinitions()
    return [it.name() for it in boxes if it.flags() & flag]


def layer(fields, rows, shapes=(), kind="Point", crs="EPSG:4326", copies=1):
    columns = "&".join(f"field={name}:{type_}" for name, type_ in fields.items())
    made = core.QgsVectorLayer(f"{kind}?{columns}", "layer", "memory")
    made.setCrs(core.QgsCoordinateReferenceSystem(crs))
    features = [core.QgsFeature(made.fields()) for _ in rows]
    for feature, row in zip(features, rows, strict=True):
        feature.setAttributes(
            [
                QDateTime.fromString(value, Qt.DateFormat.ISODate) if type_ == "datetime" else value
                for value, type_ in zip(row, fields.values(), strict=True)
            ]
        )
    for feature, shape in zip(features, shapes, strict=False):
        feature.setGeometry(core.QgsGeometry.fromWkt(shape))
    assert made.dataProvider().addFeatures(features * copies)[0]
    return project.addMapLayer(made).id()


def saved(layer_id, path):
    options = core.QgsVectorFileWriter.SaveVectorOptions()
    write = core.QgsVectorFileWriter.writeAsVectorFormatV3
    assert not write(project.mapLayer(layer_id), path, project.transformContext(), options)[0]
    return path


def describe_field(layer_id, name, alias="", value_map=None):
    made = project.mapLayer(layer_id)
    index = made.fields().lookupField(name)
    made.setFieldAlias(index, alias)
    if value_map:
        made.setEditorWidgetSetup(index, core.QgsEditorWidgetSetup("ValueMap", {"map": value_map}))


class Feedback(core.QgsProcessingFeedback):
    def __init__(self, cancel_at):
        super().__init__()
        self.cancel_at, self.log, self.steps = cancel_at, [], []
        self.progressChanged.connect(self.note)

    def note(self, percent):
        self.steps.append(percent)
        if self.cancel_at is not None and percent >= self.cancel_at:
            self.cancel()

    def pushInfo(self, text):
        self.log.append(text)

    pushWarning = pushInfo

    def reportError(self, text, fatal=False):
        self.log.append(text)


def run(name, parameters, select=None, cancel_at=None, cancel_waiting=False, last=None):
    context, feedback = core.QgsProcessingContext(), Feedback(cancel_at)
    context.setProject(project)
    context.setInvalidGeometryCheck(
        core.QgsFeatureRequest.InvalidGeometryCheck.GeometryAbortOnInvalid
    )
    if cancel_waiting:
        # Events are handled only while a request waits.
        QTimer.singleShot(50, feedback.cancel)
    if select:
        project.mapLayer(parameters["INPUT"]).selectByIds(select)
        parameters["INPUT"] = core.QgsProcessingFeatureSourceDefinition(parameters["INPUT"], True)
    target = parameters.get("OUTPUT", "memory:")
    parameters["OUTPUT"] = core.QgsProcessingOutputLayerDefinition(target, project)
    algorithm = registry.createAlgorithmById(f"hydrorate:{name}")
    results, done = algorithm.run(parameters, context, feedback)
    said = {"done": done, "log": "\n".join(feedback.log), "progress": feedback.steps}
    if not results:
        return said
    made = core.QgsProcessingUtils.mapLayerFromString(results["OUTPUT"], context)
    details = context.layerToLoadOnCompletionDetails(results["OUTPUT"])
    details.postProcessor().postProcessLayer(made, context, feedback)
    project.addMapLayer(context.temporaryLayerStore().takeMapLayer(made))
    return said | described(made.id(), last)


def described(layer_id, last=None):
    made = project.mapLayer(layer_id)
    features, names = list(made.getFeatures())[-(last or 0) :], made.fields().names()
    return {
        "id": layer_id,
        "count": made.featureCount(),
        "crs": made.crs().authid(),
        "kind": core.QgsWkbTypes.displayString(made.wkbType()),
        "fields": [
            [it.name(), TYPES[it.type()], it.length(), it.precision()] for it in made.fields()
        ],
        "rows": [dict(zip(names, map(plain, it.attributes()), strict=True)) for it in features],
        "shapes": [it.geometry().asWkt() for it in features],
        "drawn": drawn_as(made, features),
    }


def drawn_as(made, features):
    renderer, context = made.renderer(), core.QgsRenderContext()
    if not isinstance(renderer, core.QgsRuleBasedRenderer):
        return None
    renderer.startRender(context, made.fields())
    labels = []
    for feature in features:
        context.expressionContext().setFeature(feature)
        rules = renderer.rootRule().rulesForFeature(feature, context)
        labels.append([rule.label() for rule in rules])
    renderer.stopRender(context)
    return labels


def plain(value):
    if isinstance(value, QDateTime):
        return value.toString(Qt.DateFormat.ISODate)
    return None if isinstance(value, QVariant) else value


for line in sys.stdin:
    name, arguments, options = json.loads(line)
    try:
        reply = json.dumps({"value": globals()[name](*arguments, **options)})
    except Exception:
        reply = json.dumps({"failure": traceback.format_exc()})
    print(reply, file=replies, flush=True)
os._exit(0)
