"""Every format into every other, and what Arrow and Parquet keep."""

import io
import json
import pickle
import subprocess
import sys
from datetime import UTC, datetime
from decimal import Decimal
from importlib.resources import files

import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from hydrorate.errors import Refused, Unreadable
from hydrorate.inlets import glossary
from hydrorate.tables.batch import write_frame
from hydrorate.tables.measurements import read_columns
from hydrorate.tables.request import FORMATS, BatchRequest

SERVED = [name for name in FORMATS if name != "shp"]  # Which needs geometry
FRAME = pl.DataFrame(
    {"id": ["007", "é"], "SL": [0.01, None], "Sx": [0.04] * 2, "Q": [0.01] * 2, "n": [0.013] * 2}
)


@pytest.mark.parametrize("source", SERVED)
@pytest.mark.parametrize("target", SERVED)
def test_each_format_converts_to_each_other(answer, hec22, tmp_path, source, target):
    write_frame(FRAME, tmp_path / "full", source)
    first = answer(tmp_path / "full", target, prefix="old_")
    assert first.summary.format == target
    assert first.summary.counts == {"ok": 1, "extrapolated": 0, "error": 1}
    rows = answer(first.path, "json").json
    assert [row["id"] for row in rows] == ["007", "é"]
    assert rows[0]["length"] == float(rows[0]["old_length"]) == hec22()
    assert rows[1]["status"] == "error"

    write_frame(FRAME.clear(), tmp_path / "empty", source)
    assert sum(answer(tmp_path / "empty", target).summary.counts.values()) == 0


def test_a_header_without_rows_gives_an_empty_table_of_the_right_types(answer):
    assert answer("SL,Sx,Q").content.startswith(b"SL,Sx,Q,length,")
    back = pl.read_parquet(answer("SL,Sx,Q", "parquet").path)
    assert (len(back), back["length"].dtype, back["status"].dtype) == (0, pl.Float64, pl.String)


def typed_table():
    own = {
        "big": pa.array([2**64 - 1], pa.uint64()),
        "sort": pa.array(["curb"]).dictionary_encode(),
        "seen": pa.array([datetime(2020, 3, 1, tzinfo=UTC)], pa.timestamp("us", "UTC")),
        "tags": pa.array([[{"a": 1}]]),
        "SL": pa.array([Decimal("0.010")]),
        "Sx": pa.array([0.04], pa.float32()),
        "Q": pa.array(["0.01"]).dictionary_encode(),
        "n": pa.array([0.013]),
    }
    return pa.table(own, metadata={"source": "survey"})


@pytest.mark.parametrize(
    ("begin", "read", "media_type"),
    [
        (pq.ParquetWriter, pq.read_table, "parquet"),
        (pa.ipc.new_file, lambda file: pa.ipc.open_file(file).read_all(), "arrow.file"),
        (pa.ipc.new_stream, lambda file: pa.ipc.open_stream(file).read_all(), "arrow.stream"),
    ],
)
def test_types_and_metadata_come_back(answer, hec22, begin, read, media_type):
    rank = pa.DictionaryArray.from_arrays([0], ["minor", "major"], ordered=True)
    station = pa.field("station", pa.int64(), nullable=False, metadata={"unit": "ft"})
    table = typed_table().append_column("rank", rank).append_column(station, [[100]])
    sink = io.BytesIO()
    with begin(sink, table.schema) as writer:
        writer.write(table)
    answered = answer(sink.getvalue())
    back = read(io.BytesIO(answered.content))
    assert answered.summary.media_type.endswith(media_type)
    assert back.select(table.column_names).equals(table)
    assert back.schema.metadata == {b"source": b"survey"}
    assert back.field("station").metadata == {b"unit": b"ft"}
    assert back["length"].to_pylist() == [hec22()]
    (row,) = answer(sink.getvalue(), "json").json
    assert (row["big"], row["sort"], row["tags"]) == (2**64 - 1, "curb", [{"a": 1}])
    assert datetime.fromisoformat(row["seen"]) == datetime(2020, 3, 1, tzinfo=UTC)


def test_parquets_own_types_come_back(answer, tmp_path):
    """As a writer other than Arrow's states them: with no Arrow schema in the file."""
    table = typed_table().append_column("id", pa.array([bytes(range(16))], pa.uuid()))
    table = table.append_column("notes", pa.array(["{}"], pa.json_()))
    pq.write_table(table, tmp_path / "in", store_schema=False)
    *_, key, notes = list(pq.ParquetFile(answer(tmp_path / "in").path).schema)[: table.num_columns]
    assert (key.logical_type.type, notes.logical_type.type) == ("UUID", "JSON")


def test_a_time_beyond_the_calendar_is_kept_but_cannot_be_written_as_text(answer):
    sink = io.BytesIO()
    pq.write_table(typed_table().append_column("end", pa.array([2**62], pa.timestamp("ms"))), sink)
    assert answer(sink.getvalue()).summary.counts["ok"] == 1
    with pytest.raises(Unreadable, match="out-of-range"):
        answer(sink.getvalue(), "csv")


def test_a_json_column_gets_the_one_type_that_loses_nothing(answer):
    own = {"whole": [1, None], "real": [1, 0.5], "huge": [1, 2**70], "mixed": [1, "a"]}
    table = own | {"flag": [True, None], "SL": [0.01] * 2, "Sx": [0.04] * 2, "Q": [0.01] * 2}
    back = pq.read_table(answer(json.dumps(table), "parquet").path).to_pydict()
    assert {key: back[key] for key in table} == table | {
        "huge": ["1", str(2**70)],
        "mixed": ["1", "a"],
    }


@pytest.mark.parametrize("format", ["csv", "json", "xlsx", "parquet"])
def test_a_street_longer_than_a_block_is_routed_whole(answer, tmp_path, format):
    count = 17_000 if format in ("json", "xlsx") else 70_000
    links = [count - 1.0, *[None] * (count - 1)]
    write_frame(pl.DataFrame({"id": range(count), "bypass_to": links}), tmp_path / "in", format)
    constants = {"longitudinal_slope": 0.01, "cross_slope": 0.04, "manning_n": 0.013}
    constants |= {"flow": 0.01, "inlet_length": 1}
    routed = answer(tmp_path / "in", "parquet", path="/curb-inlet/route", constants=constants)
    back = pl.read_parquet(routed.path)
    assert back["total_flow"][-1] == pytest.approx(0.01 + back["bypass"][0])
    assert back["total_flow"][-1] > back["total_flow"][-2]
    assert routed.summary.counts["ok"] == count


def test_measurements_are_read_into_si(tmp_path):
    wanted = [glossary.INLET_LENGTH_NEEDED, glossary.GUTTER_FLOW, glossary.DEPTH]
    runs = read_columns(
        files("hydrorate_training") / "data/curb_inlet_runs.csv", wanted, None, None
    )
    assert runs.sources == {"length": "length_m", "flow": "flow_m3s", "depth": "depth_m"}
    assert [column[0] for column in runs.columns.values()] == [0.6096, 0.000991, 0.0126]

    (tmp_path / "own").write_text("length,Q (L/s)\n2,5\nx,6\n")
    own = read_columns(tmp_path / "own", wanted, "us", None)
    assert (own.columns["length"][0], own.columns["flow"][0]) == pytest.approx((0.6096, 0.005))
    assert own.faults[0].messages == ["length is 'x', not a number"]


@pytest.mark.parametrize(
    "content",
    [
        '{"fieldAliases": {"flow": "Flow (cfs)"}, "features": [{"attributes": {"flow": 2}}]}',
        "TOA5,Main St\nRECORD,flow\nRN,cfs\n,Avg\n1,2\n",
    ],
)
def test_measurements_take_a_unit_that_stands_apart_from_the_header(tmp_path, content):
    (tmp_path / "runs").write_text(content)
    runs = read_columns(tmp_path / "runs", [glossary.GUTTER_FLOW], None, None)
    assert runs.columns["flow"] == pytest.approx([2 * 0.3048**3])  # The international foot


def test_measurements_in_us_units_leave_bare_ones_in_doubt(tmp_path):
    (tmp_path / "runs").write_text("length,flow\n2,0.5 cfs\n")
    wanted = [glossary.INLET_LENGTH_NEEDED, glossary.GUTTER_FLOW]
    with pytest.raises(Refused, match="'flow' has values in US units"):
        read_columns(tmp_path / "runs", wanted, None, None)
    assert read_columns(tmp_path / "runs", wanted, "si", None).columns["length"] == [2]


def test_a_request_travels_to_a_worker_without_polars():
    code = (
        "import pickle, sys; print(pickle.load(sys.stdin.buffer).prefix, 'polars' in sys.modules)"
    )
    sent = pickle.dumps(BatchRequest(prefix="p"))
    assert subprocess.check_output([sys.executable, "-c", code], input=sent).split() == [
        b"p",
        b"False",
    ]


@pytest.mark.parametrize("to", [None, "csv", "parquet", "esrijson"])
def test_rows_keep_their_messages_in_blocks_with_few_and_with_many(answer, to):
    flows = [f'"{row}", or so' for row in range(1500)] + [0.01] * 65_000 + ['"late", too']
    columns = {name: [it] * len(flows) for name, it in {"SL": 0.01, "Sx": 0.04, "n": 0.013}.items()}
    answered = answer(json.dumps(columns | {"Q": flows}), to)
    if to == "esrijson":
        messages = [feature["attributes"]["message"] for feature in answered.json["features"]]
    elif to:
        messages = getattr(pl, f"read_{to}")(answered.content)["message"].fill_null("").to_list()
    else:
        messages = answered.json["message"]
    assert messages == ["" if it == 0.01 else f"flow is {it!r}, not a number" for it in flows]
