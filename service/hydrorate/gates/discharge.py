"""The flow through gates at given openings."""

from functools import partial
from typing import Any

from numpy.typing import NDArray

from hydrorate.engine.cases import Cases
from hydrorate.engine.declaration import Calculation, Either
from hydrorate.gates import GATES, site, sites
from hydrorate.gates import glossary as g
from hydrorate.gates.flow import OPTIONS, equations_of_structure
from hydrorate.gates.regime import DEFAULT_MODEL
from hydrorate.gates.structure import (
    any_open,
    check_travel,
    given_groups,
    structure_flow,
    width_share,
)


def _flows(cases: Cases) -> dict[str, NDArray[Any]]:
    sites.check_openings(cases)
    groups = given_groups(cases)
    check_travel(cases, groups)
    place = site.site_of(cases, any_open(groups))
    return structure_flow(cases, place, groups, width_share(cases, groups))


DISCHARGE = Calculation(
    domain=GATES,
    name="discharge",
    summary="The flow through one radial gate or several, at given openings",
    required=site.DIMENSIONS,
    either=(Either(((g.OPENING,), (g.OPENINGS,))), *site.WATER),
    optional=(g.GATES, g.CANAL_WIDTH, *site.FITTINGS, sites.SITE_OF_CASE),
    results=(g.DISCHARGE, g.Q_LO, g.Q_HI, g.CD, g.GATE_REGIME),
    options=(*OPTIONS, *sites.OPTIONS),
    equations=equations_of_structure("sum(W_i)"),
    default_model=DEFAULT_MODEL,
    check_unused=sites.check_no_dates,
    compute=partial(sites.by_model, _flows),
    example={"opening": 0.9, **site.EXAMPLE},
)
