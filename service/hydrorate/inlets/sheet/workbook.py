"""The sheet as a workbook, with a worksheet for each table."""

import io

from hydrorate.inlets.design import Design
from hydrorate.inlets.sheet.content import sheet_of
from hydrorate.tables.printed.worksheet import Worksheet, new_workbook


def write(design: Design) -> bytes:
    sheet = sheet_of(design)
    with new_workbook(file := io.BytesIO(), sheet.title, sheet.day) as book:
        for table in sheet.tables:
            top = [(f"{sheet.title}: {table.title}", True), (sheet.origin, False)]
            top += [(" ".join(sheet.findings), True)] * (table is sheet.tables[0])
            Worksheet(book, table).fill(top, sheet.origin)
    return file.getvalue()
