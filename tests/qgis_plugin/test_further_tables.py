"""Tables beside the main one, on a service that has gained a job unknown to the plugin."""

import shutil

import pytest

from support import ROOT, running_server

LEDGER = "radial_gate_ledger"
FIELDS, PRICES = {"crop": "string", "price": "double"}, [["rice", 2], ["hay", 0.5]]
# By hand: 10 ft at 2 and 20 ft at 0.5 for each metre.
COSTS = pytest.approx([6.096, 3.048])


@pytest.fixture(scope="module")
def deliveries(qgis, server, tmp_path_factory):
    folder = tmp_path_factory.mktemp("ledger")
    gates = shutil.copytree(ROOT / "service/hydrorate", folder / "service/hydrorate") / "gates"
    (folder / "artifacts").symlink_to(ROOT / "artifacts")
    shutil.copy(ROOT / "tests/engine/additions/ledger.py", gates)
    with (gates / "__init__.py").open("a") as domain:
        domain.write('GATES.declared["ledger"] = "hydrorate.gates.ledger:LEDGER"\n')
    with running_server(PYTHONPATH=folder / "service") as extended:
        qgis.start(extended.url)
        fields = {"crop": "string", "length_ft": "double"}
        yield {"INPUT": qgis.layer(fields, [["rice", 10], ["hay", 20]]), "units": "si"}
    qgis.start(server.url)


def costs(made):
    return [row["cost"] for row in made["rows"]]


def test_a_table_has_its_boxes_and_they_start_empty(qgis, deliveries):
    told = [f"prices_{it}" for it in ("columns", "ignore", "header_row", "sheet", "encoding")]
    boxes = {name: it for name, it in qgis.dialog(LEDGER).items() if name.startswith("prices")}
    assert list(boxes) == ["prices_layer", "prices_file", *told]
    assert not any(boxes.values())
    assert qgis.advanced(LEDGER) == told


def test_the_log_names_a_layers_fields(qgis, deliveries):
    layer = qgis.layer(FIELDS | {"note": "string"}, [[*it, "old"] for it in PRICES])
    made = qgis.answer(LEDGER, qgis.dialog(LEDGER) | deliveries | {"prices_layer": layer})
    assert costs(made) == COSTS
    assert "prices.price:price" in made["log"]
    assert "Fields not read: prices.note" in made["log"].splitlines()


def test_a_layers_key_is_not_asked_about_unless_it_is_wanted(qgis, deliveries, tmp_path):
    saved = qgis.saved(qgis.layer(FIELDS, PRICES), str(tmp_path / "prices.gpkg"))
    given = deliveries | {"prices_layer": saved}
    assert costs(qgis.answer(LEDGER, given)) == COSTS
    given |= {"prices_columns": "price:fid", "prices_ignore": "price"}
    assert costs(qgis.answer(LEDGER, given)) == pytest.approx([3.048, 2 * 6.096])  # fid is 1, 2


def test_an_unclear_file_names_the_box_that_settles_it(qgis, deliveries, tmp_path):
    (path := tmp_path / "prices.csv").write_text("Tariff\ncrop;$\nrice;2\nhay;0,5\n")
    given = deliveries | {"prices_file": str(path)}
    assert "type price:$ in prices_columns." in qgis.refusal(LEDGER, given)
    assert costs(qgis.answer(LEDGER, given | {"prices_columns": "price:$"})) == COSTS


def test_a_layers_spare_numbers_are_asked_about(qgis, deliveries):
    layer = qgis.layer(FIELDS | {"tax": "double"}, [[*it, 0.2] for it in PRICES])
    given = deliveries | {"prices_layer": layer}
    assert "tax in prices_ignore" in qgis.refusal(LEDGER, given)
    assert costs(qgis.answer(LEDGER, given | {"prices_ignore": "tax"})) == COSTS


def test_a_table_given_twice_or_not_found_is_refused(qgis, deliveries, tmp_path):
    lost = str(tmp_path / "lost.csv")
    both = {"prices_layer": qgis.layer(FIELDS, PRICES), "prices_file": lost}
    assert "not both" in qgis.refusal(LEDGER, deliveries | both)
    for box in both:
        assert "lost.csv" in qgis.refusal(LEDGER, deliveries | {box: lost})


def test_rainfall_is_the_same_typed_and_as_a_layer(qgis, deliveries):
    inlet = {"longitudinal_slope": 0.01, "cross_slope": 0.02, "manning_n": 0.016, "units": "si"}
    inlet |= {"inlet_length": 2, "area": 0.1, "runoff_coefficient": 0.9, "inlet_time": 10}
    inlet["INPUT"] = qgis.layer({"id": "string", "bypass_to": "string"}, [["a", None]])
    rain = qgis.layer({"minutes": "integer", "mm_h": "double"}, [[5, 152], [10, 122], [30, 74]])
    qgis.describe_field(rain, "mm_h", "Intensity (mm/h)")
    for given in ({"idf": "5:152,10:122,30:74"}, {"idf_layer": rain}):
        (row,) = qgis.answer("curb_inlet_route", inlet | given)["rows"]
        assert row["total_flow"] == pytest.approx(0.9 * 122 * 0.1 / 360)  # C i A, by hand
