"""The door is derived from whatever declarations it is given."""

import os
import socket
import threading

import httpx
import pytest
import uvicorn

from hydrorate.api.app import create_app
from support import wait_until

PATH = "/radial-gate/total"
# A minute into 1970, less 1 and 2.5.
CASE, TOTAL = {"addends": "1,2.5", "sign": "Minus", "start": "1970-01-01T01:01+01:00"}, 56.5


@pytest.fixture(scope="module")
def own():
    server = uvicorn.Server(uvicorn.Config(create_app("api.own_catalog:declared"), ws="none"))
    with socket.create_server(("127.0.0.1", 0)) as listener:
        thread = threading.Thread(target=server.run, args=([listener],), daemon=True)
        url = f"http://127.0.0.1:{listener.getsockname()[1]}"
        thread.start()
        wait_until(lambda: server.started, "the service")
        with httpx.Client(base_url=url, timeout=60, trust_env=False) as client:
            yield client
        server.should_exit = True
        thread.join()


def test_lists_choices_and_times_in_a_body_a_query_and_as_constants(own):
    answers = [
        own.post(PATH, json=CASE).json(),
        own.post(PATH, json={**CASE, "addends": [1, 2.5]}).json(),
        own.get(PATH, params=CASE).json(),
    ]
    for in_row in CASE:
        constants = {name: value for name, value in CASE.items() if name != in_row}
        answers += own.post(f"{PATH}/batch", json=[{in_row: CASE[in_row]}], params=constants).json()
    assert [each["total"] for each in answers] == [TOTAL] * 6


def test_a_single_cases_table_is_read_in_a_batch_process(own):
    case = CASE | {"extras": "more\n10\n20\n", "extras_columns": "extra:more"}
    plain = own.post(PATH, json=CASE)
    assert plain.json()["process"] == os.getpid()
    for answer in (own.post(PATH, json=case), own.get(PATH, params=case)):
        assert (answer.json()["total"], answer.headers.keys()) == (TOTAL + 30, plain.headers.keys())
        assert answer.json()["process"] != os.getpid()
    assert float(own.get(f"{PATH}/value", params=case | {"value": "total"}).text) == TOTAL + 30
    assert own.post(PATH, json=case | {"remarks": True}).json()["remarks"] == []


@pytest.mark.parametrize(
    ("more", "field"),
    [
        ({"extras": "name\nA\n"}, "extras"),
        ({"extras_sheet": "A"}, "extras_sheet"),
        ({"extras": "extra\n1\n", "extras_terms": "a:b"}, "extras_terms"),
    ],
)
def test_a_single_cases_table_is_refused_by_name(own, more, field):
    answer = own.post(PATH, json=CASE | more)
    assert (answer.status_code, answer.json()["detail"][0]["field"]) == (422, field)


def test_only_those_are_served_and_described(own):
    assert [each["path"] for each in own.get("/calculations").json()] == [PATH]
    assert own.get("/radial-gate/cd").status_code == 404
    addends, start, sign, *_ = own.get("/openapi.json").json()["paths"][PATH]["get"]["parameters"]
    assert (addends["schema"]["type"], addends["schema"]["example"]) == ("string", "1,2")
    assert (start["schema"]["format"], sign["schema"]["enum"]) == ("date-time", ["plus", "minus"])
