import itertools
import json
from dataclasses import dataclass
from pathlib import Path

import pytest

from hydrorate.catalog import declared_at
from hydrorate.errors import Refused
from hydrorate.models.registry import default_registry
from hydrorate.running import answering
from hydrorate.running.answering import Summary
from hydrorate.running.request import Request
from hydrorate.tables.request import Limits


@dataclass
class Answered:
    summary: Summary
    path: Path

    @property
    def content(self):
        return self.path.read_bytes()

    @property
    def json(self):
        return json.loads(self.content)

    def column(self, name):
        return [row[name] for row in self.json]


@pytest.fixture(scope="session")
def answer(tmp_path_factory):
    """Answer text, bytes or a file with model=hec22. Like an upload, the files have no suffix."""
    folder, numbers = tmp_path_factory.mktemp("tables"), itertools.count()

    def run(content, to=None, *, path="/curb-inlet/length", units=None, suffix="", **request):
        limits = request.pop("limits", Limits())
        given = {"model": "hec22" if "curb" in path else None, "units": units, "format": to}
        given |= request.pop("constants", {}) | request
        source = content
        if not isinstance(content, Path):
            source = folder / f"in{next(numbers)}"
            source.write_bytes(content.encode() if isinstance(content, str) else content)
        target = folder / f"out{next(numbers)}{suffix}"
        given = {name: value for name, value in given.items() if value is not None}
        whole = Request(declared_at(path), given, source, limits=limits)
        return Answered(answering.answer(whole, target, default_registry()), target)

    return run


@pytest.fixture(scope="session")
def asked(answer):
    """The refusal of a table, with the rows that each of its ways on gives as `answers`."""

    def run(content, **request):
        with pytest.raises(Refused) as raised:
            answer(content, "json", **request)
        refusal = raised.value
        refusal.answers = [answer(content, "json", **request | way).json for way in refusal.ways_on]
        return refusal

    return run


@pytest.fixture(scope="session")
def hec22():
    """HEC-22's length for full capture in metres, by hand, to the rounding of its constant."""

    def length(grade=0.01, cross_slope=0.04, flow=0.01, n=0.013):
        exact = 0.817 * flow**0.42 * grade**0.3 * (n * cross_slope) ** -0.6
        return pytest.approx(exact, rel=1e-3)

    return length
