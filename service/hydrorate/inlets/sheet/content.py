"""All that is on a sheet, whichever way it is rendered."""

from collections import Counter
from collections.abc import Iterator, Sequence

import numpy as np

from hydrorate.errors import Refused
from hydrorate.inlets.design import Design
from hydrorate.inlets.road.road import MOST_INLETS
from hydrorate.inlets.sheet import computation
from hydrorate.inlets.sheet.inlets import Inlets
from hydrorate.inlets.sheet.inputs import input_tables, storms_used
from hydrorate.inlets.sheet.method import method
from hydrorate.inlets.sheet.parts import parts
from hydrorate.inlets.sheet.totals import totals, undrained
from hydrorate.tables.printed.words import origin

_MOST_NAMED = 10


class Sheet:
    """`origin` names the program, the model and the day. `findings` are the outcome in words.

    `signers` are who signs as what, and `rainfall` says where each storm came from.
    """

    title = "Inlet spacing computation"

    @np.errstate(all="ignore")
    def __init__(self, design: Design) -> None:
        given = design.inputs if design.placed is None else design.placed.street.road.given
        if max(map(len, given.values())) > MOST_INLETS:
            words = f"a table of at most {MOST_INLETS:,} rows; split it, or ask for CSV"
            raise Refused(f"a sheet holds {words}", "format", "too_large")
        inlets = self.inlets = Inlets(design)
        job = f"curb-inlet {'layout' if inlets.road else 'route'}"
        self.origin = origin(job, f"model {design.model.id}", f"{inlets.units.upper()} units")
        self.project = design.title.get("project", "")
        self.signers = {it.title(): design.title.get(it, "") for it in ("designer", "checker")}
        self.rainfall = [title for title, _ in storms_used(inlets).values()]
        self.findings = " ".join(_findings(inlets))
        runoff, by_parts = parts(inlets)
        self.tables = [
            *computation.computation(inlets, by_parts),
            *([runoff] if runoff.rows else []),
            totals(inlets),
            computation.schedule(inlets),
            computation.checks(inlets),
            *([computation.sags(inlets)] if inlets.in_sag.any() else []),
            *([computation.check_storm_table(inlets)] if inlets.has_check_storm else []),
            *input_tables(inlets),
            method(inlets),
        ]


def _findings(inlets: Inlets) -> Iterator[str]:
    if not len(inlets):
        yield "The road needs no inlet." if inlets.road else "The table has no inlet."
        return
    verdicts, counts = Counter(inlets.verdicts), inlets.design.answer.verdicts.counts()
    governing = inlets.governing
    if failing := sorted(inlets.not_passing):
        named = [f"{inlets.ids[row] or '?'} ({governing[row] or 'refused'})" for row in failing]
        yield f"DOES NOT PASS at {_listed(named)}."
    elif unchecked := verdicts["not checked"]:
        yield f"NOT CHECKED: no limit is given at {unchecked} of the inlets."
    else:
        nearest = Counter(governing).most_common()
        yield f"PASSES. Inlets by governing limit: {', '.join(f'{it} ({n})' for it, n in nearest)}."
    if low_points := list(undrained(inlets)):
        yield f"Low points with no inlet: {_listed(low_points)}."
    # A count of `ok` would be read as the number that pass.
    doubts = "".join(f", {count} {it}" for it, count in counts.items() if count and it != "ok")
    yield f"Inlets: {len(inlets)} in all{doubts}."
    if not np.isnan(cost := inlets.costs.sum()):
        yield f"Cost in all: {cost:,.12g}."


def _listed(names: Sequence[str]) -> str:
    more = len(names) - _MOST_NAMED
    return ", ".join(it[:80] for it in names[:_MOST_NAMED]) + f" and {more} more" * (more > 0)
