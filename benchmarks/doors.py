"""Every calculation, format and job through HTTP, the CLI and Python, small and large."""

import json
import os
import subprocess
import sys
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from itertools import cycle
from pathlib import Path
from urllib.parse import urlencode

import httpx
import polars as pl
from tests.support import CALCULATIONS, is_job

from benchmarks import cases
from benchmarks.harness import (
    CLIENT_CORE,
    HYDRORATE,
    JSON,
    PINNED,
    SERVER_CORE,
    Server,
    hydrorate,
    print_row,
    seconds_for,
    seconds_within,
)
from hydrorate.catalog import declared_at

SIZES = (1000, 100_000, 1_000_000)
SINGLE_CASES = 500
LENGTH = "/curb-inlet/length"
HEADS = [head for door in ("HTTP", "CLI", "Python") for head in (door, "Growth")]


@dataclass(frozen=True)
class Work:
    """What a user asks. A `table` is sent as a file, except to Python, which takes its columns."""

    path: str
    given: Mapping[str, object]
    table: pl.DataFrame | bytes | None = None
    file_format: str = "csv"
    further: Mapping[str, pl.DataFrame] = field(default_factory=dict)


def run(scratch: Path) -> None:
    print("Milliseconds for 1 / 1,000 / 1 million rows. Growth is from 100,000 rows.")
    print_row("Calculation", "Format", *HEADS, header=True)
    others = [(LENGTH, it) for it in ("json", "geojson", "parquet", "arrow", "xlsx")]
    with hydrorate() as server:
        for path, file_format in [*((it, "csv") for it in CALCULATIONS), *others]:
            works = [[Work(path, {}, cases.table(path, it), file_format)] for it in (1, *SIZES)]
            if file_format == "csv" and not is_job(CALCULATIONS[path]):
                works[0] = single_cases(path, path)
            doors = 3 if file_format == "csv" else 2
            by_door = zip(*(times(server, it, scratch, doors) for it in works), strict=True)
            cells = [
                cell
                for *small, tenth, large in by_door
                for cell in (shown(*small, large), large / tenth)
            ]
            print_row(CALCULATIONS[path].name, file_format, *cells)


def start_up(scratch: Path) -> None:
    def seconds(*command: str) -> float:
        run = partial(subprocess.run, [*PINNED, *command], capture_output=True, check=True)
        return seconds_for(run, runs=9)

    bare = seconds(sys.executable, "-c", "import numpy")
    print_row("One case on the command line", "Time (ms)", "Over importing NumPy", header=True)
    for path in ("/radial-gate/discharge", LENGTH):
        flags = [f"--{name}={value}" for name, value in CALCULATIONS[path].example.items()]
        own = seconds(*HYDRORATE, *path.split("/")[1:], *flags)
        print_row(path, 1000 * own, own / bare)


def single_cases(path: str, calculation: str) -> list[Work]:
    return [Work(path, case) for case in cases.table(calculation, SINGLE_CASES).to_dicts()]


def times(server: Server, works: Sequence[Work], scratch: Path, doors: int = 3) -> list[float]:
    """Seconds by door. Of several `works`, each is another case, and so is each run."""
    source, found = written(works[0], scratch), []
    for door, core in (
        (partial(over_http, server), CLIENT_CORE),
        (partial(by_cli, scratch), CLIENT_CORE),
        (in_python, SERVER_CORE),
    )[:doors]:
        calls = cycle([door(work, source) for work in works])
        os.sched_setaffinity(0, {core})
        found.append(seconds_within(lambda calls=calls: next(calls)(), SINGLE_CASES))
        os.sched_setaffinity(0, {CLIENT_CORE})
    return found


def written(work: Work, folder: Path) -> Path | None:
    """The main table's file, with the further ones beside it."""
    if work.table is None:
        return None
    source, is_file = folder / f"in.{work.file_format}", isinstance(work.table, bytes)
    source.write_bytes(work.table if is_file else cases.encoded(work.table, work.file_format))
    for name, path in further_files(work, source).items():
        work.further[name].write_csv(path)
    return source


def further_files(work: Work, source: Path) -> dict[str, Path]:
    return {name: source.with_name(f"{name}.csv") for name in work.further}


def over_http(server: Server, work: Work, source: Path | None) -> Callable[[], object]:
    if source is None:
        return partial(server.post, work.path, json.dumps(work.given).encode())
    path = cases.batch_path(work.path) if work.path in CALCULATIONS else work.path
    path, body, media_type = f"{path}?{urlencode(work.given)}", source.read_bytes(), JSON
    if work.further:
        parts = {name: it.read_bytes() for name, it in further_files(work, source).items()}
        form = httpx.Request("POST", path, files={**parts, "file": body})
        body, media_type = form.read(), form.headers["Content-Type"]
    return partial(server.drain, path, body, media_type)


def command_for(scratch: Path, work: Work, source: Path | None) -> list[str]:
    command = [*PINNED, *HYDRORATE, *work.path.split("/")[1:]]
    command += [f"--{name}" + f"={it}" * (it is not True) for name, it in work.given.items()]
    if source:
        command += [str(source), "-o", str(scratch / f"out{source.suffix}")]
        command += [f"--{name}={it}" for name, it in further_files(work, source).items()]
    return command


def by_cli(scratch: Path, work: Work, source: Path | None) -> Callable[[], object]:
    command = command_for(scratch, work, source)

    def call() -> None:
        done = subprocess.run(command, capture_output=True)
        if done.returncode > 1:
            raise RuntimeError(done.stderr.decode())

    return call


def in_python(work: Work, source: Path | None) -> Callable[[], object]:
    """Python answers with a table or a result, unless it is asked for a document."""
    given, declared = {**work.given, **work.further}, declared_at(work.path)
    if (
        "format" in given
        and given["format"] not in getattr(declared, "report", declared).own_formats
    ):
        del given["format"]
    if isinstance(work.table, pl.DataFrame):
        return partial(cases.function_of(work.path), **work.table.to_dict(), **given)
    return partial(cases.function_of(work.path), *[source] * bool(source), **given)


def shown(*seconds: float) -> str:
    return " / ".join(f"{1000 * it:,.0f}" if it >= 0.01 else f"{1000 * it:.2g}" for it in seconds)
