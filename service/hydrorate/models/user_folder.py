"""What a user's folder of models holds, and whether that has changed. It may change meanwhile."""

import os
from pathlib import Path
from typing import get_args

from hydrorate.errors import ArtifactError
from hydrorate.models.manifest import MANIFEST_FILE, Structure

Stamp = frozenset[tuple[str, int, int, int, int]]


def require_folder(root: Path) -> None:
    if not root.is_dir():
        raise ArtifactError(f"{root}: HYDRORATE_ARTIFACTS names a folder that does not exist")


def model_folders(root: Path) -> tuple[list[Path], list[str]]:
    """Each STRUCTURE/ID, and what is wrong with the rest. A name with a dot first is a draft."""
    try:
        require_folder(root)
        kinds = _folders_in(root)
    except ArtifactError as error:
        return [], [str(error)]
    except OSError as error:
        return [], [f"{error.filename}: {error.strerror}"]
    folders, faults = [], []
    for place in (root / structure for structure in get_args(Structure)):
        try:
            folders += _folders_in(place) if place in kinds else []
        except OSError as error:
            faults.append(f"{place}: {error.strerror}")
    return folders, faults + [
        f"{stray}: HYDRORATE_ARTIFACTS must name the folder that holds radial-gate/ID/ or "
        "curb-inlet/ID/, which is the one given to `hydrorate-train fit --out`"
        for place in (root, *kinds)
        if os.access(stray := place / MANIFEST_FILE, os.F_OK)
    ]


def stamp_of(folder: Path) -> Stamp | None:
    """Differs once a file in it is written, renamed or given other rights. None if unreadable."""
    try:
        with os.scandir(folder) as entries:
            return frozenset(
                (entry.name, it.st_ino, it.st_size, it.st_mtime_ns, it.st_ctime_ns)
                for entry in entries
                if entry.is_file() and (it := entry.stat())
            )
    except OSError:
        return None


def _folders_in(folder: Path) -> list[Path]:
    with os.scandir(folder) as entries:
        names = [it.name for it in entries if not it.name.startswith(".") and _may_be_folder(it)]
    return [folder / name for name in sorted(names)]


def _may_be_folder(entry: os.DirEntry[str]) -> bool:
    try:
        return entry.is_dir()
    except OSError:  # A link that cannot be followed is a fault of its own, and hides no other.
        return True
