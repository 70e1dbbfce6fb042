"""Writing the curves into the file."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import count

import numpy as np

from hydrorate.engine.options import Options
from hydrorate.inlets.swmm import report
from hydrorate.inlets.swmm.curves import Curve, capture_curves
from hydrorate.inlets.swmm.inp import InpFile
from hydrorate.inlets.swmm.report import InletReport
from hydrorate.inlets.swmm.usages import Inlet, Usage
from hydrorate.models.model import Model
from hydrorate.models.registry import Registry


@dataclass(frozen=True)
class Patched:
    inp: bytes
    inlets: list[InletReport]
    flow_units: str
    model: Model

    def counts(self) -> dict[str, int]:
        actions = [inlet["action"] for inlet in self.inlets]
        return {action: actions.count(action) for action in ("replaced", "left")}


def patch(
    inp: InpFile, usages: Sequence[Usage], model: Model, long_openings: str, registry: Registry
) -> Patched:
    """Point each of `usages` that has an inlet at a new design. Other lines are only added.

    The engine applies a line's count, clogging and cap to a custom design, but not its depression.
    """
    distinct = list(dict.fromkeys(usage.inlet for usage in usages if usage.inlet))
    options = Options.of(model.id, inp.units, extrapolate=True, long_openings=long_openings)
    curves = dict(zip(distinct, capture_curves(distinct, options, registry), strict=True))
    drawn = {inlet: curve for inlet, curve in curves.items() if isinstance(curve, Curve)}
    names = dict(zip(drawn, _free_names(inp), strict=False))

    edits, reports, points = [], [], list[str]()
    for line, inlet, said in usages:
        if inlet is None:
            reports.append(report.left(line, said))
        elif isinstance(curve := curves[inlet], Curve):
            edits.append((*inp.span(line, 1), names[inlet].encode()))
            reports.append(report.replaced(line, said, names[inlet], curve, inp.cumecs))
        else:
            reports.append(report.left(line, [curve]))
    for inlet, curve in drawn.items():
        rule = f" with long_openings={long_openings}" * inlet.has_long_opening(inp.metres)
        points += _curve_lines(names[inlet], model.id + rule, inlet, curve, inp.cumecs)
    if drawn:
        designs = [f"{name} CUSTOM {name}" for name in names.values()]
        edits += [_addition(inp, "INLET", designs), _addition(inp, "CURVE", points)]
    return Patched(inp.edited(edits), reports, inp.flow_units, model)


def _free_names(inp: InpFile) -> Iterator[str]:
    taken = inp.by_name("INLET", "CURVE")
    names = (f"hydrorate_{number}" for number in count(1))
    return (name for name in names if name.upper().encode() not in taken)


def _curve_lines(
    name: str, rule: str, inlet: Inlet, curve: Curve, flow_unit: float
) -> Iterator[str]:
    yield f";Computed by hydrorate's {rule} for"
    for part in inlet:
        yield ";  " + ", ".join(
            f"{key} {value if isinstance(value, str) else format(value, '.4g')}"
            for key, value in part._asdict().items()
            if value
        )
    points = np.column_stack([curve.approach, curve.captured]) / flow_unit
    kinds = ["DIVERSION", *[" " * 9] * (len(points) - 1)]
    for kind, (approach, captured) in zip(kinds, points.tolist(), strict=True):
        yield f"{name} {kind} {approach:.7g} {captured:.7g}"


def _addition(inp: InpFile, section: str, lines: list[str]) -> tuple[int, int, bytes]:
    """New lines after a section's last, or as a new [CURVES] section before the usages."""
    if inp.sections[section]:
        at = inp.sections[section][-1].end
    elif section in inp.header_at:
        at = inp.content.find(b"\n", inp.header_at[section]) + 1 or len(inp.content)
    else:
        at, lines = inp.header_at["INLET_USAGE"], ["[CURVES]", *lines, ""]
    if at and inp.content[at - 1 : at] != b"\n":
        lines = ["", *lines]
    return at, at, inp.newline.decode().join([*lines, ""]).encode()
