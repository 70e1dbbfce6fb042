"""The reasons to refuse a whole table before any row is answered."""

from collections.abc import Collection, Mapping, Sequence

from hydrorate.engine.declaration import Calculation, Declaration, Either
from hydrorate.engine.options import UNITS
from hydrorate.engine.quantities import Choice, Label, Series
from hydrorate.engine.verdicts import Remark
from hydrorate.errors import Refused
from hydrorate.tables.columns.meaning import resembles
from hydrorate.tables.columns.numbered import check_none_left_out, lists_given, numbered_lists
from hydrorate.tables.columns.sources import Source, Wanted, listed
from hydrorate.tables.columns.time_checks import check_times
from hydrorate.tables.columns.unused import Unused, may_be
from hydrorate.tables.request import BatchRequest
from hydrorate.tables.table import Table


def check_columns(
    table: Table,
    sources: Mapping[str, Source],
    wanted: Wanted,
    declared: Declaration,
    request: BatchRequest,
    unused: Unused,
) -> None:
    """That each input has one source, and that no column which may matter is passed over."""
    in_columns = {*sources, *lists_given(declared.inputs, sources)}
    for name in request.constants:
        if name in in_columns:
            where = f"column {sources[name].header!r}" if name in sources else "numbered columns"
            aside = wanted.mapping_with({name: ""})
            raise Refused(
                f"{name} is given both for all rows and in {where}; drop the one value, or set "
                f"the column aside with columns={aside}",
                name,
                "conflict",
                ways_on=[{"columns": aside}],
            )
    if len(table.headers) == (table.geometry is not None) and not len(next(table.blocks([]))):
        return  # With no columns and no rows, as in `[]`, nothing is missing.

    given = {*in_columns, *request.constants}
    if lacking := declared.lacking(given, request.options):
        free, once = unused.headers.values(), request.takes_constants
        raise missing_columns(lacking, wanted, table.headers, free, or_constant=once)
    if declared.closed:
        absent = [it for it in declared.inputs.values() if it.name not in sources]
        unused.check_none_has_numbers(absent)
    named_choices = [
        it
        for name, it in sources.items()
        if isinstance(it.item, Choice) and name not in wanted.mapped
    ]
    for name, item in declared.inputs.items():
        # Beside the input that they are named after, numbered columns are copies of it.
        stood_in = isinstance(item, Series) and item.numbered in given
        idle = isinstance(item, Label) and item.shown
        if name not in given and name not in wanted.mapped and not stood_in and not idle:
            unused.check_none_looks_like(item, named_choices)
    used = {name: it.header for name, it in sources.items() if name in wanted.mapped}
    for series in (it for it in numbered_lists(declared.inputs) if it.name not in wanted.mapped):
        check_none_left_out(series, used, unused.headers.values(), wanted.mapping_with)
    check_times(table, sources, wanted, unused.headers, request.options)
    if declared.check_unused:
        declared.check_unused(unused, request.options)
    for option in declared.options:
        if option not in (UNITS, declared.lookup):
            unused.check_none_names(option, request.options[option])


def unapplied_notices(unused: Unused, calculation: Calculation) -> list[Remark]:
    return [
        Remark("unused", words, field=item.name)
        for item, words in calculation.unapplied
        if any(may_be(header, item) for header in unused.headers.values())
    ]


def missing_columns(
    lacking: Sequence[Either],
    wanted: Wanted,
    headers: Sequence[str],
    unused: Collection[str],
    *,
    or_constant: bool,
) -> Refused:
    items = [need.ways[0][0] for need in lacking]
    pairs = wanted.mapping_with(
        {item.name: next((it for it in unused if resembles(it, item)), "COLUMN") for item in items}
    )
    name = items[0].name
    once = f", or give one {name} for all rows" * (or_constant and not isinstance(items[0], Label))
    return Refused(
        f"no column gives {'; nor '.join(map(str, lacking))}. The columns found are "
        f"{listed(headers)}; map with columns={pairs}{once}. If those are not the headers, give "
        "header_row",
        name,
        "missing_column",
        ways_on=[*lacking[0].ways_on, *wanted.ways_to_choose(name, unused)],
    )
