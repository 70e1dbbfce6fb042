"""A model's length for full capture, with no verdict on it."""

from collections.abc import Mapping

import numpy as np

from hydrorate.arrays import Column
from hydrorate.engine.columns import Columns
from hydrorate.inlets import street
from hydrorate.inlets.street import Road
from hydrorate.models.model import Model, Predictor


def flow_predictor(model: Model) -> Predictor:
    """The part that answers when only the flow is known."""
    return model.parts.get("flow") or model.parts["depth"]


def depth_predictor(model: Model) -> Predictor:
    """The part that answers when the depth drives the model."""
    return model.parts.get("depth") or model.parts["flow"]


def model_inputs(model: Model, road: Road, flow: Column, depth: Column) -> Mapping[str, Column]:
    seen = road.as_seen_by(model)
    return {
        "longitudinal_slope": seen.grade,
        "cross_slope": seen.cross_slope,
        "manning_n": seen.manning_n,
        "flow": flow,
        "depth": depth,
    }


def full_length(site: Columns, flow: Column, depth: Column) -> Column:
    inputs = model_inputs(site.model, street.equivalent_road(site, flow, depth), flow, depth)
    return np.where(flow == 0, 0.0, flow_predictor(site.model).predict(inputs))


def deepest_tested(model: Model, road: Road) -> Column:
    ranges = flow_predictor(model).part.ranges
    flow, depth = (ranges[name][1] if name in ranges else np.inf for name in ("flow", "depth"))
    return np.minimum(depth, road.depth_of(np.full_like(road.grade, flow)))
