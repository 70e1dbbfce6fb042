"""What a short run imports, since that is nearly all of its time."""

import json
import pickle
import pydoc
import subprocess
import sys

import pytest

from hydrorate import curb_inlet, radial_gate
from hydrorate.catalog import all_declared, declared_at
from support import CALCULATIONS, as_flags

LENGTH, DISCHARGE = "/curb-inlet/length", "/radial-gate/discharge"
SLOW = {
    "polars",
    "pydantic",
    "onnxruntime",
    "numpy.ma",
    "importlib.metadata",
    "hydrorate.inlets.layout_job",
    "hydrorate.gates.record.job",
}


def slow_imports(statement):
    listing = "atexit.register(lambda: print(*sys.modules, file=sys.stderr))"
    command = [sys.executable, "-c", f"import atexit, sys; {listing}; {statement}"]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    return SLOW.intersection(done.stderr.split())


def command(path, *more):
    return f"from hydrorate.cli.main import main; main({[*path.split('/')[1:], *map(str, more)]})"


@pytest.mark.parametrize(
    ("path", "model", "needed"),
    [(DISCHARGE, "physics", set()), (LENGTH, "hec22", set()), (LENGTH, "gp", {"onnxruntime"})],
)
def test_one_case_on_the_command_line(path, model, needed):
    flags = as_flags({**CALCULATIONS[path].example, "model": model})
    assert slow_imports(command(path, *flags)) == needed


def test_a_table_on_the_command_line(tmp_path):
    (table := tmp_path / "in.csv").write_text("SL,Sx,flow\n0.01,0.04,0.005\n")
    loaded = slow_imports(command(LENGTH, table, "--model", "hec22"))
    assert loaded.isdisjoint({"pydantic", "onnxruntime", "hydrorate.inlets.layout_job"})


def test_a_project_of_one_case(tmp_path):
    values = CALCULATIONS[DISCHARGE].example
    project = {"format_version": 1, "calculation": DISCHARGE, "values": values}
    (path := tmp_path / "p.json").write_text(json.dumps(project))
    assert not slow_imports(command("/run", path))


def test_one_case_in_python():
    case = {**CALCULATIONS[DISCHARGE].example, "units": "si"}
    assert not slow_imports(f"from hydrorate.radial_gate import discharge; discharge(**{case})")


def test_a_path_gives_the_catalogs_own_declaration():
    assert all(declared_at(it.path) is it for it in all_declared())
    assert declared_at("/curb-inlet/discharge") is None


@pytest.mark.parametrize("module", [curb_inlet, radial_gate])
def test_functions_made_on_first_use_are_like_any_others(module):
    names = {it.name for it in all_declared() if it.structure.replace("-", "_") in module.__name__}
    assert set(dir(module)) == set(module.__all__) == names
    assert pickle.loads(pickle.dumps(module.compare)) is module.compare
    assert "One case through every model" in pydoc.render_doc(module)
    assert not hasattr(module, "lenght")
