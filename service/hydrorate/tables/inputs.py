"""Finding a declaration's inputs in a table, and reading them a block at a time."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from hydrorate.engine.column_scale import ColumnScale
from hydrorate.engine.declaration import Declaration
from hydrorate.engine.jobs import Account, InputTable
from hydrorate.engine.quantities import Label, Quantity
from hydrorate.engine.units import RATIO
from hydrorate.engine.verdicts import Fault
from hydrorate.errors import Refused
from hydrorate.tables import odd_rows, tagged
from hydrorate.tables.cells import read_cells, read_labels
from hydrorate.tables.columns.checks import check_columns
from hydrorate.tables.columns.earlier_results import earlier_results
from hydrorate.tables.columns.meaning import unit_named
from hydrorate.tables.columns.numbered import lists_given, stack_places
from hydrorate.tables.columns.sources import Source, Wanted, names_of, term_key
from hydrorate.tables.columns.unit_checks import UnitChecks, with_stated_unit
from hydrorate.tables.columns.unused import Unused
from hydrorate.tables.files import open_table
from hydrorate.tables.request import BatchRequest
from hydrorate.tables.table import Block, Reading, Table


def wanted_for(declared: Declaration, request: BatchRequest) -> Wanted:
    others = tagged.INPUTS if declared.tagged else {}
    return Wanted(declared.inputs, request.columns, request.ignore, request.terms, others)


def reading_for(wanted: Wanted, request: BatchRequest) -> Reading:
    return Reading(
        request.limits, request.sheet, wanted.score, request.encoding, request.header_row
    )


class TableInputs:
    """`earlier` are the columns that hold the results to replace, by position."""

    def __init__(self, source: Path, declared: Declaration, request: BatchRequest) -> None:
        self._declared, self._request = declared, request
        self._wanted = wanted = wanted_for(declared, request)
        self.table = open_table(source, reading_for(wanted, request))
        if declared.tagged:
            self.table = tagged.widened(self.table, wanted, request.limits)
        self.sources, self.earlier, results = find_sources(
            self.table, wanted, declared, request.prefix
        )
        self._positions = sorted({it.position for it in self.sources.values()})
        self.unused = Unused(self.table, wanted, {*results, *self._positions})
        check_columns(self.table, self.sources, wanted, declared, request, self.unused)
        self._units = UnitChecks(
            self.table,
            self.sources.values(),
            wanted,
            self.unused,
            request.options.units if request.units_stated else None,
            {at for at, name in results.items() if name == "units"}
            - wanted.ignored(self.table.headers),
        )
        self._units.check(request.bare, request.in_us)
        self._scales = {
            name: ColumnScale(source.item, request.options.units)
            for name, source in self.sources.items()
            if isinstance(source.item, Quantity)
        }
        self._numeric = [self.sources[name].position for name in self._scales]
        self._started = False
        self._notes = self._footnotes = np.empty(0, np.intp)

    @property
    def account(self) -> Account:
        declared, table = self._declared, self.table
        given = {
            *self.sources,
            *lists_given(declared.inputs, self.sources),
            *self._request.constants,
        }
        if declared.lookup and (looked_up := self._request.options[declared.lookup]):
            given |= declared.suppliable & looked_up.columns.keys()
        taken = {*self.earlier, *self._positions}
        taken |= {table.geometry.position} if table.geometry else set()
        return Account(
            {name: it.header for name, it in self.sources.items()},
            [name for at, name in enumerate(names_of(table.headers)) if at not in taken],
            [
                it.name
                for it in declared.inputs.values()
                if it.default is not None and it.name not in given
            ],
        )

    def blocks(self) -> Iterator[Block]:
        return self.table.inputs(self._positions, self._numeric)

    def read_whole(self) -> InputTable:
        block = self.table.whole(self._positions, self._request.limits, self._numeric)
        columns, faults = self.read(block)
        self.check_whole()
        if not len(block):
            lacking = self._declared.lacking(columns, self._request.options)
            columns |= {it.name: it.column([]) for need in lacking for it in need.ways[0]}
        units = self._units.by_system, self._units.in_us
        return InputTable(
            columns,
            faults,
            block.row_numbers,
            self.table.format,
            self.account,
            *units,
            self.table.sparse,
        )

    def read(self, block: Block) -> tuple[dict[str, NDArray[Any]], list[Fault]]:
        """The columns that `evaluate` takes, constants included, and the unreadable rows."""
        first, self._started = not self._started, self._started or bool(len(block))
        if first:
            self._units.check_first_rows(block)
        constants = self._declared.columns_of([self._request.constants])
        columns = {name: one.repeat(len(block), axis=0) for name, one in constants.items()}
        faults = []
        if block.faults:
            rows = sorted(block.faults)
            faults.append(Fault(np.array(rows), "bad_row", None, [block.faults[at] for at in rows]))
        for name, source in self.sources.items():
            cells = read_cells(block, source, self.table.comma, self._request.options.units)
            if not self._request.units_stated:
                cells.check_not_in_us_units(source.header)
            columns[name] = cells.values
            faults += cells.faults
            if name in self._scales:
                self._scales[name].add(cells.unitless)
        numbers = [columns[name] for name in self._scales if columns[name].ndim == 1]
        notes, self._footnotes = odd_rows.without_numbers(numbers, block.row_numbers)
        self._notes = np.append(self._notes, notes)
        if first and len(block) and not self._declared.closed:
            row_id = self._declared.row_id
            labels = [columns[row_id.name]] if row_id else self._names_of_sums(len(block))
            faults += odd_rows.sums_among(numbers, labels, are_ids=row_id is not None)
        faults += stack_places(self._declared.inputs, columns)
        return columns, faults

    def _names_of_sums(self, rows: int) -> list[NDArray[Any]]:
        """The unused columns in which a row may be called a total."""
        samples = self.unused.samples if 2 < rows <= odd_rows.KEPT_BY_HAND else {}
        places = [at for at, it in samples.items() if it.str.contains(odd_rows.A_SUM).any()]
        cells = next(self.table.blocks(places)).cells.values() if places else ()
        return [read_labels(it) for it in cells if len(it) == rows]

    def check_whole(self) -> None:
        """Once every row has been read, ask about a note or a column that shows another unit."""
        notes = odd_rows.notes_in(self.table, np.append(self._notes, self._footnotes))
        self._units.check_text("a note in the table", notes)
        for name, scale in self._scales.items():
            rare = "seems to be in inches: as feet, most values are unusually large"
            if doubt := scale.doubt() or (scale.is_mostly_rare and rare):
                item, header = self.sources[name].item, self.sources[name].header.strip()
                assert isinstance(item, Quantity)
                own = item.dimension.unit(self._request.options.units).symbol or "ratio"
                small = "%" if item.dimension == RATIO else "in" if own == "ft" else "mm"
                units = filter(None, (unit_named(it, item) for it in (small, own)))
                ways = [self._wanted.mapping_with({name: header}, {name: it}) for it in units]
                raise Refused(
                    f"column {header!r} {doubt}; put its unit in the header, as in '{header} "
                    f"({small})' or '{header} ({own})', or state columns={ways[0]}",
                    name,
                    "unclear_units",
                    ways_on=[{"columns": it} for it in ways],
                )


def described_sources(table: Table, wanted: Wanted) -> dict[str, Source]:
    """Each input's column, with what the format says of it apart from the header."""
    sources = {}
    for it in wanted.find(table.headers).values():
        if it.unit is None and it.header in table.aliases:
            it = replace(it, unit=wanted.unit_in(it.header, it.item, table.aliases[it.header]))
        if (stated := table.stated_units.get(it.position)) and it.item.name not in wanted.units:
            it = with_stated_unit(replace(it, item=wanted.as_given_in(it.item, [stated])), stated)
        labels = {} if isinstance(it.item, Label) else table.labels.get(it.position, {})
        sources[it.item.name] = replace(
            it, words=_words(labels, wanted.terms.get(it.item.name, {}))
        )
    return sources


def _words(labels: Mapping[str, str], terms: Mapping[str, str]) -> dict[str, str]:
    """The caller's terms may be for a layer's codes, or for what those stand for."""
    coded = {term_key(code): terms.get(term_key(label), label) for code, label in labels.items()}
    return {**coded, **terms}


def find_sources(
    table: Table, wanted: Wanted, declared: Declaration, prefix: str
) -> tuple[dict[str, Source], dict[int, str], dict[int, str]]:
    """Each input's column, the results to replace, and all earlier results."""
    sources = described_sources(table, wanted)
    replaced, results = earlier_results(table, sources, wanted.mapped, declared, prefix)
    kept = {name: it for name, it in sources.items() if it.position not in replaced}
    return kept, replaced, results
