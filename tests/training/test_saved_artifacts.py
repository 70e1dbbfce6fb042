"""Artifacts that users trained must open, whole, in every later release. See fixtures/README.md."""

import json
from pathlib import Path
from typing import get_args

import pytest

from hydrorate.models.formulas import Formula
from hydrorate.models.manifest import Manifest
from hydrorate.models.onnx_graph import OnnxGraph
from hydrorate.models.registry import Registry, load_registry
from hydrorate_training.artifact import json_of

FOLDERS = sorted((Path(__file__).parent / "fixtures").glob("format-*"))
ANSWERS = sorted(path for it in FOLDERS for path in it.glob("answers*.jsonl"))
RECORDED = [json.loads(line) for it in ANSWERS for line in it.read_text().splitlines()]
# Their numbers stand, but they are no longer `ok`. The code says why.
DOUBTED = {
    ("curb-inlet", "old-anfis"): "model_notice",
    ("curb-inlet", "old-gp"): "model_notice",
    ("radial-gate", "bound-b475417"): "poor_fit",
    ("radial-gate", "bound-6a2c60b"): "poor_fit",
}
MANIFESTS = sorted(path for it in FOLDERS for path in it.glob("*/*/manifest.json"))


@pytest.fixture(scope="module")
def registry():
    return Registry(model for folder in FOLDERS for model in load_registry(folder))


def test_every_format_has_its_fixtures():
    versions = get_args(Manifest.__annotations__["format_version"])
    saved = {
        (it.parents[2].name, json.loads(it.read_bytes())["format_version"]) for it in MANIFESTS
    }
    assert saved == {(f"format-{version}", version) for version in versions}


@pytest.mark.parametrize("recorded", RECORDED, ids=lambda recorded: recorded["model"])
def test_answers_are_the_recorded_ones(registry, answer, recorded):
    (found,) = answer(
        recorded["path"], recorded["case"], registry, model=recorded["model"]
    ).to_dicts()
    expected, code = (
        recorded["answer"],
        DOUBTED.get((recorded["path"].split("/")[1], found["model"])),
    )
    if code and expected["status"] == "ok":
        assert code in found["codes"]
        expected = expected | {"status": "extrapolated"}
    for name, value in expected.items():
        assert found[name] == (pytest.approx(value, rel=1e-8) if type(value) is float else value)


@pytest.mark.parametrize("path", MANIFESTS, ids=lambda p: p.parent.name)
def test_nothing_is_lost_and_training_would_write_the_same_bytes(registry, path):
    model = registry.get(path.parents[1].name, path.parent.name)
    assert json_of(model.manifest) == path.read_bytes()
    for it in model.parts.values():
        if not isinstance(it.function, OnnxGraph):
            assert json_of(it.function) == path.with_name(it.part.file).read_bytes()


def test_every_kind_of_file_has_a_recorded_answer(registry):
    answered = {
        registry.get(recorded["path"].split("/")[1], recorded["model"])
        for recorded in RECORDED
        if recorded["answer"]["status"] != "error"
    }
    kinds = {type(part.function) for model in answered for part in model.parts.values()}
    assert kinds == {OnnxGraph, *get_args(Formula)}
