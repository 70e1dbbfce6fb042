"""A tape's steps as a Python function, which is three times as fast as a loop over them.

Its text is made of the expressions here and of slots' numbers, and never of anything given.
"""

import math
from collections.abc import Callable, Generator, Iterable
from typing import Any, TypeVar

import numpy as np

from hydrorate.replay.tape import ByRows, Step

End = TypeVar("End")
# Stops at each step `ByRows` to be sent its row's results, so that many cases can share one call.
Walk = Generator[tuple[ByRows, tuple[float, ...]], Any, End]
# Fills the list of values, and gives the slot of the first comparison that comes out otherwise.
Follower = Callable[[list[Any]], Walk[int | None]]

# On Python's floats these give the same bits as the ufuncs, in a fraction of the time.
_EXPRESSIONS: dict[Any, str] = {
    np.add: "{0} + {1}",
    np.subtract: "{0} - {1}",
    np.multiply: "{0} * {1}",
    np.divide: "{0} / {1} if {1} else float({itself}({0}, {1}))",
    np.negative: "-{0}",
    np.absolute: "abs({0})",
    np.sqrt: "sqrt({0}) if {0} >= 0 else nan",
    np.maximum: "{0} if {0} > {1} or {0} != {0} else {1}",
    np.minimum: "{0} if {0} < {1} or {0} != {0} else {1}",
    np.less: "{0} < {1}",
    np.less_equal: "{0} <= {1}",
    np.greater: "{0} > {1}",
    np.greater_equal: "{0} >= {1}",
    np.equal: "{0} == {1}",
    np.not_equal: "{0} != {1}",
    np.isnan: "{0} != {0}",
}


def follower_of(steps: Iterable[Step]) -> Follower:
    names: dict[str, Any] = {"sqrt": math.sqrt, "nan": math.nan}
    lines = ["def follow(v):"]
    for slot, operation, operands, outcome in steps:
        names[itself := f"operation{slot}"] = operation
        places = [f"v[{it}]" for it in operands]
        value = f"{itself}({', '.join(places)})"
        if operation in _EXPRESSIONS:
            value = _EXPRESSIONS[operation].format(*places, itself=itself)
        elif isinstance(operation, np.ufunc):
            value = f"float({value})"
        elif isinstance(operation, ByRows):
            value = f"yield {itself}, ({', '.join(places)},)"
        if outcome is None:
            lines.append(f"v[{slot}] = {value}")
        else:
            lines.append(f"if {'not ' * outcome}({value}): return {slot}")
    exec("\n ".join([*lines, "return None", "yield"]), names)
    follower: Follower = names["follow"]
    return follower
