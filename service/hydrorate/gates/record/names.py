"""The options and the results of a record's periods."""

import math
from typing import Any

from hydrorate.engine.options import Options
from hydrorate.engine.quantities import (
    Category,
    Choice,
    Label,
    Limits,
    Quantity,
    Series,
    interval_of,
)
from hydrorate.engine.units import DAY, HOUR, MINUTE, NUMBER, RATIO, TIME, VOLUME
from hydrorate.errors import Refused
from hydrorate.tables.times.names import PERIODS

PERIOD = Choice(
    "period",
    "Answer with the volume in each of these, in place of each row's flow",
    tuple(PERIODS),
    {"day": ("daily",), "month": ("monthly",), "year": ("yearly", "annual")},
)
MAX_GAP = Quantity(
    "max_gap",
    TIME,
    "With `period`, the longest time between two good readings that is bridged",
    Limits(high=31 * DAY, positive=True),
    default=2 * HOUR,
)
YEAR_START = Quantity(
    "year_start",
    NUMBER,
    "With `period=year`, the month that a year begins in: 10 for a water year from October",
    Limits(1, 12, whole=True),
    default=1.0,
)
OPENINGS_LOGGED = Choice(
    "openings_logged",
    "`sampled`, where a blank position is no data, or `on_change`, where it is the last one",
    ("sampled", "on_change"),
    default="sampled",
)
OPEN_SHARE = Quantity(
    "open_share",
    RATIO,
    "`opening` as a share of `full_opening`. An `opening` in percent is read as this",
    Limits(low=-math.inf, usual=1.0),
)
OPEN_SHARES = Series.of(
    OPEN_SHARE,
    name="open_shares",
    description="Each gate's own `open_share`",
    longest=100,
    numbered=OPEN_SHARE.name,
    nullable=True,
)

START, VOLUME_UNIT = "start", "volume_unit"
_VOLUME = Quantity(
    "volume", VOLUME, "Water passed in the covered time; null if there is none", nullable=True
)
VOLUMES = (_VOLUME, *interval_of("vol", _VOLUME))
COVERAGE = Quantity("coverage", RATIO, "Share of the period that the volume is of")

HYDROGRAPH = "hydrograph"
CLOCK = Label("time", "As 2026-06-14T13:00:00, by the clock that the periods go by")
MOMENT = Quantity("moment", NUMBER, "Seconds since 1970, which run on through a clock change")
AFTER_GAP = Category(
    "after_gap",
    "Whether a refused reading, or a silence over `max_gap`, parts this row from the one before",
    (False, True),
)


def max_gap_of(options: Options) -> float:
    """In seconds."""
    minutes: Any = dict(options.own).get(MAX_GAP.name, MAX_GAP.shown_default)
    most = MAX_GAP.limits.high / MINUTE
    if not 0 < minutes <= most:
        message = f"max_gap is {minutes:g} minutes, but must be above 0 and at most {most:g}"
        raise Refused(message, MAX_GAP.name, "impossible", (0, most))
    return round(float(minutes) * MINUTE, 3)
