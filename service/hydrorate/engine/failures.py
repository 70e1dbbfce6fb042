"""Rows that were answered, and fail a check of design such as the allowed spread."""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from hydrorate.engine.answer import Answer
from hydrorate.engine.quantities import Category, Result
from hydrorate.engine.verdicts import Coded

_MOST_NAMED = 10


def checks_among(results: Iterable[Result]) -> list[Category]:
    return [it for it in results if isinstance(it, Category) and it.failure]


class Failures:
    """`counts` are by the check's result, for those that any row has failed."""

    def __init__(self, results: Iterable[Result]) -> None:
        self.counts: dict[str, int] = {}
        self._checks = checks_among(results)
        self._named: dict[str, list[str]] = {}

    def add(self, answer: Answer, ids: Sequence[str] | NDArray[Any] = ()) -> None:
        for check in self._checks:
            column = answer.columns[check.name]
            assert isinstance(column, Coded)
            rows = np.flatnonzero(np.array([it is False for it in column.values])[column.codes])
            if len(rows):
                self.counts[check.name] = self.counts.get(check.name, 0) + len(rows)
                named = self._named.setdefault(check.name, [])
                named += [ids[row] for row in rows[: _MOST_NAMED - len(named)] if len(ids)]

    def lines(self) -> list[str]:
        lines = []
        for check in self._checks:
            if count := self.counts.get(check.name):
                named = [repr(it) for it in self._named[check.name]]
                which = f": {', '.join(named)}{', ...' * (count > len(named))}" if named else ""
                lines.append(f"{count:,} {check.failure}{which}")
        return lines
