"""The calculations on offer, by path."""

from hydrorate.calculations.gate_cd import CD
from hydrorate.calculations.inlet_length import LENGTH

CALCULATIONS = {calculation.path: calculation for calculation in (CD, LENGTH)}
