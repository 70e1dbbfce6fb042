"""How a delimited file is written, and its division into records and cells.

An answer repeats each record exactly as it came, and `12" pipe` or a row of the wrong length must
cost at most its own row. CSV readers give neither the records' text nor that leniency, so the
grammar is here, as patterns that polars runs.
"""

import re
from dataclasses import dataclass
from functools import cached_property

import polars as pl

SEPARATORS = ",;\t|"

_INSIDE_QUOTES = '(?:[^"]|"")*'


@dataclass(frozen=True)
class Dialect:
    separator: str = ","
    line_end: str = "\n"

    @cached_property
    def _mark(self) -> str:
        return f"\\x{ord(self.separator):02x}"

    @cached_property
    def _cell(self) -> str:
        return f'(?: *"{_INSIDE_QUOTES}" *|[^{self._mark}\\r\\n]*)'

    def records(self, text: str) -> pl.Series:
        """Whole lines as records, and last an unfinished one, which is most often empty."""
        if '"' not in text:
            whole = pl.Series([text])
            if "\r" not in text:
                return whole.str.split("\n").explode()
            if not whole.str.contains(r"\r([^\n]|\z)").item():
                return whole.str.split("\n").explode().str.strip_suffix("\r")
        unfinished = f' *"{_INSIDE_QUOTES}\\z'
        cell = f"(?:{unfinished}|{self._cell})"
        record = f"{cell}(?:{self._mark}{cell})*(?:\\r\\n|\\n|\\r|\\z)"
        found = pl.Series([text + "\0"]).str.extract_all(record).explode()
        complete = found.head(-1).str.strip_suffix("\n").str.strip_suffix("\r")
        return complete.append(found.tail(1).str.strip_suffix("\0"))

    def split(self, records: pl.Series) -> pl.Series:
        """Each record as a list of cells, still in their quotes."""
        hidden = f'(?:^|{self._mark}) *"(?:[^"{self._mark}]|"")*{self._mark}'
        if not records.str.contains(hidden).any():
            return records.str.split(self.separator)
        cells = (records + self.separator).str.extract_all(self._cell + self._mark)
        return cells.list.eval(pl.element().str.strip_suffix(self.separator))

    def rows(self, records: pl.Series) -> list[list[str]]:
        cells = self.split(records)
        rows: list[list[str]] = cells.list.eval(unquoted(pl.element())).to_list()
        return rows

    def filled(self, records: pl.Series) -> pl.Series:
        return records.str.contains(f'[^\\s"{self._mark}]')

    def quoted(self, texts: pl.Series) -> pl.Series:
        if len(texts) > 1 and texts.eq_missing(texts.head(1)).all():
            return self.quoted(texts.head(1)).new_from_index(0, len(texts))
        needy = texts.str.contains(f'["\\r\\n{self._mark}]')
        if not needy.any():
            return texts
        return ('"' + texts.str.replace_all('"', '""', literal=True) + '"').zip_with(needy, texts)


def unquoted(cells: pl.Expr) -> pl.Expr:
    bare = cells.str.strip_chars(" ").str.strip_prefix('"').str.strip_suffix('"')
    return (
        pl.when(cells.str.contains(f'^ *"{_INSIDE_QUOTES}" *$'))
        .then(bare.str.replace_all('""', '"', literal=True))
        .otherwise(cells)
    )


def candidates(sample: str) -> list[Dialect]:
    """The dialects that a file beginning so could be in. Excel obeys a first line of `sep=;`."""
    line_end = re.search(r"\r\n|\n|\r", sample)
    declared = re.match(r'"?sep=([\t -~])"?[\r\n]', sample, re.IGNORECASE)
    separators = declared[1] if declared else [mark for mark in SEPARATORS if mark in sample] or ","
    return [Dialect(separator, line_end[0] if line_end else "\n") for separator in separators]
