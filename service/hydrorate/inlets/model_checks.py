"""Verdicts on a model's length for full capture: its ranges, its tests and its behaviour."""

import math
from collections.abc import Mapping
from functools import reduce

import numpy as np

from hydrorate.arrays import Column, Mask
from hydrorate.engine.cases import Amount, Cases, Span, above, all_within, below, outside
from hydrorate.engine.quantities import Quantity
from hydrorate.engine.units import FLOW, LENGTH
from hydrorate.engine.wording import with_unit
from hydrorate.inlets import glossary as g
from hydrorate.inlets.full_capture import depth_predictor, flow_predictor, model_inputs
from hydrorate.inlets.street import HEC22, Road
from hydrorate.models.manifest import Range
from hydrorate.models.model import Predictor

# Measured depths imply somewhat more flow than was measured with them.
_IMPLIED_FLOW_ALLOWANCE = 1.25
# Shares of the flow.
_LESS_WATER = (0.999, 0.9, 0.75, 0.5)
_SAME = 1e-9


def check_flow_driven(
    cases: Cases, road: Road, flow: Column, wet: Mask, field: Quantity = g.GUTTER_FLOW
) -> None:
    """Hold rows whose flow is known to the model's ranges. `field` is the input behind the flow."""
    predictor = flow_predictor(cases.model)
    part = predictor.part
    _check_road(cases, road, part.ranges, wet)
    if "flow" in part.ranges:
        called = field.name if field.dimension is FLOW else f"the flow for this {field.name}"
        cases.check_range(
            g.GUTTER_FLOW, flow, part.ranges["flow"], where=wet, called=called, field=field
        )
    if "depth" in part.ranges and "depth" in part.inputs:
        cases.check_range(
            g.DEPTH,
            road.depth_of(flow),
            part.ranges["depth"],
            where=wet,
            called=f"the depth for this {field.name}",
            field=field,
        )
    _check_rising(cases, predictor, road, flow, wet)


def check_depth_driven(cases: Cases, road: Road, depth: Column, wet: Mask) -> None:
    """Hold rows whose depth drives the model to its ranges."""
    predictor, flow = depth_predictor(cases.model), road.flow_of(depth)
    ranges = predictor.part.ranges
    _check_road(cases, road, ranges, wet)
    if "depth" in ranges:
        cases.check_range(g.DEPTH, depth, ranges["depth"], where=wet)
    if "flow" in ranges:
        cases.check_range(
            g.GUTTER_FLOW,
            flow,
            (0.0, _IMPLIED_FLOW_ALLOWANCE * ranges["flow"][1]),
            where=wet,
            called="the flow for this depth",
            field=g.DEPTH,
        )
    _check_rising(cases, predictor, road, flow, wet)


def check_length(cases: Cases, road: Road, length: Column, wet: Mask) -> None:
    """Refuse an impossible length, and mark one found away from the model's tests."""
    model, ways_on = cases.model, [{"model": HEC22}]
    message = f"{model.id} gives no length here; use model={HEC22}"
    cases.refuse(wet & np.isnan(length), "model_fails", "model", message, ways_on=ways_on)
    cases.refuse(
        wet & (length <= 0),
        "model_fails",
        "model",
        f"{model.id} gives an impossible length of %s here; use model={HEC22}",
        Amount(length, LENGTH, 4),
        ways_on=ways_on,
    )
    if model.manifest.tested:
        _check_tested(cases, road, length, wet)


def note_handover(cases: Cases, found: Column, by_hec22: Column) -> None:
    if any(predictor.part.handover for predictor in cases.model.parts.values()):
        cases.note(
            np.abs(found - by_hec22) < _SAME * by_hec22,
            "same_as_hec22",
            f"{cases.model.id} makes no correction at this length, so the answer is HEC-22's",
        )


def _check_tested(cases: Cases, road: Road, length: Column, wet: Mask) -> None:
    model = cases.model
    tested, grade = model.manifest.tested, road.as_seen_by(model).grade
    if "length" in tested and not all_within(length, tested["length"]):
        unit, (shortest, longest) = cases.unit(LENGTH), tested["length"]
        for beyond, bound, side, than in (
            (wet & below(length, shortest), shortest, "under", "shorter"),
            (wet & above(length, longest), longest, "over", "longer"),
        ):
            if np.count_nonzero(beyond):
                limit = with_unit(f"{bound / unit.in_si:.3g}", unit)
                why = (
                    f"the full-capture length is {side} {limit}, {than} than any inlet that "
                    f"{model.id} was fitted to"
                )
                span = Span(shortest, longest, LENGTH)
                cases.extrapolated(beyond, "untested_length", why, span=span)
    if "grade_ratio" in tested:
        steepest = tested["grade_ratio"][1]
        times = "" if steepest == 1 else f"{steepest:.3g} times "
        cases.extrapolated(
            wet & above(np.maximum(grade, road.grade), steepest * road.cross_slope),
            "untested_grade_ratio",
            f"the grade is above {times}the cross slope, which was not tested",
        )
    if "equivalent_grade" in tested and not all_within(grade, tested["equivalent_grade"]):
        flattest, steepest = tested["equivalent_grade"]
        for beyond, words, span in (
            (below(grade, flattest), f"under the tested {flattest:.3g}", Span(flattest, math.inf)),
            (above(grade, steepest), f"over the tested {steepest:.3g}", Span(-math.inf, steepest)),
        ):
            why = f"the roughness-equivalent grade is {words}"
            cases.extrapolated(wet & beyond, "untested_equivalent_grade", why, span=span)
    if "manning_n" in tested:
        smoothest, roughest = tested["manning_n"]
        cases.extrapolated(
            wet & outside(road.manning_n, (smoothest, roughest)),
            "out_of_range",
            f"manning_n is outside the {smoothest:g} to {roughest:g} of the fitted runs",
            g.MANNING_N.name,
            Span(smoothest, roughest),
        )


def _check_rising(cases: Cases, predictor: Predictor, road: Road, flow: Column, wet: Mask) -> None:
    model = cases.model
    if model.manifest.monotonic:
        return
    here, *with_less = (
        predictor.predict(model_inputs(model, road, share * flow, road.depth_of(share * flow)))
        for share in (1.0, *_LESS_WATER)
    )
    cases.extrapolated(
        wet & (reduce(np.fmax, with_less) > here),
        "model_misbehaves",
        f"{model.id} gives a longer inlet for less water here, so this one may be too short",
        "model",
    )


def _check_road(cases: Cases, road: Road, ranges: Mapping[str, Range], wet: Mask) -> None:
    for quantity, values in ((g.LONGITUDINAL_SLOPE, road.grade), (g.CROSS_SLOPE, road.cross_slope)):
        if quantity.name in ranges:
            cases.check_range(quantity, values, ranges[quantity.name], where=wet)
