"""Clients generated as the manual says, with no edits, calling a real server."""

import json
import os
import re
import subprocess
from pathlib import Path

import polars as pl
import pytest

from hydrorate import curb_inlet, radial_gate
from roads import SECTION, VALLEY
from support import ROOT

HERE = Path(__file__).parent
PYTHON_TOOLS, NODE_MODULES = ROOT / ".venv-clients/bin", HERE / "node_modules"
CASE = {"longitudinal_slope": 0.01, "cross_slope": 0.04, "flow": 0.01, "manning_n": 0.013}
INLETS = [
    {"id": "a", "bypass_to": "b", **CASE, "inlet_length": 1.0},
    {"id": "b", "bypass_to": None, **CASE, "inlet_length": 1.0},
]
ROAD = pl.DataFrame(VALLEY | SECTION, strict=False)
GATE = {"width": 4, "radius": 4, "trunnion_height": 2.7, "opening": 0.5}
GATE |= {"upstream_depth": 3, "tailwater_depth": 2}
LOG = [{"time": f"2026-06-14 0{hour}:00", **GATE} for hour in (0, 1)]
DRY_ROAD = ROAD.drop("rainfall_intensity")
RAIN = "Minutes,10-yr (mm/h),Gauge\n5,152,1\n10,122,2\n30,74,3\n"
STORM = {"return_period": 10, "idf_ignore": "Gauge"}
PROJECT = {
    "format_version": 1,
    "calculation": "/curb-inlet/layout",
    "values": {"return_period": 10},
    "tables": {"profile": {"rows": DRY_ROAD.to_dicts()}, "idf": {"text": RAIN, "ignore": "Gauge"}},
}
GIVEN = json.dumps(
    {"case": CASE, "inlets": INLETS, "road": ROAD.to_dicts(), "log": LOG}
    | {"profile": DRY_ROAD.write_csv(), "rain": RAIN, "storm": STORM, "project": PROJECT}
    | {"standing": "id,station\nCB-1,240\n"}
)


@pytest.fixture(scope="module")
def expected():
    if not (PYTHON_TOOLS.exists() and NODE_MODULES.exists()):
        pytest.skip("the generators are not installed; `make clients` does that")
    in_storm = curb_inlet.layout(**DRY_ROAD.to_dict(), idf=RAIN, **STORM)["station"][0]
    return {
        "project": in_storm,
        "further": 240,  # The given inlet's, since none is placed above it.
        "passes": True,
        "us": curb_inlet.length(**CASE, units="us", model="hec22").length,
        "refusal": "out_of_range",
        "batch": curb_inlet.length(**CASE).length,
        "route": curb_inlet.route(**pl.DataFrame(INLETS).to_dict()).total_flow[-1],
        "record": radial_gate.discharge(**GATE).discharge,
        "volume": 3600 * radial_gate.discharge(**GATE).discharge,
        "layout": curb_inlet.layout(**ROAD.to_dict())["station"][0],
    }


def from_the_manual(language, server):
    """Its command, which is the first line as a comment, and its program."""
    page = (ROOT / "docs/api.md").read_text("utf-8").partition("## Generated clients")[2]
    lines = re.search(rf"```{language}\n(.*?)```", page, re.S)[1]
    lines = lines.replace("http://127.0.0.1:8000", server.url)
    return lines.splitlines()[0].lstrip("#/ ").split(), lines


def run(folder, *command):
    path = os.pathsep.join(map(str, (PYTHON_TOOLS, NODE_MODULES / ".bin", os.environ["PATH"])))
    variables = os.environ | {"PATH": path, "no_proxy": "127.0.0.1"}
    done = subprocess.run(command, cwd=folder, env=variables, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    assert "warn" not in (done.stdout + done.stderr).lower()
    return done.stdout.splitlines()


def test_python(server, expected, tmp_path):
    command, program = from_the_manual("python", server)
    run(tmp_path, *command)
    program += (HERE / "calls.py").read_text()
    program += f"print(json.dumps(answers(client, json.loads({GIVEN!r}))))"
    first, rest = run(tmp_path, "python", "-c", program)
    assert float(first) == pytest.approx(expected["batch"])
    alike = dict.fromkeys(("file", "value"), expected["batch"])
    assert json.loads(rest) == pytest.approx(expected | alike)


def test_typescript(server, expected, tmp_path):
    command, program = from_the_manual("ts", server)
    (tmp_path / "node_modules").symlink_to(NODE_MODULES)
    run(tmp_path, *command)
    program += f"const given = {GIVEN};\n{(HERE / 'calls.ts').read_text()}"
    (tmp_path / "calls.mts").write_text(program)
    run(tmp_path, "tsc", "--strict", "--module", "nodenext", "--target", "es2022", "calls.mts")
    first, rest = run(tmp_path, "node", "calls.mjs")
    assert float(first) == pytest.approx(expected["batch"])
    assert json.loads(rest) == pytest.approx(expected)
