"""What has been found about each row: its status, and the refusal or the remarks behind it."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import compress
from typing import Generic, TypeVar

import numpy as np
from numpy.typing import NDArray

from hydrorate.arrays import Column, Mask, Rows
from hydrorate.errors import Bounds, Refused, WayOn

STATUS_MEANINGS = {
    "ok": "Near tested conditions. Also a closed gate, a dry canal or a dry inlet",
    "extrapolated": "Answered, but away from tested or plausible conditions; `message` says how",
    "error": "A refused row of a table, which has no results. A single case is refused outright",
}
STATUSES = tuple(STATUS_MEANINGS)

Value = TypeVar("Value")


@dataclass(frozen=True)
class Coded(Generic[Value]):
    """A column of few distinct values: row i holds `values[codes[i]]`."""

    codes: Rows
    values: Sequence[Value]

    def __getitem__(self, row: int) -> Value:
        return self.values[int(self.codes[row])]

    def to_array(self) -> NDArray[np.object_]:
        return np.array(self.values, dtype=object)[self.codes]


@dataclass(frozen=True)
class Remark:
    """Something said of an answer. `status` is the least that it makes the answer's."""

    code: str
    message: str
    status: str = "ok"
    field: str | None = None
    bounds: Bounds | None = None


@dataclass(frozen=True)
class Fault:
    """Why some rows are refused. `messages` has one for each, or one for all.

    `bounds` are the low and the high ones, for each row or for all, and infinite where open.
    """

    rows: Rows
    code: str
    field: str | None
    messages: Sequence[str]
    bounds: tuple[Column | float, Column | float] | None = None
    ways_on: Sequence[WayOn] = ()

    def within(self, block: slice) -> "Fault":
        """The same, found before `evaluate` and in rising order, for a block that counts from 0."""
        first, last = np.searchsorted(self.rows, (block.start, block.stop))
        rows = self.rows[first:last] - block.start
        return Fault(rows, self.code, self.field, self.messages[first:last])

    def without(self, excused: Mask) -> "Fault":
        """The same, found before `evaluate`, less some of the table's rows."""
        kept = ~excused[self.rows]
        return Fault(self.rows[kept], self.code, self.field, list(compress(self.messages, kept)))


class Verdicts:
    """A row keeps its first refusal, or else every remark made on it, in the order made."""

    def __init__(self, count: int) -> None:
        self.refused: Mask = np.zeros(count, dtype=bool)
        self.extrapolated: Mask = np.zeros(count, dtype=bool)
        self._remarks: list[tuple[Remark, Rows]] = []
        self._faults: list[Fault] = []

    def remark(self, rows: Rows, remark: Remark) -> None:
        self._remarks.append((remark, rows))
        if remark.status == "extrapolated":
            self.extrapolated[rows] = True

    def remarked(self) -> dict[Remark, Rows]:
        """The rows of each remark, those refused since included."""
        marked: dict[Remark, Mask] = defaultdict(lambda: np.zeros_like(self.refused))
        for remark, rows in self._remarks:
            marked[remark][rows] = True
        return {remark: np.flatnonzero(mask) for remark, mask in marked.items()}

    def said(self) -> Coded[tuple[Remark, ...]]:
        """Each row's remarks, in its own order, which other rows must not change."""
        index = np.zeros(len(self.refused), dtype=np.intp)
        if len(index) == 1:
            return Coded(index, [tuple({it: None for it, rows in self._remarks if len(rows)})])
        sets: dict[tuple[Remark, ...], int] = {(): 0}
        for remark, rows in self._remarks:
            before, known, renumbered = index[rows], list(sets), np.arange(len(sets))
            for code in np.flatnonzero(np.bincount(before)).tolist():
                if remark not in known[code]:
                    renumbered[code] = sets.setdefault((*known[code], remark), len(sets))
            index[rows] = renumbered[before]
        return Coded(index, list(sets))

    def adopt_doubts(self, other: "Verdicts", preamble: str) -> None:
        """Take over what is extrapolated in `other`, on the rows where it is news."""
        known = self.remarked()
        for remark, rows in other._remarks:
            fresh = np.setdiff1d(rows, known.get(remark, rows[:0]))
            if remark.status == "extrapolated" and fresh.size:
                self.remark(fresh, replace(remark, message=preamble + remark.message))

    def refuse(self, fault: Fault, *, overruling: bool = False) -> None:
        self._faults.insert(0 if overruling else len(self._faults), fault)
        self.refused[fault.rows] = True

    def refusal(self, row: int) -> Refused:
        fault = next(fault for fault in self._faults if row in fault.rows)
        at = int(np.argmax(fault.rows == row))
        message = fault.messages[at if len(fault.messages) > 1 else 0]
        bounds = None
        if fault.bounds:
            low, high = (float(np.broadcast_to(it, len(fault.rows))[at]) for it in fault.bounds)
            bounds = open_where_infinite(low, high)
        return Refused(message, fault.field, fault.code, bounds, fault.ways_on)

    def remarks(self, block: slice) -> list[Remark]:
        """What is said of any row in the block."""
        within = (
            remark
            for remark, rows in self._remarks
            if ((rows >= block.start) & (rows < block.stop)).any()
        )
        return list(dict.fromkeys(within))

    def counts(self) -> dict[str, int]:
        refused = int(np.count_nonzero(self.refused))
        not_ok = int(np.count_nonzero(self.refused | self.extrapolated))
        counts = len(self.refused) - not_ok, not_ok - refused, refused
        return dict(zip(STATUSES, counts, strict=True))

    def statuses(self) -> Coded[str]:
        return Coded(np.where(self.refused, 2, self.extrapolated), STATUSES)

    def messages_and_codes(self) -> tuple[Coded[str], Coded[str]]:
        said = self.said()
        index, sets = said.codes, said.values
        messages = ["; ".join([it.message for it in each]) for each in sets]
        codes = [" ".join({it.code: None for it in each}) for each in sets]
        code_index = index.copy() if self._faults else index
        for fault in reversed(self._faults):
            index[fault.rows] = len(messages) + np.arange(len(fault.messages))
            code_index[fault.rows] = len(codes)
            messages += fault.messages
            codes.append(fault.code)
        return Coded(index, messages), Coded(code_index, codes)


def open_where_infinite(low: float, high: float) -> Bounds:
    return None if np.isinf(low) else low, None if np.isinf(high) else high
