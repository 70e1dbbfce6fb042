"""Real processes for tests: the service and its command line."""

import os
import socket
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import httpx

from hydrorate.catalog import calculations, declared_at

CALCULATIONS = calculations()
ROOT = Path(__file__).parents[1]
HYDRORATE = [sys.executable, "-m", "hydrorate"]
FOOT = 0.3048
CFS = FOOT**3


def is_job(calculation):
    """Whether its rows are those of a job, which answers them all at once."""
    return declared_at(calculation.path) is not calculation


@dataclass
class Server:
    process: subprocess.Popen
    port: int
    log: Path

    @property
    def url(self):
        return f"http://127.0.0.1:{self.port}"

    def client(self):
        return httpx.Client(base_url=self.url, timeout=60, trust_env=False)


def free_port():
    """Left in TIME_WAIT, where a server can bind it but the system gives it to nobody else."""
    with socket.create_server(("127.0.0.1", 0)) as probe:
        with socket.create_connection(probe.getsockname()):
            probe.accept()[0].close()
        return probe.getsockname()[1]


def wait_until(condition, what, seconds=60, every=0.02):
    """Poll for a state. The limit only stops a broken test from hanging."""
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, f"gave up waiting for {what}"
        time.sleep(every)
    return result


def is_up(url):
    try:
        return httpx.get(f"{url}/health", trust_env=False).is_success
    except httpx.TransportError:
        return False


@contextmanager
def started(command, answers, variables=(), every=0.02):
    """Run `command PORT` from when `answers(url)` until the block ends. Benchmarks use it too."""
    port = free_port()
    with tempfile.TemporaryDirectory() as scratch, Path(scratch, "log").open("wb") as log:
        process = subprocess.Popen(
            [*command, str(port)], env=os.environ | dict(variables), stdout=log, stderr=log
        )
        server = Server(process, port, Path(log.name))
        try:
            wait_until(
                lambda: process.poll() is not None or answers(server.url), command, every=every
            )
            assert process.poll() is None, server.log.read_text()
            yield server
        finally:
            process.terminate()
            try:
                process.wait(30)
            finally:
                process.kill()


def running_server(*arguments, **variables):
    command = [*HYDRORATE, "serve", *arguments, "--port"]
    return started(command, is_up, {name: str(value) for name, value in variables.items()})


def run_cli(*arguments, stdin=b"", **details):
    command = [*HYDRORATE, *map(str, arguments)]
    return subprocess.run(command, input=stdin, capture_output=True, **details)


def as_flags(values):
    return [
        word
        for name, value in values.items()
        for word in ([f"--{name}"] if value is True else [f"--{name.replace('_', '-')}={value}"])
    ]
