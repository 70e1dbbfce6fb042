"""Depressed openings of 10 ft or more on grade. All is in feet."""

import numpy as np
import pytest

from calculations.by_hand import STREET, UNDER_AND_OVER, having
from hydrorate import curb_inlet
from roads import SECTION, VALLEY
from swmm_engine import captured_flow, street_model

DEPRESSED = STREET | {"local_depression": 1 / 6, "gutter_width": 2, "units": "us"}
PRINTED = {"long_openings": "as_printed"}
GRATE = {"inlet_type": "combination", "grate_type": "p-50", "grate_width": 2, "grate_length": 3}
# Each with the length that is not open to the gutter.
KINDS = [({}, 0), ({"inlet_type": "slotted"}, 0), (GRATE, 3)]


def flow_that_needs(feet):
    return curb_inlet.capacity(**DEPRESSED, **PRINTED, inlet_length=feet).capacity


def test_the_credited_length_by_hand():
    """HEC-22's Eq. 4-23, where 20 ft would take it all."""
    case = DEPRESSED | {"inlet_length": 15, "flow": flow_that_needs(20)}
    capped, printed = curb_inlet.capture(**case), curb_inlet.capture(**case, **PRINTED)
    assert (capped.efficiency, printed.efficiency) == pytest.approx((1 - 0.5**1.8, 1 - 0.25**1.8))
    assert (capped.full_length, printed.full_length) == pytest.approx((20, 20))


@pytest.mark.parametrize(("kind", "grate"), KINDS)
@pytest.mark.parametrize("depressions", [{}, {"local_depression": 0, "gutter_depression": 1 / 6}])
def test_length_past_10_ft_adds_nothing_unless_asked(kind, grate, depressions):
    lengths = grate + np.array([9.9999, 10, 15])
    case = DEPRESSED | depressions | kind | {"inlet_length": lengths, "flow": 6}
    capped, printed = curb_inlet.capture(**case), curb_inlet.capture(**case, **PRINTED)
    assert capped.captured == pytest.approx(printed.captured[[0, 1, 1]], rel=1e-9)
    assert printed.captured[2] > 1.02 * capped.captured[2]
    assert having("long_opening", capped) == having("long_opening", printed) == [False, True, True]
    assert list(capped.status) == ["ok"] * 3
    assert list(printed.status) == ["ok", "extrapolated", "extrapolated"]


@pytest.mark.parametrize(("kind", "grate"), KINDS)
@pytest.mark.parametrize("chosen", [{}, PRINTED])
def test_nothing_is_said_where_the_water_needs_under_10_ft(kind, grate, chosen):
    flows = [0, *flow_that_needs(10 * UNDER_AND_OVER)]
    found = curb_inlet.capture(**DEPRESSED, **kind, **chosen, inlet_length=15 + grate, flow=flows)
    assert having("long_opening", found) == [False, False, True]


def test_plain_openings_and_sags_count_in_full():
    """By hand: Eq. 4-23 for the plain opening, and Eq. 4-30 for the weir."""
    depressions = {"local_depression": [0, 1 / 6], "inlet_length": 15, "flow": 4}
    found = curb_inlet.capture(**DEPRESSED | depressions)
    assert found.efficiency[0] == pytest.approx(1 - (1 - 15 / found.full_length[0]) ** 1.8)
    assert having("long_opening", found) == [False, True]
    sag = {"cross_slope": 0.04, "gutter_width": 2, "opening_height": 0.5, "units": "us"}
    pond = curb_inlet.sag(**sag, **depressions)
    assert pond.curb_depth == pytest.approx([(4 / (2.968 * 15)) ** (2 / 3)] * 2, rel=1e-3)
    assert list(pond.codes) == ["", ""]


def test_capacity_is_that_of_10_ft_and_a_longer_length_is_in_doubt():
    found = curb_inlet.capacity(**DEPRESSED, inlet_length=[9, 10, 15])
    assert found.capacity == pytest.approx(flow_that_needs([9, 10, 10]))
    assert (list(found.status), having("long_opening", found)) == (["ok"] * 3, [False, True, True])
    flows = flow_that_needs([9.9999, 10, 10.0001])
    for chosen, at_ten in (({}, "ok"), (PRINTED, "extrapolated")):
        needed = curb_inlet.length(**DEPRESSED, **chosen, flow=flows)
        assert needed.length == pytest.approx([9.9999, 10, 10.0001])
        assert list(needed.status) == ["ok", at_ten, "extrapolated"]
        rows = curb_inlet.compare(**DEPRESSED, **chosen, flow=float(flows[1]))
        assert [it.status for it in rows if it.model == "hec22"] == [at_ten]


def test_spacing_and_route_take_the_option():
    rain = {"max_spread": 12, "drained_width": 40, "runoff_coefficient": 1, "rainfall_intensity": 6}
    links = {"id": ["a", "b"], "bypass_to": ["b", None], "flow": 5}
    for calculation, more, result in (
        (curb_inlet.spacing, rain, "spacing"),
        (curb_inlet.route, links, "captured"),
    ):
        capped, ten, printed = (
            getattr(calculation(**DEPRESSED, **more, **chosen, inlet_length=feet), result)
            for feet, chosen in ((15, {}), (10, PRINTED), (15, PRINTED))
        )
        assert capped == pytest.approx(ten)
        assert np.all(printed > 1.1 * capped)


@pytest.mark.parametrize(("chosen", "status"), [("capped", "ok"), ("as_printed", "extrapolated")])
def test_a_layout_keeps_its_limits_and_its_sheet_says_which_was_used(chosen, status):
    inlet = {"inlet_length": 4.5, "local_depression": 0.05, "gutter_width": 0.6}
    road = VALLEY | SECTION | inlet | {"long_openings": chosen}
    table, page = curb_inlet.layout(**road), curb_inlet.layout(**road, format="html")
    assert table["spread_ok"].all()
    assert table["status"][0] == status
    feet = 10 if chosen == "capped" else 4.5 / 0.3048
    uncovered = 1 - feet * 0.3048 / table["full_length"][0]
    assert table["efficiency"][0] == pytest.approx(1 - max(uncovered, 0) ** 1.8)
    assert (b"at most 10 ft counts" in page) is (chosen == "capped")
    assert f">{chosen}</td>".encode() in page


@pytest.mark.parametrize("chosen", ["capped", "as_printed"])
def test_a_patched_swmm_model_captures_what_is_credited(chosen, tmp_path):
    inlet = STREET | {"local_depression": 1 / 6, "gutter_width": 2, "inlet_length": 15, "flow": 5}
    patched = curb_inlet.swmm(street_model([inlet]), "hec22", long_openings=chosen)
    ours = curb_inlet.capture(**inlet, units="us", long_openings=chosen)
    assert captured_flow(patched.inp, tmp_path) == pytest.approx(ours.captured, rel=0.002)
    assert "long_opening" in patched.inlets[0]["codes"].split()
    assert f"long_openings={chosen}".encode() in patched.inp
