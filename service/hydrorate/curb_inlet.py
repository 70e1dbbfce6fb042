"""Curb inlets, on numbers or arrays. The functions' types are in `curb_inlet.pyi`."""

from hydrorate.python.functions import functions_of
from hydrorate.python.workflows import compare_inlet_models as compare
from hydrorate.python.workflows import swmm

_FUNCTIONS = functions_of("curb-inlet", __name__)
globals().update(_FUNCTIONS)
__all__ = ["compare", "swmm", *_FUNCTIONS]
