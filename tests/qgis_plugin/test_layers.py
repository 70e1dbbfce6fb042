"""Calculations on layers. Expected numbers are the service's own, asked for over HTTP."""

import pytest

GUTTER = "curb_inlet_gutter"
STREET = {"longitudinal_slope": 0.01, "cross_slope": 0.02, "manning_n": 0.016}
GATE = {"width": 4, "radius": 4, "trunnion_height": 2.7, "upstream_depth": 3, "tailwater_depth": 2}


@pytest.fixture
def spread(client):
    def of(**inputs):
        answer = client.post("/curb-inlet/gutter", json=STREET | inputs).json()
        return pytest.approx(answer["spread"])

    return of


def names(made):
    return [field[0] for field in made["fields"]]


def column(made, name):
    return [row[name] for row in made["rows"]]


def test_every_example_gives_the_services_results_from_an_untouched_dialog(qgis, client):
    for published in client.get("/calculations").json():
        if published["kind"] == "job":
            continue
        table = {k: v if isinstance(v, list) else [v] for k, v in published["example"].items()}
        types = {k: "string" if isinstance(v[0], str) else "double" for k, v in table.items()}
        layer = qgis.layer(types, list(zip(*table.values(), strict=True)))
        name = published["path"][1:].replace("-", "_").replace("/", "_")
        made = qgis.answer(name, {"INPUT": layer, **qgis.dialog(name)})
        expected = client.post(f"{published['table_path']}?format=json", json=table).json()
        assert made["rows"] == expected


def test_the_layer_is_kept(qgis, spread):
    fields = {"type": "string(8)", "Q10": "double(9,3)", "built": "datetime", "features": "long"}
    rows = [
        ["Čáp", 0.05, "2020-02-29T10:00:00", 2**60],
        [None, None, "2021-01-01T00:00:00", None],
        ["007", 0.9, "1999-12-31T23:59:59", 1],
    ]
    bow_tie = (
        "Polygon Z ((3100000.123456789 1e7 1, 10 10 2, 10 0 3, 0 10 4, 3100000.123456789 1e7 1))"
    )
    layer = qgis.layer(fields, rows, [bow_tie, "", bow_tie], "PolygonZ", "EPSG:2277")
    before, made = (
        qgis.described(layer),
        qgis.answer(GUTTER, {"INPUT": layer, "flow": '"Q10"', **STREET}),
    )
    assert [made[it] for it in ("crs", "kind", "shapes")] == [
        "EPSG:2277",
        "PolygonZ",
        before["shapes"],
    ]
    assert made["fields"][:4] == before["fields"]
    assert [list(row.values())[:4] for row in made["rows"]] == rows
    assert column(made, "spread") == [spread(flow=0.05), None, spread(flow=0.9)]
    assert made["drawn"] == [["ok"], ["error"], ["extrapolated"]]
    assert f"1 with status error. The first: {made['rows'][1]['message']}" in made["log"]


@pytest.mark.parametrize(
    "given",
    [
        {"flow": "litres", "flow_unit": "L/s"},
        {"flow": '"Q_lps"'},
        {"flow": "50", "flow_unit": "L/s"},
        {"flow": "50 L/s"},
        {"flow": '"litres" / 2 + 25', "flow_unit": "L/s"},
        {"flow": "(0.1 / 2)"},
        {"flow": "0.05", "manning_n": '"litres" / 3125'},
        {"flow": "0.05", "cross_slope": "0.02", "cross_slope_unit": "ratio"},
    ],
    ids=str,
)
def test_a_field_or_a_value_with_its_unit(qgis, spread, given):
    layer = qgis.layer({"litres": "integer", "Q_lps": "string", "50": "double"}, [[50, "50", 7]])
    made = qgis.answer(GUTTER, {"INPUT": layer, **STREET, **given})
    assert column(made, "spread") == [spread(flow=0.05)]


def test_text_under_an_expression(qgis, spread):
    given = {**STREET, "flow": '"litres" * 2', "flow_unit": "L/s"}
    layer = qgis.layer({"litres": "string"}, [[""], ["25"], [" "]])
    made = qgis.answer(GUTTER, {"INPUT": layer, **given})
    assert column(made, "spread") == [None, spread(flow=0.05), None]
    assert column(made, "litres") == ["", "25", " "]
    layer = qgis.layer({"litres": "string"}, [["25"], ["much"]])
    assert "for feature 2" in qgis.refusal(GUTTER, {"INPUT": layer, **given})


def test_units_are_published_with_their_sizes(client):
    (route,) = [it for it in client.get("/calculations").json() if it["name"] == "route"]
    units = {it["name"]: it.get("accepted_units") for it in route["inputs"]}
    # By the units' definitions, in m, as a ratio and in mm/h.
    assert units["inlet_length"]["in"] == pytest.approx(0.0254)
    assert units["cross_slope"] == pytest.approx({"ratio": 1, "%": 0.01, "‰": 0.001, "ft/ft": 1})
    metric = {"mm/h": 1, "cm/h": 10, "mm/min": 60, "mm/day": 1 / 24, "L/s/ha": 0.36}
    inches = {"in/h": 25.4, "in/min": 25.4 * 60, "in/day": 25.4 / 24}
    assert units["rainfall_intensity"] == pytest.approx(metric | inches)
    assert units["manning_n"] is None


def test_required_inputs_are_found_by_their_symbols(qgis, spread):
    layer = qgis.layer(
        dict.fromkeys(["SL", "Sx_pct", "n", "Q"], "double"), [[0.01, 2, 0.016, 0.05]]
    )
    made = qgis.answer(GUTTER, {"INPUT": layer, **qgis.dialog(GUTTER)})
    assert column(made, "spread") == [spread(flow=0.05)]
    assert "cross_slope:Sx_pct" in made["log"]


def test_a_value_wins_over_a_field_of_that_name(qgis, spread):
    layer = qgis.layer({"flow": "double", "manning_n": "double"}, [[1.0, 0.03]])
    made = qgis.answer(GUTTER, {"INPUT": layer, **STREET, "units": "us"})
    assert column(made, "spread") == [spread(flow=1.0, units="us")]


def test_a_field_that_looks_like_an_input_is_not_overlooked(qgis, spread):
    given = {"INPUT": qgis.layer({"guter_width": "double"}, [[0.6]]), "flow": 0.05, **STREET}
    assert "pick the field for gutter_width, or type NULL" in qgis.refusal(GUTTER, given)
    assert column(qgis.answer(GUTTER, given | {"gutter_width": "NULL"}), "spread") == [
        spread(flow=0.05)
    ]


@pytest.mark.parametrize(
    ("given", "words"),
    [
        ({}, "pick a field or type a value"),
        ({"flow": "1/20"}, "flow must be a"),
        ({"flow": "0,05"}, "flow must be a"),
        ({"flow": '"Q100"'}, "no field named Q100"),
        ({"flow": '"Q10" * 1.2'}, "choose flow_unit"),
        ({"flow": "attribute($currentfeature, 'Q10')"}, "choose flow_unit"),
        ({"flow": "Q10", "cross_slope": 'abs("Q10")'}, "choose cross_slope_unit"),
        ({"flow": '"Q10" *'}, 'flow is "Q10" *: '),  # QGIS's own words follow, by version.
        ({"flow_unit": "cfs"}, "flow has a unit chosen"),
        ({"flow": "Q10", "flow_unit": "cfs"}, "or the system in units"),
        ({"flow": "Q10", "flow_unit": "furlongs"}, "furlongs"),
        ({"flow": "Q10", "units": "imperial"}, "units"),
    ],
    ids=str,
)
def test_a_refusal_names_its_cause(qgis, given, words):
    layer = qgis.layer({"Q10": "double"}, [[1]])
    street = STREET | {"crown_width": 5}
    assert words in qgis.refusal(GUTTER, {"INPUT": layer, **street, **given})


@pytest.mark.parametrize("suffix", ["gpkg", "shp"])
@pytest.mark.parametrize("own", ["name", "STATUS"])
def test_a_second_run_replaces_the_first(qgis, client, tmp_path, own, suffix):
    layer = qgis.layer({own: "string"}, [["built"]], ["Point (1 2)"])
    given = {**STREET, "inlet_length": 3}
    first = qgis.answer(
        "curb_inlet_capture",
        {"INPUT": layer, "flow": 0.05, **given, "OUTPUT": str(tmp_path / f"it.{suffix}")},
    )
    second = qgis.answer("curb_inlet_capture", {"INPUT": first["id"], "flow": 0.02, **given})
    assert names(second) == names(first)
    expected = client.post("/curb-inlet/capture", json={"flow": 0.02, **given}).json()["bypass"]
    (row,) = second["rows"]
    assert (row[own], row["bypass" if own == "name" else "bypass_1"]) == ("built", expected)
    assert second["drawn"] == [["ok"]]


def test_another_calculations_results_stay(qgis):
    layer = qgis.layer({"opening": "double"}, [[0.5]])
    flows = qgis.answer("radial_gate_discharge", {"INPUT": layer, **GATE})
    (row,) = qgis.answer("radial_gate_opening", {"INPUT": flows["id"], **GATE})["rows"]
    assert row.items() > flows["rows"][0].items()
    assert row["opening_1"] == pytest.approx(0.5)


def test_a_result_in_feet_is_not_read_in_metres(qgis):
    layer = qgis.layer({"flow": "double"}, [[1.0]])
    first = qgis.answer(GUTTER, {"INPUT": layer, **STREET, "units": "us"})
    assert "units" in qgis.refusal(GUTTER, {"INPUT": first["id"], **STREET})


def test_selected_features_only(qgis, spread):
    layer = qgis.layer({"flow": "double"}, [[0.01], [0.02], [0.03]])
    made = qgis.answer(GUTTER, {"INPUT": layer, **STREET}, select=[1, 3])
    pairs = sorted((row["flow"], row["spread"]) for row in made["rows"])
    assert pairs == [(0.01, spread(flow=0.01)), (0.03, spread(flow=0.03))]


def test_an_empty_layer_gets_its_fields(qgis):
    made = qgis.answer(GUTTER, {"INPUT": qgis.layer({"flow": "double"}, []), **STREET})
    assert (made["count"], names(made)[:3]) == (0, ["flow", "carried", "spread"])


def test_a_failed_spread_is_drawn(qgis):
    fields = {"name": "integer", "next": "integer", "flow": "double", "max_spread": "double"}
    layer = qgis.layer(fields, [[1, 2, 0.05, 1], [2, 3, 0.01, 5], [3, None, 0.01, None]])
    given = {"INPUT": layer, "id": "name", "bypass_to": "next", "inlet_length": 3, **STREET}
    made = qgis.answer("curb_inlet_route", given)
    assert made["drawn"] == [["spread_ok is false", "passes is false", "ok"], ["ok"], ["ok"]]
    assert "no field named nmae" in qgis.refusal("curb_inlet_route", given | {"id": "nmae"})


def test_a_choice_is_typed_or_picked(qgis, client):
    grate = {**STREET, "flow": 0.05, "inlet_length": 0.6, "grate_width": 0.6, "grate_type": "p-50"}
    expected = client.post("/curb-inlet/capture", json={**grate, "inlet_type": "grate"}).json()
    layer = qgis.layer({"what": "string"}, [["GRATE"]])
    for kind in ("what", "grate", "'grate'"):
        made = qgis.answer("curb_inlet_capture", {"INPUT": layer, **grate, "inlet_type": kind})
        assert column(made, "captured") == [expected["captured"]]


def test_a_large_layer_with_progress(qgis, spread):
    layer = qgis.layer({"flow": "double"}, [[0.01], [0.02]], ["Point (1 2)"] * 2, copies=50_000)
    made = qgis.answer(GUTTER, {"INPUT": layer, **STREET}, last=2)
    assert made["count"] == 100_000
    assert column(made, "spread") == [spread(flow=0.01), spread(flow=0.02)]
    assert sorted(set(made["progress"])) == [*range(1, 31), *range(60, 101)]


@pytest.mark.parametrize("percent", [10, 30, 80])
def test_cancelling_stops_the_run(qgis, percent):
    layer = qgis.layer({"flow": "double"}, [[0.01]], copies=200)
    made = qgis.run(GUTTER, {"INPUT": layer, **STREET}, cancel_at=percent)
    assert (made["done"], max(made["progress"])) == (False, percent)
