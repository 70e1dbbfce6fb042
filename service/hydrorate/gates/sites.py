"""A district's structures by name: what each case takes from its site, and the site's model."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from hydrorate.arrays import Column, Mask, Rows, merged
from hydrorate.engine.cases import Amount, Cases
from hydrorate.engine.declaration import Declaration
from hydrorate.engine.evaluation import checked_cases, numbered_models
from hydrorate.engine.jobs import Task
from hydrorate.engine.options import MODEL, Options
from hydrorate.engine.quantities import Label, Quantity, Time
from hydrorate.engine.units import DAY, NUMBER
from hydrorate.engine.verdicts import Coded, Fault
from hydrorate.errors import Refused, WayOn
from hydrorate.gates import GATES
from hydrorate.gates import glossary as g
from hydrorate.gates.checks import contradictions
from hydrorate.gates.regime import DEFAULT_MODEL
from hydrorate.gates.site_table import (
    FIXTURES,
    SITE,
    SITES,
    VALID_FROM,
    SiteTable,
    factorised,
    key_of_site,
    site_table,
)

if TYPE_CHECKING:
    from hydrorate.tables.columns.unused import Unused

__all__ = ["OPTIONS", "SITE", "SITES", "SITE_OF_CASE", "by_model", "completed", "factorised"]

AS_OF = Label(
    "as_of",
    "The day of the cases, such as 2026-06-14, for dated `sites` and a calibration that drifts; "
    "by default their latest",
)
_AS_A_COLUMN = Time(
    AS_OF.name, AS_OF.description, suggested_by=r"\b(date|day|time|datetime|timestamp)\b"
)
OPTIONS = (SITES, AS_OF)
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
# No place's clock is further behind UTC.
_FURTHEST_WEST = timedelta(hours=12)


def completed(
    cases: Cases, names: Coded[str | None] | None = None, *, openings_are_held: bool = False
) -> Cases:
    """The cases with what their sites state on their day. Once is enough.

    `names` are their sites, if known. Where `openings_are_held`, `gates` counts only the others.
    """
    if (as_of := cases.options[AS_OF]) is not None:
        cases = cases.with_column(g.DAY, np.full(len(cases), _day_of(as_of)))
    if cases.options[SITES] is None or cases.has(_MODEL_NUMBER):
        return cases
    table = site_table(cases.options, cases.registry)
    names = names or factorised(cases.labels(SITE))
    rows = _rows_in(table, cases, names)
    columns = {**cases.columns, _MODEL_NUMBER.name: _model_numbers(table, cases, rows, names)}
    for item in FIXTURES:
        if item.name in table.values:
            stated = table.values[item.name][rows]
            if item is g.GATES:
                columns[_SITE_GATES.name] = stated
                stated = _not_held(cases, stated) if openings_are_held else stated
            columns[item.name] = _agreed(cases, item, stated)
    cases = replace(cases, columns=columns)
    _check_sill(cases, names)
    for _, some in _of_each_model(cases):
        contradictions(some)
    return cases.with_column(g.GATES, cases.filled(g.GATES, 1.0))


def check_no_dates(unused: "Unused", options: Options) -> None:
    """Cases that have dates of their own would all take their site's latest row."""
    dated = options[SITES] and any(options[SITES].columns.get(VALID_FROM.name, ()))
    if dated and options[AS_OF] is None:
        unused.check_none_names(_AS_A_COLUMN, None)


def check_openings(cases: Cases) -> None:
    """That the `openings` of completed cases are those of all their site's gates."""
    if cases.has(g.OPENINGS) and cases.has(_SITE_GATES):
        listed, gates = np.isfinite(cases[g.OPENINGS]).sum(axis=1), cases[_SITE_GATES]
        wrong = (listed > 0) & (np.abs(listed - gates) > 0)
        advice = "give one for each, with 0 for a closed one"
        _refuse_count(cases, wrong, listed, gates, advice)


def _not_held(cases: Cases, gates: Column) -> Column:
    listed: Column = np.isfinite(cases[g.OPENINGS]).sum(axis=1)
    _refuse_count(
        cases, (listed > 0) & (listed >= gates), listed, gates, "leave at least one to move"
    )
    return gates - listed


def _refuse_count(cases: Cases, wrong: Mask, listed: Column, gates: Column, advice: str) -> None:
    template = f"openings has %s, but the site's gates number %s; {advice}"
    cases.refuse(wrong, "conflict", g.OPENINGS.name, template, Amount(listed), Amount(gates))


def by_model(
    compute: Callable[[Cases], dict[str, NDArray[Any]]],
    cases: Cases,
    *,
    openings_are_held: bool = False,
) -> dict[str, NDArray[Any]]:
    """`compute` of the completed cases, each by its site's model, whose number is under `model`."""
    cases = completed(cases, openings_are_held=openings_are_held)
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
    if not openings_are_held:
        check_openings(cases)
    if cases.verdicts.refused[0]:
        raise cases.verdicts.refusal(0)
    in_units = {it.name: cases[it].item() / cases.unit(it.dimension).in_si for it in FIXTURES}
    # To twelve digits, so that feet come back from metres as they were written.
    stated = {name: float(f"{it:.12g}") for name, it in in_units.items() if not np.isnan(it)}
    table, (_, there) = site_table(options, task.registry), next(_of_each_model(cases))
    name = table.names[table.numbers[key_of_site(given[SITE.name])]]
    options = replace(options.with_own(SITES, None), model=there.model.id)
    options = options.noting(it for it in cases.verdicts.remarked() if it.field == AS_OF.name)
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
    if not cases.has(g.DAY):
        _check_in_force(table, cases, rows, names)
    return rows


def _check_in_force(table: SiteTable, cases: Cases, rows: Rows, names: Coded[str | None]) -> None:
    """A case may be of today, or of a change that is planned."""
    today = (datetime.now(UTC) - _FURTHEST_WEST).date().isoformat()
    is_change = np.diff(table.sites, prepend=-1) == 0
    why = "the site is taken as after its latest change in sites; for an earlier day give as_of"
    cases.note(is_change[rows] & (rows >= 0), "assumed", why, AS_OF.name)
    if (ahead := (is_change & (table.days > _day_of(today)))[rows] & (rows >= 0)).any():
        latest = np.datetime64(round(table.days[rows[ahead]].max() * DAY), "s")
        days = today, str(np.datetime_as_string(latest, "auto"))
        words = f"has a change in sites that is still to come; give as_of={' or as_of='.join(days)}"
        ways_on = [{AS_OF.name: it} for it in days]
        _refuse(cases, ahead, names, "missing", AS_OF.name, words, ways_on)


def _day_of(as_of: str) -> float:
    """As `DAY` counts it."""
    try:
        return datetime.fromisoformat(as_of.strip()).replace(tzinfo=UTC).timestamp() / DAY
    except ValueError:
        message = f"as_of is {as_of[:_SHOWN]!r}; write it as 2021-03-25, or as 2021-03-25 14:30"
        raise Refused(message, AS_OF.name) from None


def _model_numbers(table: SiteTable, cases: Cases, rows: Rows, names: Coded[str | None]) -> Rows:
    """A model that is not on offer, as when its files are damaged, fails only its own cases."""
    offered = [it and it.id for it in numbered_models(cases.registry, GATES.name)]
    stated, numbers = table.models.codes[rows], np.zeros_like(rows)
    for code in np.flatnonzero(np.bincount(stated[rows >= 0])).tolist():
        own = (stated == code) & (rows >= 0)
        try:
            model = cases.registry.get(GATES.name, table.models.values[code] or cases.model.id)
        except Refused as refusal:
            _refuse(cases, own, names, refusal.code, MODEL.name, f"has no usable model: {refusal}")
            continue
        numbers[own] = offered.index(model.id)
        if cases.options.model is not None and model.id != cases.model.id:
            words = f"has the model {model.id}, not {cases.model.id}; drop model"
            _refuse(cases, own, names, "conflict", MODEL.name, words)
    return numbers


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
    cases: Cases,
    where: Mask,
    names: Coded[str | None],
    code: str,
    field: str,
    complaint: str,
    ways_on: Sequence[WayOn] = (),
) -> None:
    if (rows := np.flatnonzero(where & cases.answerable())).size:
        said = [f"site {(it or '')[:_SHOWN]!r} {complaint}" for it in names.values]
        messages = Coded(names.codes[rows], said).to_array().tolist()
        cases.verdicts.refuse(Fault(cases.rows[rows], code, field, messages, ways_on=ways_on))
