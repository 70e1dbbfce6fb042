"""The jobs on whole streets: `layout`, and the documents that it and `route` give."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import partial
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from hydrorate.calculations.inlets import moved, storms
from hydrorate.calculations.inlets.design import Design
from hydrorate.calculations.inlets.glossary import INLET_ID, ROLE
from hydrorate.calculations.inlets.layout.answer import FIXED, MAX_SPACING, lay_out
from hydrorate.calculations.inlets.layout.table import ROAD
from hydrorate.calculations.inlets.route import ROUTE
from hydrorate.engine import schemas
from hydrorate.engine.evaluation import evaluate
from hydrorate.engine.failures import Failures
from hydrorate.engine.jobs import Job, Outcome, Stated, Tally, Task
from hydrorate.engine.quantities import Choice, Label
from hydrorate.engine.units import FLOW
from hydrorate.engine.verdicts import STATUSES

if TYPE_CHECKING:
    import polars as pl

# The module whose `write` makes each, imported only when it is asked for.
_DOCUMENTS = {
    "sheet": "hydrorate.sheets.workbook",
    "html": "hydrorate.sheets.page",
    "inp": "hydrorate.swmm.export",
}
_ROWS = Tally("rows", STATUSES, "Rows")
# The sheet shows any table's stations.
_STATION = replace(moved.STATION, only_beside="")
_LEAVING = {
    "leaves_start": "Flow that leaves the road at its first station, as laid out",
    "leaves_end": "Flow that leaves the road at its last station, as laid out",
}


def _document(module: str, design: Design) -> bytes:
    write: Callable[[Design], bytes] = import_module(module).write
    return write(design)


def _outcome(design: Design, value: Any) -> Outcome:
    files = {name: partial(_document, module, design) for name, module in _DOCUMENTS.items()}
    answer, failures = design.answer, Failures(ROUTE.results)
    failures.add(answer, design.inputs[INLET_ID.name].tolist())
    counts = answer.verdicts.counts()
    return Outcome(value, answer.models.values, counts, files, failures=failures)


def _report_on_route(task: Task) -> Outcome:
    assert task.table is not None
    inputs = dict(task.table.columns)
    answer = evaluate(ROUTE, inputs, task.options, task.registry, task.table.faults)
    stations = inputs.pop(_STATION.name, np.empty(0)).tolist()
    inputs.pop(moved.LAID_OUT_AT.name, None)
    return _outcome(Design(inputs, answer, task.options, stations=stations), None)


def _landxml(path: Path, stated: Stated) -> Mapping[str, np.ndarray] | None:
    from hydrorate.tables.landxml.profile import read_profile

    return read_profile(path, stated)


def _layout(task: Task) -> Outcome:
    design = lay_out(task)
    assert design.alignment is not None
    start, end = design.alignment.leaving
    figures = dict(zip(_LEAVING, (start, end), strict=True))
    unit = FLOW.unit(task.options.units).symbol
    line = f"leaves the road: {start:.4g} {unit} at its start, {end:.4g} {unit} at its end"
    return replace(_outcome(design, _table(design, figures)), figures=figures, lines=[line])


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


_DOCUMENTS_IN_WORDS = (
    "The formats `sheet` and `html` are HEC-22's computation sheet, as a workbook and as a page, "
    "and `inp` is a SWMM model."
)

ROUTE_REPORT = Job.over(
    replace(
        ROUTE, optional=tuple(_STATION if it is moved.STATION else it for it in ROUTE.optional)
    ),
    details=_DOCUMENTS_IN_WORDS,
    formats=tuple(_DOCUMENTS),
    own_formats=tuple(_DOCUMENTS),
    tally=_ROWS,
    run=_report_on_route,
    json_type=lambda: None,
    python_type="bytes",
)

LAYOUT = Job.over(
    replace(ROAD, options=(*ROAD.options, *storms.OPTIONS)),
    parameters=(MAX_SPACING, FIXED),
    summary="Place the fewest inlets that keep a road's spread within its limit at every station",
    details="Takes a table of the profile's points of intersection, or LandXML. A row's section "
    "holds up to the next row, and a blank cell keeps the value above it. The answer has a row per "
    f"inlet, which `route` takes as it is. {_DOCUMENTS_IN_WORDS}",
    formats=("json", "csv", "xlsx", "parquet", "arrow", *_DOCUMENTS),
    own_formats=tuple(_DOCUMENTS),
    tally=replace(_ROWS, things="inlets"),
    figures=_LEAVING,
    checks_design=True,
    other_file=_landxml,
    run=_layout,
    json_type=_row_type,
    python_type="polars.DataFrame",
)
