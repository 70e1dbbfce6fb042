"""Lists and stations as people type them. Each expected number is the text, read by eye."""

import pytest

from hydrorate import Refused, radial_gate
from hydrorate.inlets.glossary import STATION
from hydrorate.inlets.road.table import FIXED
from support import as_flags, run_cli

PATH = "/radial-gate/discharge"
POOL = {"width": 4, "radius": 4, "trunnion_height": 2.7}
POOL |= {"upstream_depth": 3, "tailwater_depth": 2.4}
STREET = {
    "cross_slope": 0.02,
    "manning_n": 0.016,
    "runoff_coefficient": 0.9,
    "idf": "5:150,10:120,30:70",
}
STREET |= {
    "units": "si",
    "drained_width": 10,
    "max_spread": 2.5,
    "inlet_length": 3,
    "format": "json",
}


@pytest.mark.parametrize("text", ["1,2;1,1", "1,2 1,1", "1,2; 1", "[1,2;1,1]"])
def test_mixed_separators_are_refused(client, text):
    case = POOL | {"openings": text}
    for answer in (client.get(PATH, params=case), client.post(PATH, json=case)):
        assert (answer.status_code, "one kind of separator" in answer.text) == (422, True)
    with pytest.raises(Refused, match="one kind of separator"):
        radial_gate.discharge(**case)


def test_mixed_separators_in_a_flag():
    done = run_cli("radial-gate", "discharge", *as_flags(POOL), "--openings", "1,2;1,1")
    assert b"one kind of separator" in done.stderr


def test_a_cell_has_decimal_commas_only_if_its_file_does(client):
    def row(content):
        return client.post(
            f"{PATH}/batch", params=POOL | {"format": "json"}, content=content
        ).json()[0]

    two_gates = radial_gate.discharge(**POOL, openings=[1.2, 1.1]).discharge
    assert row('openings;km\n"1,2;1,1";2,5\n')["discharge"] == pytest.approx(two_gates)
    assert row('openings,km\n"1,2;1,1",2.5\n')["codes"] == "invalid"


@pytest.mark.parametrize("text", ["1.2,1.1", "1.2, 1.1", "1.2;1.1", "1.2 1.1", "[1.2 , 1.1]"])
def test_one_kind_of_separator(client, text):
    found = client.get(PATH, params=POOL | {"openings": text}).json()["discharge"]
    assert found == radial_gate.discharge(**POOL, openings=[1.2, 1.1]).discharge


@pytest.mark.parametrize(
    ("text", "station"),
    [
        *((it, 1250) for it in ("K1+250", "k1+250", "ZK1+250", "Km 1+250", "1+250", "Ch. 1+250")),
        *(("Sta 12+50", 1250), ("STA. 12+50.25", 1250.25), ("K0+005.5", 5.5)),
        *((it, -50) for it in ("-0+50", "Sta -0+50", "-K0+050", "K-0+050")),
    ],
)
def test_a_station_wherever_stations_are(client, text, station):
    assert STATION.read(text) == station
    assert FIXED.read(f"{text}, {text}") == [station] * 2
    written, plain = (
        client.post(
            "/curb-inlet/layout",
            params=STREET,
            content=f"station,elevation\n{it},105\n{station + 200},100\n",
        )
        for it in (text, station)
    )
    assert written.json() == plain.raise_for_status().json()


@pytest.mark.parametrize("text", ["K1+25", "K1+25.5", "K1", "12+5", "1+2500", "Gate 1+250"])
def test_what_is_no_station(client, text):
    for item in (STATION, FIXED):
        with pytest.raises(ValueError, match="must be"):
            item.read(text)
    content = f"station,elevation\n0,106\n{text},105\n2000,100\n"
    (problem,) = client.post("/curb-inlet/layout", params=STREET, content=content).json()["detail"]
    assert problem["field"] == "station"
