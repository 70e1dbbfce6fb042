"""A rating's cases, laid out as rows, as a grid, or for HEC-RAS."""

from collections.abc import Mapping

import polars as pl

from hydrorate.engine.quantities import Quantity
from hydrorate.engine.units import LENGTH, Units
from hydrorate.engine.verdicts import STATUSES
from hydrorate.errors import Refused
from hydrorate.gates import glossary as g
from hydrorate.gates.rating.cells import Rating


def arranged(rating: Rating) -> pl.DataFrame:
    rows, units = pl.DataFrame(rating.varied).hstack(rating.answer.frame()), rating.options.units
    if rating.layout == "grid":
        rows = _grid(rows, rating.found, rating.down, rating.across, units)
    elif rating.layout == "hec-ras":
        rows = _hec_ras(rows, rating.fixed, units)
    return rows.with_columns(site=pl.lit(rating.site)) if rating.site else rows


def _hec_ras(rows: pl.DataFrame, fixed: Mapping[str, float], units: Units) -> pl.DataFrame:
    if "upstream_level" in rows.columns:
        elevation = pl.col("upstream_level") + fixed.get("upstream_datum", 0.0)
    else:
        elevation = pl.col("upstream_depth") + fixed["sill_elevation"]
    rows = rows.with_columns(upstream_level=elevation)
    for cell in rows.filter(status="error").head(1).iter_rows(named=True):
        raise Refused(
            f"HEC-RAS needs a flow in every cell, but at opening {cell['opening']:g} and elevation "
            f"{cell['upstream_level']:g}: {cell['message']}",
            "opening",
            cell["codes"],
        )
    return _grid(rows, g.DISCHARGE, ["opening"], g.UPSTREAM_LEVEL, units)


def _grid(
    rows: pl.DataFrame, found: Quantity, down: list[str], top: Quantity, units: Units
) -> pl.DataFrame:
    """`found`, with a column per value of `top`. A row's status is its worst cell's."""
    across, length = top.name, LENGTH.unit(units).symbol
    rows = rows.with_columns(pl.col("model", "units", "status", "message").cast(pl.String))
    values = rows[across].unique(maintain_order=True).to_list()
    heading = pl.col(across).replace_strict(values, [f"{value:.12g}" for value in values])
    rows = rows.with_columns(pl.col(found.name).round_sig_figs(5), heading=heading)
    if rows.select(*down, "heading").is_duplicated().any():
        raise Refused(
            f"some values of {across} are too close to head separate columns", across, "invalid"
        )
    remarks = (
        rows.filter(pl.col("message") != "")
        .group_by(*down, "message", maintain_order=True)
        .agg(pl.col("heading").str.join(", "))
        .group_by(down, maintain_order=True)
        .agg(message=pl.format("at {}: {}", "heading", "message").str.join(" | "))
    )
    verdicts = rows.group_by(down, maintain_order=True).agg(
        pl.col("model", "units").first(),
        pl.col("status").cast(pl.Enum(STATUSES)).max().cast(pl.String),
    )
    table = (
        rows.pivot("heading", index=down, values=found.name)
        .join(verdicts, down, maintain_order="left")
        .join(remarks, down, how="left", maintain_order="left")
        .with_columns(pl.col("message").fill_null(""))
    )
    titles = {name: f"{name} ({length})" for name in down}
    cells, columns = (f"{it.name} ({it.dimension.unit(units).symbol})" for it in (found, top))
    titles[down[-1]] += f" \\ {cells} at {columns}"
    return table.rename(titles)
