"""What one heading or note of a rainfall table states. Anything else is left to be asked about."""

import re
import unicodedata
from collections.abc import Mapping, Sequence

from hydrorate.engine.spellings import UNITS, WrittenUnit
from hydrorate.engine.units import INTENSITY, LENGTH, TIME
from hydrorate.engine.words import key_of, words_of

DEPTHS = {key: it for key, it in UNITS[LENGTH].items() if it.symbol in ("mm", "cm", "in")}
OF_VALUES = UNITS[INTENSITY] | DEPTHS
# A letter is a unit of time only where nothing else could stand.
OF_DURATIONS = UNITS[TIME] | {it[0]: UNITS[TIME][it] for it in ("sec", "hr", "day")}
AFTER_A_DURATION = OF_DURATIONS | {"m": UNITS[TIME]["min"]}

BRACKETS = re.compile(r"[(\[]([^()\[\]]*)[)\]]")
_NUMBER_FIRST = re.compile(r"([+-]?[\d.,]*\d(?:[\s'][\d.,]*\d)*(?:[eE][+-]?\d+)?)?(.*)", re.S)
# What a number that heads a column may count, and the words for each.
FREQUENCIES = {
    "yr": {"y", "yr", "yrs", "year", "years", "ari", "t", "tr"},
    "%": {"%", "percent", "aep", "probability", "chance", "exceedance"},
    "EY": {"ey"},
    "month": {"mo", "month", "months"},
}
_FILLER = {"return", "period", "annual", "rainfall", "storm", "intensity", "depth"}
_PERIOD = re.compile(r"(\D*)(1 *(?:[/:]|in) *)?(\d+(?:[.,]\d+)?(?:e[+-]\d\d?)?)(\D*)", re.I)
_IN_THOUSANDS = re.compile(r"(?<=\d)[,\s](?=000(?!\d))")
_LEADS_TO_A_UNIT = re.compile(r"|\D*([,:=]|\b(in|intensity|depth|rainfall)) *", re.I)
_WORD = re.compile(r"(?<![^\W_])(?!in +(?!per\b)\w)[^\W\d_]", re.I)


def unit_stated(text: str, known: Mapping[str, WrittenUnit]) -> tuple[WrittenUnit | None, str]:
    """The unit that fills a pair of brackets or ends the text, and the text without it."""
    for found in BRACKETS.finditer(text):
        if unit := known.get(key_of(found[1])):
            return unit, text.replace(found[0], " ")
    for word in () if text.endswith((")", "]")) else _WORD.finditer(text, len(text) - 30):
        if unit := known.get(key_of(text[word.start() :])):
            return unit, text[: word.start()]
    return None, text


def unit_of_all(note: str) -> WrittenUnit | None:
    """As of "Rainfall (mm/h)" or "Depths in mm", and not of "tenths of mm" or "x 25.4 for mm"."""
    unit, rest = unit_stated(note, OF_VALUES)
    bracketed = any(key_of(it) in OF_VALUES for it in BRACKETS.findall(note))
    return unit if bracketed or _LEADS_TO_A_UNIT.fullmatch(rest) else None


def frequencies_in(text: str) -> list[str]:
    words = set(words_of(text))
    return [kind for kind, spellings in FREQUENCIES.items() if words & spellings]


def period_of(heading: str) -> tuple[float, str] | None:
    """Its number and what that counts, which is "" for a bare one, as of 10-yr, '1/10 or 2% AEP."""
    found = _PERIOD.fullmatch(_IN_THOUSANDS.sub("", heading))
    if not found or not (number := float(found[3].replace(",", "."))):
        return None
    around = f"{found[1]} {found[4]}"
    words, kinds = set(words_of(around)), frequencies_in(around)
    if words.difference(_FILLER, *FREQUENCIES.values()) or len(kinds) > 1:
        return None
    if found[2]:
        return (number, "yr") if kinds in ([], ["yr"], ["%"]) else None
    # AEP 0.1 may be a fraction, and 2024 is a date.
    if kinds == ["%"] and not (words & {"%", "percent"} and number < 100):
        return None
    return (number, "".join(kinds)) if kinds or number <= 1000 else None


def years_of(number: float, kind: str) -> float:
    """Australia's Bureau of Meteorology gives the 1-year storm as its chance, 1 - 1/e."""
    if kind == "%":
        return 1.0 if round(number) == 63 else round(100 / number, 1)
    return round({"EY": 1 / number, "month": number / 12}.get(kind, number), 2)


def is_duration(cell: str) -> bool:
    """With its unit, as in 5-min."""
    number, rest = split(cell)
    return bool(number) and key_of(rest) in AFTER_A_DURATION


def split(cell: str) -> tuple[str, str]:
    """The number that a cell starts with, and the rest."""
    found = _NUMBER_FIRST.match(unicodedata.normalize("NFKC", cell).strip())
    assert found
    return found[1] or "", found[2].strip()


def heads_durations(heading: str) -> bool:
    if "duration" in heading.casefold() or key_of(heading) == "time":
        return True
    unit, rest = unit_stated(heading, OF_DURATIONS)
    return bool(unit) and not (re.search(r"\d", rest) or unit_stated(heading, OF_VALUES)[0])


def likeness_to_a_header(cells: Sequence[str]) -> int:
    """A bare number counts only beside the durations' heading, or a row of data would."""
    cells = [it.strip()[:200] for it in cells[:100] if it.strip()]
    if len(cells) < 2 or is_duration(cells[0]):
        return 0
    headed = any(map(heads_durations, cells))
    periods = (period_of(unit_stated(it, OF_VALUES)[1]) for it in cells)
    known = sum(bool(it and (headed or it[1])) for it in periods) + sum(map(is_duration, cells))
    return 2 * headed + known if headed or not split(cells[0])[0] else 0
