"""Finding, verifying and loading artifacts. Each lives in FOLDER/STRUCTURE/ID/."""

import hashlib
import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

import msgspec
import numpy as np

from hydrorate.errors import ArtifactError, Refused
from hydrorate.models.formulas import Formula
from hydrorate.models.manifest import MANIFEST_FILE, Manifest, Part
from hydrorate.models.measured_runs import RUNS_FILE
from hydrorate.models.model import Model, Predictor
from hydrorate.models.onnx_graph import OnnxGraph
from hydrorate.models.records import Record, read_record
from hydrorate.models.user_folder import Stamp, model_folders, stamp_of

INDEX_FILE = "index.json"
_MOST_READINGS = 3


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


class Shelf:
    """The bundled models, and those that were whole in a user's folder at the last `look`.

    A model that is not whole is left out even if it once was, so that every process that looks at
    one folder offers the same models. `faults` says why, for each.
    """

    def __init__(self, user_folder: Path | None, bundled: Path | None = None) -> None:
        self.user_folder = user_folder
        self.registry = self._bundled = _load_bundled(bundled or bundled_folder())
        self.faults: list[str] = []
        self._found: dict[Path, tuple[Stamp | None, Model | str]] = {}
        self.look()

    def whole(self) -> "Shelf":
        """Raises `ArtifactError`, naming the file, at any fault."""
        if self.faults:
            raise ArtifactError(self.faults[0])
        return self

    def look(self) -> Registry:
        """Loads what has changed. The registry is the same object while its models are."""
        if self.user_folder is None:
            return self.registry
        # A reading that meets a replacement halfway is put right by the next.
        for _ in range(_MOST_READINGS):
            folders, misplaced = model_folders(self.user_folder)
            before, self._found = self._found, {folder: self._read(folder) for folder in folders}
            if before == self._found:
                break
        outcomes = [outcome for _, outcome in self._found.values()]
        self.faults = [*misplaced, *(it for it in outcomes if isinstance(it, str))]
        models = [*self._bundled, *(it for it in outcomes if isinstance(it, Model))]
        if [it.digest for it in models] != [it.digest for it in self.registry]:
            self.registry = Registry(models, self._bundled.measured_runs)
        return self.registry

    def _read(self, folder: Path) -> tuple[Stamp | None, Model | str]:
        stamp, known = stamp_of(folder), self._found.get(folder)
        if known and stamp is not None and known[0] == stamp:
            return known
        if any(model.id == folder.name for model in self._bundled.of(folder.parent.name)):
            return stamp, f"{folder}: a bundled model has this id; fit it under another"
        try:
            return stamp, load_model(folder)
        except ArtifactError as error:
            # The system may fail to read a sound file, as when it is short of handles.
            cause = error.__cause__
            may_pass = isinstance(cause, OSError) and not isinstance(cause, FileNotFoundError)
            return None if may_pass else stamp, str(error)


def load_registry(user_folder: Path | None = None, bundled: Path | None = None) -> Registry:
    """The bundled models and a user's. Raises `ArtifactError`, naming the file, at any fault."""
    return Shelf(user_folder, bundled).whole().registry


_DEFAULTS: dict[str | None, Shelf] = {}


def default_registry() -> Registry:
    """The bundled models, and those in the folder that HYDRORATE_ARTIFACTS names.

    They are read once, unless the process has its `default_shelf` look again.
    """
    return default_shelf(whole=True).registry


def default_shelf(*, whole: bool = False) -> Shelf:
    """The process's first call decides whether a user's damaged model is an error."""
    named = os.environ.get("HYDRORATE_ARTIFACTS")
    if named not in _DEFAULTS:
        shelf = Shelf(Path(named) if named else None)
        _DEFAULTS[named] = shelf.whole() if whole else shelf
    return _DEFAULTS[named]


def _load_bundled(folder: Path) -> Registry:
    with _blaming(folder / INDEX_FILE):
        index = read_record((folder / INDEX_FILE).read_bytes(), Index)
    with _blaming(folder / RUNS_FILE):
        runs = _read_verified(folder / RUNS_FILE, index.measured_runs)
    models = [load_model(folder / place, digest) for place, digest in index.models.items()]
    return Registry(models, runs)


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
