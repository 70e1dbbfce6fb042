"""The job `layout`."""

from collections.abc import Mapping
from dataclasses import replace
from typing import TYPE_CHECKING, Any

import numpy as np

from hydrorate.engine.declaration import NamedTable
from hydrorate.engine.jobs import Job, Outcome, Tally, Task
from hydrorate.engine.quantities import Choice, Label
from hydrorate.engine.units import FLOW
from hydrorate.engine.verdicts import STATUSES
from hydrorate.inlets import documents, moved, storms
from hydrorate.inlets.design import Design
from hydrorate.inlets.glossary import ROLE
from hydrorate.inlets.road.answer import FIXED, MAX_SPACING, lay_out
from hydrorate.inlets.road.table import ROAD
from hydrorate.inlets.route import ROUTE

if TYPE_CHECKING:
    import polars as pl

_LEAVING = {
    "leaves_start": "Flow that leaves the road at its first station, as laid out",
    "leaves_end": "Flow that leaves the road at its last station, as laid out",
}


def _layout(task: Task) -> Outcome:
    design = lay_out(task)
    assert design.alignment is not None
    start, end = design.alignment.leaving
    figures = dict(zip(_LEAVING, (start, end), strict=True))
    unit = FLOW.unit(task.options.units).symbol
    line = f"leaves the road: {start:.4g} {unit} at its start, {end:.4g} {unit} at its end"
    return replace(
        documents.outcome_of(design, _table(design, figures)), figures=figures, lines=[line]
    )


def _table(design: Design, figures: Mapping[str, float]) -> "pl.DataFrame":
    import polars as pl

    def column(name: str, values: np.ndarray) -> pl.Series:
        item = ROUTE.inputs[name]
        if isinstance(item, Label):
            return pl.Series(name, values.tolist(), dtype=pl.String)
        numbers = pl.Series(name, values, nan_to_null=True)
        if isinstance(item, Choice):
            return pl.Series(name, item.values).gather(numbers.cast(pl.UInt32))
        return numbers

    road = design.alignment
    assert road is not None
    ids, *inputs = (column(name, values) for name, values in design.inputs.items())
    places = pl.Series("station", road.stations), pl.Series("role", road.roles, dtype=pl.String)
    elevations = pl.Series("elevation", road.elevations)
    table = pl.DataFrame([ids, *places, *inputs, *design.answer.frame(), elevations])
    return table.with_columns(**figures, laid_out_at=pl.col("station"))


def _row_type() -> Any:
    from hydrorate.engine import schemas

    fields = {
        **schemas.cell_fields(ROUTE),
        "station": schemas.required(float, "Of the inlet"),
        "role": schemas.required(schemas.type_of(ROLE), "Why it is there"),
        **schemas.result_fields(ROUTE, in_table=True),
        "elevation": schemas.required(float, "Of the gutter at the inlet"),
        **{name: schemas.required(float, words) for name, words in _LEAVING.items()},
        "laid_out_at": schemas.required(float, moved.LAID_OUT_AT.description),
    }
    return schemas.list_of(schemas.open_record_type("CurbInletLayoutRow", fields))


LAYOUT = Job.over(
    NamedTable(
        "profile",
        "The road's points of intersection and sections, as a table or as LandXML",
        rows=replace(ROAD, options=(*ROAD.options, *storms.OPTIONS)),
        reader="hydrorate.inlets.road.landxml.profile:read_profile",
    ),
    parameters=(MAX_SPACING, FIXED),
    summary="Place the fewest inlets that keep a road's spread within its limit at every station",
    details="Takes a table of the profile's points of intersection, or LandXML. A row's section "
    "holds up to the next row, and a blank cell keeps the value above it. The answer has a row per "
    f"inlet, which `route` takes as it is. {documents.IN_WORDS}",
    formats=("json", "csv", "xlsx", "parquet", "arrow", *documents.FORMATS),
    own_formats=documents.FORMATS,
    tally=Tally("inlets", STATUSES, "Rows"),
    figures=_LEAVING,
    checks_design=True,
    run=_layout,
    json_type=_row_type,
)
