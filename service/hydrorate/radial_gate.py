"""Radial gates, on numbers or arrays. The functions' types are in `radial_gate.pyi`."""

from hydrorate.python.functions import functions_of
from hydrorate.python.workflows import compare_gate_models as compare
from hydrorate.python.workflows import rating

_FUNCTIONS = functions_of("radial-gate", __name__)
globals().update(_FUNCTIONS)
__all__ = ["compare", "rating", *_FUNCTIONS]
