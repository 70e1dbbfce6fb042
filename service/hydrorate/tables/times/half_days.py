"""Times of day from a clock of 12 hours, whose AM and PM are elsewhere or nowhere."""

import numpy as np
import polars as pl

from hydrorate.arrays import Column, Mask
from hydrorate.engine.units import HOUR
from hydrorate.errors import Refused
from hydrorate.tables.times.names import TIME_FORMAT

_NOON = 12 * HOUR


def in_half(clock: pl.Expr, half: pl.Expr) -> pl.Expr:
    """By a column of AM and PM. NaN where that is blank, unreadable or against the clock."""
    half = half.str.to_uppercase().str.replace_all(r"[. ]|M", "")
    return (
        pl.when(clock >= _NOON + HOUR)
        .then(pl.when(half == "A").then(np.nan).otherwise(clock))
        .otherwise(
            clock % _NOON
            + half.replace_strict({"A": 0, "P": _NOON}, default=np.nan, return_dtype=pl.Float64)
        )
    )


def clocks_of(
    days: Column, clocks: Column, timed: Mask, halved: Mask, time_format: str | None
) -> Column:
    """The seconds of each row's day. With 12h they are NaN where the order does not show them.

    A date alone is not `timed`, and is midnight on any clock. A `halved` time has AM or PM.
    """
    rows = np.flatnonzero(~np.isnan(days + clocks) & timed)
    bare = ((clocks >= HOUR) & (clocks < _NOON + HOUR) & ~halved)[rows]
    if time_format == "24h" or not (time_format or bare.all()):
        return clocks
    rows = rows[bare]
    by_date, steps = np.sign(np.diff(days[rows])).sum(), np.diff(clocks[rows])
    # Within one date a single step back is noon, and not a file that runs newest first.
    if by_date < 0 or (by_date == 0 and np.sign(steps).sum() < -1):
        rows = rows[::-1]
    if time_format:
        clocks[rows] = _by_order(days[rows], clocks[rows] % _NOON)
    elif (back := (np.diff(days[rows]) == 0) & (np.diff(clocks[rows]) < 0)).any():
        day = np.datetime64(int(days[rows[back.argmax()]]), "D")
        raise Refused(
            f"the times run backwards within {day}, and none "
            "has AM, PM or an hour over 12; state time_format=12h to take afternoons from the "
            "order of the rows, or time_format=24h if they are as written",
            TIME_FORMAT.name,
            "ambiguous_date",
            ways_on=[{TIME_FORMAT.name: it} for it in TIME_FORMAT.values],
        )
    return clocks


def _by_order(days: Column, clocks: Column) -> Column:
    """In a day whose times step back just once, that step is noon."""
    back = (pl.col("clock").diff() < 0).fill_null(False)
    found = pl.when(back.sum() == 1).then(pl.col("clock") + _NOON * back.cum_sum()).over("day")
    return pl.DataFrame({"day": days, "clock": clocks}).select(found).to_series().to_numpy()
