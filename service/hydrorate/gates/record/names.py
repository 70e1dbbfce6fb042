"""The options and the results of a record's periods."""

from hydrorate.engine.quantities import Choice, Limits, Quantity, interval_of
from hydrorate.engine.units import DAY, HOUR, RATIO, TIME, VOLUME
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

START = "start"
_VOLUME = Quantity(
    "volume", VOLUME, "Water passed in the covered time; null if there is none", nullable=True
)
VOLUMES = (_VOLUME, *interval_of("vol", _VOLUME))
COVERAGE = Quantity("coverage", RATIO, "Share of the period that the volume is of")
