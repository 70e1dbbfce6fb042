import os
import shutil
import socket
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager

import httpx
import pytest
import yaml

from hydrorate import curb_inlet
from support import ROOT, free_port, is_up, running_server, wait_until

CASE = {"longitudinal_slope": 0.01, "cross_slope": 0.04, "flow": 0.005}
COMPOSE = yaml.safe_load((ROOT / "docker-compose.yml").read_text())["services"]


@contextmanager
def proxy(nginx, folder, replicas):
    """The deployed configuration, with only its addresses changed."""
    config, port = shutil.copytree(ROOT / "deploy", folder / "deploy"), free_port()
    (config / "listen.conf").write_text(f"listen 127.0.0.1:{port};")
    servers = (config / "replicas.conf").read_text()
    for number, replica in enumerate(replicas, 1):
        servers = servers.replace(f"replica-{number}:8000", f"127.0.0.1:{replica.port}")
    (config / "replicas.conf").write_text(servers)
    command = [nginx, "-e", "stderr", "-p", folder, "-c", config / "nginx.conf"]
    # Started as root, nginx's workers would become a user who cannot enter the test's folder.
    process = subprocess.Popen(command + ["-g", "user root;"] * (os.geteuid() == 0))
    try:
        wait_until(lambda: is_up(f"http://127.0.0.1:{port}"), "nginx")
        yield f"http://127.0.0.1:{port}"
    finally:
        process.terminate()
        process.wait()


def test_no_request_is_lost_when_a_replica_is_killed_under_load(nginx, tmp_path):
    expected, answered, stop = (
        pytest.approx(curb_inlet.length(**CASE).length),
        [],
        threading.Event(),
    )

    def call_until_stopped(url, path, body):
        with httpx.Client(base_url=url, trust_env=False, timeout=60) as client:
            for _ in range(20_000):
                answer = client.post(path, json=body).raise_for_status().json()
                assert (answer[-1] if isinstance(body, list) else answer)["length"] == expected
                answered.append(path)
                if stop.is_set():
                    return

    def counted(server):
        with server.client() as client:
            return 'path="/curb-inlet/length"' in client.get("/metrics").text

    def wait_for_more():
        goal = len(answered) + 300
        wait_until(lambda: len(answered) > goal or any(each.done() for each in callers), "answers")

    work = [("/curb-inlet/length", CASE)] * 7 + [("/curb-inlet/length/batch", [CASE] * 20)]
    with (
        running_server(TMPDIR=tmp_path) as doomed,
        running_server() as survivor,
        proxy(nginx, tmp_path, [doomed, survivor]) as url,
        ThreadPoolExecutor(len(work)) as pool,
    ):
        callers = [pool.submit(call_until_stopped, url, *each) for each in work]
        try:
            wait_for_more()
            assert counted(doomed)
            assert counted(survivor)
            doomed.process.kill()
            wait_for_more()
        finally:
            stop.set()
        for caller in callers:
            caller.result()


def test_a_batch_that_one_replica_turns_away_goes_to_the_other(nginx, tmp_path):
    def batches(count):
        return {
            client.post("/curb-inlet/length/batch", json=[CASE]).status_code for _ in range(count)
        }

    def places_taken(name):
        return len(list((tmp_path / name).glob("hydrorate-*")))

    def replica_in(name):
        (tmp_path / name).mkdir()
        return running_server(
            HYDRORATE_BATCH_WORKERS=1,
            HYDRORATE_BATCH_QUEUE=0,
            HYDRORATE_STALL_SECONDS=600,
            TMPDIR=tmp_path / name,
        )

    def fill(replica, name):
        """An upload holds the only place, from when the replica has made its folder."""
        upload = stack.enter_context(socket.create_connection(("127.0.0.1", replica.port)))
        upload.sendall(b"POST /curb-inlet/length/batch HTTP/1.1\r\nContent-Length: 9\r\n\r\n[")
        wait_until(lambda: places_taken(name), "the upload's place")

    with (
        replica_in("first") as first,
        replica_in("second") as second,
        proxy(nginx, tmp_path, [first, second]) as url,
        httpx.Client(base_url=url, trust_env=False, timeout=60) as client,
        ExitStack() as stack,
    ):
        fill(first, "first")
        for _ in range(2):
            assert batches(1) == {200}
            wait_until(lambda: not places_taken("second"), "that batch's place")
        fill(second, "second")
        assert batches(8) == {503}
        assert client.post("/curb-inlet/length", json=CASE).status_code == 200


def test_the_compose_file_fits_the_compose_specification():
    command = [sys.executable, "-m", "check_jsonschema", "--builtin-schema", "vendor.compose-spec"]
    subprocess.run([*command, ROOT / "docker-compose.yml"], check=True)


def test_compose_publishes_only_the_proxy_on_localhost_and_names_its_replicas():
    ports = {name: service["ports"] for name, service in COMPOSE.items() if "ports" in service}
    assert ports == {"proxy": ["127.0.0.1:8000:8080"]}
    lines = (ROOT / "deploy/replicas.conf").read_text().splitlines()
    upstreams = {line.split()[1].removesuffix(":8000") for line in lines if line[0] != "#"}
    assert upstreams == COMPOSE.keys() - {"proxy"} == COMPOSE["proxy"]["depends_on"].keys()


def test_compose_gives_every_replica_the_folder_of_models():
    for name in COMPOSE.keys() - {"proxy"}:
        (mount,) = COMPOSE[name]["volumes"]
        assert mount["target"] == COMPOSE[name]["environment"]["HYDRORATE_ARTIFACTS"]
        assert (ROOT / mount["source"].partition(":-")[2].removesuffix("}")).samefile(
            ROOT / "my-models"
        )
