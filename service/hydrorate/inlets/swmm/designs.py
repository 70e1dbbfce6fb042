"""The designs in a SWMM model's [INLETS]."""

from typing import NamedTuple

from hydrorate.engine.verdicts import Remark
from hydrorate.errors import Unreadable
from hydrorate.inlets.grates import GRATE_TYPE
from hydrorate.inlets.swmm import reasons
from hydrorate.inlets.swmm.inp import Line

_KINDS = ("GRATE", "CURB", "SLOTTED", "DROP_GRATE", "DROP_CURB", "CUSTOM")
# The engine tries P_BAR-50 first, and so never finds P_BAR-50x100.
MISREAD = "p-50x100"
GRATES = {
    MISREAD: "P_BAR-50X100",
    "p-50": "P_BAR-50",
    "p-30": "P_BAR-30",
    "curved-vane": "CURVED_VANE",
    "tilt-45": "TILT_BAR-45",
    "tilt-30": "TILT_BAR-30",
    "reticuline": "RETICULINE",
    "generic": "GENERIC",
}


class Design(NamedTuple):
    """Inputs of `capture`, in the file's units."""

    inlet_type: str
    inlet_length: float
    grate_length: float | None = None
    grate_width: float | None = None
    grate_type: str | None = None
    splash_velocity: float | None = None
    slot_width: float | None = None

    @property
    def opening_length(self) -> float:
        """Of the slot, or of the curb opening that lies upstream of any grate."""
        return max(self.inlet_length - (self.grate_length or 0.0), 0.0)

    @property
    def remarks(self) -> list[Remark]:
        if self.grate_type == MISREAD:
            return [reasons.MISREAD_GRATE]
        return [reasons.NO_SPLASH] if self.splash_velocity == 0 else []


def design_of(lines: list[Line]) -> Design | Remark:
    """A design's last line gives its kind. A grate and a curb opening make a combination."""
    kinds = [line.keyword(1, _KINDS, "an inlet's type") for line in lines]
    parts = {kind.removeprefix("DROP_"): line for kind, line in zip(kinds, lines, strict=True)}
    kind, last = kinds[-1], lines[-1]
    if kind in ("CUSTOM", "DROP_CURB"):
        return reasons.CUSTOM if kind == "CUSTOM" else reasons.DROP_CURB
    if kind == "SLOTTED":
        return Design("slotted", last.value(2), slot_width=last.value(3))
    if kind == "DROP_GRATE":
        return _with_grate("ditch", last, last)
    if "GRATE" not in parts:
        return Design("curb", last.value(2))
    if "CURB" not in parts:
        return _with_grate("grate", last, last)
    return _with_grate("combination", parts["CURB"], parts["GRATE"])


def _with_grate(inlet_type: str, inlet: Line, grate: Line) -> Design:
    word = grate.keyword(4, GRATES.values(), "a grate's type")
    splash = grate.value(6, 0.0) if word == "GENERIC" else None
    size = (inlet.value(2), grate.value(2), grate.value(3))
    if size[1] <= 0:
        raise Unreadable(f"line {grate.number}: a grate's length must be above 0")
    return Design(inlet_type, *size, GRATE_TYPE.read(word), splash)
