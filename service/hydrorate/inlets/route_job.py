"""The job `route`: a table of linked inlets, answered beside its rows or as a document."""

from hydrorate.engine.declaration import ROWS, NamedTable
from hydrorate.engine.evaluation import evaluate
from hydrorate.engine.jobs import Job, Outcome, Task
from hydrorate.inlets import moved
from hydrorate.inlets.design import FORMATS, IN_WORDS, Design
from hydrorate.inlets.route import ROUTE


def _run(task: Task) -> Outcome:
    assert task.table is not None
    inputs = dict(task.table.columns)
    answer = evaluate(ROUTE, inputs, task.options, task.registry, task.table.faults)
    stations = inputs.pop(moved.STATION.name, ())
    inputs.pop(moved.LAID_OUT_AT.name, None)
    design = Design(inputs, answer, task.options, stations=list(stations), title=task.title)
    return design.outcome(answer)


ROUTE_JOB = Job.over(
    NamedTable("cases", "An inlet in each row", rows=ROUTE),
    details=IN_WORDS,
    formats=("json", *FORMATS),
    own_formats=FORMATS,
    tally=ROWS,
    checks_design=True,
    run=_run,
)
