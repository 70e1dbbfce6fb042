import subprocess
import sys
from typing import get_args

import pytest

from hydrorate.models.registry import load_registry
from hydrorate_training.fitting.choices import Kernel
from hydrorate_training.learners.gp_kernels import KernelName


def test_without_the_extra_one_line_says_how_to_install_it():
    script = (
        "import sys; sys.modules.update(dict.fromkeys(['sklearn', 'scipy', 'matplotlib']))\n"
        "from hydrorate_training.cli import main; sys.exit(main(['report']))"
    )
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert (done.returncode, done.stderr.count("\n")) == (2, 1)
    assert "pip install '.[train]'" in done.stderr


def test_build_writes_a_folder_that_loads(command, tmp_path):
    assert command("build", "--out", tmp_path).code == 0
    built = load_registry(bundled=tmp_path)
    assert [model.id for model in built] == [model.id for model in load_registry()]


def test_every_kernel_is_offered():
    assert get_args(Kernel) == get_args(KernelName)


@pytest.mark.parametrize(
    ("flags", "words"),
    [
        (["--name", "hec22"], "belongs to a bundled model"),
        (["--name", "physics"], "belongs to a bundled model"),
        (["--name", "../up"], "lower-case letters"),
        (["--name", "Mine"], "lower-case letters"),
        (["--learner", "svm"], "invalid choice"),
        (["--kernel", "rbf"], "only for --learner gp"),
        (["--regime", "free"], "only for gates"),
        (["--columns", "flow:Q10"], "the columns found are"),
    ],
)
def test_a_mistaken_flag_gets_one_line(fit, curb_runs, flags, words):
    fitted = fit(curb_runs, "lr", *flags)
    assert (fitted.code, fitted.err.count("\n")) == (2, 1)
    assert words in fitted.err


@pytest.mark.parametrize("content", [None, b"", b"\x00\x01\x02\xff" * 50, b"{"])
def test_an_unreadable_file_gets_one_line_and_no_page(command, tmp_path, content):
    if content is not None:
        (tmp_path / "rows.csv").write_bytes(content)
    done = command("report", tmp_path / "rows.csv", "--out", tmp_path / "page.html")
    assert (done.code, done.err.count("\n")) == (2, 1)
    assert {path.name for path in tmp_path.iterdir()} <= {"rows.csv"}


def test_a_file_is_read_in_the_encoding_that_is_named(command, curb_runs, tmp_path):
    text = curb_runs.rename({"cross_slope": "Уклон"}).write_csv()
    (file := tmp_path / "runs.csv").write_bytes(text.encode("koi8-r"))
    flags = ["--learner", "lr", "--name", "mine", "--out", tmp_path / "models"]
    arguments = ["fit", "curb-inlet", file, *flags, "--columns", "cross_slope:Уклон"]
    assert command(*arguments, "--encoding", "cp1251").code == 2
    assert command(*arguments, "--encoding", "koi8-r").code == 0


def test_a_model_is_replaced_only_when_asked(fit, curb_runs):
    folder = fit(curb_runs, "lr").folder

    def title():
        return load_registry(folder).get("curb-inlet", "mine").manifest.title

    assert "--overwrite" in fit(curb_runs, "nlr", "--out", folder).err
    assert title().startswith("lr")
    assert fit(curb_runs, "nlr", "--out", folder, "--overwrite").code == 0
    assert title().startswith("nlr")
