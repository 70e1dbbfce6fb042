"""A request's tables from Python's own kinds of value, and its answer as one."""

import logging
import os
from collections.abc import Mapping
from os import PathLike
from pathlib import Path
from typing import Any

import msgspec
import numpy as np

from hydrorate.engine.answer import Answer
from hydrorate.engine.options import RESULT_UNITS
from hydrorate.errors import Refused
from hydrorate.models.registry import default_registry
from hydrorate.python.result import Result
from hydrorate.running.answering import as_bytes
from hydrorate.running.options import FORMAT
from hydrorate.running.outcomes import one_case, running
from hydrorate.running.request import File, Request


def file_of(table: Any) -> File:
    """A path, a file's bytes, a list of rows, a dict of columns, or a pandas or polars frame."""
    if isinstance(table, str | PathLike):
        return Path(table)
    if isinstance(table, bytes):
        return table
    if hasattr(table, "columns"):
        table = {str(name): table[name].to_list() for name in table.columns}
    return as_json(dict(table) if isinstance(table, Mapping) else list(table))


def as_json(value: Any) -> bytes:
    return msgspec.json.encode(value, enc_hook=_plain)


def _plain(value: Any) -> Any:
    if type(value).__name__ in ("NAType", "NaTType"):
        return None
    if isinstance(value, PathLike):
        return os.fspath(value)
    if hasattr(value, "isoformat"):
        return value.isoformat()
    if (plain := np.asarray(value).tolist()) is value:
        raise TypeError(f"a {type(value).__name__} is neither a number, text nor a time")
    return plain


def value_of(request: Request, shape: tuple[int, ...] = (-1,)) -> Any:
    """`shape` is that of the arrays that were given as the main table."""
    declared, registry = request.declared, default_registry()
    if request.is_one_case:
        return Result(one_case(request, registry).record())
    if request.given.get(FORMAT) in declared.own_formats:
        return as_bytes(request, registry)
    if RESULT_UNITS.name in request.given:
        message = "result_units is for a file's result columns; give a format, or leave it out"
        raise Refused(message, RESULT_UNITS.name, "unsupported")
    with running(request, registry) as ran:
        value = ran.outcome.value
    for line in ran.account.lines() if ran.account else ():
        logging.getLogger("hydrorate").info(line)
    if not isinstance(value, Answer):
        return list(map(Result, value)) if isinstance(value, list) else value
    if not shape:
        return Result(value.record())
    return Result({name: it.reshape(shape) for name, it in value.arrays().items()})
