import shutil

import pytest

from hydrorate.errors import ArtifactError
from hydrorate.models import registry
from hydrorate.models.registry import Shelf, load_registry
from support import ROOT, run_cli

SAVED = ROOT / "tests/training/fixtures/format-1/curb-inlet"


@pytest.fixture
def root(tmp_path):
    for name in ("old-gp", "old-lr"):
        shutil.copytree(SAVED / name, tmp_path / "models/curb-inlet" / name)
    return tmp_path / "models"


def own(shelf):
    return [model.id for model in shelf.look() if model.id.startswith("old-")]


def test_only_what_changed_is_loaded_again(root):
    shelf = Shelf(root)
    first = shelf.registry
    (root / "curb-inlet/old-lr/notes.txt").write_text("no part of the model")
    assert shelf.look() is first
    shutil.rmtree(root / "curb-inlet/old-lr")
    assert own(shelf) == ["old-gp"]
    assert shelf.registry.get("curb-inlet", "old-gp") is first.get("curb-inlet", "old-gp")
    assert first.get("curb-inlet", "old-lr")


@pytest.mark.parametrize("kept", [None, 0, 0.5])
def test_any_file_half_written_leaves_out_its_model_alone(root, kept):
    shelf = Shelf(root)
    for path in sorted((root / "curb-inlet/old-gp").iterdir()):
        whole = path.read_bytes()
        path.unlink()
        if kept is not None:
            path.write_bytes(whole[: int(len(whole) * kept)])
        assert own(shelf) == ["old-lr"]
        (fault,) = shelf.faults
        assert fault.startswith(f"{path}: ")
        path.write_bytes(whole)
        assert (own(shelf), shelf.faults) == (["old-gp", "old-lr"], [])


@pytest.mark.parametrize(
    ("place", "words"),
    [
        ("curb-inlet/gp", "a bundled model has this id"),
        ("curb-inlet/other", "belongs in a folder named"),
        ("old-lr", "must name the folder that holds"),
    ],
)
def test_a_misplaced_model_is_a_fault_unless_it_is_a_draft(root, place, words):
    shutil.copytree(SAVED / "old-lr", draft := (root / place).with_name(".draft"))
    shelf = Shelf(root)
    assert shelf.faults == []
    draft.rename(root / place)
    assert own(shelf) == ["old-gp", "old-lr"]
    (fault,) = shelf.faults
    assert words in fault
    with pytest.raises(ArtifactError, match=words):
        load_registry(root)


def test_the_folder_may_go_and_come_back(root):
    shelf = Shelf(root)
    away = root.rename(root.with_name("away"))
    assert own(shelf) == []
    assert "does not exist" in shelf.faults[0]
    away.rename(root)
    assert own(shelf) == ["old-gp", "old-lr"]


def test_a_reading_that_the_system_failed_is_tried_again(root, monkeypatch):
    shelf = Shelf(root)
    shutil.copytree(SAVED / "old-li", root / "curb-inlet/old-li")

    def short_of_handles(*_):
        raise OSError(24, "Too many open files")

    with monkeypatch.context() as patch:
        patch.setattr(registry, "_read_verified", short_of_handles)
        assert "old-li" not in own(shelf)
    assert "old-li" in own(shelf)


def test_the_command_line_stops_at_a_damaged_model(root, monkeypatch):
    (path := root / "curb-inlet/old-lr/manifest.json").write_text("{")
    monkeypatch.setenv("HYDRORATE_ARTIFACTS", str(root))
    done = run_cli("models")
    assert done.returncode == 2
    assert str(path) in done.stderr.decode()


@pytest.mark.parametrize("place", ["curb-inlet/loop", "radial-gate"])
def test_a_link_that_cannot_be_followed_hides_no_other_model(root, place):
    (link := root / place).symlink_to(link.name)
    shelf = Shelf(root)
    assert own(shelf) == ["old-gp", "old-lr"]
    (fault,) = shelf.faults
    assert fault.startswith(str(link))
