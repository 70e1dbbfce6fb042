"""Run the benchmarks, and print their tables as Markdown."""

import argparse
import os
import shutil
import sys
import tempfile
from pathlib import Path

from benchmarks import doors, jobs, load, peers_compared, records, scaling, streets
from benchmarks.harness import CLIENT_CORE

SUITES = {
    "peers": peers_compared.run,
    "scaling": scaling.run,
    "streets": streets.run,
    "busy": load.while_busy,
    "doors": doors.run,
    "jobs": jobs.run,
    "start": doors.start_up,
    "records": records.run,
    "soak": load.soak,
}
_USUAL = ["peers", "scaling", "streets", "busy"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("suites", nargs="*", help=f"Of {', '.join(SUITES)}. Default: {_USUAL}")
    chosen = parser.parse_args().suites or _USUAL
    if unknown := set(chosen) - SUITES.keys():
        parser.error(f"no suite is named {', '.join(unknown)}")
    if not (shutil.which("wrk") and shutil.which("taskset")) or (os.cpu_count() or 1) < 2:
        sys.exit("the benchmarks need Linux, two cores, and the programs wrk and taskset")
    os.sched_setaffinity(0, {CLIENT_CORE})
    for name in chosen:
        print(f"\n## {name}\n", flush=True)
        with tempfile.TemporaryDirectory(prefix="hydrorate-bench-") as scratch:
            SUITES[name](Path(scratch))


main()
