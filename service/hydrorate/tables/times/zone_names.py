"""The table of zones, and the words of a header or a title that are in it."""

import math
import re

from hydrorate.engine.units import HOUR, MINUTE

# Hours from UTC. Those of North America are as in the tz_cd of the U.S. Geological Survey.
_HOURS: dict[str, float] = {
    "HST": -10,
    "HDT": -9,
    "AKST": -9,
    "AKDT": -8,
    "PST": -8,
    "PDT": -7,
    "MST": -7,
    "MDT": -6,
    "CST": -6,
    "CDT": -5,
    "EST": -5,
    "EDT": -4,
    "AST": -4,
    "ADT": -3,
    "Z": 0,
    "UTC": 0,
    "GMT": 0,
    "BST": 1,
    "WET": 0,
    "WEST": 1,
    "CET": 1,
    "CEST": 2,
    "EET": 2,
    "EEST": 3,
    "AWST": 8,
    "ACST": 9.5,
    "ACDT": 10.5,
    "AEST": 10,
    "AEDT": 11,
    "NZST": 12,
    "NZDT": 13,
}
_OFFSET = r"[+-](?:1[0-4]|0?[0-9])(?::?[0-5][0-9])?"
ZONE_AT_END = rf" ((?:UTC|GMT)(?: ?{_OFFSET})?|{'|'.join(_HOURS)})$"
_AREAS = "Africa|America|Antarctica|Asia|Atlantic|Australia|Canada|Etc|Europe|Indian|Pacific"
# Wider than what can be read, so that UTC+5.5 is not taken for UTC+5. Both Python and polars
# read it. Z, WET and WEST are words too, and count only at the end of a time or its header.
ZONE = (
    rf"(?:{_AREAS})/[a-z][\w/+-]*|US/[a-z]{{6,}}|[+-]\d\d:\d\d"
    r"|(?:UTC|GMT)(?: ?[+-]? ?\d\d?(?:[:.,]?\d\d?)?)?"
    rf"|{'|'.join(it for it in _HOURS if it not in ('Z', 'WET', 'WEST'))}"
)
_IN_TITLE, _IN_HEADER = (
    re.compile(rf"(?<![a-z\d])(?:{it})(?![a-z\d])", re.IGNORECASE)
    for it in (ZONE, rf"{ZONE}|(?:{_OFFSET}|Z|(?-i:WES?T))(?=\W*$)")
)


def offset_of(zone: str) -> float:
    """Seconds ahead of UTC of a zone such as Z, -07:00, UTC+2 or MST, or NaN."""
    zone = zone.upper().replace(" ", "")
    if zone in _HOURS:
        return float(_HOURS[zone] * HOUR)
    offset = zone.removeprefix("UTC").removeprefix("GMT")
    if not re.fullmatch(_OFFSET, offset):
        return math.nan
    digits = offset[1:].replace(":", "")
    hours, minutes = divmod(int(digits), 100) if len(digits) > 2 else (int(digits), 0)
    return (hours * HOUR + minutes * MINUTE) * (-1.0 if offset[0] == "-" else 1.0)


def _plain(text: str) -> str:
    text = re.sub("[\N{MINUS SIGN}\N{EN DASH}]", "-", text)
    return re.sub("(?i)(date|time|stamp)", r" \1 ", text)


def zones_in(text: str, *, header: bool = False) -> list[str]:
    return list(dict.fromkeys((_IN_HEADER if header else _IN_TITLE).findall(_plain(text))))


def offset_in(header: str) -> str | None:
    """The header's zone, if it names just one, and that is a fixed offset."""
    zones = zones_in(header, header=True)
    offsets = {*map(offset_of, zones)}
    return zones[0] if len(offsets) == 1 and not math.isnan(*offsets) else None


def without_offset(header: str) -> str:
    """The header less the zones that it names."""
    return _IN_HEADER.sub(" ", _plain(header))
