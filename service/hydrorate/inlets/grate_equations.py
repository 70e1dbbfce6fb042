"""A grate's equations, as a reviewer would check them. `length` is the symbol of the grate's."""

from collections.abc import Iterator
from dataclasses import replace

from hydrorate.engine.declaration import Equation
from hydrorate.hydraulics import grate
from hydrorate.inlets.equations import BEYOND, COMPOSITE, GUTTER_FACTOR, hec22, in_both

SPLASH, SIDE = (0.295, 0.08992), (0.0828, 0.15)
FRONTAL_CAUGHT = "Rf{at} = min(max(1 - {{splash}} ({v} - Vo), 0), 1)"
SIDE_CAUGHT = "min(1 / (1 + {{side}} {v}^1.8 / ({slope} {length}^2.3)), Rf{at})"
CAUGHT_SOURCE = hec22("4-18 to 4-20", "Rf's floor and Rs's ceiling are")


def splash_over(length: str) -> Iterator[Equation]:
    longest = grate.CHARTED_FEET[1]
    for name, ((p, q, r, s), _) in grate.STANDARDS.items():
        cubic = f"{p} + {q} x - {r} x^2 + {s} x^3"
        yield Equation(
            f"Splash-over velocity of a {name} grate x ft long",
            f"x = min({length} / 0.3048, {longest}); Vo = 0.3048 ({cubic})",
            "Denver's fit to HEC-22's chart, as in EPA SWMM 5.2",
            us=f"x = min({length}, {longest}); Vo = {cubic}",
            when={"grate_type": (name,)},
            with_none=("splash_velocity",),
        )


def at_the_curb(length: str, at: str = "") -> Iterator[Equation]:
    """The clean grate's efficiency E_g, in the water whose symbols end with `at`."""
    q, t, d, v = (symbol + at for symbol in "QTdV")

    def caught(result: str, velocity: str, at: str = "") -> str:
        side = SIDE_CAUGHT.format(v=velocity, slope="S_x", length=length, at=at)
        return (
            f"{FRONTAL_CAUGHT.format(v=velocity, at=at)}; Rs{at} = {side}; "
            f"{result} = Rf{at} Eo{at} + Rs{at} (1 - Eo{at})"
        )

    def declared(gives: str, form: str, source: str) -> Equation:
        return in_both(gives, form, source, k=GUTTER_FACTOR, splash=SPLASH, side=SIDE)

    yield from splash_over(length)
    frontal, shares = "Frontal share", "Frontal and side flow caught"
    for equation in (
        declared(frontal, f"Eo = 1 - max(1 - W_g / {t}, 0)^(8/3)", hec22("4-16")),
        declared(shares, caught("E_g", v), CAUGHT_SOURCE),
    ):
        yield replace(equation, with_none=COMPOSITE)
    covered, whole = (f"({d}^2 - max({d} - {x} S_w, 0)^2)" for x in ("min(W_g, W)", "W"))
    for equation in (
        declared(
            frontal,
            f"Eo = (1 - {BEYOND.format(t=t, x='max(W_g, W)', q=q)}) {covered} / {whole}",
            hec22("4-4 and 4-20a"),
        ),
        declared(shares, caught("E_d", v), CAUGHT_SOURCE),
        declared(
            "The same in an undepressed gutter, if that catches more",
            f"{q} = {{k}} S_x^(5/3) S_L^0.5 T_u^(8/3) / n; V_u = 2 {q} / (S_x T_u^2); "
            f"Eo_u = 1 - max(1 - W_g / T_u, 0)^(8/3); {caught('E_u', 'V_u', '_u')}; "
            "E_g = max(E_d, E_u)",
            "Ours",
        ),
    ):
        yield replace(equation, with_any=COMPOSITE)


OPEN_RATIOS = tuple(
    Equation(
        f"Open ratio of a {name} grate",
        f"r = {standard.open_ratio}",
        "EPA SWMM 5.2",
        when={"grate_type": (name,)},
        with_none=("open_ratio",),
    )
    for name, standard in grate.STANDARDS.items()
)


def in_sag(length: str) -> tuple[Equation, ...]:
    """Of the part of the width, x, that is next to the curb."""
    rise = "Rise to the middle of a width x"
    return (
        *OPEN_RATIOS,
        Equation(rise, "y(x) = S_x x / 2", "Geometry", with_none=COMPOSITE),
        Equation(rise, "y(x) = min(S_w x / 2, S_x x / 2 + a_g)", "Geometry", with_any=COMPOSITE),
        Equation(
            "Mean depth over that width as a weir",
            f"d_weir(x) = (Q / (0.37 sqrt(2g) ({length} + 2 (1 - c) x)))^(2/3)",
            hec22("4-26"),
        ),
    )
