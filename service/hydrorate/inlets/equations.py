"""The equations that several inlet calculations rest on, as a reviewer would check them."""

from hydrorate.engine.declaration import Equation
from hydrorate.engine.units import FOOT
from hydrorate.hydraulics import curb_opening


def hec22(numbers: str) -> str:
    return f"HEC-22 (3rd edition), Eq. {numbers}"


def _full_capture(length_unit: float) -> str:
    flow, grade = curb_opening.FLOW_EXPONENT, curb_opening.GRADE_EXPONENT
    factor = curb_opening.LENGTH_FACTOR * length_unit ** (3 * flow - 1)
    return f"L_T = {factor:.3g} Q^{flow} S_L^{grade} (n S_e)^{curb_opening.SLOPE_EXPONENT}"


_BY_HEC22 = {"model": ("hec22",)}

GUTTER = Equation(
    "Gutter flow, integrated over each slope of a composite gutter",
    "Q = 0.375 S_x^(5/3) S_L^0.5 T^(8/3) / n",
    hec22("4-2"),
    us="Q = 0.557 S_x^(5/3) S_L^0.5 T^(8/3) / n",
)
FULL_CAPTURE = (
    Equation(
        "Length for full capture",
        _full_capture(1.0),
        hec22("4-22"),
        us=_full_capture(FOOT),
        when=_BY_HEC22,
    ),
    Equation(
        "Equivalent slope, with Eo the share of Q within W of the curb, upstream of the inlet",
        "S_e = S_x + Eo a / W",
        hec22("4-24"),
        when=_BY_HEC22,
    ),
)
OPENING_ON_GRADE = (
    *FULL_CAPTURE,
    Equation("Efficiency of an opening", "E = 1 - (1 - L / L_T)^1.8", hec22("4-23")),
)
RUNOFF = Equation("Runoff", "Q = C i A / 360", hec22("3-1"), us="Q = 1.008 C i A")
