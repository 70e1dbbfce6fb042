"""How batches over HTTP scale: by format, by calculation and by size."""

from functools import partial
from pathlib import Path

import polars as pl

from benchmarks import cases
from benchmarks.harness import Server, hydrorate, print_row, seconds_for, watching

ROWS = 100_000
LENGTH, CAPACITY, CAPTURE = (f"/curb-inlet/{it}" for it in ("length", "capacity", "capture"))
_FORWARD_OF = {
    "/radial-gate/opening": "/radial-gate/discharge",
    CAPACITY: LENGTH,
    "/curb-inlet/spacing": CAPTURE,
    "/curb-inlet/sag": CAPTURE,
    "/curb-inlet/route": CAPTURE,
}


def _seconds(server: Server, path: str, frame: pl.DataFrame, file_format: str = "csv") -> float:
    body = cases.encoded(frame, file_format)
    return seconds_for(server.drain, cases.batch_path(path), body)


def _in_python(path: str, frame: pl.DataFrame) -> float:
    return seconds_for(partial(cases.function_of(path), **frame.to_dict()))


def run(scratch: Path) -> None:
    with hydrorate() as server:
        frame = cases.table(LENGTH, ROWS)
        as_csv, as_geojson = (_seconds(server, LENGTH, frame, each) for each in ("csv", "geojson"))
        print_row("100,000 rows", "Time (ms)", "Against", "Ratio", header=True)
        print_row("length, GeoJSON points", 1000 * as_geojson, "CSV", as_geojson / as_csv)
        for path, forward in _FORWARD_OF.items():
            own, base = (
                _seconds(server, each, cases.table(each, ROWS)) for each in (path, forward)
            )
            print_row(f"{path}, CSV", 1000 * own, forward, own / base)
        frames = [cases.mixed_inlets(10 * ROWS), cases.table(CAPTURE, 10 * ROWS)]
        print_row("1 million rows", "Time (ms)", "Against", "Ratio", header=True)
        mixed, curbs = (_seconds(server, CAPTURE, each) for each in frames)
        print_row("capture, mixed kinds, CSV", 1000 * mixed, "curb openings", mixed / curbs)
        frame = cases.table(LENGTH, 10 * ROWS)
        workbook, as_csv = (_seconds(server, LENGTH, frame, each) for each in ("xlsx", "csv"))
        print_row("length, workbook", 1000 * workbook, "CSV", workbook / as_csv)
    own, base = (_in_python(it, cases.table(it, 10 * ROWS)) for it in (CAPACITY, LENGTH))
    print_row("capacity, Python", 1000 * own, "length", own / base)
    mixed, curbs = (_in_python(CAPTURE, each) for each in frames)
    print_row("capture, mixed kinds, Python", 1000 * mixed, "curb openings", mixed / curbs)

    heads = ("100,000 rows (s)", "1 million (s)", "Ratio", "Peak memory (MiB)")
    print_row("length", *heads, header=True)
    for file_format in ("csv", "json", "geojson", "parquet"):
        for refused in (False, True):
            frames = [cases.table(LENGTH, rows) for rows in (ROWS, 10 * ROWS)]
            if refused:
                frames = [frame.with_columns(pl.col("flow") + 0.05) for frame in frames]
            bodies = [cases.encoded(frame, file_format) for frame in frames]
            with hydrorate() as server:
                small, large = (seconds_for(server.drain, f"{LENGTH}/batch", b) for b in bodies)
                with watching(server.memory) as memory:
                    server.drain(f"{LENGTH}/batch", bodies[-1])
            label = f"{file_format}, {'all refused' if refused else 'all answered'}"
            print_row(label, small, large, large / small, max(memory))
