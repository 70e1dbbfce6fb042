"""What a table does not state is asked about, and a way on settles it in one step."""

import json
import logging
from urllib.parse import unquote

import pytest

from hydrorate import Refused, curb_inlet
from support import CFS, FOOT, run_cli

CAPTURE, ROUTE = "/curb-inlet/capture", "/curb-inlet/route"
STREET = {"cross_slope": 0.02, "manning_n": 0.016}
ROAD = STREET | {"drained_width": 10, "runoff_coefficient": 0.9, "rainfall_intensity": 120}
ROAD |= {"max_spread": 2.5, "inlet_length": 3, "opening_height": 0.15}


def profile(header, *cells):
    return f"station,elevation,{header}\n0,105,\n250,100,{','.join(cells)}\n600,105,\n".encode()


@pytest.mark.parametrize(
    ("header", "cell"),
    [("Offset", "2857"), ("offsite", "3 cfs"), ("", "1"), ("next PVI", "6+00"), ("Notes", "L=200")],
)
def test_a_profile_has_no_numbers_that_go_unused(header, cell):
    with pytest.raises(Refused) as raised:
        curb_inlet.layout(profile(header, cell), **ROAD)
    assert raised.value.code == "unused_column"
    plain = curb_inlet.layout(profile("note", "12th Street"), **ROAD)
    assert curb_inlet.layout(profile(header, cell), **ROAD, **raised.value.ways_on[-1]).equals(
        plain
    )


def test_a_likely_use_of_such_a_column_is_offered():
    with pytest.raises(Refused) as raised:
        curb_inlet.layout(profile("Length", "100"), **ROAD)
    offered = curb_inlet.layout(profile("Length", "100"), **ROAD, **raised.value.ways_on[0])
    assert offered.equals(curb_inlet.layout(profile("curve_length", "100"), **ROAD))


def test_an_ignored_column_feeds_nothing(answer, hec22):
    table = 'SL,Sx,Q,n,"rough, old"\n0.01,0.04,0.01,0.016,0.02'
    assert answer(table, "json", ignore="N, rough old").column("length") == [hec22(n=0.01)]
    for request in ({"ignore": "m"}, {"ignore": "n", "columns": "manning_n:n"}):
        with pytest.raises(Refused) as raised:
            answer(table, **request)
        assert raised.value.field == "ignore"


def test_a_column_named_like_an_option(answer, asked, hec22):
    table = "SL,Sx,Q,n,Model\n0.01,0.04,0.01,0.013,HEC22\n"
    as_named, aside = (row for (row,) in asked(table, model=None).answers)
    assert (as_named["length"], aside["model_1"]) == (hec22(), "gp")
    assert asked(table + "0.01,0.04,0.01,0.013,li\n").ways_on == [{"ignore": "Model"}]
    with pytest.raises(Refused, match="option regime"):
        answer("Y0,YT,W,B,R,h,regime\n3,2.8,.5,4,4,3,free", path="/radial-gate/discharge")


@pytest.mark.parametrize("header", ["unit_of_measure", "UOM", "Flow units", "in what"])
def test_a_column_of_units_is_not_contradicted(asked, hec22, header):
    def table(unit):
        return f"SL,Sx,n,Q,{header}\n0.01,0.04,0.013,0.2,{unit}\n"

    ((row,),) = asked(table("L/s")).answers
    assert row["length"] == hec22(flow=0.0002)
    assert asked(table("ft^3/s")).ways_on == [{"units": "us"}]


def test_an_unknown_word_in_a_column_of_units(asked):
    assert asked("SL,Sx,Q,unit\n0.01,0.04,0.01,buckets\n").ways_on == [{"ignore": "unit"}]


@pytest.mark.parametrize(
    ("table", "columns"),
    [
        ("SL,Sx,Q,Flow units\n0.01,0.04,0.01,ML/day", None),
        ("Caudal en l/seg\nSL,Sx,Q\n0.01,0.04,0.01", None),
        ("SL,Sx,Q m3/hora\n0.01,0.04,0.01", "flow:Q m3/hora"),
    ],
)
def test_an_unknown_rate_is_never_the_default(answer, table, columns):
    with pytest.raises(Refused) as raised:
        answer(table, columns=columns)
    assert raised.value.code == "unclear_units"


@pytest.mark.parametrize("title", ["By M. Smith, Area M", "18-inch drain, U/S end", "Km 12"])
def test_an_ordinary_inventory_is_asked_nothing(answer, title):
    table = f'"{title}"\nname,SL,Sx,n,Q,L,State,Unit,TC elev,Notes\n'
    table += "".join(
        f"x,.0{n},.0{n},.016,{n},{n},IN,{n},99,{'Grate missing' * (n == 1)}\n" for n in (1, 2, 3)
    )
    table += "TOTAL,.06,.06,,6,6,,,,\n"
    answered = answer(table, "json", path=CAPTURE, units="us")
    assert answered.column("codes") == ["", "", "", "bad_row"]


def test_an_earlier_answers_units_settle_nothing(answer, asked):
    first = answer("SL,Sx,n,Q (cfs),L\n0.01,0.04,0.016,1,10\n", path="/curb-inlet/gutter")
    with pytest.raises(Refused, match="no unit is given for 'L'"):
        answer(first.content, path=CAPTURE)


def test_a_row_of_units_is_offered_as_it_stands(asked, hec22):
    (rows,) = asked("SL,Sx,Q,n\n%,(%),L/s,\n1,4,10,0.013\n").answers
    assert [row["length"] for row in rows] == [None, hec22()]


@pytest.mark.parametrize(
    ("lengths", "in_doubt"),
    [
        ((48, 60, 18), True),
        ((30.1,), True),
        ((20, 48), False),
        ((25, 30), False),
    ],
)
def test_inlets_that_are_mostly_very_long_may_be_in_inches(answer, asked, lengths, in_doubt):
    table = "SL,Q,L\n" + "".join(f"0.01,3,{it}\n" for it in lengths)
    request = {"path": CAPTURE, "units": "us", "constants": STREET}
    feet = asked(table, **request).answers[1] if in_doubt else answer(table, "json", **request).json
    single = curb_inlet.capture(
        **STREET, longitudinal_slope=0.01, flow=3 * CFS, inlet_length=lengths[0] * FOOT
    )
    assert feet[0]["efficiency"] == pytest.approx(single.efficiency)


@pytest.mark.parametrize(
    ("last", "status"),
    [
        ("Total,,0.04,6,0.05", "error"),
        ("Summe,,0.04,6,0.05", "error"),
        ("TOTALS:,,0.02,6,0.05", "error"),
        ("Basin 1 Total,,0.02,6,0.05", "error"),
        ("C,,0.02,6,0.05", "ok"),
        ("Total Wine,,0.02,3,0.02", "ok"),
    ],
)
def test_a_row_of_sums_is_no_inlet(answer, last, status):
    table = f"id,bypass_to,SL,L,Q\nA,B,0.02,3,0.03\nB,,0.02,3,0.02\n{last}\n"
    assert answer(table, "json", path=ROUTE, constants=STREET).column("status") == [
        "ok",
        "ok",
        status,
    ]


@pytest.mark.parametrize(("header", "minutes"), [("Tc (min)", 25), ("tc_min", 25), ("TC (ft)", 5)])
def test_tc_is_a_time_if_its_unit_says_so(client, header, minutes):
    query = STREET | {
        "idf": "5:150,25:75",
        "runoff_coefficient": 0.9,
        "units": "si",
        "format": "json",
    }

    def post(header):
        table = f"id,bypass_to,SL,L,area,{header}\nA,,0.02,3,0.2,25\n"
        return client.post(ROUTE, params=query, content=table).json()

    assert post(header)[0]["own_flow"] == pytest.approx(0.9 * {5: 150, 25: 75}[minutes] * 0.2 / 360)
    assert post("Tc")["detail"][0]["field"] == "inlet_time"


OWN_WORDS = b"Project:,Elm Street\nID,G,XS,Q10,LEN,TYPE\nA1,0.01,0.02,0.05,3,CI\n"
MAPPING = "longitudinal_slope:G,cross_slope:XS,flow:Q10,inlet_length:LEN,inlet_type:TYPE"


def test_header_row(answer, hec22):
    with pytest.raises(Refused, match="columns found are 'ID', 'G'"):
        answer(OWN_WORDS)
    table = "SL,Sx,Q,n\n\nSL,Sx,Q\n0.01,0.04,0.01\n"
    assert answer(table, "json", header_row=3).column("length") == [hec22(n=0.01)]
    for row in (2, 9):
        with pytest.raises(Refused, match="that row is empty"):
            answer(table, header_row=row)


def test_every_door_says_how_a_table_was_read(client, caplog):
    told = {"columns": MAPPING, "terms": "CI:curb", "header_row": 2, "manning_n": 0.016}
    response = client.post(f"{CAPTURE}/batch", params=told | {"format": "json"}, content=OWN_WORDS)
    assert set(unquote(response.headers["X-Hydrorate-Columns"]).split(",")) == {*MAPPING.split(",")}
    assert response.headers["X-Hydrorate-Unread"] == "ID"
    assert response.headers["X-Hydrorate-Defaults"] == "clogging,gutter_depression,local_depression"

    flags = [f"--{name}={value}" for name, value in told.items()]
    done = run_cli("curb-inlet", "capture", "-", "--format=json", *flags, stdin=OWN_WORDS)
    assert json.loads(done.stdout) == response.json()
    assert b"not read: 'ID'\nby default: clogging," in done.stderr

    road = client.post("/curb-inlet/layout", params=ROAD, content=profile("a note", "here"))
    assert road.headers["X-Hydrorate-Unread"] == "a%20note"
    with caplog.at_level(logging.INFO, "hydrorate"):
        curb_inlet.layout(profile("a note", "here"), **ROAD)
    assert "not read: 'a note'" in caplog.messages


@pytest.mark.parametrize("row", ["0", "1.5", "101"])
def test_a_header_row_that_cannot_be(client, row):
    response = client.post(f"{CAPTURE}/batch", params={"header_row": row}, content=OWN_WORDS)
    assert response.json()["detail"][0]["field"] == "header_row"


def test_a_shoulder_may_be_the_gutter():
    shoulder = {"gutter_width": 10, "gutter_depression": 0.2, "units": "us"}
    found = curb_inlet.gutter(**STREET, **shoulder, longitudinal_slope=0.01, flow=2)
    # By hand: the water stays on the shoulder's 4%, T = (Q n / (0.557 Sx^(5/3) SL^0.5))^(3/8).
    assert (found.status, found.spread) == ("ok", pytest.approx(6.07, abs=0.01))
