"""Pure NumPy equations in SI units, over columns. No I/O and no range checks."""

import numpy as np
from numpy.typing import NDArray

Column = NDArray[np.float64]
Mask = NDArray[np.bool_]
Rows = NDArray[np.intp]

GRAVITY = 9.80665
