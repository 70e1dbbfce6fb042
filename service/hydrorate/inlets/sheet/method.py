"""The model, the procedure, and those of the declared equations that this street rests on."""

from collections.abc import Iterator

import numpy as np

from hydrorate.arrays import Mask
from hydrorate.engine.declaration import Equation
from hydrorate.engine.options import MODEL
from hydrorate.engine.quantities import Choice
from hydrorate.hydraulics.profile import LEAST_GRADE
from hydrorate.inlets import any_inlet, long_openings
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
    return Table("Method", "Method", fields, list(_procedure(inlets, model)))


def _equations(inlets: Inlets, model: Model) -> Iterator[tuple[str, Equation]]:
    if inlets.road or not np.isnan(inlets.results["rain_rate"]).all():
        yield "every area", RUNOFF
    at_the_curb = [kind.name for kind in KINDS if kind.setting is AT_THE_CURB]
    if not len(inlets) or np.isin(inlets.kinds, at_the_curb).any():
        yield "every gutter", GUTTER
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
        elif isinstance(item := ROUTE.inputs[name], Choice):
            chosen = words_of(item, inlets.given(item), item.default)
            rows = rows & np.array([it in values for it in chosen], dtype=bool)
    return bool(rows.any())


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
