"""Declarations that the service does not have, with an input of each kind."""

import numpy as np

from hydrorate.engine.declaration import Calculation
from hydrorate.engine.quantities import Choice, Quantity, Series, Time
from hydrorate.engine.units import NUMBER
from hydrorate.gates import GATES

ADDENDS = Series("addends", NUMBER, "Some numbers")
SIGN = Choice("sign", "The sign of their sum", ("plus", "minus"), default="plus")
START = Time("start", "A moment, whose seconds since 1970 are added")


def _compute(cases):
    total = np.nansum(cases[ADDENDS], axis=1) * np.where(cases.chose(SIGN, "minus"), -1, 1)
    return {"total": total + cases[START]}


DECLARED = [
    Calculation(
        domain=GATES,
        name="total",
        summary="A sum",
        required=(ADDENDS, START),
        optional=(SIGN,),
        results=(Quantity("total", NUMBER, "The sum"),),
        compute=_compute,
        example={"addends": [1, 2], "start": "1970-01-01T00:01:00"},
    )
]


def declared():
    return DECLARED
