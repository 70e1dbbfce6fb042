"""An inlet of `layout`'s table whose station was changed, while its water was not."""

import math
import re

import numpy as np

from hydrorate.engine.cases import Cases
from hydrorate.engine.quantities import Label
from hydrorate.engine.words import is_placeholder
from hydrorate.inlets import glossary as g

LAID_OUT_AT = Label(
    "laid_out_at",
    "The station for which `layout` gave this row's `area` and `longitudinal_slope`",
    often_a_number=True,
)
STATION = Label(
    "station",
    "Where the inlet is, for the sheet; it changes no flow",
    symbols=("sta", "chainage"),
    often_a_number=True,
    shown=True,
)

# A spreadsheet may save one of the two as whole feet or metres.
_STATION_ROUNDING = 0.5


def check_not_moved(cases: Cases) -> None:
    if cases.has(LAID_OUT_AT):
        pairs = zip(cases.labels(STATION), cases.labels(LAID_OUT_AT), strict=True)
        cases.refuse(
            np.array([_differ(*pair) for pair in pairs], bool),
            "conflict",
            STATION.name,
            "station is not laid_out_at, for which area and longitudinal_slope hold; run layout "
            "again with these rows as inlets and place=false, or change those two and the "
            "area of the inlet below, and then empty laid_out_at",
        )


def _differ(station: str | None, laid_out_at: str | None) -> bool:
    texts = station or "", laid_out_at or ""
    if station == laid_out_at or any(map(is_placeholder, texts)):
        return False
    for between_thousands in ",.":
        here, there = (_number(text, between_thousands) for text in texts)
        if not math.isnan(here - there):
            return abs(here - there) > _STATION_ROUNDING
    return True


def _number(text: str, between_thousands: str) -> float:
    """NaN unless that mark parts only thousands. The other of comma and point is the decimal."""
    digits = re.sub(rf"(?<=\d)[{between_thousands}\s](?=\d{{3}}(?!\d))", "", text)
    if between_thousands in digits:
        return math.nan
    try:
        value = g.STATION.read(digits.replace(",", "."))
    except ValueError:
        return math.nan
    return value if isinstance(value, float) else math.nan
