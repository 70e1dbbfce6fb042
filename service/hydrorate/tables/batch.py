"""Answer a table in a file, or write one of our own."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import starmap
from pathlib import Path

import polars as pl

from hydrorate.calculations.catalog import CALCULATIONS
from hydrorate.engine.evaluation import choose_model
from hydrorate.errors import Refused
from hydrorate.models.registry import Registry
from hydrorate.tables.answerer import TableAnswerer
from hydrorate.tables.crs import DEGREES, crs_text
from hydrorate.tables.files import writer_of
from hydrorate.tables.headers.meaning import is_unit
from hydrorate.tables.inputs import TableInputs
from hydrorate.tables.request import FORMATS, BatchRequest, Limits, Summary
from hydrorate.tables.results import distinct
from hydrorate.tables.table import Answered, Block, Heading, Placement, Table, by_position

_LONGEST_PREFIX = 64
_FLAT = ("csv", "json", "xlsx")


def answer_file(
    source: Path,
    target: Path,
    request: BatchRequest,
    registry: Registry,
    progress: Callable[[int], object] | None = None,
) -> Summary:
    """Write the table in `source` to `target`, with the results beside each row.

    `progress` is told the count of rows just done. Raises `Refused`, `Unreadable` or `TooLarge`,
    after which `target` may hold part of an answer.
    """
    calculation = CALCULATIONS[request.calculation]
    model = choose_model(calculation, request.options, registry)
    _check_prefix(request.prefix)
    inputs = TableInputs(source, calculation, request)
    table = inputs.table
    answerer = TableAnswerer(inputs, calculation, request, registry, progress)
    asked = request.output_format
    if request.by_suffix and target.suffix.lower() in FORMATS[table.format].suffixes:
        asked = table.format
    format = asked or table.format
    write = writer_of(format)
    same_layout = table.keeps_layout(asked)
    if same_layout:
        # The answerer has read a whole table's inputs already.
        blocks = table.blocks(()) if calculation.whole_table else inputs.blocks()
    else:
        blocks = table.blocks(range(len(table.headers)))
    answered = map(answerer.answer, _within(request.limits, len(table.headers), blocks))
    placement = answerer.placement
    if same_layout:
        table.write_back(target, answered, placement)
        media_type = table.media_type or FORMATS[format].media_type
    else:
        write(*_converted(table, answered, placement, format), target)
        media_type = FORMATS[format].media_type + ("; charset=utf-8" if format == "csv" else "")
    inputs.check_whole()
    digest = ",".join(sorted(answerer.digests)) or model.digest
    return Summary(
        format,
        media_type,
        answerer.counts,
        inputs.account,
        digest,
        answerer.first_error,
        answerer.failures,
    )


def write_frame(frame: pl.DataFrame, target: Path, format: str) -> None:
    writer_of(format)(Heading(frame.columns), [by_position(frame)], target)


def _check_prefix(prefix: str) -> None:
    if len(prefix) > _LONGEST_PREFIX or not prefix.isprintable():
        raise Refused(f"prefix must be at most {_LONGEST_PREFIX} printable characters", "prefix")


def _within(limits: Limits, columns: int, blocks: Iterable[Block]) -> Iterator[Block]:
    rows = 0
    for block in blocks:
        rows += len(block)
        limits.check_shape(rows, columns)
        yield block


def _converted(
    table: Table, answered: Iterable[Answered], placement: Placement, format: str
) -> tuple[Heading, Iterator[pl.DataFrame]]:
    own = [header or f"column_{at + 1}" for at, header in enumerate(table.headers)]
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
