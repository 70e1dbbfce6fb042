"""What sensors add to a reading: codes for no data, and noise around a zero."""

import math
from dataclasses import replace

import numpy as np

from hydrorate.arrays import Column, Mask, Rows
from hydrorate.engine.cases import Amount, Cases, above, below
from hydrorate.engine.input_checks import check_limits
from hydrorate.engine.quantities import Input, Limits, Quantity
from hydrorate.engine.units import FOOT, INCH, LENGTH
from hydrorate.engine.wording import most_text
from hydrorate.gates import glossary as g

# In metres. A difference of levels has the noise of two sensors.
ZERO_NOISE = 0.01
HEAD_NOISE = 0.02

_OPENINGS = (g.OPENING, g.OPENINGS)
_HEIGHTS = (*_OPENINGS, g.UPSTREAM_DEPTH, g.TAILWATER_DEPTH)
_LEVELS = (g.UPSTREAM_LEVEL, g.TAILWATER_LEVEL)
_TAILWATER = (g.TAILWATER_DEPTH, g.TAILWATER_LEVEL)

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
    if isinstance(item, Quantity) and item in (*_HEIGHTS, *_LEVELS):
        return replace(item, limits=Limits(low=-math.inf))
    return item


def cleaned(cases: Cases, in_time: Rows) -> Cases:
    """The readings as `discharge` should have them. `in_time` are the rows, oldest first."""
    for item in filter(cases.has, (*_HEIGHTS, *_LEVELS)):
        values = cases[item].copy()
        for each in values.T if values.ndim > 1 else [values]:
            _drop_codes(cases, item, each, in_time)
            if item in _HEIGHTS:
                _zero_noise(cases, item, each)
            check_limits(cases, item, each)
        cases = cases.with_column(item, values)
    _doubt_dropouts(cases, in_time)
    return _without_reverse_noise(cases)


def _drop_codes(cases: Cases, item: Quantity, values: Column, in_time: Rows) -> None:
    suspect = np.isin(np.abs(values).round(6), _CODES)
    if not suspect.any():
        return
    if (~suspect & ~np.isnan(values)).any():
        suspect = _far_from_neighbours(suspect, values, in_time)
    else:
        height = values - cases[g.SILL_ELEVATION] if item in _LEVELS else values
        suspect &= above(np.abs(height), _FAR * cases[g.RADIUS])
    if item in _TAILWATER and cases.options[g.FORCED_REGIME] == "free":
        cases.note(suspect, "unused", f"{item.name} is a code for no data, and is ignored")
    else:
        template = f"{item.name} is %s, which looks like a code for no data"
        cases.refuse(suspect, "no_data", item.name, template, Amount(values, LENGTH, 10))
    values[suspect] = np.nan


def _far_from_neighbours(suspect: Mask, values: Column, in_time: Rows) -> Mask:
    """The suspects that neither the other reading before them nor the one after is near."""
    others, far = np.flatnonzero((~suspect & ~np.isnan(values))[in_time]), suspect.copy()
    if not others.size:
        return np.zeros_like(suspect)
    places = np.flatnonzero(suspect[in_time])
    after = np.searchsorted(others, places)
    beside = in_time[others[np.clip([after - 1, after], 0, len(others) - 1)]]
    rows = in_time[places]
    far[rows] = above(np.abs(values[beside] - values[rows]).min(axis=0), _NEAR)
    return far


def _doubt_dropouts(cases: Cases, in_time: Rows) -> None:
    """A dead sensor reads 0, but so does a drained canal, so the reading is kept."""
    is_open = np.any([_any_gate_open(cases, it) for it in filter(cases.has, _OPENINGS)], axis=0)
    free = cases.options[g.FORCED_REGIME] == "free"
    for item in filter(cases.has, (g.UPSTREAM_DEPTH, g.TAILWATER_DEPTH)[: 1 if free else 2]):
        sudden = _far_from_neighbours(cases[item] == 0, cases[item], in_time)
        why = f"{item.name} drops to 0 at once, as a failed sensor's does; blank it if so"
        cases.extrapolated(sudden & is_open, "no_data", why, item.name)


def _any_gate_open(cases: Cases, item: Quantity) -> Mask:
    is_open = cases[item] > 0
    return np.asarray(is_open.any(axis=1) if is_open.ndim > 1 else is_open)


def _zero_noise(cases: Cases, item: Quantity, values: Column) -> None:
    noise = (values < 0) & ~below(values, -ZERO_NOISE)
    most = most_text(ZERO_NOISE, cases.unit(LENGTH))
    cases.note(noise, "zero_noise", f"{item.name} is within {most} below 0, so is 0", item.name)
    values[noise] = 0.0


def _without_reverse_noise(cases: Cases) -> Cases:
    """Such a row is put as closed, the one case in which every model passes nothing."""
    upstream, tailwater = (
        cases.filled(depth, cases[level] - cases[g.SILL_ELEVATION])
        for depth, level in zip((g.UPSTREAM_DEPTH, g.TAILWATER_DEPTH), _LEVELS, strict=True)
    )
    # To a nanometre, since a difference of elevations keeps their rounding errors.
    reverse = (tailwater - upstream).round(9)
    still: Mask = (reverse > 0) & (reverse <= HEAD_NOISE) & (tailwater > 0)
    if not still.any():
        return cases
    most = most_text(HEAD_NOISE, cases.unit(LENGTH))
    why = f"the tailwater is within {most} above the upstream water, so no flow is counted"
    for item in filter(cases.has, _OPENINGS):
        openings = cases[item].copy()
        cases.extrapolated(still & _any_gate_open(cases, item), "head_noise", why)
        openings[still] *= 0
        cases = cases.with_column(item, openings)
    return cases
