"""A project is one whole request, and every door answers it as its calculation would."""

import json
import shutil
from pathlib import Path

import jsonschema
import pytest

import hydrorate
from hydrorate.catalog import all_declared
from hydrorate.engine.jobs import Job
from support import ROOT, as_flags, run_cli

SCHEMA = json.loads((ROOT / "docs/project.schema.json").read_text())
SAVED = sorted((Path(__file__).parent / "format-1").glob("*.json"))
CASE = {"longitudinal_slope": 0.01, "cross_slope": "4%", "flow": 0.01, "manning_n": 0.013}


def project(**changes):
    return {"format_version": 1, "calculation": "/curb-inlet/length", "values": CASE, **changes}


@pytest.mark.parametrize("path", SAVED, ids=lambda it: it.stem)
def test_saved_projects_open_whole(path):
    """The files are as format 1 was first written. HEC-22's example 7.2 gives 1.08 cfs."""
    jsonschema.validate(json.loads(path.read_text()), SCHEMA)
    assert hydrorate.run(path)["captured"][0] == pytest.approx(1.087, abs=0.002)


@pytest.mark.parametrize("declared", all_declared(), ids=lambda it: it.path)
def test_any_command_is_saved_and_answered_again(client, declared, tmp_path):
    command, stdin = declared.path.split("/")[1:], b""
    if isinstance(declared, Job) and declared.table:
        example = declared.table.example
        stdin = (example() if example else json.dumps(declared.example)).encode()
        command += ["-", "--format=json"]
    else:
        command += [*as_flags(declared.example), *["--format=json"] * (declared.name == "rating")]
    first = run_cli(*command, "--save", tmp_path / "p.json", stdin=stdin)
    assert first.returncode == 0, first.stderr
    saved = json.loads((tmp_path / "p.json").read_text())
    jsonschema.validate(saved, SCHEMA)
    assert client.post("/run", json=saved).json() == json.loads(first.stdout)
    assert json.loads(hydrorate.run(saved, format="json")) == json.loads(first.stdout)


def test_files_are_beside_the_project_wherever_it_is_run_from(client, tmp_path):
    shutil.copytree(ROOT / "docs/examples", tmp_path / "job")
    values = {"units": "us", "cross_slope": "2%", "manning_n": 0.016, "runoff_coefficient": 0.9}
    values |= {"idf": "job/rain.csv", "return_period": 10, "opening_height": "6in"}
    flags = [*as_flags(values), "--idf-header-row=2", "--save=job/elm.json"]
    first = run_cli("curb-inlet", "route", "job/street.csv", *flags, cwd=tmp_path)
    moved = (tmp_path / "job").rename(tmp_path / "moved") / "elm.json"
    saved = json.loads(moved.read_text())
    assert saved["tables"] == {
        "cases": {"file": "street.csv"},
        "idf": {"file": "rain.csv", "header_row": 2},
    }
    assert (saved["values"]["opening_height"], [*saved["saved_with"]["digests"]]) == (
        "6 in",
        ["hec22"],
    )
    assert run_cli("run", moved).stdout == first.stdout == hydrorate.run(moved, format="csv")
    assert hydrorate.run(moved, format="html").startswith(b"<!")
    for name in ("elm.json", "rain.csv"):
        assert b"is the input" in run_cli("run", moved, "-o", moved.with_name(name)).stderr

    (cause,) = client.post("/run", json=saved).json()["detail"]
    assert (cause["code"], cause["field"]) == ("unsupported", "cases")


def test_a_model_that_has_changed_is_a_remark(client):
    (digest,) = (it["digest"] for it in client.get("/models").json() if it["id"] == "li")
    for saved, codes in ((digest, ""), ("0" * 64, "model_changed")):
        answer = hydrorate.run(project(saved_with={"digests": {"li": saved}}))
        assert (answer.status, answer.codes) == ("ok", codes)


@pytest.mark.parametrize(
    ("changes", "code", "field"),
    [
        ({"format_version": 2, "novel": 1}, "unsupported", "format_version"),
        ({"format_version": "one"}, "invalid", None),
        ({"calculation": "/curb-inlet/lenght"}, "unknown_name", "calculation"),
        ({"notes": ""}, "unknown_name", "notes"),
        ({"title": {"client": ""}}, "unknown_name", "client"),
        ({"values": CASE | {"flwo": 1}}, "unknown_name", "flwo"),
        ({"values": CASE | {"flow": True}}, "invalid", "flow"),
        ({"values": CASE | {"flow": "1 cfs"}}, "unclear_units", "units"),
        ({"tables": {"zones": {"rows": []}}}, "unknown_name", "zones"),
        ({"tables": {"cases": {"rows": [], "skip": 1}}}, "unknown_name", "skip"),
        ({"tables": {"cases": {"rows": [], "text": ""}}}, "invalid", "cases"),
        ({"calculation": "/curb-inlet/layout", "values": {}}, "missing", "profile"),
    ],
)
def test_what_a_project_cannot_hold_is_named(client, changes, code, field):
    (cause,) = client.post("/run", json=project(**changes)).json()["detail"]
    assert (cause["code"], cause["field"]) == (code, field)


@pytest.mark.parametrize("body", [b"", b"[]", b"{", b"\xff", b"[" * 100_000])
def test_what_is_no_project(client, body):
    assert client.post("/run", content=body).status_code == 422
