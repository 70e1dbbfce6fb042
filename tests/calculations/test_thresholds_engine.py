"""The constants that every calculation shares."""

from enum import Enum

import numpy as np
import pytest

from hydrorate import Refused, curb_inlet, radial_gate
from hydrorate.engine import units

STREET = {"longitudinal_slope": 0.01, "cross_slope": 0.02, "flow": 0.02, "inlet_length": 3}


def test_the_sizes_of_units():
    """NIST Special Publication 811, appendix B, with the international foot."""
    sizes = (units.FOOT, units.INCH, units.GALLON, units.LITRE, units.MINUTE, units.HOUR, units.DAY)
    assert sizes == pytest.approx((0.3048, 0.0254, 3.785412e-3, 1e-3, 60, 3600, 86_400))
    assert (units.AREA.si.in_si, units.AREA.us.in_si) == pytest.approx((1e4, 4046.856))


def test_a_bound_forgives_rounding_and_no_more():
    """Our own allowance of 1e-12, about the glossary's possible 0.008 to 0.05."""
    slack = np.array([0.995e-12, 1.005e-12])
    for values in (0.008 * (1 - slack), 0.05 * (1 + slack)):
        assert list(curb_inlet.capture(**STREET, manning_n=values).status) == [
            "extrapolated",
            "error",
        ]


def test_a_stated_bound_has_six_digits_and_can_be_typed_back():
    """By hand, 0.15 to 3.7 m is 0.49212598 to 12.13910761 ft."""
    widths = [0.492125, 0.492126, 12.1391, 12.1392]
    found = curb_inlet.capture(**STREET, manning_n=0.016, gutter_width=widths, units="us")
    assert list(found.status) == ["extrapolated", "ok", "ok", "extrapolated"]
    assert "0.492126 to 12.1391 ft" in found.message[0]


@pytest.mark.parametrize(
    "written",
    [
        lambda count: f"0:{(count - 1) / 1000}:0.001",
        lambda count: ",".join(str(step / 1000) for step in range(count)),
        lambda count: np.arange(count) / 1000,
    ],
)
def test_a_list_has_at_most_500_numbers(written):
    """The limit of docs/gates.md."""
    site = {"width": 4, "radius": 4, "trunnion_height": 2.7, "upstream_depth": 3}
    site |= {"regime": "free", "layout": "rows"}
    assert len(radial_gate.rating(**site, opening=written(500))) == 500
    with pytest.raises(Refused, match="500"):
        radial_gate.rating(**site, opening=written(501))


@pytest.mark.parametrize(
    ("size", "why"), [(2000, "not a curb-inlet model"), (2001, "at most 2000")]
)
def test_a_text_has_at_most_2000_characters(size, why):
    """The `maxLength` of openapi.json."""
    with pytest.raises(Refused, match=why):
        curb_inlet.capture(**STREET, manning_n=0.016, model="m" * size)


@pytest.mark.parametrize(("size", "why"), [(20_000, "columns found"), (20_001, "at most 20000")])
def test_a_list_of_columns_has_at_most_20000_characters(size, why):
    with pytest.raises(Refused, match=why):
        radial_gate.record([{"time": "2026-06-14"}], ignore="m" * size)


def test_an_option_may_be_a_member_of_an_enum():
    units = Enum("Units", {"feet": "us"}, type=str)
    assert curb_inlet.capture(**STREET, manning_n=0.016, units=units.feet).units == "us"
