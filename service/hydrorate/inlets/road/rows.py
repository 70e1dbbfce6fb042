"""A street's inlets as the rows that `route` takes, in SI and in the order of their stations."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from hydrorate.inlets.road.drainage import Catchment
from hydrorate.inlets.road.placement import Placement
from hydrorate.inlets.road.street import Sag, Street


class Row(NamedTuple):
    """`target` counts rows from this one, and is 0 at the end of a run. `grade` is signed."""

    station: float
    role: str
    section: int
    grade: float
    target: int
    catchment: Catchment
    seconds: float
    approach_grade: float = np.nan
    approach_share: float = np.nan


def rows_of(street: Street) -> list[Row]:
    sag_after = {id(sag.sides[0]): sag for sag in street.sags}
    rows: list[Row] = []
    for placement in street.placements:
        rows += list(_on_grade(placement))[:: placement.drainage.run.direction]
        if sag := sag_after.get(id(placement)):
            rows.append(_in_sag(sag))
    return rows


def _on_grade(placement: Placement) -> Iterator[Row]:
    drainage, run, above = placement.drainage, placement.drainage.run, 0.0
    for inlet in placement.inlets:
        assert inlet.water is not None
        goes_on = run.ends_in_sag or inlet is not placement.inlets[-1]
        yield Row(
            run.station_at(inlet.distance),
            inlet.role,
            int(run.sections[run.cell_above(inlet.distance)]),
            -run.direction * drainage.grade_at(inlet.distance),
            run.direction * goes_on,
            drainage.catchment(above, inlet.distance),
            inlet.water.seconds,
        )
        above = inlet.distance


def _in_sag(sag: Sag) -> Row:
    busier, other = (
        side.last_catchment()
        for side in sorted(
            sag.sides, key=lambda side: -side.inlets[-1].bypass if side.inlets else 0
        )
    )
    both = Catchment(*np.add(busier, other).tolist())
    share = busier.runoff / both.runoff if both.runoff else 1.0
    seconds = sag.sides[0].leaving.seconds
    return Row(sag.station, "sag", sag.section, 0.0, 0, both, seconds, sag.grade, share)
