"""A sheet's cells without a call to Python for each tag, if its XML is as spreadsheets write it."""

from collections.abc import Iterator
from itertools import starmap

import polars as pl

from hydrorate.tables.formats.xlsx.parsing import Scan

_PIECE_BYTES = 2**22
_BODY, _CELL_START, _ROW_END = b"<sheetData>", '<c r="', "</row>"
_ENTITIES = {"&lt;": "<", "&gt;": ">", "&quot;": '"', "&apos;": "'", "&amp;": "&"}
_TEXT = rf"(?:[^<&\x00-\x08\x0b-\x1f\ufffd-\uffff]|{'|'.join(_ENTITIES)})*"
_OTHERS = r'(?: [A-Za-z][0-9A-Za-z:]*="[0-9A-Za-z:. ]*")*'
_FORMULA = rf"<f{_OTHERS}(?:/>|>{_TEXT}</f>)"
_VALUE = rf"<v/>|<v>{_TEXT}</v>|<is><t{_OTHERS}>{_TEXT}</t></is>"
_CELL = (
    r'<c r="[A-Z]+[0-9]+"(?: s="[0-9]+")?(?: t="[A-Za-z]+")?(?: [cv]m="[0-9]+")*'
    rf"(?:/>|>(?:{_FORMULA})?(?:{_VALUE})?</c>)"
)
_ROWS = rf'^(?:<row r="[0-9]{{1,8}}"{_OTHERS}(?:/>|>(?:{_CELL})*</row>))*$'


class SheetScan(Scan):
    """Rows that all match `_ROWS` are only split apart. Any others are left to the parser."""

    def __init__(self, xml: bytes) -> None:
        super().__init__(xml, "sheetData")

    def __iter__(self) -> Iterator[pl.DataFrame]:
        start, end = self._xml.find(_BODY) + len(_BODY), self._xml.rfind(b"</sheetData>")
        found = len(_BODY) <= start < end and b"<!" not in self._xml[:start]
        pieces = (pl.Series([rows]) for _, rows in self._pieces(start, end))
        if found and all(it.str.contains(_ROWS).item() for it in pieces):
            self.span = [start, end]
            return starmap(_cells, self._pieces(start, end))
        return super().__iter__()

    def _pieces(self, start: int, end: int) -> Iterator[tuple[int, str]]:
        while start < end:
            cut = self._xml.find(b"<row ", start + _PIECE_BYTES, end)
            stop = end if cut < 0 else cut
            yield start, self._xml[start:stop].decode(errors="replace")
            start = stop


def _cells(offset: int, rows: str) -> pl.DataFrame:
    # A row's end is as long as a cell's start, so it can stand as one without moving an offset.
    texts = pl.Series([rows.replace(_ROW_END, _CELL_START)]).str.split(_CELL_START).item()
    lengths = texts.str.len_bytes().cast(pl.Int64) + len(_CELL_START)
    is_end = texts.str.starts_with("<") | (texts == "")
    next_row = texts.set(~is_end, None).str.extract(r'<row r="([0-9]+)"[^>]*>$').cast(pl.Int64)
    tag, content = texts.set(is_end, None).str.splitn(">", 2).struct.unnest()
    address, name, value, next_name, next_value, _ = tag.str.splitn('"', 6).struct.unnest()
    kind = pl.when(name == " t=").then(value).when(next_name == " t=").then(next_value)
    # Captures are slow, so they are kept for the cells that hold more than a value.
    is_bare = content.str.starts_with("<v>")
    bare, rich = content.str.strip_prefix("<v>"), content.set(is_bare, None)
    cells = pl.select(
        row=next_row.forward_fill().shift(),
        offset=offset + lengths.cum_sum().shift() - len(_CELL_START),
        r=address,
        t=kind.when(is_end).then(pl.lit("end")),
        s=pl.when(name == " s=").then(value),
        value=pl.when(is_bare)
        .then(bare.str.strip_suffix("</v></c>"))
        .otherwise(rich.str.extract("<[vt][^>]*>([^<]*)")),
        formula=rich.str.extract("^<f[^>]*>([^<]*)"),
    )
    if "&" in rows:
        cells = cells.with_columns(pl.col("value", "formula").str.replace_many(_ENTITIES))
    return cells[1:]
