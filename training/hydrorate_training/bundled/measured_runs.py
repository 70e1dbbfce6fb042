"""The measured curb runs, in the form that the service shows them."""

from pydantic import TypeAdapter

from hydrorate.models.measured_runs import MeasuredRun
from hydrorate_training.curb_gp import SUSPECT_RUNS
from hydrorate_training.datasets import curb_runs


def content() -> bytes:
    runs = curb_runs()
    records = [
        MeasuredRun(
            run=number,
            length=runs.length[row],
            suspect=number in SUSPECT_RUNS,
            **{name: column[row] for name, column in runs.columns.items()},
        )
        for row, number in enumerate(runs.number.tolist())
    ]
    return TypeAdapter(list[MeasuredRun]).dump_json(records, indent=1) + b"\n"
