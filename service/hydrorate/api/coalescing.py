"""Answering together the single cases that come together. Nothing waits for company."""

import asyncio
from collections.abc import Mapping, Sequence
from typing import Any

from hydrorate.engine.declaration import Calculation
from hydrorate.engine.single import Row, answer_each, replayed
from hydrorate.models.registry import Registry

_MOST_TURNS = 4


class Coalescer:
    """The first case of a turn of the event loop is replayed at once, if it can be. The others
    wait until a turn has brought no more.
    """

    def __init__(self, calculation: Calculation, registry: Registry) -> None:
        self._calculation, self._registry = calculation, registry
        self._waiting: dict[asyncio.Future[Row | Exception], Mapping[str, Any]] = {}
        self._gathering = False

    async def answer(self, given: Mapping[str, Any]) -> Row:
        """For a validated request. Raises `Refused`."""
        loop = asyncio.get_running_loop()
        if not self._gathering:
            self._gathering = True
            loop.call_soon(self._gather, 0, _MOST_TURNS)
            if row := replayed(self._calculation, [given], self._registry)[0]:
                return row
        future: asyncio.Future[Row | Exception] = loop.create_future()
        self._waiting[future] = given
        outcome = await future
        if isinstance(outcome, Exception):
            raise outcome
        return outcome

    def _gather(self, seen: int, turns_left: int) -> None:
        """Let in the cases that arrived while the first were read, as a call costs many rows."""
        if turns_left and len(self._waiting) > seen:
            asyncio.get_running_loop().call_soon(self._gather, len(self._waiting), turns_left - 1)
            return
        waiting, self._waiting, self._gathering = self._waiting, {}, False
        if not waiting:
            return
        try:
            outcomes: Sequence[Row | Exception] = answer_each(
                self._calculation, [*waiting.values()], self._registry
            )
        except Exception as error:  # each request must hear of it, or it would wait for ever
            outcomes = [error] * len(waiting)
        for future, outcome in zip(waiting, outcomes, strict=True):
            if not future.cancelled():
                future.set_result(outcome)
