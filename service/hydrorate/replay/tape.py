"""Noting what NumPy is asked to do with some numbers."""

import operator
from collections.abc import Callable, Hashable, Iterator, Sequence
from dataclasses import dataclass
from functools import reduce
from typing import Any, NamedTuple, NoReturn

import numpy as np
from numpy.lib.mixins import NDArrayOperatorsMixin
from numpy.typing import NDArray

from hydrorate.arrays import Column

LONGEST_TAPE = 2500

# Sums are left out, since NumPy does not add from left to right.
_EXTREMES = (np.fmin, np.fmax, np.minimum, np.maximum)


class Unrecordable(Exception):
    """The code did something with a number that a tape cannot hold, such as to print it."""


@dataclass(frozen=True, eq=False)
class ByRows:
    """A function that NumPy does not see, from rows of inputs to its columns."""

    function: Callable[[Column], Sequence[Column]]

    def __call__(self, *row: float) -> list[float]:
        return self.of_each([row])[0]

    def of_each(self, rows: Sequence[Sequence[float]]) -> list[list[float]]:
        results: list[list[float]] = np.concatenate(self.function(np.array(rows)), 1).tolist()
        return results


class Step(NamedTuple):
    """Fills `slot` from others. A comparison has the `outcome` that it had."""

    slot: int
    operation: Callable[..., Any]
    operands: tuple[int, ...]
    outcome: bool | None


class Tape:
    """`values` are by slot: the numbers given, then constants and results as they came."""

    def __init__(self, numbers: Sequence[float]) -> None:
        self.values: list[Any] = list(numbers)
        self.steps: list[Step] = []
        self.constants: set[int] = set()
        self._slots: dict[Hashable, int] = {}

    def constant(self, number: Any) -> int:
        value = float(number)
        if (key := value.hex()) not in self._slots:
            self.constants.add(self._add(key, value))
        return self._slots[key]

    def apply(self, operation: Callable[..., Any], *operands: int) -> int:
        if (key := (operation, operands)) not in self._slots:
            value = operation(*(self.values[slot] for slot in operands))
            value = value.item() if isinstance(value, np.generic) else value
            slot = self._add(key, value)
            if self.constants.issuperset(operands):
                self.constants.add(slot)
            else:
                outcome = value if isinstance(value, bool) else None
                self.steps.append(Step(slot, operation, operands, outcome))
        return self._slots[key]

    def _add(self, key: Hashable, value: Any) -> int:
        if len(self.values) >= LONGEST_TAPE:
            raise Unrecordable
        self._slots[key] = slot = len(self.values)
        self.values.append(value)
        return slot


class Traced(NDArrayOperatorsMixin):
    """Stands in for an array of floats, and holds only their slots.

    A comparison gives a true mask. No value gets out in any other way: what is not defined here
    raises, so nothing can depend on a number without a step that shows it.
    """

    dtype = np.dtype(np.float64)

    def __init__(self, tape: Tape, slots: Any) -> None:
        self.tape, self.slots = tape, np.asarray(slots)
        self.shape, self.ndim, self.size = self.slots.shape, self.slots.ndim, self.slots.size

    def __len__(self) -> int:
        return len(self.slots)

    def __getitem__(self, key: Any) -> "Traced":
        return Traced(self.tape, self.slots[key])

    def __setitem__(self, key: Any, values: Any) -> None:
        self.slots[key] = self.slots_of(values)

    def __iter__(self) -> Iterator["Traced"]:
        return (Traced(self.tape, each) for each in self.slots)

    def item(self, *place: int) -> "Traced":
        return Traced(self.tape, self.slots.item(*place))

    def reshape(self, *shape: Any) -> "Traced":
        return Traced(self.tape, self.slots.reshape(*shape))

    def argmin(self) -> int:
        return self._place_of(np.minimum.reduce(self, axis=None))

    def argmax(self) -> int:
        return self._place_of(np.maximum.reduce(self, axis=None))

    def _place_of(self, extreme: Any) -> int:
        return int(np.argmax(np.isnan(self) | (self == extreme)))

    def tolist(self) -> list["Traced"]:
        return list(self)

    def __pow__(self, exponent: Any) -> Any:
        """Arrays take the same short cut."""
        return self * self if type(exponent) is int and exponent == 2 else super().__pow__(exponent)

    def _refuse(self, *_: Any, **__: Any) -> NoReturn:
        raise Unrecordable

    __array__ = __bool__ = __float__ = __repr__ = _refuse

    def __array_ufunc__(self, ufunc: np.ufunc, method: str, *inputs: Any, **options: Any) -> Any:
        if method == "reduce" and ufunc in _EXTREMES and options in ({}, {"axis": None}):
            extreme: Callable[..., Traced] = ufunc
            return reduce(extreme, self.reshape(-1) if options else self)
        (target,) = options.pop("out", (None,))
        if method != "__call__" or options or ufunc.nout > 1 or ufunc.signature:
            raise Unrecordable
        operands = np.broadcast(*map(self.slots_of, inputs))
        slots = [self.tape.apply(ufunc, *map(int, each)) for each in operands]
        if isinstance(ufunc(*[1.0] * ufunc.nin), np.bool_):
            outcomes = [self.tape.values[slot] for slot in slots]
            result: Any = np.array(outcomes, bool).reshape(operands.shape)[()]
        else:
            result = Traced(self.tape, np.array(slots, np.intp).reshape(operands.shape))
        if target is None:
            return result
        target[...] = result
        return target

    def __array_function__(self, function: Any, _: Any, given: Any, options: Any) -> Any:
        if function not in _FUNCTIONS:
            raise Unrecordable
        return _FUNCTIONS[function](self, *given, **options)

    def slots_of(self, values: Any) -> NDArray[np.intp]:
        if isinstance(values, Traced):
            return values.slots
        numbers = np.asarray(values)
        # NumPy would make NaN of None, and a number of some texts.
        if numbers.dtype.kind not in "biuf":
            raise Unrecordable
        slots = [self.tape.constant(each) for each in numbers.flat]
        return np.array(slots, np.intp).reshape(numbers.shape)

    def _where(self, condition: Any, yes: Any, no: Any) -> "Traced":
        return Traced(self.tape, np.where(condition, self.slots_of(yes), self.slots_of(no)))

    def _full_like(self, _: Any, value: Any, shape: Any = None) -> "Traced":
        return Traced(self.tape, np.full_like(self.slots, self.slots_of(value), shape=shape))


_FUNCTIONS: dict[Any, Callable[..., Any]] = {
    np.where: Traced._where,
    np.full_like: Traced._full_like,
    np.zeros_like: lambda self, like: self._full_like(like, 0.0),
    np.ones_like: lambda self, like: self._full_like(like, 1.0),
    np.clip: lambda _, values, low, high: np.minimum(np.maximum(values, low), high),
    np.stack: lambda self, parts: Traced(self.tape, np.stack([*map(self.slots_of, parts)])),
    np.count_nonzero: lambda _, values: np.count_nonzero(values != 0),
}


def in_one_step(function: ByRows, columns: Sequence[Any]) -> list[Any] | None:
    """The function's columns, or None if no input is traced."""
    traced = next((column for column in columns if isinstance(column, Traced)), None)
    if traced is None:
        return None
    tape, rows = traced.tape, []
    for row in np.stack([traced.slots_of(it) for it in columns], axis=1).tolist():
        results = tape.apply(function, *row)
        picks = map(operator.itemgetter, range(len(tape.values[results])))
        rows.append([tape.apply(pick, results) for pick in picks])
    return list(Traced(tape, np.transpose(rows)))
