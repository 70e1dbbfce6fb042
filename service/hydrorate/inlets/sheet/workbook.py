"""The sheet as a workbook, with a worksheet for each table."""

import io

from hydrorate.inlets.design import Design
from hydrorate.inlets.sheet.content import Sheet
from hydrorate.tables.printed.worksheet import Worksheet, new_workbook

_TO_SIGN = f"     Signed: {'_' * 30}     Date: {'_' * 14}"


def write(design: Design) -> bytes:
    sheet = Sheet(design)
    with new_workbook(file := io.BytesIO(), sheet.title) as book:
        for table in sheet.tables:
            top = [(f"{sheet.title}: {table.title}", True), (sheet.origin, False)]
            top[:0] = [(sheet.project, True)] * bool(sheet.project)
            if table is sheet.tables[0]:
                top += [(f"{role}: {it}{_TO_SIGN}", False) for role, it in sheet.signers.items()]
                top += [(it, False) for it in sheet.rainfall]
                top.append((sheet.findings, True))
            Worksheet(book, table).fill(top, sheet.origin)
    return file.getvalue()
