"""Captured flow against approach flow, for one clean inlet on one side of its street."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from hydrorate.arrays import Column, Mask, Rows, blocks_of
from hydrorate.engine.columns import Columns
from hydrorate.engine.evaluation import BLOCK_ROWS, checked_cases, evaluate
from hydrorate.engine.options import Options
from hydrorate.engine.units import FLOW
from hydrorate.engine.verdicts import Remark
from hydrorate.inlets import dispatch
from hydrorate.inlets import glossary as g
from hydrorate.inlets.capture import CAPTURE
from hydrorate.inlets.kinds import INLET_TYPE
from hydrorate.inlets.kinds.slotted import SLOT_WIDTH
from hydrorate.inlets.swmm.inp import InpFile
from hydrorate.inlets.swmm.own_rule import LEAST_FLOW, own_capture
from hydrorate.inlets.swmm.usages import Inlet
from hydrorate.models.registry import Registry

# Flows to try, as shares of the one that fills the street.
_SHARES = np.geomspace(1e-6, 1.0, 512)
_INTERPOLATION_ERROR = 4e-4
_DEEPEST_DITCH = 10.0
# On grade these only decide where a remark starts, so a great one is no reason to refuse.
_CAPPED = (g.CURB_HEIGHT, g.CROWN_WIDTH, SLOT_WIDTH)


class Curve(NamedTuple):
    """Flows are in the file's units. `tested` spans those where the model does not extrapolate.

    Of the flows that stay under the curb and the crown, `at_full` has the largest, and `at_worst`
    the one where SWMM's own efficiency is furthest from ours. Each is that flow, our capture of it,
    and SWMM's.
    """

    points: Column
    tested: Column | None
    remarks: list[Remark]
    at_full: Column
    at_worst: Column


def capture_curves(
    inlets: Sequence[Inlet], inp: InpFile, options: Options, registry: Registry
) -> Iterator[Curve | Remark]:
    """Each inlet's curve, or the model's refusal of some part of it."""
    for some in blocks_of(len(inlets), BLOCK_ROWS // len(_SHARES)) if inlets else ():
        yield from _curves(inlets[some], inp, options, registry)


def _curves(
    inlets: Sequence[Inlet], inp: InpFile, options: Options, registry: Registry
) -> Iterator[Curve | Remark]:
    metres, cumecs = inp.metres, FLOW.unit(inp.units).in_si
    inputs, full_depth = _inputs(inlets, metres)
    site = checked_cases(CAPTURE, inputs | {"flow": np.zeros(len(inlets))}, options, registry)
    with np.errstate(all="ignore"):
        most, held = _full_flows(site, full_depth * metres)
    flow = np.outer(most, _SHARES).ravel()
    columns = {name: np.repeat(column, len(_SHARES)) for name, column in inputs.items()}
    answer = evaluate(CAPTURE, columns | {"flow": flow / cumecs}, options, registry)
    verdicts, captured = answer.verdicts, answer.arrays()["captured"] * cumecs
    for inlet, full, rows in zip(inlets, held, blocks_of(len(flow), len(_SHARES)), strict=True):
        refused = np.flatnonzero(verdicts.refused[rows])
        if refused.size:
            refusal = verdicts.refusal(rows.start + refused[0])
            yield Remark(refusal.code, f"{options.model} gives no whole curve: {refusal}")
            continue
        approach, ours = flow[rows], captured[rows]
        compared = _compare(inlet, metres, approach, ours, full)
        if not np.isfinite(compared).all():
            yield Remark("no_solution", "its capture cannot be computed for inputs of this size")
            continue
        kept = _corners(approach, ours)
        points = np.column_stack([_from_zero(approach[kept]), _from_zero(ours[kept])]) / inp.cumecs
        tested = _longest_run(approach / inp.cumecs, ~verdicts.extrapolated[rows])
        yield Curve(points, tested, verdicts.remarks(rows), *compared / inp.cumecs)


def _inputs(inlets: Sequence[Inlet], metres: float) -> tuple[dict[str, Column], Column]:
    """Those of `capture`, in the file's units, and each section's full depth."""
    rows = [inlet.design._asdict() | inlet.section._asdict() for inlet in inlets]
    cells = {name: [row[name] for row in rows] for name in rows[0]}
    full_depth, local_width = (np.array(cells.pop(it)) for it in ("full_depth", "local_width"))
    inputs = {
        name: np.asarray(CAPTURE.inputs[name].column(it), float) for name, it in cells.items()
    }
    for item in _CAPPED:
        assert item.limits.plausible
        inputs[item.name] = np.minimum(inputs[item.name], item.limits.plausible[1] / metres)

    # `capture` has one width for both depressions. Fitted to the gutter's, a local one that is no
    # deeper and no steeper than drawn cannot add more to the equivalent slope than it should.
    width = np.where(inputs["gutter_depression"] > 0, inputs["gutter_width"], local_width)
    narrowed = np.divide(width, local_width, np.ones_like(width), where=local_width > width)
    inputs["local_depression"] = inputs["local_depression"] * narrowed
    inputs["gutter_width"] = np.where(width > 0, width, np.nan)
    return inputs, full_depth


def _full_flows(site: Columns, full_depth: Column) -> tuple[Column, Column]:
    """The flow that fills the whole section, and the one that reaches its curb or its crown."""
    deepest = np.where(site.chose(INLET_TYPE, "ditch"), _DEEPEST_DITCH, 0.999 * g.DEEPEST_GUTTER)
    brim = np.fmin(site[g.CURB_HEIGHT], dispatch.depth_at_spread(site, site[g.CROWN_WIDTH]))
    depths = np.clip(full_depth, 0.01, deepest), brim
    filling, held = (dispatch.water_at_depth(site, it)["flow"] for it in depths)
    # With no flow to try, `capture` would refuse the blank, and not the input behind it.
    return np.nan_to_num(filling, posinf=0.0), held


def _corners(approach: Column, captured: Column) -> Rows:
    """The few points between which straight lines follow the rest."""
    # Straight lines miss by h^2 f'' / 8, so a point is kept whenever that has built up enough.
    steps, allowed = np.diff(approach), _INTERPOLATION_ERROR * (np.abs(captured) + 1e-300)
    bend = np.abs(np.diff(np.diff(captured) / steps)) * steps[1:]
    built_up = np.floor(np.cumsum(np.sqrt(np.minimum(bend / (8 * allowed[1:-1]), 1.0))))
    is_kept = np.concatenate([[False], np.diff(built_up, prepend=0) > 0, [True]])

    # That can step over a kink, as where water starts to splash over a grate.
    allowed += 1e-9 * approach
    while True:
        drawn = np.interp(approach, _from_zero(approach[is_kept]), _from_zero(captured[is_kept]))
        miss = np.where(is_kept, 0.0, np.abs(drawn - captured) / allowed)
        if not miss.max() > 2.5:
            return np.flatnonzero(is_kept)
        is_kept[miss.argmax()] = True


def _from_zero(flows: Column) -> Column:
    return np.concatenate([[0.0], flows])


def _longest_run(approach: Column, is_tested: Mask) -> Column | None:
    edges = np.flatnonzero(np.diff(is_tested, prepend=False, append=False))
    ends = np.column_stack([approach[edges[::2]], approach[edges[1::2] - 1]])
    return ends[np.diff(ends).argmax()] if edges.size else None


def _compare(inlet: Inlet, metres: float, approach: Column, ours: Column, full: float) -> Column:
    """`at_full` and `at_worst`."""
    last = max(int(np.searchsorted(approach, full)), 1)
    held = slice(min(int(np.searchsorted(approach, LEAST_FLOW)), last - 1), last)
    approach, ours = approach[held], ours[held]
    swmms = own_capture(inlet, metres, approach)
    worst = int(np.argmax(np.abs(swmms - ours) / approach))
    return np.column_stack([approach, ours, swmms])[[-1, worst]]
