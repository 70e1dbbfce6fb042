"""Models that come, change and go under a running service of two workers."""

import hashlib
import json
import shutil
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager

import httpx
import psutil
import pytest

from support import ROOT, running_server, wait_until

LENGTH, DIGEST = "/curb-inlet/length", "X-Hydrorate-Digest"
CASE = {"longitudinal_slope": 0.01, "cross_slope": 0.04, "flow": 0.01, "manning_n": 0.01}
TABLE = f"{','.join(CASE)}\n{','.join(map(str, CASE.values()))}\n"
GAUGED = ROOT / "tests/training/fixtures/format-1/radial-gate/old-calibrate"


def write_model(root, name, length):
    """A model that answers `length` to every case, written in place. Returns its digest."""
    content = json.dumps({"kind": "linear", "intercept": length, "coefficients": [0]})
    manifest = json.loads((ROOT / "artifacts/curb-inlet/muhammad/manifest.json").read_text())
    checksum = hashlib.sha256(content.encode()).hexdigest()
    part = {"file": "flow.json", "sha256": checksum, "inputs": ["flow"], "ranges": {}}
    card = json.dumps(manifest | {"id": name, "parts": {"flow": part}})
    (folder := root / "curb-inlet" / name).mkdir(parents=True, exist_ok=True)
    (folder / "flow.json").write_text(content)
    (folder / "manifest.json").write_text(card)
    return hashlib.sha256(card.encode()).hexdigest()


@contextmanager
def one_client_for_each_worker(server):
    """A connection stays with the worker that accepted it."""
    clients, kept = {}, httpx.Limits(keepalive_expiry=None)
    with ExitStack() as stack:

        def have_both():
            client = stack.enter_context(
                httpx.Client(base_url=server.url, timeout=60, trust_env=False, limits=kept)
            )
            ours = client.get("/health").extensions["network_stream"].get_extra_info("client_addr")
            for worker in psutil.Process(server.process.pid).children():
                if any(tuple(it.raddr) == ours for it in worker.net_connections()):
                    clients.setdefault(worker.pid, client)
            return len(clients) == 2

        wait_until(have_both, "a connection to each worker")
        yield list(clients.values())


@pytest.fixture(scope="module")
def root(tmp_path_factory):
    """With all that can be there from the start, since each change has both workers rebuild."""
    root = tmp_path_factory.mktemp("models")
    for name in ("steady", "damaged", "later", "busy"):
        write_model(root, name, 1.5)
    (root / "curb-inlet/damaged/flow.json").write_text("{")
    return root


@pytest.fixture(scope="module")
def server(root):
    with running_server("--workers", "2", HYDRORATE_ARTIFACTS=root) as running:
        yield running


@pytest.fixture(scope="module")
def clients(server):
    with one_client_for_each_worker(server) as both:
        yield both


def wait_for(clients, name, digest):
    def listed(client):
        return {card["id"]: card["digest"] for card in client.get("/models").json()}.get(name)

    wait_until(lambda: all(listed(it) == digest for it in clients), name, every=0.2)


def asked(client, name):
    """By the paths of single cases, often enough to be replayed, and by a batch process."""
    case = CASE | {"model": name}
    project = {"format_version": 1, "calculation": LENGTH, "values": case}
    return [
        *(client.post(LENGTH, json=case) for _ in range(5)),
        client.get(LENGTH, params=case),
        client.post(f"{LENGTH}/batch", params={"model": name}, content=TABLE),
        client.post("/run", json=project),
    ]


def offered(client):
    return next(it for it in client.get("/calculations").json() if it["path"] == LENGTH)["models"]


def test_a_model_comes_changes_and_goes_in_every_process(root, clients):
    for length in (None, 1.25, 2.75, None):
        digest = length and write_model(root, "mine", length)
        if not length:
            shutil.rmtree(root / "curb-inlet/mine", ignore_errors=True)
        wait_for(clients, "mine", digest)
        for client in clients:
            assert ("mine" in offered(client)) == bool(length)
            for answer in asked(client, "mine"):
                assert answer.status_code == (200 if length else 422), answer.text
                assert answer.headers.get(DIGEST) == digest
                assert str(length or "mine") in answer.text


def test_a_new_calibration_serves_sites_jobs_and_openapi(root, clients):
    # That model's gate is 3 m wide.
    sites = "site,model,width,radius,trunnion_height\nA,old-calibrate,3,4,2.7"
    case = {"opening": 0.9, "upstream_depth": 3, "tailwater_depth": 2, "sites": sites, "site": "A"}
    paths = ["/radial-gate/discharge", "/radial-gate/rating"]
    assert [clients[0].get(path, params=case).status_code for path in paths] == [422, 422]
    shutil.copytree(GAUGED, root / "radial-gate/old-calibrate")
    digest = hashlib.sha256((GAUGED / "manifest.json").read_bytes()).hexdigest()
    wait_for(clients, "old-calibrate", digest)
    for client in clients:
        for path in paths:
            answer = client.get(path, params=case)
            assert answer.headers.get(DIGEST) == digest, answer.text
    assert "old-calibrate" in clients[0].get("/openapi.json").text


def test_a_damaged_model_is_logged_once_and_served_when_mended(root, server, clients):
    assert all("later" in offered(it) and "damaged" not in offered(it) for it in clients)
    (root / "curb-inlet/later/manifest.json").write_text('{"format_version": 1, "id"')
    wait_for(clients, "damaged", write_model(root, "damaged", 2.0))
    wait_for(clients, "later", None)
    for client in clients:
        assert {it.status_code for it in asked(client, "steady")} == {200}
        assert {it.status_code for it in asked(client, "later")} == {422}
    log = server.log.read_text()
    assert log.count("damaged/flow.json: its checksum") == log.count("later/manifest.json") == 1


def test_each_answer_during_a_replacement_is_of_one_whole_model(root, server, clients):
    lengths = {write_model(root / ".draft", "busy", 1.5): 1.5}
    wait_for(clients, "busy", *lengths)
    answers, done = [], []

    def keep_asking():
        with server.client() as client:
            while not done:
                answers.append(client.post(LENGTH, json=CASE | {"model": "busy"}))
                time.sleep(0.02)  # Callers that never pause starve the rebuild.

    with ThreadPoolExecutor(4) as pool:
        callers = [pool.submit(keep_asking) for _ in range(4)]
        try:
            wait_until(lambda: answers, "an answer")
            digest = write_model(root / ".draft", "busy", 2.5)
            lengths[digest] = 2.5
            shutil.copytree(root / ".draft/curb-inlet", root / "curb-inlet", dirs_exist_ok=True)
            wait_until(lambda: answers[-1].headers.get(DIGEST) == digest, "the replacement")
        finally:
            done.append(True)
    assert [it.exception() for it in callers] == [None] * 4
    # A copy in place may be seen half-written, and the model is then unknown for a moment.
    served = [it for it in answers if it.status_code != 422]
    assert {(it.headers[DIGEST], it.json()["length"]) for it in served} == lengths.items()
