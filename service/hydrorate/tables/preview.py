"""What a file holds and how it would be read, even where it could not be answered as it is."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from hydrorate.engine.declaration import Calculation
from hydrorate.errors import Refused
from hydrorate.tables.columns.sources import Source, Wanted
from hydrorate.tables.files import open_table
from hydrorate.tables.inputs import find_sources, reading_for, wanted_for
from hydrorate.tables.preview_schema import FIRST_ROWS, ColumnPreview, Match, Preview, ResultColumn
from hydrorate.tables.request import BatchRequest
from hydrorate.tables.results import placement_of
from hydrorate.tables.table import Reading, Table
from hydrorate.tables.tagged import widened
from hydrorate.tables.texts import as_text

_LONGEST_CELL = 100


@dataclass
class _Sheets:
    names: list[str] = field(default_factory=list)
    chosen: str | None = None


@dataclass(frozen=True)
class _NotingSheets(Reading):
    sheets: _Sheets = field(default_factory=_Sheets)

    def choose(
        self, kind: str, names: Collection[str], top_rows: Callable[[str], Sequence[Sequence[str]]]
    ) -> str:
        self.sheets.names = list(names)
        self.sheets.chosen = super().choose(kind, names, top_rows)
        return self.sheets.chosen


def preview_file(source: Path, calculation: Calculation, request: BatchRequest) -> Preview:
    wanted = wanted_for(calculation, request)
    reading = _NotingSheets(**vars(reading_for(wanted, request)))
    sheets = reading.sheets
    try:
        table = open_table(source, reading)
    except Refused as refusal:
        if refusal.field != "sheet":
            raise
        return Preview(sheets=sheets.names, sheet=sheets.chosen, columns=[], matches=[], results=[])
    table = widened(table, wanted, request.limits) if calculation.tagged else table
    sources, earlier = _certain_sources(table, wanted, calculation, request)
    placement, order = placement_of(calculation, table.headers, sources, earlier, request.prefix)
    headers = placement.result_headers(table.headers)
    cells = next(table.blocks(range(len(table.headers)))).cells
    return Preview(
        sheets=sheets.names,
        sheet=sheets.chosen,
        columns=[
            ColumnPreview(
                header=header,
                cells=[(it or "")[:_LONGEST_CELL] for it in as_text(cells[at].head(FIRST_ROWS))],
            )
            for at, header in enumerate(table.headers)
            if not (table.geometry and at == table.geometry.position)
        ],
        matches=[
            Match(input=name, header=it.header, unit=it.unit.name if it.unit else None)
            for name, it in sources.items()
        ],
        results=[
            ResultColumn(result=name, header=header)
            for name, header in zip(order, headers, strict=True)
        ],
    )


def _certain_sources(
    table: Table, wanted: Wanted, calculation: Calculation, request: BatchRequest
) -> tuple[Mapping[str, Source], Mapping[int, str]]:
    """An input whose column is in doubt is left without one; any other doubt leaves all so."""
    while True:
        try:
            return find_sources(table, wanted, calculation, request.prefix)[:2]
        except Refused as refusal:
            name = refusal.field or ""
            if name not in wanted.inputs or wanted.mapped.get(name) == "":
                return {}, {}
            wanted.mapped[name] = ""
