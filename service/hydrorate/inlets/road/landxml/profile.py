"""One design profile of a LandXML file, as points of intersection with symmetric parabolas."""

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from hydrorate.arrays import Column
from hydrorate.engine.numerals import finite_number
from hydrorate.engine.units import FOOT, INCH, LENGTH
from hydrorate.engine.wording import unstated_units
from hydrorate.errors import Refused, Unreadable
from hydrorate.inlets.road.landxml.scan import Attributes, DesignProfile, Point, scan
from hydrorate.tables.columns.sources import MOST_LISTED, listed
from hydrorate.tables.request import BatchRequest

_METRIC = {"millimeter": 0.001, "centimeter": 0.01, "meter": 1.0, "kilometer": 1000.0}
_IMPERIAL = {"foot": FOOT, "ussurveyfoot": 1200 / 3937, "inch": INCH, "mile": 5280 * FOOT}
_METRES = _METRIC | _IMPERIAL | {"feet": FOOT, "miles": 5280 * FOOT}
# In metres. Curves drawn end to end overlap by this much once their figures are rounded.
_ROUNDING = 0.005


class _Vertex(NamedTuple):
    """`slack` is how far the curve may reach past the one that it stands for."""

    station: float
    elevation: float
    length: float = 0.0
    slack: float = 0.0


def read_profile(path: Path, stated: BatchRequest) -> dict[str, Column] | None:
    """In the caller's units, or None if the file is not LandXML."""
    contents = scan(path)
    if contents is None:
        return None
    profile, unit = _chosen(contents.profiles, stated.sheet), LENGTH.unit(stated.options.units)
    scale = _scale(contents.units, stated)
    stations, elevations, lengths, slack = np.array(list(_vertices(profile.points))).T * scale
    _check_equations(profile.alignment.equations, stations[-1] / scale)

    overlaps = (lengths[:-1] + lengths[1:]) / 2 - np.diff(stations)
    slight = (overlaps > 0) & (overlaps <= _ROUNDING / unit.in_si + slack[:-1] + slack[1:])
    trims = np.pad(np.where(slight, 2 * overlaps, 0.0), 1)
    trimmed = np.maximum(lengths - np.maximum(trims[:-1], trims[1:]), 0.0)
    return {"station": stations, "elevation": elevations, "curve_length": trimmed}


def _chosen(profiles: Sequence[DesignProfile], sheet: str | None) -> DesignProfile:
    if not profiles:
        raise Refused(
            "the LandXML file has no design profile (ProfAlign), and a ground profile (ProfSurf) "
            "is not one; export the alignment with its design profile",
            None,
            "bad_profile",
        )
    uses, seen, named = Counter(it.name for it in profiles), Counter[str](), {}
    for profile in profiles:
        is_own = profile.name and uses[profile.name] == 1
        name = profile.name if is_own else f"{profile.alignment.name}/{profile.name}"
        seen[name] += 1
        named[name if seen[name] == 1 else f"{name} ({seen[name]})"] = profile
    if sheet in named:
        return named[sheet]
    for name, profile in named.items():
        if sheet is not None and name.casefold() == sheet.casefold():
            return profile
    if sheet is None and len(profiles) == 1:
        return profiles[0]
    names = list(named)
    offered, ways_on = listed(names), [{"sheet": name} for name in names[:MOST_LISTED]]
    if sheet is None:
        message = f"choose a design profile with sheet=; the file has {offered}"
        raise Refused(message, "sheet", "missing", ways_on=ways_on)
    message = f"there is no design profile {sheet[:80]!r}; the file has {offered}"
    raise Refused(message, "sheet", ways_on=ways_on)


def _scale(units: Attributes, stated: BatchRequest) -> float:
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


def _check_equations(equations: Sequence[Attributes], last_station: float) -> None:
    """A profile's stations run on unbroken, so past an equation they are not the plans'."""
    for equation in equations:
        internal, ahead = (
            _number(equation.get(it), f"a StaEquation's {it}") for it in ("staInternal", "staAhead")
        )
        renumbers = abs(ahead - internal) > 1e-3 or equation.get("staIncrement") == "decreasing"
        if renumbers and internal < last_station:
            raise Refused(
                f"the alignment has a station equation (StaEquation) at {internal:.10g}, past "
                "which the inlets' stations would not be those of the plans; export it without "
                "the equation, or give the profile as a table",
                "station",
                "unsupported",
            )


def _vertices(points: Sequence[Point]) -> Iterator[_Vertex]:
    places: list[tuple[float, float]] = []
    kept: list[Point] = []
    for point in points:
        place = _place(point)
        if not (places and place == places[-1] and point.tag == kept[-1].tag == "PVI"):
            places.append(place)
            kept.append(point)
    if len(places) < 2:
        raise Refused("a profile needs two or more stations", "station", "bad_profile")
    for index, (point, (station, elevation)) in enumerate(zip(kept, places, strict=True)):
        if point.tag == "PVI":
            yield _Vertex(station, elevation)
        elif point.tag == "ParaCurve":
            yield _Vertex(station, elevation, _length(point, "length"))
        else:
            yield from _other_curve(point, places[max(index - 1, 0) : index + 2])


def _other_curve(point: Point, places: Sequence[tuple[float, float]]) -> Iterator[_Vertex]:
    runs, rises = np.diff(places, axis=0).T
    if len(places) < 3 or runs.min() <= 0:
        message = f"{_called(point)} needs a lower station before it and a higher one after it"
        raise Refused(message, "station", "bad_profile")
    (station, elevation), grades = places[1], rises / runs
    if point.tag == "CircCurve":
        angles, radius = np.arctan(grades), abs(_attribute(point, "radius"))
        turn = abs(angles[1] - angles[0])
        before, after = radius * math.tan(turn / 2) * np.cos(angles)
        length = abs(_attribute(point, "length"))
        if not math.isclose(length, radius * turn, rel_tol=0.02, abs_tol=0.1):
            raise Refused(
                f"{_called(point)} has a length of {length:.6g}, but its radius and grades give "
                f"{radius * turn:.6g}",
                "curve_length",
                "bad_profile",
            )
        yield _Vertex(station, elevation, before + after, abs(before - after) / 2)
        return
    before, after = _length(point, "lengthIn"), _length(point, "lengthOut")
    if math.isclose(before, after, rel_tol=1e-6) or not (before and after):
        yield _Vertex(station, elevation, 2 * min(before, after))
    else:
        yield _Vertex(station - before / 2, elevation - grades[0] * before / 2, before)
        yield _Vertex(station + after / 2, elevation + grades[1] * after / 2, after)


def _place(point: Point) -> tuple[float, float]:
    if point.tag not in ("PVI", "ParaCurve", "UnsymParaCurve", "CircCurve"):
        raise Refused(f"a profile's {point.tag[:40]} is not read", "station", "unsupported")
    words = point.text.split()
    if len(words) != 2:
        raise Unreadable(f"{_called(point)} must hold a station and an elevation")
    return _number(words[0], _called(point)), _number(words[1], _called(point))


def _length(point: Point, name: str) -> float:
    if (length := _attribute(point, name)) < 0:
        raise Refused(f"{_called(point)} has a negative {name}", "curve_length", "bad_profile")
    return length


def _attribute(point: Point, name: str) -> float:
    return _number(point.attributes.get(name), f"the {name} of {_called(point)}")


def _number(text: str | None, what: str) -> float:
    if text is None:
        raise Unreadable(f"{what} is missing")
    return finite_number(text, what)


def _called(point: Point) -> str:
    return f"the {point.tag} {' '.join(point.text.split())[:60]!r}"
