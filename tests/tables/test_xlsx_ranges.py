"""Excel Tables, filters and hidden columns follow the results."""

import io
import re
import subprocess
import zipfile

import openpyxl
import pytest
import xlsxwriter
from openpyxl.utils import get_column_letter
from openpyxl.worksheet.filters import SortCondition, SortState

from hydrorate.errors import Refused
from support import CALCULATIONS

HEADER = ["SL", "Sx", "n", "Q"]
FLOWS = [0.02, 0.03, 0.01]
RESULTS = list(CALCULATIONS["/curb-inlet/length"].result_names)
LAST = get_column_letter(len(HEADER) + len(RESULTS))

# Sorts each of the workbook's own ranges by flow, as its filter's button does.
MACRO = """<script:module xmlns:script="http://openoffice.org/2000/script" script:name="Module1">
Sub Sort(source, target)
  On Error GoTo Done
  Dim key(0) As New com.sun.star.table.TableSortField
  Dim hidden(0) As New com.sun.star.beans.PropertyValue
  Dim saving(0) As New com.sun.star.beans.PropertyValue
  Dim order(1) As New com.sun.star.beans.PropertyValue
  hidden(0).Name = "Hidden" : hidden(0).Value = True
  saving(0).Name = "FilterName" : saving(0).Value = "Calc MS Excel 2007 XML"
  key(0).Field = 3 : key(0).IsAscending = True
  order(0).Name = "SortFields" : order(0).Value = key()
  order(1).Name = "ContainsHeader" : order(1).Value = True
  book = StarDesktop.loadComponentFromURL(source, "_blank", 0, hidden())
  book.DatabaseRanges.getByName("Table1").ReferredCells.sort(order())
  book.getPropertyValue("UnnamedDatabaseRanges").getByTable(1).ReferredCells.sort(order())
  book.storeToURL(target, saving())
Done:
  book.close(True)
End Sub
</script:module>"""


def workbook(*fills):
    """A sheet for each of `fills`, with a title, the header in row 2, and three inlets."""
    with xlsxwriter.Workbook(content := io.BytesIO()) as book:
        for fill in fills:
            sheet = book.add_worksheet()
            sheet.write("A1", "Main Street")
            sheet.write_row("A2", HEADER)
            for row, flow in enumerate(FLOWS, 2):
                sheet.write_row(row, 0, [0.01, 0.04, 0.013, flow])
            fill(sheet)
    return content.getvalue()


def table(sheet, cells="A2:D5", **options):
    sheet.add_table(cells, {"columns": [{"header": name} for name in HEADER], **options})


def filtered(sheet):
    sheet.autofilter("A2:D5")


def opened(content):
    return openpyxl.load_workbook(io.BytesIO(content))


def part(content, name):
    return zipfile.ZipFile(io.BytesIO(content)).read(name).decode()


def inserted(after, xml):
    """The plain workbook, with `xml` after what that pattern matches."""
    source = zipfile.ZipFile(io.BytesIO(workbook(lambda _: None)))
    with zipfile.ZipFile(content := io.BytesIO(), "w") as book:
        for name in source.namelist():
            book.writestr(name, re.sub(after, rf"\g<0>{xml}", source.read(name).decode()))
    return content.getvalue()


def resaved(content, edit):
    edit((book := opened(content)).active)
    book.save(saved := io.BytesIO())
    return saved.getvalue()


def test_sorting_in_libreoffice_keeps_results_with_their_rows(answer, hec22, libreoffice, tmp_path):
    source, target = tmp_path / "answered.xlsx", tmp_path / "sorted.xlsx"
    first = answer(workbook(table, filtered), sheet="Sheet1")
    source.write_bytes(answer(first.path, sheet="Sheet2").content)
    command = [libreoffice, f"-env:UserInstallation={(tmp_path / 'own').as_uri()}", "--headless"]
    subprocess.run([*command, "--terminate_after_init"], check=True, timeout=60)
    (tmp_path / "own/user/basic/Standard/Module1.xba").write_text(MACRO)
    call = f'macro:///Standard.Module1.Sort("{source.as_uri()}","{target.as_uri()}")'
    subprocess.run([*command, call], check=True, timeout=60)
    assert [
        [row[3:5] for row in list(sheet.values)[2:]] for sheet in openpyxl.load_workbook(target)
    ] == [[(flow, hec22(flow=flow)) for flow in sorted(FLOWS)]] * 2


def test_a_table_grows_once(answer):
    once = answer(workbook(table)).content
    for content in (once, answer(once).content):
        grown = opened(content).active.tables["Table1"]
        assert grown.ref == grown.autoFilter.ref == f"A2:{LAST}5"
        assert grown.column_names == HEADER + RESULTS
        assert len({column.id for column in grown.tableColumns}) == len(HEADER + RESULTS)
        assert f'count="{len(HEADER + RESULTS)}"' in part(content, "xl/tables/table1.xml")


def test_a_tables_totals_are_not_a_case(answer):
    def fill(sheet):
        table(sheet, "A2:D6", total_row=True)
        sheet.write_row("A6", [0.01, 0.04, 0.013, 0.06])

    answered = answer(workbook(fill))
    sheet = opened(answered.content).active
    grown = sheet.tables["Table1"]
    assert (grown.ref, grown.autoFilter.ref) == (f"A2:{LAST}6", f"A2:{LAST}5")
    assert sum(answered.summary.counts.values()) == len(FLOWS)
    assert (sheet["D6"].value, sheet["E6"].value) == (0.06, None)


def test_a_table_without_a_header_row_grows(answer):
    content = workbook(lambda sheet: table(sheet, "A3:D5", header_row=False))
    assert opened(answer(content).content).active.tables["Table1"].ref == f"A3:{LAST}5"


def test_earlier_results_outside_a_table_are_taken_in(answer):
    def add_table(sheet):
        sheet.add_table(openpyxl.worksheet.table.Table(displayName="Inlets", ref="A2:D5"))

    content = resaved(answer(workbook(lambda _: None)).content, add_table)
    grown = opened(answer(content).content).active.tables["Inlets"]
    assert (grown.ref, grown.column_names) == (f"A2:{LAST}5", HEADER + RESULTS)


def test_only_the_answered_sheets_filter_and_its_name_grow(answer):
    content = answer(workbook(filtered, filtered), sheet="Sheet2").content
    assert [sheet.auto_filter.ref for sheet in opened(content)] == ["A2:D5", f"A2:{LAST}5"]
    names = part(content, "xl/workbook.xml")
    assert ">Sheet1!$A$2:$D$5<" in names
    assert f">Sheet2!$A$2:${LAST}$5<" in names


@pytest.mark.parametrize(("cells", "grown"), [("A:D", f"A1:{LAST}1048576"), ("2:5", "2:5")])
def test_a_filter_on_whole_columns_or_rows(answer, cells, grown):
    content = workbook(lambda sheet: setattr(sheet, "autofilter_ref", cells))
    assert f'<autoFilter ref="{grown}"' in part(answer(content).content, "xl/worksheets/sheet1.xml")


@pytest.mark.parametrize(
    ("fill", "owner", "name"),
    [
        (filtered, lambda sheet: sheet.auto_filter, "xl/worksheets/sheet1.xml"),
        (table, lambda sheet: sheet.tables["Table1"], "xl/tables/table1.xml"),
    ],
)
def test_a_saved_sort_grows_but_keeps_its_key(answer, fill, owner, name):
    def sort(sheet):
        owner(sheet).sortState = SortState(ref="A3:D5", sortCondition=[SortCondition(ref="D3:D5")])

    xml = part(answer(resaved(workbook(fill), sort)).content, name)
    assert f'<sortState ref="A3:{LAST}5"><sortCondition ref="D3:D5"/>' in xml


def test_a_saved_sort_without_a_filter_grows_unless_it_sorts_columns(answer):
    for across, last in [("0", LAST), ("1", "D")]:
        sort = f'<sortState columnSort="{across}" ref="A3:{{}}5"/>'
        content = inserted("</sheetData>", sort.format("D"))
        xml = part(answer(content).content, "xl/worksheets/sheet1.xml")
        assert sort.format(last) in xml


@pytest.mark.parametrize("fill", [table, filtered])
@pytest.mark.parametrize(
    "note", [lambda sheet: sheet.write("F6", "by JB"), lambda sheet: sheet.merge_range("A6:F6", "")]
)
def test_a_note_below_the_sorted_rows_is_no_obstacle(answer, hec22, fill, note):
    once = answer(workbook(lambda sheet: (fill(sheet), note(sheet)))).content
    for content in (once, answer(once).content):
        sheet = opened(content).active
        grown = sheet.tables.get("Table1") or sheet.auto_filter
        assert grown.ref == f"A2:{get_column_letter(6 + len(RESULTS))}5"
        assert sheet["G3"].value == hec22(flow=FLOWS[0])
        if fill is table:
            # Excel repairs a Table whose names are not those in its header cells.
            assert grown.column_names == [cell.value for cell in sheet[2]]
        else:
            assert sheet["E2"].value is None


def test_a_filter_takes_in_a_column_headed_by_a_number(answer):
    content = workbook(lambda sheet: (filtered(sheet), sheet.write_column("E2", [2024, 1, 2, 3])))
    sheet = opened(answer(content).content).active
    assert (sheet["E2"].value, sheet["F2"].value) == (2024, "length")
    assert sheet.auto_filter.ref == f"A2:{get_column_letter(5 + len(RESULTS))}5"


@pytest.mark.parametrize(
    ("row", "cells", "free"),
    [
        (2, '<c r="E2" t="str"><f>""</f><v></v></c>', "F"),
        (3, '<c r="E3" t="str"><f>IF(D3=1,"CHECK","")</f><v></v></c>', "F"),
        (5, '<c r="F5" t="str"><f t="shared" si="0"/><v/></c>', "G"),
        (3, '<c r="E3" t="str"><f t="array" ref="E3:F3">""</f><v/></c><c t="str"><v/></c>', "G"),
    ],
)
def test_formulas_that_show_nothing_are_not_overwritten(answer, hec22, row, cells, free):
    answered = answer(inserted(f'<row r="{row}".*?(?=</row>)', cells)).content
    assert cells in part(answered, "xl/worksheets/sheet1.xml")
    assert opened(answered).active[f"{free}3"].value == hec22(flow=FLOWS[0])


@pytest.mark.parametrize("fill", [table, filtered])
def test_notes_beside_a_table_are_not_drawn_into_its_sorts(answer, fill):
    content = workbook(lambda sheet: (fill(sheet), sheet.write("F5", "design storm")))
    with pytest.raises(Refused, match="cell F5 stands beside"):
        answer(content)
    assert answer(content, "json").summary.counts["ok"] == len(FLOWS)


@pytest.mark.parametrize(
    ("beside", "cause"),
    [
        (lambda sheet: sheet.add_table("E2:E4"), "another Table or a merge"),
        (lambda sheet: (sheet.write("E2", "a"), sheet.merge_range("E3:E4", "b")), "or a merge"),
        (lambda sheet: sheet.write_row("E2", ["note", "Note"]), "repeated"),
        (lambda sheet: sheet.write("E2", 2024), "cell E2 stands beside"),
        (lambda sheet: table(sheet, "A7:D8"), "row 7 does not start at the header"),
    ],
)
def test_a_table_that_cannot_grow_is_refused(answer, beside, cause):
    with pytest.raises(Refused, match=cause):
        answer(workbook(lambda sheet: (table(sheet), beside(sheet))))


def test_a_table_fed_by_a_query_is_refused(answer):
    def link(sheet):
        sheet.tables["Table1"].tableType = "queryTable"

    with pytest.raises(Refused, match="linked to outside data"):
        answer(resaved(workbook(table), link))


@pytest.mark.parametrize("hide", [(20, None, {"hidden": True, "level": 1}), (0,)])
def test_results_are_shown_and_other_columns_stay_hidden(answer, hide):
    content = answer(workbook(lambda sheet: sheet.set_column("D:XFD", *hide))).content
    groups = opened(content).active.column_dimensions.values()
    last = len(HEADER + RESULTS)
    assert [(it.min, it.max, it.hidden or it.width == 0) for it in groups] == [
        *((4, 4, True), (5, last, False), (last + 1, 16_384, True))
    ]
