"""One case through every model."""

from dataclasses import replace
from functools import partial, reduce
from operator import or_
from typing import Any

from hydrorate.engine.declaration import Calculation
from hydrorate.engine.evaluation import evaluate
from hydrorate.engine.jobs import Job, Outcome, Task
from hydrorate.engine.options import MODEL
from hydrorate.errors import Refused


def _compare(compared: tuple[Calculation, ...], task: Task) -> Outcome:
    """A row per model, with its refusal if it has one. A case that is itself impossible raises."""
    telling = {name for name in task.inputs if not all(name in it.inputs for it in compared)}
    matching = [each for each in compared if not telling.isdisjoint(each.inputs)]
    if len(matching) > 1:
        names = " or those of ".join(each.name for each in matching)
        raise Refused(f"give the inputs of {names}, not a mixture", None, "conflict")
    calculation = (matching or compared)[0]
    columns = calculation.columns_of([task.inputs])
    answers = [
        evaluate(calculation, columns, replace(task.options, model=model.id), task.registry)
        for model in task.registry.of(calculation.structure)
    ]
    rows = [answer.records()[0] for answer in answers]
    if {(row["status"], row["message"]) for row in rows} == {("error", rows[0]["message"])}:
        raise answers[0].verdicts.refusal(0)
    return Outcome(rows)


def _json_type(compared: tuple[Calculation, ...]) -> Any:
    from hydrorate.engine import schemas

    return schemas.list_of(reduce(or_, map(schemas.row_type, compared)))


def comparison(*compared: Calculation) -> Job:
    first = compared[0]
    names = " or of ".join(f"`{calculation.name}`" for calculation in compared)
    required = first.required if len(compared) == 1 else ()
    return Job(
        domain=first.domain,
        name="compare",
        summary="One case through every model, side by side",
        details=f"Takes the inputs of {names}. A model that refuses gets an `error` row.",
        required=required,
        optional=tuple(
            {it: None for each in compared for it in each.inputs.values() if it not in required}
        ),
        options=tuple(option for option in first.options if option is not MODEL),
        default_model=first.default_model,
        example=first.example,
        run=partial(_compare, compared),
        json_type=partial(_json_type, compared),
        python_type="list[Result]",
        formats=("json",),
        quick=True,
    )
