"""A project's values and Python's arguments, read as the text of a flag is."""

from collections.abc import Mapping
from datetime import date
from numbers import Number
from typing import Any

import numpy as np

from hydrorate.engine.quantities import Input, Label, Option, Quantity, Series, Switch, Time
from hydrorate.engine.wording import not_given, unknown_name
from hydrorate.errors import Refused


def read_values(items: Mapping[str, Input | Option], given: Mapping[str, Any]) -> dict[str, Any]:
    """Refuses the first that is wrong. A number may be text with its unit, and is a `Measure`."""
    values = {}
    for name, value in given.items():
        if name not in items:
            raise unknown_name(name[:80], items)
        try:
            values[name] = read_value(items[name], value)
        except ValueError as error:
            is_blank = value is None or (isinstance(value, str) and not value)
            raise Refused(not_given(name, value) if is_blank else f"{name} {error}", name) from None
    return values


def read_value(item: Input | Option, value: Any) -> Any:
    return item.read(_as_text(item, value))


def _as_text(item: Input | Option, value: Any) -> str:
    match item, value:
        case Label(), str() if len(value) > item.LONGEST_TEXT:
            raise ValueError(f"must be at most {item.LONGEST_TEXT} characters")
        case _, str():
            return str.__str__(value)  # For a member of an enum, its value and not its name.
        case (Quantity() | Switch(), Number() | np.bool_()) | (Time() | Label(), date()):
            return str(value)
        case Series(), list() if all(isinstance(it, Number) for it in value):
            return ",".join(map(str, value))
        case Label(), _:
            raise ValueError("must be text")
    return ""  # Which every other kind refuses, saying what it takes.
