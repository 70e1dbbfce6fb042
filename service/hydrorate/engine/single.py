"""One case's answer, by replaying what `evaluate` did with an earlier case where that serves."""

from collections.abc import Mapping, Sequence
from functools import lru_cache
from typing import Any, NamedTuple

from hydrorate.arrays import Column
from hydrorate.engine.answer import Answer, Scalar
from hydrorate.engine.declaration import Calculation
from hydrorate.engine.evaluation import evaluate
from hydrorate.engine.options import Options
from hydrorate.engine.verdicts import Remark
from hydrorate.errors import Refused
from hydrorate.models.registry import Registry
from hydrorate.replay.paths import Replay, ends_of
from hydrorate.replay.source import Walk


class Basis(NamedTuple):
    """The digest of the model that answered a case, and what was said of its answer."""

    digest: str
    remarks: tuple[Remark, ...]


Row = tuple[dict[str, Scalar], Basis]


def rows_of(answer: Answer) -> list[Row | Refused]:
    said = answer.verdicts.said()
    return [
        answer.verdicts.refusal(row)
        if record["status"] == "error"
        else (record, Basis(model.digest if (model := answer.models[row]) else "", said[row]))
        for row, record in enumerate(answer.records())
    ]


def evaluated(
    calculation: Calculation, cases: Sequence[Mapping[str, Any]], registry: Registry
) -> Answer:
    """For validated requests that all have the same options, and give the same inputs."""
    options = Options.among(cases[0], calculation.option_names)
    return evaluate(calculation, calculation.columns_of(cases), options, registry)


def answer_one(calculation: Calculation, given: Mapping[str, Any], registry: Registry) -> Row:
    """Raises `Refused`."""
    (row,) = answer_each(calculation, [given], registry)
    if isinstance(row, Exception):
        raise row
    return row


def answer_each(
    calculation: Calculation, cases: Sequence[Mapping[str, Any]], registry: Registry
) -> list[Row | Exception]:
    """Of those that cannot be replayed, all with the same options and inputs are one call."""
    rows: list[Any] = replayed(calculation, cases, registry)
    kinds: dict[tuple[Any, ...], dict[int, Mapping[str, Any]]] = {}
    for at, given in enumerate(cases):
        if rows[at] is None:
            kind = (*given, *map(given.get, calculation.option_names))
            kinds.setdefault(kind, {})[at] = given
    for alike in kinds.values():
        try:
            found: Sequence[Row | Exception] = rows_of(
                evaluated(calculation, [*alike.values()], registry)
            )
        except Exception as error:  # for these, and not for the others' callers
            found = [error] * len(alike)
        for at, row in zip(alike, found, strict=True):
            rows[at] = row
    return rows


def replayed(
    calculation: Calculation, cases: Sequence[Mapping[str, Any]], registry: Registry
) -> list[Row | None]:
    """None where `evaluate` has to answer: for a refusal, a list, or a path not yet recorded."""
    return ends_of([_walk(calculation, given, registry) for given in cases])


def _walk(
    calculation: Calculation, given: Mapping[str, Any], registry: Registry
) -> Walk[Row | None]:
    names, numbers, words = [], [], []
    for name, value in given.items():
        if type(value) is float and name in calculation.inputs:
            names.append(name)
            numbers.append(value)
        elif type(value) is str or type(value) is bool:
            words.append((name, value))
        else:
            return None
    replay = _replay_of(calculation, tuple(names), tuple(words), registry)
    return (yield from replay.walk(numbers))


@lru_cache(maxsize=64)
def _replay_of(
    calculation: Calculation,
    names: tuple[str, ...],
    words: tuple[tuple[str, str | bool], ...],
    registry: Registry,
) -> Replay[Basis]:
    options = Options.among(dict(words), calculation.option_names)

    def answer(numbers: Column) -> Row:
        columns = {name: numbers[place : place + 1] for place, name in enumerate(names)}
        columns |= calculation.columns_of([dict(words)])
        return only_row(evaluate(calculation, columns, options, registry))

    return Replay(answer)


def only_row(answer: Answer) -> Row:
    (row,) = rows_of(answer)
    if isinstance(row, Refused):
        raise row
    return row
