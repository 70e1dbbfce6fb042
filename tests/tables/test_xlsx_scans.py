"""Rows that are only split apart give the same cells as the XML parser finds in them."""

import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from hydrorate.tables.formats.xlsx import plain_rows
from hydrorate.tables.formats.xlsx.parsing import Scan

TEXTS = st.lists(
    st.sampled_from(["1.5", "é", " ", "\n", '"', ">", ' t="s"', "&amp;", "&lt;c r=&quot;", "lt;"]),
    max_size=3,
).map("".join)


def around(*forms):
    return st.builds(str.format, st.sampled_from(forms), TEXTS)


CELLS = st.builds(
    '<c r="AB12"{}{}'.format,
    st.sampled_from(["", ' s="3"', ' t="s"', ' s="3" t="str"', ' t="e" vm="1"', ' cm="1"']),
    st.just("/>")
    | st.builds(
        ">{}{}</c>".format,
        around("", "<f>{}</f>", '<f t="shared" si="0"/>', '<f t="array" ref="A1:A2">{}</f>'),
        around(
            "", "<v/>", "<v>{}</v>", "<is><t>{}</t></is>", '<is><t xml:space="preserve">{}</t></is>'
        ),
    ),
)
ROWS = st.builds(
    '<row r="{}"{}{}'.format,
    st.integers(1, 2**20),
    st.sampled_from(["", ' spans="1:4" x14ac:dyDescent="0.25"']),
    st.just("/>") | st.lists(CELLS, max_size=3).map(lambda it: f">{''.join(it)}</row>"),
)


def sheet(rows):
    return f"<worksheet><a>é</a><sheetData>{rows}</sheetData></worksheet>".encode()


def cells_of(scan):
    """Without the rows that have no cells, or the value that a row's end carries over."""
    is_end = pl.col("t").eq_missing("end")
    cells = pl.concat(scan).filter(~(is_end & is_end.shift(fill_value=True)))
    return cells.with_columns(pl.when(~is_end).then("value")).rows(), scan.span


@given(rows=st.lists(ROWS, min_size=1, max_size=4), piece=st.sampled_from([1, 2**22]))
def test_plain_rows_are_split_as_the_parser_would(rows, piece):
    xml = sheet("".join(rows))
    parsed = cells_of(Scan(xml, "sheetData"))
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(plain_rows, "_PIECE_BYTES", piece)
        patch.delattr(Scan, "__iter__")
        assert cells_of(plain_rows.SheetScan(xml)) == parsed


@pytest.mark.parametrize(
    ("cell", "read"),
    [
        ('<c t="s" s="1" r="A1"><v>1</v></c>', ("s", "1", "1")),
        ('<c r="A1" t="s" s="1"><v>1</v></c>', ("s", "1", "1")),
        ('<c r="A1"><v>&#49;0</v></c>', (None, None, "10")),
        ('<c r="A1"><v>a\r\nb</v></c>', (None, None, "a\nb")),
        ('<c r="A1"><is><r><t>1</t></r><r><t>0</t></r></is></c>', (None, None, "10")),
    ],
)
def test_one_other_cell_leaves_the_sheet_to_the_parser(monkeypatch, cell, read):
    monkeypatch.setattr(plain_rows, "_PIECE_BYTES", 1)
    xml = sheet(f'<row r="1"><c r="A1"><v>1</v></c></row><row r="2">{cell}</row>')
    assert pl.concat(plain_rows.SheetScan(xml)).select("t", "s", "value").row(2) == read
