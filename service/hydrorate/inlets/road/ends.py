"""The gutter below a run's last inlet, which leaves the road and so has no row of its own."""

from dataclasses import replace

import numpy as np

from hydrorate.engine.verdicts import Remark, Verdicts
from hydrorate.inlets import glossary as g
from hydrorate.inlets.road.street import Street
from hydrorate.inlets.road.table import station_text
from hydrorate.inlets.storms import storms_of


def check_ends(street: Street) -> list[Remark]:
    """Hold their rain to what a row's is held to. Raises a refusal, and gives the doubts."""
    sections, doubts = street.road.sections, []
    for placement in street.placements:
        run = placement.drainage.run
        if run.ends_in_sag:
            continue
        row, place = run.sections[-1:], station_text(sections, run.station_at(run.length))
        end = replace(sections.subset(row), rows=np.arange(1), verdicts=Verdicts(1))
        end = end.with_column(g.INLET_TIME, np.array([placement.leaving.seconds]))
        for storm in storms_of(sections.options):
            storm.intensities(end)
        if end.verdicts.refused[0]:
            raise end.verdicts.refusal(0).within(f"at station {place}")
        doubts += [
            replace(it, message=f"where the water leaves at station {place}, {it.message}")
            for it in end.verdicts.remarks(slice(0, 1))
        ]
    return doubts
