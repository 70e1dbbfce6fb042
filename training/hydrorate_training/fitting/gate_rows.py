"""A file of gate measurements, checked and split by regime as the service would do it."""

from dataclasses import replace
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray

from hydrorate.arrays import Column
from hydrorate.engine.cases import Amount, Cases, above, below
from hydrorate.engine.declaration import Either
from hydrorate.engine.quantities import Label, Quantity, Result
from hydrorate.engine.units import LENGTH, NUMBER
from hydrorate.errors import Refused
from hydrorate.gates import glossary as g
from hydrorate.gates import site as gate_site
from hydrorate.gates import structure
from hydrorate.gates.cd import CD
from hydrorate.gates.checks import SAME_SHAPE
from hydrorate.gates.discharge import DISCHARGE
from hydrorate.gates.flow import gate_flow
from hydrorate.gates.regime import RATIOS, Ratios
from hydrorate.gates.sites import SITE, factorised
from hydrorate.hydraulics import gate, weir
from hydrorate.models.manifest import Range
from hydrorate.tables.measurements import Measurements
from hydrorate.tables.times.dates import days_of
from hydrorate.tables.times.names import DATE, TIME
from hydrorate.tables.times.texts import parts_of
from hydrorate_training.datasets import GATE_RATIOS, span
from hydrorate_training.fitting.sample import Dataset, Sample
from hydrorate_training.fitting.source import (
    Source,
    by_default_model,
    check_not_overlooked,
    read,
    refuse_rows,
)
from hydrorate_training.ranges import gauged_range

_NO_TAILWATER = "0 depth for a free outfall, or pass --regime free"
_GRID_HEADER = "computed_mars_cd"
_OBSERVED_CD = replace(g.CD, symbols=("computed_cd", _GRID_HEADER))
_DEFAULT_CD = replace(g.CD, name="default_cd")
_STATED_REGIME = Label("regime", "free or submerged", symbols=("flow_regime",))
_WIDTH_SHARE = Quantity("width_share", NUMBER, "The gates' width over the canal's")
_GATES_WIDTH = Quantity("gates_width", NUMBER, "The gates' total width over their radius")
_DROP = Quantity(
    "head_difference", LENGTH, "Upstream level less the tailwater's", g.TAILWATER_DEPTH.limits
)
_DATES = (DATE, TIME)
_RESULTS: tuple[Result, ...] = (*RATIOS.values(), g.CD, _DEFAULT_CD, g.GATE_REGIME)
_SIZES = (*gate_site.DIMENSIONS, g.UPSTREAM_DEPTH, _WIDTH_SHARE, _GATES_WIDTH)


def read_gate(source: Source) -> Dataset:
    wanted = [*_BY_RATIOS.inputs.values(), *_BY_DIMENSIONS.inputs.values(), _STATED_REGIME]
    file = _with_constants(source, read(source, [*wanted, *(_DATES if source.dated else ())]))
    if source.dated:
        _check_one_site(source, file)
    named = file.columns.keys()
    if g.DISCHARGE.name in named and not named.isdisjoint({g.OPENING.name, g.OPENINGS.name}):
        calculation, tailwater = _BY_DIMENSIONS, g.TAILWATER_DEPTH
        check_not_overlooked(source, file, calculation, g.GATES)
    elif source.constants and g.W_Y0.name in named:
        raise Refused("the file has ratios, so it takes no dimensions as flags")
    elif g.W_Y0.name in file.columns:
        calculation, tailwater = _BY_RATIOS, g.YT_Y0
    else:
        raise file.missing([Either(((g.OPENING, g.DISCHARGE), (g.W_Y0, g.CD)))])
    if source.free_flow:
        check_not_overlooked(source, file, calculation, replace(g.YT_Y0, name=tailwater.name))
    columns = {**file.columns, **_free_outfalls(file, tailwater, source.free_flow)}
    found = by_default_model(calculation, file, columns)

    ratios = {name: found[name] for name in RATIOS}
    ratios |= {it.name: found[it.name] for it in _SIZES if it.name in found}
    if calculation is _BY_DIMENSIONS and g.OPENINGS.name in columns:
        each = columns[g.OPENINGS.name] / found[g.UPSTREAM_DEPTH.name][:, None]
        each[:, 0] = np.where(np.isnan(each[:, 0]), found["w_y0"], each[:, 0])
        ratios["each_w_y0"] = each
    if (days := _days(file, source.date_order)) is not None:
        ratios[g.DAY.name] = days
    parts: dict[str, Sample] = {
        regime: Sample(names, ratios, found[g.CD.name], found[_DEFAULT_CD.name])[chosen]
        for regime, names in GATE_RATIOS.items()
        if (chosen := found[g.GATE_REGIME.name] == regime).any()
    }
    header = file.sources.get(g.CD.name, "").lower() if calculation is _BY_RATIOS else ""
    computed = source.computed or "computed" in header
    return Dataset("radial-gate", source.path.name, parts, computed, header == _GRID_HEADER)


def tested_shapes(ratios: Ratios) -> dict[str, Range]:
    each = ratios.get("each_w_y0", ratios["w_y0"][:, None]).T
    angles = gate.lip_angle(each, ratios["r_y0"], ratios["h_y0"])[each > 0]
    tested = {"lip_angle": gauged_range("lip_angle", angles)}
    for name, ratio in (("h_r", "h_y0"), ("b_r", "b_y0")):
        low, high = span(ratios[ratio] / ratios["r_y0"])
        tested[name] = (low * (1 - SAME_SHAPE), high * (1 + SAME_SHAPE))
    return tested


def _with_constants(source: Source, file: Measurements) -> Measurements:
    columns = dict(file.columns)
    for name, value in _BY_DIMENSIONS.in_one_system(source.constants, source.units).items():
        if name in columns:
            raise Refused(
                f"{name} is given both as a flag and in column {file.sources[name]!r}; drop the "
                f"flag, or set the column aside with --columns {name}:"
            )
        item = _BY_DIMENSIONS.inputs[name]
        assert isinstance(item, Quantity)
        size = item.dimension.unit(source.units or "si").in_si
        columns[name] = np.full(len(file.row_numbers), value * size)
    return replace(file, columns=columns)


def _check_one_site(source: Source, file: Measurements) -> None:
    if file.may_vary_in(SITE):
        check_not_overlooked(source, file, _BY_DIMENSIONS, SITE)
    written = file.columns.get(SITE.name, SITE.column([]))
    if len(names := [it for it in factorised(written).values if it]) > 1:
        raise Refused(
            f"column {file.sources[SITE.name]!r} has {len(names)} sites, such as "
            f"{names[0][:60]!r} and {names[1][:60]!r}, but a calibration is of one; give each its "
            "own file or, if they are one structure, pass --columns site:"
        )


def _days(file: Measurements, order: str | None) -> Column | None:
    """Each row's day since 1970, as written. The hour and its zone are too little to matter."""
    names = [it.name for it in _DATES if any(file.columns.get(it.name, ()))]
    if not names:
        return None
    cells = (pl.Series(file.columns[name].tolist(), dtype=pl.String) for name in names)
    dates = pl.select(pl.coalesce([parts_of(it)["date"] for it in cells])).to_series()
    days = days_of(dates, order)
    refuse_rows(
        file,
        np.isnan(days),
        f"column {file.sources[names[0]]!r} has no date such as 2026-03-08; give every gauging "
        f"one, or do without with --columns {','.join(f'{it}:' for it in names)}",
    )
    return days


def _free_outfalls(file: Measurements, tailwater: Quantity, all_free: bool) -> dict[str, Column]:
    """The tailwater with 0 for a blank, only where the user has said that the flow was free."""
    free, blank = np.full(len(file.row_numbers), all_free), np.full(len(file.row_numbers), np.nan)
    for row, text in enumerate(file.columns.get(_STATED_REGIME.name, ())):
        if text is not None:
            free[row] = text.lower() == "free"
    given = file.columns.get(tailwater.name, blank)
    level = blank if tailwater is g.YT_Y0 else file.columns.get(g.TAILWATER_LEVEL.name, blank)
    excused = (
        free & np.isnan(given) & np.isnan(level) & np.isnan(file.columns.get(_DROP.name, blank))
    )
    return {tailwater.name: np.where(excused, 0.0, given)} if excused.any() else {}


def _from_ratios(cases: Cases) -> dict[str, NDArray[Any]]:
    ratios = {name: cases[ratio] for name, ratio in RATIOS.items()}
    _check_flowing(cases, ratios, cases[g.CD])
    default, regime, *_ = gate_flow(cases, ratios, cases.answerable())
    _check_possible(cases, ratios, cases[g.CD], "")
    return {**ratios, g.CD.name: cases[g.CD], _DEFAULT_CD.name: default.value, "regime": regime}


def _from_dimensions(cases: Cases) -> dict[str, NDArray[Any]]:
    """With unequal gates, W is their mean opening."""
    groups = structure.given_groups(cases)
    site = gate_site.site_of(cases, cases.answerable())
    if cases.has(_DROP):
        site = _with_drop(cases, site)
    gates = np.sum([it.gates for it in groups], axis=0)
    opening = np.sum([it.opening * it.gates for it in groups], axis=0) / gates
    ratios = {**site.fixed_ratios, "w_y0": opening / site.upstream_depth}
    cd = cases[g.DISCHARGE] / site.ideal_discharge(opening, gates)
    _check_flowing(cases, ratios, cd)
    cases.refuse(
        np.any([it.opening >= site.upstream_depth for it in groups], axis=0),
        "clear_of_water",
        None,
        "a gate is clear of the water, and no model is fitted to a weir",
    )
    share = structure.width_share(cases, groups)
    default = structure.structure_flow(cases, site, groups, share)
    _check_possible(cases, ratios, cd, "; check the units, and `gates` if there are several")
    # In a wide canal the water can leave a lip that is below the pool's surface.
    drowned = ratios["yt_y0"] > weir.control_depth(np.zeros(len(cases)), 0.0)
    is_weir = default["regime"] == g.GATE_REGIME.values.index("weir")
    return {
        **ratios,
        g.CD.name: cd,
        _DEFAULT_CD.name: default["cd"],
        "regime": np.where(is_weir, drowned, default["regime"]),
        **{it.name: cases[it] for it in gate_site.DIMENSIONS},
        g.UPSTREAM_DEPTH.name: site.upstream_depth,
        _WIDTH_SHARE.name: np.broadcast_to(share, len(cases)),
        _GATES_WIDTH.name: cases[g.WIDTH] * gates / cases[g.RADIUS],
    }


def _with_drop(cases: Cases, site: gate_site.Site) -> gate_site.Site:
    """The tailwater from `head_difference`, in the rows that do not give it."""
    given = site.fixed_ratios["yt_y0"]
    below_sill = np.isnan(given) & above(cases[_DROP], site.upstream_depth)
    message = "head_difference is more than the upstream depth; give tailwater_depth=0 instead"
    cases.refuse(below_sill, "conflict", _DROP.name, message)
    yt_y0 = np.where(np.isnan(given), np.maximum(1 - cases[_DROP] / site.upstream_depth, 0), given)
    return replace(site, fixed_ratios={**site.fixed_ratios, "yt_y0": yt_y0})


def _check_flowing(cases: Cases, ratios: Ratios, cd: Column) -> None:
    still = (ratios["w_y0"] == 0) | (cd == 0)
    cases.refuse(still, "invalid", None, "no water passes, so there is no Cd to fit")


def _check_possible(cases: Cases, ratios: Ratios, cd: Column, advice: str) -> None:
    level = ~below(ratios["yt_y0"], 1.0)
    cases.refuse(level, "invalid", None, "the two levels are equal, which drives no flow")
    cases.refuse(
        cd > 1, "impossible", None, f"Cd is %s, above the possible 1{advice}", Amount(cd, digits=4)
    )


_BY_RATIOS = replace(
    CD,
    required=(*CD.required, _OBSERVED_CD),
    either=(Either(((g.YT_Y0,),), _NO_TAILWATER),),
    results=_RESULTS,
    compute=_from_ratios,
)
_BY_DIMENSIONS = replace(
    DISCHARGE,
    required=(*DISCHARGE.required, g.DISCHARGE),
    either=(
        *DISCHARGE.either[:2],
        Either((*gate_site.WATER[1].ways, (_DROP,)), _NO_TAILWATER),
    ),
    results=(*_RESULTS, *_SIZES),
    compute=_from_dimensions,
)
