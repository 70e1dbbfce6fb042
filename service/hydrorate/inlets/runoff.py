"""Each routed inlet's own water in a storm: its area's, its known flow, and its inflows'."""

from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from hydrorate.arrays import Column, Mask, Rows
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
INPUTS = (KNOWN_FLOW, CHECK_FLOW, AREA_SHARE, CHECK_SHARE)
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
    def of(cls, cases: Cases, storms: tuple[Storm, Storm]) -> "Sources":
        table = inflows.read(INFLOWS, cases, [it for it in storms if it.is_given(cases)])
        if not len(table):
            return cls(cases, table, table.rows)
        inlets = links.rows_named(table.labels(g.INLET_ID), cases.labels(g.INLET_ID))
        table.refuse(inlets < 0, "broken_link", g.INLET_ID.name, "its id is that of no inlet")
        check_none_refused(INFLOWS, table)
        for remark, rows in table.verdicts.remarked().items():
            cases.verdicts.remark(
                inlets[rows], replace(remark, message=f"an inflow's {remark.message}")
            )
        return cls(cases, table, inlets)

    def summed(self, values: Column) -> Column:
        return np.bincount(self.inlets, np.nan_to_num(values), len(self.cases)).astype(float)

    @property
    def paved(self) -> Column:
        """C times area, of the inflows alone."""
        return self.summed(self.table[g.RUNOFF_COEFFICIENT] * self.table[g.DRAINED_AREA])

    def design(self, storm: Storm) -> Peak:
        cases, intensity = self.cases, storm.intensities(self.cases)
        runoff = rational_runoff(cases[g.RUNOFF_COEFFICIENT], intensity, cases[g.DRAINED_AREA])
        runoff = runoff * cases[AREA_SHARE]
        _check_one_runoff(cases, runoff, intensity)
        own = np.where(np.isnan(cases[OWN_FLOW]), runoff, cases[OWN_FLOW])
        known = cases.filled(KNOWN_FLOW, 0.0) + self.summed(self.table[inflows.FLOW])
        peak = self._peak(
            storm, own, intensity, ~np.isnan(runoff), self.table[g.RUNOFF_COEFFICIENT]
        )
        return peak._replace(flow=peak.flow + known)

    def check(self, storm: Storm) -> Peak:
        cases, intensity = self.cases, storm.intensities(self.cases)
        factor = cases[inflows.CHECK_FACTOR]
        c = np.minimum(cases[g.RUNOFF_COEFFICIENT] * factor, 1.0)
        own = rational_runoff(c, intensity, cases[g.DRAINED_AREA]) * cases[CHECK_SHARE]
        message = "the check storm needs area, runoff_coefficient and an intensity in every row"
        cases.refuse(np.isnan(own), "missing", g.CHECK_INTENSITY.name, message)
        lacking = (cases[KNOWN_FLOW] > 0) & np.isnan(cases[CHECK_FLOW])
        cases.refuse(lacking, "missing", CHECK_FLOW.name, "known_flow needs its check_flow")
        known = cases.filled(CHECK_FLOW, 0.0) + self.summed(self.table[inflows.CHECK_FLOW])
        c = np.minimum(self.table[g.RUNOFF_COEFFICIENT] * factor[self.inlets], 1.0)
        peak = self._peak(storm, own, intensity, ~np.isnan(own), c)
        return peak._replace(flow=np.nan_to_num(peak.flow + known))

    def _peak(self, storm: Storm, own: Column, intensity: Column, rained: Mask, c: Column) -> Peak:
        """`own` is the flow of each row's own area, where it is `rained`, and `c` the inflows'."""
        cases, least = self.cases, self.cases[g.INLET_TIME]
        paved = c * self.table[g.DRAINED_AREA]
        if not (areas := np.flatnonzero(paved > 0)).size:
            return Peak(own, least, intensity)
        added = self.summed(paved)
        message = f"an inflow's area drains here, so {storm.intensity.name} is required"
        cases.refuse((added > 0) & np.isnan(intensity), "missing", storm.intensity.name, message)
        if storm.idf is None:
            return Peak(own + np.where(added > 0, added * intensity, 0.0), least, intensity)
        inlets = self.inlets[areas]
        times = np.fmax(self.table[inflows.OWN_TIME][areas], least[inlets])
        parts = (
            np.append(np.arange(len(cases)), inlets),
            np.nan_to_num(np.append(least, times), nan=1.0),
            np.append(np.where(rained & cases.answerable(), own / intensity, 0.0), paved[areas]),
        )
        flow, seconds = peak_of_parts(storm.idf, *parts)
        return Peak(flow + np.where(rained, 0.0, own), seconds, storm.idf(seconds))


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
