import ast
import pickle

import pytest

from hydrorate import Refused, curb_inlet, radial_gate
from hydrorate.codes import CODES
from hydrorate.gates.checks import _TESTED_NAMES
from support import ROOT

LAB = {"longitudinal_slope": 0.01, "cross_slope": 0.04, "manning_n": 0.01}
GATE = {"width": 4, "radius": 4, "trunnion_height": 2.7, "upstream_depth": 3}


def takers(tree):
    """By name, the place of the code among the arguments of each function or class, or None."""
    for node in ast.walk(tree):
        if isinstance(node, ast.ClassDef):
            own = [it for it in node.body if getattr(it, "name", "") == "__init__"]
            fields = [it for it in node.body if isinstance(it, ast.AnnAssign)]
            names = [ast.unparse(it) for it in (own[0].args.args[1:] if own else fields)]
            if not own and "Refused" in map(ast.unparse, node.bases):
                names = ["message", "field", "code: str"]
        elif isinstance(node, ast.FunctionDef) and node.name != "__init__":
            names = [ast.unparse(it) for it in node.args.args if it.arg != "self"]
        else:
            continue
        yield node.name, names.index("code: str") if "code: str" in names else None


def spelt(node):
    """The texts that an expression can come to."""
    match node:
        case ast.Constant(str(text)):
            return {text}
        case ast.JoinedStr():
            return {ast.unparse(node)}
        case ast.IfExp(_, one, other):
            return spelt(one) | spelt(other)
        case ast.Call(ast.Attribute(attr="get"), [_, default]):
            return spelt(default)
        case ast.Dict(_, values):
            return set().union(*map(spelt, values))
    return set()


def codes_in(sources):
    """What is passed as a `code`, or is kept as `code`, as CODE or in a dict of _CODES."""
    trees = list(map(ast.parse, sources))
    anywhere = {name: at for tree in trees for name, at in takers(tree) if at is not None}
    found = set()
    for tree in trees:
        here = anywhere | dict(takers(tree))
        for node in ast.walk(tree):
            match node:
                case ast.Call(ast.Name(name) | ast.Attribute(attr=name) as called, args):
                    at = (here if isinstance(called, ast.Name) else anywhere).get(name)
                    if at is not None and at < len(args):
                        found |= spelt(args[at])
                case ast.keyword("code", value):
                    found |= spelt(value)
                case ast.Assign([ast.Name("code" | "CODE")], value):
                    found |= spelt(value)
                case ast.Assign([ast.Name(name)], ast.Dict() as value) if name.endswith("_CODES"):
                    found |= spelt(value)
    return found


def test_a_code_is_found_however_it_is_passed():
    source = """
def refuse(where, code: str): ...
class Busy: code = "a"
class Bad(Refused): ...
_CODES = {404: "b"}
refuse("no", "c" if x else "d"); cases.refuse(0, code="e"); Bad("no", "no", "f"); print(0, "no")
"""
    assert codes_in([source]) == set("abcdef")


def test_the_declared_codes_are_those_that_the_source_uses():
    paths = [*(ROOT / "service").rglob("*.py"), *(ROOT / "training").rglob("*.py")]
    used = codes_in(path.read_text("utf-8") for path in paths if path.name != "codes.py")
    used.remove("f'untested_{name}'")
    used |= {f"untested_{name}" for name in _TESTED_NAMES}
    assert sorted(code for codes in CODES.values() for code in codes) == sorted(used)


def refusal(function, **inputs):
    with pytest.raises(Refused) as raised:
        function(**inputs)
    return raised.value


def test_each_way_on_gets_past_its_refusal_and_its_bounds_are_accepted():
    case = {**LAB, "flow": 2, "units": "us"}
    refused = pickle.loads(pickle.dumps(refusal(curb_inlet.length, **case)))
    assert (refused.code, refused.field, len(refused.ways_on)) == ("out_of_range", "flow", 2)
    assert refused.bounds == pytest.approx((0.000057 / 0.3048**3, 0.045449 / 0.3048**3))
    for change in (*refused.ways_on, *({"flow": bound} for bound in refused.bounds)):
        assert curb_inlet.length(**case | change).length > 0


def test_bounds_may_be_a_cases_own():
    refused = refusal(radial_gate.opening, **GATE, tailwater_depth=2.4, discharge=500)
    assert (refused.code, refused.field) == ("no_solution", "discharge")
    widest = radial_gate.opening(**GATE, tailwater_depth=2.4, discharge=refused.bounds[1])
    assert widest.opening == pytest.approx(3, rel=1e-3)


def test_a_missing_tailwater_offers_free_flow():
    refused = refusal(radial_gate.discharge, **GATE, opening=1)
    assert (refused.code, refused.ways_on) == ("missing", [{"regime": "free"}])


def test_a_row_has_its_refusals_code_or_each_remarks():
    rows = curb_inlet.length(**LAB | {"manning_n": [0.01, None, None]}, flow=[0.01, 0.04, 0.05])
    assert list(rows.codes) == ["", "assumed untested_length", "out_of_range"]


def test_remarks_on_request(client):
    case = {**LAB, "cross_slope": 0.07, "flow": 0.01, "extrapolate": True}
    assert "remarks" not in client.get("/curb-inlet/length", params=case).json()
    answer = client.get("/curb-inlet/length", params={**case, "remarks": True}).json()
    assert answer["remarks"] == [
        {
            "code": "out_of_range",
            "message": answer["message"],
            "status": "extrapolated",
            "field": "cross_slope",
            "bounds": [0.02, 0.06],
        }
    ]
