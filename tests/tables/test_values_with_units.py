"""A value may carry its own unit."""

import json

import pytest

from hydrorate import Refused, curb_inlet
from support import as_flags, run_cli

CAPTURE = "/curb-inlet/capture"
CASE = {"longitudinal_slope": 0.01, "cross_slope": 0.02, "manning_n": 0.016, "flow": 0.05}
CASE |= {"inlet_length": 2, "gutter_width": 0.6}
EXPECTED = pytest.approx(curb_inlet.capture(**CASE, local_depression=0.0508).captured)
TWO_INCHES = ["2in", "2 in", '2"', "2 Inches", "50.8 mm", "5.08cm", "0.0508 m", "0.0508", " 2 in. "]
TWO_INCHES += ["2\N{RIGHT DOUBLE QUOTATION MARK}"]


def captured(answer, name, cells, suffix="", **options):
    table = {
        key: [value] * len(cells) for key, value in {**CASE, "local_depression": 0.0508}.items()
    }
    del table[name]
    answered = answer(json.dumps(table | {name + suffix: cells}), path=CAPTURE, **options)
    return answered.json["captured"]


def test_cells(answer):
    assert captured(answer, "local_depression", TWO_INCHES) == [EXPECTED] * len(TWO_INCHES)
    assert captured(answer, "flow", ["50 L/s", "0.05 m\N{SUPERSCRIPT THREE}/s"]) == [EXPECTED] * 2
    assert captured(answer, "cross_slope", ["2 %", "20\N{PER MILLE SIGN}"]) == [EXPECTED] * 2


def test_a_cells_unit_beats_its_headers(answer):
    assert captured(answer, "local_depression", ["50.8", "2in"], " (mm)") == [EXPECTED] * 2


def test_with_a_decimal_comma(answer):
    table = "SL;Sx;n;Q;L;gutter_width;local_depression\n0,01;0,02;0,016;0,05;2;60 cm;5,08 cm\n"
    assert answer(table, "json", path=CAPTURE).column("captured") == [EXPECTED]


@pytest.mark.parametrize("cell", ["2 cfs", "2 yd", "2%", "2-", "1,234 mm"])
def test_another_kind_of_unit_or_an_unclear_number_fails_its_row(answer, cell):
    assert captured(answer, "local_depression", [cell, "2in"]) == [None, EXPECTED]


def test_feet_among_bare_numbers_need_the_system_stated(answer):
    with pytest.raises(Refused, match="state units=us or units=si"):
        captured(answer, "inlet_length", ["6.56168 ft"])
    assert captured(answer, "inlet_length", ["6.56168 ft"], units="si") == [EXPECTED]


def test_flags_and_python():
    def by_flags(**changes):
        return run_cli("curb-inlet", "capture", "--value=captured", *as_flags(CASE | changes))

    assert (
        float(by_flags(local_depression="2in", cross_slope="2%", flow="50 L/s").stdout) == EXPECTED
    )
    assert b"state units=us or units=si" in by_flags(inlet_length="6ft").stderr
    in_feet = {"flow": "50 L/s", "inlet_length": "2m", "gutter_width": "60cm", "units": "us"}
    assert float(by_flags(local_depression="2in", **in_feet).stdout) * 0.3048**3 == EXPECTED
    assert curb_inlet.capture(**CASE, local_depression="2in").captured == EXPECTED


@pytest.mark.parametrize("length", ["6.56168 ft", ["6.56168 ft"]])
def test_python_too_needs_units_beside_feet(length):
    case = CASE | {"inlet_length": length, "local_depression": "2in"}
    with pytest.raises(Refused) as refusal:
        curb_inlet.capture(**case)
    assert refusal.value.code == "unclear_units"
    assert curb_inlet.capture(**case, units="si").captured == EXPECTED


@pytest.mark.parametrize("spelling", ["us", "US", "U.S.", "us "])
def test_a_query_converts_to_its_system_however_that_is_spelt(client, spelling):
    case = CASE | {"flow": "50 L/s", "inlet_length": "2m", "gutter_width": "60cm"}
    answer = client.get(CAPTURE, params=case | {"local_depression": "2in", "units": spelling})
    assert answer.json()["captured"] * 0.3048**3 == EXPECTED


def test_queries(client):
    with_units = CASE | {"local_depression": "2in", "cross_slope": "2%", "inlet_length": "200 cm"}
    assert client.get(CAPTURE, params=with_units).json()["captured"] == EXPECTED
    del with_units["flow"]
    (row,) = client.post(f"{CAPTURE}/batch", params=with_units, json=[{"flow": 0.05}]).json()
    assert row["captured"] == EXPECTED
    (cause,) = client.get(CAPTURE, params=CASE | {"inlet_length": "6 ft"}).json()["detail"]
    assert (cause["code"], cause["field"]) == ("unclear_units", "units")
