"""A request that needs too much memory, time or room is stopped, and the next is served."""

import io
import json
import resource
import socket
from concurrent.futures import ThreadPoolExecutor

import psutil
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from support import running_server, wait_until

BATCH = "/curb-inlet/length/batch"
SMALL = b"SL,Sx,Q\n0.01,0.04,0.005\n"


def repeated_text():
    """A few kilobytes of Parquet that unpack to a gigabyte."""
    note = pa.DictionaryArray.from_arrays([0] * 10_000, ["x" * 100_000])
    table = pa.table({"note": note} | {name: [0.01] * 10_000 for name in ("SL", "Sx", "Q")})
    sink = io.BytesIO()
    pq.write_table(table, sink, store_schema=False)
    return sink.getvalue()


def test_a_batch_past_its_memory_is_refused():
    with running_server(HYDRORATE_BATCH_MEMORY=500_000_000) as server, server.client() as client:
        for content in (repeated_text(), b"[" + b"{}," * 20_000_000 + b"{}]"):
            response = client.post(BATCH, content=content)
            assert response.status_code == 413
            assert "too_large" in response.text
            assert "500,000,000 bytes of memory" in response.text
        assert client.post(BATCH, content=SMALL).status_code == 200


def test_a_batch_past_its_time_is_refused():
    with running_server(HYDRORATE_BATCH_SECONDS=0.01) as server, server.client() as client:
        response = client.post(BATCH, content=SMALL + b"0.01,0.04,0.005\n" * 1_000_000)
        assert response.status_code == 413
        assert "over 0.01 seconds" in response.text


def failure(response):
    return response.status_code, response.json()["detail"][0]["code"]


def test_a_layer_that_runs_out_of_room_is_a_503():
    point = {"type": "Point", "coordinates": [1, 2]}
    feature = {"properties": {"SL": 0.01, "Sx": 0.04, "Q": 0.01}, "geometry": point}
    layer = json.dumps({"type": "FeatureCollection", "features": [feature] * 12_000})
    # Under the cap, Python would leave a large module's bytecode cut short for every later test.
    with running_server(PYTHONDONTWRITEBYTECODE=1) as server, server.client() as client:
        package = client.post(f"{BATCH}?format=gpkg&prefix=a", content=layer).raise_for_status()
        (worker,) = psutil.Process(server.process.pid).children()
        # Too small for an empty GeoPackage, and then for the rows alone.
        for cap in (20_000, 1_500_000):
            worker.rlimit(resource.RLIMIT_FSIZE, (cap, resource.RLIM_INFINITY))
            for format, content in (("gpkg", layer), ("gpkg", package.content), ("shp", layer)):
                response = client.post(f"{BATCH}?format={format}", content=content)
                assert failure(response) == (503, "no_room"), (cap, format)


def test_a_batch_gets_a_new_process_only_if_it_had_not_begun(tmp_path):
    def spooled(name):
        return list(tmp_path.glob(f"hydrorate-*/{name}"))

    with (
        running_server(TMPDIR=tmp_path) as server,
        server.client() as client,
        ThreadPoolExecutor() as thread,
    ):
        client.post(BATCH, content=SMALL).raise_for_status()
        wait_until(lambda: not spooled("body"), "the first batch's files to go")
        (idle,) = psutil.Process(server.process.pid).children()
        idle.suspend()  # So that it is handed the batch, but cannot begin it.
        posted = thread.submit(client.post, BATCH, content=SMALL)
        wait_until(lambda: [it for it in spooled("body") if it.stat().st_size], "the upload")
        client.get("/health")
        idle.kill()
        assert posted.result().status_code == 200

        wait_until(lambda: not spooled("worker"), "the second batch's files to go")
        (busy,) = psutil.Process(server.process.pid).children()
        posted = thread.submit(client.post, BATCH, content=SMALL + SMALL[8:] * 1_900_000)
        wait_until(lambda: spooled("worker"), "the batch to begin", every=0.001)
        busy.kill()
        assert failure(posted.result()) == (503, "busy")


def exchange(server, request):
    with socket.create_connection(("127.0.0.1", server.port), timeout=60) as connection:
        connection.sendall(request)
        return connection.makefile("rb").read()


@pytest.mark.parametrize("filler", [b"a", b"\r\nb:c"])
def test_a_head_may_be_128_kib(server, filler):
    start = b"GET /health HTTP/1.1\r\nConnection: close\r\nX: " + filler * 20_000
    assert b" 200 " in exchange(server, start.ljust(2**17 - 4, b"a") + b"\r\n\r\n")
    head, _, body = exchange(server, start.ljust(2**17, b"a")).partition(b"\r\n\r\n")
    assert b" 431 " in head
    assert json.loads(body)["detail"][0]["code"] == "too_large"


def test_trailers_have_that_limit_too(server):
    head = f"POST {BATCH} HTTP/1.1\r\nTransfer-Encoding: chunked\r\n\r\n".encode()
    assert b" 431 " in exchange(server, (head + b"0\r\nX: ").ljust(2**18, b"a"))
