"""What docs/artifacts.md tells other programs, against every saved model and the engine."""

import doctest
import json
import re

import pytest
from jsonschema import Draft202012Validator

from hydrorate import curb_inlet, radial_gate
from support import ROOT

SCHEMA = json.loads((ROOT / "docs/artifact.schema.json").read_text("utf-8"))
MANIFEST = Draft202012Validator(SCHEMA)
FORMULA = Draft202012Validator(SCHEMA | {"$ref": "#/$defs/Formula"})


def test_the_schema_takes_the_files_of_every_format_and_no_stray_field():
    formats = set()
    for root in (ROOT / "artifacts", *(ROOT / "tests/training/fixtures").glob("format-*")):
        for path in root.glob("*/*/*.json"):
            content = json.loads(path.read_text("utf-8"))
            validator = MANIFEST if path.name == "manifest.json" else FORMULA
            validator.validate(content)
            assert not validator.is_valid(content | {"stray": 1})
            formats.add(content.get("format_version"))
    assert formats == {None, 1, 2, 3}


@pytest.fixture
def page(monkeypatch):
    """The names that the page's examples define."""
    monkeypatch.chdir(ROOT)
    text = (ROOT / "docs/artifacts.md").read_text("utf-8")
    code = "\n".join(re.findall(r"^```pycon\n(.*?)^```", text, re.M | re.S))
    assert "hydrorate" not in code
    names = {}
    for example in doctest.DocTestParser().get_examples(code):
        exec(example.source, names)
    return names


@pytest.mark.parametrize("flow", [0.01, 0.04, 0.4])  # before, within and past the handover
@pytest.mark.parametrize("manning_n", [0.01, 0.013])
def test_the_curb_gp_example_gives_our_answers(page, flow, manning_n):
    case = page["road"] | {"flow": flow, "manning_n": manning_n}
    ours = curb_inlet.length(**case, extrapolate=True)
    expected = [ours.length, ours.length_lo, ours.length_hi]
    assert page["gp_length"](case)[1:] == pytest.approx(expected, rel=1e-9)


def test_the_page_shows_our_answers_for_the_other_examples():
    gate = {"b_y0": 2.0, "w_y0": 0.3, "r_y0": 1.97, "h_y0": 1.3, "yt_y0": 0.8}
    road = {"longitudinal_slope": 0.01, "cross_slope": 0.04, "manning_n": 0.013, "depth": 0.04}
    ours = [radial_gate.cd(**gate, model=name).cd for name in ("gp", "mars")]
    ours.append(curb_inlet.length(**road, model="anfis").length)
    shown = re.findall(r"^\d\.\d+$", (ROOT / "docs/artifacts.md").read_text("utf-8"), re.M)
    assert list(map(float, shown)) == pytest.approx(ours, abs=1e-9)
