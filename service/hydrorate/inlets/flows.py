"""One storm's runoff, carried downhill through linked inlets."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from hydrorate.arrays import Column, Rows, merged
from hydrorate.engine.cases import Cases
from hydrorate.hydraulics import network
from hydrorate.inlets import any_inlet, dispatch, flanking
from hydrorate.inlets import glossary as g

RESULTS = (
    g.TOTAL_FLOW,
    g.EFFICIENCY,
    g.CAPTURED,
    g.BYPASS,
    g.POND_SPREAD,
    g.CURB_DEPTH,
    g.FULL_LENGTH,
)


@dataclass(frozen=True)
class Flows:
    """`at_inlets` has `RESULTS`, the velocity and `pond_flow`. `beside_sags` is NaN on a grade."""

    at_inlets: dict[str, NDArray[Any]]
    beside_sags: dict[str, NDArray[Any]]

    @property
    def pond_depths(self) -> Column:
        return np.where(np.isnan(self.at_inlets["pond_flow"]), np.nan, self.at_inlets["curb_depth"])

    def greatest(self, name: str) -> Column:
        """At the inlet or, in a sag, in the gutter beside it."""
        greatest: Column = np.fmax(self.at_inlets[name], self.beside_sags[name])
        return greatest

    def depth_times_velocity(self) -> Column:
        at, beside = (
            it["curb_depth"] * it["velocity"] for it in (self.at_inlets, self.beside_sags)
        )
        product: Column = np.fmax(at, beside)
        return product


def carry(cases: Cases, own: Column, target: Rows, hops: Rows) -> Flows:
    """A grade of 0 is a sag. `target` and `hops` are those of `links.link`."""
    in_sag, most = cases[g.LONGITUDINAL_SLOPE] == 0, np.full(len(cases), np.inf)
    if (spilling := np.flatnonzero(in_sag & (target >= 0))).size:
        most[spilling] = dispatch.sag_capacity(
            cases.subset(spilling), cases[g.CURB_HEIGHT][spilling]
        )

    def bypass(flow: Column, rows: Rows) -> Column:
        overflow = np.maximum(flow - most[rows], 0.0)
        passing = np.where(in_sag[rows], overflow, dispatch.bypass(cases.subset(rows), flow))
        # A row with no answer fails those below it later; meanwhile it must not stall the solver.
        return np.where(np.isfinite(passing), passing, 0.0)

    total = network.total_flows(np.where(cases.answerable(), own, 0.0), target, hops, bypass)

    on_grade, sags = np.flatnonzero(~in_sag), np.flatnonzero(in_sag)
    found = any_inlet.capture(cases.subset(on_grade), total[on_grade], g.TOTAL_FLOW)
    unhelped, flankers = total.copy(), flanking.flankers(cases, target)
    np.add.at(unhelped, target[flankers], total[flankers] - bypass(total[flankers], flankers))
    ponds = _ponds(cases.subset(sags), total[sags], unhelped[sags], most[sags])
    results = merged(len(cases), [(on_grade, found), (sags, ponds)]) | {"total_flow": total}
    for result in (*RESULTS, g.MEAN_VELOCITY):
        cases.check_plausible(result, results[result.name])
    beside = _approaches(cases, sags, own, results["bypass"], target)
    return Flows(results, merged(len(cases), [(sags, beside)]))


def captured_ca(
    cases: Cases, added: Column, efficiency: Column, target: Rows, hops: Rows
) -> Column:
    """C times area, which each inlet splits as it does the flow. NaN from a row without it down."""
    own = cases[g.RUNOFF_COEFFICIENT] * cases[g.DRAINED_AREA] + added
    unknown = np.isnan(own + efficiency) | ~cases.answerable()
    if unknown.all():
        return np.full(len(cases), np.nan)
    own, passing = np.where(unknown, 0.0, (own, 1 - efficiency))
    total = network.total_flows(own, target, hops, lambda ca, rows: ca * passing[rows])
    return np.where(network.with_those_below(unknown, target, hops), np.nan, total * efficiency)


def _ponds(cases: Cases, flow: Column, unhelped: Column, most: Column) -> dispatch.Results:
    """What a sag cannot take with the water at `curb_height`, which is `most`, goes on."""
    captured, spills = np.minimum(flow, most), flow > most
    cases.note(spills, "overflow", "the pond fills to curb_height, and the rest goes on")
    pond = any_inlet.pond(cases, np.minimum(unhelped, most), g.TOTAL_FLOW)
    depth = np.where(unhelped > most, cases[g.CURB_HEIGHT], pond["curb_depth"])
    return {
        "efficiency": np.where(spills, captured / flow, 1.0),
        "captured": captured,
        "bypass": flow - captured,
        "pond_flow": unhelped,
        "curb_depth": depth,
        "spread": dispatch.water_at_depth(cases, depth)["spread"],
    }


def _approaches(
    cases: Cases, sags: Rows, own: Column, bypass: Column, target: Rows
) -> dispatch.Results:
    """The nearly flat gutter beside a sag is often wider than its pond (HEC-22, section 7.4.4)."""
    into_sag = np.where(np.isin(target, sags), target, -1)
    largest, next_largest = network.two_largest_arrivals(bypass, into_sag)
    share = cases[g.APPROACH_SHARE]
    flow = np.maximum(largest + share * own, next_largest + (1 - share) * own)[sags]
    roughest = network.two_largest_arrivals(cases[g.MANNING_N], into_sag)[0][sags]
    beside = cases.subset(sags).with_column(any_inlet.ARRIVING_N, roughest)
    beside = beside.with_column(g.LONGITUDINAL_SLOPE, beside[g.APPROACH_GRADE])
    return any_inlet.approach(beside, flow)
