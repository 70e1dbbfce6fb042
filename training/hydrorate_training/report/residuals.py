"""A gate's gaugings against its ratings, by opening, head and date."""

import msgspec
import numpy as np

from hydrorate.arrays import Column
from hydrorate.errors import Refused
from hydrorate_training.calibrate import Gaugings
from hydrorate_training.fitting import one_constant
from hydrorate_training.fitting.choices import Choice
from hydrorate_training.fitting.held_out import HeldOut, calibrated, later_from_earlier
from hydrorate_training.fitting.recipes import obstacle
from hydrorate_training.fitting.sample import Dataset, Sample, joined
from hydrorate_training.report.page import Section, Table, figure
from hydrorate_training.report.plots import DATE, correction_plot, residual_plot

_TITLE = "Residuals"


def residuals_section(dataset: Dataset) -> Section:
    sample = joined(list(dataset.parts.values()))
    try:
        if why := obstacle(Choice("calibrate"), sample):
            raise Refused(why)
        calibration, held = calibrated(sample)
    except Refused as error:
        return Section(_TITLE, [f"There are none: {error}."])
    misses, axes = _misses(held), _axes(sample)
    rows = [
        (name, *_sizes(miss), *(figure(_drift(values, miss), 1) for values in axes.values()))
        for name, miss in misses.items()
    ]
    header = ("Rating", "Mean", "RMS", *(f"Drift over {name.lower()}" for name in axes))
    paragraphs = [
        f"Each rating's flow less that of {len(sample):,} {dataset.row_noun}, in percent. A drift "
        "is the rise of a straight line through them, from the least value to the greatest.",
        f"The calibration is scored by {held.method}. {one_constant.BASIS}. The default, physics, "
        "is shown as it ships.",
        *calibration.notes,
    ]
    tables = [Table("Residuals on rows left out of the fit (%)", header, rows)]
    plots = [residual_plot(axes, misses)]
    if later := later_from_earlier(sample, calibration):
        caption = f"Residuals on the last {len(later.sample):,} rows, by {later.method} (%)"
        scored = [(name, *_sizes(miss)) for name, miss in _misses(later).items()]
        tables.append(Table(caption, header[:3], scored))
    if drift := calibration.physics.drift:
        gaugings = Gaugings.of(sample.columns, sample.observed)
        steady = gaugings.predicted(msgspec.structs.replace(calibration.physics, drift=None))
        plots.append(correction_plot(drift, gaugings.day, gaugings.cd / steady))
    return Section(_TITLE, paragraphs, tables, plots)


def _misses(held: HeldOut) -> dict[str, Column]:
    assert held.by_constant is not None
    ratings = {
        "calibrate": held.predicted,
        "one constant": held.by_constant,
        "physics": held.sample.default,
    }
    return {name: 100 * (cd / held.sample.observed - 1) for name, cd in ratings.items()}


def _sizes(miss: Column) -> tuple[str, str]:
    return figure(miss.mean(), 1), figure(np.sqrt(np.mean(miss**2)), 2)


def _axes(sample: Sample) -> dict[str, Column]:
    columns = sample.columns
    sized = "upstream_depth" in columns
    depth, unit = (columns["upstream_depth"], "(m)") if sized else (1.0, "/ upstream depth")
    axes = {
        f"Mean opening {unit}": columns["w_y0"] * depth,
        f"Head {unit}": (1 - columns["yt_y0"]) * depth,
    }
    return axes | {DATE: columns["day"]} if "day" in columns else axes


def _drift(values: Column, miss: Column) -> float:
    if not np.ptp(values):
        return np.nan
    return float(np.polyfit((values - values.min()) / np.ptp(values), miss, 1)[0])
