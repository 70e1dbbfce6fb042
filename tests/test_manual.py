"""The manual's examples, run as written. It rounds numbers, and `...` stands for any text."""

import doctest
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from hydrorate.settings import Settings
from support import ROOT

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
NUMBER = re.compile(r"(-?\d+\.\d+(?:e-?\d+)?)")


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text("utf-8"), re.M | re.S)


def agrees(shown, actual):
    pieces = NUMBER.split(shown.strip())
    pattern = r"(-?\d[\d.e-]*)".join(
        re.escape(text).replace(r"\.\.\.", ".*") for text in pieces[::2]
    )
    found = re.fullmatch(pattern, actual.strip(), re.S)
    return bool(found) and all(
        abs(float(printed) - float(value)) <= 0.51 * 10 ** -len(printed.partition(".")[2])
        for printed, value in zip(pieces[1::2], found.groups(), strict=True)
    )


def test_agreement_is_to_the_digits_shown():
    assert agrees('{"length":2.21,...}', '{"length":2.2149,"status":"ok"}')
    assert not agrees('{"length":2.21,...}', '{"length":2.2161,"status":"ok"}')
    assert not agrees("rows: 1 ok", "rows: 2 ok")


@pytest.fixture
def examples(tmp_path, monkeypatch):
    shutil.copytree(ROOT / "docs/examples", tmp_path, dirs_exist_ok=True)
    shutil.copy(ROOT / "service/hydrorate/inlets/swmm/example.inp", tmp_path / "street.inp")
    for name in ("training", "artifacts", "docs"):
        (tmp_path / name).symlink_to(ROOT / name)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PATH", str(Path(sys.executable).parent), prepend=os.pathsep)
    monkeypatch.setenv("no_proxy", "127.0.0.1")


@pytest.mark.parametrize("page", [p for p in PAGES if blocks(p, "console")], ids=lambda p: p.name)
def test_shell_examples(page, examples, server, curl):
    for step in re.split(r"^\$ ", "".join(blocks(page, "console")), flags=re.M)[1:]:
        command, _, shown = step.replace("\\\n", "").partition("\n")
        command = command.replace("http://127.0.0.1:8000", server.url)
        done = subprocess.run(["bash", "-c", command], input="", capture_output=True, text=True)
        assert agrees(shown, done.stdout + done.stderr), f"{command}\n{done.stdout}{done.stderr}"


class Rounding(doctest.OutputChecker):
    def check_output(self, want, got, optionflags):
        return agrees(want, got)


@pytest.mark.parametrize("page", [p for p in PAGES if blocks(p, "pycon")], ids=lambda p: p.name)
def test_python_examples(page, examples):
    session = doctest.DocTestParser().get_doctest("\n".join(blocks(page, "pycon")), {}, "", "", 0)
    assert doctest.DocTestRunner(Rounding(), verbose=False).run(session).failed == 0


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        target = page.parent / path if path else page
        assert target.exists(), path
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text("utf-8"), re.M)
            assert anchor in [re.sub(r"[^\w -]", "", h).lower().replace(" ", "-") for h in headings]


def test_every_setting_is_listed_with_its_default():
    page = (ROOT / "docs/deployment.md").read_text("utf-8")
    listed = dict(re.findall(r"^\| `HYDRORATE_(\w+)` \| `?([^`|]*?)`? ?\|", page, re.M))
    del listed["ARTIFACTS"]
    values = {name.lower(): default for name, default in listed.items()}
    assert values.keys() == Settings.model_fields.keys()
    assert Settings(**values) == Settings()
