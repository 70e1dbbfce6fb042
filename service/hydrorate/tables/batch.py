"""Write a table with results beside its rows, or write one of our own."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import starmap
from pathlib import Path
from typing import NamedTuple

import polars as pl

from hydrorate.engine.declaration import Calculation
from hydrorate.errors import Refused
from hydrorate.tables.columns.meaning import is_unit
from hydrorate.tables.columns.sources import names_of
from hydrorate.tables.crs import DEGREES, crs_text
from hydrorate.tables.files import writer_of
from hydrorate.tables.inputs import TableInputs
from hydrorate.tables.request import FORMATS, BatchRequest
from hydrorate.tables.results import distinct, in_other_units, no_results, placement_of
from hydrorate.tables.table import Answered, Block, Heading, Placement, Table, by_position

_LONGEST_PREFIX = 64
_FLAT = ("csv", "json", "xlsx")


class Written(NamedTuple):
    format: str
    media_type: str


def write_beside(
    inputs: TableInputs,
    calculation: Calculation,
    results_of: Callable[[Block], pl.DataFrame],
    target: Path,
    request: BatchRequest,
    *,
    already_read: bool = False,
) -> Written:
    """Write the table to `target` with each block's results. A refusal may leave part of it."""
    _check_prefix(request.prefix)
    table, asked, units = inputs.table, request.output_format, request.options.units
    placement, order = placement_of(
        calculation, table.headers, inputs.sources, inputs.earlier, request.prefix
    )

    def answer(block: Block) -> Answered:
        results = results_of(block) if len(block) else no_results(calculation)
        if request.result_units not in (None, units):
            results = in_other_units(results, calculation, units, request.result_units or units)
        return Answered(block, by_position(results[name] for name in order))

    if request.by_suffix and target.suffix.lower() in FORMATS[table.format].suffixes:
        asked = table.format
    format = asked or table.format
    write = writer_of(format)
    same_layout = table.keeps_layout(asked)
    if same_layout:
        blocks = table.blocks(()) if already_read else inputs.blocks()
    else:
        blocks = table.blocks(range(len(table.headers)))
    answered = map(answer, table.within(request.limits, blocks))
    if same_layout:
        table.write_back(target, answered, placement)
        return Written(format, table.media_type or FORMATS[format].media_type)
    write(*_converted(table, answered, placement, format), target)
    return Written(format, FORMATS[format].media_type + "; charset=utf-8" * (format == "csv"))


def write_frame(frame: pl.DataFrame, target: Path, format: str) -> None:
    writer_of(format)(Heading(frame.columns), [by_position(frame)], target)


def _check_prefix(prefix: str) -> None:
    if len(prefix) > _LONGEST_PREFIX or not prefix.isprintable():
        raise Refused(f"prefix must be at most {_LONGEST_PREFIX} printable characters", "prefix")


def _converted(
    table: Table, answered: Iterable[Answered], placement: Placement, format: str
) -> tuple[Heading, Iterator[pl.DataFrame]]:
    own = names_of(table.headers)
    for at, unit in table.stated_units.items():
        if at < len(own) and is_unit(unit):
            own[at] += f" ({unit})"
    # These formats have no other place for a coordinate system.
    crs = crs_text(table.geometry.crs) if table.geometry and format in _FLAT else None
    systems = [crs] if crs and crs not in DEGREES else []
    heading = Heading(
        [*_unrepeated(own + ["crs"] * len(systems), placement.names), *placement.names],
        table.geometry,
        len(own) if table.untyped else 0,
        table.comma,
    )

    def frame(block: Block, results: pl.DataFrame) -> pl.DataFrame:
        cells = [block.cells[at] for at in range(len(own))]
        cells += [pl.repeat(it, len(block), eager=True) for it in systems]
        return by_position(placement.placed(cells, results))

    return heading, starmap(frame, answered)


def _unrepeated(names: list[str], reserved: Sequence[str]) -> list[str]:
    """Number a header's repeats, which most formats cannot hold."""
    first = {name: at for at, name in reversed(list(enumerate(names)))}
    repeats = [name for at, name in enumerate(names) if first[name] != at]
    numbered = iter(distinct(repeats, [*names, *reserved]))
    return [name if first[name] == at else next(numbered) for at, name in enumerate(names)]
