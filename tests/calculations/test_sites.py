"""A site's name in place of its dimensions. What is expected is the same gate, written out."""

import io
import json
from datetime import date
from pathlib import Path

import numpy as np
import openpyxl
import polars as pl
import pytest

from hydrorate import Refused, radial_gate
from support import FOOT, as_flags, run_cli

TABLE = """\
site,valid_from,model,width,radius,trunnion_height,gates,sill_elevation,upstream_datum,tailwater_datum,full_opening
check 2 ,2022-06-01,,3.5,,,,,,,
09522700,,,4,4,2.7,3,100,99.5,99,2
Check 2,2015-01-01,GP,3,4,2.7,,,,,
"""
GAUGED = {"width": 4, "radius": 4, "trunnion_height": 2.7, "gates": 3}
CHECK = {"width": 3.5, "radius": 4, "trunnion_height": 2.7, "model": "gp"}
DEPTHS = {"upstream_depth": 3, "tailwater_depth": 2.4}
# The same depths: 99.5 + 3.5 and 99 + 3.4, over a sill at 100.
READINGS = {"upstream_level": 3.5, "tailwater_level": 3.4}
AT_GAUGE = {"sites": TABLE, "site": "09522700"}
HEADER = "site,valid_from,model,width,radius,trunnion_height\n"


def flow(**case):
    return radial_gate.discharge(**{"opening": 0.9, **DEPTHS, **case}).discharge


def refusal(function, **given):
    with pytest.raises(Refused) as caught:
        function(**given)
    return caught.value


def test_each_row_is_answered_by_its_own_site_and_model():
    names = ["09522700", "  CHECK   2", "9522700", None, "check 2"]
    found = radial_gate.discharge(sites=TABLE, site=names, opening=0.9, **DEPTHS)
    expected = [flow(**GAUGED), flow(**CHECK), np.nan, np.nan, flow(**CHECK)]
    assert found.discharge == pytest.approx(expected, nan_ok=True)
    assert list(found.model) == ["physics", "gp", "", "", "gp"]
    assert list(found.codes[2:4]) == ["unknown_site", "missing"]
    assert "'9522700'" in found.message[2]
    assert ["model_notice" in it for it in found.codes] == [False, True, False, False, True]


@pytest.mark.parametrize(
    ("name", "given", "result"),
    [
        ("discharge", {"opening": 0.9}, "discharge"),
        ("opening", {"discharge": 30}, "opening"),
        ("rating", {"opening": 0.9}, "discharge"),
        ("rating", {"discharge": 30}, "opening"),
        ("compare", {"opening": 0.9}, "discharge"),
    ],
)
def test_every_door_takes_a_site(client, tmp_path, name, given, result):
    def number(answer):
        if isinstance(answer, list):
            answer = next(it for it in answer if it["model"] == "physics")
        return answer[result][0] if isinstance(answer, pl.DataFrame) else answer[result]

    (file := tmp_path / "sites.csv").write_text(TABLE)
    function, request = getattr(radial_gate, name), AT_GAUGE | READINGS | given
    flags = as_flags(request | {"sites": file} | ({"format": "json"} if name == "rating" else {}))
    answers = [
        function(**request | {"sites": file}),
        client.post(f"/radial-gate/{name}", json=request).raise_for_status().json(),
        json.loads(run_cli("radial-gate", name, *flags).stdout),
    ]
    expected = number(function(**GAUGED, **DEPTHS, **given))
    assert list(map(number, answers)) == pytest.approx([expected] * 3)


def test_a_batch_takes_its_site_from_a_column_or_for_all_rows(client):
    def flows(cases, **query):
        files = {"cases": ("cases.csv", cases), "sites": ("sites.csv", TABLE)}
        answer = client.post("/radial-gate/discharge/batch", files=files, params=DEPTHS | query)
        return pl.read_csv(answer.raise_for_status().content, infer_schema=False)["discharge"]

    by_column = flows("Site No,opening\n09522700,0.9\ncheck 2,0.9\n").cast(float).to_list()
    assert by_column == pytest.approx([flow(**GAUGED), flow(**CHECK)])
    assert float(flows("opening\n0.9\n", site="09522700")[0]) == by_column[0]


def test_without_sites_a_site_is_a_label_and_with_them_it_is_required(client):
    cases = "Site Name,site_no,site,opening\nA,B,01,0.9\n"
    answer = client.post("/radial-gate/discharge/batch", content=cases, params=GAUGED | DEPTHS)
    assert pl.read_csv(answer.content)["discharge"][0] == pytest.approx(flow(**GAUGED))
    assert refusal(flow, site="09522700").field == "width"
    assert refusal(flow, sites=TABLE, **GAUGED).field == "site"


def test_cd_takes_the_sites_model_and_compare_tries_them_all():
    ratios = {"b_y0": 1.76, "w_y0": 0.3, "r_y0": 1.74, "h_y0": 1.14, "yt_y0": 0.8}
    at_check = {"sites": TABLE, "site": "Check 2"}
    assert radial_gate.cd(**at_check, **ratios).codes == "assumed model_notice"
    at_check["as_of"] = "2023-01-01"
    assert radial_gate.cd(**at_check, **ratios) == radial_gate.cd(model="gp", **ratios)
    assert radial_gate.compare(**at_check, **ratios) == radial_gate.compare(**ratios)


@pytest.mark.parametrize(
    ("given", "field"),
    [
        ({"width": 4.0021}, "width"),
        ({"gates": 1}, "gates"),
        ({"sill_elevation": 99.9}, "sill_elevation"),
        ({"upstream_datum": 0}, "upstream_datum"),
        ({"site": "Check 2", "model": "physics"}, "model"),
    ],
)
@pytest.mark.parametrize("function", [radial_gate.discharge, radial_gate.rating])
def test_what_contradicts_the_site_is_refused(function, given, field):
    refused = refusal(function, **AT_GAUGE | DEPTHS | given, opening=0.9)
    assert (refused.code, refused.field) == ("conflict", field)


def test_a_case_may_repeat_its_site_or_add_to_it():
    assert flow(**AT_GAUGE, width=4.0019, gates=3) == flow(**GAUGED)
    assert flow(**AT_GAUGE, canal_width=20) == flow(**GAUGED, canal_width=20)
    assert flow(**AT_GAUGE, model="gp") == flow(**GAUGED, model="gp")
    assert flow(sites=TABLE, site="Check 2", model="gp", gates=2) == flow(**CHECK, gates=2)


@pytest.mark.parametrize("name", ["7.0", "Su\N{COMBINING DIAERESIS}d"])
def test_a_name_matches_as_another_program_wrote_it(name):
    table = f"{HEADER}7.0,,,5,4,2.7\nSüd,,,5,4,2.7"
    assert flow(sites=table, site=name) == flow(width=5, radius=4, trunnion_height=2.7)


@pytest.mark.parametrize("function", [radial_gate.discharge, radial_gate.rating])
def test_a_level_needs_a_sill_from_somewhere(function):
    case = {"sites": TABLE, "site": "Check 2", "opening": 0.9, "tailwater_depth": 2.4}
    assert refusal(function, **case, upstream_level=103).code == "missing"
    found = function(**case, upstream_level=103, sill_elevation=100)["discharge"]
    assert np.asarray(found).item() == pytest.approx(flow(**CHECK))


def test_openings_account_for_all_the_sites_gates():
    listed = radial_gate.discharge(**AT_GAUGE, **DEPTHS, openings=[0.9] * 3)
    assert listed.discharge == pytest.approx(flow(**GAUGED))
    assert refusal(radial_gate.discharge, **AT_GAUGE, **DEPTHS, openings=[1, 1]).field == "openings"
    wanted = AT_GAUGE | DEPTHS | {"discharge": listed.discharge}
    assert radial_gate.opening(**wanted, openings=[0.9]).opening == pytest.approx(0.9)
    assert radial_gate.rating(**wanted, openings=[0.9])["opening"][0] == pytest.approx(0.9)
    assert refusal(radial_gate.opening, **wanted, openings=[0.9] * 3).field == "openings"


def test_a_change_holds_from_its_day_on():
    at_check = {"sites": TABLE, "site": "Check 2"}
    days = "2015-01-01", "2022-05-31 23:59", "2022-06-01"
    expected = [flow(**CHECK | {"width": it}) for it in (3, 3, 3.5)]
    assert [flow(**at_check, as_of=it) for it in days] == pytest.approx(expected)
    assert refusal(flow, **at_check, as_of="2014-12-31 23:59").code == "before_site"
    assert refusal(flow, **at_check, as_of="03/04/2021").field == "as_of"


@pytest.mark.parametrize(
    ("rows", "words"),
    [
        ("A,,,4,4,2.7\na,,,5,,", "row 3: its site has another row"),
        ("A,2020-01-01,,4,4,2.7\nA,2019-01-01,,5,,2.7", "row 3: radius is blank"),
        ("A,,,4,4,2.7\nA,spring,,5,,", "row 3: valid_from is 'spring'"),
        ("A,,,4,4,2.7\nA,03/04/2021,,5,,", "more than one way"),
        ("A,,,-4,4,2.7", "row 2: width is -4"),
    ],
)
def test_a_bad_row_of_sites_refuses_the_request(rows, words):
    assert words in str(refusal(flow, sites=HEADER + rows, site="A"))


def test_a_model_that_is_not_on_offer_fails_only_its_own_site():
    table = f"{HEADER}A,,,4,4,2.7\nB,,nowhere,4,4,2.7\nC,,nowhere,4,4,2.7\nC,2020-01-01,gp,3.5,,"
    found = radial_gate.discharge(sites=table, site=["A", "B", "C"], opening=0.9, **DEPTHS)
    expected = [flow(**GAUGED | {"gates": 1}), np.nan, flow(**CHECK)]
    assert found.discharge == pytest.approx(expected, nan_ok=True)
    assert "model 'nowhere'" in found.message[1]


@pytest.mark.parametrize("function", [radial_gate.discharge, radial_gate.rating])
@pytest.mark.parametrize("planned", ["2150-01-01", "2150-01-01 14:30"])
def test_a_change_still_to_come_is_asked_about(function, planned):
    table = f"{HEADER}A,,,4,4,2.7\nA,{planned},,3,,\nB,{planned},,5,4,2.7"

    def found(**given):
        return np.asarray(function(sites=table, opening=0.9, **DEPTHS, **given)["discharge"]).item()

    asked = refusal(found, site="A")
    assert (asked.code, asked.field) == ("missing", "as_of")
    flows = [*(found(site="A", **it) for it in asked.ways_on), found(site="B")]
    assert flows == pytest.approx(
        [flow(width=it, radius=4, trunnion_height=2.7) for it in (4, 3, 5)]
    )


def test_cases_with_dates_do_not_take_the_latest_row_unasked(tmp_path):
    (table := tmp_path / "sites.csv").write_text(TABLE)
    flags = as_flags({"sites": table, "site": "Check 2", **DEPTHS})
    command = "radial-gate", "discharge", "-", *flags
    cases = b"Gauged date,opening\n2019-05-05,0.9\n"
    assert b"as_of" in run_cli(*command, stdin=cases).stderr
    found = pl.read_csv(run_cli(*command, "--as-of=2019-05-05", stdin=cases).stdout)
    assert found["discharge"].item() == pytest.approx(flow(**CHECK | {"width": 3}))


@pytest.mark.parametrize(
    ("header", "cell", "offered"),
    [("Date", "2019-05-05", True), ("Date", "5/1/2019", False), ("travel time", "12", False)],
)
def test_only_a_day_that_as_of_takes_is_offered(client, header, cell, offered):
    files = {"file": ("cases.csv", f"{header},opening\n{cell},0.9\n"), "sites": ("s.csv", TABLE)}
    given = {"site": "Check 2", **DEPTHS}
    asked = client.post("/radial-gate/discharge/batch", params=given, files=files).json()
    assert asked["detail"][0]["ways_on"] == [{"as_of": cell}] * offered + [{"ignore": header}]


@pytest.mark.parametrize(("as_of", "noted"), [({}, True), ({"as_of": date(2023, 1, 1)}, False)])
def test_a_rating_says_that_it_took_the_latest_row(as_of, noted):
    given = {"sites": TABLE, "site": "Check 2", "opening": 0.9, "layout": "rows", **DEPTHS}
    found = radial_gate.rating(**given, **as_of)
    assert found["discharge"][0] == pytest.approx(flow(**CHECK))
    assert ("latest change" in (found["message"][0] or "")) == noted


def test_a_sites_units_and_doubts_reach_its_cases():
    table = "site,width (ft),radius,trunnion_height\nA,10,4,2.7\nB,200,4,2.7"
    found = radial_gate.discharge(sites=table, site=["A", "B"], opening=0.9, units="si", **DEPTHS)
    assert found.discharge[0] == pytest.approx(flow(width=10 * FOOT, radius=4, trunnion_height=2.7))
    assert ["implausible" in it for it in found.codes] == [False, True]


def test_dimensions_must_be_those_of_the_sites_calibration(monkeypatch):
    folder = Path(__file__).parents[1] / "training/fixtures/format-1"
    monkeypatch.setenv("HYDRORATE_ARTIFACTS", str(folder))
    # That model's gate is 3 m wide.
    table = f"{HEADER}A,,old-calibrate,3,4,2.7\nB,,old-calibrate,4,4,2.7\nC,,,4,4,2.7"
    found = radial_gate.discharge(sites=table, site=["A", "B", "C"], opening=0.9, **DEPTHS)
    assert [it == "conflict" for it in found.codes] == [False, True, False]


def test_datums_are_added_to_levels_alone_and_hide_no_code():
    gate = GAUGED | {"sill_elevation": 100, "upstream_datum": 99.5, "tailwater_datum": 99}
    found = radial_gate.discharge(**gate, **READINGS, opening=0.9)
    assert found.discharge == pytest.approx(flow(**GAUGED))
    assert flow(**gate) == flow(**GAUGED)
    for code in ({"upstream_level": 99.99}, {"tailwater_level": -9.99}, {"upstream_datum": -9999}):
        refused = refusal(radial_gate.discharge, **gate | READINGS | code, opening=0.9)
        assert (refused.code, refused.field) == ("no_data", *code)
    # A gauge at the foot of a drop does read like a depth.
    drop = gate | READINGS | {"tailwater_datum": 85, "tailwater_level": 1}
    assert radial_gate.discharge(**drop, opening=0.9).regime == "free"


def test_no_gate_opens_past_its_full_opening():
    gate = GAUGED | {"full_opening": 1.0}
    assert flow(**gate, opening=1.02) == flow(**GAUGED, opening=1.02)
    assert refusal(flow, **gate, opening=1.021).code == "out_of_reach"
    most = flow(**gate, opening=1.0)
    assert radial_gate.opening(**gate, **DEPTHS, discharge=most).opening == pytest.approx(1.0)
    too_much = refusal(radial_gate.opening, **gate, **DEPTHS, discharge=most * 1.001)
    assert too_much.code == "no_solution"
    held = refusal(radial_gate.opening, **gate, **DEPTHS, discharge=most, openings=[1.1])
    assert held.field == "openings"
    assert radial_gate.rating(**gate, **DEPTHS)["opening"].max() == 1.0


def test_a_level_far_below_the_sill_is_an_outage_even_at_a_closed_gate():
    levels = {"upstream_level": [99.0, 98.99, 0.0], "tailwater_level": [98, 98, 0]}
    found = radial_gate.discharge(**GAUGED, **levels, sill_elevation=100, opening=0)
    assert list(found.codes) == ["", "below_sill", "below_sill"]
    assert list(found.status) == ["ok", "error", "error"]


def test_hec_ras_curves_are_by_elevation_and_not_by_the_gauge():
    request = {"opening": 0.9, "regime": "free", "layout": "hec-ras"}
    by_site = radial_gate.rating(**AT_GAUGE, **request, upstream_level=3.5)
    plain = radial_gate.rating(**GAUGED, **request, upstream_level=103, sill_elevation=100)
    assert by_site.drop("site").equals(plain)


def test_a_card_names_its_site_its_units_and_its_model():
    def card(**given):
        book = radial_gate.rating(sites=TABLE, opening=[0.5, 1], format="xlsx", **given)
        return openpyxl.load_workbook(io.BytesIO(book)).active

    gauged = card(site="09522700", units="us", **READINGS)
    assert gauged["A1"].value == "Site: 09522700"
    assert "Trunnion height: 2.7 ft" in gauged["A2"].value
    assert "in cubic feet per second (cfs), at each gate opening in feet" in gauged["A4"].value
    assert "Upstream gauge reads (ft)" in [it.value for it in gauged["A"]]
    check = card(site="CHECK 2", gate_name="North", **DEPTHS)
    assert check["A1"].value == "North, Site: check 2"
    assert "model gp" in check["A3"].value
