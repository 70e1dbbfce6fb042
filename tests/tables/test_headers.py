"""Which column feeds which input, in which unit, and what is too doubtful to answer."""

import pytest

from hydrorate.errors import Refused
from support import CFS

CAPTURE = "/curb-inlet/capture"
DISCHARGE = "/radial-gate/discharge"


@pytest.mark.parametrize(
    ("header", "row"),
    [
        ("longitudinal_slope,cross_slope,flow,manning_n", "0.01,0.04,0.01,0.013"),
        (" LONGITUDINAL SLOPE , CrossSlope ,Flow,Manning's n", "0.01,0.04,0.01,0.013"),
        ("SL,Sx,Q,n,Z", "0.01,0.04,0.01,0.013,212.4"),
        ("longitudin,cross_slop,flow,manning_n", "0.01,0.04,0.01,0.013"),
        ("SL (%),Cross slope (%),Q [L/s],n (-)", "1,4,10,0.013"),
        ("sl_pct,Sx %,flow_cfs,n", "1,4%,0.353147,0.013"),
        ('SL (m/m),"Cross slope, Sx",Flow (Q) (m³/s),n', "1%,4 %,1e-2,.013"),
        ("SL,Sx,Flow in l/s,n", "0.01,0.04,10,0.013"),
    ],
)
def test_headers_as_people_write_them(answer, hec22, header, row):
    assert answer(f"{header}\n{row}\n", "json").column("length") == [hec22()]


def test_a_unit_in_the_header_wins_over_units(answer, hec22):
    answered = answer("SL,Sx,Q (L/s),n\n0.01,0.04,10,0.013", "json", units="us")
    assert answered.column("length")[0] * 0.3048 == hec22()
    assert answered.summary.account.read["flow"] == "Q (L/s)"


@pytest.mark.parametrize(
    ("header", "complaint"),
    [
        ("SL,Sx,Q (gpd),x", r"'Q \(gpd\)' has 'gpd' where a unit"),
        ("SL,Sx (degrees),Q,x", "'degrees'"),
        ("SL,Sx,Q (ft),x", "not one for flow"),
        ("SL,Sx,Q,flow", "'Q', 'flow' could each be flow"),
        ("SL,Sx,Q,Q", "'Q', 'Q' could each be flow"),
        ("SL,Z,Q,x", "cross_slope.*'SL', 'Z', 'Q', 'x'.*columns=cross_slope:COLUMN"),
        ("SL,cross_slpoe,Q,x", "columns=cross_slope:cross_slpoe"),
        ("SL,Sx,flow_cfs,depth", "'flow_cfs' is in US units.*'depth'"),
        ("SL,Sx,Q,maning_n", "'maning_n' looks like manning_n"),
        ("SL,Sx,Q,Roughness", "'Roughness' looks like manning_n"),
        ("SL,Sx,flwo,depth", "'flwo' looks like flow"),
    ],
)
def test_doubtful_headers_are_named(answer, header, complaint):
    with pytest.raises(Refused, match=complaint):
        answer(f"{header}\n0.01,0.04,0.01,0.013\n")


@pytest.mark.parametrize(
    ("path", "table", "name"),
    [
        ("/radial-gate/cd", "b_y0,w_y0,r_y0,h_y0,tailwater\n1.76,.3,1.74,1.14,.8", "yt_y0"),
        *(
            (CAPTURE, f"SL,Sx,n,Q,L,{it}\n.01,.04,.013,.01,1,.5", "clogging")
            for it in ("cloging", "CF (%)", "C.F.", "Cf10", "Plugging factor", "Obstructed")
        ),
        (CAPTURE, "SL,Sx,n,Q,L,Depression\n.01,.04,.013,.01,1,.05", "gutter_depression"),
        (DISCHARGE, "Y0,YT,W,B,R,h,No. of gates\n2,0,.5,3,3,2,4", "gates"),
    ],
)
def test_an_overlooked_optional_input_never_gives_way_to_its_default(answer, path, table, name):
    with pytest.raises(Refused, match=f"looks like {name}") as refusal:
        answer(table, path=path)
    assert refusal.value.field == name


def test_a_similar_column_can_be_used_or_set_aside(answer, hec22):
    table = "SL,Sx,Q,rough\n0.01,0.04,0.01,0.016"
    assert answer(table, "json", columns="manning_n:rough").column("length") == [hec22(n=0.016)]
    assert answer(table, "json", columns="manning_n:").column("length") == [hec22(n=0.01)]
    in_words = table.replace("0.016", "asphalt")
    assert answer(in_words, "json").column("length") == [hec22(n=0.01)]


@pytest.mark.parametrize("header", ["CFS", "C.F.S.", "CF/s", "cf per sec"])
def test_a_flow_in_cfs_is_no_clogging_factor(answer, header):
    table = f"SL,Sx,n,Q,L,{header}\n.01,.04,.013,.01,1,.35"
    assert answer(table, "json", path=CAPTURE).column("status") == ["ok"]


def test_a_shapefiles_ten_characters_can_hide_the_meaning(answer):
    with pytest.raises(Refused, match="could be tailwater_depth or tailwater_level"):
        answer("Y0,tailwater_,W,B,R,h\n2,0,.5,3,3,2", path=DISCHARGE)
    with pytest.raises(Refused, match="may have lost"):
        answer("Y0,YT,discharge_,B,R,h\n2,0,1,3,3,2", path="/radial-gate/opening")


def test_mapped_columns_keep_their_units_and_may_hold_commas(answer, hec22):
    table = 'SL,XS,flow,"Peak, 10 yr (L/s)",n\n0.01,0.04,9,10,0.013'
    answered = answer(table, "json", columns="flow:peak, 10 yr (l/s),cross_slope:XS")
    assert answered.column("length") == [hec22()]


@pytest.mark.parametrize(
    ("columns", "complaint"),
    [
        ("Q10", "INPUT:COLUMN"),
        ("flwo:Q", "did you mean flow"),
        ("flow:Q10", "columns found are 'SL', 'Sx', 'Q'"),
        ("flow:Q,flow:SL", "twice"),
    ],
)
def test_a_wrong_mapping_is_explained(answer, columns, complaint):
    with pytest.raises(Refused, match=complaint):
        answer("SL,Sx,Q\n0.01,0.04,0.01", columns=columns)


def test_a_constant_never_silently_meets_a_column(answer, hec22):
    table, constants = "SL,Sx,Q,n\n0.01,0.04,0.01,0.016", {"manning_n": 0.013}
    with pytest.raises(Refused, match="both for all rows and in column 'n'"):
        answer(table, constants=constants)
    answered = answer(table, "json", constants=constants, columns="manning_n:")
    assert answered.column("length") == [hec22()]


def test_a_constant_beside_us_headers_needs_units(answer):
    with pytest.raises(Refused, match="no unit is given for 'inlet_length'"):
        answer("SL,Sx,n,Q (cfs)\n.01,.04,.013,1", path=CAPTURE, constants={"inlet_length": 10})


def test_a_row_of_units_is_not_passed_over(answer):
    with pytest.raises(Refused, match=r"row 2 holds units.*'Q \(cfs\)'"):
        answer("SL,Sx,Q\n,,(cfs)\n0.01,0.04,0.01")


def test_results_give_way_to_the_callers_names(answer):
    table = "SL,Sx,Q,LENGTH,length_1,length_lo,Status\n0.01,0.04,0.01,a,b,c,d"
    header = answer(table).content.decode().splitlines()[0].split(",")
    assert header[7:] == [
        *("length_2", "length_l_1", "length_hi", "hec22_len"),
        *("model", "units", "status_1", "message", "codes"),
    ]
    assert answer(table, "json", prefix="new_").column("new_status") == ["ok"]


def test_a_street_as_an_engineer_heads_it_and_its_answer_run_again(answer):
    header = "Inlet ID,Bypass to,Long. Slope (%),Sx,n,L (ft),Drainage Area (ac),C,Intensity (in/hr)"
    first = answer(f"{header}\nA,,1,0.02,0.016,10,0.5,0.9,6", path="/curb-inlet/route", units="us")
    again = answer(first.content, "json", path="/curb-inlet/route", units="us")
    assert again.column("total_flow") == [pytest.approx(0.5 * 0.9 * 6 * 121 / 120)]


def test_a_shifted_row_is_named_when_it_breaks_a_route(answer):
    table = "name,id,bypass_to,SL,Sx,n,L,Q\nMain, north,1,,.01,.02,.016,3,.05\n"
    (message,) = answer(table, "json", path="/curb-inlet/route").column("message")
    assert "the row has 9 cells" in message
    # Two such rows seem to share an id, which no row can answer for.
    table += "Elm, north,2,,.01,.02,.016,3,.05\n"
    with pytest.raises(Refused, match=r"row 2: the row has 9 cells.*surplus is '\.05'"):
        answer(table, path="/curb-inlet/route")


def test_a_downstream_ratio_is_not_taken_for_free_flow(answer):
    with pytest.raises(Refused, match="looks like yt_y0"):
        answer("b_y0,w_y0,r_y0,h_y0,Y3/Y0\n1.2,0.2,1.3,0.9,0.8", path="/radial-gate/cd")


@pytest.mark.parametrize("header", ["clogging", "CF", "Blockage (%)"])
def test_clogging_that_is_not_applied_is_said(answer, header):
    table = f"SL,Sx,n,L,{header}\n0.01,0.04,0.013,2.4,0.5"
    (message,) = answer(table, "json", path="/curb-inlet/capacity").column("message")
    assert "does not apply clogging" in message


@pytest.mark.parametrize(
    ("note", "offered"),
    [
        *((it, [1, CFS]) for it in ("10-yr storm", "design", "Basin A", "x1000", "buckets")),
        *((it, [0.001]) for it in ("Basin A in L/s", "10-yr storm, L/s", "peak) (L/s")),
        *((it, []) for it in ("ft", "gpd", "peak in ft", "acre-ft")),
    ],
)
@pytest.mark.parametrize("mapped", [False, True])
def test_whatever_stands_in_a_units_place_is_asked_about(asked, hec22, note, offered, mapped):
    table = f'SL,Sx,n,"Q ({note})"\n0.01,0.04,0.013,0.2'
    refusal = asked(table, columns=f"flow:Q ({note})" if mapped else None)
    assert (refusal.code, refusal.field) == ("unclear_units", "flow")
    lengths = [row["length"] for (row,) in refusal.answers]
    assert lengths == [hec22(flow=0.2 * size) for size in offered]


@pytest.mark.parametrize("header", ["Percent open", "pct_open", "open %", "deg_open"])
def test_a_unit_of_another_kind_is_asked_about_wherever_it_stands(asked, header):
    table = f"Y0,YT,B,R,h,{header}\n8,6,13,13,9,5"
    refusal = asked(table, path=DISCHARGE, units="us", columns=f"opening:{header}")
    assert (refusal.code, refusal.ways_on) == ("unclear_units", [])
