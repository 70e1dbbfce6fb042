"""What the calculations that take any kind of inlet share: their inputs, and checked answers."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any, TypeVar

import numpy as np

from hydrorate.arrays import Column
from hydrorate.engine.cases import Cases, Unbounded
from hydrorate.engine.declaration import Declaration, Either, Equation
from hydrorate.engine.options import COMMON_OPTIONS
from hydrorate.engine.quantities import Choice, Input, Option, Quantity
from hydrorate.inlets import INLETS, checks, dispatch, street
from hydrorate.inlets import glossary as g
from hydrorate.inlets.dispatch import Results, by_kind
from hydrorate.inlets.equations import GUTTER
from hydrorate.inlets.kind import AT_THE_CURB, Kind, Placement, Water
from hydrorate.inlets.kinds import INLET_TYPE, KINDS
from hydrorate.inlets.kinds.combination import GRATE_LENGTH
from hydrorate.inlets.long_openings import LONG_OPENINGS
from hydrorate.inlets.street import HEC22

Declared = TypeVar("Declared", bound=Declaration)
Placements = Mapping[Kind, Placement]

ON_GRADE: Placements = {kind: kind.on_grade for kind in KINDS}
IN_SAG: Placements = {kind: kind.in_sag for kind in KINDS}
ARRIVING_N = replace(g.MANNING_N, name="arriving_n")
# Two lengths of one grate may have been rounded in different units.
_LENGTH_ROUNDING = 0.01


def declare(
    kind: type[Declared],
    *placements: Placements,
    either: tuple[Either, ...] = (),
    optional: tuple[Input, ...] = (),
    options: tuple[Option, ...] = (),
    equations: tuple[Equation, ...] = (),
    **rest: Any,
) -> Declared:
    """A declaration with the inputs and equations of every kind, placed so."""
    kinds_of = _kinds_by_input(placements)
    needs = [g.CROSS_SLOPE, *(placements[0][KINDS[0]].needs if len(placements) == 1 else ())]
    used_when = {
        item.name: {INLET_TYPE.name: kinds}
        for item, kinds in kinds_of.items()
        if len(kinds) < len(KINDS)
    }
    with_a_grate = (*kinds_of[GRATE_LENGTH], *(it.name for it in KINDS if it.is_lone_grate))
    return kind(
        domain=INLETS,
        either=(*(Either(((item,),), unless=INLET_TYPE) for item in needs), *either),
        optional=(g.CLOGGING, INLET_TYPE, *(it for it in kinds_of if it not in needs), *optional),
        options=(*COMMON_OPTIONS, *options, *([LONG_OPENINGS] if ON_GRADE in placements else [])),
        used_when=used_when,
        checked_when={**used_when, GRATE_LENGTH.name: {INLET_TYPE.name: with_a_grate}},
        equations=(*map(_where_it_holds, equations), *_equations(placements)),
        default_model=HEC22,
        unbounded=Unbounded(HEC22),
        **rest,
    )


def capture(cases: Cases, flow: Column, field: Quantity) -> Results:
    """Check and answer a flow on grade, which is the input `field` or comes from it."""

    def answer(kind: Kind, cases: Cases, flow: Column) -> Results:
        _check_inputs(cases, kind, kind.on_grade, "on a grade")
        if kind.modelled:
            checks.check_model_takes_depression(cases)
        else:
            _note_hec22(cases, f"{kind.name} inlet")
        water = _checked_water(cases, kind, flow, field, checks.THE_WATER)
        found = kind.capture(cases, flow, water["curb_depth"])
        kind.check_capture(cases, Water(flow, water["curb_depth"], field), found)
        efficiency = dispatch.efficiency(cases, found)
        needed = np.full_like(flow, np.nan) if found.full_length is None else found.full_length
        captured = efficiency * flow
        taken = {"efficiency": efficiency, "captured": captured, "bypass": flow - captured}
        return {**taken, **water, "full_length": needed}

    return by_kind(answer, cases, flow)


def pond(cases: Cases, flow: Column, field: Quantity) -> Results:
    """Check and answer a flow into a sag, which is the input `field` or comes from it."""

    def answer(kind: Kind, cases: Cases, flow: Column) -> Results:
        _check_inputs(cases, kind, kind.in_sag, "in a sag")
        kind.check_pond(cases)
        _note_hec22(cases, "sag")
        wet, found = flow > 0, kind.pond(cases, flow)
        if np.count_nonzero(shut := wet & ~np.isfinite(found.curb_depth)):
            for item, value in ((g.INLET_LENGTH, 0), (g.CLOGGING, 1)):
                message = f"{item.name} is {value}, so this sag never drains"
                cases.refuse(shut & (cases[item] == value), "no_solution", item.name, message)
        depth = np.where(wet, found.curb_depth, 0.0)
        spread = kind.setting.channel(cases).spread_at(depth)
        kind.setting.check_water(cases, depth, spread, field, checks.THE_WATER)
        return {"curb_depth": depth, "spread": spread, "regime": np.where(wet, found.regime, 0)}

    return by_kind(answer, cases, flow)


def approach(cases: Cases, flow: Column) -> Results:
    """The water of a flow beside a sag, where `cases` have the approach's grade.

    A blank roughness is taken as high, and as no less than the column `ARRIVING_N`.
    """

    def answer(kind: Kind, cases: Cases, flow: Column) -> Results:
        setting = kind.setting
        cases.note(
            np.isnan(cases[g.MANNING_N]),
            "assumed",
            f"manning_n is blank, so approach_spread takes {setting.rough_n}, or that of a rougher "
            "gutter that drains here",
            g.MANNING_N.name,
        )
        manning_n = cases.filled(g.MANNING_N, np.fmax(cases[ARRIVING_N], setting.rough_n))
        cases = cases.with_column(g.MANNING_N, manning_n)
        return _checked_water(cases, kind, flow, g.TOTAL_FLOW, "the water approaching this sag")

    return by_kind(answer, cases, flow)


def _checked_water(cases: Cases, kind: Kind, flow: Column, field: Quantity, called: str) -> Results:
    channel = kind.setting.channel(cases)
    depth = channel.depth_of(flow)
    spread, velocity = channel.spread_at(depth), street.velocity(channel, flow, depth)
    kind.setting.check_water(cases, depth, spread, field, called)
    return {"spread": spread, "curb_depth": depth, "velocity": velocity}


def _inputs_of(kind: Kind, placement: Placement) -> tuple[Quantity | Choice, ...]:
    return *kind.setting.inputs, *placement.needs, *placement.takes


def _kinds_by_input(placements: tuple[Placements, ...]) -> dict[Quantity | Choice, tuple[str, ...]]:
    kinds_of: dict[Quantity | Choice, dict[str, None]] = {}
    for kind in KINDS:
        for item in (it for each in placements for it in _inputs_of(kind, each[kind])):
            kinds_of.setdefault(item, {})[kind.name] = None
    return {item: tuple(kinds) for item, kinds in kinds_of.items()}


def _where_it_holds(equation: Equation) -> Equation:
    at_the_curb = tuple(kind.name for kind in KINDS if kind.setting is AT_THE_CURB)
    return replace(equation, when={INLET_TYPE.name: at_the_curb} if equation in GUTTER else {})


def _equations(placements: tuple[Placements, ...]) -> Iterator[Equation]:
    for each in placements:
        for kind, placement in each.items():
            for equation in placement.equations:
                when = {INLET_TYPE.name: (kind.name,), **equation.when}
                if not kind.modelled:
                    when.pop("model", None)
                yield replace(equation, when=when)


_OF_OTHER_KINDS = [
    item
    for item, kinds in _kinds_by_input((ON_GRADE, IN_SAG)).items()
    if KINDS[0].name not in kinds
]


def _check_inputs(cases: Cases, kind: Kind, placement: Placement, where: str) -> None:
    for item in filter(cases.has, _OF_OTHER_KINDS) if kind is KINDS[0] else ():
        cases.refuse(
            np.isnan(cases[INLET_TYPE])
            & (cases[item] >= 0 if isinstance(item, Choice) else cases[item] > 0),
            "missing",
            INLET_TYPE.name,
            f"{item.name} is not for a {kind.name} inlet, so inlet_type is required with it",
        )
    kind.setting.check(cases)
    for item in placement.needs:
        message = f"{item.name} is required, and above 0, for a {kind.name} inlet {where}"
        cases.refuse(~(cases[item] > 0), "missing", item.name, message)
    if kind.is_lone_grate and cases.has(GRATE_LENGTH):
        _check_one_length(cases)


def _check_one_length(cases: Cases) -> None:
    own = cases[GRATE_LENGTH]
    cases.refuse(
        (own > 0) & (np.abs(own - cases[g.INLET_LENGTH]) > _LENGTH_ROUNDING * own),
        "conflict",
        GRATE_LENGTH.name,
        "grate_length is %s and inlet_length is %s, but a grate with no curb opening has one "
        "length; give it as both, or use inlet_type=combination",
        cases.as_given(GRATE_LENGTH),
        cases.as_given(g.INLET_LENGTH),
    )


def _note_hec22(cases: Cases, what: str) -> None:
    if cases.model.id != HEC22:
        message = f"{cases.model.id} has no equation for a {what}, so this is HEC-22's"
        cases.note(cases.answerable(), "same_as_hec22", message)
