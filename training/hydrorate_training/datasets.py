"""The data that ships with the package. `data/README.md` credits each file."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

import numpy as np
import polars as pl

from hydrorate.arrays import Column, Mask, Rows
from hydrorate.inlets.glossary import LABORATORY_N
from hydrorate.models.manifest import Range

Regime = Literal["free", "submerged"]

GATE_RATIOS: Mapping[Regime, tuple[str, ...]] = {
    "free": ("b_y0", "w_y0", "r_y0", "h_y0"),
    "submerged": ("b_y0", "w_y0", "r_y0", "h_y0", "yt_y0"),
}

_FOLDER = Path(__file__).parent / "data"


@dataclass(frozen=True)
class CurbRuns:
    """Measured runs. `columns` holds SI columns under the service's input names."""

    number: Rows
    columns: Mapping[str, Column]
    length: Column
    paper_test: Mask

    def __getitem__(self, rows: Mask) -> "CurbRuns":
        columns = {name: column[rows] for name, column in self.columns.items()}
        return CurbRuns(self.number[rows], columns, self.length[rows], self.paper_test[rows])


@dataclass(frozen=True)
class ComputedGatePoints:
    """Ratios to the upstream depth, and a Cd that was computed, not measured."""

    ratios: Mapping[str, Column]
    cd: Column


@dataclass(frozen=True)
class PrintedAnfisResults:
    columns: Mapping[str, Column]
    predicted: Column
    observed: Column


def curb_runs() -> CurbRuns:
    """The 54 runs of the curb paper's Table A1."""
    table = pl.read_csv(_FOLDER / "curb_inlet_runs.csv")
    return CurbRuns(
        table["run"].to_numpy().astype(np.intp),
        _curb_columns(table),
        _column(table, "length_m"),
        (table["paper_split"] == "test").to_numpy(),
    )


def anfis_table9() -> PrintedAnfisResults:
    """The lengths that the curb paper prints for its ANFIS on its 21 test runs."""
    table = pl.read_csv(_FOLDER / "anfis_table9.csv")
    return PrintedAnfisResults(
        _curb_columns(table), _column(table, "anfis_length_m"), _column(table, "observed_length_m")
    )


def computed_gate_grid(regime: Regime) -> ComputedGatePoints:
    """The gate paper's MARS equations, evaluated on the laboratory gate's geometry."""
    table = pl.read_csv(_FOLDER / "gate_grid_computed.csv").filter(flow_regime=regime)
    ratios = {name: _column(table, name) for name in GATE_RATIOS[regime]}
    return ComputedGatePoints(ratios, _column(table, "computed_mars_cd"))


def span(column: Column) -> Range:
    return float(column.min()), float(column.max())


def _curb_columns(table: pl.DataFrame) -> dict[str, Column]:
    return {
        "longitudinal_slope": _column(table, "longitudinal_slope"),
        "cross_slope": _column(table, "cross_slope"),
        "manning_n": np.full(len(table), LABORATORY_N),
        "flow": _column(table, "flow_m3s"),
        "depth": _column(table, "depth_m"),
    }


def _column(table: pl.DataFrame, name: str) -> Column:
    return np.array(table[name], dtype=np.float64)
