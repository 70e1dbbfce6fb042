"""Start-up, load and faults, on real processes."""

import io
import os
import shutil
import signal
import socket
import subprocess
from contextlib import closing

import httpx
import polars as pl
import psutil
import pytest
from prometheus_client.parser import text_string_to_metric_families

from hydrorate.errors import ArtifactError
from hydrorate.models.registry import load_registry
from support import HYDRORATE, ROOT, free_port, is_up, running_server, wait_until

BATCH = "/curb-inlet/length/batch"
TABLE = b"SL,Sx,Q\n" + b"0.01,0.04,0.005\n" * 100
CASE = "/curb-inlet/length?longitudinal_slope=0.01&cross_slope=0.04&flow=0.005"
ONE_PLACE = {"HYDRORATE_BATCH_WORKERS": 1, "HYDRORATE_BATCH_QUEUE": 0}


def begin_upload(server, length=None):
    """Send a batch's headers and wait for the service's first word."""
    connection = socket.create_connection(("127.0.0.1", server.port), timeout=60)
    connection.sendall(
        f"POST {BATCH} HTTP/1.1\r\nHost: x\r\nContent-Length: {length or len(TABLE)}\r\n"
        "Expect: 100-continue\r\nConnection: close\r\n\r\n".encode()
    )
    return connection, connection.recv(4096)


def send_at_once(server, body, query=""):
    """A whole batch in one write, so that no pause of ours can pass for a stalled upload."""
    connection = socket.create_connection(("127.0.0.1", server.port), timeout=60)
    head = f"POST {BATCH}{query} HTTP/1.1\r\nHost: x\r\nContent-Length: {len(body)}\r\n"
    connection.sendall(f"{head}Connection: close\r\n\r\n".encode() + body)
    return connection


@pytest.mark.parametrize("framing", [(), ("-H", "Transfer-Encoding: chunked")])
@pytest.mark.parametrize("rows", [1, 10_000])
def test_an_offer_of_http_2_is_passed_over(server, client, curl, framing, rows):
    """Java's own client makes this offer by default. The second call reuses the connection."""
    table, url = TABLE + b"0.01,0.04,0.005\n" * rows, server.url + BATCH
    command = [curl, "-s", "--noproxy", "*", "--http2", *framing, "--data-binary", "@-", url, url]
    answers = subprocess.run(command, input=table, capture_output=True, timeout=60).stdout
    assert answers == client.post(BATCH, content=table).raise_for_status().content * 2


def has_ended(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def read_to_end(connection):
    with closing(connection):
        return b"".join(iter(lambda: connection.recv(65536), b""))


def start_failure(**variables):
    command = [*HYDRORATE, "serve", "--port", str(free_port())]
    done = subprocess.run(command, env={**os.environ, **variables}, capture_output=True, timeout=60)
    assert done.returncode == 2
    (line,) = done.stderr.decode().splitlines()
    return line


@pytest.mark.parametrize("fault", ["missing", "corrupt", "edited"])
def test_any_damaged_bundled_file_is_named(tmp_path, fault):
    bundled = shutil.copytree(ROOT / "artifacts", tmp_path / "artifacts")
    for path in sorted(each for each in bundled.rglob("*.*") if "curb-inlet" not in each.parts):
        whole = path.read_bytes()
        if fault == "missing":
            path.unlink()
        elif fault == "corrupt" or path.name == "index.json":
            path.write_bytes(whole[: len(whole) // 2])
        else:
            path.write_bytes(whole + b" ")
        with pytest.raises(ArtifactError) as failure:
            load_registry(bundled=bundled)
        assert str(path) in str(failure.value)
        path.write_bytes(whole)


def test_a_missing_folder_of_models_stops_start_up(tmp_path):
    assert "does not exist" in start_failure(HYDRORATE_ARTIFACTS=str(tmp_path / "absent"))


def test_a_bad_setting_stops_start_up_naming_it():
    assert "HYDRORATE_MAX_ROWS" in start_failure(HYDRORATE_MAX_ROWS="many")


def test_it_listens_on_loopback_and_connects_to_nothing(server, client):
    assert client.post(BATCH, content=TABLE).status_code == 200
    parent = psutil.Process(server.process.pid)
    sockets = [each for one in (parent, *parent.children()) for each in one.net_connections()]
    assert {tuple(each.laddr) for each in sockets} == {("127.0.0.1", server.port)}


def test_cors_is_off_until_set(client):
    origin = {"Origin": "https://maps.example"}
    assert "access-control-allow-origin" not in client.get(CASE, headers=origin).headers
    allowed = {"HYDRORATE_CORS_ORIGINS": "https://a.example, https://maps.example"}
    with running_server(**allowed) as server, server.client() as opened:
        headers = opened.get(CASE, headers=origin).headers
        assert headers["access-control-allow-origin"] == "https://maps.example"
        assert "X-Hydrorate-Digest" in headers["access-control-expose-headers"]


def test_a_full_queue_refuses_before_the_body_and_a_hang_up_frees_it(tmp_path):
    with running_server(**ONE_PLACE, TMPDIR=tmp_path) as server, server.client() as client:
        holder, word = begin_upload(server)
        assert b"100 Continue" in word
        second, word = begin_upload(server)
        assert b" 503 " in word
        assert b"retry-after" in word.lower()
        second.close()
        assert client.get(CASE).status_code == 200
        assert client.post(BATCH, content=TABLE).status_code == 503
        holder.sendall(TABLE[:20])
        holder.close()
        wait_until(lambda: client.post(BATCH, content=TABLE).is_success, "the freed place")
        wait_until(lambda: not list(tmp_path.glob("hydrorate-*")), "scratch files to go")
        assert "Traceback" not in server.log.read_text()


def test_a_stalled_upload_gets_a_408_and_frees_its_place():
    with running_server(**ONE_PLACE, HYDRORATE_STALL_SECONDS=0.5) as server:
        stalled, word = begin_upload(server)
        assert b" 408 " in word + read_to_end(stalled)
        assert read_to_end(send_at_once(server, TABLE)).startswith(b"HTTP/1.1 200 ")


def test_a_client_that_stops_reading_frees_its_place():
    # A few kilobytes, whose answer is more than the sockets' buffers hold.
    pl.read_csv(TABLE + TABLE[8:] * 1500).write_parquet(table := io.BytesIO())
    with (
        running_server(**ONE_PLACE, HYDRORATE_STALL_SECONDS=0.5) as server,
        server.client() as client,
    ):
        deaf = send_at_once(server, table.getvalue(), "?format=csv")
        assert b" 200 " in deaf.recv(100)
        wait_until(lambda: client.post(BATCH, content=TABLE).is_success, "the freed place")
        assert read_to_end(deaf).count(b",gp,si,ok,") < 150_000


def test_an_answer_never_arrives_as_a_head_alone(server):
    with socket.create_connection(("127.0.0.1", server.port), timeout=60) as connection:
        for _ in range(300):
            connection.sendall(f"GET {CASE} HTTP/1.1\r\nHost: x\r\n\r\n".encode())
            assert connection.recv(4096).endswith(b"}")


def test_an_oversized_body_is_refused_from_its_headers(server):
    connection, word = begin_upload(server, 2**40)
    connection.close()
    assert b" 413 " in word


def test_sigterm_finishes_the_requests_in_flight():
    with running_server() as server:
        connection, _ = begin_upload(server)
        server.process.send_signal(signal.SIGTERM)
        wait_until(lambda: not is_up(server.url), "the listener to close")
        connection.sendall(TABLE)
        answer = read_to_end(connection)
        assert b" 200 " in answer
        assert answer.count(b",gp,si,ok,") == 100
        server.process.wait(60)


def test_a_killed_batch_process_is_replaced_and_none_outlives_the_server():
    with running_server() as server, server.client() as client:
        assert client.post(BATCH, content=TABLE).status_code == 200
        (first,) = psutil.Process(server.process.pid).children()
        first.kill()
        wait_until(lambda: not first.is_running(), "the process to be reaped")
        assert client.post(BATCH, content=TABLE).status_code == 200
        (second,) = psutil.Process(server.process.pid).children()
        server.process.kill()
        wait_until(lambda: has_ended(second), "it to leave")


def test_a_killed_worker_is_replaced_and_metrics_add_up_across_workers():
    def ready():
        return server.log.read_text().count("Application startup complete")

    def get(path):
        """On a new connection, which either worker may take."""
        return httpx.get(server.url + path, trust_env=False, timeout=60)

    def call(times):
        for _ in range(times):
            assert get(CASE).status_code == 200

    with running_server("--workers", "2") as server:
        wait_until(lambda: ready() == 2, "both workers")
        call(20)
        children = psutil.Process(server.process.pid).children()
        for worker in [each for each in children if "spawn_main" in " ".join(each.cmdline())]:
            worker.kill()
        wait_until(lambda: ready() == 4, "both replacements")
        call(20)
        text = get("/metrics").text
        samples = [
            each for family in text_string_to_metric_families(text) for each in family.samples
        ]
        (cases,) = [each for each in samples if each.name == "hydrorate_cases_total"]
        assert (cases.labels, cases.value) == ({"calculation": CASE[:18], "status": "ok"}, 40)
