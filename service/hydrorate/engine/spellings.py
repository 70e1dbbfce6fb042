"""The units that a header or a value may carry."""

import re
from dataclasses import dataclass

from hydrorate.engine.units import (
    AREA,
    DAY,
    FLOW,
    FOOT,
    GALLON,
    HOUR,
    INCH,
    INTENSITY,
    LENGTH,
    LITRE,
    MINUTE,
    NUMBER,
    RATIO,
    TIME,
    UNIT_FLOW,
    VELOCITY,
    Dimension,
    Units,
)
from hydrorate.engine.words import key_of, words_of


@dataclass(frozen=True)
class WrittenUnit:
    """`per_si` of this unit make one SI unit. Dividing by it turns 2% into exactly 0.02."""

    symbol: str
    per_si: float
    us: bool = False

    @property
    def name(self) -> str:
        """A spelling that can follow a number, as a dash cannot."""
        return "ratio" if self.symbol == "-" else self.symbol

    @property
    def implies_us(self) -> bool:
        """Whether one value in it suggests that bare ones are in US units too.

        Depressions are drawn in inches whatever the system.
        """
        return self.us and self.symbol != "in"


_HOURLY = "{0}/h, {0}/hr, {0}/hour, {0} per hour, {0} per hr, {0} h-1, {0} hr-1"
_PER_SECOND = "{0}/s, {0}/sec, {0} per s, {0} per second, {0} s-1"
_METRES = "{0}metre, {0}metres, {0}meter, {0}meters"
_PLAIN = "-, ratio, fraction, decimal, dimensionless, unitless"

# Each unit's spellings, the usual one first, and its size in SI.
_METRIC = {
    LENGTH: {
        "m, " + _METRES.format(""): 1.0,
        "cm, " + _METRES.format("centi"): 0.01,
        "mm, " + _METRES.format("milli"): 0.001,
    },
    FLOW: {
        _PER_SECOND.format("m3") + ", cms, cumec, cumecs": 1.0,
        "m3/s, cubic metres per second, cubic meters per second": 1.0,
        _PER_SECOND.format("L") + ", lps, litres per second, liters per second": LITRE,
        "L/min, lpm": LITRE / MINUTE,
        _HOURLY.format("m3"): 1 / HOUR,
    },
    RATIO: {_PLAIN + ", m/m": 1.0, "%, pct, percent, per cent, perc": 0.01, "‰, permille": 0.001},
    VELOCITY: {_PER_SECOND.format("m") + ", mps": 1.0},
    TIME: {
        "min, mins, minute, minutes": MINUTE,
        "hr, hrs, hour, hours": HOUR,
        "sec, seconds": 1.0,
        "day, days": DAY,
    },
    UNIT_FLOW: {_PER_SECOND.format("m2"): 1.0},
    NUMBER: {_PLAIN + ", count, s/m1/3, H:V, H:1V": 1.0},
    INTENSITY: {
        ", ".join(map(_HOURLY.format, ("mm", "millimetres", "millimeters"))): INTENSITY.si.in_si,
        _HOURLY.format("cm"): 0.01 / HOUR,
        "mm/min, mm per minute": 0.001 / MINUTE,
        "mm/day, mm per day": 0.001 / DAY,
        "L/s/ha, L s-1 ha-1, L/sec/ha": 1e-7,
    },
    AREA: {
        "ha, hectare, hectares": AREA.si.in_si,
        "m2, sqm, square metres, square meters": 1.0,
        "km2": 1e6,
    },
}
_US = {
    LENGTH: {"ft, feet, foot, lf": FOOT, "in, inch, inches": INCH},
    FLOW: {
        "cfs, cusec, cusecs, cubic feet per second, " + _PER_SECOND.format("ft3"): FLOW.us.in_si,
        "gpm, gallons per minute": GALLON / MINUTE,
        "MGD": 1e6 * GALLON / DAY,
    },
    VELOCITY: {_PER_SECOND.format("ft") + ", fps": FOOT},
    UNIT_FLOW: {_PER_SECOND.format("ft2"): FOOT**2},
    RATIO: {"ft/ft": 1.0},
    INTENSITY: {
        ", ".join(map(_HOURLY.format, ("in", "inch", "inches"))) + ", iph": INTENSITY.us.in_si,
        "in/min, inches per minute": INCH / MINUTE,
        "in/day, inches per day": INCH / DAY,
    },
    AREA: {"acres, acre, ac": AREA.us.in_si, "ft2, sqft, sf, square feet": FOOT**2},
}
LONGEST_UNIT_WORDS = 4
# Recognised as units, so that a header with one is refused rather than read as having none.
FOREIGN_UNITS = {
    **dict.fromkeys(("deg", "degrees"), RATIO),
    **dict.fromkeys(("yd", "yards"), LENGTH),
    **dict.fromkeys(("gpd", "gph", "mld", "kcfs"), FLOW),
}
_SYSTEMS: dict[Units, str] = {
    "si": "si, metric",
    "us": "customary, imperial, english units, units english, us units, u s units, units us",
}

# A number, and what may be its unit. Both Python and polars read this pattern.
NUMBER_AND_UNIT = r"""^([+-]?[0-9.,\s]*[0-9.])\s*([^\s0-9.,+-].*)$"""

_SIGNS = (
    (
        re.compile("(''|[\"\N{DOUBLE PRIME}\N{RIGHT DOUBLE QUOTATION MARK}])(?=\\s*([)\\]]|$))"),
        " in",
    ),
    (re.compile("['\N{PRIME}\N{RIGHT SINGLE QUOTATION MARK}](?=\\s*([)\\]]|$))"), " ft"),
    (re.compile("[\N{DEGREE SIGN}\N{MASCULINE ORDINAL INDICATOR}]"), " deg"),
)
# A key drops these marks, which would make inches of 2'-" and feet of 3/ft.
_MORE_THAN_A_UNIT = re.compile(
    "^/|['\"\N{PRIME}\N{DOUBLE PRIME}\N{RIGHT SINGLE QUOTATION MARK}"
    "\N{RIGHT DOUBLE QUOTATION MARK}]"
)
_ENGLISH_FT = "".join(f"(?<!{stem})" for stem in ("le", "li", "sha", "dra", "dri", "shi"))
# As in Q10cfs and LENFT.
_GLUED_UNIT = re.compile(
    rf"(?<=[^\W_])((?<!k)cfs|cms|lps|gpm|mgd|pct|feet|{_ENGLISH_FT}ft)(?![a-z0-9])", re.IGNORECASE
)


def spelt_out(text: str) -> str:
    """The text with units that are signs, or are run into a word, as words of their own."""
    if text.strip()[1:] and text.strip()[0] in "'\"":
        return text
    for sign, word in _SIGNS:
        text = sign.sub(word, text)
    return _GLUED_UNIT.sub(r" \1", text)


UNITS = {
    dimension: {
        key_of(spelling): WrittenUnit(spellings.split(", ")[0], 1 / size, system is _US)
        for system in (_METRIC, _US)
        for spellings, size in system.get(dimension, {}).items()
        for spelling in spellings.split(", ")
    }
    for dimension in _METRIC
}


_BY_WORDS = {
    tuple(words_of(spelling)): (dimension, UNITS[dimension][key_of(spelling)])
    for system in (_METRIC, _US)
    for dimension, units in system.items()
    for spellings in units
    for spelling in spellings.split(", ")
    if dimension is not NUMBER and spelling not in _PLAIN.split(", ")
}
# In running text these are no units: the word "in", an initial, and the % of a figure.
_PROSE = re.compile(
    r"\bin(?= +(?!per |hr?\b)\S)|(?<!in )(?<![\d(\[:=])(?<![\d:=] )\bm(?= +\w)|[ap]\.m\b|'m\b"
    r"|(?<=\d) ?%|(?<!in )(?<![(\[])\b(?-i:M)\b(?! ?[/³²])",
    re.IGNORECASE,
)
_MARKED_FEET = re.compile("(?<=\\d)['\N{PRIME}](?![a-z])")


def units_named_in(text: str) -> list[tuple[Dimension, WrittenUnit]]:
    """The units that a title or a note names, whatever it says them of."""
    words = words_of(_PROSE.sub(" ; ", _MARKED_FEET.sub(" ft ", spelt_out(text))))
    found, at = [], 0
    while at < len(words):
        runs = (tuple(words[at : at + count]) for count in range(LONGEST_UNIT_WORDS, 0, -1))
        run = next((it for it in runs if it in _BY_WORDS), ())
        found += [_BY_WORDS[run]] if run else []
        at += len(run) or 1
    return list(dict.fromkeys(found))


def unknown_rates_in(text: str) -> list[str]:
    """What is written like a unit, as l/seg is, and is none that we know."""
    rates = re.findall(r"(?<![\w/])[^\W\d_][^\s/_(\[]*/[^\W\d_]+(?![\w/])", text)
    return [
        it for it in rates if len(it) > 3 and not any(key_of(it) in each for each in UNITS.values())
    ]


def systems_named_in(text: str) -> set[Units]:
    words = f" {' '.join(words_of(text))} "
    return {
        system
        for system, spellings in _SYSTEMS.items()
        if any(f" {it} " in words for it in spellings.split(", "))
    }


def unit_after_a_number(text: str, dimension: Dimension) -> WrittenUnit | None:
    """As `in` or `"` is in `2in` or `2"`, and `:1` in the slope `4:1`."""
    text = "H:V" if text.replace(" ", "") == ":1" else text
    words = spelt_out(f"x {text[:40]}")[2:]
    key = "" if _MORE_THAN_A_UNIT.search(words) else key_of(words)
    return UNITS[dimension].get(key) if key else None
