"""Numbers and bounds as messages state them."""

import difflib
from collections.abc import Collection
from functools import lru_cache

import numpy as np

from hydrorate.arrays import Column
from hydrorate.engine.units import Unit
from hydrorate.errors import Refused
from hydrorate.models.manifest import Range


def rounded_inwards(bounds: Column, *, upper: bool) -> Column:
    """Bounds to six significant digits, so that typing one back is accepted."""
    step = 10.0 ** (np.floor(np.log10(np.maximum(np.abs(bounds), 1e-30))) - 5)
    steps = np.floor(bounds / step + 1e-7) if upper else np.ceil(bounds / step - 1e-7)
    rounded: Column = steps * step + 0.0
    return rounded


def with_unit(text: str, unit: Unit) -> str:
    return f"{text} {unit.symbol}".rstrip()


def _bound_text(bound: float, unit: Unit, *, upper: bool) -> str:
    (value,) = rounded_inwards(np.array([bound / unit.in_si]), upper=upper)
    return np.format_float_positional(value, precision=6, fractional=False, trim="-")


@lru_cache(maxsize=1024)
def most_text(bound: float, unit: Unit) -> str:
    return with_unit(_bound_text(bound, unit, upper=True), unit)


@lru_cache(maxsize=1024)
def range_text(bounds: Range, unit: Unit) -> str:
    low, high = _bound_text(bounds[0], unit, upper=False), _bound_text(bounds[1], unit, upper=True)
    # Ends that are alike to six digits pass each other when they are rounded inwards.
    return with_unit(f"{low} to {high}" if float(low) < float(high) else high, unit)


def unknown_name(name: str, known: Collection[str]) -> Refused:
    close = difflib.get_close_matches(name.lower(), known, n=1)
    advice = f"did you mean {close[0]}?" if close else f"the names here are {', '.join(known)}"
    message = f"{name!r} is not an input or option of this calculation; {advice}"
    return Refused(message, name, "unknown_name")


def not_given(name: str, blank: str | None) -> str:
    return f"{name} is {'null' if blank is None else 'empty'}; give it a value or leave it out"


def unstated_units(sign: str) -> Refused:
    message = f"{sign}, so other values and the results may be meant so; state units=us or units=si"
    return Refused(message, "units", "unclear_units", ways_on=[{"units": "us"}, {"units": "si"}])
