"""The provider as QGIS loads it, with the service up and down."""

import configparser
import csv
import socket
import subprocess
import tomllib
from pathlib import Path

import pytest

from support import ROOT

GUTTER = {"longitudinal_slope": 0.01, "cross_slope": 0.02, "manning_n": 0.016, "flow": 0.05}


@pytest.fixture
def nowhere(qgis, server):
    """A port that refuses calls. It is held, so that no other test's server can take it."""
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        yield f"http://127.0.0.1:{deaf.getsockname()[1]}"
    qgis.start(server.url)


def test_there_is_an_algorithm_for_all_that_takes_a_table(qgis, client):
    paths = [it["path"] for it in client.get("/calculations").json() if it["table_path"]]
    names = [path[1:].replace("-", "_").replace("/", "_") for path in paths]
    assert qgis.toolbox() == sorted(["connect", *names])


def test_a_stopped_service_keeps_its_tools_and_says_how_to_start_it(qgis, nowhere):
    before = qgis.toolbox()
    assert qgis.start(nowhere) == before
    log = qgis.refusal("curb_inlet_gutter", {"INPUT": qgis.layer({}, [[]]), **GUTTER})
    assert f"not running at {nowhere}" in log
    assert "hydrorate serve" in log


def test_a_service_never_seen_is_listed_once_it_is_connected(qgis, nowhere, server):
    before = qgis.toolbox()
    assert qgis.start(nowhere, forget=True) == ["connect"]
    assert "hydrorate serve" in qgis.refusal("connect", {})
    qgis.set_address(server.url.removeprefix("http://") + "/")
    qgis.answer("connect", {})
    assert qgis.toolbox() == before


def test_an_address_that_is_not_the_service_is_named(qgis, nowhere, server):
    qgis.set_address(f"{server.url}/elsewhere")
    assert f"not running at {server.url}/elsewhere" in qgis.refusal("connect", {})


def test_a_request_that_waits_can_be_cancelled(qgis, nowhere):
    with socket.create_server(("127.0.0.1", 0)) as silent:
        qgis.set_address(f"http://127.0.0.1:{silent.getsockname()[1]}")
        assert qgis.refusal("connect", {}, cancel_waiting=True) == "Cancelled."


@pytest.fixture
def metadata(qgis_variables):
    parser = configparser.ConfigParser()
    parser.read(Path(qgis_variables["QGIS_PLUGINPATH"], "hydrorate_qgis/metadata.txt"))
    return parser["general"]


def test_this_qgis_is_among_the_versions_declared(qgis, metadata):
    assert qgis.is_between(metadata["qgisMinimumVersion"], metadata["qgisMaximumVersion"])


def test_the_plugin_has_the_version_of_the_service(metadata):
    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
    assert metadata["version"] == project["version"]


def test_qgis_process_runs_it(commands, qgis_variables, server, client, tmp_path):
    # One file holds both, so the plugin cannot load without this address.
    settings = Path(qgis_variables["HOME"], ".local/share/QGIS/QGIS3/profiles/default/QGIS")
    settings.mkdir(parents=True, exist_ok=True)
    (settings / "QGIS3.ini").write_text(
        "[PythonPlugins]\nhydrorate_qgis=true\n"
        f"[Processing]\nConfiguration\\HYDRORATE_ADDRESS={server.url}\n"
    )
    (tmp_path / "in.csv").write_text("name,grade,Q10\n007,1,50\n")
    given = "longitudinal_slope=grade longitudinal_slope_unit=% flow=Q10 flow_unit=L/s"
    given += " cross_slope=2% manning_n=0.016 INPUT=in.csv OUTPUT=out.csv"
    command = [
        *commands["qgis_process"],
        "run",
        "hydrorate:curb_inlet_gutter",
        "--",
        *given.split(),
    ]
    done = subprocess.run(command, env=qgis_variables, cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    (row,) = csv.DictReader((tmp_path / "out.csv").read_text().splitlines())
    expected = client.post("/curb-inlet/gutter", json=GUTTER).json()["spread"]
    assert (row["name"], float(row["spread"])) == ("007", pytest.approx(expected))
