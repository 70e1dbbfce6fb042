"""What `length` and `capacity` share: they size a clean curb opening, and no other inlet."""

from typing import Any

from hydrorate.engine.cases import Cases, Unbounded
from hydrorate.engine.declaration import Calculation, Equation, StandIn
from hydrorate.engine.options import COMMON_OPTIONS
from hydrorate.engine.quantities import Input, Quantity
from hydrorate.inlets import INLETS, checks, street
from hydrorate.inlets import glossary as g
from hydrorate.inlets.equations import FULL_CAPTURE, GUTTER
from hydrorate.inlets.grates import GRATE_TYPE
from hydrorate.inlets.kinds import INLET_TYPE
from hydrorate.inlets.long_openings import LONG_OPENINGS
from hydrorate.inlets.street import HEC22


def declare(
    name: str,
    by_hec22: Quantity,
    optional: tuple[Input, ...] = (),
    equations: tuple[Equation, ...] = (),
    **rest: Any,
) -> Calculation:
    """`by_hec22` is the result that a fitted model's refusal quotes."""
    return Calculation(
        domain=INLETS,
        name=name,
        optional=(*optional, *street.SECTION, INLET_TYPE),
        options=(*COMMON_OPTIONS, LONG_OPENINGS),
        equations=(*GUTTER, *FULL_CAPTURE, *equations),
        default_model="gp",
        stand_in=StandIn(HEC22, street.DEPRESSIONS, "a depressed inlet"),
        unbounded=Unbounded(HEC22, by_hec22),
        unapplied=(
            (g.CLOGGING, f"this is for a clean inlet: {name} does not apply clogging"),
            (GRATE_TYPE, f"this is for a curb opening: {name} does not apply a grate"),
        ),
        **rest,
    )


def check_inlet(cases: Cases) -> None:
    if cases.has(INLET_TYPE):
        cases.refuse(
            ~cases.chose(INLET_TYPE, "curb"),
            "unsupported",
            INLET_TYPE.name,
            "length and capacity are for curb openings; for another inlet_type, use capture",
        )
    checks.check_section(cases)
    checks.check_model_takes_depression(cases)
