"""What must follow the results: Excel Tables, filters, sorts, and the columns' visibility.

They grow, so that a sort keeps the results with their rows. That is refused where it would take in
a note under no header, a repeated header, a merge or another Table, and for a Table that does not
start at the header or is linked to outside data.
"""

import re
from collections.abc import Collection, Iterable, Mapping
from itertools import count
from typing import NamedTuple

import polars as pl
from xlsxwriter.utility import xl_col_to_name

from hydrorate.errors import Refused
from hydrorate.tables.formats.xlsx.parsing import Element, damaged, encoded, tree
from hydrorate.tables.formats.xlsx.sheet import COLUMNS, LAST_ROW, Sheet

_CORNER = r"\$?([A-Z]{0,3})\$?([0-9]{0,7})"
_WIDTH = "13"


class Range(NamedTuple):
    """Rows count from 1 and columns from 0, and both ends are included."""

    top: int
    left: int
    bottom: int
    right: int

    @classmethod
    def of(cls, source: Element | str) -> "Range":
        text = source if isinstance(source, str) else source.get("ref", "")
        found = re.fullmatch(f"{_CORNER}:{_CORNER}", text if ":" in text else f"{text}:{text}")
        if not (text and found and {found[1], found[3]} - {""} <= COLUMNS.keys()):
            raise damaged(f"{text[:40]!r} is not a range of cells")
        left, right = COLUMNS[found[1] or "A"], COLUMNS[found[3] or "XFD"]
        return cls(int(found[2] or 1), left, int(found[4] or LAST_ROW), right)

    def meets(self, other: "Range") -> bool:
        rows = self.top <= other.bottom and other.top <= self.bottom
        return rows and self.left <= other.right and other.left <= self.right

    def widened(self, right: int) -> str:
        first, last = xl_col_to_name(self.left), xl_col_to_name(max(right, self.right))
        return f"${first}${self.top}:${last}${self.bottom}"


class Ranges:
    """`tables` are the trees of a sheet's Excel Tables, by part."""

    def __init__(self, sheet: Sheet) -> None:
        self._sheet, book = sheet, sheet.book
        self.merges = sorted(map(Range.of, sheet.root.iterfind("{*}mergeCells/{*}mergeCell")))
        parts = book.links(sheet.part, "table").values()
        self.tables = {part: tree(book.read(part)) for part in parts}
        totalled = (it for it in self.tables.values() if it.get("totalsRowCount", "0") != "0")
        self.totals_rows = [Range.of(table).bottom for table in totalled]

    def grow_tables(
        self, answer: Range, names: Mapping[int, str], filled: pl.LazyFrame
    ) -> dict[int, str]:
        """Bring the answer's columns into the Tables on its rows, or a sort would part them.

        A Table needs text in every header, so this returns those to write over empty columns.
        """
        right, new = answer.right, dict[int, str]()
        for table in self.tables.values():
            area = Range.of(table)
            if area.meets(answer) and area.right < right:
                if area.top != answer.top + (table.get("headerRowCount") == "0"):
                    cause = f"the one in row {area.top} does not start at the header; move it"
                    raise _cannot_grow("Excel Table", cause)
                _check_beside(area._replace(top=answer.top), right, names, filled, "Excel Table")
                columns = range(area.right + 1, right + 1)
                new |= {at: f"column_{at + 1}" for at in columns if at not in names}
                self._add_columns(table, area, [names.get(at) or new[at] for at in columns])
                self._widen([table, *table.iter("{*}autoFilter", "{*}sortState")], area, right)
        return new

    def grow_filters(self, answer: Range, headed: Collection[int], filled: pl.LazyFrame) -> None:
        """The same for the sheet's own filters, and its saved sorts of rows."""
        for element in self._sheet.root.iter("{*}autoFilter", "{*}sortState"):
            if element.get("ref") and element.get("columnSort") not in ("1", "true"):
                area = Range.of(element)
                if area.meets(answer) and area.right < answer.right:
                    _check_beside(area, answer.right, headed, filled, "filter or saved sort")
                    self._widen([element], area, answer.right)

    def _add_columns(self, table: Element, area: Range, names: list[str]) -> None:
        more = area._replace(left=area.right + 1, right=area.right + len(names))
        listing, columns = table.find("{*}tableColumns"), table.findall("*/{*}tableColumn")
        if listing is None or not columns:
            raise damaged("an Excel Table has no columns")
        if table.get("tableType", "worksheet") != "worksheet":
            raise _cannot_grow("Excel Table", "it is linked to outside data; convert it to a range")
        if any(map(more.meets, [*self.merges, *map(Range.of, self.tables.values())])):
            raise _cannot_grow("Excel Table", "another Table or a merge is in the way; move that")
        names = [name.replace("\n", "_x000a_") for name in encoded(pl.Series(names))]
        every = [name.casefold() for name in (*(it.get("name", "") for it in columns), *names)]
        if len(set(every)) < len(every):
            raise _cannot_grow("Excel Table", "a header beside it is repeated; rename that")
        taken = {column.get("id") for column in columns}
        free = (id for id in map(str, count(1)) if id not in taken)
        listing.extend(table.makeelement(columns[0].tag, id=next(free), name=it) for it in names)
        listing.set("count", str(len(every)))

    def _widen(self, elements: Iterable[Element], area: Range, right: int) -> None:
        """Widens those that lie on `area`, and the hidden name under which Excel keeps a filter."""
        for element in elements:
            if element.get("ref") and (own := Range.of(element)).meets(area):
                element.set("ref", own.widened(right).replace("$", ""))
        book = self._sheet.book.root
        index = book.findall("{*}sheets/{*}sheet").index(self._sheet.entry)
        for name in book.iterfind(f"*/*[@name='_xlnm._FilterDatabase'][@localSheetId='{index}']"):
            sheet, _, cells = (name.text or "").rpartition("!")
            if cells and (own := Range.of(cells)).meets(area):
                name.text = f"{sheet}!{own.widened(right)}"

    def show(self, columns: range) -> None:
        """Unhide these columns, and leave their neighbours as they are."""
        for group in self._sheet.root.findall("{*}cols/{*}col") if columns else ():
            bounds = group.get("min", ""), group.get("max", "")
            if not all(re.fullmatch("[0-9]{1,9}", bound) for bound in bounds):
                raise damaged("a column has no number")
            first, last = map(int, bounds)
            low, high = max(first, columns.start + 1), min(last, columns.stop)
            narrow = re.fullmatch(r"0(\.[0-9]*)?", group.get("width", "0"))
            if low > high or not (narrow or group.get("hidden") in ("1", "true")):
                continue
            if first < low:
                group.addprevious(group.makeelement(group.tag, group.attrib, max=str(low - 1)))
            if high < last:
                group.addnext(group.makeelement(group.tag, group.attrib, min=str(high + 1)))
            group.attrib.clear()
            group.attrib.update({"min": str(low), "max": str(high), "width": _WIDTH})


def _check_beside(
    area: Range, right: int, headed: Collection[int], filled: pl.LazyFrame, what: str
) -> None:
    """Cells under no header may be notes or constants, which a sort must not move."""
    bare = [at for at in range(area.right + 1, right + 1) if at not in headed]
    beside = pl.col("column").is_in(bare) & pl.col("row").is_between(area.top, area.bottom)
    for row, column in filled.filter(beside).head(1).collect().iter_rows():
        cell = f"{xl_col_to_name(column)}{row}"
        advice = "move it, or head its column with text"
        raise _cannot_grow(what, f"cell {cell} stands beside the table; {advice}")


def _cannot_grow(what: str, cause: str) -> Refused:
    return Refused(
        f"the {what} cannot take in the results: {cause}, or ask for CSV", "format", "conflict"
    )
