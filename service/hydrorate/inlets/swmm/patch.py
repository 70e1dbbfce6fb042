"""Writing the curves into the file."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import count

import numpy as np

from hydrorate.engine.options import Options
from hydrorate.engine.units import LENGTH
from hydrorate.errors import TooLarge
from hydrorate.inlets.street import HEC22
from hydrorate.inlets.swmm import reasons, report
from hydrorate.inlets.swmm.curves import Curve, capture_curves
from hydrorate.inlets.swmm.inp import InpFile
from hydrorate.inlets.swmm.report import InletReport
from hydrorate.inlets.swmm.usages import FLOW_UNITS, Inlet, Usage, Usages
from hydrorate.models.model import Model
from hydrorate.models.registry import Registry

MOST_INLETS = 50_000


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
    content: bytes, model_id: str, long_openings: str, registry: Registry, only_long: bool = False
) -> Patched:
    """Point each suitable line of [INLET_USAGE] at a new design. Other lines are only added.

    The engine applies a line's count, clogging and cap to a custom design, but not its depression.
    With `only_long`, the inlets that `long_openings` does not bear on are passed over.
    """
    model = registry.get("curb-inlet", model_id)
    inp = InpFile(content)
    if len(inp.sections["INLET_USAGE"]) > MOST_INLETS:
        raise TooLarge(f"the file has more than the limit of {MOST_INLETS:,} inlets")
    found = Usages(inp)
    units, flow_unit = FLOW_UNITS[found.flow_units]
    usages = [_as_covered(usage, model.id) for usage in found]
    metres = LENGTH.unit(units).in_si
    long = {it.inlet for it in usages if it.inlet and it.inlet.has_long_opening(metres)}
    if only_long:
        usages = [usage for usage in usages if usage.inlet in long]
    distinct = list(dict.fromkeys(usage.inlet for usage in usages if usage.inlet))
    options = Options.of(model_id, units, extrapolate=True, long_openings=long_openings)
    curves = dict(zip(distinct, capture_curves(distinct, options, registry), strict=True))
    drawn = {inlet: curve for inlet, curve in curves.items() if isinstance(curve, Curve)}
    names = dict(zip(drawn, _free_names(inp), strict=False))

    edits, reports = [], []
    for line, inlet, said in usages:
        if inlet is None:
            reports.append(report.left(line, said))
        elif isinstance(curve := curves[inlet], Curve):
            edits.append((*inp.span(line, 1), names[inlet].encode()))
            reports.append(report.replaced(line, said, names[inlet], curve, flow_unit))
        else:
            reports.append(report.left(line, [curve]))
    if drawn:
        designs = [f"{name} CUSTOM {name}" for name in names.values()]
        rules = dict.fromkeys(long, f"{model_id} with long_openings={long_openings}")
        points = [
            text
            for inlet, curve in drawn.items()
            for text in _curve_lines(
                names[inlet], rules.get(inlet, model_id), inlet, curve, flow_unit
            )
        ]
        edits += [_addition(inp, "INLET", designs), _addition(inp, "CURVE", points)]
    return Patched(inp.edited(edits), reports, found.flow_units, model)


def _as_covered(usage: Usage, model_id: str) -> Usage:
    if usage.inlet and not usage.inlet.is_plain_curb and model_id != HEC22:
        return Usage(usage.line, None, [reasons.needs_hec22(model_id)])
    return usage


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
