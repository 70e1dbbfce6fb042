"""A copy of the service, with a kind of inlet, a calculation and a job added as the manual says."""

import io
import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import polars as pl
import pytest

from support import ROOT, as_flags, run_cli, running_server

ADDITIONS = Path(__file__).parent / "additions"
ECHO = "/radial-gate/echo"
# Each is 1 and 2.5 m, a square, and an hour into 1970.
CASES = [
    {"sizes": [1, 2.5], "shape": "square", "when": "1970-01-01T01:00:00"},
    {"sizes": "1, 2.5", "shape": "BOX", "when": "1970-01-01 02:00+01:00"},
    {"sizes": "1:2.5:1.5", "shape": " Square", "when": "1970-01-01T01:00Z"},
]
ECHOED = (3.5, 4, 3600)


@pytest.fixture(scope="module")
def extended(tmp_path_factory):
    folder = tmp_path_factory.mktemp("extended")
    package = shutil.copytree(ROOT / "service/hydrorate", folder / "service/hydrorate")
    (folder / "artifacts").symlink_to(ROOT / "artifacts")
    shutil.copy(ADDITIONS / "trough.py", package / "inlets/kinds")
    with (package / "gates/__init__.py").open("a") as domain:
        for name in ("echo", "ledger", "total"):
            shutil.copy(ADDITIONS / f"{name}.py", package / "gates")
            domain.write(f'GATES.declared["{name}"] = "hydrorate.gates.{name}:{name.upper()}"\n')
    return {**os.environ, "PYTHONPATH": str(folder / "service")}


@pytest.fixture(scope="module")
def server(extended):
    with running_server(PYTHONPATH=extended["PYTHONPATH"]) as running:
        yield running


@pytest.fixture(scope="module")
def client(server):
    with server.client() as connected:
        yield connected


def echoed(row):
    return row["total"], row["corners"], row["seconds"]


@pytest.mark.parametrize("case", CASES)
def test_one_case_over_http(client, case):
    assert echoed(client.post(ECHO, json=case).json()) == ECHOED
    as_text = {name: str(value) for name, value in case.items()}
    assert echoed(client.get(ECHO, params=as_text).json()) == ECHOED


@pytest.mark.parametrize(
    ("name", "value", "code"),
    [
        ("sizes", "1,x", "invalid"),
        ("sizes", "1,2,3,4,5", "invalid"),
        ("sizes", "1,11", "impossible"),
        ("shape", "oval", "invalid"),
        ("when", "noon", "invalid"),
    ],
)
def test_a_bad_value_is_refused_alone_or_in_its_row(client, name, value, code):
    (cause,) = client.post(ECHO, json=CASES[1] | {name: value}).json()["detail"]
    assert (cause["code"], cause["field"]) == (code, name)
    rows = client.post(f"{ECHO}/batch", json=[CASES[1] | {name: value}, CASES[1]]).json()
    assert [row["codes"] for row in rows] == [code, ""]


def test_tables(client):
    def answer(content, **query):
        return client.post(
            f"{ECHO}/batch", content=content, params={"format": "json", **query}
        ).json()

    assert list(map(echoed, answer(json.dumps(CASES)))) == [ECHOED] * 3
    decimal_commas = "sizes (cm);x;when\n100 250,0;0,5;1970-01-01 01:00\n"
    assert echoed(answer(decimal_commas, shape="box")[0]) == ECHOED
    typed = pl.DataFrame({"sizes": [[1, 2.5]], "when": [3_600_000]}, strict=False)
    typed.cast({"when": pl.Datetime("ms")}).write_parquet(parquet := io.BytesIO())
    assert echoed(answer(parquet.getvalue())[0]) == (3.5, 0, 3600)
    assert echoed(answer("shape,x\nbox,1\n", sizes="1,2.5", when=CASES[0]["when"])[0]) == ECHOED


def test_the_command_line(extended):
    done = run_cli("radial-gate", "echo", *as_flags(CASES[1]), env=extended)
    assert echoed(json.loads(done.stdout)) == ECHOED


def test_python(extended):
    script = """
import datetime, json, numpy, hydrorate
hour = datetime.datetime(1970, 1, 1, 1)
one = hydrorate.radial_gate.echo(sizes=[1, 2.5], shape="Box", when=hour)
many = hydrorate.radial_gate.echo(
    sizes=[[1, 2.5], [3.5]], shape=["box", None], when=numpy.array([hour] * 2, "datetime64[us]")
)
print(json.dumps([one, *many.to_polars().to_dicts()]))
"""
    printed = subprocess.check_output([sys.executable, "-c", script], env=extended)
    assert list(map(echoed, json.loads(printed))) == [ECHOED, ECHOED, (3.5, 0, 3600)]


def test_the_declarations_are_published(client):
    published = {each["path"]: each for each in client.get("/calculations").json()}
    sizes, when, shape = published[ECHO]["inputs"]
    assert (sizes["kind"], sizes["possible"], sizes["units"]["us"]) == ("list", [0, 10], "ft")
    assert (when["kind"], when["required"]) == ("time", True)
    assert (shape["choices"], shape["default"]) == (["round", "square"], "round")
    assert published["/radial-gate/rating"]["kind"] == "job"


TOTAL = "/radial-gate/total"
# A minute into 1970, less 1 and 2.5.
ADDED, SUM = {"addends": "1,2.5", "sign": "Minus", "start": "1970-01-01T01:01+01:00"}, 56.5


@pytest.mark.parametrize("in_row", ADDED)
def test_lists_choices_and_times_as_constants(client, in_row):
    constants = {name: value for name, value in ADDED.items() if name != in_row}
    (row,) = client.post(f"{TOTAL}/batch", json=[{in_row: ADDED[in_row]}], params=constants).json()
    assert row["total"] == SUM


def test_lists_choices_and_times_in_openapi(client):
    operation = client.get("/openapi.json").json()["paths"][TOTAL]["get"]
    addends, start, sign, *_ = (it["schema"] for it in operation["parameters"])
    assert (addends["type"], addends["example"]) == ("string", "1,2")
    assert (start["format"], sign["enum"]) == ("date-time", ["plus", "minus"])


def test_a_single_cases_table_is_read_in_a_batch_process(server, client):
    case = ADDED | {"extras": "more\n10\n20\n", "extras_columns": "extra:more"}
    plain = client.post(TOTAL, json=ADDED)
    assert plain.json()["process"] == server.process.pid
    for answer in (client.post(TOTAL, json=case), client.get(TOTAL, params=case)):
        assert (answer.json()["total"], answer.headers.keys()) == (SUM + 30, plain.headers.keys())
        assert answer.json()["process"] != server.process.pid
    assert float(client.get(f"{TOTAL}/value", params=case | {"value": "total"}).text) == SUM + 30
    assert client.post(TOTAL, json=case | {"remarks": True}).json()["remarks"] == []


@pytest.mark.parametrize(
    ("more", "field"),
    [
        ({"extras": "name\nA\n"}, "extras"),
        ({"extras_sheet": "A"}, "extras_sheet"),
        ({"extras": "extra\n1\n", "extras_terms": "a:b"}, "extras_terms"),
    ],
)
def test_a_single_cases_table_is_refused_by_name(client, more, field):
    answer = client.post(TOTAL, json=ADDED | more)
    assert (answer.status_code, answer.json()["detail"][0]["field"]) == (422, field)


LEDGER = "/radial-gate/ledger"
DELIVERIES, PRICES = "Crop,length (ft)\nrice,10\nhay,20\n", "Tariff\ncrop;$\nrice;2\nhay;0,5\n"
# By hand: 10 ft at 2 and 20 ft at 0.5 for each metre.
COSTS = pytest.approx([6.096, 3.048])


def test_a_job_on_two_tables_is_one_file(client, extended, tmp_path):
    def post(**query):
        files = {"file": DELIVERIES, "prices": PRICES}
        return client.post(LEDGER, files=files, params={"format": "json", **query})

    (cause,) = post().json()["detail"]
    (way,) = cause["ways_on"]
    assert (cause["field"], way) == ("prices", {"prices_columns": "price:$"})
    answer = post(**way)
    assert [row["cost"] for row in answer.json()] == COSTS
    assert "prices.price:%24" in answer.headers["X-Hydrorate-Columns"]
    assert post(**way, result_table="total").json() == [{"cost": pytest.approx(9.144)}]

    (tmp_path / "d.csv").write_text(DELIVERIES)
    (tmp_path / "p.csv").write_text(PRICES)
    flags = ["--prices", "p.csv", *as_flags(way), "--format=json", "--save", "both.json"]
    done = run_cli("radial-gate", "ledger", "d.csv", *flags, env=extended, cwd=tmp_path)
    assert json.loads(done.stdout) == answer.json()

    script = """
import json, hydrorate, polars
prices = polars.DataFrame({"crop": ["rice", "hay"], "price": [2.0, 0.5]})
own = hydrorate.radial_gate.ledger(crop=["rice", "hay"], length=[3.048, 6.096], prices=prices)
print(json.dumps([it["cost"].to_list() for it in (own, hydrorate.run("both.json"))]))
"""
    printed = subprocess.check_output([sys.executable, "-c", script], env=extended, cwd=tmp_path)
    assert json.loads(printed) == [COSTS, COSTS]

    published = next(it for it in client.get("/calculations").json() if it["path"] == LEDGER)
    (prices,) = published["further_tables"]
    assert [it["name"] for it in prices["columns"]] == ["crop", "price"]
    assert (published["models"], published["main_table"]["name"]) == ([], "deliveries")


def test_a_kind_of_inlet_is_one_file(client):
    street = {"cross_slope": 0.02, "manning_n": 0.016, "inlet_length": 2, "flow": 0.04}
    trough = {**street, "inlet_type": "LONG TROUGH INLET", "trough_share": 0.25, "clogging": 0.5}
    table = [
        {**trough, "id": "a", "bypass_to": "b", "longitudinal_slope": 0.01},
        {**trough, "id": "b", "longitudinal_slope": 0, "clogging": 0},
        {**trough, "id": "c", "longitudinal_slope": 0.01, "trough_share": None},
        {**street, "id": "d", "longitudinal_slope": 0.01},
    ]
    a, b, c, d = client.post("/curb-inlet/route", json=table).json()
    assert (a["captured"], b["curb_depth"]) == pytest.approx((0.005, 0.075))
    assert (c["codes"], d["status"]) == ("missing", "ok")
    alone = client.post("/curb-inlet/capture", json={**trough, "longitudinal_slope": 0.01})
    assert alone.json()["captured"] == pytest.approx(0.005)
