"""What a file holds and how it would be read, even where it could not be answered as it is."""

import pkgutil
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

from hydrorate.engine.declaration import Calculation, Declaration, NamedTable
from hydrorate.engine.jobs import Declared
from hydrorate.errors import Refused
from hydrorate.tables import tagged
from hydrorate.tables.columns.sources import Source, Wanted
from hydrorate.tables.files import open_table
from hydrorate.tables.inputs import find_sources, reading_for, wanted_for
from hydrorate.tables.preview_schema import (
    FIRST_ROWS,
    ColumnPreview,
    LongExport,
    Match,
    Preview,
    ResultColumn,
)
from hydrorate.tables.request import BatchRequest
from hydrorate.tables.results import placement_of
from hydrorate.tables.table import Table
from hydrorate.tables.texts import as_text

_LONGEST_CELL = 100
_ROWS_READ = 1000


def table_named(declared: Declared, name: str | None) -> NamedTable:
    """With no name, the main one."""
    main = [declared.table] if declared.table and declared.rows else []
    tables = {it.name: it for it in (*main, *declared.further_tables)}
    if name is None and main:
        return main[0]
    if name not in tables:
        raise Refused(f"table must be one of {', '.join(tables)}", "table", "unknown_name")
    return tables[name]


def preview_file(source: Path, named: NamedTable, request: BatchRequest) -> Preview:
    rows = named.rows
    wanted = wanted_for(rows, request) if rows else Wanted({}, None)
    reading, table = reading_for(wanted, request), None
    # A long export's tags may first come in any row.
    reading.first_rows = None if rows and rows.tagged else _ROWS_READ
    if named.header_score:
        reading.score = pkgutil.resolve_name(named.header_score)
    try:
        table = open_table(source, reading)
    except Refused as refusal:
        if refusal.field != "sheet":
            raise
    found = Preview(
        sheets=[*reading.offered], sheet=reading.chosen, columns=[], matches=[], results=[]
    )
    if table is None:
        return found
    if rows and rows.tagged:
        found["long_export"] = long = LongExport(columns=_columns(table), matches=[])
        with suppress(Refused):
            long["matches"] = _matches(wanted.find(table.headers, tagged.INPUTS))
            table = tagged.widened(table, wanted, request.limits)
    found["columns"] = _columns(table)
    sources, earlier = _certain_sources(table, wanted, rows, request) if rows else ({}, {})
    found["matches"] = _matches(sources)
    if isinstance(rows, Calculation):
        placement, order = placement_of(rows, table.headers, sources, earlier, request.prefix)
        found["results"] = [
            ResultColumn(result=name, header=header)
            for name, header in zip(order, placement.result_headers(table.headers), strict=True)
        ]
    return found


def _columns(table: Table) -> list[ColumnPreview]:
    cells = next(table.blocks(range(len(table.headers)))).cells
    return [
        ColumnPreview(
            header=header,
            cells=[(it or "")[:_LONGEST_CELL] for it in as_text(cells[at].head(FIRST_ROWS))],
        )
        for at, header in enumerate(table.headers)
        if not (table.geometry and at == table.geometry.position)
    ]


def _matches(sources: Mapping[str, Source]) -> list[Match]:
    return [
        Match(input=name, header=it.header, unit=it.unit.name if it.unit else None)
        for name, it in sources.items()
    ]


def _certain_sources(
    table: Table, wanted: Wanted, rows: Declaration, request: BatchRequest
) -> tuple[Mapping[str, Source], Mapping[int, str]]:
    """An input whose column is in doubt is left without one; any other doubt leaves all so."""
    while True:
        try:
            return find_sources(table, wanted, rows, request.prefix)[:2]
        except Refused as refusal:
            name = refusal.field or ""
            if name not in wanted.inputs or wanted.mapped.get(name) == "":
                return {}, {}
            wanted.mapped[name] = ""
