"""A made-up calculation that gives back what it was told, in each kind of input."""

import numpy as np

from hydrorate.engine.declaration import Calculation
from hydrorate.engine.quantities import Choice, Limits, Quantity, Series, Time
from hydrorate.engine.units import LENGTH, NUMBER
from hydrorate.gates import GATES

SIZES = Series("sizes", LENGTH, "Some lengths", Limits(high=10), longest=4)
SHAPE = Choice("shape", "A shape", ("round", "square"), {"square": ("box",)}, default="round")
WHEN = Time("when", "A moment")

ECHO = Calculation(
    domain=GATES,
    name="echo",
    summary="What was given",
    required=(SIZES, WHEN),
    optional=(SHAPE,),
    results=(
        Quantity("total", LENGTH, "The sum of the sizes"),
        Quantity("corners", NUMBER, "Of the shape"),
        Quantity("seconds", NUMBER, "Since 1970"),
    ),
    compute=lambda cases: {
        "total": np.nansum(cases[SIZES], axis=1),
        "corners": 4.0 * cases.chose(SHAPE, "square"),
        "seconds": cases[WHEN],
    },
    example={"sizes": [1, 2], "when": "1970-01-01T00:01:00"},
)
