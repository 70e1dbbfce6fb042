"""Every calculation and model, through every door and format, gives the same answer."""

import io
import json

import numpy as np
import openpyxl
import polars as pl
import pytest

import hydrorate
from hydrorate.cli.main import main
from hydrorate.models.registry import load_registry
from support import CALCULATIONS, as_flags, is_job

PAIRS = [
    (path, model.id)
    for path, calculation in CALCULATIONS.items()
    for model in load_registry().of(calculation.structure)
    if model.id == calculation.default_model or not calculation.only_default_model
]


def written(write):
    def encode(rows):
        write(pl.DataFrame(rows), buffer := io.BytesIO())
        return buffer.getvalue()

    return encode


def as_geojson(rows):
    point = {"type": "Point", "coordinates": [5.1, 52.1]}
    features = [{"type": "Feature", "geometry": point, "properties": row} for row in rows]
    return json.dumps({"type": "FeatureCollection", "features": features}).encode()


def from_columns(content):
    table = json.loads(content)
    return [dict(zip(table, row, strict=True)) for row in zip(*table.values(), strict=True)]


def from_xlsx(content):
    header, *rows = openpyxl.load_workbook(io.BytesIO(content)).active.values
    return [dict(zip(header, row, strict=True)) for row in rows]


FORMATS = {
    "rows.json": (lambda rows: json.dumps(rows).encode(), json.loads),
    "columns.json": (
        lambda rows: json.dumps({name: [row[name] for row in rows] for name in rows[0]}).encode(),
        from_columns,
    ),
    "a.geojson": (as_geojson, lambda text: [f["properties"] for f in json.loads(text)["features"]]),
    "a.csv": (written(pl.DataFrame.write_csv), lambda content: pl.read_csv(content).to_dicts()),
    "a.xlsx": (written(pl.DataFrame.write_excel), from_xlsx),
    "a.parquet": (written(pl.DataFrame.write_parquet), lambda c: pl.read_parquet(c).to_dicts()),
    "a.arrow": (written(pl.DataFrame.write_ipc), lambda content: pl.read_ipc(content).to_dicts()),
}


def cases_of(calculation):
    """The example, cases around it, and one that is refused."""
    example, rng = calculation.example, np.random.default_rng(4)
    if is_job(calculation):
        rows = [dict(zip(example, row, strict=True)) for row in zip(*example.values(), strict=True)]
        bad = {"id": "bad", "cross_slope": -1.0} if "id" in example else {"width": -1.0}
        return [*rows, rows[-1] | bad]
    near = [
        {name: round(value * rng.uniform(0.8, 1.1), 6) for name, value in example.items()}
        for _ in range(4)
    ]
    return [dict(example), *near, {**example, next(iter(example)): -1.0}]


def results(row, calculation):
    """An empty message and a null are alike in CSV and xlsx, and NaN is NumPy's null."""
    values = {name: row[name] for name in calculation.result_names}
    return {
        name: None if value == "" or value != value else value for name, value in values.items()
    }


def cli(calculation, *arguments):
    with pytest.raises(SystemExit) as ended:
        main([calculation.structure, calculation.name, *map(str, arguments)])
    return ended.value.code


@pytest.mark.parametrize(("path", "model"), PAIRS)
def test_every_door_and_format_agrees(client, tmp_path, path, model):
    calculation, options = CALCULATIONS[path], {"model": model, "extrapolate": True}
    function = getattr(
        getattr(hydrorate, calculation.structure.replace("-", "_")), calculation.name
    )
    cases = cases_of(calculation)

    def by_python(rows):
        columns = function(**{name: [row[name] for row in rows] for name in rows[0]}, **options)
        return [
            results({k: v[i] for k, v in columns.items()}, calculation) for i in range(len(rows))
        ]

    expected = by_python(cases)
    assert expected[0]["status"] != "error", expected[0]["message"]
    assert expected[-1]["status"] == "error"

    def check(rows, wanted=expected):
        assert [results(row, calculation) for row in rows] == [
            {k: pytest.approx(v, rel=1e-9) if isinstance(v, float) else v for k, v in row.items()}
            for row in wanted
        ]

    check(by_python(cases[::-1])[::-1])
    for name, (encode, decode) in FORMATS.items():
        content = encode(cases)
        batch = path if is_job(calculation) else f"{path}/batch"
        check(
            decode(client.post(batch, content=content, params=options).raise_for_status().content)
        )
        (tmp_path / name).write_bytes(content)
        out = tmp_path / "answer"
        assert cli(calculation, tmp_path / name, "-o", out, *as_flags(options)) == 1
        check(decode(out.read_bytes()))

    for case, row in [] if is_job(calculation) else zip(cases, expected, strict=True):
        request = case | options
        responses = client.post(path, json=request), client.get(path, params=request)
        code = cli(calculation, *as_flags(request), "-o", tmp_path / "one.json")
        if row["status"] == "error":
            assert [each.json()["detail"][0]["msg"] for each in responses] == [row["message"]] * 2
            assert code == 1
            with pytest.raises(hydrorate.Refused) as refusal:
                function(**request)
            assert str(refusal.value) == row["message"]
        else:
            by_cli = json.loads((tmp_path / "one.json").read_text())
            check([*(each.json() for each in responses), by_cli, function(**request)], [row] * 4)


@pytest.mark.parametrize("path", CALCULATIONS)
def test_result_names_fit_a_shapefile(path):
    names = CALCULATIONS[path].result_names
    assert len({name[:10] for name in names}) == len(names)
