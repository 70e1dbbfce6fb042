"""Readings that are codes for no data. The thresholds are those of gates/levels.py."""

import pytest

from hydrorate import Refused, radial_gate

GATE = {"width": 4.0, "radius": 4.0, "trunnion_height": 2.7}
LEVELS = ("sill_elevation", "upstream_level", "tailwater_level")
CODES = [-9999, -999, -999.9, -9999.99, -99999, -32768, 9999, 99999, 32767, -3.4e38, 1e20]
both_units = pytest.mark.parametrize("units", ["si", "us"])


def flow(*levels, **more):
    return radial_gate.discharge(
        **GATE | {"opening": 0.9} | dict(zip(LEVELS, levels, strict=True)) | more
    )


def status(*levels, **more):
    return flow(*([level] for level in levels), **more).status[0]


def by_depths(tailwater, **more):
    return radial_gate.discharge(
        **GATE, opening=0.9, upstream_depth=3, tailwater_depth=tailwater, **more
    ).discharge


@both_units
@pytest.mark.parametrize("opening", [0, 0.9])
@pytest.mark.parametrize("lost", [*([name] for name in LEVELS), LEVELS[1:], LEVELS])
def test_a_code_is_refused_in_any_level_even_at_a_closed_gate(lost, opening, units):
    for code in CODES:
        with pytest.raises(Refused, match="no data"):
            flow(100, 103, 102.4, **dict.fromkeys(lost, code), opening=opening, units=units)


@both_units
@pytest.mark.parametrize("name", ["upstream_depth", "tailwater_depth"])
def test_a_code_is_refused_in_a_depth(name, units):
    water = {"upstream_depth": 3, "tailwater_depth": 2.4, name: [*CODES, 999]}
    rows = radial_gate.opening(**GATE, **water, discharge=0, units=units)
    assert all(message.startswith(name) for message in rows.message)
    assert set(rows.status) == {"error"}


@both_units
@pytest.mark.parametrize(
    "levels",
    [
        (100, 103, 0),
        (12, 15, 0),
        (5, 8, 0),
        (100, 103, -99),
        (100, 103, -99.9),
        (0, 103, 102.4),
        (-99, 3, 2.4),
        (800, 999, 802.4),
        (-60, 0, -57.6),
        (999, 999, 999),
    ],
)
def test_a_possible_elevation_is_refused_where_it_reads_as_a_code(levels, units):
    with pytest.raises(Refused, match="no data"):
        flow(*levels, units=units, extrapolate=True)


def test_a_sill_that_is_a_code_gives_no_free_outfall():
    site = {"sill_elevation": 999, "tailwater_level": 102.4, "upstream_depth": 3}
    with pytest.raises(Refused, match="sill_elevation is 999 ft"):
        radial_gate.discharge(**GATE, **site, opening=0.9, units="us")


@both_units
@pytest.mark.parametrize("sill", [999, 996, 996.6, 99, 96.6, 0, -2.4, -3, -99, -400, 4500])
def test_real_sites_at_such_elevations_are_answered(sill, units):
    found = flow(sill, round(sill + 3, 1), round(sill + 2.4, 1), units=units)
    assert (found.discharge, found.status) == (pytest.approx(by_depths(2.4, units=units)), "ok")


@both_units
@pytest.mark.parametrize(("sill", "tailwater"), [(100, 99), (100, 80), (1005, 999), (0.5, 0)])
def test_a_real_drop_is_a_free_outfall(sill, tailwater, units):
    found = flow(sill, sill + 3, tailwater, units=units)
    assert (found.discharge, found.status) == (pytest.approx(by_depths(0, units=units)), "ok")


@pytest.mark.parametrize(
    ("inside", "beyond", "statuses"),
    [
        ((1, 4, 0), (1.01, 4, 0), ("ok", "error")),
        ((-0.99, 2.01, -9.99), (-0.98, 2.02, -9.99), ("ok", "error")),
        ((20, 23, -1.01), (20, 23, -1), ("ok", "error")),
        ((500, 503, 470), (500, 503, 469.9), ("ok", "extrapolated")),
        ((129, 132, 99), (129.1, 132, 99), ("ok", "error")),
        ((500, 503, 200), (500, 503, 199.9), ("extrapolated", "error")),
        ((500, 800, 500), (500, 800.1, 500), ("extrapolated", "error")),
        ((0, 40, 1), (0, 40.1, 1), ("extrapolated", "error")),
        ((-500, -497, -498), (-500.1, -497, -498), ("extrapolated", "error")),
        ((8997, 9000, 8999), (8997, 9000.1, 8999), ("extrapolated", "error")),
    ],
)
def test_both_sides_of_each_threshold(inside, beyond, statuses):
    assert (status(*inside), status(*beyond)) == statuses


def test_a_depth_confirms_a_level_that_looks_like_a_code():
    assert status(100, 103, 0, tailwater_depth=0) == "ok"
    assert status(0, 50, 1, upstream_depth=50) == "extrapolated"


def test_a_tailwater_of_0_cannot_mislead_at_a_closed_gate():
    assert flow(100, 103, 0, opening=0).discharge == 0


@both_units
def test_free_flow_needs_no_tailwater_but_does_need_the_other_levels(units):
    rows = flow(100, 103, [*CODES, 0], regime="free", units=units)
    assert set(rows.status) == {"ok"}
    assert rows.discharge == pytest.approx(by_depths(0, units=units))
    assert status(100, 9999, 90, regime="free", units=units) == "error"
    assert status(-9999, 103, 90, regime="free", units=units) == "error"
