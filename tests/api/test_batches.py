from importlib.resources import files

import pytest

from hydrorate import curb_inlet
from support import running_server

BATCH = "/curb-inlet/length/batch"
CSV = b"id,SL,Sx,Q10\n007,0.01,0.04,0.005\n008,0.01,0.04,0.04\n009,0.01,4,0.005\n"
MAPPED = {"columns": "flow:Q10", "manning_n": 0.012}


def test_headers_count_the_rows_and_name_the_columns(client):
    response = client.post(BATCH, content=CSV, params=MAPPED)
    counts = [
        response.headers[f"X-Hydrorate-Rows-{kind}"] for kind in ("Ok", "Extrapolated", "Error")
    ]
    assert (response.status_code, counts) == (200, ["1", "1", "1"])
    sources = set(response.headers["X-Hydrorate-Columns"].split(","))
    assert sources == {"longitudinal_slope:SL", "cross_slope:Sx", "flow:Q10"}


def test_a_rows_error_is_the_single_calls(client):
    rows = client.post(BATCH, content=CSV, params={**MAPPED, "format": "json"}).json()
    alone = client.post(
        BATCH[:-6], json={"longitudinal_slope": 0.01, "cross_slope": 4, "flow": 0.005}
    )
    assert (rows[2]["length"], rows[2]["message"]) == (None, alone.json()["detail"][0]["msg"])
    first = curb_inlet.length(
        longitudinal_slope=0.01, cross_slope=0.04, flow=0.005, manning_n=0.012
    )
    assert (rows[0]["id"], rows[0]["length"]) == ("007", pytest.approx(first.length))


@pytest.mark.parametrize(
    "claimed",
    ["application/x-www-form-urlencoded", "application/json", "multipart/form-data", "é".encode()],
)
def test_the_content_type_need_not_be_true(client, claimed):
    honest = client.post(BATCH, content=CSV, params=MAPPED, headers={"Content-Type": "text/csv"})
    response = client.post(BATCH, content=CSV, params=MAPPED, headers={"Content-Type": claimed})
    assert response.content == honest.content
    assert response.headers["content-type"].startswith("text/csv")


def test_an_upload_is_the_same_as_a_body(client):
    upload = client.post(BATCH, files={"file": ("inlets.csv", CSV)}, params=MAPPED)
    assert upload.content == client.post(BATCH, content=CSV, params=MAPPED).content


def test_an_option_in_a_form_field_is_refused_rather_than_ignored(client):
    response = client.post(BATCH, files={"file": CSV}, data={"units": "us"}, params=MAPPED)
    assert response.status_code == 422
    assert "query string" in response.text


def test_a_columns_name_stays_text_in_a_header(client):
    name = "Q\r\nSet-Cookie: é"
    rows = [{"SL": 0.01, "Sx": 0.04, name: 0.005}]
    response = client.post(BATCH, json=rows, params={"columns": f"flow:{name}"})
    assert "flow:Q%0D%0ASet-Cookie%3A%20%C3%A9" in response.headers["X-Hydrorate-Columns"]
    assert "set-cookie" not in response.headers


def test_encoding_says_how_to_read_the_text(client):
    table = "name,SL,Sx,Q\nЯ,0.01,0.04,0.005\n".encode("cp1251")
    # The byte DF is Я in Windows-1251 and ß in Windows-1252.
    for encoding, name in (("cp1251", "Я"), ("cp1252", "ß")):
        rows = client.post(BATCH, content=table, params={"encoding": encoding, "format": "json"})
        assert rows.json()[0]["name"] == name
    unknown = client.post(BATCH, content=table, params={"encoding": "runes"})
    assert (unknown.status_code, unknown.json()["detail"][0]["field"]) == (422, "encoding")


def test_a_missing_column_lists_those_found(client):
    response = client.post(BATCH, content=CSV.replace(b"Q10", b"runoff"))
    assert response.status_code == 422
    assert all(words in response.json()["detail"][0]["msg"] for words in ("runoff", "columns="))


def test_a_broken_route_is_a_422_that_names_the_ids(client):
    table = b"id,bypass_to,flow\nA,B,0.01\nB,A,0.01\n"
    street = {
        "longitudinal_slope": 0.01,
        "cross_slope": 0.02,
        "manning_n": 0.016,
        "inlet_length": 2,
    }
    response = client.post("/curb-inlet/route", content=table, params=street)
    assert response.status_code == 422
    assert "A, B" in response.json()["detail"][0]["msg"]


def test_limits_are_settings():
    header, row = b"SL,Sx,Q\n", b"0.01,0.04,0.005\n"
    limits = {"HYDRORATE_MAX_ROWS": 3, "HYDRORATE_MAX_BYTES": 1000}
    with running_server(**limits) as server, server.client() as client:
        assert client.post(BATCH, content=header + row * 3).status_code == 200
        too_long = client.post(BATCH, content=header + row * 4)
        assert (too_long.status_code, "3 rows" in too_long.text) == (413, True)
        for body in (header + b" " * 1000, iter([header, b" " * 1000])):
            too_big = client.post(BATCH, content=body)
            assert (too_big.status_code, "1,000 bytes" in too_big.text) == (413, True)


def test_bytes_that_are_not_text_name_the_field_encoding(client):
    response = client.post(BATCH, content=CSV + b"Caf\xe9,1,1,1\n", params={"encoding": "utf-8"})
    (cause,) = response.json()["detail"]
    assert (cause["code"], cause["field"]) == ("unreadable", "encoding")


@pytest.mark.parametrize(
    ("headers", "given", "ways"),
    [
        ("Q,flow", {}, ["flow:Q", "flow:flow"]),
        ("a,b", {}, ["flow:Sx", "flow:a", "flow:b"]),
        ("a,b", {"columns": "flow:zz,cross_slope:XS"}, ["flow:Sx", "flow:a", "flow:b"]),
        ("Q (design),b", {}, ["flow(m3/s):Q (design)", "flow(cfs):Q (design)"]),
        ("Q,Roughness", {}, ["manning_n:Roughness", "manning_n:"]),
        ("Q,n", {"manning_n": 0.013}, ["manning_n:"]),
    ],
)
def test_a_way_on_keeps_the_callers_own_columns(client, headers, given, ways):
    table = f"SL,Sx,XS,{headers}\n0.01,0.04,0.02,0.005,0.012\n"
    given = {"columns": "cross_slope:XS", **given}
    (cause,) = client.post(BATCH, content=table, params=given).json()["detail"]
    assert cause["ways_on"] == [{"columns": f"cross_slope:XS,{way}"} for way in ways]
    followed = client.post(BATCH, content=table, params=given | cause["ways_on"][-1])
    assert "cross_slope:XS" in followed.headers["X-Hydrorate-Columns"].split(",")


def test_a_patched_swmm_model_is_named_so(client):
    model = files("hydrorate.inlets.swmm").joinpath("example.inp").read_bytes()
    response = client.post("/curb-inlet/swmm", content=model, params={"format": "inp"})
    assert response.headers["Content-Disposition"] == 'attachment; filename="patched.inp"'
