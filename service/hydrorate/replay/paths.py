"""The paths that cases have taken through a function, and following them with other numbers."""

from collections import Counter
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any, Generic, NamedTuple, TypeVar

import numpy as np

from hydrorate.arrays import Column
from hydrorate.replay.source import End, Follower, Walk, follower_of
from hydrorate.replay.tape import LONGEST_TAPE, ByRows, Tape, Traced

Rest = TypeVar("Rest")

# Recording costs about this many plain runs, so a path is recorded once it is missed as often.
MISSES = 16
# About 2 MB. Past it no more paths are recorded.
MOST_STEPS = 15_000


class _Ending(NamedTuple, Generic[Rest]):
    """The `record` lacks its numbers, which `slots` place."""

    record: dict[str, Any]
    slots: dict[str, int]
    rest: Rest

    def filled(self, values: list[Any]) -> tuple[dict[str, Any], Rest]:
        record = self.record.copy()
        for name, slot in self.slots.items():
            record[name] = values[slot]
        return record, self.rest


@dataclass
class _Path(Generic[Rest]):
    """From where it leaves another path to its end. `branches` are by the slot that differs.

    `blank` has its constants and outcomes in their slots. Without an `ending`, the function
    must answer.
    """

    blank: list[Any] = field(default_factory=list)
    follow: Follower = field(default=follower_of([]))
    ending: _Ending[Rest] | None = None
    branches: dict[int, "_Path[Rest]"] = field(default_factory=dict)
    misses: Counter[int] = field(default_factory=Counter)


class Replay(Generic[Rest]):
    """For a pure function from some numbers to a record, and to a rest that holds none of them."""

    def __init__(self, function: Callable[[Column], tuple[dict[str, Any], Rest]]) -> None:
        self._function = function
        self._start: _Path[Rest] = _Path()
        self.steps = 0

    def walk(self, numbers: Sequence[float]) -> Walk[tuple[dict[str, Any], Rest] | None]:
        """Ends in what the function would give, or in None if it has to be asked."""
        values: list[Any] = list(numbers)
        path, slot = self._start, len(values) - 1
        while slot in path.branches:
            path = path.branches[slot]
            values[slot + 1 :] = path.blank
            if (left := (yield from path.follow(values))) is None:
                return path.ending and path.ending.filled(values)
            slot, values[left] = left, not values[left]
        path.misses[slot] += 1
        if path.misses[slot] >= MISSES and self.steps < MOST_STEPS:
            path.branches[slot] = self._recorded(values[: len(numbers)], values[: slot + 1])
        return None

    def _recorded(self, numbers: list[float], so_far: list[Any]) -> _Path[Rest]:
        tape, start, ending = Tape(numbers), len(so_far), None
        # NumPy reports what it cannot do with a stand-in in many ways. A true fault recurs when
        # the caller asks the function itself.
        with suppress(Exception):
            record, rest = self._function(Traced(tape, range(len(numbers))))  # type: ignore[arg-type]
            slots = {name: it.slots.item() for name, it in record.items() if type(it) is Traced}
            found = _Ending(record | dict.fromkeys(slots), slots, rest)
            # By their text, which a stand-in left anywhere inside refuses to give.
            if repr(found.filled(tape.values)) == repr(self._function(np.array(numbers))):
                ending = found
        # Only a function that is not pure could come here by other steps.
        strayed = _outcomes(tape.values[:start]) != _outcomes(so_far)
        if strayed or len(tape.values) == LONGEST_TAPE:
            return _Path()
        steps = [step for step in tape.steps if step.slot >= start]
        self.steps += len(steps)
        blank = [it if slot in tape.constants else None for slot, it in enumerate(tape.values)]
        for step in steps:
            blank[step.slot] = step.outcome
        return _Path(blank[start:], follower_of(steps), ending)


def _outcomes(values: list[Any]) -> list[bool | None]:
    return [it if isinstance(it, bool) else None for it in values]


@np.errstate(all="ignore")
def ends_of(walks: Sequence[Walk[End]]) -> list[End]:
    ends: list[Any] = [None] * len(walks)
    told: list[tuple[int, Any]] = list(enumerate(ends))
    while told:
        asked: dict[ByRows, dict[int, Sequence[float]]] = {}
        for at, results in told:
            try:
                function, row = walks[at].send(results)
                asked.setdefault(function, {})[at] = row
            except StopIteration as stop:
                ends[at] = stop.value
        told = []
        for function, rows in asked.items():
            told += zip(rows, function.of_each([*rows.values()]), strict=True)
    return ends
