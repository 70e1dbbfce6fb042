"""The manual's arterial, with its further tables and switches, through each door."""

import json

import polars as pl
import pytest

import hydrorate
from support import ROOT, as_flags, run_cli

ARTERIAL = json.loads((ROOT / "docs/examples/arterial.json").read_text())
TABLES = {
    name: pl.DataFrame(it["rows"]).write_csv()
    for name, it in ARTERIAL["tables"].items()
    if "rows" in it
}
TABLES["idf"] = (ROOT / "docs/examples/rain.csv").read_text()
TABLES["inlets"] = "id,station,side,name\nCB-1,700,left,Curb 10\nCB-2,2000,right,Vane 4\n"


@pytest.mark.parametrize(
    "switches", [{"flanking": "false"}, {"place": "false"}, {"result_table": "gutters"}], ids=str
)
def test_every_door_and_a_saved_project_agree(client, tmp_path, switches):
    values, further = ARTERIAL["values"] | switches, TABLES.keys() - {"profile"}
    for name, text in TABLES.items():
        (tmp_path / f"{name}.csv").write_text(text)
    files = {name: tmp_path / f"{name}.csv" for name in further}
    flags = [*as_flags(values | files), "--format=json", "--save=road.json"]
    done = run_cli("curb-inlet", "layout", "profile.csv", *flags, cwd=tmp_path)
    rows = json.loads(done.stdout)

    parts = {"file": TABLES["profile"], **{name: TABLES[name] for name in further}}
    form = client.post("/curb-inlet/layout", params=values | {"format": "json"}, files=parts)
    saved = json.loads((tmp_path / "road.json").read_text())
    inline = saved | {"tables": {name: {"text": text} for name, text in TABLES.items()}}
    typed = values | {name: False for name, it in switches.items() if it == "false"}
    assert rows == form.json()
    assert rows == client.post("/run", json=inline).json()
    assert rows == json.loads(run_cli("run", tmp_path / "road.json").stdout)
    assert rows == hydrorate.run(tmp_path / "road.json").to_dicts()
    assert (
        rows == hydrorate.curb_inlet.layout(tmp_path / "profile.csv", **typed, **files).to_dicts()
    )

    assert {row["side"] for row in rows} == {"left", "right"}
    if "place" in switches:
        assert [(row["id"], row["passes"]) for row in rows] == [("CB-1", False), ("CB-2", False)]
    elif "flanking" in switches:
        assert {row["role"] for row in rows} == {"grade", "sag", "fixed"}
    else:
        assert "id" not in rows[0]
