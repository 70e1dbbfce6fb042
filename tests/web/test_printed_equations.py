"""A reviewer gets the printed answer from the printed inputs and equations."""

import random
import re
from urllib.parse import urlencode

import pytest

from support import CFS, FOOT
from web.reviewer import work_out

GRAVITY = {"si": 9.807, "us": 32.17}
ROAD = {"longitudinal_slope": (0.005, 0.08), "cross_slope": (0.015, 0.05), "manning_n": 0.016}
RAIN = {"drained_width": 10, "runoff_coefficient": 0.9, "rainfall_intensity": 100}
GRATES = ["p-50", "p-50x100", "p-30", "curved-vane", "tilt-45", "tilt-30", "reticuline"]
NEEDED = ROAD | RAIN | {
    "flow": (0.004, 0.3),
    "max_spread": (1.2, 4),
    "inlet_length": (0.5, 5),
    "opening_height": (0.08, 0.2),
    "gutter_width": (0.4, 0.8),
    "grate_width": (0.3, 1),
    "grate_type": GRATES,
    "slot_width": (0.02, 0.06),
    "ditch_width": (0.3, 1.1),
    "side_slope": (2, 6),
}  # fmt: skip
OPTIONAL = {
    "clogging": (0.05, 0.6),
    "gutter_depression": (0.005, 0.06),
    "local_depression": (0.005, 0.1),
    "grate_length": (0.5, 1.3),
    "splash_velocity": (0.5, 2),
    "open_ratio": (0.2, 0.9),
    "throat": ["horizontal", "inclined", "vertical"],
    "long_openings": ["capped", "as_printed"],
}
KINDS = ["curb", "grate", "combination", "slotted", "ditch"]
ANSWERS = {"capture": "efficiency", "sag": "curb_depth", "spacing": "spacing"}


@pytest.fixture(scope="module")
def published(client):
    return {each["path"]: each for each in client.get("/calculations").json()}


def drawn_case(draw, declared, kind, units):
    case = {"inlet_type": kind}
    for item in declared["inputs"] + declared["options"]:
        name = item["name"]
        spec = NEEDED.get(name) or (draw.random() < 0.5 and OPTIONAL.get(name))
        if not spec or kind not in item.get("when", {}).get("inlet_type", [kind]):
            continue
        if isinstance(spec, list):
            case[name] = draw.choice(spec)
        else:
            value = draw.uniform(*spec) if isinstance(spec, tuple) else spec
            case[name] = value / (item["units"]["si_per_us"] if units == "us" else 1)
    return case


def applies(equation, case):
    return (
        all(case.get(name) in values for name, values in equation["when"].items())
        and (not equation["with_any"] or any(map(case.get, equation["with_any"])))
        and not any(map(case.get, equation["with_none"]))
    )


@pytest.mark.parametrize("name", ANSWERS)
@pytest.mark.parametrize("kind", KINDS)
def test_the_declared_equations_give_the_answer(client, published, name, kind):
    declared, draw = published[f"/curb-inlet/{name}"], random.Random(f"{name} {kind}")
    symbols, names = declared["symbols"], declared["inputs"] + declared["options"]
    defaults = {it["name"]: it["default"] for it in names if "default" in it} | {"model": "hec22"}
    answered = 0
    for units in ("si", "us") * 12:
        case = drawn_case(draw, declared, kind, units)
        answer = client.get(declared["path"], params=case | {"units": units}).json()
        if "detail" in answer:
            assert answer["detail"][0]["code"] == "too_deep"
            continue
        case, answered = defaults | case, answered + 1
        forms = [it[units] for it in declared["equations"] if applies(it, case)]
        given = {symbols[it]: value for it, value in case.items() if it in symbols}
        found = work_out(forms, given | {"g": GRAVITY[units]})
        # The constants are printed to three figures, which tells where little is caught.
        whole = {"capture": 1, "spacing": found.get("X_1"), "sag": 0}[name]
        expected = pytest.approx(answer[ANSWERS[name]], rel=0.003, abs=0.001 * whole)
        assert found[symbols[ANSWERS[name]]] == expected, (units, case)
    assert answered >= 12


def number(text):
    if ";" in text:
        return [number(it) for it in text.split("; ")]
    return float(re.match(r"[-\d.]+", text)[0]) / (100 if "%" in text else 1)


STREET = {"longitudinal_slope": 0.04, "cross_slope": 0.02, "manning_n": 0.016, "clogging": 0.2}
FAST = STREET | {"flow": 5}
POND = {"cross_slope": 0.02, "flow": 0.06 / CFS, "inlet_length": 1.2 / FOOT, "clogging": 0.25}
GRATE = {"grate_type": "reticuline", "grate_width": 1.5}
DEPRESSED = {"gutter_width": 2, "gutter_depression": 0.12, "local_depression": 0.1}
GATE = {"width": 13, "radius": 13, "trunnion_height": 9, "tailwater_depth": 8}
LEVEL = {"upstream_level": 8, "upstream_datum": 102, "sill_elevation": 100}
SHEETS = [
    ("curb-inlet/sag", {}, "d"),
    ("curb-inlet/sag", POND | GRATE | {"inlet_type": "combination", "opening_height": 0.4}, "d"),
    ("curb-inlet/capture", FAST | DEPRESSED | {"inlet_length": 14}, "E"),
    ("curb-inlet/capture", FAST | GRATE | {"inlet_type": "grate", "inlet_length": 2}, "E"),
    ("curb-inlet/spacing", {"inlet_type": "ditch"}, "X"),
    ("curb-inlet/capacity", {"model": "hec22"}, "L_T"),
    ("radial-gate/discharge", GATE | LEVEL | {"openings": "3,1,0"}, "Q"),
    ("radial-gate/opening", GATE | {"upstream_depth": 10, "discharge": 500, "gates": 2}, "W"),
]  # fmt: skip


def test_the_sheet_has_all_that_it_takes(page):
    page.emulate_media(media="print")
    for calculation, case, symbol in SHEETS:
        page.goto(f"/?{urlencode({'calculation': calculation, 'units': 'us', **case})}")
        page.locator("#answer[aria-busy=false]").wait_for()
        assert_it_recomputes(page, calculation, symbol)


def assert_it_recomputes(page, calculation, symbol):
    rows = page.locator("#sheet-values div:has(var)").evaluate_all(
        "rows => rows.map(row => ['var', 'dd'].map(it => row.querySelector(it).innerText))"
    )
    given = {name: number(text) for name, text in rows} | {"g": GRAVITY["us"]}
    assert f"g = {given['g']} ft/s²" in page.locator("#basis").inner_text()
    if "gate" in calculation:
        given["Cd"] = number(page.locator("#answer dd").first.inner_text())
    printed = number(page.locator("#figure").inner_text())
    if symbol == "L_T":
        # A capacity is checked by putting it back.
        given["Q"], printed = printed, given.pop("L")
    found = work_out(page.locator(".equation code").all_inner_texts(), given)
    assert found[symbol] == pytest.approx(printed, rel=0.01), page.url
