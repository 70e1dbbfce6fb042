import io
import json
import re
import zipfile
from datetime import date, datetime

import openpyxl
import pyarrow as pa
import pytest
import xlsxwriter
from hypothesis import given
from hypothesis import strategies as st

from hydrorate.errors import Refused, TooLarge

HEADER = ["SL", "Sx", "Q", "n"]
CASE = [0.01, 0.04, 0.01, 0.013]
SHEET = "xl/worksheets/sheet1.xml"


def workbook(fill):
    content = io.BytesIO()
    with xlsxwriter.Workbook(content) as book:
        sheet = book.add_worksheet("Inlets")
        sheet.write_row(0, 0, HEADER)
        sheet.write_row(1, 0, CASE)
        fill(book, sheet)
    return content.getvalue()


def parts(content):
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def edited(content, edit):
    copy = io.BytesIO()
    with zipfile.ZipFile(copy, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, part in parts(content).items():
            archive.writestr(name, edit(part) if name == SHEET else part)
    return copy.getvalue()


def opened(answered, **options):
    return openpyxl.load_workbook(io.BytesIO(answered.content), **options)


def test_a_workbook_keeps_everything_and_gains_the_results(answer, hec22):
    content = io.BytesIO()
    with xlsxwriter.Workbook(content) as book:
        book.add_worksheet("Notes").write("A1", "Design storm")
        sheet, bold = book.add_worksheet("Inlets"), book.add_format({"bold": True})
        sheet.write("B1", "Main Street")
        sheet.write_row("B3", ["id", "built", *HEADER], bold)
        sheet.write_row("B5", ["007", None, *CASE])
        sheet.write_datetime("C5", date(2020, 3, 1), book.add_format({"num_format": "d-mmm-yy"}))
        sheet.write_formula("F5", "=1/100", None, 0.01)
        sheet.write_blank("I5", None, bold)
        chart = book.add_chart({"type": "line"})
        chart.add_series({"values": "=Inlets!$F$5:$F$5"})
        sheet.insert_chart("B9", chart)
    answered = answer(content.getvalue())
    before, after = parts(content.getvalue()), parts(answered.content)
    assert [name for name in before if before[name] != after[name]] == ["xl/worksheets/sheet2.xml"]
    sheet = opened(answered)["Inlets"]
    assert [cell.value for cell in sheet[5][1:8]] == [
        *("007", datetime(2020, 3, 1), 0.01, 0.04, "=1/100", 0.013, hec22())
    ]
    assert (sheet["H3"].value, sheet["G3"].font.bold) == ("length", True)
    assert opened(answered, data_only=True)["Inlets"]["F5"].value == 0.01
    assert answer(content.getvalue(), "json").column("built") == ["2020-03-01"]


def test_a_cell_shown_as_a_percentage_is_not_divided_again(answer, hec22):
    def fill(book, sheet):
        sheet.write("B1", "Cross slope (%)")
        sheet.write("B2", 0.04, book.add_format({"num_format": "0.0%"}))
        sheet.write_row("A3", CASE)
        sheet.write("B3", 4, book.add_format({"num_format": '0.0"%"'}))

    assert answer(workbook(fill), "json").column("length") == [hec22()] * 2


def test_errors_dates_truths_and_unsaved_formulas_are_not_blanks_or_numbers(answer):
    def fill(book, sheet):
        for row in range(2, 6):
            sheet.write_row(row, 0, CASE)
        sheet.write_formula("D2", "=1/0", None, "#DIV/0!")
        sheet.write("D3", True)
        sheet.write("D4", 45000, book.add_format({"num_format": 14}))
        sheet.write_formula("D5", "=D6", None, "")

    assert answer(workbook(fill), "json").column("message") == [
        *(f"manning_n is {it!r}, not a number" for it in ("#DIV/0!", "true", "2023-03-15", "=D6")),
        "",
    ]


def test_a_merged_cell_holds_for_each_of_its_rows(answer, hec22):
    def fill(book, sheet):
        for row in (2, 3):
            sheet.write_row(row, 0, CASE[:3])
        sheet.merge_range("D2:D3", 0.016)

    lengths = answer(workbook(fill), "json").column("length")
    assert lengths == [hec22(n=0.016), hec22(n=0.016), hec22(n=0.01)]


def test_two_likely_sheets_need_a_choice(answer, hec22):
    def fill(book, _):
        other = book.add_worksheet("West")
        other.write_row(0, 0, HEADER)
        other.write_row(1, 0, [0.02, *CASE[1:]])

    with pytest.raises(Refused, match="'Inlets', 'West' could each be"):
        answer(workbook(fill))
    with pytest.raises(Refused, match="no sheet 'East'"):
        answer(workbook(fill), sheet="East")
    assert answer(workbook(fill), "json", sheet="west").column("length") == [hec22(0.02)]


@pytest.mark.parametrize(
    "edit",
    [
        lambda xml: re.sub(rb' r="\w+"', b"", xml),
        lambda xml: re.sub(rb"<(/?)(?=\w)", rb"<\1x:", xml).replace(b"xmlns=", b"xmlns:x="),
        lambda xml: xml.replace(b"><", b">\n  <").replace(b'"', b"'"),
    ],
    ids=["no references", "prefixed tags", "indented"],
)
def test_other_programs_xml(answer, hec22, edit):
    answered = answer(edited(workbook(lambda *_: None), edit))
    assert [cell.value for cell in opened(answered).active[2][:5]] == [*CASE, hec22()]


def test_a_far_cell_takes_no_room(answer):
    low = workbook(lambda _, sheet: sheet.write("A1048576", "end"))
    assert answer(low).summary.first_error.startswith("row 1048576:")
    with pytest.raises(Refused, match="only 16,384 columns"):
        answer(workbook(lambda _, sheet: sheet.write("XFD1048576", "end")))


def test_one_long_string_cannot_be_repeated_without_bound(answer):
    content = workbook(lambda _, sheet: sheet.write_column("E2", ["x" * 32_000] * 9_000))
    with pytest.raises(TooLarge, match="once unpacked"):
        answer(content)


def test_a_new_workbook_has_numbers_and_text_but_never_formulas(answer, hec22):
    cells = ["=1+1", "007", "1.10", "12345678901234567890", "a<b&c"]
    table = f"=A1,b,c,d,e,SL,Sx,Q,n\n{','.join(cells)},0.01,0.04,0.01,0.013"
    sheet = opened(answer(table, "xlsx")).active
    assert [cell.value for cell in sheet[2][:10]] == [*cells, *CASE, hec22()]
    assert {sheet["A1"].data_type, sheet["A2"].data_type} == {"s"}


def test_dates_and_truths_keep_their_types_in_a_new_workbook(answer):
    own = {"day": date(2020, 3, 1), "seen": datetime(2020, 3, 1, 6, 30), "open": True}
    table = pa.Table.from_pylist([own | dict(zip(HEADER, CASE, strict=True))])
    sink = io.BytesIO()
    with pa.ipc.new_file(sink, table.schema) as writer:
        writer.write(table)
    sheet = opened(answer(sink.getvalue(), "xlsx")).active
    assert [cell.value for cell in sheet[2][:3]] == [datetime(2020, 3, 1), own["seen"], True]


@given(st.lists(st.text(min_size=1) | st.just("_x0041_ &lt; \x85"), min_size=1, max_size=4))
def test_any_text_survives_a_workbook(answer, notes):
    rows = [{"note": note, **dict(zip(HEADER, CASE, strict=True))} for note in notes]
    assert answer(answer(json.dumps(rows), "xlsx").content, "json").column("note") == notes


def test_results_start_beyond_a_merge(answer, hec22):
    content = workbook(lambda book, sheet: sheet.merge_range("D2:F2", CASE[3]))
    header, row = opened(answer(content)).active.values
    assert (header.index("length"), row[6]) == (6, hec22())


def test_decimal_commas_become_numbers(answer):
    _, row = opened(answer("x;SL;Sx;Q\n2,250;0,01;0,04;0,010\n", "xlsx")).active.values
    assert row[:4] == (2.25, 0.01, 0.04, 0.01)
