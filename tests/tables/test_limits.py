"""Files that are too large, damaged or of another kind fail with our own errors."""

import contextlib
import io
import random
import re
import zipfile

import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from hydrorate.errors import Refused, TooLarge, Unreadable
from hydrorate.tables.batch import write_frame
from hydrorate.tables.request import FORMATS, Limits

SERVED = [name for name in FORMATS if name != "shp"]  # Which needs geometry
FRAME = pl.DataFrame({"id": list("abc"), "SL": [0.01] * 3, "Sx": [0.04] * 3, "Q": [0.01] * 3})
LONG_LIST = pa.table({"list": [[0] * 2**18], "SL": [0.01], "Sx": [0.04], "Q": [0.01]})
MEGABYTE = Limits(max_bytes=2**20)


@pytest.mark.parametrize("format", SERVED)
def test_the_limits_are_inclusive(answer, tmp_path, format):
    source = tmp_path / "in"
    write_frame(FRAME, source, format)
    assert answer(source, limits=Limits(max_rows=3)).summary.counts["ok"] == 3
    with pytest.raises(TooLarge, match="over 2 rows"):
        answer(source, limits=Limits(max_rows=2))
    with pytest.raises(TooLarge, match="the file is over"):
        answer(source, limits=Limits(max_bytes=source.stat().st_size - 1))


def repeated_text():
    text = pa.DictionaryArray.from_arrays([0] * 5_000, ["x" * 100_000])
    return pa.table({"note": text} | {name: [0.01] * 5_000 for name in ("SL", "Sx", "Q")})


def zipped(_, sink):
    with zipfile.ZipFile(sink, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("_rels/.rels", bytes(2**22))


def arrow(table, sink):
    options = pa.ipc.IpcWriteOptions(compression="zstd")
    with pa.ipc.new_file(sink, table.schema, options=options) as writer:
        writer.write(table)


def parquet(table, sink):
    pq.write_table(table, sink, store_schema=False)


@pytest.mark.parametrize(
    ("table", "write"),
    [
        (None, zipped),
        (repeated_text(), parquet),
        (repeated_text(), arrow),
        (LONG_LIST, parquet),
        (LONG_LIST, arrow),
    ],
)
def test_unpacked_size_counts(answer, table, write):
    sink = io.BytesIO()
    write(table, sink)
    with pytest.raises(TooLarge, match="once unpacked"):
        answer(sink.getvalue(), limits=MEGABYTE)


def test_many_small_items_are_counted_but_commas_inside_them_are_not(answer):
    with pytest.raises(TooLarge, match="rows"):
        answer("[" + "0," * 5_000_000 + "0]", limits=Limits(max_rows=1000))
    row = '{"SL":0.01,"Sx":0.04,"Q":0.01,"a":[1,2],"b":"' + '\\\\\\",],' * 1_300 + '"}'
    answered = answer(f"[{','.join([row] * 1000)}]", limits=Limits(max_rows=1000))
    assert answered.summary.counts["ok"] == 1000


def test_a_new_key_in_every_row_is_too_wide(answer):
    with pytest.raises(TooLarge):
        answer("[" + ",".join(f'{{"k{row}":1}}' for row in range(20_000)) + "]")
    with pytest.raises(TooLarge, match="columns"):
        answer("SL,Sx,Q" + "," * 20_000)


@pytest.mark.parametrize("title", ["", "Elm Street\n"])
def test_a_csv_may_be_as_wide_as_a_worksheet(answer, title):
    def table(columns):
        return f"{title}SL,Sx,Q{',' * (columns - 3)}\n0.01,0.04,0.01\n"

    assert answer(table(16_384)).summary.counts["ok"] == 1
    for columns in (16_385, 1_000_000):
        with pytest.raises(TooLarge, match="over 16,384 columns"):
            answer(table(columns))


@pytest.mark.parametrize(
    ("content", "complaint"),
    [
        (b"", "empty"),
        (b" \r\n", "empty"),
        (b"\xd0\xcf\x11\xe0\xa1\xb1", "old .xls"),
        (b"\x1f\x8b\x08", "gzip"),
        (b"<?xml version='1.0'?><a/>", "XML"),
        (b"SQLite format 3\0", "not a database"),
        (b"\0\0\x27\x0a", "zip it with"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", "not text"),
        (b"PAR1 and no more", "cannot be read"),
    ],
)
def test_other_files_are_named(answer, content, complaint):
    with pytest.raises(Unreadable, match=complaint):
        answer(content)


@pytest.mark.parametrize("bug", [ValueError, KeyError])
@pytest.mark.parametrize("format", SERVED)
@pytest.mark.parametrize("to", [None, "parquet"])
def test_a_bug_is_not_blamed_on_the_file(answer, tmp_path, monkeypatch, bug, format, to):
    def broken(*_):
        raise bug("ours")

    write_frame(FRAME, tmp_path / "in", format)
    monkeypatch.setattr("hydrorate.tables.inputs.read_cells", broken)
    with pytest.raises(bug) as raised:
        answer(tmp_path / "in", to)
    assert type(raised.value) is bug


def undated(content):
    """The same bytes on every run, so that the same seed does the same damage."""
    if not content.startswith(b"PK"):
        return re.sub(rb"\d{4}-\d\d-\d\dT[\d:]{8}(\.\d{3})?", b"2020-01-01T00:00:00.000", content)
    copy = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(content)) as original, zipfile.ZipFile(copy, "w") as archive:
        for name in original.namelist():
            part = undated(original.read(name))
            archive.writestr(zipfile.ZipInfo(name), part, zipfile.ZIP_DEFLATED)
    return copy.getvalue()


def damaged(content, chance):
    content = bytearray(content)
    for _ in range(chance.randint(1, 3)):
        at = chance.randrange(len(content))
        content[at : at + chance.choice([1, 1, 1, 1, 0, 9])] = chance.choice(
            [chance.randbytes(1), bytes([chance.choice(content)])]
        )
    return bytes(content)


def damaged_inside(content, chance):
    copy = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(content)) as original, zipfile.ZipFile(copy, "w") as archive:
        victim = chance.choice([*original.namelist(), *["xl/worksheets/sheet1.xml"] * 20])
        for name in original.namelist():
            part = original.read(name)
            archive.writestr(name, damaged(part, chance) if name == victim else part)
    return copy.getvalue()


@pytest.mark.parametrize(
    ("format", "damage"), [*((name, damaged) for name in SERVED), ("xlsx", damaged_inside)]
)
def test_damage_raises_only_our_own_errors(answer, tmp_path, format, damage):
    write_frame(FRAME, tmp_path / "in", format)
    content, chance = undated((tmp_path / "in").read_bytes()), random.Random(1)
    for _ in range(60):
        with contextlib.suppress(Refused, TooLarge, Unreadable):
            answer(damage(content, chance), chance.choice([None, *SERVED]))
