"""A value for all rows that has its own unit is judged as a header with one is."""

import json

import pytest

from hydrorate import curb_inlet
from support import CFS, FOOT, run_cli

BATCH = "/curb-inlet/capture/batch"
STREET = {"longitudinal_slope": 0.01, "cross_slope": 0.02, "manning_n": 0.016}
CAPTURED = pytest.approx(curb_inlet.capture(**STREET, flow=CFS, inlet_length=10 * FOOT).captured)
TEN_FEET = ["10ft", "10'-0\"", "120in", "3.048 m"]
IN_CFS = "Q (cfs)\n1\n"
ROAD = "station (ft),elevation (ft)\n0,110\n1000,100\n"
SECTION = {"cross_slope": 0.02, "manning_n": 0.016, "runoff_coefficient": 0.9}
SECTION |= {"drained_width": "40ft", "max_spread": "8ft", "inlet_length": "10ft"}
RAIN = "minutes,{}\n5,6\n60,2\n"


def doubt(response):
    (cause,) = response.json()["detail"]
    assert (cause["code"], cause["field"]) == ("unclear_units", "units")
    return cause["msg"]


@pytest.mark.parametrize("length", TEN_FEET)
def test_with_nothing_bare_the_system_need_not_be_stated(client, length):
    query = STREET | {"inlet_length": length, "format": "json"}
    (row,) = client.post(BATCH, params=query, content=IN_CFS).json()
    assert (row["captured"], row["units"]) == (CAPTURED, "si")
    (row,) = client.post(BATCH, params=query | {"units": "us"}, content=IN_CFS).json()
    assert row["captured"] * CFS == CAPTURED


def test_flags():
    def run(table):
        flags = ("--inlet-length=10ft", "--format=json")
        return run_cli("curb-inlet", "capture", "-", *flags, stdin=table)

    (row,) = json.loads(run(b"SL,Sx,n,Q (cfs)\n.01,.02,.016,1\n").stdout)
    assert row["captured"] == CAPTURED
    assert b"no unit is given for 'Q'" in run(b"SL,Sx,n,Q\n.01,.02,.016,1\n").stderr


@pytest.mark.parametrize(
    ("table", "constants", "bare"),
    [
        ("Q\n1\n", {"inlet_length": "10ft"}, "Q"),
        ("Q (L/s)\n1\n", {"inlet_length": "10ft", "gutter_width": 2}, "gutter_width"),
        (IN_CFS, {"inlet_length": 10, "gutter_width": "24in"}, "inlet_length"),
    ],
)
def test_anything_bare_beside_us_units_is_still_in_doubt(client, table, constants, bare):
    response = client.post(BATCH, params=STREET | constants, content=table)
    assert f"no unit is given for '{bare}';" in doubt(response)


def test_an_earlier_answers_units_do_not_settle_a_bare_value_beside_feet(client):
    query = STREET | {"inlet_length": "10ft"}
    answered = client.post(BATCH, params=query, content=IN_CFS).content
    assert client.post(BATCH, params=query, content=answered).content == answered
    again = client.post(BATCH, params=query | {"gutter_width": 2}, content=answered)
    assert "no unit is given for 'gutter_width';" in doubt(again)


def test_inches_cast_no_doubt(client):
    query = STREET | {"inlet_length": "120in", "format": "json"}
    (row,) = client.post(BATCH, params=query, content=f"Q\n{CFS}\n").json()
    assert row["captured"] == CAPTURED


def test_a_jobs_own_inputs_count_too(client):
    def stations(**more):
        query = SECTION | {"rainfall_intensity": "6 in/h", "format": "json"} | more
        return client.post("/curb-inlet/layout/file", params=query, content=ROAD)

    in_feet = stations(max_spacing=100, units="us").json()
    in_metres = stations(max_spacing="100ft", station_step="1ft").json()
    assert [row["station"] for row in in_metres] == pytest.approx(
        [row["station"] * FOOT for row in in_feet]
    )
    assert "no unit is given for 'max_spacing';" in doubt(stations(max_spacing=100))


@pytest.mark.parametrize(
    ("path", "table", "constants"),
    [
        ("/curb-inlet/layout/file", ROAD, SECTION),
        (
            "/curb-inlet/route/file",
            "id,bypass_to,area (acres)\nA,,0.2\n",
            STREET | {"runoff_coefficient": 0.9, "inlet_length": "120in"},
        ),
    ],
)
def test_rainfall_that_names_no_unit_is_bare(client, path, table, constants):
    def ask(idf):
        return client.post(path, params=constants | {"idf": idf}, content=table)

    for idf in ("5:6,60:2", "a=70,b=8,c=0.8"):
        assert "no unit is given for 'idf';" in doubt(ask(idf))
    assert ask(RAIN.format("in/hr")).status_code == 200


def test_a_metric_landxml_file_does_not_settle_a_value_in_feet(client):
    profile = (
        '<Profile><ProfAlign name="P"><PVI>0 110</PVI><PVI>300 107</PVI></ProfAlign></Profile>'
    )
    road = (
        '<LandXML><Units><Metric linearUnit="meter"/></Units>'
        f'<Alignments><Alignment name="A">{profile}</Alignment></Alignments></LandXML>'
    )
    query = SECTION | {"rainfall_intensity": 6}
    assert "US units" in doubt(client.post("/curb-inlet/layout/file", params=query, content=road))
