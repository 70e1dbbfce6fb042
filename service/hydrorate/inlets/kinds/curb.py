"""A curb opening."""

from dataclasses import replace

import numpy as np

from hydrorate.arrays import Column
from hydrorate.engine.cases import Cases
from hydrorate.engine.columns import Columns
from hydrorate.engine.declaration import Equation
from hydrorate.engine.quantities import Choice
from hydrorate.hydraulics import curb_opening
from hydrorate.inlets import glossary as g
from hydrorate.inlets import long_openings, model_checks, street
from hydrorate.inlets.equations import DEPRESSED, OPENING_ON_GRADE, POND_SPREAD, hec22, in_both
from hydrorate.inlets.full_capture import full_length
from hydrorate.inlets.kind import Intercepted, Kind, Placement, Pond, Water

THROAT = Choice(
    "throat",
    "Which way water enters a curb opening",
    tuple(curb_opening.THROATS),
    suggested_by="^throat$",
    default="horizontal",
)

_OTHER_NAMES = ("kerb", "curb opening", "kerb opening", "side entry")
_CENTRES = np.array(list(curb_opening.THROATS.values()))


def capture(site: Columns, flow: Column, depth: Column) -> Intercepted:
    return opening_on_grade(site, full_length(site, flow, depth))


def opening_on_grade(site: Columns, needed: Column) -> Intercepted:
    length = long_openings.credited(site, site[g.INLET_LENGTH])
    return Intercepted(curb_opening.efficiency(length, needed), needed)


def pond(site: Columns, flow: Column) -> Pond:
    return clean_pond(site, flow / (1 - site[g.CLOGGING]))


def opening_of(site: Columns) -> curb_opening.Opening:
    centre = _CENTRES[site.choices(THROAT).astype(np.intp)]
    return curb_opening.Opening(site[g.INLET_LENGTH], site[g.OPENING_HEIGHT], centre)


def clean_pond(site: Columns, flow: Column) -> Pond:
    depression = street.total_depression(site), site[g.GUTTER_WIDTH]
    depth, regime = curb_opening.sag_depth(flow, opening_of(site), *depression)
    return Pond(depth + site[g.GUTTER_DEPRESSION], regime)


def _check_capture(cases: Cases, water: Water, found: Intercepted) -> None:
    assert found.full_length is not None
    road, wet = street.road_of(cases), water.flow > 0
    model_checks.check_flow_driven(cases, road, water.flow, wet, water.field)
    model_checks.check_length(cases, road, found.full_length, wet)
    long_openings.check(cases, cases[g.INLET_LENGTH], found.full_length)


def sag_equations(flow: str, depth: str) -> tuple[Equation, ...]:
    """The `depth` at which a clean opening takes `flow`."""
    depressed = in_both(
        "The opening as a depressed weir",
        "L_w = min(L, {longest}); K = 0.37 L + min((a_g + a_l) / {least}, 1) "
        "max(1 - (L - L_w) / {change}, 0) (min(0.29 (L_w + 1.8 W), 0.37 * {longest}) - 0.37 L_w); "
        f"{flow} = K sqrt(2g) d_w^1.5",
        hec22("4-28 and 4-30", "the gradual change from one to the other is"),
        longest=(3.66, 12.01),
        least=(0.012, 0.0394),
        change=(0.3, 0.984),
    )
    weir = f"{flow} = 0.37 sqrt(2g) L d_w^1.5"
    return (
        Equation("The opening as a weir", weir, hec22("4-30"), with_none=DEPRESSED),
        replace(depressed, with_any=DEPRESSED),
        *(
            Equation(
                "As an orifice, with water u deep at its lip",
                f"Q_o(u) = 0.67 h L sqrt(2g (max(u, h){f' - {centre:.3g} h' if centre else ''})) "
                f"min(u / h, 1)^1.5; {flow} = Q_o(d_o)",
                hec22("4-31", "the factor for a partly filled opening is"),
                when={THROAT.name: (throat,)},
            )
            for throat, centre in curb_opening.THROATS.items()
        ),
        Equation("Depth at the curb", f"{depth} = max(d_w + a_g, d_o - a_l)", "The greater holds"),
    )


KIND = Kind(
    name="curb",
    aliases=(*_OTHER_NAMES, *(f"{it} no grate" for it in ("curb", *_OTHER_NAMES))),
    capture=capture,
    pond=pond,
    check_capture=_check_capture,
    modelled=True,
    on_grade=Placement(equations=OPENING_ON_GRADE),
    in_sag=Placement(
        needs=(g.OPENING_HEIGHT,),
        takes=(THROAT,),
        equations=(*sag_equations("Q / (1 - c)", "d"), *POND_SPREAD),
    ),
)
