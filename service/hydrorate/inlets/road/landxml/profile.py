"""One design profile of a LandXML file, as the rows of a `profile` table.

An UnsymParaCurve is the two parabolas that it is made of. A CircCurve is a parabola of the same
length in plan, which is within 1 mm of a 3,000 m radius between grades of -2% and 4%.
"""

import math
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from xml.etree.ElementTree import Element

import numpy as np

from hydrorate.arrays import Column
from hydrorate.engine.numerals import finite_number
from hydrorate.engine.units import FOOT, INCH, LENGTH
from hydrorate.engine.wording import unstated_units
from hydrorate.errors import Refused, Unreadable
from hydrorate.inlets.road import table as t
from hydrorate.inlets.road.landxml.scan import scan
from hydrorate.tables.columns.sources import MOST_LISTED, listed
from hydrorate.tables.request import BatchRequest

_METRIC = {"millimeter": 0.001, "centimeter": 0.01, "meter": 1.0, "kilometer": 1000.0}
_IMPERIAL = {"foot": FOOT, "ussurveyfoot": 1200 / 3937, "inch": INCH, "mile": 5280 * FOOT}
_METRES = _METRIC | _IMPERIAL | {"feet": FOOT, "miles": 5280 * FOOT}
# In metres. Curves drawn end to end overlap by this much once their figures are rounded.
_ROUNDING = 0.005
_SAME_STATION = 1e-3


def read_profile(path: Path, stated: BatchRequest) -> dict[str, Column] | None:
    """In the caller's units, or None if the file is not LandXML."""
    if (root := scan(path)) is None:
        return None
    (alignment, profile), unit = _chosen(root, stated.sheet), LENGTH.unit(stated.options.units)
    scale = _scale(dict(pair for it in root.findall("Units/*") for pair in it.items()), stated)
    stations, elevations, before, after = np.array(list(_vertices(profile))).T * scale
    overlaps = after[:-1] + before[1:] - np.diff(stations)
    trims = np.where((overlaps > 0) & (overlaps <= _ROUNDING / unit.in_si), overlaps, 0.0)
    before, after = before - np.append(0.0, trims), after - np.append(trims, 0.0)
    curved = (before > 0) & (after > 0)
    columns = {
        "station": stations,
        t.ELEVATION.name: elevations,
        t.CURVE_IN.name: np.where(curved, before, 0.0),
        t.CURVE_OUT.name: np.where(curved, after, 0.0),
    }
    return _with_equations(columns, alignment.findall("StaEquation"), scale)


def _chosen(root: Element, sheet: str | None) -> tuple[Element, Element]:
    """An alignment, and one of its design profiles."""
    profiles = [(it, own) for it in root.findall("Alignment") for own in it.iter("ProfAlign")]
    if not profiles:
        raise Refused(
            "the LandXML file has no design profile (ProfAlign), and a ground profile (ProfSurf) "
            "is not one; export the alignment with its design profile",
            None,
            "bad_profile",
        )
    uses, seen, named = Counter(it.get("name") for _, it in profiles), Counter[str](), {}
    for alignment, profile in profiles:
        own = profile.get("name", "")
        name = own if own and uses[own] == 1 else f"{alignment.get('name', '')}/{own}"
        seen[name] += 1
        named[name if seen[name] == 1 else f"{name} ({seen[name]})"] = alignment, profile
    if sheet in named:
        return named[sheet]
    for name, pair in named.items():
        if len(named) == 1 if sheet is None else name.casefold() == sheet.casefold():
            return pair
    names = list(named)
    offered, ways_on = listed(names), [{"sheet": name} for name in names[:MOST_LISTED]]
    if sheet is None:
        message = f"choose a design profile with sheet=; the file has {offered}"
        raise Refused(message, "sheet", "missing", ways_on=ways_on)
    message = f"there is no design profile {sheet[:80]!r}; the file has {offered}"
    raise Refused(message, "sheet", ways_on=ways_on)


def _scale(units: Mapping[str, str], stated: BatchRequest) -> float:
    """From the file's unit of length to the caller's."""
    name, system = units.get("linearUnit"), stated.options.units
    if name is None:
        if stated.units_stated:
            return 1.0
        message = "the LandXML file names no linearUnit; state units=us or units=si"
        raise Refused(
            message, "units", "unclear_units", ways_on=[{"units": it} for it in ("us", "si")]
        )
    if name.lower() not in _METRES:
        raise Unreadable(f"the LandXML file's linearUnit {name[:40]!r} is not known")
    metres, upright = _METRES[name.lower()], units.get("elevationUnit", name)
    if not math.isclose(_METRES.get(upright.lower(), 0.0), metres, rel_tol=1e-5):
        raise Unreadable(
            f"the LandXML file's linearUnit is {name!r} and its elevationUnit {upright[:40]!r}, so "
            "its profile's levels could be in either; export it in one unit"
        )
    if name.lower() not in _METRIC and not stated.units_stated:
        raise unstated_units(f"the LandXML file is in US units ({name})")
    # The two feet differ by 2 parts in a million, and stations must stay those of the plans.
    scale = metres / LENGTH.unit(system).in_si
    return 1.0 if math.isclose(scale, 1.0, rel_tol=1e-5) else scale


def _with_equations(
    columns: dict[str, Column], equations: Sequence[Element], scale: float
) -> dict[str, Column]:
    """A row for each station equation, unless it is at a point. The stations run on unbroken."""
    stations, plans = columns["station"], {}
    for internal, ahead, way in sorted(_equation(it, scale) for it in equations):
        # One before the profile starts still numbers it.
        station = max(internal, stations[0])
        nearest = stations[min(stations.searchsorted(station - _SAME_STATION), len(stations) - 1)]
        if station < stations[-1] - _SAME_STATION:
            at = nearest if abs(nearest - station) <= _SAME_STATION else station
            plans[at] = ahead + way * (station - internal), way
    if all(way > 0 and abs(ahead - at) <= _SAME_STATION for at, (ahead, way) in plans.items()):
        return columns
    added = np.setdiff1d(list(plans), stations)
    rows = stations.searchsorted(added)
    columns = {name: np.insert(it, rows, np.nan) for name, it in columns.items()}
    stations = np.insert(stations, rows, added)
    aheads, ways = np.array([plans.get(it, (np.nan, np.nan)) for it in stations]).T
    return columns | {
        "station": stations,
        t.STATION_AHEAD.name: aheads,
        t.NUMBERING.name: t.NUMBERING.column(
            ["decreasing" if it < 0 else "increasing" for it in ways]
        ),
    }


def _equation(equation: Element, scale: float) -> tuple[float, float, int]:
    internal, ahead = (
        _number(equation.get(it), f"a StaEquation's {it}") for it in ("staInternal", "staAhead")
    )
    increment = equation.get("staIncrement", "increasing").strip().lower()
    if increment not in t.NUMBERING.values:
        raise Unreadable(f"a StaEquation's staIncrement {increment[:40]!r} is not known")
    return internal * scale, ahead * scale, -1 if increment == "decreasing" else 1


def _vertices(points: Element) -> Iterator[tuple[float, float, float, float]]:
    """Each station and elevation, with the lengths of curve before and after it."""
    places: list[tuple[float, float]] = []
    kept: list[Element] = []
    for point in points:
        place = _place(point)
        if not (places and place == places[-1] and point.tag == kept[-1].tag == "PVI"):
            places.append(place)
            kept.append(point)
    if len(places) < 2:
        raise Refused("a profile needs two or more stations", "station", "bad_profile")
    for index, (point, place) in enumerate(zip(kept, places, strict=True)):
        if point.tag == "CircCurve":
            before, after = _tangents(point, places[max(index - 1, 0) : index + 2])
        elif point.tag == "UnsymParaCurve":
            before, after = _length(point, "lengthIn"), _length(point, "lengthOut")
        else:
            before = after = _length(point, "length") / 2 if point.tag == "ParaCurve" else 0.0
        yield *place, before, after


def _tangents(circle: Element, places: Sequence[tuple[float, float]]) -> Column:
    runs, rises = np.diff(places, axis=0).T
    if len(places) < 3 or runs.min() <= 0:
        message = f"{_called(circle)} needs a lower station before it and a higher one after it"
        raise Refused(message, "station", "bad_profile")
    angles, radius = np.arctan(rises / runs), abs(_attribute(circle, "radius"))
    turn, length = abs(angles[1] - angles[0]), abs(_attribute(circle, "length"))
    if not math.isclose(length, radius * turn, rel_tol=0.02, abs_tol=0.1):
        raise Refused(
            f"{_called(circle)} has a length of {length:.6g}, but its radius and grades give "
            f"{radius * turn:.6g}",
            "curve_length",
            "bad_profile",
        )
    tangents: Column = radius * math.tan(turn / 2) * np.cos(angles)
    return tangents


def _place(point: Element) -> tuple[float, float]:
    if point.tag not in ("PVI", "ParaCurve", "UnsymParaCurve", "CircCurve"):
        raise Refused(f"a profile's {point.tag[:40]} is not read", "station", "unsupported")
    words = (point.text or "").split()
    if len(words) != 2:
        raise Unreadable(f"{_called(point)} must hold a station and an elevation")
    return _number(words[0], _called(point)), _number(words[1], _called(point))


def _length(point: Element, name: str) -> float:
    if (length := _attribute(point, name)) < 0:
        raise Refused(f"{_called(point)} has a negative {name}", "curve_length", "bad_profile")
    return length


def _attribute(point: Element, name: str) -> float:
    return _number(point.get(name), f"the {name} of {_called(point)}")


def _number(text: str | None, what: str) -> float:
    if text is None:
        raise Unreadable(f"{what} is missing")
    return finite_number(text, what)


def _called(point: Element) -> str:
    text = " ".join((point.text or "").split())
    return f"the {point.tag} {text[:60]!r}"
