"""`hydrorate.run`."""

from collections.abc import Mapping
from os import PathLike
from pathlib import Path
from typing import Any

from hydrorate.models.registry import default_registry
from hydrorate.project import open_project
from hydrorate.python.values import as_json, value_of
from hydrorate.running.answering import as_bytes


def run(project: str | PathLike[str] | Mapping[str, Any], format: str | None = None) -> Any:
    """Answer a project, given as its path or as a dict, as its calculation would.

    With `format`, the answer is that file's bytes. A dict's files are in the working folder.
    """
    if isinstance(project, Mapping):
        content, folder = as_json(dict(project)), Path()
    else:
        content, folder = Path(project).read_bytes(), Path(project).parent
    request = open_project(content, default_registry(), folder, format=format)
    return as_bytes(request, default_registry()) if format else value_of(request)
