"""Pinned servers, wrk, memory and tables."""

import os
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from statistics import median

import httpx
import psutil
from tests.support import started

from hydrorate.arrays import blocks_of

SERVER_CORE, CLIENT_CORE = sorted(os.sched_getaffinity(0))[0], sorted(os.sched_getaffinity(0))[-1]
PINNED = ["taskset", "--cpu-list", str(SERVER_CORE)]
HYDRORATE = [str(Path(sys.executable).with_name("hydrorate"))]
MIB = 2**20
JSON = "application/json"


@dataclass(frozen=True)
class Call:
    """A path, and the bodies to post to it in turn."""

    path: str
    bodies: Sequence[bytes]


@dataclass(frozen=True)
class Load:
    requests: int
    per_second: float
    mean_seconds: float
    p99_seconds: float
    failures: int


@dataclass(frozen=True)
class Server:
    process: psutil.Process
    client: httpx.Client
    seconds_to_answer: float

    def post(self, path: str, body: bytes) -> httpx.Response:
        return self.client.post(path, content=body).raise_for_status()

    def drain(self, path: str, body: bytes, media_type: str = JSON) -> None:
        """Post, and read the whole answer without keeping it."""
        # httpx copies what is left of one large body after every send, which is quadratic.
        pieces = (body[piece] for piece in blocks_of(len(body), MIB))
        headers = {"Content-Length": str(len(body)), "Content-Type": media_type}
        with self.client.stream("POST", path, content=pieces, headers=headers) as response:
            response.raise_for_status()
            for _ in response.iter_raw():
                pass

    def memory(self) -> float:
        """Resident MiB of the server and all its children."""
        total = 0
        for process in (self.process, *self.process.children(recursive=True)):
            with suppress(psutil.NoSuchProcess):
                total += process.memory_info().rss
        return total / MIB

    def cpu_seconds(self) -> float:
        """Of the server and all its children, so far."""
        processes = (self.process, *self.process.children(recursive=True))
        return sum(sum(it.cpu_times()[:4]) for it in processes)

    def wrk(self, call: Call, connections: int, seconds: int, scratch: Path) -> Load:
        bodies = scratch / f"bodies-{threading.get_ident()}"
        bodies.write_bytes(b"\1".join(call.bodies))
        script = Path(__file__).with_name("post.lua")
        command = ["wrk", "-t1", f"-c{connections}", f"-d{seconds}s", "--timeout", "60s"]
        command += ["-s", str(script), str(self.client.base_url.join(call.path)), "--", str(bodies)]
        output = subprocess.run(command, capture_output=True, text=True, check=True).stdout
        requests, duration, mean, p99, failures = map(float, output.splitlines()[-1].split())
        return Load(int(requests), requests / duration * 1e6, mean / 1e6, p99 / 1e6, int(failures))


@contextmanager
def serving(command: Sequence[str], first: Call) -> Iterator[Server]:
    """Run `command PORT` on the server's core, timing it from launch to its first answer."""
    headers = {"Content-Type": JSON}
    client = httpx.Client(headers=headers, timeout=600, trust_env=False)

    def answers(url: str) -> bool:
        client.base_url = url
        try:
            return client.post(first.path, content=first.bodies[0]).is_success
        except httpx.TransportError:
            return False

    launched = time.perf_counter()
    with started([*PINNED, *command], answers, every=0.005) as running, closing(client):
        yield Server(psutil.Process(running.process.pid), client, time.perf_counter() - launched)


@contextmanager
def hydrorate() -> Iterator[Server]:
    case = b'{"b_y0": 1.76, "w_y0": 0.3, "r_y0": 1.74, "h_y0": 1.14, "yt_y0": 0.8}'
    command = [*HYDRORATE, "serve", "--port"]
    with serving(command, Call("/radial-gate/cd?model=gp", [case])) as server:
        yield server


@contextmanager
def watching(read: Callable[[], float], every: float = 0.02) -> Iterator[list[float]]:
    """Readings taken in the background for as long as the block runs."""
    readings, done = [read()], threading.Event()

    def watch() -> None:
        while not done.wait(every):
            readings.append(read())

    watcher = threading.Thread(target=watch)
    watcher.start()
    try:
        yield readings
    finally:
        done.set()
        watcher.join()


def seconds_for(work: Callable[..., object], *arguments: object, runs: int = 5) -> float:
    """The median of several runs."""
    times = []
    for _ in range(runs):
        started = time.perf_counter()
        work(*arguments)
        times.append(time.perf_counter() - started)
    return median(times)


def seconds_within(work: Callable[[], object], most_runs: int) -> float:
    """The median of the runs that start within 0.4 s, and of three if they start within 3 s."""
    times = [seconds_for(work, runs=1)]
    while len(times) < most_runs and sum(times) < (0.4 if len(times) > 2 else 3):
        times.append(seconds_for(work, runs=1))
    return median(times)


def print_row(*cells: object, header: bool = False) -> None:
    shown = [
        (f"{cell:,.0f}" if cell >= 100 else f"{cell:.3g}") if isinstance(cell, float) else str(cell)
        for cell in cells
    ]
    print(f"{chr(10) * header}| {' | '.join(shown)} |", flush=True)
    if header:
        print("|---" * len(cells) + "|")
