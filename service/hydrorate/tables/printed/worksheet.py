"""Tables as worksheets, each printed one page wide."""

import io
import textwrap
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from datetime import UTC, datetime, time
from functools import cache
from typing import Any

import xlsxwriter

from hydrorate.errors import Refused
from hydrorate.tables.printed.table import Cell, Field, Style, Table, is_blank

# In characters.
_WIDEST_COLUMN, _NARROWEST_COLUMN, _NARROWEST_TEXT = 44, 6, 100
_LINE_HEIGHT, _TALLEST_ROW = 13, 409
_FONT = {"font_name": "Arial", "font_size": 10}
_RULED = {"border": 1, "border_color": "#999999", "valign": "top"}
_MARKED = {"italic": True, "bg_color": "#E4E4E4"}


@contextmanager
def new_workbook(file: io.BytesIO, title: str) -> Iterator[Any]:
    today = datetime.combine(datetime.now(UTC), time())
    options = {"in_memory": True, "default_format_properties": _FONT}
    with xlsxwriter.Workbook(file, options) as book:
        book.set_properties({"title": title, "created": today})
        yield book


def add_plain(book: Any, name: str, rows: Sequence[Sequence[Cell]]) -> None:
    """For programs: a header and its rows."""
    page, last = book.add_worksheet(name), len(rows[0]) - 1
    for row, cells in enumerate(rows):
        for column, cell in enumerate(cells):
            _write(page, row, column, cell, book.formats[0])
    page.freeze_panes(1, 0)
    page.set_column_pixels(0, last, 125)
    page.set_landscape()
    # Or a long text in the last column would shrink the page to nothing.
    page.print_area(0, 0, len(rows) - 1, last)
    page.fit_to_pages(1, 0)


class Worksheet:
    def __init__(self, book: Any, table: Table) -> None:
        self._table, self._row = table, 0
        self._page = book.add_worksheet(table.name)
        self._format = cache(lambda **properties: book.add_format(properties))
        self._widths = [_width(field) for field in table.fields]
        # One more column gives a narrow table's notes their room.
        if (short := _NARROWEST_TEXT - sum(self._widths)) > 0:
            self._widths.append(short)

    def fill(
        self, top: Sequence[tuple[str, bool]], footer: str, *, top_on_each_page: bool = False
    ) -> None:
        """`top` are the paragraphs above the table, each with whether it is bold."""
        page, table = self._page, self._table
        for column, width in enumerate(self._widths):
            page.set_column(column, column, width)
        for text, bold in top:
            self._paragraph(text, bold)
        self._row += 1
        repeated = 0 if top_on_each_page else self._row
        self._headings()
        page.repeat_rows(repeated, self._row - 1)
        self._body()
        self._row += 1
        for note in table.notes:
            self._paragraph(note)
        page.set_landscape()
        page.fit_to_pages(1, 0)
        page.set_margins(0.4, 0.4, 0.5, 0.7)
        page.set_footer(f"&L{footer}&R&A, page &P of &N")

    def _paragraph(self, text: str, bold: bool = False) -> None:
        row, format = self._row, self._format(text_wrap=True, valign="top", bold=bold)
        self._page.merge_range(row, 0, row, len(self._widths) - 1, "", format)
        _write(self._page, self._row, 0, text, format)
        self._end_row([text], [sum(self._widths)])

    def _end_row(self, cells: Sequence[Cell], widths: Sequence[int]) -> None:
        """Not every spreadsheet program makes a row as tall as its text."""
        lines = (
            len(textwrap.wrap(cell, width - 1 - width // 8))
            for cell, width in zip(cells, widths, strict=False)
            if isinstance(cell, str) and len(cell) >= width - width // 8
        )
        self._page.set_row(self._row, min(_LINE_HEIGHT * max(lines, default=1) + 1, _TALLEST_ROW))
        self._row += 1

    def _headings(self) -> None:
        fields = self._table.fields
        format = self._format(
            **_RULED, bold=True, text_wrap=True, align="center", bg_color="#EEEEEE"
        )
        numbers: list[Cell] = [f"({number})" for number in range(1, len(fields) + 1)]
        headings: list[Cell] = [field.heading for field in fields]
        for cells in (numbers, headings) if self._table.numbered else (headings,):
            for column, cell in enumerate(cells):
                _write(self._page, self._row, column, cell, format)
            self._end_row(cells, self._widths)
        self._page.freeze_panes(self._row, 0)

    def _body(self) -> None:
        fields = self._table.fields

        @cache
        def format_of(column: int, style: Style, is_text: bool, bold: bool) -> Any:
            field = fields[column]
            return self._format(
                **_RULED,
                bold=bold,
                **(_MARKED if style.mark else {}),
                text_wrap=is_text,
                align="left" if (is_text and not field.figures) or field.prose else "right",
                num_format="General" if is_text else _number_format(style),
            )

        for row, cells in enumerate(zip(*(field.cells for field in fields), strict=True)):
            bold = row in self._table.stressed
            for column, cell in enumerate(cells):
                format = format_of(column, fields[column].style(row), isinstance(cell, str), bold)
                _write(self._page, self._row, column, cell, format)
            self._end_row(cells, self._widths)


def _write(page: Any, row: int, column: int, cell: Cell, format: Any) -> None:
    if is_blank(cell) or cell == "":
        failed = page.write_blank(row, column, None, format)
    elif not isinstance(cell, str):
        failed = page.write_number(row, column, cell, format)
    elif cell.startswith("<r>"):
        # xlsxwriter would copy this into the file as markup, were it written in one piece.
        failed = page.write_rich_string(row, column, cell[0], cell[1], cell[2:], format)
    else:
        failed = page.write_string(row, column, cell, format)
    if failed:
        message = f"{str(cell)[:40]!r} starts a text too long for a worksheet's cell; ask for CSV"
        raise Refused(message, "format", "too_large")


def _width(field: Field) -> int:
    longest = max(map(len, [*field.heading.split(), *field.texts()]))
    # Capitals are wider than the digits by which a column is measured.
    room = longest + (3 if field.is_text and not field.is_empty else 1)
    return min(max(room, _NARROWEST_COLUMN), _WIDEST_COLUMN)


def _number_format(style: Style) -> str:
    if style.decimals is None:
        return "General"
    whole = "0\\+" + "0" * style.after_plus if style.after_plus else "0"
    mark = f'"{style.mark}"' if style.mark else ""
    return f"{mark}{whole}.{'0' * style.decimals}".removesuffix(".")
