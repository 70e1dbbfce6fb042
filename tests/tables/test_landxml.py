"""Profiles from LandXML, against the same profile as a table or as its own geometry."""

import subprocess
import sys

import numpy as np
import polars as pl
import pytest

from hydrorate import HydrorateError, Refused, curb_inlet
from hydrorate.engine.options import Options
from hydrorate.errors import TooLarge, Unreadable
from hydrorate.inlets.road.landxml import scan
from hydrorate.inlets.road.landxml.profile import read_profile
from hydrorate.tables.request import BatchRequest
from roads import SECTION
from support import as_flags, run_cli

TABLE = {"station": [0, 250, 600], "elevation": [105, 100, 105.25]}
TABLE |= {"curve_in": [0, 50, 0], "curve_out": [0, 50, 0]}
POINTS = '<PVI>0. 105</PVI><ParaCurve length="100.">250 100</ParaCurve><PVI>600 105.25</PVI>'
METRIC = '<Units><Metric linearUnit="meter" diameterUnit="millimeter"/></Units>'
GROUND = '<ProfSurf name="EG"><PntList2D>0 90 600 80</PntList2D></ProfSurf>'
NAMESPACE = "http://www.landxml.org/schema/LandXML-"


def alignment(points=POINTS, name="Main", profile="FG", more=""):
    design = f'<ProfAlign name="{profile}">{points}</ProfAlign>' if points else ""
    return f'<Alignment name="{name}"><Profile>{GROUND}{design}</Profile>{more}</Alignment>'


def landxml(*alignments, units=METRIC, version="1.2", more=""):
    body = "".join(alignments or [alignment()])
    body = f"{units}<Alignments>{body}</Alignments>{more}"
    return f'<LandXML xmlns="{NAMESPACE}{version}">{body}</LandXML>'


def declared(encoding):
    return f'<?xml version="1.0" encoding="{encoding}"?>\r\n{landxml(alignment(name="縦断"))}'


def with_curve(curve):
    return landxml(alignment(f"<PVI>0 105</PVI>{curve}<PVI>600 114</PVI>"))


def with_equations(*equations):
    tag = '<StaEquation staInternal="{}" staAhead="{}" staIncrement="{}"/>'
    return landxml(alignment(more="".join(tag.format(*it) for it in equations)))


@pytest.fixture
def read(tmp_path):
    def read(text, units=None, sheet=None):
        (tmp_path / "road").write_bytes(text if isinstance(text, bytes) else text.encode())
        stated = BatchRequest(Options(units=units or "si"), bool(units), sheet=sheet)
        columns = read_profile(tmp_path / "road", stated)
        return columns and {name: it.tolist() for name, it in columns.items()}

    return read


@pytest.mark.parametrize(
    "text",
    [
        *(landxml(version=it) for it in ("1.0", "1.1", "1.2")),
        landxml().replace(f' xmlns="{NAMESPACE}1.2"', ""),
        landxml().replace("<", "<x:").replace("<x:/", "</x:").replace("xmlns", "xmlns:x"),
        declared("UTF-8").encode("utf-8-sig"),
        declared("UTF-16").encode("utf-16"),
        ("\ufeff" + declared("UTF-16")).encode("utf-16-be"),
        declared("Shift_JIS").encode("shift_jis"),
        landxml(more="<a>" * 99 + "</a>" * 99),
        landxml(units="", more=METRIC),
        landxml(more='<Pipes><Units><Imperial linearUnit="inch"/></Units></Pipes>'),
        landxml(alignment(POINTS + '<Feature><Property label="style" value="a"/></Feature>')),
        landxml(alignment(POINTS.replace("250 100", "\n\t2.5e2 <!-- low -->\t100\n"))),
        landxml(alignment("<PVI>0 105</PVI>" + POINTS)),
        landxml(alignment(None, "Side"), alignment()),
        landxml(alignment(more='<StaEquation staInternal="600" staAhead="900"/>')),
        landxml(alignment(more='<StaEquation staInternal="300" staAhead="300"/>')),
    ],
    ids=range(18),
)
def test_forms_of_one_profile(read, text):
    assert read(text) == TABLE


@pytest.mark.parametrize(
    "content",
    [b"", b"station,elevation\n0,<LandXML>\n", b"PK\3\4\0", b"<kml/>", b"<!DOCTYPE html>"],
)
def test_other_files_are_left_to_the_tables(read, content):
    assert read(content) is None


@pytest.mark.parametrize(
    ("unit", "units", "scale"),
    [
        ("foot", "us", 1),
        ("USSurveyFoot", "us", 1),
        ("foot", "si", 0.3048),
        ("USSurveyFoot", "si", 1200 / 3937),
        ("meter", "us", 1 / 0.3048),
        ("millimeter", None, 0.001),
    ],
)
def test_units(read, unit, units, scale):
    found = read(landxml(units=METRIC.replace('"meter"', f'"{unit}"')), units)
    for name, column in TABLE.items():
        assert found[name] == pytest.approx(np.multiply(column, scale), rel=1e-12)


@pytest.mark.parametrize("units", ['<Units><Imperial linearUnit="foot"/></Units>', ""])
def test_feet_or_no_unit_need_units_stated(read, units):
    with pytest.raises(Refused) as refusal:
        read(landxml(units=units))
    assert refusal.value.code == "unclear_units"
    assert read(landxml(units=units), **refusal.value.ways_on[0]) == TABLE


def test_several_profiles_are_offered_by_name(read):
    names = [("A", "FG"), ("B", "FG"), ("B", "FG"), ("C", "Left")]
    text = landxml(
        *(alignment(POINTS.replace("600", f"60{at}"), *it) for at, it in enumerate(names))
    )
    for sheet in (None, "EG", "FG"):
        with pytest.raises(Refused) as refusal:
            read(text, sheet=sheet)
        ways = refusal.value.ways_on
        assert [it["sheet"] for it in ways] == ["A/FG", "B/FG", "B/FG (2)", "Left"]
    assert [read(text, **it)["station"][-1] for it in ways] == [600, 601, 602, 603]
    assert read(text, sheet="LEFT") == read(text, sheet="Left")


def elevations(text, stations):
    inlets = {"id": [f"at {it}" for it in stations], "station": stations}
    table = curb_inlet.layout(text.encode(), **SECTION, inlets=pl.DataFrame(inlets), place=False)
    return table["elevation"].to_numpy()


@pytest.mark.parametrize(("before", "after"), [(40, 120), (150, 30), (60, 60)])
def test_an_unsymmetric_curve_is_exact(before, after):
    curve = f'<UnsymParaCurve lengthIn="{before}" lengthOut="{after}">250 100</UnsymParaCurve>'
    # By hand: each side leaves its tangent as the square of the distance, by e at the PVI.
    x, e = np.linspace(-250, 350, 61), before * after * 0.06 / (2 * (before + after))
    inside = np.maximum(1 - np.abs(x) / np.where(x < 0, before, after), 0)
    expected = 100 + np.where(x < 0, -0.02, 0.04) * x + e * inside**2
    assert elevations(with_curve(curve), x + 250) == pytest.approx(expected, abs=1e-9)


@pytest.mark.parametrize("radius", [3000, -3000])
def test_a_circular_curve_is_within_a_millimetre(radius):
    # By hand: the circle that touches grades of -2% and 4%.
    first, last = np.arctan([-0.02, 0.04])
    tangent = 3000 * np.tan((last - first) / 2)
    start = np.array([250, 100]) - tangent * np.array([np.cos(first), np.sin(first)])
    centre = start + 3000 * np.array([-np.sin(first), np.cos(first)])
    x = np.linspace(start[0], 250 + tangent * np.cos(last))
    found = with_curve(f'<CircCurve length="179.93" radius="{radius}">250 100</CircCurve>')
    circle = centre[1] - np.sqrt(3000**2 - (x - centre[0]) ** 2)
    assert elevations(found, x) == pytest.approx(circle, abs=0.001)


@pytest.mark.parametrize(
    ("equations", "on_plans"),
    [
        ([(270, 1000, "increasing")], [100, 250, 1130]),
        ([(250, 1000, "increasing")], [100, 1000, 1150]),
        ([(250.0004, 1000, "increasing")], [100, 1000, 1150]),
        ([(270, 1000, "decreasing")], [100, 250, 870]),
        ([(-50, 1000, "increasing")], [1150, 1300, 1450]),
        ([(-50, 1000, "decreasing")], [850, 700, 550]),
        ([(300, 300, "increasing"), (200, 20, "increasing")], [100, 70, 400]),
    ],
)
def test_an_equation_renumbers_only_the_inlets_past_it(equations, on_plans):
    """By hand: the station ahead, plus or minus the distance from the equation."""
    plain = curb_inlet.layout(**TABLE, **SECTION, fixed=[100, 400])
    table = curb_inlet.layout(with_equations(*equations).encode(), **SECTION, fixed=[100, 400])
    assert table["station"].equals(plain["station"])
    assert table["total_flow"].to_list() == pytest.approx(plain["total_flow"].to_list())
    assert set(table["status"]) == {"ok"}
    said = table["codes"].fill_null("").str.contains("station_equation")
    assert said.equals(table["station"] != table["on_plans"])

    inlets = pl.DataFrame({"id": [*"abc"], "station": [100, 250, 400]})
    text = with_equations(*equations).encode()
    given = curb_inlet.layout(text, **SECTION, inlets=inlets, place=False)
    assert given["on_plans"].to_list() == pytest.approx(on_plans)


def test_an_equation_is_in_the_callers_units(read):
    found = read(with_equations((304.8, 609.6, "increasing")), "us")
    assert (found["station"][2], found["station_ahead"][2]) == pytest.approx((1000, 2000))
    assert np.isnan(found["elevation"][2])


def test_curves_may_overlap_by_rounding_only():
    def laid_out(length):
        curves = f'<ParaCurve length="{length}">200 100</ParaCurve>'
        curves += '<ParaCurve length="100">300 101</ParaCurve>'
        return curb_inlet.layout(with_curve(curves).encode(), **SECTION)

    assert len(laid_out(100.009)) == len(laid_out(100))
    with pytest.raises(Refused, match="overlap"):
        laid_out(100.011)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (landxml(alignment(None)), "no design profile"),
        (landxml(alignment("<PVI>0 1</PVI>")), "two or more"),
        (with_equations((300, 900, "down")), "'down' is not known"),
        (landxml(alignment(more='<StaEquation staAhead="900"/>')), "staInternal is missing"),
        (landxml(units=METRIC.replace('"meter"', '"rod"')), "'rod'"),
        (landxml(units=METRIC.replace("diameterUnit", "elevationUnit")), "elevationUnit"),
        (with_curve("<Spiral>250 100</Spiral>"), "Spiral"),
        (with_curve("<ParaCurve>250 100</ParaCurve>"), "length .* is missing"),
        (with_curve('<ParaCurve length="-5">250 100</ParaCurve>'), "negative"),
        (with_curve('<CircCurve length="50" radius="3000">250 100</CircCurve>'), "radius"),
        (with_curve('<CircCurve length="50" radius="3000">700 100</CircCurve>'), "higher one"),
        (with_curve("<PVI>250,5 100</PVI>"), "'250,5' is not a number"),
        (with_curve("<PVI>250 NaN</PVI>"), "not a number"),
        (with_curve("<PVI>250</PVI>"), "a station and an elevation"),
        (with_curve(f"<PVI>{'1 ' * 600}</PVI>"), "holds more"),
        (with_curve("<ProfAlign><PVI>1 2</PVI></ProfAlign>"), "sheet="),
        (landxml()[:-5], "damaged"),
        ("\n" + declared("UTF-8"), "damaged"),
        (landxml(more="<a>" * 100 + "</a>" * 100), "deep"),
    ],
    ids=range(19),
)
def test_refusals_name_their_cause(read, text, cause):
    with pytest.raises(HydrorateError, match=cause):
        read(text)


def test_no_entity_is_read(read, tmp_path):
    (tmp_path / "level").write_text("100")
    for entity in ('"100"', f'SYSTEM "{(tmp_path / "level").as_uri()}"'):
        with pytest.raises(Unreadable, match="DOCTYPE"):
            read(f"<!DOCTYPE LandXML [<!ENTITY z {entity}>]>" + with_curve("<PVI>250 &z;</PVI>"))


def test_the_limit_on_points(read, monkeypatch):
    monkeypatch.setattr(scan, "MOST_ELEMENTS", 8)
    assert read(landxml()) == TABLE
    with pytest.raises(TooLarge):
        read(landxml(alignment(POINTS + "<PVI>700 1</PVI>")))


@pytest.mark.skipif(sys.platform != "linux", reason="reads the peak of memory from /proc")
def test_memory_does_not_grow_with_a_surface(tmp_path):
    faces, line = "<F>1 2 3</F>" * 300_000, f"<PntList3D>{'1.5 2.5 3.5 ' * 2_000_000}</PntList3D>"
    (tmp_path / "small").write_text(landxml())
    (tmp_path / "large").write_text(landxml(more=f"<Surfaces>{faces}{line}</Surfaces>"))
    script = (
        "from pathlib import Path; import sys\n"
        "from hydrorate.inlets.road.landxml.scan import scan\n"
        "for name in ('small', 'large'):\n"
        "    assert scan(Path(sys.argv[1], name)).findall('Alignment')\n"
        "    print(Path('/proc/self/status').read_text().split('VmHWM:')[1].split()[0])"
    )
    small, large = map(
        int, subprocess.check_output([sys.executable, "-c", script, tmp_path]).split()
    )
    assert large - small < 5000  # kB, for a file of 27 MB


def test_a_parameter_that_the_file_would_override_is_refused():
    with pytest.raises(Refused) as refusal:
        curb_inlet.layout(declared("UTF-8").encode(), **SECTION, curve_in=50)
    assert (refusal.value.code, refusal.value.field) == ("conflict", "curve_in")


def test_every_door(client, tmp_path):
    expected, content = curb_inlet.layout(**TABLE, **SECTION), declared("UTF-16").encode("utf-16")
    (path := tmp_path / "road.xml").write_bytes(content)
    assert curb_inlet.layout(path, **SECTION).equals(expected)

    done = run_cli("curb-inlet", "layout", path, *as_flags(SECTION), "--format=inp")
    assert done.stdout == curb_inlet.layout(**TABLE, **SECTION, format="inp")

    published = client.get("/openapi.json").json()["paths"]["/curb-inlet/layout/file"]["post"]
    assert "LandXML" in published["description"]
    as_xml = {"content": content, "headers": {"Content-Type": "application/xml"}}
    for body in ({"files": {"file": content}}, as_xml):
        answer = client.post("/curb-inlet/layout/file", params=SECTION | {"format": "json"}, **body)
        assert [it["station"] for it in answer.json()] == list(expected["station"])
