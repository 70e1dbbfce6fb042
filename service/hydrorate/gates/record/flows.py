"""The flow in each row of a record, by the same code as `discharge`."""

from dataclasses import replace
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from hydrorate.arrays import Column, Rows, blocks_of, merged
from hydrorate.engine.cases import Amount, Cases
from hydrorate.engine.evaluation import BLOCK_ROWS
from hydrorate.engine.units import FLOW
from hydrorate.gates import glossary as g
from hydrorate.gates import site
from hydrorate.gates.discharge import DISCHARGE
from hydrorate.gates.record.readings import as_logged, cleaned
from hydrorate.tables.times.names import (
    AM_PM,
    CLOCK_ZONE,
    DATE_ORDER,
    TIME_FORMAT,
    TIMEZONE,
    WHEN,
    ZONE_CODE,
)

if TYPE_CHECKING:
    from hydrorate.tables.times.timeline import Timeline

# Share of the flow by which two rows of one time may differ, as after a change of units.
_SAME_FLOW = 1e-6


def flows_on(timeline: "Timeline", cases: Cases) -> dict[str, NDArray[Any]]:
    for fault in timeline.faults:
        cases.verdicts.refuse(fault)
    cases.extrapolated(
        timeline.clock_changes,
        "clock_change",
        "an hour is skipped or repeated here, as at a clock change; give timezone",
        TIMEZONE.name,
    )
    in_time = np.argsort(timeline.moments, kind="stable")
    cases = cleaned(cases, in_time)
    blocks = (np.arange(it.start, it.stop) for it in blocks_of(len(cases), BLOCK_ROWS))
    found = merged(len(cases), ((rows, DISCHARGE.compute(cases.subset(rows))) for rows in blocks))
    _check_repeats(cases, timeline.moments, found[g.DISCHARGE.name], in_time)
    return found


def _check_repeats(cases: Cases, moments: Column, flows: Column, in_time: Rows) -> None:
    rows = in_time[cases.answerable()[in_time]]
    first = np.diff(moments[rows], prepend=-np.inf) > 0
    if first.all():
        return
    starts, group = np.flatnonzero(first), np.cumsum(first) - 1
    least, most = np.zeros((2, len(cases)))
    least[rows] = np.minimum.reduceat(flows[rows], starts)[group]
    most[rows] = np.maximum.reduceat(flows[rows], starts)[group]
    cases.refuse(
        most - least > _SAME_FLOW * most,
        "conflicting_time",
        "time",
        "rows of this same time give flows from %s to %s; delete the wrong ones, or give timezone "
        "if the clocks went back",
        Amount(least, FLOW),
        Amount(most, FLOW),
    )
    repeated = np.zeros(len(cases), dtype=bool)
    repeated[rows[~first]] = True
    cases.note(repeated, "repeated_time", "a time is repeated with the same flow, and counts once")


def _compute(cases: Cases) -> dict[str, NDArray[Any]]:
    # Imported here so that the other calculations never wait for polars.
    from hydrorate.tables.times.timeline import timeline_of

    return flows_on(timeline_of(cases.columns, cases.options), cases)


_EXAMPLE = {
    "time": ["2026-06-01 00:00", "2026-06-01 01:00", "2026-06-01 02:00"],
    "opening": [0.9, 0.9, 0.6],
    **{name: [value] * 3 for name, value in site.EXAMPLE.items()},
}

RECORD = replace(
    DISCHARGE,
    name="record",
    summary="The flow in each row of a logger's record, or the volume by day, month or year",
    required=tuple(map(as_logged, DISCHARGE.required)),
    either=(
        WHEN,
        *(
            replace(need, ways=tuple(tuple(map(as_logged, way)) for way in need.ways))
            for need in DISCHARGE.either
        ),
    ),
    optional=(*map(as_logged, DISCHARGE.optional), ZONE_CODE, AM_PM),
    options=(*DISCHARGE.options, TIMEZONE, DATE_ORDER, CLOCK_ZONE, TIME_FORMAT),
    compute=_compute,
    example=_EXAMPLE,
)
