"""Input that may be a pipe, and output that appears whole or not at all."""

import errno
import os
import shutil
import stat
import sys
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from hydrorate.errors import HydrorateError
from hydrorate.scratch import folder_beside
from hydrorate.tables.request import FORMATS

_SHAPEFILE_PARTS = (".shp", ".shx", ".dbf", ".prj", ".cpg", ".qix", ".sbn", ".sbx")


@contextmanager
def readable(name: str) -> Iterator[Path]:
    """The named file, or a copy on disk of standard input (`-`) or of a pipe."""
    if name != "-" and Path(name).is_file():
        yield Path(name)
        return
    with tempfile.TemporaryDirectory(prefix="hydrorate-") as scratch:
        copy = Path(scratch, "input")
        with (
            sys.stdin.buffer if name == "-" else Path(name).open("rb") as pipe,
            copy.open("wb") as spool,
        ):
            shutil.copyfileobj(pipe, spool)
        yield copy


def format_for(output: Path | None) -> str | None:
    if output is None or not output.suffix:
        return None
    for name, file_format in FORMATS.items():
        if output.suffix.lower() in file_format.suffixes:
            return name
    raise HydrorateError(f"{output}: no format ends in {output.suffix}; name one with --format")


@contextmanager
def staged(output: Path | None, *inputs: Path) -> Iterator[Path]:
    """A path to write to. Once that succeeds it becomes `output`, or goes to standard output."""
    if output is None or _descriptor(output) or (output.exists() and not output.is_file()):
        with tempfile.TemporaryDirectory(prefix="hydrorate-") as scratch:
            yield (path := Path(scratch, output.name if output else "answer"))
            _stream(path, output)
        return
    output = output.resolve()
    _check_replaceable(output, inputs)
    with folder_beside(output) as scratch:
        if output.exists() and not output.stat().st_mode & stat.S_IROTH:
            # What replaces a private file is private while it is written, too.
            scratch.chmod(scratch.stat().st_mode & ~(stat.S_IRWXG | stat.S_IRWXO))
        yield (path := scratch / output.name)
        if output.exists():
            shutil.copymode(output, path)
        _put_in_place(path, output)


def _descriptor(output: Path) -> int | None:
    """Of a stream that we were given. The file behind it, such as a log, is not ours to replace."""
    if output.parent in (Path("/dev/fd"), Path("/proc/self/fd")) and output.name.isdecimal():
        return int(output.name)
    return {Path("/dev/stdout"): 1, Path("/dev/stderr"): 2}.get(output)


def _put_in_place(path: Path, output: Path) -> None:
    """With all of a shapefile's parts, or none: Windows cannot replace a file that is open."""
    new_parts = [file for file in path.parent.iterdir() if file != path]
    # Every old part goes, since its projection or index would misdescribe the new shapes.
    old_parts = [it for it in _files_of(output) if not (output.exists() and it.samefile(output))]
    with ExitStack() as undo:
        for old in old_parts:
            if old.exists():  # Where case is ignored, each is listed twice.
                aside = old.replace(path.with_name(f"old-{old.name}"))
                undo.callback(aside.replace, old)
        for new in new_parts:
            undo.callback(new.replace(output.with_name(new.name)).unlink)
        path.replace(output)
        undo.pop_all()


def _files_of(path: Path) -> list[Path]:
    """Those that exist. A shapefile is several, which GIS programs find in either letter case."""
    suffixes = _SHAPEFILE_PARTS if path.suffix.lower() == ".shp" else ()
    parts = [path.with_suffix(it) for suffix in suffixes for it in (suffix, suffix.upper())]
    return [file for file in (path, *parts) if file.exists()]


def check_is_no_input(output: Path, inputs: Iterable[Path]) -> None:
    parts = [file for source in inputs for file in _files_of(source)]
    for old in _files_of(output):
        if any(map(old.samefile, parts)):
            raise HydrorateError(f"{old} is the input; write the answer to another file")


def _check_replaceable(output: Path, inputs: Iterable[Path]) -> None:
    if not output.parent.is_dir():
        raise FileNotFoundError(errno.ENOENT, os.strerror(errno.ENOENT), str(output.parent))
    check_is_no_input(output, inputs)
    for old in _files_of(output):
        # Renaming over a file needs no right to write it, and root has that right anyway.
        if not (os.access(old, os.W_OK) and old.stat().st_mode & 0o222):
            raise HydrorateError(f"{old} is read-only; write the answer to another file")
    if output.suffix.lower() == ".gpkg" and output.exists():
        raise HydrorateError(f"{output} exists, and its layers would be lost; choose a new name")


def _stream(path: Path, output: Path | None) -> None:
    if [file.name for file in path.parent.iterdir()] != [path.name]:
        raise HydrorateError("this format is several files; name the output with -o")
    with path.open("rb") as answer:
        if output is not None:
            sys.stdout.flush()
            given = _descriptor(output)
            with os.fdopen(os.dup(given), "wb") if given else output.open("wb") as stream:
                shutil.copyfileobj(answer, stream)
        elif sys.stdout.isatty() and b"\0" in answer.peek():
            raise HydrorateError("the answer is not text; name a file for it with -o")
        else:
            shutil.copyfileobj(answer, sys.stdout.buffer)
