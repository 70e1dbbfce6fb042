"""Records at 15 minutes, against `discharge` batches of as many gate-rows."""

from pathlib import Path
from urllib.parse import urlencode

import numpy as np
import polars as pl

from benchmarks import cases
from benchmarks.harness import hydrorate, print_row, seconds_for, watching

ROWS, GATES = 3653 * 96, 5
RECORD, DISCHARGE = "/radial-gate/record", "/radial-gate/discharge"
_GATE = {"width": 4, "radius": 4, "trunnion_height": 2.7, "canal_width": 24}
_QUERY = "&".join(f"{name}={value}" for name, value in _GATE.items())


def _measured(path: str, frame: pl.DataFrame) -> tuple[float, float]:
    """Seconds, and the peak MiB of a fresh server with its batch process."""
    body = cases.encoded(frame.drop(_GATE, strict=False), "csv")
    with hydrorate() as server:
        with watching(server.memory) as memory:
            server.drain(path, body)
        return seconds_for(server.drain, path, body, runs=3), max(memory)


def _district(lag: int) -> tuple[pl.DataFrame, str, int]:
    """A year of tags for 12 sites of one to four gates, its query, and its number of gate-rows.

    Each sensor of a site reports `lag` seconds after the one before.
    """
    random, steps, parts = np.random.default_rng(0), np.arange(365 * 96), []
    sites = pl.DataFrame({"site": [f"CK{it:02}" for it in range(12)], "gates": [1, 2, 3, 4] * 3})
    for site, gates in sites.iter_rows():
        season = 0.2 * np.sin(steps / 3000 + random.uniform(0, 6))
        tags = {"US": 103 + season, "DS": 102.2 + season}
        tags = {tag: it + random.normal(0, 0.005, len(steps)) for tag, it in tags.items()}
        for gate in range(gates):
            tags[f"G{gate + 1}"] = random.uniform(0.3, 1.2, 365 * 4).repeat(24)
        for order, (tag, values) in enumerate(tags.items()):
            times = np.datetime64("2025-10-01", "ms") + (steps * 900 + order * lag) * 1000
            parts.append(
                pl.DataFrame({"site": site, "time": times, "tag": tag, "value": values.round(3)})
            )
    export = pl.concat(parts).sort("time").with_columns(pl.col("time").dt.strftime("%F %T"))
    columns = ",".join(f"opening_{it}:G{it}" for it in range(1, 5))
    query = {
        "sites": sites.with_columns(**_GATE, sill_elevation=100).write_csv(),
        "columns": f"upstream_level:US,tailwater_level:DS,{columns}",
        "period": "day",
        "timezone": "-07:00",
    }
    return export, urlencode(query), len(steps) * int(sites["gates"].sum())


def run(scratch: Path) -> None:
    _one_site()
    for lag, label in ((0, "together"), (7, "each at its own time")):
        export, query, count = _district(lag)
        base, memory = _measured(f"{DISCHARGE}/batch?{_QUERY}", cases.table(DISCHARGE, count))
        print_row(f"`discharge`, {count:,} rows", base, 1.0, memory)
        seconds, memory = _measured(f"{RECORD}?{query}", export)
        print_row(
            f"`record`, {len(export):,} tags of 12 sites, {label}", seconds, seconds / base, memory
        )


def _one_site() -> None:
    """Ten years of five gates."""
    gate_rows = cases.table(DISCHARGE, ROWS * GATES)
    base, memory = _measured(f"{DISCHARGE}/batch?{_QUERY}", gate_rows)
    print_row("CSV over HTTP", "Time (s)", "Ratio", "Peak memory (MiB)", header=True)
    print_row(f"`discharge`, {len(gate_rows):,} rows", base, 1.0, memory)
    openings = {f"opening_{it + 1}": gate_rows["opening"][it::GATES] for it in range(GATES)}
    record = cases.table(RECORD, ROWS).drop("opening").with_columns(**openings)
    # Where every reading jumps, the flow is also found between readings, several times a step.
    steady = record.with_columns(
        pl.col(*openings).gather(np.arange(ROWS) // 24 * 24),
        pl.col("upstream_depth", "tailwater_depth").rolling_mean(96, min_samples=1).round(3),
    )
    for label, table, options in (
        ("flows", record, ""),
        ("daily volumes, every reading at random", record, "&period=day"),
        ("daily volumes, gates moved every six hours", steady, "&period=day"),
    ):
        seconds, memory = _measured(f"{RECORD}?{_QUERY}&timezone=-07:00{options}", table)
        print_row(f"`record`, {label}", seconds, seconds / base, memory)
