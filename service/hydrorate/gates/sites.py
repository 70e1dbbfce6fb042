"""A district's structures by name: what each case takes from its site, and the site's model."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from hydrorate.arrays import Column, Mask, Rows, merged
from hydrorate.engine.cases import Amount, Cases
from hydrorate.engine.declaration import Declaration
from hydrorate.engine.evaluation import checked_cases, numbered_models
from hydrorate.engine.jobs import Task
from hydrorate.engine.options import MODEL
from hydrorate.engine.quantities import Quantity
from hydrorate.engine.units import NUMBER
from hydrorate.engine.verdicts import Coded, Fault
from hydrorate.gates import GATES
from hydrorate.gates import glossary as g
from hydrorate.gates.checks import contradictions
from hydrorate.gates.regime import DEFAULT_MODEL
from hydrorate.gates.site_table import (
    FIXTURES,
    SITE,
    SITES,
    SiteTable,
    factorised,
    key_of_site,
    site_table,
)

__all__ = ["SITE", "SITES", "SITE_OF_CASE", "by_model", "completed", "factorised", "written_out"]

# A case's site changes no number unless `sites` is given, and then it is required. So no column
# is asked about on its account. What groups rows by their site declares `SITE` in its place.
SITE_OF_CASE = replace(SITE, shown=True)

_ONE_SITE = Declaration(
    domain=GATES,
    name="site",
    summary="What a job takes from its one site",
    example={},
    optional=(*FIXTURES, g.OPENINGS, SITE),
    options=(SITES,),
    default_model=DEFAULT_MODEL,
)
# The column that `completed` adds: a place among `numbered_models`.
_MODEL_NUMBER = Quantity("model_number", NUMBER, "The model of the row's site")
_SITE_GATES = Quantity("site_gates", NUMBER, "As the site states them, with no default")
# In metres: a hundredth of a foot, rounded either way.
_SAME = 0.002
_SHOWN = 60


def completed(cases: Cases, *, openings_are_held: bool = False) -> Cases:
    """The cases with what their sites state as of `DAY`, or else lately. Once is enough.

    Where `openings_are_held`, `gates` counts only the site's other gates.
    """
    if cases.options[SITES] is None or cases.has(_MODEL_NUMBER):
        return cases
    table = site_table(cases.options, cases.registry)
    names = factorised(cases.labels(SITE))
    rows = _rows_in(table, cases, names)
    columns = {**cases.columns, _MODEL_NUMBER.name: _model_numbers(table, cases, rows, names)}
    for item in FIXTURES:
        if item.name in table.values:
            stated = table.values[item.name][rows]
            if item is g.GATES:
                columns[_SITE_GATES.name] = stated
            if item is g.GATES and cases.has(g.OPENINGS):
                stated = _beside_openings(cases, stated, held=openings_are_held)
            columns[item.name] = _agreed(cases, item, stated)
    cases = replace(cases, columns=columns)
    _check_sill(cases, names)
    for _, some in _of_each_model(cases):
        contradictions(some)
    return cases.with_column(g.GATES, cases.filled(g.GATES, 1.0))


def check_openings(cases: Cases) -> None:
    """For `openings` that were added to cases already completed."""
    _beside_openings(cases, cases[_SITE_GATES], held=False)


def by_model(
    cases: Cases, compute: Callable[[Cases], dict[str, NDArray[Any]]]
) -> dict[str, NDArray[Any]]:
    """`compute` of completed cases, each by its site's model, whose number is under `model`."""
    if not (cases.has(_MODEL_NUMBER) and len(cases)):
        return compute(cases)
    parts = ((rows, compute(some)) for rows, some in _of_each_model(cases))
    return merged(len(cases), parts) | {MODEL.name: cases[_MODEL_NUMBER]}


def written_out(task: Task, *, openings_are_held: bool) -> Task:
    """The same job for one site, with its values and model as if the caller had given them."""
    options, given = task.options, task.inputs
    if options[SITES] is None:
        return task
    columns = _ONE_SITE.columns_of([given])
    cases = checked_cases(_ONE_SITE, columns, options, task.registry)
    cases = completed(cases, openings_are_held=openings_are_held)
    if cases.verdicts.refused[0]:
        raise cases.verdicts.refusal(0)
    in_units = {it.name: cases[it].item() / cases.unit(it.dimension).in_si for it in FIXTURES}
    # To twelve digits, so that feet come back from metres as they were written.
    stated = {name: float(f"{it:.12g}") for name, it in in_units.items() if not np.isnan(it)}
    table, (_, there) = site_table(options, task.registry), next(_of_each_model(cases))
    name = table.names[table.numbers[key_of_site(given[SITE.name])]]
    options = replace(options.with_own(SITES, None), model=there.model.id)
    return replace(task, inputs={**given, **stated, SITE.name: name}, options=options)


def _of_each_model(cases: Cases) -> Iterator[tuple[Rows, Cases]]:
    numbers = cases.columns[_MODEL_NUMBER.name]
    models = numbered_models(cases.registry, GATES.name)
    for number in np.flatnonzero(np.bincount(numbers)).tolist():
        rows = np.flatnonzero(numbers == number)
        some = cases if len(rows) == len(cases) else cases.subset(rows)
        yield rows, replace(some, chosen=models[number] or cases.model)


def _rows_in(table: SiteTable, cases: Cases, names: Coded[str | None]) -> Rows:
    """Each case's row of the table. One that has none is refused, and gets the blank last row."""
    numbers = [table.numbers.get(key_of_site(it), -1) for it in names.values]
    sites = np.array(numbers, dtype=np.intp)[names.codes]
    blank = np.array([it is None for it in names.values], dtype=bool)[names.codes]
    cases.refuse(blank, "missing", SITE.name, "site is blank, but is required with sites")
    _refuse(cases, sites < 0, names, "unknown_site", SITE.name, f"is not among {table.listed()}")
    rows = table.rows_on(sites, cases.filled(g.DAY, np.inf))
    words = "has no row in sites as early as this; add one, or blank its first valid_from"
    _refuse(cases, rows < 0, names, "before_site", SITE.name, words)
    return rows


def _model_numbers(table: SiteTable, cases: Cases, rows: Rows, names: Coded[str | None]) -> Rows:
    models = numbered_models(cases.registry, GATES.name)
    asked, stated = [it is cases.model for it in models].index(True), table.models[rows]
    if cases.options.model is not None:
        for number, model in enumerate(models):
            if model and number != asked:
                words = f"has the model {model.id}, not {cases.model.id}; drop model"
                _refuse(cases, stated == number, names, "conflict", MODEL.name, words)
    return np.where((stated == 0) & (rows >= 0), asked, stated)


def _beside_openings(cases: Cases, gates: Column, *, held: bool) -> Column:
    """What the site's number of gates leaves for the input `gates`."""
    listed = np.asarray(np.isfinite(cases[g.OPENINGS]).sum(axis=1), float)
    wrong = listed >= gates if held else (listed > 0) & (np.abs(listed - gates) > 0)
    advice = "leave at least one to move" if held else "give one for each, with 0 for a closed one"
    template = f"openings has %s, but the site's gates number %s; {advice}"
    cases.refuse(wrong, "conflict", g.OPENINGS.name, template, Amount(listed), Amount(gates))
    return gates - listed if held else gates


def _agreed(cases: Cases, item: Quantity, stated: Column) -> Column:
    cases.check_plausible(item, stated)
    if not cases.has(item):
        return stated
    cases.refuse(
        np.abs(cases[item] - stated) > _SAME,
        "conflict",
        item.name,
        f"{item.name} is %s, but its site makes it %s; drop it, or correct sites",
        cases.as_given(item),
        Amount(stated, item.dimension, 10),
    )
    return np.where(np.isnan(stated), cases[item], stated)


def _check_sill(cases: Cases, names: Coded[str | None]) -> None:
    """Until now the site might have had the sill that a level needs."""
    sides = [(g.UPSTREAM_LEVEL, g.UPSTREAM_DEPTH), (g.TAILWATER_LEVEL, g.TAILWATER_DEPTH)]
    for level, depth in sides[: 1 if cases.options[g.FORCED_REGIME] == "free" else 2]:
        if cases.has(level):
            lacking = np.isnan(cases[g.SILL_ELEVATION]) & np.isnan(cases[depth])
            words = f"has no sill_elevation, which {level.name} needs"
            _refuse(cases, lacking, names, "missing", g.SILL_ELEVATION.name, words)


def _refuse(
    cases: Cases, where: Mask, names: Coded[str | None], code: str, field: str, complaint: str
) -> None:
    if (rows := np.flatnonzero(where & cases.answerable())).size:
        said = [f"site {(it or '')[:_SHOWN]!r} {complaint}" for it in names.values]
        messages = Coded(names.codes[rows], said).to_array().tolist()
        cases.verdicts.refuse(Fault(cases.rows[rows], code, field, messages))
