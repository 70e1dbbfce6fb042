"""Radial gate discharge and curb inlet design: `hydrorate.radial_gate`, `hydrorate.curb_inlet`."""

from importlib import import_module
from typing import TYPE_CHECKING

from hydrorate.errors import HydrorateError, Refused

__all__ = ["HydrorateError", "Refused", "curb_inlet", "radial_gate", "run"]

if TYPE_CHECKING:
    from hydrorate import curb_inlet, radial_gate
    from hydrorate.python.projects import run
else:
    # Loaded on first use, so that importing a lower layer does not import everything above it.
    def __getattr__(name: str) -> object:
        if name == "run":
            return import_module(f"{__name__}.python.projects").run
        if name in __all__:
            return import_module(f"{__name__}.{name}")
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
