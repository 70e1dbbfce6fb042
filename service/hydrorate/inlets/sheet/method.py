"""The model, the procedure, and those of the declared equations that this street rests on."""

import re
from collections.abc import Iterator

import numpy as np

from hydrorate.arrays import Mask
from hydrorate.engine.declaration import Equation
from hydrorate.engine.options import MODEL
from hydrorate.engine.quantities import Choice
from hydrorate.hydraulics.profile import LEAST_GRADE
from hydrorate.inlets import any_inlet, long_openings
from hydrorate.inlets import glossary as g
from hydrorate.inlets.equations import GUTTER, RUNOFF
from hydrorate.inlets.kind import AT_THE_CURB, Kind
from hydrorate.inlets.kinds import KINDS
from hydrorate.inlets.road.table import PLACE
from hydrorate.inlets.route import ROUTE
from hydrorate.inlets.sheet.inlets import Inlets, words_of
from hydrorate.inlets.street import HEC22
from hydrorate.models.model import Model
from hydrorate.tables.printed.table import Field, Table

_PLACEMENTS = (("on grade", False, any_inlet.ON_GRADE), ("in a sag", True, any_inlet.IN_SAG))


def method(inlets: Inlets, model: Model) -> Table:
    uses: dict[tuple[str, str, str], dict[str, None]] = {}
    for where, it in _equations(inlets, model):
        form = it.us if it.us and inlets.units == "us" else it.si
        uses.setdefault((it.gives, form, it.source), {})[where] = None
    fields = (
        Field("Step", [gives for gives, _, _ in uses], prose=True),
        Field("Equation", [form for _, form, _ in uses], prose=True),
        Field("For", ["; ".join(where) for where in uses.values()], prose=True),
        Field("Source", [source for _, _, source in uses], prose=True),
    )
    symbols = _symbols(" ".join(form for _, form, _ in uses))
    return Table("Method", "Method", fields, [symbols, *_procedure(inlets, model)])


def _equations(inlets: Inlets, model: Model) -> Iterator[tuple[str, Equation]]:
    if inlets.road or not np.isnan(inlets.results["rain_rate"]).all():
        yield "every area", RUNOFF
    at_the_curb = [kind.name for kind in KINDS if kind.setting is AT_THE_CURB]
    in_gutters = np.isin(inlets.kinds, at_the_curb)
    for equation in GUTTER:
        if _applies(equation, inlets, in_gutters, KINDS[0], model) or not len(inlets):
            yield "gutters", equation
    for where, in_sag, placements in _PLACEMENTS:
        for kind, placement in placements.items():
            rows = (inlets.kinds == kind.name) & (inlets.in_sag == in_sag) & ~inlets.refused
            for equation in placement.equations:
                if _applies(equation, inlets, rows, kind, model):
                    yield f"{kind.name} {where}", equation


def _applies(equation: Equation, inlets: Inlets, rows: Mask, kind: Kind, model: Model) -> bool:
    for name, values in equation.when.items():
        if name == MODEL.name:
            rows = rows & ((model.id if kind.modelled else HEC22) in values)
        elif name == long_openings.LONG_OPENINGS.name:
            rows = rows & (inlets.design.options[long_openings.LONG_OPENINGS] in values)
        elif isinstance(item := ROUTE.inputs[name], Choice):
            chosen = words_of(item, inlets.given(item), item.default)
            rows = rows & np.array([it in values for it in chosen], dtype=bool)

    def has_any(names: tuple[str, ...]) -> Mask:
        found: Mask = np.any([inlets.given(ROUTE.inputs[it]) > 0 for it in names], axis=0)
        return found

    if equation.with_any:
        rows = rows & has_any(equation.with_any)
    return bool((rows & ~has_any(equation.with_none)).any())


def _symbols(forms: str) -> str:
    used = set(re.findall(r"\w+", forms))
    names = {*ROUTE.inputs, *(it.name for it in ROUTE.results)} - {g.MAX_SPREAD.name}
    meanings = (
        f"{symbol} {name.replace('_', ' ')}"
        for name, symbol in ROUTE.domain.symbols.items()
        if symbol in used and name in names
    )
    return f"Symbols: {', '.join(meanings)}."


def _procedure(inlets: Inlets, model: Model) -> Iterator[str]:
    yield (
        "Each inlet gets its own area's runoff plus the bypass from above, unchanged. On a grade, "
        "clogging takes its share off what the clean inlet would intercept."
    )
    if any(it.code == long_openings.CODE for it in inlets.design.answer.verdicts.remarked()):
        chosen = inlets.design.options[long_openings.LONG_OPENINGS]
        length = "at most 10 ft (3.05 m)" if chosen == long_openings.CAPPED else "its whole length"
        yield f"With long_openings={chosen}, L of a depressed opening on a grade is {length}."
    if inlets.road:
        yield (
            "The water is followed down each gutter from every high point, and the limits are "
            "checked all along it. Near crests and sags the grade counts as at least "
            f"{LEAST_GRADE:.1%}. What passes a reversal of the cross slope crosses the road."
        )
        if inlets.design.options[PLACE]:
            yield "The inlets are the cheapest that the search found, besides any that were given."
        if any(storm.idf for storm in inlets.storms):
            yield "An inlet's tc is the duration of its peak runoff, and at least inlet_time."
    else:
        yield "The limits are checked at the inlets and beside sags, not between inlets."
    manifest = model.manifest
    yield f"Model {model.id}: {manifest.title}, with digest {model.digest}."
    if model.id != HEC22:
        kinds = " and ".join(kind.name for kind in KINDS if kind.modelled)
        yield (
            f"It gives L_T of {kinds} inlets on grade, in place of HEC-22's equation. "
            f"{manifest.description} Source: {manifest.source}"
        )
