"""Read columns of measurements, by the same rules as a table of cases."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from numpy.typing import NDArray

from hydrorate.arrays import Rows
from hydrorate.engine.declaration import Either
from hydrorate.engine.quantities import Input, Quantity
from hydrorate.engine.units import Units
from hydrorate.engine.verdicts import Fault
from hydrorate.errors import Refused, Unreadable
from hydrorate.tables.cells import read_cells
from hydrorate.tables.columns.checks import missing_columns
from hydrorate.tables.columns.numbered import stack_places
from hydrorate.tables.columns.sources import Wanted
from hydrorate.tables.columns.unit_checks import UnitChecks
from hydrorate.tables.columns.unused import Unused, may_be
from hydrorate.tables.files import open_table
from hydrorate.tables.inputs import described_sources
from hydrorate.tables.request import NO_LIMITS, has_unit
from hydrorate.tables.table import Reading, Table


@dataclass(frozen=True)
class Measurements:
    """`columns` are in SI by quantity name, and blank where a cell is one of the `faults`.

    `sources` are the header of each quantity's column, and `row_numbers` are the file's own.
    """

    columns: dict[str, NDArray[Any]]
    faults: list[Fault]
    sources: dict[str, str]
    row_numbers: Rows
    table: Table
    wanted: Wanted

    def missing(self, lacking: Sequence[Either]) -> Refused:
        unused = [header for header in self.table.headers if header not in self.sources.values()]
        return missing_columns(lacking, self.wanted, self.table.headers, unused, or_constant=False)

    def check_not_overlooked(self, item: Input, used: Collection[str]) -> None:
        """Refuse to do without `item` while a column that gives none of `used` looks like it."""
        self._unused(used).check_none_looks_like(item)

    def may_vary_in(self, item: Input) -> bool:
        """Whether a column that is not read looks like `item`, and holds several values."""
        unused = self._unused(self.sources)
        similar = (at for at, header in unused.headers.items() if may_be(header, item))
        return any(unused.samples[at].n_unique() > 1 for at in similar if at in unused.samples)

    def _unused(self, used: Collection[str]) -> Unused:
        taken = {self.table.headers.index(self.sources[it]) for it in used if it in self.sources}
        return Unused(self.table, self.wanted, taken)


def read_columns(
    source: Path,
    quantities: Sequence[Input],
    units: Units | None,
    columns: str | None,
    sheet: str | None = None,
    constants: Sequence[Input] = (),
    ignore: str | None = None,
    header_row: int | None = None,
    encoding: str | None = None,
) -> Measurements:
    """Whichever of `quantities` the file has. `units`, if stated, is for headers without one.

    `constants` are inputs that the caller gives beside the file, as numbers without a unit.
    """
    wanted = Wanted({quantity.name: quantity for quantity in quantities}, columns, ignore)
    table = open_table(source, Reading(NO_LIMITS, sheet, wanted.score, encoding, header_row))
    sources = described_sources(table, wanted)
    unused = Unused(table, wanted, [it.position for it in sources.values()])
    checks = UnitChecks(table, sources.values(), wanted, unused, units)
    checks.check([it.name for it in constants if has_unit(it)])
    block = table.whole([it.position for it in sources.values()], NO_LIMITS)
    for index, fault in block.faults.items():
        raise Unreadable(f"row {block.row_numbers[index]}: {fault}")
    checks.check_first_rows(block)
    found, faults = {}, list[Fault]()
    for name, it in sources.items():
        cells = read_cells(block, it, table.comma, units or "si")
        if units is None:
            cells.check_not_in_us_units(it.header)
        found[name] = cells.values
        if isinstance(it.item, Quantity):
            found[name] = cells.values * it.item.dimension.unit(units or "si").in_si
        faults += cells.faults
    faults += stack_places(wanted.inputs, found)
    headers = {name: it.header for name, it in sources.items()}
    return Measurements(found, faults, headers, block.row_numbers, table, wanted)
