import asyncio
import json
import re

import httpx
import pytest

from hydrorate import curb_inlet
from support import CALCULATIONS, CFS, FOOT, is_job, running_server

LENGTH, CD = "/curb-inlet/length", "/radial-gate/cd"
GUTTER = {"longitudinal_slope": 0.01, "cross_slope": 0.04, "flow": 0.005, "manning_n": 0.01}
GATE = {"b_y0": 1.76, "w_y0": 0.3, "r_y0": 1.74, "h_y0": 1.14}
SINGLE = [path for path, each in CALCULATIONS.items() if not is_job(each)]

# A US unit in SI, from the definitions of the foot, the inch and the acre.
US_UNITS = {"length": FOOT, "flow": CFS, "velocity": FOOT, "intensity": 25.4, "area": 0.40468564224}


def cause(response):
    assert response.status_code == 422, response.text
    return response.json()["detail"][0]


@pytest.mark.parametrize("path", SINGLE)
def test_si_and_us_requests_agree(client, path):
    calculation = CALCULATIONS[path]

    def size(item):
        return US_UNITS.get(item.dimension.name, 1)

    in_us = {
        name: value / size(calculation.inputs[name]) for name, value in calculation.example.items()
    }
    si = client.post(path, json=calculation.example).json()
    us = client.post(path, json={**in_us, "units": "us"}).json()
    assert (si["units"], us["units"], us["status"]) == ("si", "us", "ok")
    for result in calculation.results:
        if hasattr(result, "dimension"):
            assert us[result.name] * size(result) == pytest.approx(si[result.name], rel=1e-8)


# The curb paper's Table 4 and the gate paper's Table 1, each with a case that can reach the bound.
CALM = {"longitudinal_slope": 0.001, "cross_slope": 0.06}
FREE, DROWNED = {**GATE, "regime": "free"}, {**GATE, "yt_y0": 0.8, "regime": "submerged"}
BOUNDS = [
    (LENGTH, GUTTER, "longitudinal_slope", 0.001, 0.04),
    (LENGTH, GUTTER, "cross_slope", 0.02, 0.06),
    (LENGTH, GUTTER, "flow", 0.000057, 0.045449),
    (LENGTH, GUTTER, "manning_n", 0.008, 0.05),
    (LENGTH, CALM, "depth", 0.0035, 0.0999),
    (LENGTH, {**CALM, "model": "anfis"}, "depth", None, 0.0999),
    (CD, FREE, "b_y0", 0.97, 5.6),
    (CD, FREE, "w_y0", 0.05, 0.79),
    (CD, FREE, "r_y0", 0.96, 5.53),
    (CD, {**FREE, "r_y0": 5}, "h_y0", 0.56, 3.63),
    (CD, DROWNED, "b_y0", 0.96, 12.27),
    (CD, DROWNED, "yt_y0", 0.42, 0.99),
    (CD, DROWNED, "w_y0", 0.05, 0.96),
    (CD, DROWNED, "r_y0", 0.95, 12.11),
    (CD, {**DROWNED, "r_y0": 12}, "h_y0", 0.55, 7.96),
]


@pytest.mark.parametrize(("path", "case", "field", "low", "high"), BOUNDS)
def test_each_bound_is_accepted_and_just_past_it_refused(client, path, case, field, low, high):
    for bound, past in ((low, 1 - 1e-9), (high, 1 + 1e-9)):
        if bound is not None:
            assert client.post(path, json={**case, field: bound}).status_code == 200
            beyond = {**case, field: bound * past}
            refusal = cause(client.post(path, json=beyond))
            assert refusal["loc"] == ["body", field]
            assert f"{bound:f}".rstrip("0") in refusal["msg"]
            asked = client.post(path, json=beyond, params={"extrapolate": True})
            if field == "manning_n":
                assert asked.status_code == 422
            else:
                assert asked.json()["status"] == "extrapolated"
                assert field in asked.json()["message"]


def test_a_range_is_stated_in_the_callers_units_and_can_be_typed_back(client):
    case = {**GUTTER, "units": "us"}
    message = cause(client.get(LENGTH, params={**case, "flow": 2}))["msg"]
    assert "flow is 2 cfs" in message
    assert "extrapolate=true" in message
    for bound in re.search(r"(\S+) to (\S+) cfs", message).groups():
        assert client.get(LENGTH, params={**case, "flow": bound}).status_code == 200
    assert client.post(LENGTH, json={**case, "flow": 0.045449 / CFS}).status_code == 200


def test_under_auto_a_low_tailwater_is_within_range(client):
    answer = client.post(CD, json={**GATE, "w_y0": 0.05, "yt_y0": 0.41}).json()
    assert answer["status"] == "ok"


@pytest.mark.parametrize(
    ("field", "text", "words"),
    [
        ("cross_slope", "2", "percent"),
        ("longitudinal_slope", "2", "percent"),
        ("longitudinal_slope", "0", "sag"),
        ("depth", "3", "inches"),
        ("flow", "-0.01", "negative"),
        ("flow", "NaN", "finite"),
        ("flow", "Infinity", "finite"),
        ("flow", "1e999", "finite"),
        ("flow", "true", "number"),
        ("flow", "null", "null"),
        ("manning_n", "null", "null"),
        ("flow", '"lots"', "number"),
        ("cross_slope", '"2%"', "percent"),
        ("flow", "[0.01]", "number"),
        ("maning_n", "0.016", "did you mean manning_n"),
        ("units", '"metric"', "'si' or 'us'"),
        ("model", '"mars"', "choose from gp"),
        ("regime", '"free"', "not an input or option"),
    ],
)
def test_a_bad_value_is_refused_by_name(client, field, text, words):
    others = json.dumps({name: value for name, value in GUTTER.items() if name != field})
    body = f'{others[:-1]}, "{field}": {text}}}'
    refusal = cause(client.post(LENGTH, content=body, params={"extrapolate": True}))
    assert refusal["loc"] == ["body", field]
    assert field in refusal["msg"]
    assert words in refusal["msg"]


@pytest.mark.parametrize(
    ("body", "words"),
    [
        (b'{"flow": 0.01,', "not valid JSON"),
        (b"", "not valid JSON"),
        (b"\xff\xfe{}", "not valid JSON"),
        (b"[" * 5000, "not valid JSON"),
        (b"[{}]", "/batch"),
        (b'{"longitudinal_slope": 0.01, "cross_slope": 0.02}', "flow or depth is required"),
    ],
)
def test_a_bad_body_names_its_cause(client, body, words):
    assert words in cause(client.post(LENGTH, content=body))["msg"]


def test_a_huge_body_is_refused(client):
    assert client.post(LENGTH, content=b" " * 100_000).status_code == 413


@pytest.mark.parametrize(
    ("query", "field"),
    [
        ("yt_y0=", "yt_y0"),
        ("yt_y0=nan", "yt_y0"),
        ("yt_y0=true", "yt_y0"),
        ("tailwater=0.8", "tailwater"),
        ("yt_y0=0.8&yt_y0=0.9", "yt_y0"),
        ("value=cd_lo&model=lr", "value"),
    ],
)
def test_a_bad_query_is_refused_by_name(client, query, field):
    refusal = cause(client.get(f"{CD}?{httpx.QueryParams(GATE)}&{query}"))
    assert refusal["loc"] == ["query", field]


def test_options_may_be_in_the_query_or_the_body_but_must_agree(client):
    in_body = client.post(CD, json={**GATE, "model": "mars"}).json()
    assert client.post(CD, json=GATE, params={"model": "mars"}).json() == in_body
    assert (
        "differs"
        in cause(client.post(CD, json={**GATE, "model": "lr"}, params={"model": "mars"}))["msg"]
    )
    assert cause(client.post(CD, json=GATE, params={"unit": "us"}))["loc"] == ["query", "unit"]


def test_value_gives_the_bare_number(client):
    response = client.get(LENGTH, params={**GUTTER, "value": "length"})
    assert float(response.text) == curb_inlet.length(**GUTTER).length
    assert response.headers["X-Hydrorate-Status"] == "ok"


def test_answers_carry_the_digest_on_their_models_card(client):
    for card in client.get("/models").json():
        path, case = (CD, GATE) if card["structure"] == "radial-gate" else (LENGTH, GUTTER)
        response = client.post(path, json={**case, "model": card["id"]})
        assert response.headers["X-Hydrorate-Digest"] == card["digest"]
        assert ("computed" in response.json()["message"]) == (card["notice"] is not None)


@pytest.mark.parametrize(
    ("path", "case"),
    [(CD, GATE), (LENGTH, {**GUTTER, "flow": 0.1}), ("/radial-gate/discharge", None)],
)
def test_compare_has_each_models_own_answer_or_refusal(client, path, case):
    case, structure = case or CALCULATIONS[path].example, path.split("/")[1]
    rows = client.post(f"/{structure}/compare", json=case).json()
    assert rows == client.get(f"/{structure}/compare", params=case).json()
    assert len(rows) == {"radial-gate": 6, "curb-inlet": 10}[structure]
    for row in rows:
        alone = client.post(path, json={**case, "model": row["model"]})
        if row["status"] == "error":
            assert row["message"] == cause(alone)["msg"]
        else:
            assert row == alone.json()


def test_compare_refuses_a_case_that_no_model_could_take(client):
    assert (
        "percent"
        in cause(client.post("/curb-inlet/compare", json={**GUTTER, "cross_slope": 2}))["msg"]
    )


def test_concurrent_calls_each_get_their_own_answer(server):
    cases = [
        {**GUTTER, "flow": 0.0005 * index - 0.002, "model": ("gp", "hec22")[index % 2]}
        for index in range(120)
    ]

    async def post_all():
        # A connection each, so that none waits in the client's pool for one that it is closing.
        own = {"limits": httpx.Limits(max_connections=None), "trust_env": False, "timeout": 60}
        async with httpx.AsyncClient(base_url=server.url, **own) as client:
            return await asyncio.gather(*(client.post(LENGTH, json=case) for case in cases))

    for case, response in zip(cases, asyncio.run(post_all()), strict=True):
        alone = curb_inlet.length(**case | {"flow": [case["flow"]]})
        if alone.status[0] == "error":
            assert cause(response)["msg"] == alone.message[0]
        else:
            assert response.json()["length"] == pytest.approx(alone.length[0], rel=1e-10)


def test_options_in_the_query_decide_the_ranges_of_the_body(client):
    in_feet = {**GUTTER, "flow": 1}
    assert cause(client.post(LENGTH, json=in_feet))["code"] == "out_of_range"
    for options in ({"units": "us"}, {"model": "hec22"}, {"extrapolate": True}):
        assert client.post(LENGTH, json=in_feet, params=options).status_code == 200
    at_odds = cause(client.post(LENGTH, json={**in_feet, "units": "si"}, params={"units": "us"}))
    assert (at_odds["code"], at_odds["loc"]) == ("conflict", ["query", "units"])


def test_a_case_that_its_model_refuses_is_counted_once(client):
    def errors():
        line = rf'^hydrorate_cases_total{{calculation="{CD}",status="error"}} (.*)'
        return sum(map(float, re.findall(line, client.get("/metrics").text, re.MULTILINE)))

    before = errors()
    assert cause(client.post(CD, json={**GATE, "b_y0": 8}))["type"] == "refused"
    assert errors() == before + 1


def test_the_declared_route_answers_as_the_shortcut_does(client):
    """A HEAD takes FastAPI's own way to the endpoint of a GET."""
    for case in (GATE, {**GATE, "b_y0": 8}):
        routed, direct = client.head(CD, params=case), client.get(CD, params=case)
        assert routed.status_code == direct.status_code
        assert {**routed.headers, "date": ""} == {**direct.headers, "date": ""}


def test_a_wrong_path_or_method_has_a_code(client):
    wrong = [client.get("/nowhere"), client.get("/web/nothing.js"), client.put(CD)]
    found = [(it.status_code, it.json()["detail"][0]["code"]) for it in wrong]
    assert found == [(404, "not_found"), (404, "not_found"), (405, "wrong_method")]
    assert "POST" in wrong[2].headers["Allow"]


@pytest.mark.parametrize("root_path", ["/radial", "/radial/"])
def test_under_a_root_path_with_or_without_the_prefix(root_path):
    with running_server(HYDRORATE_ROOT_PATH=root_path) as server, server.client() as client:
        for path in (CD, f"/radial{CD}"):
            assert client.post(path, json=GATE).status_code == 200
        assert f'requests_total{{code="200",path="{CD}"}} 2' in client.get("/metrics").text
        for prefix in ("", "/radial"):
            script = "/" + re.search(r'src="([^"]+)"', client.get(f"{prefix}/docs").text)[1]
            for path in ("/", "/web/index.html", script):
                assert client.get(prefix + path).status_code == 200
            for path in ("/openapi.json", "/docs.json"):
                assert client.get(prefix + path).json()["servers"] == [{"url": "/radial"}]
            assert client.get(f"{prefix}/models/").next_request.url.path == "/radial/models"
