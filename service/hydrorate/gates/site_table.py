"""The table `sites`: its columns, and each site's state from each of its dates on.

A site's earliest row needs its dimensions, and a bad row refuses the whole request.
"""

import unicodedata
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import NDArray

from hydrorate.arrays import Column, Mask, Rows, numbered
from hydrorate.engine.cases import Cases
from hydrorate.engine.declaration import Declaration, NamedTable
from hydrorate.engine.further import check_none_refused, rows_of
from hydrorate.engine.jobs import InputTable
from hydrorate.engine.options import MODEL, Options
from hydrorate.engine.quantities import Label, Timestamp
from hydrorate.engine.units import DAY
from hydrorate.engine.verdicts import Coded
from hydrorate.errors import Refused
from hydrorate.gates import GATES, site
from hydrorate.gates import glossary as g
from hydrorate.models.registry import Registry

_MOST_LISTED = 8
_SHOWN = 30

SITE = Label(
    "site",
    "The structure's name. With `sites` it stands for all that is stated there",
    symbols=("site no", "site id", "site number", "site code"),
    suggested_by=r"^(site|station|structure|location|monitoring location)( (name|id|no|code))?$",
    shared=True,
    often_a_number=True,
)
VALID_FROM = Timestamp(
    "valid_from",
    "The date from which a row holds; its blanks keep the site's earlier values",
    suggested_by=r"\b(date|from|since|effective|start)\b",
)
_MODEL = Label(MODEL.name, "The model that answers for the site")
_OPTIONAL = (g.GATES, g.CANAL_WIDTH, g.SILL_ELEVATION, *site.FITTINGS)
FIXTURES = (*site.DIMENSIONS, *_OPTIONAL)

_ROWS = Declaration(
    domain=GATES,
    name="sites",
    summary="A district's structures, with a dated row for each change",
    required=(SITE, *(replace(it, nullable=True) for it in site.DIMENSIONS)),
    optional=(VALID_FROM, _MODEL, *(replace(it, default=None) for it in _OPTIONAL)),
    closed=True,
    example={"site": ["Check 1"], "width": [4.0], "radius": [4.0], "trunnion_height": [2.7]},
)
SITES = NamedTable(
    "sites",
    "A table of each `site`'s dimensions, gauge datums and model, with a dated row for each change",
    rows=_ROWS,
    key=SITE,
)


def key_of_site(name: str | None) -> str:
    """Punctuation and zeros count: laterals 1.2 and 12 are two places. A table reads 7.0 as 7."""
    key = " ".join(unicodedata.normalize("NFKC", name or "").split()).casefold()
    return key.removesuffix(".0") if key.removesuffix(".0").isdecimal() else key


def factorised(names: NDArray[np.object_]) -> Coded[str | None]:
    """The distinct sites in order of appearance, each as first spelt. A blank is None."""
    codes, spellings = numbered(names.tolist())
    sites, _ = numbered([key_of_site(it) for it in spellings])
    firsts = np.unique(sites, return_index=True)[1]
    return Coded(sites[codes], [(spellings[at] or "").strip() or None for at in firsts])


@dataclass(frozen=True)
class SiteTable:
    """Rows by site and then by day, with blanks filled from earlier ones, in SI.

    `numbers` are the sites' by their keys. `values` end with a blank row.
    """

    names: list[str]
    numbers: Mapping[str, int]
    sites: Rows
    days: Column
    values: Mapping[str, Column]
    models: Coded[str]

    def rows_on(self, sites: Rows, days: Column) -> Rows:
        """The row in force at each site on each day, or -1."""
        dates = np.unique(self.days)

        def order(sites: Rows, days: Column) -> Rows:
            return sites * (len(dates) + 1) + np.searchsorted(dates, days, "right")

        rows = np.searchsorted(order(self.sites, self.days), order(sites, days), "right") - 1
        return np.where(self.sites[rows] == sites, rows, -1)

    def listed(self) -> str:
        shown = [repr(it[:_SHOWN]) for it in self.names[:_MOST_LISTED]]
        more = len(self.names) - len(shown)
        return f"the sites {', '.join(shown)}" + f" and {more} more" * (more > 0)


def without_models(options: Options) -> Options:
    """For a caller that tries every model at a site."""
    if (read := options[SITES]) is None:
        return options
    columns = {name: it for name, it in read.columns.items() if name != _MODEL.name}
    return options.with_own(SITES, replace(read, columns=columns))


# A batch asks again for each block of its rows.
_CHECKED = WeakKeyDictionary[InputTable, SiteTable]()


def site_table(options: Options, registry: Registry) -> SiteTable:
    """Raises `Refused` for a bad row, since any site's may be the one it was meant for."""
    if options[SITES] not in _CHECKED:
        _CHECKED[options[SITES]] = _checked(rows_of(SITES, options, registry))
    return _CHECKED[options[SITES]]


def _checked(rows: Cases) -> SiteTable:
    if not len(rows):
        raise Refused("sites has no rows", SITES.name, "missing")
    names, days = factorised(rows.labels(SITE)), _days(rows)
    check_none_refused(SITES, rows)
    order = np.lexsort((days, names.codes))
    rows, sites, days = rows.subset(order), names.codes[order], days[order]
    first = np.diff(sites, prepend=-1) > 0
    message = "its site has another row of the same date, or of none; give a change its valid_from"
    rows.refuse(~first & (days == np.roll(days, 1)), "conflict", VALID_FROM.name, message)
    for item in site.DIMENSIONS:
        message = f"{item.name} is blank, but is required in a site's earliest row"
        rows.refuse(first & np.isnan(rows[item]), "missing", item.name, message)
    check_none_refused(SITES, rows)

    def carried(values: NDArray[Any], stated: Mask) -> NDArray[Any]:
        return values[np.maximum.accumulate(np.arange(len(values)) * (first | stated))]

    models = carried(rows.labels(_MODEL), rows.labels(_MODEL).astype(bool))
    return SiteTable(
        [it or "" for it in names.values],
        {key_of_site(name): number for number, name in enumerate(names.values)},
        sites,
        days,
        {
            it.name: np.append(carried(rows[it], ~np.isnan(rows[it])), np.nan)
            for it in filter(rows.has, FIXTURES)
        },
        Coded(*numbered([(it or "").lower() for it in models])),
    )


def _days(rows: Cases) -> Column:
    """As `DAY` counts them. A row without a date has always held."""
    texts, days = rows.labels(VALID_FROM), np.full(len(rows), -np.inf)
    if not (dated := np.flatnonzero(texts)).size:
        return days
    # Imported here so that a case without sites never waits for polars.
    from hydrorate.tables.times.names import TIME
    from hydrorate.tables.times.timeline import timelines_of

    advice = "write it as 2021-03-25, or as 2021-03-25 14:30"
    try:
        (timeline,) = timelines_of({TIME.name: texts}, Options(), [dated])
    except Refused as refusal:
        message = f"sites: the dates of valid_from can be read in more than one way; {advice}"
        raise Refused(message, SITES.name, refusal.code) from None
    days[dated] = timeline.shown / DAY
    for row in dated[np.isnan(timeline.shown)][:1]:
        message = f"valid_from is {texts[row][:_SHOWN]!r}, which is no date; {advice}"
        rows.refuse(rows.rows == row, "invalid", VALID_FROM.name, message)
    return days
