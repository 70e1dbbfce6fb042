"""Asking about what a table says of its times where that would not be read."""

import re
from collections.abc import Mapping, Sequence

import polars as pl

from hydrorate.engine.options import Options
from hydrorate.engine.units import HOUR
from hydrorate.engine.words import key_of, words_of
from hydrorate.tables.columns.numbered import use_or_decline
from hydrorate.tables.columns.sources import Source, Wanted, names_of
from hydrorate.tables.table import Table
from hydrorate.tables.texts import as_text
from hydrorate.tables.times.names import AM_PM, CLOCK_ZONE, DATE, TIME, TIMEZONE, ZONE_CODE
from hydrorate.tables.times.stated_zones import check_named, check_own, in_doubt
from hydrorate.tables.times.texts import parts_of
from hydrorate.tables.times.zone_names import ZONE, without_offset, zones_in

_SAMPLE, _LONGEST = 200, 200
_HALF = r"[AP]\.? ?M\.?"
# The names of a column that holds each, and the cells that read as it under any name.
_LOOKS = {
    TIME: (
        r"hours?|hrs?|hhmm|(hour|hr)min(ute)?s?|hora|heure|uhrzeit",
        rf"(1899-12-3[01][T ])?\d\d?([:h]\d\d.*| ?{_HALF})",
    ),
    AM_PM: ("meridiem|ampm.*", _HALF),
    ZONE_CODE: (r"(logger|clock|time)zone.*|tz.*|.*(utc|gmt)offset.*", ZONE),
}
# In a header a zone stands in brackets, or is one short word after the time's name.
_ZONES_PLACE = re.compile(r"(?i)[(\[{](.*)|(?:time|stamp|date)[\W_]+([a-z]{2,4})[\W_]*$")
# What else stands there: a format such as dd/mm/yyyy, and the word local.
_NO_ZONE = re.compile(
    r"[ymdhsja]+(t[hms]+)?|t[ts]?|pm|mon|hrs?|24h?r?|iso|8601|date|time|stamp|of|day|local|lt"
)
_OF_A_ZONE = re.compile(
    r"(?i)(standard|daylight|savings?|summer|winter|eastern|central|mountain|pacific|universal|mean"
    r"|zulu)[ _]+time|time ?zone"
)


def check_times(
    table: Table,
    sources: Mapping[str, Source],
    wanted: Wanted,
    unused: Mapping[int, str],
    options: Options,
) -> None:
    own = [sources[it.name] for it in (TIME, DATE) if it.name in sources]
    if not own:
        return
    cells = next(table.blocks(sorted([*unused, *(it.position for it in own)]))).cells
    times = [_filled(cells[it.position]) for it in own]
    parts = pl.concat(map(parts_of, times))
    clocks, headed = parts["clock"].fill_nan(None), [zones_in(it.header, header=True) for it in own]
    zoned = ZONE_CODE.name in sources or 2 * parts["zone"].count() > len(times[0])
    lacking = {
        TIME: len(own) == 1 and not (clocks > 0).any() and wanted.mapped.get(TIME.name) != "",
        AM_PM: not (parts["halved"].any() or (clocks >= 13 * HOUR).any()) and (clocks > 0).any(),
        ZONE_CODE: not (zoned or any(headed) or options[CLOCK_ZONE]),
    }
    for item, (named, readable) in _LOOKS.items():
        if not lacking[item] or (item is not TIME and item.name in {*sources, *wanted.mapped}):
            continue
        for at, header in unused.items():
            texts = _filled(cells[at])
            by_name = len(texts) and re.fullmatch(named, key_of(header))
            # A bare -7 is a zone only under a header that says so.
            signed = r"|[+-]\d+" * (item is ZONE_CODE and "zone" in words_of(header))
            reads = texts.str.contains(f"(?i)^(?:{readable}{signed})$").sum()
            if by_name or 2 * reads > len(times[0]):
                beside = {DATE.name: own[0].header} if item is TIME else {}
                name = names_of(table.headers)[at].strip()
                use, decline = (wanted.mapping_with({**beside, item.name: it}) for it in (name, ""))
                doubt = f"column {name!r} looks like {item.name}; use it"
                raise use_or_decline(doubt, item.name, use, decline)
    if options[CLOCK_ZONE] is None:
        for source in own:
            _check_header(source.header[:_LONGEST], cells[source.position], zoned, options)
        if not (zoned or any(headed)):
            under = [table.stated_units.get(it.position, "") for it in own] + [*times[0][:1]]
            _check_titles([*map(" ".join, table.titles), *under], options)


def _filled(column: pl.Series) -> pl.Series:
    texts = as_text(column.head(_SAMPLE)).str.strip_chars()
    return texts.filter(texts != "")


def _check_header(header: str, column: pl.Series, zoned: bool, options: Options) -> None:
    named, rest = zones_in(header, header=True), without_offset(header)
    place = _ZONES_PLACE.search(rest)
    words = words_of(place[1] or place[2] or "") if place else []
    unknown = [it for it in words if not _NO_ZONE.fullmatch(it)] or _OF_A_ZONE.findall(header)
    where = f"column {header!r}"
    if unknown and named:
        # A number in the note may be the rest of the offset.
        readings = [] if re.search(r"\d", "".join(unknown)) else [named]
        raise in_doubt(f"{where} has a note beside its zone", readings, options[TIMEZONE])
    if named:
        in_cells = parts_of(as_text(column))["zone"].drop_nulls().unique(maintain_order=True)
        check_named(where, named, options[TIMEZONE], in_cells.head(_SAMPLE).to_list(), read=True)
    elif unknown and not zoned:
        check_own(where, " ".join(unknown), options[TIMEZONE])


def _check_titles(lines: Sequence[str], options: Options) -> None:
    # The head of a USGS file has the time of its download.
    lines = [it for it in lines if not it.startswith("# retrieved:")]
    named = {it: zones for it in lines if (zones := zones_in(it))}
    vague = {it: [found[0]] for it in lines if (found := _OF_A_ZONE.search(it))}
    for line, zones in (named or vague).items():
        check_named(f"the line {line.strip()[:_LONGEST]!r}", zones, options[TIMEZONE])
