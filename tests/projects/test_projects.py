"""A project is one whole request, and every door answers it as its calculation would."""

import json
import os
import shutil
import threading
from pathlib import Path

import jsonschema
import numpy as np
import pytest

import hydrorate
from hydrorate.catalog import all_declared
from hydrorate.engine.jobs import Job
from hydrorate.errors import Refused, Unreadable
from support import ROOT, as_flags, run_cli

SCHEMA = json.loads((ROOT / "docs/project.schema.json").read_text())
SAVED = sorted((Path(__file__).parent / "format-1").glob("*.json"))
CASE = {"longitudinal_slope": 0.01, "cross_slope": "4%", "flow": 0.01, "manning_n": 0.013}
FOR_EDITORS = {"$schema": "../docs/project.schema.json"}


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
        ({"values": CASE | {"flow": [0.01]}}, "invalid", "flow"),
        ({"values": CASE | {"manning_n": None}}, "invalid", "manning_n"),
        ({"values": CASE | {"extrapolate": 2}}, "invalid", "extrapolate"),
        ({"values": CASE | {"model": 7}}, "invalid", "model"),
        (
            {"calculation": "/radial-gate/discharge", "values": {"openings": ["1,5"]}},
            "invalid",
            "openings",
        ),
        ({"values": CASE | {"flow": "1 cfs"}}, "unclear_units", "units"),
        ({"tables": {"zones": {"rows": []}}}, "unknown_name", "zones"),
        ({"tables": {"cases": {"rows": [], "skip": 1}}}, "unknown_name", "skip"),
        ({"tables": {"cases": {"rows": [], "text": ""}}}, "invalid", "cases"),
        ({"tables": {"cases": {"text": "é", "encoding": "cp1252"}}}, "conflict", "encoding"),
        (
            {"calculation": "/curb-inlet/route", "tables": {"idf": {"text": "", "terms": "a:b"}}},
            "unknown_name",
            "terms",
        ),
        ({"calculation": "/curb-inlet/layout", "values": {}}, "missing", "profile"),
    ],
)
def test_what_a_project_cannot_hold_is_named(client, changes, code, field):
    (cause,) = client.post("/run", json=project(**changes)).json()["detail"]
    assert (cause["code"], cause["field"]) == (code, field)


@pytest.mark.parametrize(
    "body", [b"", b"[]", b"{", b"\xff", b"[" * 100_000, rb'{"\ud800":1,"\ud800":1}']
)
def test_what_is_no_project(client, body):
    assert client.post("/run", content=body).status_code == 422


def test_a_project_edited_by_hand(tmp_path):
    path, text = tmp_path / "p.json", json.dumps(project(), indent=1)
    for encoding in ("utf-8-sig", "utf-16"):
        path.write_text(text, encoding)
        assert hydrorate.run(path) == hydrorate.run(project())
    for twice in ('"flow": 0.02, "flow"', r'"flow": 0.02, "\u003a": 0, "flow"'):
        path.write_text(text.replace('"flow"', twice))
        with pytest.raises(Refused, match="'flow' is given twice"):
            hydrorate.run(path)
    path.write_text(text.replace('"4%",', '"4%"'))
    with pytest.raises(Unreadable, match="line 7"):
        hydrorate.run(path)


def test_a_project_may_name_its_schema(client):
    jsonschema.validate(named := project(**FOR_EDITORS), SCHEMA)
    assert (
        client.post("/run", json=named).json() == hydrorate.run(named) == hydrorate.run(project())
    )


def test_a_single_case_has_its_calculations_headers(client):
    case = CASE | {"cross_slope": 0.04}
    direct = client.post("/curb-inlet/length", json=case)
    answer = client.post("/run", json=project(values=case))
    assert (answer.content, answer.headers.keys()) == (direct.content, direct.headers.keys())


def test_a_dict_holds_pythons_own_values_and_a_way_on_wins():
    table = {"file": ROOT / "docs/examples/inlets.csv", "header_row": 3}
    values = {"manning_n": np.float64(0.013), "header_row": np.int64(1)}
    assert len(hydrorate.run(project(values=values, tables={"cases": table})).length) == 3
    with pytest.raises(Refused, match="result_units"):
        hydrorate.run(project(values=values | {"result_units": "us"}, tables={"cases": table}))


def test_python_remarks_on_a_column_that_is_not_applied():
    whole = project(tables={"cases": {"rows": [{"clogging": 0.5}]}})
    (row,) = json.loads(hydrorate.run(whole, format="json"))
    assert hydrorate.run(whole).codes[0] == row["codes"] != ""


def test_a_small_number_with_its_unit_is_saved_so_that_it_opens(tmp_path):
    flags = as_flags(CASE | {"flow": "0.00006m3/s"})
    done = run_cli("curb-inlet", "length", *flags, "--save", tmp_path / "p.json")
    assert hydrorate.run(tmp_path / "p.json") == json.loads(done.stdout)


def test_saving_again_loses_nothing(tmp_path):
    def save(name, **changes):
        flags = as_flags(CASE | changes)
        return run_cli("curb-inlet", "length", *flags, "--save", tmp_path / name).returncode

    old = project(title={"checker": "Ré"}, **FOR_EDITORS)
    (path := tmp_path / "p.json").write_text(json.dumps(old))
    assert save("p.json", flow=0.02) == 0
    saved = json.loads(before := path.read_bytes())
    assert (saved["title"]["checker"], saved["values"]["flow"]) == ("Ré", 0.02)
    assert saved.items() >= FOR_EDITORS.items()
    assert (save("p.json", flow=-1), path.read_bytes()) == (1, before)
    (other := tmp_path / "survey.csv").write_text("a\n1\n")
    assert (save("survey.csv"), other.read_text()) == (2, "a\n1\n")


@pytest.mark.skipif(not hasattr(os, "mkfifo"), reason="needs pipes and links")
def test_a_link_a_piped_further_table_and_another_format(tmp_path):
    examples = ROOT / "docs/examples"
    (tmp_path / "link.csv").symlink_to(examples / "street.csv")
    os.mkfifo(pipe := tmp_path / "63")
    rain = (examples / "rain.csv").read_bytes()
    threading.Thread(target=pipe.write_bytes, args=(rain,), daemon=True).start()
    values = {"units": "us", "cross_slope": "2%", "manning_n": 0.016, "runoff_coefficient": 0.9}
    values |= {"idf": "63", "return_period": 10, "opening_height": 0.5, "format": "csv"}
    run_cli("curb-inlet", "route", "link.csv", *as_flags(values), "--save=p.json", cwd=tmp_path)
    tables = json.loads((tmp_path / "p.json").read_bytes())["tables"]
    assert tables == {"cases": {"file": "link.csv"}, "idf": {"text": rain.decode()}}
    run_cli("run", "p.json", "-o", "out.xlsx", cwd=tmp_path)
    assert (tmp_path / "out.xlsx").read_bytes().startswith(b"PK")
