"""A file of full-capture runs, checked as the service would check them."""

from dataclasses import replace

import numpy as np

from hydrorate.arrays import Column
from hydrorate.inlets import glossary as g
from hydrorate.inlets.length import LENGTH
from hydrorate.inlets.street import Road
from hydrorate.models.manifest import Range
from hydrorate.tables.measurements import Measurements
from hydrorate_training import curb_gp
from hydrorate_training.datasets import curb_runs, span
from hydrorate_training.fitting.sample import Columns, Dataset, Sample, matrix
from hydrorate_training.fitting.source import (
    Source,
    bundled_models,
    by_default_model,
    check_not_overlooked,
    read,
    refuse_rows,
)
from hydrorate_training.ranges import gauged_range

SLOPES = ("longitudinal_slope", "cross_slope")

# A sample's longitudinal_slope is the roughness-equivalent one; this column keeps the road's own.
_ROAD_N = "road_manning_n"
_ROAD_GRADE = "road_grade"
_LENGTH = replace(g.INLET_LENGTH, name="length", symbols=("L", g.INLET_LENGTH.name))
_NOT_MODELLED = (g.GUTTER_DEPRESSION, g.LOCAL_DEPRESSION, g.CLOGGING)
_RUN = replace(
    LENGTH,
    required=(*LENGTH.required, _LENGTH),
    optional=(g.MANNING_N, *_NOT_MODELLED),
    stand_in=None,
)


def read_curb(source: Source) -> Dataset:
    file = read(source, _RUN.inputs.values())
    check_not_overlooked(source, file, _RUN, g.MANNING_N)
    for name in (each.name for each in _NOT_MODELLED if each.name in file.columns):
        why = f"{name} is not 0, and a fitted model is for clean, undepressed inlets"
        refuse_rows(file, file.columns[name] > 0, why)
    by_default_model(_RUN, file)
    drivers = [driver for driver in curb_gp.DRIVERS if driver in file.columns]
    for name in (*drivers, _LENGTH.name):
        refuse_rows(file, file.columns[name] == 0, f"{name} is 0, so there is nothing to fit")

    grade, cross_slope = (file.columns[name] for name in SLOPES)
    given_n = file.columns.get(g.MANNING_N.name, np.full_like(grade, np.nan))
    road = Road(grade, cross_slope, np.nan_to_num(given_n, nan=g.LABORATORY_N))
    parts: dict[str, Sample] = {
        driver: _driven_by(driver, road, file)
        for driver in drivers
        if not np.isnan(file.columns[driver]).all()
    }
    assumed = np.count_nonzero(np.isnan(given_n))
    note = (
        f"manning_n is taken as the laboratory's {g.LABORATORY_N} in {assumed} rows. If their "
        "pavement was rougher, give it; answers for any other roughness are extrapolated."
    )
    known = any(map(_shares_default_runs, parts.values()))
    notes = (note,) if assumed else ()
    return Dataset("curb-inlet", source.path.name, parts, source.computed, known, notes)


def curb_ranges(sample: Sample) -> dict[str, Range]:
    driver = sample.inputs[-1]
    ranges = sample.spans()
    ranges[SLOPES[0]] = gauged_range(SLOPES[0], sample.columns[_ROAD_GRADE])
    if driver == "flow":
        # What bounds a case that gives only a depth to a model that takes only flow.
        road = Road(*(sample.columns[name] for name in (*SLOPES, "manning_n")))
        ranges["depth"] = span(road.depth_of(sample.columns[driver]))
    return ranges


def tested_roads(columns: Columns, length: Column) -> dict[str, Range]:
    equivalent, cross_slope = (columns[name] for name in SLOPES)
    seen = {
        "length": length,
        "grade_ratio": np.maximum(columns[_ROAD_GRADE], equivalent) / cross_slope,
        "equivalent_grade": equivalent,
        "manning_n": columns[_ROAD_N],
    }
    return {name: gauged_range(name, column) for name, column in seen.items()}


def _driven_by(driver: str, road: Road, file: Measurements) -> Sample:
    """The rows that have `driver`, which is all that the default is told of their water too."""
    present = np.flatnonzero(~np.isnan(file.columns[driver]))
    seen = road[present].as_seen_by(
        bundled_models().get(LENGTH.structure, str(LENGTH.default_model))
    )
    water = {driver: file.columns[driver][present]}
    given = {name: file.columns[name][present] for name in SLOPES}
    default = by_default_model(
        LENGTH,
        replace(file, row_numbers=file.row_numbers[present]),
        {**given, **water, "manning_n": road.manning_n[present]},
    )["length"]
    columns = {
        **given,
        **water,
        "longitudinal_slope": seen.grade,
        "manning_n": seen.manning_n,
        _ROAD_GRADE: road.grade[present],
        _ROAD_N: road.manning_n[present],
    }
    return Sample((*SLOPES, driver), columns, file.columns[_LENGTH.name][present], default)


def _shares_default_runs(sample: Sample) -> bool:
    runs = curb_gp.trusted(curb_runs())
    theirs = np.column_stack([matrix(sample.columns, sample.inputs), sample.observed])
    ours = np.column_stack([matrix(runs.columns, sample.inputs), runs.length])
    return bool(np.isclose(theirs[:, None], ours, rtol=0.002).all(axis=2).any())
