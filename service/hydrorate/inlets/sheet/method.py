"""The model, the procedure, and those of the declared equations that this street rests on."""

import re
from collections.abc import Iterator

import numpy as np

from hydrorate.arrays import Mask
from hydrorate.engine.declaration import Equation
from hydrorate.engine.options import MODEL
from hydrorate.engine.quantities import Choice
from hydrorate.engine.units import LENGTH
from hydrorate.hydraulics import GRAVITY
from hydrorate.hydraulics.profile import LEAST_GRADE
from hydrorate.inlets import any_inlet, flanking
from hydrorate.inlets.equations import GUTTER, RUNOFF
from hydrorate.inlets.kind import AT_THE_CURB, Kind
from hydrorate.inlets.kinds import KINDS
from hydrorate.inlets.long_openings import LONG_OPENINGS
from hydrorate.inlets.road.table import PLACE
from hydrorate.inlets.route import ROUTE
from hydrorate.inlets.sheet.inlets import Inlets
from hydrorate.inlets.sheet.labels import LABELS, SYMBOLS
from hydrorate.inlets.street import HEC22
from hydrorate.tables.printed.table import Field, Table


def method(inlets: Inlets) -> Table:
    uses: dict[tuple[str, str, str], dict[str, None]] = {}
    for where, it in _equations(inlets):
        form = it.us if it.us and inlets.units == "us" else it.si
        uses.setdefault((it.gives, form, it.source), {})[where] = None
    fields = (
        Field("Step", [gives for gives, _, _ in uses], prose=True),
        Field("Equation", [form for _, form, _ in uses], prose=True),
        Field("For", ["; ".join(where) for where in uses.values()], prose=True),
        Field("Source", [source for _, _, source in uses], prose=True),
    )
    symbols = _symbols(inlets, " ".join(form for _, form, _ in uses))
    return Table("Method", "Method", fields, [symbols, *_procedure(inlets)])


def _equations(inlets: Inlets) -> Iterator[tuple[str, Equation]]:
    if inlets.road or not np.isnan(inlets.results["rain_rate"]).all():
        yield "every area", RUNOFF
    at_the_curb = [kind.name for kind in KINDS if kind.setting is AT_THE_CURB]
    in_gutters = np.isin(inlets.kinds, at_the_curb)
    for equation in GUTTER:
        if not len(inlets):
            yield "gutters", equation
        yield from _use(equation, "gutters", inlets, in_gutters, KINDS[0])
    # Flanking inlets pond too, when their sag's own is blocked.
    ponding = inlets.in_sag | (inlets.given(flanking.RISE) >= 0)
    for where, there, placements in (
        ("on grade", ~inlets.in_sag, any_inlet.ON_GRADE),
        ("in a sag", ponding, any_inlet.IN_SAG),
    ):
        for kind, placement in placements.items():
            rows = (inlets.kinds == kind.name) & there & ~inlets.refused
            for equation in placement.equations:
                yield from _use(equation, f"{kind.name} {where}", inlets, rows, kind)


def _use(
    equation: Equation, where: str, inlets: Inlets, rows: Mask, kind: Kind
) -> Iterator[tuple[str, Equation]]:
    """If it is for any of `rows`: with the conditions that tell those from the others."""
    settings = {
        MODEL.name: inlets.design.model.id if kind.modelled else HEC22,
        LONG_OPENINGS.name: inlets.design.options[LONG_OPENINGS],
    }
    conditions: dict[str, Mask] = {}
    for name, values in equation.when.items():
        if isinstance(item := ROUTE.inputs.get(name), Choice):
            chosen = inlets.chosen(item, item.default)[rows]
            conditions[f"{LABELS.terms[name]} {' or '.join(values)}"] = np.isin(chosen, values)
        elif settings[name] not in values:
            return
    for word, names in (("with", equation.with_any), ("without", equation.with_none)):
        if names:
            has = np.any([inlets.given(ROUTE.inputs[it])[rows] > 0 for it in names], axis=0)
            named = " or ".join(LABELS.terms[it] for it in names)
            conditions[f"{word} {named}"] = has == (word == "with")
    if rows.any() and np.all([*conditions.values()], axis=0).any():
        telling = [words for words, holds in conditions.items() if not holds.all()]
        yield ", ".join([where, *telling]), equation


def _symbols(inlets: Inlets, forms: str) -> str:
    used = set(re.findall(r"\w+", forms))
    meanings = (f"{it} {LABELS.terms[name]}" for name, it in SYMBOLS.items() if it in used)
    gravity = f"{GRAVITY / inlets.metre:.4g} {inlets.symbol(LENGTH)}/s2"
    return f"Symbols: {', '.join(meanings)}. g is {gravity}."


def _procedure(inlets: Inlets) -> Iterator[str]:
    yield (
        "Each inlet gets its own area's runoff plus the bypass from above, unchanged. On a grade, "
        "clogging takes its share off what the clean inlet would intercept."
    )
    if inlets.road:
        yield (
            "The water is followed down each gutter from every high point, and the limits are "
            "checked all along it. Near crests and sags the grade counts as at least "
            f"{LEAST_GRADE:.1%}. What passes a reversal of the cross slope crosses the road."
        )
        if inlets.design.options[PLACE]:
            yield "The inlets are the cheapest that the search found, besides any that were given."
        if any(storm.idf for storm in inlets.storms):
            yield "An inlet's tc is the duration of its peak runoff, and at least the inlet time."
    else:
        yield "The limits are checked at the inlets and beside sags, not between inlets."
    model, manifest = inlets.design.model, inlets.design.model.manifest
    yield f"Model {model.id}: {manifest.title}, with digest {model.digest}."
    if model.id != HEC22:
        kinds = " and ".join(kind.name for kind in KINDS if kind.modelled)
        yield (
            f"It gives L_T of {kinds} inlets on grade, in place of HEC-22's equation. "
            f"{manifest.description} Source: {manifest.source}"
        )
