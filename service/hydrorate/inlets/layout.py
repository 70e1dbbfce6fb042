"""From a road's tables to its inlets, answered by `route` so that the two always agree."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from hydrorate.engine.cases import Cases, above
from hydrorate.engine.evaluation import evaluate
from hydrorate.engine.jobs import Task
from hydrorate.errors import Refused
from hydrorate.inlets import limits, route, runoff
from hydrorate.inlets.design import Design
from hydrorate.inlets.road import table as t
from hydrorate.inlets.road import verdicts
from hydrorate.inlets.road.placed import Placed
from hydrorate.inlets.road.placement import as_given, cheapest
from hydrorate.inlets.road.road import read_road
from hydrorate.inlets.road.rows import route_inputs
from hydrorate.inlets.road.street import Street

# These say that an inlet is flooded, which is an answer. Any other refusal is of an input.
_FLOODED = ("too_deep", "upstream")
_UNFLANKED = (
    "this sag lacks a flanking inlet within its allowed pond; lengthen its curve, offer a shorter "
    "inlet, or if the water has another outlet give flanking=false"
)


@np.errstate(all="ignore")
def lay_out(task: Task) -> Design:
    street = Street.of(read_road(task))
    placed = Placed.of(cheapest(street) if task.options[t.PLACE] else as_given(street))
    doubts, flat = verdicts.doubts(placed), verdicts.flat_places(placed)
    if not len(placed):
        _check_needs_no_inlet(placed)

    def compute(cases: Cases) -> Mapping[str, NDArray[Any]]:
        def say(remarks: Mapping[Any, Any]) -> None:
            for remark, nodes in remarks.items() if len(placed) else ():
                cases.verdicts.remark(np.unique(verdicts.owners(placed, nodes)), remark)

        say(doubts)
        ratios = verdicts.ratios(placed)
        results = route.compute(cases, ratios)
        cases.note(ratios[t.FLANKING.name] > 1, "unflanked", _UNFLANKED, t.FLANKING.name)
        say(flat | verdicts.undrained(placed))
        cases.verdicts.remark(verdicts.renumbered(placed), verdicts.PAST_EQUATION)
        return results

    inputs = route_inputs(placed)
    # The rows hold the inflows already.
    own = tuple(it for it in task.options.own if it[0] != runoff.INFLOWS.name)
    options = replace(task.options, own=own)
    answer = evaluate(replace(route.ROUTE, compute=compute), inputs, options, task.registry)
    for row in np.flatnonzero(answer.verdicts.refused).tolist():
        if (refusal := answer.verdicts.refusal(row)).code not in _FLOODED:
            raise refusal.within(street.road.place(placed.stations[row]))
    return Design(inputs, answer, task.options, placed, title=task.title)


def _check_needs_no_inlet(placed: Placed) -> None:
    """An empty answer has no row to say what fails or is in doubt."""
    road, (nodes, names, shares) = placed.street.road, verdicts.breaches(placed)
    for worst in np.argsort(-shares)[:1] if above(shares, 1.0).any() else ():
        why = (
            "no inlet can stand above it" if road.sections.options[t.PLACE] else "no inlet is given"
        )
        words = f"the road fails on {limits.NAMES[names[worst]]}, and {why}"
        raise road.refusal(placed.street.gutters.stations[nodes[worst]], words, None, "no_solution")
    for doubt, nodes in (verdicts.doubts(placed) | verdicts.flat_places(placed)).items():
        if len(nodes) and doubt.status == "extrapolated" and not road.sections.options.extrapolate:
            message = f"no inlet seems to be needed, but {doubt.message}"
            raise Refused(message, doubt.field, doubt.code, doubt.bounds, [{"extrapolate": True}])
