"""The papers' three kinds of plot, and residuals, for several models on the same test rows."""

import base64
import io
import math
from collections.abc import Mapping
from typing import NamedTuple

import numpy as np
from matplotlib.figure import Figure
from matplotlib.projections.polar import PolarAxes

from hydrorate.arrays import Column
from hydrorate.models.drift import REACH, YEAR, Drift
from hydrorate_training.metrics import scores

DATE = "Date"

_INK, _GREY = "#1f5f99", "#6b7480"
_MARKERS = "osD^vP<X>phd"
_PANELS_ACROSS = 4
_CORRELATIONS = np.array([0, 0.2, 0.4, 0.6, 0.7, 0.8, 0.9, 0.95, 0.99, 1])


class Plot(NamedTuple):
    name: str
    reading: str
    png_base64: str


class Comparison(NamedTuple):
    """`reference` says what `observed` is, such as "Measured"; `quantity` has its unit."""

    quantity: str
    reference: str
    observed: Column
    predictions: Mapping[str, Column]

    def plots(self) -> list[Plot]:
        return [
            Plot(
                "Scatter plots of the test rows",
                "The line is perfect agreement. Each panel has its own scale.",
                _png(scatter(self)),
            ),
            Plot(
                "Box plots of the test rows",
                "Boxes span the quartiles, and whiskers the least and greatest values.",
                _png(boxes(self)),
            ),
            Plot(
                "Taylor diagram of the test rows",
                "Nearer the star is better. The dashed arcs are the RMS difference once each "
                "model's bias is removed, so bias does not show here.",
                _png(taylor(self)),
            ),
        ]


def scatter(comparison: Comparison) -> Figure:
    quantity, reference, observed, predictions = comparison
    down = math.ceil(len(predictions) / _PANELS_ACROSS)
    figure = Figure((10, 2.5 * down + 0.4), layout="constrained")
    for place, (name, predicted) in enumerate(predictions.items(), start=1):
        axes = figure.add_subplot(down, _PANELS_ACROSS, place, title=name, box_aspect=1)
        axes.axline((observed[0], observed[0]), slope=1, color=_GREY, linewidth=1)
        axes.scatter(observed, predicted, s=16 if len(observed) < 200 else 4, c=_INK, alpha=0.6)
        ends = (*axes.get_xlim(), *axes.get_ylim())
        axes.set(xlim=(min(ends), max(ends)), ylim=(min(ends), max(ends)))
    figure.supxlabel(f"{reference} {quantity}")
    figure.supylabel(f"Predicted {quantity}")
    return figure


def boxes(comparison: Comparison) -> Figure:
    quantity, reference, observed, predictions = comparison
    figure = Figure((10, 1.2 + 0.32 * len(predictions)), layout="constrained")
    values, misses = figure.subplots(1, 2, sharey=True)
    columns = [column[np.isfinite(column)] for column in (observed, *predictions.values())]
    errors = [(column - observed)[np.isfinite(column)] for column in predictions.values()]
    for axes, drawn, first in ((values, columns, 0), (misses, errors, 1)):
        axes.boxplot(
            drawn,
            positions=range(first, len(columns)),
            orientation="horizontal",
            whis=(0, 100),
            widths=0.6,
            manage_ticks=False,
            medianprops={"color": _INK, "linewidth": 2},
        )
    values.set_yticks(range(len(columns)), [reference, *predictions])
    values.set(xlabel=quantity, ylim=(len(columns) - 0.4, -0.6))
    misses.axvline(0, color=_GREY, linewidth=1)
    misses.set_xlabel(f"Predicted minus {reference.lower()} {quantity}")
    return figure


def taylor(comparison: Comparison) -> Figure:
    """Each model lies at its standard deviation, at the angle whose cosine is its CC."""
    quantity, reference, observed, predictions = comparison
    points = {
        name: (np.arccos(np.clip(scores(observed, predicted)["CC"], -1, 1)), predicted.std())
        for name, predicted in predictions.items()
    }
    points = {name: point for name, point in points.items() if np.isfinite(point).all()}
    spread = observed.std()
    reach = 1.15 * max([spread, *(radius for _, radius in points.values())])
    ticks = _CORRELATIONS
    if any(angle > np.pi / 2 for angle, _ in points.values()):
        ticks = np.union1d(-ticks[1:], ticks)

    figure = Figure((8.5, 6.2), layout="constrained")
    axes = figure.add_subplot(projection="polar")
    assert isinstance(axes, PolarAxes)
    widest = np.arccos(ticks[0])
    axes.set_xticks(np.arccos(ticks), [f"{tick:g}" for tick in ticks])
    axes.set(xlim=(0, widest), ylim=(0, reach))
    axes.grid(color="#dde1e6")
    angle, radius = np.meshgrid(np.linspace(0, widest, 200), np.linspace(0, reach, 200))
    distance = np.abs(radius * np.exp(1j * angle) - spread)
    arcs = axes.contour(angle, radius, distance, 7, colors=_GREY, linewidths=0.7, linestyles="--")
    axes.clabel(arcs, fontsize=8)
    axes.plot(0, spread, "k*", markersize=15, label=reference, clip_on=False)
    for (name, point), marker in zip(points.items(), _MARKERS, strict=False):
        axes.plot(*point, marker, markersize=8, mfc="none", mew=1.6, label=name, clip_on=False)
    axes.text(
        widest / 2,
        1.12 * reach,
        "Correlation",
        ha="center",
        rotation=np.degrees(widest / 2) - 90,
        rotation_mode="anchor",
    )
    axes.set_xlabel(f"Standard deviation of {quantity}", labelpad=22)
    figure.legend(loc="outside right upper", frameon=False)
    return figure


def residual_plot(axes: Mapping[str, Column], misses: Mapping[str, Column]) -> Plot:
    """A panel for each rating and each of `axes`, among which `DATE` is in days since 1970."""
    figure = Figure((10, 2.1 * len(misses) + 0.5), layout="constrained")
    panels = figure.subplots(len(misses), len(axes), sharex="col", sharey="row", squeeze=False)
    for row, (rating, miss) in zip(panels, misses.items(), strict=True):
        for panel, (name, values) in zip(row, axes.items(), strict=True):
            along = values.astype("datetime64[D]") if name == DATE else values
            panel.axhline(0, color=_GREY, linewidth=1)
            panel.scatter(along, miss, s=16 if len(miss) < 200 else 4, c=_INK, alpha=0.6)
            panel.set(xlabel=name, ylabel=f"{rating} (%)")
            panel.label_outer()
    figure.autofmt_xdate()
    reading = "A slope or a step is something that the rating misses. Each row has its own scale."
    return Plot("Residuals", reading, _png(figure))


def correction_plot(drift: Drift, days: Column, gauged: Column) -> Plot:
    """`gauged` is each gauging over the rating without its correction."""
    figure = Figure((10, 3.4), layout="constrained")
    axes = figure.subplots()
    shown = np.union1d(np.linspace(days.min(), days.max() + YEAR, 400).round(), days)
    factor, reach = drift.factor(shown), np.exp(REACH * drift.spread(shown))
    dates, (line, low, high) = (
        shown.astype("datetime64[D]"),
        100 * (np.array([factor, factor / reach, factor * reach]) - 1),
    )
    axes.axhline(0, color=_GREY, linewidth=1)
    axes.fill_between(dates, low, high, color=_INK, alpha=0.15, linewidth=0)
    axes.plot(dates, line, color=_INK)
    axes.scatter(days.astype("datetime64[D]"), 100 * (gauged - 1), s=16, c=_GREY)
    axes.set(xlabel=DATE, ylabel="Correction to the flow (%)")
    reading = (
        "The points are the gaugings, and the line is the correction, to a year past the last. "
        "The band is what the date adds, in quadrature, to the 90% interval."
    )
    return Plot("Correction against time", reading, _png(figure))


def _png(figure: Figure) -> str:
    content = io.BytesIO()
    figure.savefig(content, format="png", dpi=110, metadata={"Software": None})
    return base64.b64encode(content.getvalue()).decode()
