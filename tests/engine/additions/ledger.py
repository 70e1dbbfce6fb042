"""A made-up job with two tables in, two out, and no model."""

import polars as pl

from hydrorate.engine.declaration import Declaration, NamedTable, ResultTable
from hydrorate.engine.jobs import Job, Outcome
from hydrorate.engine.options import UNITS
from hydrorate.engine.quantities import Label, Quantity
from hydrorate.engine.units import LENGTH, NUMBER
from hydrorate.gates import GATES

CROP, COST = Label("crop", "What grows"), Quantity("cost", NUMBER, "What it comes to")


def rows(name, number, **more):
    example = {"crop": ["rice"], number.name: [1]}
    return Declaration(
        domain=GATES, name=name, summary=name, required=(CROP, number), example=example, **more
    )


PRICES = NamedTable(
    "prices", "For each metre", rows("prices", Quantity("price", NUMBER, "A price"), closed=True)
)
DELIVERIES = rows("ledger", Quantity("length", LENGTH, "Of a field"), options=(UNITS, PRICES))


def _run(task):
    costs = pl.DataFrame(task.table.columns["length"], ["length"]).with_columns(
        crop=pl.Series(task.table.columns["crop"].tolist())
    )
    prices = task.options[PRICES].columns
    price = pl.col("crop").replace_strict(prices["crop"].tolist(), prices["price"])
    costs = costs.select(cost=pl.col("length") * price)
    return Outcome(costs, tables={"total": costs.sum})


LEDGER = Job.over(
    NamedTable("deliveries", "A field in each row", DELIVERIES),
    result_tables=(ResultTable("costs", "By field", (COST,)), ResultTable("total", "Of all")),
    run=_run,
)
