"""Whether the zones that a table states agree, with each other and with `timezone`.

A cell, a header, a title and `tz_cd` that disagree are refused, as is an abbreviation that differs
by country, such as EST, if it is over an hour from `timezone`. `clock_zone` settles them all.
"""

import math
from collections.abc import Iterable, Sequence

import numpy as np
import polars as pl

from hydrorate.arrays import Column, Mask
from hydrorate.engine.units import HOUR, MINUTE
from hydrorate.errors import Refused
from hydrorate.tables.times.names import CLOCK_ZONE, ZONE_CODE
from hydrorate.tables.times.zone_names import offset_of
from hydrorate.tables.times.zones import Zone

# Abbreviations that other countries use for other zones, by the place that our table means.
_HOMES = {
    "America/Los_Angeles": {"PST", "PDT"},
    "America/Denver": {"MST", "MDT"},
    "America/Chicago": {"CST", "CDT"},
    "America/New_York": {"EST", "EDT"},
    "America/Halifax": {"AST", "ADT"},
    "Europe/London": {"BST", "GMT"},
}
_AMBIGUOUS = set().union(*_HOMES.values()) - {"GMT"}
_MOST_NAMED = 4


def offsets_of(
    stated: pl.DataFrame, zone: Zone | None, clock_zone: Zone | None
) -> tuple[Mask, Column]:
    """The rows that have a zone of their own, and its offset, or NaN if it is not known.

    `stated` has a column for each place where a row may name its zone.
    """
    names = [it.drop_nulls().unique(maintain_order=True).to_list() for it in stated]
    own = clock_zone.abbreviations if clock_zone else {}

    def meant(name: str) -> float:
        return own.get(name.upper(), math.nan) if clock_zone else _meant(name, zone)

    def column(texts: pl.Series, distinct: Iterable[str]) -> pl.Series:
        known = {it: meant(it) for it in distinct}
        return texts.replace_strict(known, default=None, return_dtype=pl.Float64).fill_nan(None)

    each = pl.DataFrame(map(column, stated, names))
    offsets = each.min_horizontal().to_numpy()
    differ = offsets < each.max_horizontal().to_numpy()
    if clock_zone:
        return ~np.isnan(offsets) & ~differ, offsets
    timezone = zone.name if zone else None
    if differ.any():
        both = " and ".join(filter(None, stated.row(int(differ.argmax()))))
        doubt = f"a time has the zones {both[:80]}, by its cell, header and tz_cd"
        raise in_doubt(doubt, names, timezone)
    for texts, distinct in zip(stated, names, strict=True):
        # UTC says nothing against the meanings that the USGS gives to its codes.
        if zone and not (texts.name == ZONE_CODE.name and zone.fixed == 0):
            _check_at_home(distinct, zone)
    first = stated.select(pl.coalesce(pl.all())).to_series()
    zoned = (first.str.to_uppercase() != (timezone or "").upper()).fill_null(False).to_numpy()
    zoned = zoned | ~np.isnan(offsets)
    unknown = zoned & np.isnan(offsets)
    if 2 * unknown.sum() > len(unknown):
        name = first[int(unknown.argmax())]
        raise in_doubt(f"the times' zone {name[:40]!r} is not one we read", [[name]], timezone)
    return zoned, offsets


def _meant(name: str, zone: Zone | None) -> float:
    """The zone's own abbreviations come first, as CST does in China."""
    return (zone.abbreviations if zone else {}).get(name.upper(), offset_of(name))


def _check_at_home(names: Sequence[str], zone: Zone) -> None:
    for name in sorted(_AMBIGUOUS.intersection(map(str.upper, names))):
        # An hour apart is the same place in summer, or its neighbour.
        if all(abs(_meant(name, zone) - it) > HOUR for it in zone.offsets()):
            doubt = f"the times are in {name}, which means other zones in other countries"
            raise in_doubt(doubt, [names], zone.name)


def check_named(
    where: str,
    names: Sequence[str],
    timezone: str | None,
    in_cells: Sequence[str] = (),
    *,
    read: bool = False,
) -> None:
    """Of the zones in a title, or in a header, where one fixed offset is `read`."""
    zone = None if timezone is None else Zone.named(timezone)
    names = names[:_MOST_NAMED]
    each = [_offsets(it, zone) for it in names]
    offsets = set().union(*each)
    if stated := {_meant(it, zone) for it in in_cells if not math.isnan(_meant(it, zone))}:
        if not stated <= offsets:
            doubt = f"{where} has times in {' and '.join(in_cells[:_MOST_NAMED])}"
            raise in_doubt(doubt, [names, in_cells], timezone)
        return
    if read and len(offsets) == 1 and not any(math.isnan(offset_of(it)) for it in names):
        return
    # Without timezone, days are by the times as written, which is right for any fixed offset.
    fits = offsets == zone.offsets() if zone else len(offsets) < 2
    if not fits or (not all(each) and (zone or read)):
        how = f"in {timezone}" if zone else "with no clock changes"
        what = "another zone" if all(each) else "a zone that is not known"
        doubt = f"the times would be read {how}, but {where} may name {what}"
        raise in_doubt(doubt, [names, *([it] for it in names)], timezone)


def check_own(where: str, note: str, timezone: str | None) -> None:
    """A note where a zone would stand passes only as the one name of `timezone`, as JST does."""
    if timezone is None or {*Zone.named(timezone).abbreviations} != {note.upper()}:
        raise in_doubt(f"{where} may name a zone that is not known", [], timezone)


def _offsets(name: str, zone: Zone | None) -> set[float]:
    if not math.isnan(fixed := _meant(name, zone)):
        return {fixed}
    try:
        return Zone.named(name).offsets() if "/" in name else set()
    except Refused:
        return set()


def in_doubt(doubt: str, readings: Iterable[Sequence[str]], timezone: str | None) -> Refused:
    """Each of `readings` is the zones that one source names, which may be the right ones."""
    zones = [*filter(None, map(_as_option, readings)), *filter(None, [timezone])]
    offered = " or ".join(f"{CLOCK_ZONE.name}={it}" for it in dict.fromkeys(zones))
    offered = offered or f"{CLOCK_ZONE.name}=UTC for a clock that never changes"
    return Refused(
        f"{doubt}; state the zone that the clock kept, as in {offered}",
        CLOCK_ZONE.name,
        "conflict" if zones else "missing",
        ways_on=[{CLOCK_ZONE.name: it} for it in dict.fromkeys(zones or ["UTC"])],
    )


def _as_option(names: Sequence[str]) -> str | None:
    offsets = {*map(offset_of, names)}
    if len(offsets) == 1 and not math.isnan(offset := offsets.pop()):
        hours, minutes = divmod(int(abs(offset) // MINUTE), 60)
        return f"{'-' if offset < 0 else '+'}{hours:02}:{minutes:02}" if offset else "UTC"
    if len(names) == 1 and _offsets(names[0], None):
        return names[0]
    return next((it for it in _HOMES if _HOMES[it] == {*map(str.upper, names)}), None)
