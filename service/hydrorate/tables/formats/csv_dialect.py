"""How a delimited file is written, and its records.

Each has its `text`, and a list of `cells` as they were written, in quotes only if it is `quoted`.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain, pairwise

import polars as pl

from hydrorate.errors import Unreadable
from hydrorate.tables.encoding import TextFile
from hydrorate.tables.verbatim import lines_of

_DOS_END = "\x1a"
_IN_QUOTES = r'^ *"([^"]|"")*"\s*$'
# A cell may be a long polygon. The limit still stops an open quotation from swallowing a file.
_LONGEST_QUOTATION = 2**24


@dataclass(frozen=True)
class Dialect:
    separator: str = ","
    line_end: str = "\n"

    def records(self, source: TextFile, size: int) -> Iterator[pl.DataFrame]:
        """`size` characters at a time, with `row` numbers."""
        first, unclosed = 1, ""
        with source.open() as file:
            pieces = iter(lambda: (file.read(size) + file.readline()).removesuffix(_DOS_END), "")
            for piece, following in pairwise(chain(pieces, [""])):
                if quoted := '"' in (text := unclosed + piece):
                    texts, unclosed = self._closed_records(text)
                    if unclosed and not following:
                        # Closed here, it fails `check_closed` by its line break and its tail.
                        texts.append(pl.Series([unclosed + '"?']))
                    cells = self._cells(texts)
                else:
                    if "\r" in text:
                        text = text.replace("\r\n", "\n").replace("\r", "\n")
                    texts = lines_of(text.removesuffix("\n"))
                    cells = texts.str.split(self.separator)
                if len(texts):
                    frame = pl.DataFrame({"text": texts, "cells": cells, "quoted": quoted})
                    yield frame.with_row_index("row", first)
                first += len(texts)
                if len(unclosed) > _LONGEST_QUOTATION:
                    raise Unreadable(f"row {first} is too long; is a quotation mark left open?")

    @property
    def _cell(self) -> str:
        """A quotation begins only where a cell does, so 6" is plain text. It may never end."""
        plain = f"[^\\r\\n{pl.escape_regex(self.separator)}]*"
        padding = "" if self.separator == " " else " *"
        return f'(?:{padding}"(?:[^"]|"")*(?:"{plain}|$)|{plain})'

    def _closed_records(self, text: str) -> tuple[pl.Series, str]:
        """The records, and the text from the start of one whose quotation is still open."""
        record = f"{self._cell}(?:{pl.escape_regex(self.separator)}{self._cell})*(?:\\r\\n?|\\n|$)"
        # One more record, of one letter, stands alone only if the one before it has ended.
        ending = "x" if text.endswith(("\r", "\n")) else "\nx"
        found = pl.Series([text + ending]).str.extract_all(record).item()
        return found[:-1].str.strip_chars_end("\r\n"), found[-1][:-1]

    def _cells(self, texts: pl.Series) -> pl.Series:
        pattern = self._cell + pl.escape_regex(self.separator)
        ended = (texts + self.separator).str.extract_all(pattern)
        return ended.list.eval(pl.element().str.strip_suffix(self.separator))

    def filled(self, texts: pl.Series) -> pl.Series:
        return texts.str.contains(f'[^\\s"{pl.escape_regex(self.separator)}]')

    def quoted(self, texts: pl.Series) -> pl.Series:
        needy = texts.str.contains(f'["\\r\\n{pl.escape_regex(self.separator)}]')
        if not needy.any():
            return texts
        return ('"' + texts.str.replace_all('"', '""', literal=True) + '"').zip_with(needy, texts)


def unquoted(cells: pl.Series) -> pl.Series:
    """A cell such as `"Old" Main St` stays as it is."""
    in_quotes = cells.str.contains(_IN_QUOTES)
    if not in_quotes.any():
        return cells
    inner = cells.str.strip_chars().str.strip_prefix('"').str.strip_suffix('"')
    return inner.str.replace_all('""', '"', literal=True).zip_with(in_quotes, cells)


def check_closed(records: pl.DataFrame) -> None:
    """A stray quotation mark may be closed by an inch mark below, hiding the rows between."""
    if records["quoted"].any():
        tall, cell = records.filter(records["text"].str.contains(r"[\r\n]")), pl.element().str
        stray = tall["cells"].list.eval(cell.contains(r"[\r\n]") & ~cell.contains(_IN_QUOTES))
        for row in tall["row"].filter(stray.list.any()):
            raise Unreadable(f"a quotation mark in row {row} is never closed")


def candidates(start: str) -> list[Dialect]:
    """The dialects that a file beginning so could be in. Excel obeys a first line of `sep=;`."""
    line_end = re.search(r"\r\n|\n|\r", start)
    declared = re.match(r'"?sep=([\t !#-~])"?[\r\n]', start, re.IGNORECASE)
    separators = declared[1] if declared else [mark for mark in ",;\t|" if mark in start] or ","
    return [Dialect(separator, line_end[0] if line_end else "\n") for separator in separators]
