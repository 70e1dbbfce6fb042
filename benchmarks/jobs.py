"""Each job through the three doors."""

from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

from benchmarks import cases
from benchmarks.arterial import arterial
from benchmarks.doors import HEADS, LENGTH, Work, shown, single_cases, times
from benchmarks.harness import hydrorate, print_row

ROUTE, RECORD = "/curb-inlet/route", "/radial-gate/record"
_DOCUMENTS = ("sheet", "html", "inp")


def _rating(cells: int, **given: object) -> Work:
    gate = {"width": 4, "radius": 4, "trunnion_height": 2.7}
    tailwaters = ",".join(f"{1 + step * 500 / cells:.3f}" for step in range(cells // 500))
    levels = {"upstream_depth": "2.1:4:0.1", "tailwater_depth": tailwaters}
    across = {} if "discharge" in given else {"opening": "0.2:1.4:0.05"}
    return Work("/radial-gate/rating", gate | levels | across | given)


def _on_table(path: str, rows: int, **given: object) -> Work:
    return Work(path, given, cases.table(path, rows))


def _swmm(inlets: int, **given: object) -> Work:
    return Work("/curb-inlet/swmm", given, cases.swmm_model(inlets), "inp")


def _jobs() -> Iterator[tuple[str, int, str, Callable[[int], Work]]]:
    """Each with its small size, what that counts, and the work at a size."""
    for name in ("json", "csv"):
        yield f"`rating`, {name}", 10_000, "cells", partial(_rating, format=name)
    yield "`rating`, card", 1000, "cells", partial(_rating, format="xlsx")
    sampled = partial(_rating, discharge="2:14:0.5", model="mars", extrapolate=True)
    yield "`rating`, by flow with mars", 10_000, "cells", sampled
    for model in ("gp", "hec22"):
        yield f"`swmm`, {model}", 200, "inlets", partial(_swmm, model=model)
    for name in _DOCUMENTS:
        yield f"`layout`, {name}", 1, "mile", partial(arterial, format=name)
    for name in _DOCUMENTS:
        yield f"`route`, {name}", 200, "inlets", partial(_on_table, ROUTE, format=name)
    yield "`record`, daily", 35_000, "rows", partial(_on_table, RECORD, period="day")


def run(scratch: Path) -> None:
    print("Milliseconds at the size / at ten times the size.")
    print_row("Job", "Size", *HEADS, header=True)
    with hydrorate() as server:
        for path in ("/radial-gate/discharge", LENGTH):
            structure = path.split("/")[1]
            found = times(server, single_cases(f"/{structure}/compare", path), scratch)
            cells = [cell for seconds in found for cell in (shown(seconds), "")]
            print_row(f"`compare`, {structure}", "1 case", *cells)
        for label, size, things, work in _jobs():
            by_door = zip(
                *(times(server, [work(it)], scratch) for it in (size, 10 * size)), strict=True
            )
            cells = [cell for small, big in by_door for cell in (shown(small, big), big / small)]
            print_row(label, f"{size:,} {things}", *cells)
