"""`layout` on an arterial beside a `capture` batch, in CPU time, through each door.

A mile is the mean of ten, each laid out alone. Over HTTP the time is the server's, with its batch
process. Memory is the peak on ten miles.
"""

import resource
import subprocess
import sys
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path
from statistics import median

import psutil

from benchmarks import cases
from benchmarks.arterial import arterial
from benchmarks.doors import Work, by_cli, command_for, in_python, over_http, written
from benchmarks.harness import MIB, PINNED, hydrorate, print_row, watching

CAPTURE, ROUNDS = "/curb-inlet/capture", 5
# Linux counts another process's time in hundredths of a second.
_LEAST_SECONDS = 0.4
_IN_PYTHON = """
from benchmarks.streets import arterial, in_python
in_python(arterial(10), None)()
"""

Calls = Sequence[Callable[[], object]]


def run(scratch: Path) -> None:
    batch = Work(CAPTURE, {}, cases.table(CAPTURE, 1000))
    # Miles differ in their work, so "a mile" is the mean of the long road's ten, each alone.
    works = [[batch], [arterial(1, seed) for seed in range(10)], [arterial(10)]]
    files = [[(it, written(it, _folder(scratch))) for it in each] for each in works]

    def measured(door: Callable[..., Callable[[], object]], clock: Callable[[], float]) -> list:
        found = _cpu_seconds([[door(*it) for it in each] for each in files], clock)
        return [*(1000 * it for it in found), found[1] / found[0], found[2] / found[1]]

    heads = ("Batch (ms)", "A mile (ms)", "Ten miles (ms)", "Mile over batch", "Ten over one")
    print_row("Door", *heads, "Peak memory (MiB)", header=True)
    with hydrorate() as server:
        with watching(server.memory) as memory:
            over_http(server, *files[2][0])()
        print_row("HTTP", *measured(partial(over_http, server), server.cpu_seconds), max(memory))
    memory = _peak_of(command_for(scratch, *files[2][0]))
    print_row("CLI", *measured(partial(by_cli, scratch), _of_children), memory)
    memory = _peak_of([*PINNED, sys.executable, "-c", _IN_PYTHON])
    print_row("Python", *measured(in_python, time.process_time), memory)


def _folder(scratch: Path) -> Path:
    (folder := scratch / str(len(list(scratch.iterdir())))).mkdir()
    return folder


def _cpu_seconds(groups: Sequence[Calls], clock: Callable[[], float]) -> list[float]:
    """For each group, the median of its mean call over rounds in which the groups take turns."""

    def turn(calls: Calls) -> float:
        started, done = clock(), 0
        while (spent := clock() - started) < _LEAST_SECONDS:
            for call in calls:
                call()
            done += len(calls)
        return spent / done

    for calls in groups:
        calls[0]()
    rounds = [[turn(calls) for calls in groups] for _ in range(ROUNDS)]
    return [median(it) for it in zip(*rounds, strict=True)]


def _of_children() -> float:
    return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])


def _peak_of(command: Sequence[str]) -> float:
    """In MiB. A child's own record of its peak starts at its parent's size, so it is watched."""
    with psutil.Popen(command, stderr=subprocess.PIPE) as process:

        def resident() -> float:
            with suppress(psutil.NoSuchProcess):
                return process.memory_info().rss / MIB
            return 0.0

        with watching(resident, every=0.005) as memory:
            _, said = process.communicate()
    if process.returncode:
        raise RuntimeError(said.decode())
    return max(memory)
