"""The equations that several inlet calculations rest on, as a reviewer would check them.

Those that apply to a case give its answer, with nothing left to be known. The tests work them out.
"""

from dataclasses import replace

from hydrorate.engine.declaration import Equation
from hydrorate.engine.units import FOOT
from hydrorate.hydraulics import curb_opening

COMPOSITE = ("gutter_depression",)
DEPRESSED = (*COMPOSITE, "local_depression")
_BY_HEC22 = {"model": ("hec22",)}


def hec22(numbers: str, ours: str = "") -> str:
    return f"HEC-22 (3rd edition), Eq. {numbers}" + f"; {ours} ours" * bool(ours)


def in_both(gives: str, form: str, source: str, **constants: tuple[object, object]) -> Equation:
    """`form` has a place for each constant, which is given in SI and in US units."""
    si, us = (form.format(**{key: it[at] for key, it in constants.items()}) for at in (0, 1))
    return Equation(gives, si, source, us=us)


GUTTER_FACTOR = (0.375, 0.557)
# Of the share of the flow {q} that runs further than {x} from the curb, at the spread {t}.
BEYOND = "{{k}} S_x^(5/3) S_L^0.5 max({t} - {x}, 0)^(8/3) / (n {q})"


def gutter(gives: str = "Gutter flow", at: str = "") -> tuple[Equation, ...]:
    """Each symbol of the water ends with `at`."""
    q, t, d, v = (symbol + at for symbol in "QTdV")
    outside = f"max({d} - W S_w, 0)"
    uniform = f"{q} = {{k}} S_x^(5/3) S_L^0.5 {t}^(8/3) / n; {d} = S_x {t}; {v} = 2 {q} / ({d} {t})"
    composite = (
        f"{q} = {{k}} S_L^0.5 ({d}^(8/3) / S_w + {outside}^(8/3) (1 / S_x - 1 / S_w)) / n; "
        f"{t} = max({d} / S_w, ({d} - a_g) / S_x); "
        f"{v} = 2 {q} / ({d}^2 / S_w + {outside}^2 (1 / S_x - 1 / S_w))"
    )
    return (
        replace(in_both(gives, uniform, hec22("4-2"), k=GUTTER_FACTOR), with_none=COMPOSITE),
        replace(
            in_both(f"{gives}, over both slopes", composite, hec22("4-2"), k=GUTTER_FACTOR),
            with_any=COMPOSITE,
        ),
    )


_GUTTER_SLOPE = Equation("Gutter's slope", "S_w = S_x + a_g / W", "Geometry", with_any=COMPOSITE)
GUTTER = (_GUTTER_SLOPE, *gutter())
POND_SPREAD = (
    _GUTTER_SLOPE,
    Equation("Spread", "T = d / S_x", "Geometry", with_none=COMPOSITE),
    Equation("Spread", "T = max(d / S_w, (d - a_g) / S_x)", "Geometry", with_any=COMPOSITE),
)


def _full_capture(slope: str) -> Equation:
    flow, grade = curb_opening.FLOW_EXPONENT, curb_opening.GRADE_EXPONENT
    si, us = (f"{curb_opening.LENGTH_FACTOR * unit ** (3 * flow - 1):.3g}" for unit in (1, FOOT))
    form = f"L_T = {{k}} Q^{flow} S_L^{grade} (n {slope})^{curb_opening.SLOPE_EXPONENT}"
    equation = in_both("Length for full capture", form, hec22("4-22"), k=(si, us))
    return replace(equation, when=_BY_HEC22)


FULL_CAPTURE = (
    replace(_full_capture("S_x"), with_none=DEPRESSED),
    replace(
        in_both(
            "Equivalent slope, from the share of Q within W of the curb",
            f"E_w = 1 - {BEYOND.format(t='T', x='W', q='Q')}; S_e = S_x + E_w (a_g + a_l) / W",
            hec22("4-24"),
            k=GUTTER_FACTOR,
        ),
        when=_BY_HEC22,
        with_any=DEPRESSED,
    ),
    replace(_full_capture("S_e"), with_any=DEPRESSED),
)


def by_credited_length(gives: str, form: str, source: str, length: str) -> tuple[Equation, ...]:
    """`form` has the place `L` for as much of the opening's `length` as counts."""
    whole = Equation(gives, form.format(L=length), source)
    capped = in_both(
        f"{gives}, of which at most 10 ft counts",
        form,
        f"{source}; the limit is ours",
        L=(f"min({length}, 3.048)", f"min({length}, 10)"),
    )
    return (
        replace(whole, with_none=DEPRESSED),
        replace(whole, with_any=DEPRESSED, when={"long_openings": ("as_printed",)}),
        replace(capped, with_any=DEPRESSED, when={"long_openings": ("capped",)}),
    )


OPENING_ON_GRADE = (
    *FULL_CAPTURE,
    *by_credited_length(
        "Efficiency of a clogged opening",
        "E = (1 - c) (1 - max(1 - {L} / L_T, 0)^1.8)",
        hec22("4-23"),
        "L",
    ),
)
RUNOFF = Equation("Runoff", "Q = C i A / 360", hec22("3-1"), us="Q = 1.008 C i A")
