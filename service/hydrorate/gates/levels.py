"""A gate's two water depths, from readings that may be a logger's code for "no data"."""

import numpy as np

from hydrorate.arrays import Column, Mask
from hydrorate.engine.cases import Amount, Cases, above, below, outside
from hydrorate.engine.quantities import Quantity
from hydrorate.engine.units import LENGTH
from hydrorate.engine.wording import most_text, range_text
from hydrorate.gates import glossary as g

# In metres: all dry land, and the height of the tallest dams.
_ELEVATIONS = (-500.0, 9000.0)
_FURTHEST_FROM_SILL = g.UPSTREAM_DEPTH.limits.high
# Only a high spillway drops further, so a slip is as likely.
_LONG_DROP = 30.0
# A sill this little above the datum does meet a tailwater at 0.
_NEAR_DATUM = 1.0
# A pool further below the sill is more likely a slip than a dry canal.
DRAWN_DOWN = 1.0
# In radii. Only the outlets of the highest dams lie deeper.
_HIGH_HEAD = 10.0
# In upstream depths.
_SUSPICIOUS_DROP = 3.0
# Depths and levels are read to about a centimetre, so a table that has both may differ by that.
_READING_ERROR = 0.011

DATUMS = {g.UPSTREAM_LEVEL.name: g.UPSTREAM_DATUM, g.TAILWATER_LEVEL.name: g.TAILWATER_DATUM}

_NINES = np.array([whole + part for whole in (99, 999, 9999) for part in (0, 0.9, 0.99, 0.999)])
_SHORT_CODES = (-1, -9, -9.9, -9.99, -99, -99.9, -99.99)
_CODE = "looks like a code for no data"
_OUTFALL = "for a free outfall give tailwater_depth=0 instead, or set regime=free"


def depths(cases: Cases, flowing: Mask) -> tuple[Column, Column]:
    """Upstream and tailwater depths, at least 0. A tailwater that `regime=free` waives is NaN.

    What cannot be a reading is refused even at a closed gate, as a blank is. What only may be
    a code is refused where it would change the flow.
    """
    for elevation in filter(cases.has, (g.SILL_ELEVATION, *DATUMS.values())):
        _refuse_nowhere(cases, elevation)
    upstream, tailwater = cases[g.UPSTREAM_DEPTH], cases[g.TAILWATER_DEPTH]
    if cases.has(g.UPSTREAM_LEVEL):
        head = _upstream_above_sill(cases, flowing)
        upstream = _agreed(cases, g.UPSTREAM_DEPTH, g.UPSTREAM_LEVEL, head)
        cases.check_plausible(g.UPSTREAM_DEPTH, np.maximum(upstream, 0.0))
        _check_below_sill(cases, flowing, -upstream)
    if cases.has(g.TAILWATER_LEVEL):
        head = _tailwater_above_sill(cases, flowing, upstream)
        tailwater = _agreed(cases, g.TAILWATER_DEPTH, g.TAILWATER_LEVEL, head)
        cases.note(
            flowing & (tailwater < 0),
            "free_outfall",
            "the tailwater is below the sill: a free outfall",
        )
    return np.maximum(upstream, 0.0), np.maximum(tailwater, 0.0)


def above_sill(cases: Cases, level: Quantity) -> Column:
    """The height over the sill of a level, which stays as it was read so that codes show."""
    height, datum = cases[level] - cases[g.SILL_ELEVATION], DATUMS[level.name]
    return height + cases.filled(datum, 0.0) if cases.has(datum) else height


def _check_below_sill(cases: Cases, flowing: Mask, gap: Column) -> None:
    """A pool can be drawn down below the sill, but an outage or a depth as a level looks the same.

    An outage zeroes the gate's position too, so a closed gate excuses only a slight fall.
    """
    if np.count_nonzero(low := gap > _READING_ERROR):
        name = g.UPSTREAM_LEVEL.name
        template = (
            f"{name} is %s below sill_elevation, as in an outage; for a gauge's reading give "
            "upstream_datum, and for a dry canal upstream_depth=0"
        )
        cases.refuse(above(gap, DRAWN_DOWN), "below_sill", name, template, Amount(gap, LENGTH))
        why = f"{name} is below sill_elevation, so check it"
        cases.extrapolated(low & flowing, "below_sill", why, name)


def _upstream_above_sill(cases: Cases, flowing: Mask) -> Column:
    level, sill = g.UPSTREAM_LEVEL, g.SILL_ELEVATION
    head = above_sill(cases, level)
    _refuse_nowhere(cases, level)
    _refuse_apart(cases, above(np.abs(head), _FURTHEST_FROM_SILL), level)
    high = flowing & above(head, _HIGH_HEAD * cases[g.RADIUS]) & np.isnan(cases[g.UPSTREAM_DEPTH])
    if np.count_nonzero(high):
        for each in (level, sill):
            complaint = (
                f"which {_CODE}: it makes the water over {_HIGH_HEAD:g} radii deep; "
                "if that is so, give upstream_depth instead"
            )
            _refuse(cases, high & (_is_nines(cases, each) | (cases[each] == 0)), each, complaint)
    if np.count_nonzero(head == 0):
        twice = (cases[level] == cases[sill]) & _is_nines(cases, level)
        _refuse(cases, twice, level, f"as is sill_elevation, which {_CODE}")
    return head


def _tailwater_above_sill(cases: Cases, flowing: Mask, upstream: Column) -> Column:
    level, sill = g.TAILWATER_LEVEL, g.SILL_ELEVATION
    reading, drop = cases[level], -above_sill(cases, level)
    too_far = above(np.abs(drop), _FURTHEST_FROM_SILL)
    unconfirmed = flowing & (drop > 0) & np.isnan(cases[g.TAILWATER_DEPTH])
    if cases.options[g.FORCED_REGIME] == "free":
        # The caller needs no tailwater, so a lost reading costs nothing.
        lost = too_far | _is_nowhere(cases, level)
        cases.note(lost, "unused", f"tailwater_level {_CODE}, and is ignored", level.name)
        return np.where(lost, np.nan, -drop)
    _refuse_nowhere(cases, level)
    _refuse_apart(cases, too_far, level)
    if not np.count_nonzero(unconfirmed):
        return -drop

    long = unconfirmed & above(drop, _LONG_DROP)
    suspicious = unconfirmed & (drop > _SUSPICIOUS_DROP * upstream)
    short_code = np.isin((reading / cases.unit(LENGTH).in_si).round(3), _SHORT_CODES)
    zero = unconfirmed & (reading == 0) & above(drop, _NEAR_DATUM)
    complaint = f"which {_CODE}: it puts the tailwater well below the sill; {_OUTFALL}"
    _refuse(
        cases, zero | (suspicious & short_code) | (long & _is_nines(cases, level)), level, complaint
    )
    _refuse(cases, long & _is_nines(cases, sill), sill, complaint)
    # A gauge with a datum of its own does read like a depth.
    is_elevation = cases.filled(g.TAILWATER_DATUM, 0.0) == 0
    cases.refuse(
        suspicious & is_elevation & (reading > 0) & (reading <= upstream),
        "conflict",
        level.name,
        "tailwater_level is %s below sill_elevation, and looks like "
        "a depth; give it as tailwater_depth, which is 0 for a free outfall",
        Amount(drop, LENGTH),
    )
    longest = most_text(_LONG_DROP, cases.unit(LENGTH))
    cases.extrapolated(
        long,
        "long_drop",
        f"tailwater_level is over {longest} below the sill, so check it; {_OUTFALL}",
        level.name,
    )
    return -drop


def _agreed(cases: Cases, depth: Quantity, level: Quantity, from_level: Column) -> Column:
    given = cases[depth]
    cases.refuse(
        np.abs(given - np.maximum(from_level, 0.0)) > _READING_ERROR,
        "conflict",
        depth.name,
        f"{depth.name} is %s, but {level.name} and sill_elevation make it %s; give one of the two",
        cases.as_given(depth),
        Amount(from_level, LENGTH),
    )
    return np.where(np.isnan(given), from_level, given)


def _is_nines(cases: Cases, elevation: Quantity) -> Mask:
    """Whether it was written as 99, -999, 9999.9 or the like, in the caller's units."""
    written = np.abs(cases[elevation]) / cases.unit(LENGTH).in_si
    return np.isin(written.round(3), _NINES.round(3))


def _is_nowhere(cases: Cases, elevation: Quantity) -> Mask:
    values = cases[elevation]
    # -999 ft is dry land, but only beside the Dead Sea.
    sunken = below(values, -998 * cases.unit(LENGTH).in_si)
    if np.count_nonzero(sunken):
        sunken &= _is_nines(cases, elevation)
    return sunken | outside(values, _ELEVATIONS)


def _refuse_nowhere(cases: Cases, elevation: Quantity) -> None:
    span = range_text(_ELEVATIONS, cases.unit(LENGTH))
    complaint = f"which {_CODE}; give the real elevation, within {span}"
    _refuse(cases, _is_nowhere(cases, elevation), elevation, complaint)


def _refuse_apart(cases: Cases, where: Mask, level: Quantity) -> None:
    furthest = most_text(_FURTHEST_FROM_SILL, cases.unit(LENGTH))
    cases.refuse(
        where,
        "no_data",
        level.name,
        f"{level.name} is %s and sill_elevation is %s, over "
        f"{furthest} apart; one {_CODE}, or has another datum",
        cases.as_given(level),
        cases.as_given(g.SILL_ELEVATION),
    )


def _refuse(cases: Cases, where: Mask, reading: Quantity, complaint: str) -> None:
    template = f"{reading.name} is %s, {complaint}"
    cases.refuse(where, "no_data", reading.name, template, cases.as_given(reading))
