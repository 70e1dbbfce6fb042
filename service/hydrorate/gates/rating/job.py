"""The job that gives a gate's rating, as a table and as a card to print."""

import unicodedata
from dataclasses import replace
from typing import Any

from hydrorate.engine.declaration import Tally
from hydrorate.engine.jobs import Job, Outcome, Task
from hydrorate.engine.quantities import Label
from hydrorate.engine.verdicts import STATUSES
from hydrorate.errors import Refused
from hydrorate.gates import GATES, site, sites
from hydrorate.gates import glossary as g
from hydrorate.gates.discharge import DISCHARGE
from hydrorate.gates.opening import OPENING
from hydrorate.gates.rating.cells import LAYOUT, OPENING_STEPS, WANTED_FLOWS, WATER_SERIES, rate
from hydrorate.gates.regime import DEFAULT_MODEL

_MOST_CARD_CELLS = 10_000
_LONGEST_NAME = 100
_GATE_NAME = Label("gate_name", "Heads the workbook's card, at which the workbook then opens")


def _run(task: Task) -> Outcome:
    # Imported here so that listing the jobs never waits for polars.
    from hydrorate.gates.rating.table import arranged

    task = sites.written_out(task, openings_are_held=WANTED_FLOWS.name in task.inputs)
    RATING.require(task.inputs, task.options)
    name = (task.options[_GATE_NAME] or "").strip()
    _check_is_a_title(_GATE_NAME, name)
    _check_is_a_title(sites.SITE, task.inputs.get(sites.SITE.name, "").strip())
    rating = rate(task)
    table, answer = arranged(rating), rating.answer
    cells = len(answer.verdicts.refused)
    has_card = task.options[LAYOUT] in (None, "grid") and cells <= _MOST_CARD_CELLS
    if name and task.format == "xlsx" and not has_card:
        message = (
            f"gate_name heads a card, which takes layout=grid and at most {_MOST_CARD_CELLS:,} "
            "cells; change the table, or drop gate_name"
        )
        raise Refused(message, _GATE_NAME.name, "conflict")

    def workbook() -> bytes:
        from hydrorate.gates.rating import card

        return card.write(rating, table, name, task.registry.get(GATES.name, DEFAULT_MODEL))

    files = {"xlsx": workbook} if has_card else {}
    return Outcome(table, answer.models_used(), answer.verdicts.counts(), files)


def _check_is_a_title(label: Label, text: str) -> None:
    if len(text) > _LONGEST_NAME or any(unicodedata.category(it) in ("Cc", "Cs") for it in text):
        message = f"{label.name} must be one line of at most {_LONGEST_NAME} characters"
        raise Refused(message, label.name)


def _json_type() -> Any:
    from hydrorate.engine import schemas

    results = schemas.result_fields(DISCHARGE, in_table=True)
    opening = schemas.result_fields(OPENING, in_table=True)["opening"]
    fields = {**results, "opening": opening}
    return schemas.list_of(schemas.open_record_type("RadialGateRatingRow", fields))


RATING = Job(
    domain=GATES,
    name="rating",
    summary="A gate's table of discharge by opening and water level, or of opening by wanted flow",
    details="Takes the inputs of `discharge`, with lists for the opening, depths and levels. "
    "With a list of `discharge` in place of `opening`, each cell is the opening that passes it. "
    "A workbook also has a card to print.",
    required=site.DIMENSIONS,
    either=tuple(
        replace(
            need,
            ways=tuple(tuple(WATER_SERIES.get(it.name, it) for it in way) for way in need.ways),
        )
        for need in site.WATER
    ),
    optional=(OPENING_STEPS, WANTED_FLOWS, g.OPENINGS, *DISCHARGE.optional),
    options=(*DISCHARGE.options, LAYOUT, _GATE_NAME),
    equations=DISCHARGE.equations,
    default_model=DISCHARGE.default_model,
    formats=("json", "csv", "xlsx"),
    own_formats=("xlsx",),
    file_format="csv",
    # A table often has cells where the flow would reverse, so they are no failure.
    tally=Tally("cells", STATUSES, "Rows"),
    run=_run,
    json_type=_json_type,
    example={
        **site.EXAMPLE,
        "opening": "0.2:1.4:0.2",
        "upstream_depth": "2.6,2.8,3",
        "tailwater_depth": "2.2",
    },
)
