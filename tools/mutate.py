"""Change each constant up and down in a scratch copy, and list the changes that no test notices."""

import argparse
import ast
import multiprocessing
import os
import shutil
import sys
import tempfile
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from contextlib import redirect_stdout
from dataclasses import dataclass
from importlib.util import cache_from_source
from io import StringIO
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
STEP = 0.01

# By module. NAME is each number other than 0 in that definition, NAME:NUMBER is only that one, and
# * is the whole module. Solvers' tolerances and block sizes are left out: no answer rests on them.
CONSTANTS = {
    "hydraulics": "GRAVITY ROOT_2G",
    "hydraulics.gutter": "DEPTH_EXPONENT conveyance_factor equivalent_grade area_at",
    "hydraulics.curb_opening": "LENGTH_FACTOR _WEIR _LONGEST_DEPRESSED_WEIR _FIRST_ORIFICE_DEPTH "
    "efficiency:1.8 _crest:1.8 _LEAST_DEPRESSION sag_depth:2 THROATS _just_full flow_at "
    "_lip_depth",
    "hydraulics.grate": "_WEIR STANDARDS CHARTED_FEET efficiency weir_depth orifice_depth _rise "
    "_weir as_orifice pond _best_weir_width _drowning_width:2 _drowning_width:3",
    "hydraulics.slot": "*",
    "hydraulics.ditch": "spread_at depth_at flow_at frontal_ratio flat_share FLAT_SLOPE",
    "hydraulics.gate": "HIGHEST_MONOTONE_TRUNNION ideal_discharge _contraction jet in_canal",
    "hydraulics.gate_in_canal": "_NEVER_A_WEIR",
    "hydraulics.weir": "_COEFFICIENT control_depth:2 control_depth:3",
    "models.formulas": "_LARGEST_SHIFT",
    "gates.glossary": "*",
    "gates.checks": "_BARELY_DROWNED check_direction check_in_water check_reach check_result:1",
    "gates.doubts": "_SAME_RUNS _ANOTHER_GATE",
    "gates.levels": "_ELEVATIONS _LONG_DROP _NEAR_DATUM _HIGH_HEAD _SUSPICIOUS_DROP "
    "_READING_ERROR _NINES _SHORT_CODES DRAWN_DOWN",
    "gates.structure": "_WIDEST_ASSUMED _MOST_LEFT_OPEN",
    "gates.rating.cells": "MOST_CELLS _DEFAULT_STEPS _even_openings:0.8 _even_openings:0.7",
    "inlets.glossary": "*",
    "inlets.checks": "USUAL_CURB _STEEPEST_DEPRESSION",
    "inlets.long_openings": "_LONGEST",
    "inlets.grates": "GRATE_WIDTH SPLASH_VELOCITY OPEN_RATIO _CLEARLY_MORE sump",
    "inlets.kind": "AT_THE_CURB",
    "inlets.kinds.combination": "GRATE_LENGTH capture",
    "inlets.kinds.ditch": "DITCH_WIDTH SIDE_SLOPE KIND pond",
    "inlets.kinds.slotted": "SLOT_WIDTH _NARROWEST_TESTED pond",
    "inlets.length": "_WORST_DISAGREEMENT",
    "inlets.links": "_MOST_NAMED",
    "inlets.model_checks": "_IMPLIED_FLOW_ALLOWANCE",
    "inlets.runoff": "_RUNOFF_ROUNDING",
    "inlets.road.table": "USUAL_CROSSING",
    "inlets.road.points": "LONGEST_ROAD _SAME_CURVE",
    "inlets.road.catalog": "MOST_ENTRIES",
    "inlets.road.verdicts": "_LONGEST_FLAT",
    "engine.cases": "SLACK",
    "engine.column_scale": "add",
    "engine.quantities": "longest LONGEST_TEXT",
    "engine.units": "FOOT INCH GALLON LITRE MINUTE INTENSITY AREA",
    "engine.wording": "rounded_inwards:5",
}
# Faults that are no number: the module, a text in it, and what replaces that.
EDITS = (
    ("hydraulics.gutter", "depth**2 - there**2", "depth - there"),
    ("hydraulics.combination", " + through_opening(depth, rows)", ""),
    ("hydraulics.grate", "side = np.minimum(side, frontal)", "pass"),
    ("hydraulics.grate", "(velocity - splash), 0.0,", "(velocity - splash), None,"),
    ("gates.structure", "low * ideal", "cd * ideal"),
    ("gates.structure", "high * ideal", "cd * ideal"),
    ("gates.flow", "checks.check_tested(cases, ratios, held)", "pass"),
)
# Imported once for all runs. Nothing of ours may be among them, or it would escape the change.
_LIBRARIES = ["httpx", "hypothesis.strategies", "numpy", "polars", "pydantic.main", "pytest"]


@dataclass(frozen=True)
class Mutant:
    label: str
    path: Path
    source: str


def mutants() -> Iterator[Mutant]:
    for module, targets in CONSTANTS.items():
        path, source = _read(module)
        tree = ast.parse(source)
        for target in targets.split():
            numbers = _numbers(tree, target)
            if not numbers:
                sys.exit(f"{module} has no {target}; correct CONSTANTS in tools/mutate.py")
            for node, value in numbers:
                for changed in _neighbours(value):
                    node.value = changed
                    label = f"{module}:{node.lineno} {target}: {value} -> {changed:.6g}"
                    yield Mutant(label, path, ast.unparse(tree))
                node.value = value
    for module, old, new in EDITS:
        path, source = _read(module)
        if source.count(old) != 1:
            sys.exit(f"{module} must have {old!r} once; correct EDITS in tools/mutate.py")
        yield Mutant(f"{module}: {old} -> {new}", path, source.replace(old, new))


def _read(module: str) -> tuple[Path, str]:
    stem = Path("service/hydrorate", *module.split("."))
    path = stem / "__init__.py" if (ROOT / stem).is_dir() else stem.with_suffix(".py")
    return path, (ROOT / path).read_text(encoding="utf-8")


def _numbers(tree: ast.Module, target: str) -> list[tuple[ast.Constant, float]]:
    name, _, only = target.partition(":")
    definitions = [tree] if name == "*" else [it for it in ast.walk(tree) if _defines(it, name)]
    return [
        (node, value)
        for definition in definitions
        for node in ast.walk(definition)
        if isinstance(node, ast.Constant)
        and isinstance(value := node.value, int | float)
        and not isinstance(value, bool)
        and (value == float(only) if only else value != 0)
    ]


def _defines(node: ast.AST, name: str) -> bool:
    match node:
        case ast.FunctionDef():
            return node.name == name
        case ast.AnnAssign():
            return ast.unparse(node.target) == name
        case ast.Assign():
            return any(getattr(it, "id", None) == name for it in ast.walk(node.targets[0]))
    return False


def _neighbours(value: float) -> tuple[float, float]:
    step = max(1, round(value * STEP)) if isinstance(value, int) else value * STEP
    return value - step, value + step


class _Watch:
    """A pytest plugin that leaves out the tests that need a server, and notes the first failure."""

    failed: str | None = None

    def pytest_collection_modifyitems(self, items: list[pytest.Function]) -> None:
        items[:] = [item for item in items if "server" not in item.fixturenames]

    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        if report.failed:
            self.failed = report.nodeid


def _failure_in(copy: Path, tests: list[str]) -> str | None:
    os.chdir(copy)
    sys.path.insert(0, str(copy / "service"))
    sys.dont_write_bytecode = False
    watch, output = _Watch(), StringIO()
    with redirect_stdout(output):
        code = pytest.main(["-x", "-q", "--tb=line", *tests], plugins=[watch])
    if code and not watch.failed:
        raise RuntimeError(f"the tests could not run:\n{output.getvalue()}")
    if not str(sys.modules["hydrorate"].__file__).startswith(str(copy)):
        raise RuntimeError("the tests did not import the scratch copy")
    return watch.failed


def _write(path: Path, source: str) -> None:
    path.write_text(source, encoding="utf-8")
    # Bytecode passes for fresh when the size and the second of writing are the same.
    Path(cache_from_source(str(path))).unlink(missing_ok=True)


def _survivors(chosen: list[Mutant], copy: Path) -> Iterator[Mutant]:
    context = multiprocessing.get_context("forkserver")
    context.set_forkserver_preload(_LIBRARIES)
    files = (f"tests/calculations/{it.name}" for it in copy.glob("tests/calculations/test_*.py"))
    tests = sorted(files, key=lambda name: ("thresholds" not in name, name))
    with ProcessPoolExecutor(1, context, max_tasks_per_child=1) as pool:

        def failure(tests: list[str]) -> str | None:
            return pool.submit(_failure_in, copy, tests).result()

        if broken := failure(tests):
            sys.exit(f"{broken} fails with nothing changed")
        likeliest = tests[0]
        for mutant in chosen:
            original = (copy / mutant.path).read_text(encoding="utf-8")
            _write(copy / mutant.path, mutant.source)
            # Neighbours are mostly caught by the same file, which is quicker to collect alone.
            caught = failure([likeliest]) or failure([it for it in tests if it != likeliest])
            _write(copy / mutant.path, original)
            print(f"{mutant.label}: {caught or 'SURVIVED'}", flush=True)
            if caught:
                likeliest = caught.partition("::")[0]
            else:
                yield mutant


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("words", nargs="*", help="Only the modules or names that have one of these")
    words = parser.parse_args().words or [""]
    chosen = [mutant for mutant in mutants() if any(word in mutant.label for word in words)]
    if not chosen:
        parser.error("no constant has such a name")
    with tempfile.TemporaryDirectory(prefix="hydrorate-mutate-") as scratch:
        copy = Path(scratch).resolve()
        for folder in ("service", "artifacts", "tests"):
            shutil.copytree(ROOT / folder, copy / folder, ignore=shutil.ignore_patterns("*.pyc"))
        shutil.copy(ROOT / "pyproject.toml", copy)
        survivors = list(_survivors(chosen, copy))
    print(f"\n{len(survivors)} of {len(chosen)} changes survived")
    if survivors:
        sys.exit("\n".join(mutant.label for mutant in survivors))


if __name__ == "__main__":
    main()
