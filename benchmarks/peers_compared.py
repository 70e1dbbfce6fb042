"""hydrorate beside KServe, both serving the same 1,495-point GP.

KServe has its own environment and no access log, and runs a bare kernel with its scaling in NumPy.
Single calls cycle through 10,000 cases, and the run stops unless the two servers' answers agree.
"""

import json
import pickle
import subprocess
import sys
from collections import defaultdict
from functools import partial
from pathlib import Path
from statistics import median

import numpy as np

from benchmarks import cases
from benchmarks.harness import PINNED, Call, Load, Server, hydrorate, print_row, serving
from hydrorate_training.bundled.gate_gp import stock_equivalent

ROUNDS, SECONDS, CONNECTIONS = 5, 2, (1, 16)
CD, LENGTH = "/radial-gate/cd", "/curb-inlet/length"
_PEERS = Path(__file__).with_name("peers")
_PEER_PYTHON = Path(__file__).parents[1] / ".venv-peers/bin/python"
_POLARS_ALONE = """
import io, sys, timeit, polars
table = open(sys.argv[1], "rb").read()
print(sorted(timeit.repeat(lambda: polars.read_csv(table).write_csv(io.BytesIO()), number=1))[2])
"""


def run(scratch: Path) -> None:
    gates, model = cases.submerged_gates(10_000), scratch / "gp.pickle"
    # Scaling in NumPy spares the peer a pipeline's second round of input checks, and a constant
    # folded into the weights spares it a product of kernels.
    scaler, gp = stock_equivalent()
    gp.alpha_, gp.kernel_ = gp.alpha_ * gp.kernel_.k1.constant_value, gp.kernel_.k2
    model.write_bytes(pickle.dumps((scaler.mean_, scaler.scale_, gp)))
    singles, rows = cases.one_by_one(gates), [cases.encoded(gates, "json")]
    predict = "/v1/models/gate:predict"
    instances = [json.dumps({"instances": [row]}).encode() for row in gates.rows()]
    csv = {path: cases.encoded(cases.table(path, 100_000), "csv") for path in (CD, LENGTH)}
    work = {
        "KServe": {
            "single gp": Call(predict, instances),
            "batch gp": Call(predict, [json.dumps({"instances": gates.rows()}).encode()]),
        },
        "hydrorate": {
            "single gp": Call(f"{CD}?model=gp", singles),
            "batch gp": Call(f"{CD}/batch?model=gp", rows),
            **{f"single {p}": Call(p, cases.one_by_one(cases.table(p, 10_000))) for p in csv},
            **{f"csv {path}": Call(f"{path}/batch", [table]) for path, table in csv.items()},
        },
    }

    peer = [str(_PEER_PYTHON), str(_PEERS / "kserve_server.py"), str(model)]
    launchers = {
        "hydrorate": hydrorate,
        "KServe": partial(serving, peer, work["KServe"]["single gp"]),
    }
    loads: dict[tuple[str, str, int], list[Load]] = defaultdict(list)
    starts, idle, answers = defaultdict(list), defaultdict(list), []
    for _ in range(ROUNDS):
        for name, launch in launchers.items():
            with launch() as server:
                starts[name].append(server.seconds_to_answer)
                idle[name].append(server.memory())
                answers.append(_cds(server, work[name]))
                for label, call in work[name].items():
                    server.post(call.path, call.bodies[0])
                    for connections in CONNECTIONS if "single" in label else (1,):
                        load = server.wrk(call, connections, SECONDS, scratch)
                        if load.failures:
                            sys.exit(f"{name} failed {load.failures} requests in: {label}")
                        loads[name, label, connections].append(load)
    apart = float(np.ptp(answers, axis=0).max())
    if apart > 1e-8:
        sys.exit(f"the servers' answers differ by up to {apart}")
    print(f"Medians of {ROUNDS} alternating rounds. The servers' Cd agree within {apart:.0e}.")

    def middle(name: str, label: str, figure: str, connections: int = 1) -> float:
        return median(getattr(load, figure) for load in loads[name, label, connections])

    def row_rate(name: str, label: str) -> float:
        return (100_000 if "csv" in label else 10_000) / middle(name, label, "mean_seconds")

    print_row("Single calls", "Connections", "Calls/s", "Times KServe", "p99 (ms)", header=True)
    for name, label, count in sorted(loads, key=lambda key: key[2]):
        if "single" in label:
            rate, p99 = (middle(name, label, it, count) for it in ("per_second", "p99_seconds"))
            ratio = rate / middle("KServe", "single gp", "per_second", count)
            print_row(f"{name}, {label.removeprefix('single ')}", count, rate, ratio, 1000 * p99)

    print_row("10,000-row JSON batch, gate gp", "Rows/s", "Times KServe", header=True)
    for name in launchers:
        rate = row_rate(name, "batch gp")
        print_row(name, rate, rate / row_rate("KServe", "batch gp"))

    heads = ("Rows/s", "Time over polars reading and writing it")
    print_row("100,000-row CSV batch, default model", *heads, header=True)
    for path, table in csv.items():
        rate = row_rate("hydrorate", f"csv {path}")
        print_row(path, rate, 100_000 / rate / _polars_seconds(table, scratch))

    heads = ("Start to first answer (s)", "Times KServe", "Idle memory (MiB)", "Times KServe")
    print_row("Server", *heads, header=True)
    for name in launchers:
        start, memory = median(starts[name]), median(idle[name])
        ratios = start / median(starts["KServe"]), memory / median(idle["KServe"])
        print_row(name, start, ratios[0], memory, ratios[1])


def _cds(server: Server, calls: dict[str, Call]) -> list[float]:
    single, batch = calls["single gp"], calls["batch gp"]
    replies = [server.post(single.path, body).json() for body in single.bodies[:200]]
    many = server.post(batch.path, batch.bodies[0]).json()
    replies += many if isinstance(many, list) else [many]
    return [cd for reply in replies for cd in reply.get("predictions") or [reply["cd"]]]


def _polars_seconds(table: bytes, scratch: Path) -> float:
    (scratch / "table.csv").write_bytes(table)
    command = [*PINNED, sys.executable, "-c", _POLARS_ALONE, str(scratch / "table.csv")]
    return float(subprocess.run(command, capture_output=True, check=True).stdout)
