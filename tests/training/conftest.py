from importlib.resources import files
from types import SimpleNamespace

import numpy as np
import polars as pl
import pytest

from hydrorate.engine.evaluation import evaluate
from hydrorate.engine.options import Options
from hydrorate.models.registry import default_registry, load_registry
from hydrorate_training.cli import main
from support import CALCULATIONS


def _answer(path, columns, registry, **options):
    arrays = np.broadcast_arrays(*(np.array(value, float, ndmin=1) for value in columns.values()))
    given = dict(zip(columns, arrays, strict=True))
    found = evaluate(CALCULATIONS[path], given, Options.of(**options), registry)
    return pl.DataFrame(found.records(), infer_schema_length=None)


@pytest.fixture(scope="session")
def answer():
    return _answer


@pytest.fixture(scope="session")
def curb_runs():
    return pl.read_csv(files("hydrorate_training") / "data/curb_inlet_runs.csv")


@pytest.fixture(scope="session")
def gate_grid():
    return pl.read_csv(files("hydrorate_training") / "data/gate_grid_computed.csv")


@pytest.fixture(scope="session")
def simulated_gate():
    """Simulated gaugings of two equal gates that pass 8% less than the default model says."""
    registry = load_registry()

    def gaugings(count, noise=0.02, seed=0):
        """Every other row is submerged."""
        random = np.random.default_rng(seed)
        upstream = random.uniform(2.2, 3.4, count)
        site = {
            "upstream_depth": upstream,
            "tailwater_depth": upstream
            * random.uniform(0.78, 0.93, count)
            * (np.arange(count) % 2),
            "opening": random.uniform(0.3, 1.1, count),
            "width": np.full(count, 3.0),
            "radius": np.full(count, 4.0),
            "trunnion_height": np.full(count, 2.7),
            "gates": np.full(count, 2.0),
        }
        default = _answer("/radial-gate/discharge", site, registry)["discharge"].to_numpy()
        return pl.DataFrame(site | {"discharge": 0.92 * default * random.normal(1, noise, count)})

    return gaugings


@pytest.fixture
def command(capsys):
    def run(*arguments):
        code = main([str(argument) for argument in arguments])
        captured = capsys.readouterr()
        return SimpleNamespace(code=code, out=captured.out, err=captured.err)

    return run


@pytest.fixture
def fit(command, tmp_path, monkeypatch):
    """Fit a table as `mine`. The result's `ask` answers as a service started on its folder does."""
    folders = (tmp_path / f"models-{number}" for number in range(100))

    def run(table, learner, *flags):
        structure = "curb-inlet" if "cross_slope" in table.columns else "radial-gate"
        file = tmp_path / "rows.csv"
        out = flags[flags.index("--out") + 1] if "--out" in flags else next(folders)
        table.write_csv(file)
        arguments = ("--learner", learner, "--name", "mine", "--out", out, *flags)
        result = command("fit", structure, file, *arguments)
        result.folder = out
        if result.code == 0:
            monkeypatch.setenv("HYDRORATE_ARTIFACTS", str(out))
            registry = default_registry()
            result.card = registry.get(structure, "mine").manifest
            result.ask = lambda name, columns, **options: _answer(
                f"/{structure}/{name}", columns, registry, model="mine", **options
            )
        return result

    return run
