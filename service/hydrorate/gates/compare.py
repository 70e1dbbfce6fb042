"""One case through every model."""

from dataclasses import replace

from hydrorate.engine.compare import comparison
from hydrorate.engine.jobs import Outcome, Task
from hydrorate.gates.cd import CD
from hydrorate.gates.discharge import DISCHARGE
from hydrorate.gates.site_table import without_models

_EVERY_MODEL = comparison(CD, DISCHARGE)


def _run(task: Task) -> Outcome:
    return _EVERY_MODEL.run(replace(task, options=without_models(task.options)))


COMPARE = replace(_EVERY_MODEL, run=_run)
