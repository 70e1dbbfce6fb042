import difflib

import numpy as np
import pytest

from hydrorate import HydrorateError, curb_inlet
from support import CFS, run_cli
from swmm_engine import captured_flow, captured_flows, street_model

# Each flow unit in cfs or m3/s, from the definitions of the US gallon and the litre.
FLOW_UNITS = {
    "CFS": ("us", 1),
    "GPM": ("us", 0.003785411784 / 60 / CFS),
    "MGD": ("us", 3785.411784 / 86400 / CFS),
    "CMS": ("si", 1),
    "LPS": ("si", 0.001),
    "MLD": ("si", 1 / 86.4),
}
INLET = {"longitudinal_slope": 0.01, "cross_slope": 0.03, "manning_n": 0.016, "inlet_length": 8}
MODEL = street_model([{**INLET, "flow": 1.5}])


@pytest.mark.parametrize("sides", [1, 2])
@pytest.mark.parametrize("flow_units", FLOW_UNITS)
@pytest.mark.parametrize("model", ["gp", "muhammad"])
def test_the_patched_model_captures_what_we_do(flow_units, sides, model, tmp_path):
    units, size = FLOW_UNITS[flow_units]
    metre, cumec = (3.28, 35.3) if units == "us" else (1, 1)
    rng = np.random.default_rng([sides, *flow_units.encode()])
    for flow in np.geomspace(0.002, 0.4, 6) * rng.uniform(0.7, 1, 6) * cumec:
        inlet = {
            "longitudinal_slope": rng.uniform(0.003, 0.06),
            "cross_slope": rng.uniform(0.02, 0.06),
            "manning_n": rng.uniform(0.011, 0.017),
            "inlet_length": rng.uniform(0.6, 4) * metre,
            "clogging": rng.choice([0, 0.3]),
        }
        inp = street_model([{**inlet, "flow": flow * sides / size}], flow_units, sides)
        engine = captured_flow(curb_inlet.swmm(inp, model).inp, tmp_path)
        ours = curb_inlet.capture(**inlet, flow=flow, units=units, model=model, extrapolate=True)
        assert engine * size / sides == pytest.approx(ours.captured, rel=0.005)


def test_only_the_usage_lines_inlet_name_changes():
    original = (
        b"[TITLE]\nCaf\xe9 Street ; kept\n\n"
        + MODEL.replace(b"ON_GRADE", b"ON_GRADE\t; I0 is new")
        + b"[CURVES]\nHYDRORATE_1 STORAGE 0 1"
    ).replace(b"\n", b"\r\n")
    patched = curb_inlet.swmm(original)
    assert patched.inlets[0]["curve"] == "hydrorate_2"
    changes = list(
        difflib.ndiff(*(inp.decode("latin-1").splitlines() for inp in (original, patched.inp)))
    )
    (removed,) = [line[2:] for line in changes if line.startswith("- ")]
    assert "+ " + removed.replace("C0 I0", "C0 hydrorate_2") in changes
    assert patched.inp.count(b"\n") == patched.inp.count(b"\r\n")


@pytest.mark.parametrize("written", [b"C0", b'"C0"'])
def test_an_inlet_may_have_its_conduits_name(written):
    inp = MODEL.replace(b"C0 I0", b" C0\t" + written).replace(b"I0 CURB", b"C0 CURB")
    assert b"\n C0\thydrorate_1 SEWER0 " in curb_inlet.swmm(inp).inp


@pytest.mark.parametrize(
    "retyped",
    [
        MODEL.lower(),
        MODEL.replace(b" ", b"\t"),
        MODEL.replace(b"C0 I0", b'"C0" i0'),
        MODEL.replace(b" 1 0 0 0 0 ON_GRADE", b""),
        MODEL + b"[CURVES]",
        MODEL.replace(b"FLOW_UNITS CFS", b"FLOW_UNITS CMS\nflow_units: cfs.\nFLOW_UNITS"),
        MODEL.replace(b"[OPTIONS]", b"[OPTIONS]\nMIN_SLOPE(%) 1").replace(b"J0 100.0", b"J0 99.5"),
        MODEL.replace(b"[OPTIONS]", b"[OPTIONS]\nMIN_SLOPE 1").replace(b"J0 100.0", b"J0 99.3"),
        MODEL.replace(b"[OPTIONS]", b"[OPTIONS]\nLINK_OFFSETS: ELEVATIONS").replace(
            b"0.016 0 0\n", b"0.016 * *\n"
        ),
        MODEL.replace(b"[INLETS]\n", b"[INLETS]\nI0 SLOTTED 2 0.2\n").replace(b"CURB", b"CURBS"),
        MODEL.replace(b"[OPTIONS]", b"[OPTIONS]\nLINK_OFFSETS ELEVATION").replace(
            b"0.016 0 0\n", b"0.016 * *\n"
        ),
        MODEL.replace(b"J0 100.0000000000", b"J0 99.5").replace(
            b"0.016 0 0\n", b"0.016 0.5 0\n", 1
        ),
    ],
)
def test_the_same_street_typed_another_way_gives_the_same_capture(retyped, tmp_path):
    assert retyped != MODEL
    patched = curb_inlet.swmm(retyped)
    assert patched.counts() == {"replaced": 1, "left": 0}
    sewer = "sewer0" if retyped.islower() else "SEWER0"
    (engine,) = captured_flows(patched.inp, tmp_path, [sewer])
    assert engine == pytest.approx(captured_flow(curb_inlet.swmm(MODEL).inp, tmp_path), rel=1e-6)


@pytest.mark.parametrize(
    ("old", "new", "code"),
    [
        (b"0 0 ON_GRADE", b"0.1 2 ON_GRADE", "needs_hec22"),
        (b"0.016 0 0 1", b"0.016 0.1 2 1", "needs_hec22"),
        (b"[INLETS]\n", b"[INLETS]\nI0 GRATE 2 2 P_BAR-50\n", "needs_hec22"),
        (b"I0 CURB", b"I0 SLOTTED", "needs_hec22"),
        (b"ON_GRADE", b"ON_SAG", "in_sag"),
        (b"0 0 ON_GRADE", b"0.1 2 ON_SAG", "in_sag"),
        (b"C0 STREET S0", b"C0 RECT_OPEN 1 1 0 0", "wrong_conduit"),
        (b"CURB 8 0.15 HORIZONTAL", b"DROP_GRATE 2 2 P_BAR-50", "wrong_conduit"),
        (b"I0 CURB", b"I0 DROP_CURB", "drop_curb"),
        (b"I0 CURB", b"I0 CUSTOM", "custom_inlet"),
        (b"J0 100.0", b"J0 90.0", "no_fall"),
        (b"J0 100.0", b"J0 99.4", "no_fall"),
        (b"3.0 0.016", b"3.0 0.16", "impossible"),
    ],
)
def test_what_does_not_suit_is_left_with_the_reason(old, new, code):
    inp = MODEL.replace(old, new)
    patched = curb_inlet.swmm(inp)
    (report,) = patched.inlets
    assert patched.inp == inp
    assert (report["action"], report["codes"], report["at_worst"]) == ("left", code, None)
    assert ("model=hec22" in report["message"]) == (code == "needs_hec22")
    (by_hec22,) = curb_inlet.swmm(inp, "hec22").inlets
    assert (by_hec22["action"] == "replaced") == (code == "needs_hec22")


def test_the_report_says_where_the_curve_extrapolates():
    (report,) = curb_inlet.swmm(MODEL).inlets
    flows = [report["ok_to"] * 0.98, report["ok_to"] * 1.05]
    statuses = curb_inlet.capture(**INLET, flow=flows, units="us", model="gp").status
    assert list(statuses) == ["ok", "extrapolated"]
    assert "over 11.5 ft" in report["message"]
    assert "untested_length" in report["codes"].split()


@pytest.mark.parametrize(
    ("inp", "cause"),
    [
        (b"flow,depth\n1,2\n", "not a SWMM input file"),
        (MODEL.replace(b"CURB 8", b"CURB 8,5"), r"line \d+: '8,5' is not a number"),
        (MODEL.replace(b"C0 I0", b"C0 I9"), r"line \d+: the inlet 'I9' is not defined"),
        (MODEL.replace(b"I0 CURB", b"I0 KERB"), r"line \d+: an inlet's type must be GRATE, "),
        (MODEL.replace(b"I0 CURB", b"I0 GRATE"), r"line \d+: a grate's type must be "),
        (MODEL.replace(b"CURB 8 0.15 HORIZONTAL", b"GRATE 0 2 P_BAR-50"), "length must be above 0"),
        (MODEL.replace(b"STEADY", b"DYN"), r"line \d+: FLOW_ROUTING must be DYNWAVE, "),
        (MODEL.decode().encode("utf-16"), "UTF-16"),
    ],
)
def test_a_broken_file_is_refused_with_its_line(inp, cause):
    with pytest.raises(HydrorateError, match=cause):
        curb_inlet.swmm(inp)


def test_every_door_gives_the_same_file(client, tmp_path):
    expected = curb_inlet.swmm(MODEL)
    answer = client.post("/curb-inlet/swmm", content=MODEL).json()
    assert (answer["inp"].encode(), answer["inlets"]) == (expected.inp, expected.inlets)
    as_file = client.post("/curb-inlet/swmm?format=inp", files={"file": ("a.inp", MODEL)})
    assert as_file.content == expected.inp
    done = run_cli("curb-inlet", "swmm", "-", stdin=MODEL)
    assert done.stdout == expected.inp
    assert b"1 replaced, 0 left" in done.stderr
