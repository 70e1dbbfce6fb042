"""One case through every model."""

from hydrorate.engine.compare import comparison
from hydrorate.gates.cd import CD
from hydrorate.gates.discharge import DISCHARGE

COMPARE = comparison(CD, DISCHARGE)
