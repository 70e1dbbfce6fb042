"""The typing stubs of `hydrorate.radial_gate` and `hydrorate.curb_inlet`."""

import subprocess
import sys
import textwrap
from collections.abc import Iterator
from pathlib import Path

from hydrorate.catalog import DOMAINS, all_declared
from hydrorate.engine.declaration import Calculation
from hydrorate.engine.jobs import Job
from hydrorate.engine.quantities import Choice, Input, Option, Quantity, Result
from hydrorate.python.signatures import documentation, keyword_options, signature_of

_STUB_HEADER = """\
# Written by `make generate` from the declarations.

from collections.abc import Sequence
from datetime import datetime
from os import PathLike
from typing import Literal, overload, type_check_only

import numpy as np
import polars
from numpy.typing import ArrayLike, NDArray

import hydrorate.inlets.swmm.patch
from hydrorate.python.result import Result
"""
_ONE_VALUE = {
    "number": "float",
    "list": "float | str | Sequence[float] | NDArray[np.float64]",
    "choice": "str",
    "time": "datetime | str",
    "text": "str",
    "document": "object",
    "switch": "bool",
}


def _input_type(item: Input, *, arrays: bool) -> str:
    return ("ArrayLike" if item.kind == "number" else "object") if arrays else _ONE_VALUE[item.kind]


def _option_type(option: Option, default: object) -> str:
    kind = (
        f"Literal{list(option.values)}" if isinstance(option, Choice) else _ONE_VALUE[option.kind]
    )
    return kind + " | None" * (default is None and kind != "object")


def _result_type(result: Result | None, *, arrays: bool) -> str:
    if isinstance(result, Quantity):
        return "NDArray[np.float64]" if arrays else "float" + " | None" * result.nullable
    return "NDArray[np.object_]" if arrays else "str"


def _reporting_options(declared: Calculation | Job) -> set[str]:
    """Those that make the answer another thing, which an overload of its own allows for."""
    own = {it.name for it in declared.own_rows_with} if isinstance(declared, Job) else set()
    return own | {option.name for option in keyword_options(declared)} & {"format"}


def _function(declared: Calculation | Job, returns: str, *, arrays: bool, documented: bool) -> str:
    kinds = {name: _input_type(item, arrays=arrays) for name, item in declared.inputs.items()}
    options = {option.name: option for option in keyword_options(declared)}
    parameters: list[str] = []
    reporting = _reporting_options(declared)
    for name, it in signature_of(declared).parameters.items():
        if it.kind == it.KEYWORD_ONLY and "*" not in parameters:
            parameters.append("*")
        if name in reporting:
            continue
        if name in options:
            parameters.append(f"{name}: {_option_type(options[name], it.default)} = {it.default!r}")
        else:
            kind = kinds.get(name, "object" if declared.rows else "bytes | str | PathLike[str]")
            parameters.append(f"{name}: {kind}{'' if it.default is it.empty else ' = ...'}")
    signature = f"def {declared.name}({', '.join(parameters)}) -> {returns}:"
    if not documented:
        return f"{signature} ..."
    wrapped = "\n    ".join(
        textwrap.fill(line, 90, subsequent_indent="    " + "        " * line.startswith(" "))
        for line in documentation(declared).splitlines()
    )
    return f'{signature}\n    """{wrapped}\n    """'


def _stub(declared: Calculation | Job) -> Iterator[str]:
    reporting = _reporting_options(declared)
    if isinstance(declared.rows, Calculation):
        yield from _calculation(declared, declared.rows, overloaded=bool(reporting))
    elif isinstance(declared, Job):
        yield "@overload" * bool(reporting)
        yield _function(declared, declared.python_type, arrays=bool(declared.rows), documented=True)
    for name in sorted(reporting):
        returns = (
            declared.python_type if isinstance(declared, Job) and name != "format" else "bytes"
        )
        arguments = f"*file: object, {name}: str, **given: object"
        yield f"@overload\ndef {declared.name}({arguments}) -> {returns}: ..."


def _calculation(
    declared: Calculation | Job, rows: Calculation, *, overloaded: bool
) -> Iterator[str]:
    forms = (True,) if isinstance(declared, Job) else (False, True)
    names = {arrays: f"_{declared.name.title()}{'Arrays' * arrays}" for arrays in forms}
    results = {result.name: result for result in rows.results}
    for arrays, name in names.items():
        yield f"@type_check_only\nclass {name}(Result):"
        for result in rows.result_names:
            yield f"    {result}: {_result_type(results.get(result), arrays=arrays)}"
    for arrays, name in names.items():
        if overloaded or len(forms) > 1:
            yield "@overload"
        yield _function(declared, name, arrays=arrays, documented=arrays is forms[0])


def _through_ruff(source: str, path: Path, *arguments: str) -> str:
    command = [sys.executable, "-m", "ruff", *arguments, "--stdin-filename", str(path)]
    return subprocess.run(command, input=source, text=True, capture_output=True, check=True).stdout


def stubs(package: Path) -> Iterator[tuple[Path, str]]:
    for structure in DOMAINS:
        path = package / f"{structure.replace('-', '_')}.pyi"
        own = [each for each in all_declared() if each.structure == structure]
        source = "\n".join([_STUB_HEADER, *(line for each in own for line in _stub(each))])
        without_unused_imports = _through_ruff(
            source, path, "check", "--fix-only", "--unsafe-fixes"
        )
        yield path, _through_ruff(without_unused_imports, path, "format")
