"""A QGIS Processing provider for a running hydrorate service.

It uses Qt 6's scoped enums and `QMetaType`, but has not been run on QGIS 4. Raise
`qgisMaximumVersion` in metadata.txt once the tests pass there.
"""

from qgis.core import QgsApplication

from .provider import Provider


class Plugin:
    def initProcessing(self) -> None:
        self._provider = Provider()
        QgsApplication.processingRegistry().addProvider(self._provider)

    def initGui(self) -> None:
        self.initProcessing()

    def unload(self) -> None:
        QgsApplication.processingRegistry().removeProvider(self._provider)


def classFactory(iface: object) -> Plugin:
    return Plugin()
