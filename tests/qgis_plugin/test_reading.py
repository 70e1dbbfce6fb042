"""What a layer says of its fields. Expected numbers are the service's own, asked for over HTTP."""

import pytest

from support import CFS

CAPTURE = "curb_inlet_capture"
STREET = {"longitudinal_slope": 0.01, "cross_slope": 0.02, "manning_n": 0.016, "inlet_length": 0.6}
GRATE = {"grate_width": 0.6, "grate_type": "p-50"}


@pytest.fixture
def captured(client):
    def of(**inputs):
        answer = client.post("/curb-inlet/capture", json=STREET | inputs).json()
        return pytest.approx(answer["captured"])

    return of


@pytest.mark.parametrize("suffix", [None, "gpkg"])
@pytest.mark.parametrize("given", [{}, {"flow": "Q"}])
def test_an_alias_gives_the_unit_in_the_result_too(qgis, captured, tmp_path, given, suffix):
    layer = qgis.layer({"Q": "double"}, [[0.5]], ["Point (1 2)"])
    qgis.describe_field(layer, "Q", alias="Flow (cfs)")
    given = {**STREET, **given, "units": "si"}
    output = {"OUTPUT": str(tmp_path / f"it.{suffix}")} if suffix else {}
    first = qgis.answer(CAPTURE, {"INPUT": layer, **given, **output})
    second = qgis.answer(CAPTURE, {"INPUT": first["id"], **given})
    assert [it["rows"][0]["captured"] for it in (first, second)] == [captured(flow=0.5 * CFS)] * 2


def test_a_field_may_be_named_geometry(qgis, captured):
    layer = qgis.layer({"geometry": "string", "flow": "double"}, [["round", 0.05]])
    (row,) = qgis.answer(CAPTURE, {"INPUT": layer, **STREET})["rows"]
    assert (row["geometry"], row["captured"]) == ("round", captured(flow=0.05))


@pytest.mark.parametrize("value_map", [[{"Curb": "1"}, {"Grate": "2"}], {"Curb": 1, "Grate": 2}])
def test_a_value_map_gives_the_choice_once_its_field_is_picked(qgis, captured, value_map):
    layer = qgis.layer({"asset": "integer"}, [[2]])
    qgis.describe_field(layer, "asset", value_map=value_map)
    given = {"INPUT": layer, **STREET, "flow": 0.05}
    assert "pick the field for inlet_type" in qgis.refusal(CAPTURE, given)
    (row,) = qgis.answer(CAPTURE, given | GRATE | {"inlet_type": "asset"})["rows"]
    assert row["captured"] == captured(flow=0.05, inlet_type="grate", **GRATE)
    assert row["asset"] == 2


def test_terms_are_the_users_own_words(qgis, captured):
    layer = qgis.layer({"inlet_type": "string"}, [["GI"]])
    given = {"INPUT": layer, **STREET, **GRATE, "flow": 0.05, "terms": "CI:curb,GI:grate"}
    (row,) = qgis.answer(CAPTURE, given)["rows"]
    assert row["captured"] == captured(flow=0.05, inlet_type="grate", **GRATE)
    assert "terms" not in qgis.dialog("curb_inlet_gutter")


def test_a_field_named_like_an_option_can_be_set_aside(qgis, captured):
    layer = qgis.layer({"model": "string"}, [["hec22"]])
    given = {"INPUT": layer, **STREET, "flow": 0.05}
    assert "type model in ignore" in qgis.refusal(CAPTURE, given)
    (row,) = qgis.answer(CAPTURE, given | {"ignore": "model"})["rows"]
    assert row["captured_1"] == captured(flow=0.05)


def test_the_log_says_what_was_read(qgis):
    layer = qgis.layer({"Q": "double", "owner, état": "string"}, [[0.05, "city"]])
    log = qgis.answer(CAPTURE, {"INPUT": layer, **STREET})["log"]
    said = dict(line.split(": ", 1) for line in log.splitlines())
    assert (said["Fields read"], said["Fields not read"]) == ("flow:Q", "owner, état")
    assert "inlet_type" in said["Inputs that took a default"].split(", ")


@pytest.mark.parametrize("tool", [CAPTURE, "curb_inlet_route"])
def test_a_feature_with_nothing_filled_in_keeps_its_place(qgis, tool):
    fields = {"id": "string", "bypass_to": "string", "flow": "double"}
    layer = qgis.layer(fields, [[None, None, None], ["a", None, 0.05]])
    made = qgis.answer(tool, {"INPUT": layer, **STREET})
    assert [row["status"] == "error" for row in made["rows"]] == [True, False]


def test_a_layer_needs_no_field(qgis, captured):
    made = qgis.answer(CAPTURE, {"INPUT": qgis.layer({}, [[], []]), **STREET, "flow": 0.05})
    assert [row["captured"] for row in made["rows"]] == [captured(flow=0.05)] * 2
