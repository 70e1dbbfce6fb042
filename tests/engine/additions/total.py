"""A made-up calculation with a further table, which tells the process that answered it."""

import os

import numpy as np

from hydrorate.engine.declaration import Calculation, Declaration, NamedTable
from hydrorate.engine.options import UNITS
from hydrorate.engine.quantities import Choice, Quantity, Series, Time
from hydrorate.engine.units import NUMBER
from hydrorate.gates import GATES

ADDENDS = Series("addends", NUMBER, "Some numbers")
SIGN = Choice("sign", "The sign of their sum", ("plus", "minus"), default="plus")
START = Time("start", "A moment, whose seconds since 1970 are added")


EXTRA = Quantity("extra", NUMBER, "One more addend")
EXTRAS = NamedTable(
    "extras",
    "More to add",
    Declaration(domain=GATES, name="extras", summary="", required=(EXTRA,), example={}),
)


def _compute(cases):
    total = np.nansum(cases[ADDENDS], axis=1) * np.where(cases.chose(SIGN, "minus"), -1, 1)
    if extras := cases.options[EXTRAS]:
        total = total + extras.columns["extra"].sum()
    return {"total": total + cases[START], "process": np.full(len(total), float(os.getpid()))}


TOTAL = Calculation(
    domain=GATES,
    name="total",
    summary="A sum",
    required=(ADDENDS, START),
    optional=(SIGN,),
    options=(UNITS, EXTRAS),
    results=(Quantity("total", NUMBER, "The sum"), Quantity("process", NUMBER, "Who added")),
    compute=_compute,
    example={"addends": [1, 2], "start": "1970-01-01T00:01:00"},
)
