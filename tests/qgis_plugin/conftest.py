"""One QGIS process for all these tests, with the plugin unpacked from its zip.

It is Debian's, unless QGIS_CONDA names a conda environment that has one.
"""

import json
import os
import shutil
import subprocess
import sys
from functools import partial
from pathlib import Path
from zipfile import ZipFile

import pytest

from support import ROOT


class Qgis:
    """Its methods are the functions of `driver.py`."""

    def __init__(self, process):
        self._process = process

    def __getattr__(self, name):
        return partial(self._call, name)

    def _call(self, name, *arguments, **options):
        print(json.dumps([name, arguments, options]), file=self._process.stdin, flush=True)
        reply = json.loads(self._process.stdout.readline() or '{"failure": "QGIS ended"}')
        assert "value" in reply, reply["failure"]
        return reply["value"]

    def answer(self, name, parameters, **options):
        made = self.run(name, parameters, **options)
        assert made["done"], made["log"]
        return made

    def refusal(self, name, parameters, **options):
        made = self.run(name, parameters, **options)
        assert not made["done"]
        assert "Traceback" not in made["log"]
        return made["log"]


@pytest.fixture(scope="package")
def commands(request):
    """What starts QGIS's Python, and what starts qgis_process."""
    if prefix := os.environ.get("QGIS_CONDA"):
        prefix, micromamba = Path(prefix).resolve(), shutil.which("micromamba")
        assert micromamba, "QGIS_CONDA needs micromamba"
        activated = [micromamba, "run", "--prefix", prefix]
        return {name: [*activated, prefix / "bin" / name] for name in ("python3", "qgis_process")}
    program = Path(request.getfixturevalue("qgis_process"))
    return {"python3": [program.with_name("python3")], "qgis_process": [program]}


@pytest.fixture(scope="package")
def qgis_variables(tmp_path_factory):
    home = tmp_path_factory.mktemp("qgis")
    subprocess.run([sys.executable, "-m", "tools.qgis_zip", home / "it.zip"], cwd=ROOT, check=True)
    with ZipFile(home / "it.zip") as archive:
        archive.extractall(home / "plugins")
    # QGIS starts without the tools if their listing is late, as on a busy machine it may be.
    with (home / "plugins/hydrorate_qgis/service.py").open("a") as source:
        source.write("_LISTING_MILLISECONDS *= 20\n")
    return {
        "HOME": str(home),
        "PATH": os.defpath,
        "LANG": "C.UTF-8",
        "PROFILE": str(home / "driven"),
        "QGIS_PLUGINPATH": str(home / "plugins"),
        "QT_QPA_PLATFORM": "offscreen",
    }


@pytest.fixture(scope="package")
def qgis(commands, qgis_variables, server):
    command = [*commands["python3"], Path(__file__).with_name("driver.py")]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen(command, env=qgis_variables, **pipes) as process:
        driven = Qgis(process)
        driven.start(server.url)
        yield driven
