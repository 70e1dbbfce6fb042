"""What sensors add to a reading: codes for no data, and noise around a zero.

The cases are one site's, oldest first, and are mended in place. A lost reading becomes infinite.
"""

import math
from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from hydrorate.arrays import Column, Mask, Rows
from hydrorate.engine.cases import Amount, Cases, above, below, outside
from hydrorate.engine.input_checks import check_limits, impossible, is_plainly_plausible
from hydrorate.engine.quantities import Input, Limits, Quantity
from hydrorate.engine.units import FOOT, INCH, LENGTH
from hydrorate.engine.wording import most_text
from hydrorate.errors import Refused
from hydrorate.gates import glossary as g
from hydrorate.gates.levels import DRAWN_DOWN, above_sill
from hydrorate.gates.record.names import OPEN_SHARE, OPEN_SHARES

# In metres. A difference of levels has the noise of two sensors.
ZERO_NOISE = 0.01
HEAD_NOISE = 0.02

OPENINGS = (g.OPENING, g.OPENINGS)
_DEPTHS = (g.UPSTREAM_DEPTH, g.TAILWATER_DEPTH)
_HEIGHTS = (*OPENINGS, *_DEPTHS)
_LEVELS = (g.UPSTREAM_LEVEL, g.TAILWATER_LEVEL)
_TAILWATER = (g.TAILWATER_DEPTH, g.TAILWATER_LEVEL)
SENSORS = (*_HEIGHTS, *_LEVELS)
_SHARES = {g.OPENING: OPEN_SHARE, g.OPENINGS: OPEN_SHARES}
POSITIONS = (*OPENINGS, *_SHARES.values())
# Of a gate's travel, past either end.
_SHARE_NOISE = 0.02

_SHORT_CODES = (99, 99.9, 99.99)
_LONG_CODES = (999, 999.9, 999.99, 6999, 7999, 9999, 9999.9, 9999.99, 99_999, 999_999)
# A header's unit has been converted by now, so 9999 mm has become 9.999 m.
_IN_METRES_OR_FEET = np.outer((*_SHORT_CODES, *_LONG_CODES), (1.0, FOOT)).ravel()
_IN_SMALL_UNITS = np.outer((999, 6999, 7999, 9999, 99_999), (0.001, 0.01, INCH)).ravel()
# In metres. Water that passes through a code's value is this near it just before or after.
_NEAR = 0.5
# Less than this many metres is an everyday reading, whatever its digits.
_EVERYDAY = 2.0
_CODES = np.append(_IN_METRES_OR_FEET, _IN_SMALL_UNITS[_IN_SMALL_UNITS > _EVERYDAY]).round(6)
# In radii from the sill, for a column that holds nothing but codes.
_FAR = 10.0


def as_logged(item: Input) -> Input:
    """A sensor's input without its limits, which hold once `cleaned` has seen it."""
    if not isinstance(item, Quantity) or item not in SENSORS:
        return item
    share = _SHARES[item].name if item in _SHARES else ""
    return replace(item, limits=Limits(low=-math.inf), in_percent=share, nullable=True)


def each_of(values: NDArray[Any]) -> NDArray[Any]:
    """A view with a row for each sensor."""
    return np.atleast_2d(values.T)


def each_sensor(
    cases: Cases, items: Iterable[Quantity] = SENSORS
) -> Iterator[tuple[Quantity, Column]]:
    return ((item, each) for item in filter(cases.has, items) for each in each_of(cases[item]))


def from_shares(cases: Cases) -> Cases:
    for item, share in _SHARES.items():
        if cases.has(item) and cases.has(share):
            raise Refused(f"give {item.name} or {share.name}, not both", share.name, "conflict")
        if cases.has(share):
            full, values = cases[g.FULL_OPENING], cases[share]
            message = "a position in percent needs the gate's full_opening"
            cases.refuse(np.isnan(full), "missing", g.FULL_OPENING.name, message)
            for each in each_of(values):
                beyond = outside(each, (-_SHARE_NOISE, 1 + _SHARE_NOISE))
                message = f"a position is %s of full_opening; for percent, map {item.name}(%)"
                cases.refuse(beyond, "no_data", share.name, message, Amount(each))
                each[:] = np.where(beyond, np.inf, np.clip(each, 0.0, 1.0) * full)
            cases = cases.with_column(item, values)
    return cases


def clean(cases: Cases) -> None:
    for item, each in each_sensor(cases):
        read = ~np.isnan(each)
        each[np.isinf(each) & ~cases.answerable()] = np.nan
        _drop_codes(cases, item, each)
        if item in _HEIGHTS:
            _zero_noise(cases, item, each)
        if not is_plainly_plausible(item, _ends(each)):
            check_limits(cases, item, each)
            each[impossible(item, each)] = np.nan
        each[read & np.isnan(each)] = np.inf
    if any(map(cases.has, _LEVELS)):
        _drop_outages(cases)
    _doubt_dropouts(cases)


def _ends(values: Column) -> Column:
    """The least and the greatest, of those that are not blank."""
    return np.array([end.reduce(values, initial=np.nan) for end in (np.fmin, np.fmax)])


def depths_of(cases: Cases) -> tuple[Column, Column]:
    """Upstream and tailwater, above the sill or below it."""
    upstream, tailwater = (
        cases.filled(depth, above_sill(cases, level))
        for depth, level in zip(_DEPTHS, _LEVELS, strict=True)
    )
    return upstream, tailwater


def _drop_outages(cases: Cases) -> None:
    """A station that is down writes zeros, for its gates too."""
    upstream, tailwater = (above(-it, DRAWN_DOWN) for it in depths_of(cases))
    tailwater &= (cases[g.TAILWATER_LEVEL] == 0) & (cases.options[g.FORCED_REGIME] != "free")
    for item, down in zip(_LEVELS, (upstream, tailwater), strict=True):
        message = f"{item.name} is %s, far below the sill, as in an outage or without its datum"
        cases.refuse(
            down,
            "below_sill" if item is g.UPSTREAM_LEVEL else "no_data",
            item.name,
            message,
            cases.as_given(item),
        )
    for item, each in each_sensor(cases):
        each[upstream if item is g.UPSTREAM_LEVEL else (upstream | tailwater) & (each == 0)] = (
            np.inf
        )


def _drop_codes(cases: Cases, item: Quantity, values: Column) -> None:
    least, most = _ends(sizes := np.abs(values).round(6))
    suspect = np.isin(sizes, _CODES[(least <= _CODES) & (most >= _CODES)])
    if not suspect.any():
        return
    if (~suspect & ~np.isnan(values)).any():
        suspect = _far_from_neighbours(suspect, values)
    else:
        height = above_sill(cases, item) if item in _LEVELS else values
        suspect &= above(np.abs(height), _FAR * cases[g.RADIUS])
    if item in _TAILWATER and cases.options[g.FORCED_REGIME] == "free":
        cases.note(suspect, "unused", f"{item.name} is a code for no data, and is ignored")
    else:
        template = f"{item.name} is %s, which looks like a code for no data"
        cases.refuse(suspect, "no_data", item.name, template, Amount(values, LENGTH, 10))
    values[suspect] = np.nan


def _far_from_neighbours(suspect: Mask, values: Column) -> Mask:
    """The suspects that neither the other reading before them nor the one after is near."""
    others, far = np.flatnonzero(~suspect & np.isfinite(values)), np.zeros_like(suspect)
    if others.size:
        beside = values[others[neighbours(others, np.flatnonzero(suspect))]]
        far[suspect] = above(np.abs(beside - values[suspect]).min(axis=0), _NEAR)
    return far


def neighbours(among: Rows, rows: Rows) -> Rows:
    """The places `among` rising rows before and after each of `rows`, or at an end the nearest."""
    after = np.searchsorted(among, rows)
    return np.array([after - 1, after]).clip(0, len(among) - 1)


def _doubt_dropouts(cases: Cases) -> None:
    """A dead sensor reads 0, but so does a drained canal, so the reading is kept."""
    is_shut = np.all([each == 0 for _, each in each_sensor(cases, OPENINGS)], axis=0)
    free = cases.options[g.FORCED_REGIME] == "free"
    for item, each in each_sensor(cases, (*_DEPTHS, *_LEVELS)):
        if (zero := each == 0).any() and not (free and item in _TAILWATER):
            sudden = _far_from_neighbours(zero, each)
            why = f"{item.name} drops to 0 at once, as a failed sensor's does; blank it if so"
            cases.extrapolated(
                sudden & ~(is_shut & (item in _TAILWATER)), "no_data", why, item.name
            )


def _zero_noise(cases: Cases, item: Quantity, values: Column) -> None:
    noise = (values < 0) & ~below(values, -ZERO_NOISE)
    most = most_text(ZERO_NOISE, cases.unit(LENGTH))
    cases.note(noise, "zero_noise", f"{item.name} is within {most} below 0, so is 0", item.name)
    values[noise] = 0.0


def without_reverse_noise(cases: Cases) -> Cases:
    """Such a row is put as closed, the one case in which every model passes nothing."""
    upstream, tailwater = depths_of(cases)
    # To a nanometre, since a difference of elevations keeps their rounding errors.
    reverse = (tailwater - upstream).round(9)
    still: Mask = (reverse > 0) & (reverse <= HEAD_NOISE) & (tailwater > 0)
    if not still.any():
        return cases
    most = most_text(HEAD_NOISE, cases.unit(LENGTH))
    why = f"the tailwater is within {most} above the upstream water, so no flow is counted"
    for item in filter(cases.has, OPENINGS):
        openings = cases[item].copy()
        cases.extrapolated(still & each_of(openings > 0).any(axis=0), "head_noise", why)
        openings[still] *= 0
        cases = cases.with_column(item, openings)
    return cases
