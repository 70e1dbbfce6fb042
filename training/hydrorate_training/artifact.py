"""A model on its way to disk: its files, its manifest, and an atomic write of both."""

import shutil
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

import msgspec

from hydrorate.errors import HydrorateError
from hydrorate.models.formulas import Formula, GatePhysics
from hydrorate.models.manifest import MANIFEST_FILE, Errors, Interval, Manifest, Part, Range
from hydrorate.models.model import Model
from hydrorate.models.records import Record, checked
from hydrorate.models.registry import digest_of, load_model
from hydrorate.scratch import folder_beside


@dataclass(frozen=True)
class PartDraft:
    """A part before it has a file. `content` is a formula, or the bytes of an ONNX graph."""

    content: Formula | bytes
    inputs: tuple[str, ...]
    ranges: Mapping[str, Range]
    errors: tuple[Errors, ...] = ()
    interval: Interval | None = None
    handover: Range | None = None

    @property
    def format_version(self) -> Literal[1, 2, 3]:
        """The earliest that holds it, so that earlier releases open what they can."""
        if isinstance(self.content, GatePhysics) and (site := self.content.site):
            return 3 if self.content.drift or site.dimensions or site.trend else 2
        return 2 if self.interval and self.interval.scale == "relative" else 1


@dataclass(frozen=True)
class Artifact:
    manifest: Manifest
    files: Mapping[str, bytes]

    @property
    def place(self) -> str:
        return f"{self.manifest.structure}/{self.manifest.id}"

    def write(self, root: Path, *, overwrite: bool = False) -> Model:
        """Put the artifact in ROOT/STRUCTURE/ID, whole or not at all, once it is seen to load."""
        target = root / self.place
        if target.exists() and not overwrite:
            raise HydrorateError(f"{target} exists; choose another name, or pass --overwrite")
        target.parent.mkdir(parents=True, exist_ok=True)
        with folder_beside(target) as scratch:
            staged = Path(scratch, self.place)
            staged.mkdir(parents=True)
            for name, content in {**self.files, MANIFEST_FILE: json_of(self.manifest)}.items():
                (staged / name).write_bytes(content)
            model = load_model(staged)
            replaced = Path(scratch, "replaced")
            try:
                if target.exists():
                    target.rename(replaced)
                staged.rename(target)
            finally:
                if replaced.exists() and not target.exists():
                    shutil.move(replaced, target)
        return model


def assemble(parts: Mapping[str, PartDraft], **card: Any) -> Artifact:
    """Name and checksum each part's file. `card` holds the manifest's other fields."""
    files, described = {}, {}
    for name, draft in parts.items():
        content = draft.content
        file = f"{name}.onnx" if isinstance(content, bytes) else f"{name}.json"
        files[file] = content if isinstance(content, bytes) else json_of(content)
        described[name] = Part(
            file=file,
            sha256=digest_of(files[file]),
            inputs=draft.inputs,
            ranges=dict(draft.ranges),
            errors=draft.errors,
            interval=draft.interval,
            handover=draft.handover,
        )
    version = max(draft.format_version for draft in parts.values())
    return Artifact(checked(Manifest(format_version=version, parts=described, **card)), files)


def json_of(record: Record) -> bytes:
    plain = _without_nulls(msgspec.to_builtins(checked(record)))
    return msgspec.json.format(msgspec.json.encode(plain)) + b"\n"


def _without_nulls(plain: Any) -> Any:
    """A release from before a field was added refuses it, even as null."""
    if not isinstance(plain, dict):
        return plain
    return {name: _without_nulls(value) for name, value in plain.items() if value is not None}
