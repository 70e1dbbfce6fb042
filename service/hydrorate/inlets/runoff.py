"""Each routed inlet's own water in a storm: its area's, its known flow, and its inflows'."""

from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from hydrorate.arrays import Column, Rows
from hydrorate.engine.cases import Amount, Cases
from hydrorate.engine.further import check_none_refused
from hydrorate.engine.quantities import Limits, Quantity
from hydrorate.engine.units import FLOW, NUMBER
from hydrorate.hydraulics.rainfall import peak_of_parts, rational_runoff
from hydrorate.inlets import glossary as g
from hydrorate.inlets import inflows, links
from hydrorate.inlets.storms import Storm

OWN_FLOW = replace(g.GUTTER_FLOW, description="The inlet's own runoff, without any bypass")
KNOWN_FLOW = Quantity(
    "known_flow", FLOW, "A flow that enters besides the area's runoff", g.GUTTER_FLOW.limits
)
CHECK_FLOW = replace(KNOWN_FLOW, name="check_flow", description="`known_flow` in the check storm")
AREA_SHARE = Quantity(
    "area_share",
    NUMBER,
    "On C times area, where part of the area gives the peak at `inlet_time`",
    Limits(high=10.0),
    default=1.0,
)
CHECK_SHARE = replace(AREA_SHARE, name="check_share", description="The same in the check storm")
# For the design storm and the check storm.
SHARES, KNOWN_FLOWS = (AREA_SHARE, CHECK_SHARE), (KNOWN_FLOW, CHECK_FLOW)
INFLOWS = inflows.table_of(
    replace(g.INLET_ID, description="The inlet that it reaches"), {"id": ["A1"]}
)

# A flow column beside the areas may be their runoff, rounded or with C i A read as cfs.
_RUNOFF_ROUNDING = 0.05


class Peak(NamedTuple):
    """`seconds` is the duration that gives it, and `intensity` the rain of that duration."""

    flow: Column
    seconds: Column
    intensity: Column


@dataclass(frozen=True)
class Sources:
    """`inlets` are the rows that those of `table` enter."""

    cases: Cases
    table: Cases
    inlets: Rows

    @classmethod
    def of(cls, cases: Cases, storms: tuple[Storm, ...]) -> "Sources":
        table = inflows.read(INFLOWS, cases, storms)
        if not len(table):
            return cls(cases, table, table.rows)
        inlets = links.rows_named(table.labels(g.INLET_ID), cases.labels(g.INLET_ID))
        table.refuse(inlets < 0, "broken_link", g.INLET_ID.name, "its id is that of no inlet")
        check_none_refused(INFLOWS, table)
        for remark, rows in inflows.remarks_on(table).items():
            cases.verdicts.remark(inlets[rows], remark)
        return cls(cases, table, inlets)

    def summed(self, values: Column) -> Column:
        return np.bincount(self.inlets, np.nan_to_num(values), len(self.cases)).astype(float)

    @property
    def paved(self) -> Column:
        """C times area, of the inflows alone."""
        return self.summed(self.table[g.RUNOFF_COEFFICIENT] * self.table[g.DRAINED_AREA])

    def peak(self, storm: Storm) -> Peak:
        cases, table, which = self.cases, self.table, storm.is_check
        intensity, seconds = storm.intensities(cases), cases[g.INLET_TIME]
        c = storm.coefficient(cases[g.RUNOFF_COEFFICIENT], factor := cases[inflows.CHECK_FACTOR])
        flow = runoff = rational_runoff(c, intensity, cases[g.DRAINED_AREA]) * cases[SHARES[which]]
        if storm.is_check:
            _check_whole_storm(cases, runoff)
        else:
            _check_one_runoff(cases, runoff, intensity)
            flow = cases.filled(OWN_FLOW, runoff)
        known = cases.filled(KNOWN_FLOWS[which], 0.0) + self.summed(table[inflows.FLOWS[which]])
        c = storm.coefficient(table[g.RUNOFF_COEFFICIENT], factor[self.inlets])
        paved = c * table[g.DRAINED_AREA]
        if not (areas := np.flatnonzero(paved > 0)).size:
            return Peak(flow + known, seconds, intensity)

        added = self.summed(paved)
        message = f"an inflow's area drains here, so {storm.intensity.name} is required"
        cases.refuse((added > 0) & np.isnan(intensity), "missing", storm.intensity.name, message)
        if storm.idf is None:
            rained = np.where(added > 0, added * intensity, 0.0)
            return Peak(flow + rained + known, seconds, intensity)
        inlets, has_area = self.inlets[areas], ~np.isnan(runoff)
        times = np.fmax(table[inflows.OWN_TIME][areas], seconds[inlets])
        rained, seconds = peak_of_parts(
            storm.idf,
            np.append(np.arange(len(cases)), inlets),
            np.nan_to_num(np.append(seconds, times), nan=1.0),
            np.append(np.where(has_area & cases.answerable(), flow / intensity, 0.0), paved[areas]),
        )
        return Peak(rained + np.where(has_area, 0.0, flow) + known, seconds, storm.idf(seconds))


def _check_whole_storm(cases: Cases, runoff: Column) -> None:
    message = "the check storm needs area, runoff_coefficient and an intensity in every row"
    cases.refuse(np.isnan(runoff), "missing", g.CHECK_INTENSITY.name, message)
    lacking = (cases[KNOWN_FLOW] > 0) & np.isnan(cases[CHECK_FLOW])
    cases.refuse(lacking, "missing", CHECK_FLOW.name, "known_flow needs its check_flow")


def _check_one_runoff(cases: Cases, runoff: Column, intensity: Column) -> None:
    flow = cases[OWN_FLOW]
    cases.refuse(
        np.abs(flow - runoff) > _RUNOFF_ROUNDING * runoff,
        "conflict",
        OWN_FLOW.name,
        "flow is %s, but area, runoff_coefficient and rainfall_intensity give %s; give the "
        "inlet's runoff one way",
        cases.as_given(OWN_FLOW),
        Amount(runoff, FLOW, 4),
    )
    if cases.has(g.RUNOFF_COEFFICIENT) or not np.isnan(intensity).all():
        cases.refuse(
            (flow == 0) & (cases[g.DRAINED_AREA] > 0) & np.isnan(runoff),
            "conflict",
            g.DRAINED_AREA.name,
            "flow is 0, but area drains here and runoff_coefficient or rainfall_intensity is blank",
        )
