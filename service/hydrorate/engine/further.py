"""A further table's rows, checked as a calculation's are."""

import numpy as np

from hydrorate.engine.cases import Cases
from hydrorate.engine.declaration import NamedTable
from hydrorate.engine.evaluation import checked_cases
from hydrorate.engine.jobs import InputTable
from hydrorate.engine.options import Options
from hydrorate.errors import Refused
from hydrorate.models.registry import Registry


def rows_of(table: NamedTable, options: Options, registry: Registry) -> Cases:
    """In SI, and none if the table was not given. A bad row refuses the request."""
    assert table.rows
    read: InputTable | None = options[table]
    columns = (
        read.columns if read else {name: it.column([]) for name, it in table.rows.inputs.items()}
    )
    rows = checked_cases(table.rows, columns, options, registry, read.faults if read else ())
    check_none_refused(table, rows)
    return rows


def check_none_refused(table: NamedTable, rows: Cases) -> None:
    for row in np.flatnonzero(rows.verdicts.refused).tolist():
        refusal, number = rows.verdicts.refusal(row), rows.options[table].row_numbers[row]
        raise Refused(f"{table.name}, row {number}: {refusal}", table.name, refusal.code)
