"""hydrorate beside KServe and mosec, all serving the same 1,495-point GP.

The peers have their own environment and no access log, and run a bare kernel with its scaling in
NumPy. mosec gathers calls only where there are 16 callers, since one would wait for company.
Single calls cycle through 10,000 cases, and the run stops unless the servers' answers agree.
"""

import json
import pickle
import subprocess
import sys
from collections import defaultdict
from collections.abc import Callable
from contextlib import AbstractContextManager
from functools import partial
from pathlib import Path
from statistics import median
from typing import NamedTuple

import numpy as np

from benchmarks import cases
from benchmarks.harness import PINNED, Call, Load, Server, hydrorate, print_row, serving
from hydrorate_training.bundled.gate_gp import stock_equivalent

ROUNDS, SECONDS = 5, 2
CD, LENGTH = "/radial-gate/cd", "/curb-inlet/length"
ONE, MANY, BATCH, CSV = "One caller", "16 callers", "10,000-row JSON batches", "100,000-row CSV"
_PEERS = Path(__file__).with_name("peers")
_PEER_PYTHON = Path(__file__).parents[1] / ".venv-peers/bin/python"
_POLARS_ALONE = """
import io, sys, timeit, polars
table = open(sys.argv[1], "rb").read()
print(sorted(timeit.repeat(lambda: polars.read_csv(table).write_csv(io.BytesIO()), number=1))[2])
"""


class Entrant(NamedTuple):
    """A server as it is set up for some loads. `calls` are by the load and what answers it."""

    name: str
    launch: Callable[[], AbstractContextManager[Server]]
    calls: dict[tuple[str, str], Call]


def run(scratch: Path) -> None:
    csv = {path: cases.encoded(cases.table(path, 100_000), "csv") for path in (CD, LENGTH)}
    entrants = _entrants(csv, scratch)
    loads: dict[tuple[str, str, str], list[Load]] = defaultdict(list)
    starts, idle, answers = defaultdict(list), defaultdict(list), defaultdict(list)
    for _ in range(ROUNDS):
        for name, launch, calls in entrants:
            with launch() as server:
                starts[name].append(server.seconds_to_answer)
                idle[name].append(server.memory())
                for (kind, model), call in calls.items():
                    replies = [server.post(call.path, body) for body in call.bodies[:200]]
                    if model == "gp":
                        answers[kind].append([cd for it in replies for cd in _cds(it.json())])
                    load = server.wrk(call, 16 if kind == MANY else 1, SECONDS, scratch)
                    if load.failures:
                        sys.exit(f"{name} failed {load.failures} requests in: {kind}, {model}")
                    loads[kind, name, model].append(load)
    apart = max(float(np.ptp(each, axis=0).max()) for each in answers.values())
    if apart > 1e-8:
        sys.exit(f"the servers' answers differ by up to {apart}")
    print(f"Medians of {ROUNDS} alternating rounds. The servers' Cd agree within {apart:.0e}.")

    def rate(kind: str, name: str, model: str = "gp") -> float:
        rows = {BATCH: 10_000, CSV: 100_000}.get(kind)
        measured = loads[kind, name, model]
        return median(rows / it.mean_seconds if rows else it.per_second for it in measured)

    for kind in (ONE, MANY, BATCH):
        heads = ("Rows/s" if kind == BATCH else "Calls/s", "Times KServe", "Times mosec")
        print_row(kind, *heads, "p99 (ms)", header=True)
        for key in (key for key in loads if key[0] == kind):
            ratios = (rate(*key) / rate(kind, peer) for peer in ("KServe", "mosec"))
            p99 = median(it.p99_seconds for it in loads[key])
            print_row(", ".join(key[1:]), rate(*key), *ratios, 1000 * p99)

    print_row(f"{CSV}, default model", "Rows/s", "Over polars reading and writing it", header=True)
    for path, table in csv.items():
        rows = rate(CSV, "hydrorate", path)
        print_row(path, rows, 100_000 / rows / _polars_seconds(table, scratch))

    print_row("Server", "Start to first answer (s)", "Idle memory (MiB)", header=True)
    for name in starts:
        print_row(name, median(starts[name]), median(idle[name]))


def _entrants(csv: dict[str, bytes], scratch: Path) -> list[Entrant]:
    gates, model = cases.submerged_gates(10_000), scratch / "gp.pickle"
    # Scaling in NumPy spares a peer a pipeline's second round of input checks, and a constant
    # folded into the weights spares it a product of kernels.
    scaler, gp = stock_equivalent()
    gp.alpha_, gp.kernel_ = gp.alpha_ * gp.kernel_.k1.constant_value, gp.kernel_.k2
    model.write_bytes(pickle.dumps((scaler.mean_, scaler.scale_, gp)))

    singles = {"gp": Call(f"{CD}?model=gp", cases.one_by_one(gates))}
    singles |= {path: Call(path, cases.one_by_one(cases.table(path, 10_000))) for path in csv}
    own = {(kind, label): call for kind in (ONE, MANY) for label, call in singles.items()}
    own[BATCH, "gp"] = Call(f"{CD}/batch?model=gp", [cases.encoded(gates, "json")])
    own |= {(CSV, path): Call(f"{path}/batch", [table]) for path, table in csv.items()}

    def peer(name: str, command: list[str], path: str, *kinds: str) -> Entrant:
        single = Call(path, [json.dumps({"instances": [row]}).encode() for row in gates.rows()])
        batch = Call(path, [json.dumps({"instances": gates.rows()}).encode()])
        calls = {(kind, "gp"): batch if kind == BATCH else single for kind in kinds}
        return Entrant(name, partial(serving, command, single), calls)

    def mosec(gathered: int, *kinds: str) -> Entrant:
        command = ["env", f"GATE_MODEL={model}", f"GATE_BATCH={gathered}", str(_PEER_PYTHON)]
        command += [str(_PEERS / "mosec_server.py"), "--log-level", "error"]
        return peer("mosec", [*command, "--address", "127.0.0.1", "--port"], "/inference", *kinds)

    kserve = [str(_PEER_PYTHON), str(_PEERS / "kserve_server.py"), str(model)]
    return [
        Entrant("hydrorate", hydrorate, own),
        peer("KServe", kserve, "/v1/models/gate:predict", ONE, MANY, BATCH),
        mosec(1, ONE, BATCH),
        mosec(16, MANY),
    ]


def _cds(reply: dict | list) -> list[float]:
    if isinstance(reply, list):
        return [row["cd"] for row in reply]
    return reply.get("predictions") or [reply["cd"]]


def _polars_seconds(table: bytes, scratch: Path) -> float:
    (scratch / "table.csv").write_bytes(table)
    command = [*PINNED, sys.executable, "-c", _POLARS_ALONE, str(scratch / "table.csv")]
    return float(subprocess.run(command, capture_output=True, check=True).stdout)
