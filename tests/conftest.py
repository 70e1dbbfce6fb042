import os
import shutil

import httpx
import pytest
from hypothesis import settings
from hypothesis.internal.conjecture import providers

from support import running_server

# Without this, scikit-learn skips one of its estimator checks.
os.environ["SCIPY_ARRAY_API"] = "1"

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")
# Hypothesis also draws the literals in whichever of our modules are loaded, so its examples would
# depend on the tests that ran before. It has no setting for this.
providers.is_local_module_file = lambda _: False


@pytest.fixture(scope="session", autouse=True)
def _no_outside_settings():
    for name in [name for name in os.environ if name.startswith("HYDRORATE_")]:
        del os.environ[name]


@pytest.fixture(scope="session")
def server():
    with running_server() as running:
        yield running


@pytest.fixture(scope="session")
def client(server):
    with httpx.Client(base_url=server.url, timeout=60, trust_env=False) as connected:
        yield connected


def _program(purpose, *names):
    search = os.pathsep.join([os.environ["PATH"], "/usr/sbin"])
    for name in names:
        if path := shutil.which(name, path=search):
            return path
    return pytest.skip(f"{names[0]} is not installed, so {purpose} cannot be tested")


@pytest.fixture(scope="session")
def gdal():
    return _program("GIS round trips", "ogr2ogr")


@pytest.fixture(scope="session")
def libreoffice():
    return _program("sorting a workbook", "soffice")


@pytest.fixture(scope="session")
def nginx():
    return _program("the proxy's configuration", "nginx")


@pytest.fixture(scope="session")
def chromium():
    """The headless shell builds no window for each test, which saves a second of CPU time."""
    names = "chromium-headless-shell", "chromium", "chromium-browser", "google-chrome"
    return _program("the pages", *names)


@pytest.fixture(scope="session")
def firefox():
    return _program("the calculator in a second browser", "firefox-esr", "firefox")


@pytest.fixture(scope="session")
def curl():
    return _program("the manual's shell examples", "curl")


@pytest.fixture(scope="session")
def qgis_process():
    return _program("the QGIS plugin", "qgis_process.bin")


def pytest_sessionfinish(session):
    outcomes = session.config.pluginmanager.get_plugin("terminalreporter").stats
    if os.environ.get("CI") and outcomes.get("skipped"):
        print("\nCI allows no skipped test")
        session.exitstatus = pytest.ExitCode.TESTS_FAILED
