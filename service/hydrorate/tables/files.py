"""Find a file's format from its content, and the code that reads or writes that format."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from hydrorate.tables.encoding import BOM, as_text_file
from hydrorate.tables.formats import csv, json, json_text
from hydrorate.tables.table import Reading, Table, Writer


def open_table(source: Path, reading: Reading) -> Table:
    reading.limits.check_bytes(source.stat().st_size, "the file")
    text = as_text_file(source)
    with text.open() as file:
        start = file.read(4096).removeprefix(BOM).lstrip()
    if start.startswith(("[", "{")):
        content = json_text.load(text)
        if start.startswith("["):
            return json.RowsTable(content, reading.limits)
        return json.ColumnsTable(json_text.members(content, reading.limits), reading.limits)
    return csv.CsvTable(text, reading)


def writer_of(format: str) -> Writer:
    return {"csv": csv.write, "json": json.write}[format]


@contextmanager
def blaming_the_file(name: str | None) -> Iterator[None]:
    yield
