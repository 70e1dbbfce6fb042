"""One case through every model."""

from hydrorate.engine.compare import comparison
from hydrorate.inlets.length import LENGTH

COMPARE = comparison(LENGTH)
