"""Lists, times and sites as inputs. Expected numbers are the service's own, asked for over HTTP."""

import pytest

from support import ROOT

GATE = {"width": 4, "radius": 4, "trunnion_height": 2.7, "upstream_depth": 3, "tailwater_depth": 2}
DISCHARGE, RECORD = "radial_gate_discharge", "radial_gate_record"
SITES = {"site": "string", **dict.fromkeys(("width", "radius", "trunnion_height"), "double")}
WATER = {"opening": 0.5, "upstream_depth": 3, "tailwater_depth": 2}


@pytest.mark.parametrize(
    ("fields", "row", "given"),
    [
        ({}, [], {"openings": "0.5,0.8,0"}),
        ({}, [], {"openings": "50,80,0", "openings_unit": "cm"}),
        ({"gaps": "string"}, ["0.5,0.8,0"], {"openings": "gaps"}),
        (
            {"a": "double", "b": "double"},
            [0.5, 0.8],
            {"openings": 'array("a", "b", 0)', "openings_unit": "m"},
        ),
        ({f"opening_{it}": "double" for it in (1, 2, 3)}, [0.5, 0.8, 0], {}),
    ],
)
def test_a_list(qgis, client, fields, row, given):
    made = qgis.answer(DISCHARGE, {"INPUT": qgis.layer(fields, [row]), **GATE, **given})
    expected = client.post("/radial-gate/discharge", json={**GATE, "openings": [0.5, 0.8, 0]})
    assert made["rows"][0]["discharge"] == pytest.approx(expected.json()["discharge"])


def test_a_null_in_a_list_is_no_closed_gate(qgis):
    layer = qgis.layer({"a": "double", "b": "double"}, [[0.5, None]])
    made = qgis.answer(
        DISCHARGE, {"INPUT": layer, **GATE, "openings": 'array("a", "b")', "openings_unit": "m"}
    )
    assert made["rows"][0]["status"] == "error"


def test_a_record_gives_flows_or_a_table_of_volumes(qgis, client):
    rows = [[f"2026-06-01T0{hour}:00:00", 0.5] for hour in (1, 2, 3)]
    layer = qgis.layer({"read_at": "datetime", "opening": "double"}, rows, ["Point (1 2)"] * 3)
    given = {"INPUT": layer, "time": "read_at", **GATE}
    flow = client.post("/radial-gate/discharge", json={**GATE, "opening": 0.5}).json()["discharge"]
    flows = [row["discharge"] for row in qgis.answer(RECORD, given)["rows"]]
    assert flows == pytest.approx([flow] * 3)
    made = qgis.answer(RECORD, given | {"period": "day"})
    (day,) = made["rows"]
    assert (made["kind"], day["start"]) == ("NoGeometry", "2026-06-01")
    assert day["volume"] == pytest.approx(flow * 2 * 3600)  # A steady flow for two hours.


def flow_at(client, width):
    given = GATE | WATER | {"width": width}
    return pytest.approx(client.post("/radial-gate/discharge", json=given).json()["discharge"])


@pytest.fixture
def sites(qgis):
    return qgis.layer(SITES, [["Check 7", 4, 4, 2.7], ["007", 3, 4, 2.7]])


@pytest.mark.parametrize(("field", "given"), [("site", {}), ("works", {"site": "works"})])
def test_each_feature_takes_its_sites_dimensions(qgis, client, sites, tmp_path, field, given):
    layer = qgis.layer({field: "string"}, [["007"], ["check 7"], ["7"]])
    saved = qgis.saved(sites, str(tmp_path / "sites.gpkg"))
    given = qgis.dialog(DISCHARGE) | WATER | given | {"INPUT": layer, "sites_layer": saved}
    *known, unknown = qgis.answer(DISCHARGE, given)["rows"]
    assert [row["discharge"] for row in known] == [flow_at(client, 3), flow_at(client, 4)]
    assert unknown["status"] == "error"


@pytest.mark.parametrize(("name", "width"), [("Check 7", 4), ("007", 3)])
def test_one_site_for_all_features_is_typed_in_quotes(qgis, client, sites, name, width):
    given = qgis.dialog(DISCHARGE) | WATER | {"INPUT": qgis.layer({}, [[]]), "sites_layer": sites}
    assert f"type '{name}'" in qgis.refusal(DISCHARGE, given | {"site": name})
    (row,) = qgis.answer(DISCHARGE, given | {"site": f"'{name}'"})["rows"]
    assert row["discharge"] == flow_at(client, width)


def test_a_sites_file_gives_the_gauges_datums(qgis, client):
    name, water = "radial_gate_opening", {"upstream_level": 3.4, "tailwater_level": 3.4}
    given = {"INPUT": qgis.layer({"site": "string"}, [["check 7"]]), "discharge": 20, **water}
    given["sites_file"] = str(ROOT / "docs/examples/sites.csv")
    (row,) = qgis.answer(name, qgis.dialog(name) | given)["rows"]
    # The file's latest row, by hand: 3.4 + 99.6 - 100 and 3.4 + 99 - 100.
    same = GATE | {"tailwater_depth": 2.4, "gates": 2, "canal_width": 8, "discharge": 20}
    expected = client.post("/radial-gate/opening", json=same).json()["opening"]
    assert row["opening"] == pytest.approx(expected)


def test_a_layer_of_structures_is_its_own_table_of_sites(qgis, client, sites):
    given = qgis.dialog(DISCHARGE) | WATER | {"INPUT": sites, "sites_layer": sites}
    rows = qgis.answer(DISCHARGE, given)["rows"]
    assert [row["discharge"] for row in rows] == [flow_at(client, 4), flow_at(client, 3)]


def test_a_coefficient_takes_its_sites_model(qgis, client):
    ratios = {"b_y0": 1.3, "w_y0": 0.2, "r_y0": 1.3, "h_y0": 0.9}
    sites = qgis.layer(SITES | {"model": "string"}, [["Check 7", 4, 4, 2.7, "gp"]])
    given = {"INPUT": qgis.layer({"site": "string"}, [["Check 7"]]), "sites_layer": sites}
    (row,) = qgis.answer("radial_gate_cd", ratios | given)["rows"]
    expected = client.post("/radial-gate/cd?model=gp", json=ratios).json()["cd"]
    assert (row["model"], row["cd"]) == ("gp", pytest.approx(expected))


def test_a_record_gives_each_sites_volume(qgis, client, sites):
    rows = [[site, f"2026-06-01T0{hour}:00:00"] for hour in (1, 2) for site in ("007", "Check 7")]
    layer = qgis.layer({"site": "string", "time": "datetime"}, rows)
    given = {"INPUT": layer, "sites_layer": sites, "period": "day"}
    made = qgis.answer(RECORD, qgis.dialog(RECORD) | WATER | given)
    flows = {row["site"]: row["volume"] / 3600 for row in made["rows"]}  # Steady for an hour.
    assert flows == {"007": flow_at(client, 3), "Check 7": flow_at(client, 4)}
