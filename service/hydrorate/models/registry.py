"""Finding, verifying and loading artifacts. Each lives in FOLDER/STRUCTURE/ID/."""

import hashlib
import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import get_args

import msgspec
import numpy as np

from hydrorate.errors import ArtifactError, Refused
from hydrorate.models.formulas import Formula
from hydrorate.models.manifest import MANIFEST_FILE, Manifest, Part, Structure
from hydrorate.models.measured_runs import RUNS_FILE
from hydrorate.models.model import Model, Predictor
from hydrorate.models.onnx_graph import OnnxGraph
from hydrorate.models.records import Record, read_record

INDEX_FILE = "index.json"


class Index(Record, frozen=True):
    """The bundled files' digests, by which a lost or edited one is noticed."""

    models: dict[str, str]
    measured_runs: str


class Registry:
    """The models on offer, by structure and id, and the measured runs as JSON."""

    def __init__(self, models: Iterable[Model], measured_runs: bytes = b"[]") -> None:
        self.measured_runs = measured_runs
        self._models: dict[tuple[str, str], Model] = {
            (model.manifest.structure, model.id): model for model in models
        }

    def __iter__(self) -> Iterator[Model]:
        return iter(self._models.values())

    def of(self, structure: str) -> list[Model]:
        return [model for model in self if model.manifest.structure == structure]

    def get(self, structure: str, model_id: str) -> Model:
        try:
            return self._models[structure, model_id]
        except KeyError:
            offered = ", ".join(model.id for model in self.of(structure))
            message = f"model {model_id!r} is not a {structure} model; choose from {offered}"
            raise Refused(message, "model", "invalid") from None


def digest_of(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


def bundled_folder() -> Path:
    package = Path(__file__).parents[1]
    installed, checkout = package / "_artifacts", package.parents[1] / "artifacts"
    return checkout if package.parent.name == "service" else installed


def load_registry(user_folder: Path | None = None, bundled: Path | None = None) -> Registry:
    """The bundled models and a user's. Raises `ArtifactError`, naming the file, at any fault."""
    bundled = bundled or bundled_folder()
    with _blaming(bundled / INDEX_FILE):
        index = read_record((bundled / INDEX_FILE).read_bytes(), Index)
    with _blaming(bundled / RUNS_FILE):
        runs = _read_verified(bundled / RUNS_FILE, index.measured_runs)
    models = [load_model(bundled / place, digest) for place, digest in index.models.items()]
    if user_folder is not None:
        taken = {(model.manifest.structure, model.id) for model in models}
        for folder in _user_model_folders(user_folder):
            if (folder.parent.name, folder.name) in taken:
                raise ArtifactError(f"{folder}: a bundled model has this id; fit it under another")
            models.append(load_model(folder))
    return Registry(models, runs)


def default_registry() -> Registry:
    """The bundled models, and those in the folder that HYDRORATE_ARTIFACTS names."""
    return _registry_with(os.environ.get("HYDRORATE_ARTIFACTS"))


@cache
def _registry_with(user_folder: str | None) -> Registry:
    return load_registry(Path(user_folder) if user_folder else None)


def load_model(folder: Path, digest: str | None = None) -> Model:
    path = folder / MANIFEST_FILE
    with _blaming(path):
        content = _read_verified(path, digest)
        manifest = read_record(content, Manifest)
        if (manifest.structure, manifest.id) != (folder.parent.name, folder.name):
            raise ValueError(f"it belongs in a folder named {manifest.structure}/{manifest.id}")
    parts = {name: _load_part(folder, part) for name, part in manifest.parts.items()}
    model = Model(manifest, digest_of(content), parts)
    if digest is None:
        try_out(model, folder)
    return model


def try_out(model: Model, folder: Path = Path()) -> None:
    """A trial run finds a file whose inputs are not the manifest's before a request does."""
    for predictor in model.parts.values():
        with _blaming(folder / predictor.part.file), np.errstate(all="ignore"):
            predictor.function([np.ones(1)] * len(predictor.part.inputs))


def _user_model_folders(root: Path) -> list[Path]:
    if not root.is_dir():
        raise ArtifactError(f"{root}: HYDRORATE_ARTIFACTS names a folder that does not exist")
    for stray in (*root.glob(MANIFEST_FILE), *root.glob(f"*/{MANIFEST_FILE}")):
        raise ArtifactError(
            f"{stray}: HYDRORATE_ARTIFACTS must name the folder that holds radial-gate/ID/ or "
            "curb-inlet/ID/, which is the one given to `hydrorate-train fit --out`"
        )
    return [
        folder
        for structure in get_args(Structure)
        for folder in sorted(root.glob(f"{structure}/[!.]*"))
        if folder.is_dir()
    ]


def _load_part(folder: Path, part: Part) -> Predictor:
    path = folder / part.file
    with _blaming(path):
        content = _read_verified(path, part.sha256)
        function = OnnxGraph(content) if path.suffix == ".onnx" else read_record(content, Formula)
    return Predictor(part, function)


def _read_verified(path: Path, digest: str | None) -> bytes:
    content = path.read_bytes()
    if digest is not None and digest_of(content) != digest:
        raise ValueError("its checksum is not the recorded one, so it is damaged or was edited")
    return content


@contextmanager
def _blaming(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise ArtifactError(f"{path}: {error.strerror}") from error
    except msgspec.DecodeError as error:
        raise ArtifactError(f"{path}: not a valid artifact: {error}") from error
    except Exception as error:  # onnxruntime's errors share no narrower base
        raise ArtifactError(f"{path}: {error}") from error
