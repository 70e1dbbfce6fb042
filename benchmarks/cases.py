"""Seeded tables of plausible cases, and their files."""

import io
import json

import numpy as np
import polars as pl
from tests.support import CALCULATIONS, is_job

import hydrorate

_ROAD = {
    "longitudinal_slope": (0.002, 0.04),
    "cross_slope": (0.02, 0.06),
    "manning_n": (0.01, 0.016),
}
_SITE = {
    "upstream_depth": (2.0, 3.5),
    "tailwater_depth": (1.0, 1.95),
    "width": (3.6, 4.4),
    "radius": (3.8, 4.2),
    "trunnion_height": (2.4, 2.9),
}
_INLET = {"flow": (0.002, 0.04), "inlet_length": (0.8, 3.0)}
_RANGES = {
    "cd": {
        "b_y0": (1.7, 1.8),
        "w_y0": (0.06, 0.6),
        "r_y0": (1.7, 1.8),
        "h_y0": (1.0, 1.25),
        "yt_y0": (0.43, 0.98),
    },
    "discharge": {**_SITE, "opening": (0.2, 1.4)},
    "record": {**_SITE, "opening": (0.2, 1.4)},
    "opening": {**_SITE, "discharge": (3.0, 9.0)},
    "gutter": {**_ROAD, "flow": (0.002, 0.04)},
    "length": {**_ROAD, "flow": (0.0005, 0.03)},
    "capacity": {**_ROAD, "inlet_length": (0.8, 2.4)},
    "capture": {**_ROAD, **_INLET},
    "sag": {"cross_slope": (0.02, 0.06), **_INLET, "opening_height": (0.1, 0.2)},
    "spacing": {
        **_ROAD,
        "inlet_length": (0.8, 3.0),
        "max_spread": (0.5, 2.0),
        "drained_width": (5, 15),
        "runoff_coefficient": (0.6, 0.95),
        "rainfall_intensity": (40, 200),
    },
    "route": {**_ROAD, **_INLET, "flow": (0.001, 0.01)},
}


def function_of(path: str):
    _, structure, name = path.replace("-", "_").split("/")
    return getattr(getattr(hydrorate, structure), name)


def batch_path(path: str) -> str:
    return path if is_job(CALCULATIONS[path]) else f"{path}/batch"


def table(path: str, rows: int, seed: int = 0) -> pl.DataFrame:
    rng, name = np.random.default_rng([seed, rows]), CALCULATIONS[path].name
    columns = {key: rng.uniform(*span, rows).round(4) for key, span in _RANGES[name].items()}
    frame = pl.DataFrame(columns)
    if name == "record":
        times = pl.datetime(2000, 1, 1) + pl.duration(minutes=15 * pl.int_range(rows))
        return frame.with_columns(time=times.dt.to_string("%Y-%m-%d %H:%M"))
    if name != "route":
        return frame
    # Streets of 1 to 100 inlets, in no order.
    ends = np.isin(np.arange(1, rows + 1), [*rng.integers(1, 101, rows).cumsum(), rows])
    ids = pl.format("I{}", pl.int_range(rows))
    links = {"id": ids, "bypass_to": pl.when(~pl.Series(ends)).then(ids.shift(-1))}
    return frame.with_columns(**links).sample(fraction=1, shuffle=True, seed=seed)


def mixed_inlets(rows: int) -> pl.DataFrame:
    """Cases for `capture`, a fifth of each kind, with blanks where a kind has no use for a cell."""
    kinds = np.random.default_rng(0).choice(
        ["curb", "grate", "combination", "slotted", "ditch"], rows
    )

    def only(value: float | str, *users: str) -> pl.Expr:
        return pl.when(pl.col("inlet_type").is_in(users)).then(pl.lit(value))

    curbs = table("/curb-inlet/capture", rows)
    return curbs.with_columns(inlet_type=pl.Series(kinds)).with_columns(
        inlet_length=only(0.9, "grate", "ditch").otherwise("inlet_length"),
        grate_type=only("p-50", "grate", "combination", "ditch"),
        grate_width=only(0.6, "grate", "combination", "ditch"),
        grate_length=only(0.6, "combination"),
        ditch_width=only(0.6, "ditch"),
        side_slope=only(4.0, "ditch"),
    )


def submerged_gates(rows: int) -> pl.DataFrame:
    """Cases for the gate GP's submerged part, which is the one that the peer serves."""
    gates = table("/radial-gate/cd", 3 * rows)
    answer = hydrorate.radial_gate.cd(**gates.to_dict(), model="gp")
    return gates.filter(answer.regime == "submerged").head(rows)


def encoded(frame: pl.DataFrame, file_format: str) -> bytes:
    if file_format == "geojson":
        x = 5 + pl.int_range(pl.len()) * 1e-6
        point = pl.struct(
            type=pl.lit("Point"), coordinates=pl.concat_list(x.round(6), x.round(6) + 47)
        )
        features = frame.select(
            type=pl.lit("Feature"), geometry=point, properties=pl.struct(pl.all())
        )
        return b'{"type":"FeatureCollection","features":%b}' % features.write_json().encode()
    writer = {"xlsx": "excel", "arrow": "ipc"}.get(file_format, file_format)
    getattr(frame, f"write_{writer}")(buffer := io.BytesIO())
    return buffer.getvalue()


def one_by_one(frame: pl.DataFrame) -> list[bytes]:
    return [json.dumps(row).encode() for row in frame.to_dicts()]


def swmm_model(inlets: int) -> bytes:
    """Streets whose inlets each have a grade of their own, and so need a curve of their own."""
    streets = table("/curb-inlet/route", inlets)
    return hydrorate.curb_inlet.route(**streets.to_dict(), format="inp")
