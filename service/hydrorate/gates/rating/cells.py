"""A gate's rating: `discharge` or `opening` over every combination of their listed inputs."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from hydrorate.arrays import Column
from hydrorate.engine.answer import Answer
from hydrorate.engine.evaluation import choose_model, evaluate
from hydrorate.engine.jobs import Task
from hydrorate.engine.options import Options
from hydrorate.engine.quantities import Choice, Quantity, Series
from hydrorate.errors import Refused
from hydrorate.gates import glossary as g
from hydrorate.gates.discharge import DISCHARGE
from hydrorate.gates.opening import OPENING
from hydrorate.gates.regime import physics_of
from hydrorate.gates.sites import SITE
from hydrorate.tables.printed.table import round_step

MOST_CELLS = 100_000

_DEFAULT_STEPS = 12
OPENING_STEPS = Series.of(
    g.OPENING, description=f"{g.OPENING.description}, by default in even steps"
)
WANTED_FLOWS = Series.of(
    g.DISCHARGE, description="Wanted flows through all the gates, in place of `opening`"
)
_WATER = (g.UPSTREAM_DEPTH, g.UPSTREAM_LEVEL, g.TAILWATER_DEPTH, g.TAILWATER_LEVEL)
WATER_SERIES = {each.name: Series.of(each) for each in _WATER}
LAYOUT = Choice(
    "layout",
    "`rows`: a row per case, the default for JSON. `grid`: a row per water level and a column per "
    "opening or wanted flow, the default otherwise. `hec-ras`: a row per opening and a column per "
    "upstream elevation, for one gate",
    ("rows", "grid", "hec-ras"),
)


@dataclass(frozen=True)
class Rating:
    """`found` in each case of `varied`, whose last input changes fastest. `fixed` are the rest."""

    varied: Mapping[str, Column]
    fixed: Mapping[str, Any]
    found: Quantity
    answer: Answer
    layout: str
    options: Options

    @property
    def across(self) -> Quantity:
        """What heads a grid's columns. It is not among `varied` where `openings` sets the gates."""
        return g.DISCHARGE if self.found is g.OPENING else g.OPENING

    @property
    def site(self) -> str:
        return str(self.fixed.get(SITE.name, "")).strip()

    @property
    def down(self) -> list[str]:
        return [name for name in self.varied if name != self.across.name]


def rate(task: Task) -> Rating:
    given = dict(task.inputs)
    by_flow = "discharge" in given
    set_gates = g.OPENINGS.name in given and not by_flow
    layout = task.options[LAYOUT] or ("rows" if task.format == "json" or set_gates else "grid")
    if set_gates and layout != "rows":
        message = f"layout={layout} varies the opening, which openings fixes; use layout=rows"
        raise Refused(message, "layout", "conflict", ways_on=[{"layout": "rows"}])
    if by_flow:
        _check_for_wanted_flows(given, layout)
    axes = {name: np.unique(given.pop(name)) for name in WATER_SERIES if name in given}
    if layout == "hec-ras":
        _check_for_hec_ras(axes, given)
        given = _for_one_gate(given)
    across = "discharge" if by_flow else "opening"
    if across in given:
        axes[across] = np.unique(given.pop(across))
    elif not set_gates:
        # HEC-RAS needs every cell, and a regression has none for a gate clear of the water.
        model = choose_model(DISCHARGE, task.options, task.registry)
        lowest = layout == "hec-ras" and not (model and physics_of(model))
        axes[across] = _even_openings(axes, given, lowest_water=lowest)
    cells = math.prod(map(len, axes.values()))
    if cells > MOST_CELLS:
        message = f"the table would have {cells:,} cells; the limit is {MOST_CELLS:,}"
        raise Refused(message, None, "too_large")

    calculation, found = (OPENING, g.OPENING) if by_flow else (DISCHARGE, g.DISCHARGE)
    grids = np.meshgrid(*axes.values(), indexing="ij")
    varied = {name: grid.ravel() for name, grid in zip(axes, grids, strict=True)}
    fixed = {name: it.repeat(cells, axis=0) for name, it in calculation.columns_of([given]).items()}
    answer = evaluate(calculation, varied | fixed, task.options, task.registry)
    if answer.verdicts.refused.all():
        raise answer.verdicts.refusal(0)
    return Rating(varied, given, found, answer, layout, task.options)


def _check_for_wanted_flows(given: Mapping[str, Any], layout: str) -> None:
    if "opening" in given:
        message = "give opening for a table of flows, or discharge for one of openings, not both"
        raise Refused(message, "discharge", "conflict")
    if layout == "hec-ras":
        message = "HEC-RAS's curves are flows by opening; drop discharge, or use layout=grid"
        raise Refused(message, "layout", "conflict", ways_on=[{"layout": "grid"}])


def _even_openings(
    axes: Mapping[str, Column], given: Mapping[str, float], *, lowest_water: bool
) -> Column:
    """About a dozen round openings that leave the lip in the water and within its reach."""
    depths = axes.get("upstream_depth")
    if depths is None:
        depths = axes["upstream_level"] + given.get("upstream_datum", 0) - given["sill_elevation"]
    water = float(depths.min() if lowest_water else depths.max())
    reach = given["trunnion_height"] + given["radius"]
    widest = min(0.8 * water, reach, given.get("full_opening", math.inf))
    if not 1e-6 < widest < 1e6:
        message = "no opening puts the lip in this water; check the levels and the gate's size"
        raise Refused(message, None, "out_of_reach")
    step = round_step(0.7 * widest / _DEFAULT_STEPS)
    return np.array([round(index * step, 12) for index in range(int(widest / step + 1e-9) + 1)])


def _check_for_hec_ras(axes: Mapping[str, Column], given: Mapping[str, float]) -> None:
    if "sill_elevation" not in given:
        message = "sill_elevation is required: HEC-RAS's curves are by upstream elevation"
        raise Refused(message, "sill_elevation", "missing")
    for name in ("tailwater_depth", "tailwater_level"):
        if len(axes.get(name, ())) > 1:
            raise Refused(
                f"{name} must be one value: HEC-RAS's curves have no tailwater", name, "invalid"
            )


def _for_one_gate(given: dict[str, Any]) -> dict[str, Any]:
    """One of equal gates has its share of their canal. An impossible count stays, to be refused."""
    gates = given.get("gates", 1)
    if gates % 1 or not g.GATES.limits.low <= gates <= g.GATES.limits.high:
        return given
    share = {"canal_width": given["canal_width"] / gates} if "canal_width" in given else {}
    return given | share | {"gates": 1}
