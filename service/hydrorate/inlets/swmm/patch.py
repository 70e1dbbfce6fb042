"""Writing the curves into the file."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import count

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
    curves = dict(zip(distinct, capture_curves(distinct, inp, options, registry), strict=True))
    drawn = {inlet: curve for inlet, curve in curves.items() if isinstance(curve, Curve)}
    names = dict(zip(drawn, _free_names(inp), strict=False))

    texts, reports, points = inp.texts.copy(), [], list[str]()
    for line, inlet, said in usages:
        if inlet is None:
            reports.append(report.left(line, said))
        elif isinstance(curve := curves[inlet], Curve):
            texts[line.number - 1] = line.with_second(texts[line.number - 1], names[inlet])
            reports.append(report.replaced(line, said, names[inlet], curve))
        else:
            reports.append(report.left(line, [curve]))
    for inlet, curve in drawn.items():
        rule = f" with long_openings={long_openings}" * inlet.has_long_opening(inp.metres)
        points += _curve_lines(names[inlet], model.id + rule, inlet, curve)
    if drawn:
        _add(inp, texts, "INLET", [f"{name} CUSTOM {name}" for name in names.values()])
        _add(inp, texts, "CURVE", points)
    return Patched(b"".join(texts), reports, inp.flow_units, model)


def _free_names(inp: InpFile) -> Iterator[str]:
    taken = inp.by_name("INLET", "CURVE")
    names = (f"hydrorate_{number}" for number in count(1))
    return (name for name in names if name.upper().encode() not in taken)


def _curve_lines(name: str, rule: str, inlet: Inlet, curve: Curve) -> Iterator[str]:
    yield f";Computed by hydrorate's {rule} for"
    for part in inlet:
        yield ";  " + ", ".join(
            f"{key} {value if isinstance(value, str) else format(value, '.4g')}"
            for key, value in part._asdict().items()
            if value
        )
    for index, (approach, captured) in enumerate(curve.points.tolist()):
        yield f"{name} {'' if index else 'DIVERSION':9} {approach:.7g} {captured:.7g}"


def _add(inp: InpFile, texts: list[bytes], section: str, lines: list[str]) -> None:
    """New lines after a section's last, or as a new [CURVES] section before the usages."""
    if section not in inp.headers:
        at = inp.headers["INLET_USAGE"] - 1
        texts[at] = inp.newline.join(["[CURVES]", *lines, "", ""]).encode() + texts[at]
        return
    at = (inp.sections[section][-1].number if inp.sections[section] else inp.headers[section]) - 1
    unended = [""] * (not texts[at].endswith(b"\n"))
    texts[at] += inp.newline.join([*unended, *lines, ""]).encode()
