"""The calculations on offer, by path."""

from hydrorate.calculations.gate_cd import CD
from hydrorate.calculations.gate_discharge import DISCHARGE
from hydrorate.calculations.gate_opening import OPENING
from hydrorate.calculations.inlet_capacity import CAPACITY
from hydrorate.calculations.inlet_capture import CAPTURE
from hydrorate.calculations.inlet_length import LENGTH
from hydrorate.calculations.inlet_route import ROUTE
from hydrorate.calculations.inlet_sag import SAG
from hydrorate.calculations.inlet_spacing import SPACING

CALCULATIONS = {
    calculation.path: calculation
    for calculation in (CD, DISCHARGE, OPENING, LENGTH, CAPACITY, CAPTURE, SAG, SPACING, ROUTE)
}
