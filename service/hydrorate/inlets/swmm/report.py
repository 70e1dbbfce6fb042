"""What `swmm` says of each inlet."""

from collections.abc import Sequence
from typing import Annotated, Literal

from pydantic import Field
from typing_extensions import TypedDict

from hydrorate.arrays import Column
from hydrorate.engine.verdicts import Remark
from hydrorate.inlets.long_openings import CODE
from hydrorate.inlets.swmm.curves import Curve
from hydrorate.inlets.swmm.inp import Line

_Flow = Annotated[
    float | None,
    Field(
        description="Between `ok_from` and `ok_to`, per side and in the file's flow units, the "
        "curve does not extrapolate. Null if it does throughout, or if there is no curve"
    ),
]


class Comparison(TypedDict):
    """One clean inlet on one side of its street, in the file's flow units."""

    flow: Annotated[float, Field(description="The approaching flow")]
    captured: Annotated[float, Field(description="What the new curve takes of it")]
    swmm_captured: Annotated[float, Field(description="What SWMM 5.2.4's own rule takes of it")]
    difference: Annotated[float, Field(description="SWMM's capture less ours, over `flow`")]


class InletReport(TypedDict):
    conduit: str
    inlet: Annotated[str, Field(description="The inlet design that the file named")]
    action: Literal["replaced", "left"]
    curve: Annotated[str | None, Field(description="Name of the new design and of its curve")]
    ok_from: _Flow
    ok_to: _Flow
    at_full: Annotated[
        Comparison | None, Field(description="With the water just short of the curb's top or crown")
    ]
    at_worst: Annotated[
        Comparison | None, Field(description="Where `difference` is largest, up to that flow")
    ]
    message: Annotated[
        str, Field(description="Why it was left, or what its curve assumes and where it is unsure")
    ]
    codes: Annotated[
        str, Field(description="The code of each thing that `message` says, with spaces between")
    ]


def left(usage: Line, reasons: Sequence[Remark]) -> InletReport:
    return InletReport(
        conduit=usage.text(0),
        inlet=usage.text(1),
        action="left",
        curve=None,
        ok_from=None,
        ok_to=None,
        at_full=None,
        at_worst=None,
        message="; ".join(it.message for it in reasons),
        codes=" ".join({it.code: None for it in reasons}),
    )


def replaced(usage: Line, remarks: Sequence[Remark], name: str, curve: Curve) -> InletReport:
    low, high = (None, None) if curve.tested is None else _rounded(curve.tested, 3)
    where = "at every flow" if low is None else f"outside flows of {low:g} to {high:g}"
    notes = [it for it in curve.remarks if (it.code, it.status) == (CODE, "ok")]
    doubts = [it for it in curve.remarks if it.status != "ok"]
    doubts[:1] = [Remark(it.code, f"extrapolated {where}: {it.message}") for it in doubts[:1]]
    report = left(usage, [*remarks, *notes, *doubts])
    report["action"], report["curve"] = "replaced", name
    report["ok_from"], report["ok_to"] = low, high
    report["at_full"], report["at_worst"] = map(_comparison, (curve.at_full, curve.at_worst))
    return report


def summary(report: InletReport) -> str:
    said: list[str] = [report["action"]]
    if worst := report["at_worst"]:
        said.append(
            "at worst SWMM's own rule takes {swmm_captured:.3g} of {flow:.3g}, and we take "
            "{captured:.3g}".format(**worst)
        )
    said += filter(None, [report["message"]])
    return f"{report['inlet']!r} on {report['conduit']!r}: {'; '.join(said)}"


def _comparison(flows: Column) -> Comparison:
    flow, ours, swmms = _rounded(flows, 5)
    difference = round(float((flows[2] - flows[1]) / flows[0]), 4)
    return Comparison(flow=flow, captured=ours, swmm_captured=swmms, difference=difference)


def _rounded(values: Column, digits: int) -> list[float]:
    return [float(f"{it:.{digits}g}") for it in values]
