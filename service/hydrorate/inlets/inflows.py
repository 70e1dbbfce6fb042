"""Water from beyond the pavement: areas with times of their own, and known flows."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from hydrorate.arrays import Rows
from hydrorate.engine.cases import Cases
from hydrorate.engine.declaration import Declaration, Either, NamedTable
from hydrorate.engine.further import check_none_refused, rows_of
from hydrorate.engine.quantities import Input, Label, Limits, Quantity
from hydrorate.engine.units import NUMBER
from hydrorate.engine.verdicts import Remark
from hydrorate.inlets import INLETS
from hydrorate.inlets import glossary as g
from hydrorate.inlets.storms import Storm

NAME = Label("name", "What to call it on the sheet")
FLOW = replace(g.GUTTER_FLOW, description="A known flow, in place of an area")
CHECK_FLOW = replace(
    FLOW, name="check_flow", description="The known flow in the check storm", symbols=()
)
FLOWS = (FLOW, CHECK_FLOW)
OWN_TIME = replace(
    g.INLET_TIME,
    description="The area's time of concentration; by default that of the pavement",
    default=None,
)
CHECK_FACTOR = Quantity(
    "check_factor",
    NUMBER,
    "On C in the check storm, with the product at most 1",
    Limits(1.0, 2.0, (1.0, 1.5)),
    default=1.0,
)


def table_of(where: Input, example: Mapping[str, Any], *optional: Input) -> NamedTable:
    rows = Declaration(
        domain=INLETS,
        name="inflows",
        summary="Off-site areas and known flows",
        required=(where,),
        either=(Either(((g.DRAINED_AREA, g.RUNOFF_COEFFICIENT), (FLOW,))),),
        optional=(NAME, *optional, OWN_TIME, CHECK_FLOW),
        example={**example, "name": ["Car park"], "area": [0.1], "runoff_coefficient": [0.8]},
        closed=True,
    )
    return NamedTable("inflows", f"{rows.summary}, each at its `{where.name}`", rows)


def read(table: NamedTable, cases: Cases, storms: Sequence[Storm]) -> Cases:
    rows = rows_of(table, cases.options, cases.registry)
    if not len(rows):
        return rows
    for storm in storms if rows.has(OWN_TIME) else ():
        storm.check_duration(rows)
    message = "give an area or a flow, not both; a row may share its place with another"
    rows.refuse((rows[FLOW] > 0) & (rows[g.DRAINED_AREA] > 0), "conflict", FLOW.name, message)
    message = "an area needs its runoff_coefficient"
    unpaved = (rows[g.DRAINED_AREA] > 0) & np.isnan(rows[g.RUNOFF_COEFFICIENT])
    rows.refuse(unpaved, "missing", g.RUNOFF_COEFFICIENT.name, message)
    message = "a known flow needs its check_flow, since there is a check storm"
    lacking = storms[-1].is_check & (rows[FLOW] > 0) & np.isnan(rows[CHECK_FLOW])
    rows.refuse(lacking, "missing", CHECK_FLOW.name, message)
    check_none_refused(table, rows)
    return rows


def remarks_on(rows: Cases) -> dict[Remark, Rows]:
    """As they are said at the inlets that get that water."""
    remarked = rows.verdicts.remarked().items()
    return {replace(it, message=f"an inflow's {it.message}"): where for it, where in remarked}
