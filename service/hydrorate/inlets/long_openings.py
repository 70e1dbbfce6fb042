"""How much of a long depressed opening counts on grade.

Past about 10 ft one carries only a thin sheet of water: Schalla (2016) measured a 15 ft one at what
HEC-22 gives for 10.6 ft.
"""

import numpy as np

from hydrorate.arrays import Column, Mask
from hydrorate.engine.cases import Cases
from hydrorate.engine.columns import Columns
from hydrorate.engine.quantities import Choice
from hydrorate.engine.units import FOOT
from hydrorate.inlets import street

CAPPED = "capped"
LONG_OPENINGS = Choice(
    "long_openings",
    "On grade, `capped` credits a depressed opening with at most 10 ft (3.05 m), and `as_printed` "
    "with its whole length, as HEC-22 does",
    (CAPPED, "as_printed"),
    default=CAPPED,
)
CODE = "long_opening"

_LONGEST = 10 * FOOT
# A length that a solver found, or one typed in other units, is still 10 ft.
_ROUNDING = 1e-9
_OVERSTATED = (
    "a depressed opening of 10 ft (3.05 m) or more can capture under half of what HEC-22 says"
)
_CREDITED = (
    "a depressed opening is credited with at most 10 ft (3.05 m), and even that may be overstated"
)


def is_long(length: Column | float) -> Mask:
    return np.greater(length, _LONGEST * (1 - _ROUNDING))


def credited(site: Columns, length: Column) -> Column:
    if site.options[LONG_OPENINGS] != CAPPED or street.is_plain(site):
        return length
    return np.where(street.total_depression(site) > 0, np.minimum(length, _LONGEST), length)


def check(cases: Cases, length: Column, needed: Column) -> None:
    """The water uses an opening only as far as the length `needed` to take it all."""
    if street.is_plain(cases):
        return
    relied_on = (street.total_depression(cases) > 0) & is_long(np.minimum(length, needed))
    if cases.options[LONG_OPENINGS] == CAPPED:
        cases.note(relied_on, CODE, _CREDITED, LONG_OPENINGS.name)
    else:
        cases.extrapolated(relied_on, CODE, _OVERSTATED, LONG_OPENINGS.name)


def check_needed(cases: Cases, needed: Column) -> None:
    """A length for full capture is HEC-22's either way, since no cap could make it safer."""
    if street.is_plain(cases):
        return
    over = (street.total_depression(cases) > 0) & (needed > _LONGEST * (1 + _ROUNDING))
    cases.extrapolated(over, CODE, _OVERSTATED)
    check(cases, np.where(over, 0.0, needed), needed)
