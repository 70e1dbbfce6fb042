"""Output that takes its folder's rights, and replaces a file whole or not at all."""

import errno
import os
import sys
from pathlib import Path

import pytest

import hydrorate
from hydrorate.cli.commands import parse
from hydrorate.cli.files import staged
from hydrorate_training.bundled import gate_printed

POINTS = """{"type": "FeatureCollection", "features": [{"type": "Feature",
"geometry": {"type": "Point", "coordinates": [-97.74, 30.27]},
"properties": {"SL": 0.01, "Sx": 0.04, "flow": 0.005}}]}"""


@pytest.fixture
def modes(tmp_path, monkeypatch):
    """Of each folder made under `tmp_path`. On Windows, 0o700 gives an owner-only ACL."""
    asked, mkdir = [], os.mkdir

    def noting(path, mode=0o777):
        mkdir(path, mode)
        if Path(path).is_relative_to(tmp_path):
            asked.append(mode)

    monkeypatch.setattr(os, "mkdir", noting)
    return asked


@pytest.mark.parametrize("name", ["out.geojson", "out.shp", "out.gpkg"])
def test_no_answer_or_project_comes_from_an_owner_only_folder(tmp_path, modes, name):
    source, out, project = (tmp_path / it for it in ("in.geojson", name, "saved.json"))
    source.write_text(POINTS)
    command = parse(["curb-inlet", "length", *map(str, (source, "-o", out, "--save", project))])
    assert command.run(command) == 0
    assert set(modes) == {0o777}
    assert {out, project} <= set(tmp_path.iterdir())
    assert all(it.is_file() for it in tmp_path.iterdir())


def test_no_model_comes_from_an_owner_only_folder(tmp_path, modes):
    next(iter(gate_printed.artifacts())).write(tmp_path)
    assert set(modes) == {0o777}


@pytest.mark.parametrize(("mode", "is_private"), [(0o600, True), (0o644, False)])
def test_what_replaces_a_private_file_is_private_meanwhile(tmp_path, mode, is_private):
    (out := tmp_path / "out.csv").touch()
    out.chmod(mode)
    (usual := tmp_path / "usual").mkdir()
    with staged(out) as path:
        path.touch()
        assert path.parent.stat().st_mode & 0o77 == (
            0 if is_private else usual.stat().st_mode & 0o77
        )


def contents(folder):
    return {it.name: it.read_text() for it in folder.iterdir()}


def replace_shapefile(folder):
    for suffix in ("shp", "dbf", "prj"):
        (folder / f"out.{suffix}").write_text("old")
    with staged(folder / "out.shp") as path:
        for suffix in (".shp", ".dbf", ".shx"):
            path.with_suffix(suffix).write_text("new")


def test_a_shapefile_keeps_no_old_part(tmp_path):
    replace_shapefile(tmp_path)
    assert contents(tmp_path) == dict.fromkeys(("out.shp", "out.dbf", "out.shx"), "new")


@pytest.mark.parametrize("name", ["out.shp", "out.dbf", "out.prj"])
def test_a_shapefile_with_a_part_held_open_is_left_whole(tmp_path, monkeypatch, name):
    replace = Path.replace

    def as_on_windows(source, target):
        if tmp_path / name in (source, target):
            raise PermissionError("in use by another process")
        return replace(source, target)

    monkeypatch.setattr(Path, "replace", as_on_windows)
    with pytest.raises(PermissionError):
        replace_shapefile(tmp_path)
    assert contents(tmp_path) == dict.fromkeys(("out.shp", "out.dbf", "out.prj"), "old")


@pytest.mark.skipif(sys.platform != "linux", reason="needs Linux's names for streams")
@pytest.mark.parametrize("name", ["/dev/stdout", "/dev/stderr", "/dev/fd/1", "/proc/self/fd/2"])
def test_a_stream_that_goes_to_a_file_keeps_what_else_it_holds(tmp_path, name):
    stream = 1 if name.endswith(("out", "1")) else 2
    usual = os.dup(stream)
    with (tmp_path / "log").open("wb") as log:
        os.dup2(log.fileno(), stream)
        try:
            os.write(stream, b"before ")
            with staged(Path(name)) as path:
                path.write_text("answer")
            os.write(stream, b" after")
        finally:
            os.dup2(usual, stream)
            os.close(usual)
    assert contents(tmp_path) == {"log": "before answer after"}


def test_a_read_only_folder_is_named_as_the_cause(tmp_path, monkeypatch):
    def refuse(path, mode):  # A folder's mode would not stop root.
        raise PermissionError(errno.EACCES, "Permission denied", str(path))

    monkeypatch.setattr(os, "mkdir", refuse)
    with pytest.raises(PermissionError) as raised, staged(tmp_path / "out.csv"):
        pass
    assert raised.value.filename == str(tmp_path)


@pytest.mark.skipif(os.name == "nt", reason="needs links")
def test_links_stay_links_and_the_project_opens_by_either_name(tmp_path):
    (source := tmp_path / "in.geojson").write_text(POINTS)
    (far := tmp_path / "far").mkdir()
    for name in ("out.csv", "saved.json"):
        (far / name).touch()
        (tmp_path / name).symlink_to(far / name)
    flags = [source, "-o", tmp_path / "out.csv", "--save", tmp_path / "saved.json"]
    command = parse(["curb-inlet", "length", *map(str, flags)])
    assert command.run(command) == 0
    assert contents(far).keys() == {"out.csv", "saved.json"}
    for folder in (tmp_path, far):
        assert hydrorate.run(folder / "saved.json", "csv") == (far / "out.csv").read_bytes()
