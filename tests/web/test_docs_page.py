"""Swagger UI's "Try it out"."""

import json
import re

import pytest
from playwright.sync_api import expect

from support import ROOT

DOCUMENT = json.loads((ROOT / "openapi.json").read_text(encoding="utf-8"))
FOLDED = ".opblock-tag[data-is-open=false]"
# Playwright's own clicks wait for the page to be still, which would take minutes over all of them.
RUN_AS_OFFERED = """async (id) => {
    const block = document.querySelector(`.opblock[id$="-${id}"]`);
    const found = async (selector) => {
        for (const end = Date.now() + 60000; Date.now() < end; ) {
            if (block.querySelector(selector)) return block.querySelector(selector);
            await new Promise((go) => setTimeout(go, 5));
        }
        throw new Error(`${id} shows no ${selector}`);
    };
    (await found(".opblock-summary-control")).click();
    await found(".responses-table");
    (await found(".try-out__btn")).click();
    (await found(".execute")).click();
    const end = await found(".live-responses-table tbody, .validation-errors, .invalid");
    const shown = end.textContent;
    (await found(".opblock-summary-control")).click();
    return shown;
}"""


@pytest.fixture
def docs(page):
    page.goto("/docs")
    expect(page.locator(FOLDED)).to_have_count(2)
    return page


def operations_in(document):
    return [it["operationId"] for path in document["paths"].values() for it in path.values()]


def in_pieces(document, size=8):
    """A few paths at a time, less their answers' schemas: Swagger UI rereads it all for each."""
    for path in document["paths"].values():
        for operation in path.values():
            media_types = {name: {} for name in operation["responses"]["200"]["content"]}
            operation["responses"] = {"200": {"description": "", "content": media_types}}
    paths, schemas = [*document["paths"].items()], document["components"]["schemas"]
    for at in range(0, len(paths), size):
        some, used = dict(paths[at : at + size]), {}
        while new := {*re.findall(r'/schemas/([^"]+)', json.dumps([some, used]))} - {*used}:
            used |= {name: schemas[name] for name in new}
        yield document | {"paths": some, "components": {"schemas": used}, "tags": []}


def opened(docs, operation):
    block = docs.locator(f".opblock[id$='-{operation}']")
    block.locator(".opblock-summary-control").click()
    return block


def test_the_two_predictions_lead_and_the_twins_are_folded_at_the_end(docs):
    paths = docs.locator(".opblock-summary-path").evaluate_all(
        "all => all.map(it => it.dataset.path)"
    )
    assert paths[:6] == [
        path + twin
        for path in ("/curb-inlet/length", "/radial-gate/cd")
        for twin in ("", "", "/batch")
    ]
    assert set(paths) == {it for it in DOCUMENT["paths"] if not it.endswith(("/file", "/value"))}
    groups = docs.locator(".opblock-tag").all_inner_texts()
    assert groups[-2:] == docs.locator(FOLDED).all_inner_texts()
    assert "Other calculations" not in groups, "give the new path a task in api/docs_page.py"


def test_every_operation_runs_as_offered(page, client):
    shown = {}
    for piece in in_pieces(client.get("/docs.json").json()):
        page.route("**/docs.json", lambda route, _, it=piece: route.fulfill(json=it), times=1)
        page.goto("/docs")
        page.wait_for_selector(".opblock-tag")
        page.add_style_tag(content="body { display: none }")  # Drawing takes time too.
        page.locator(FOLDED).evaluate_all("all => all.forEach(it => it.click())")
        names = operations_in(piece)
        expect(page.locator(".opblock")).to_have_count(len(names))
        shown |= {name: page.evaluate(RUN_AS_OFFERED, name) for name in names}
    assert set(shown) == set(operations_in(DOCUMENT))
    assert {name: text for name, text in shown.items() if not text.startswith("200")} == {}
    assert not [name for name, text in shown.items() if re.search("rows-error: [^0]", text)]
    assert "x-hydrorate-rows-ok: 1" in shown["curb_inlet_length_batch_file"]


@pytest.mark.parametrize(
    ("operation", "table", "row"),
    [
        ("radial_gate_cd", "Table 1 of the gate", "w_y0 0.05 to 0.79 0.05 to 0.96"),
        ("curb_inlet_length", "Table 4 of the curb", "cross_slope 0.02 to 0.06"),
    ],
)
def test_a_post_shows_the_papers_table_of_ranges(docs, operation, table, row):
    words = opened(docs, operation).locator(".opblock-description").first
    assert table in words.inner_text()
    assert row in [" ".join(each.split()) for each in words.locator("tr").all_inner_texts()]


def test_a_chosen_file_is_answered_with_the_further_ones_left_empty(docs, client):
    path = "/curb-inlet/layout/file"
    bodies = DOCUMENT["paths"][path]["post"]["requestBody"]["content"]
    content = bodies["application/octet-stream"]["example"].encode()
    docs.locator(FOLDED).first.click()
    block = opened(docs, "curb_inlet_layout_file")
    block.get_by_role("button", name="Try it out").click()
    block.get_by_label("Request content type").select_option("multipart/form-data")
    file = {"name": "road.csv", "mimeType": "text/csv", "buffer": content}
    block.locator("input[type=file]").first.set_input_files(file)
    block.get_by_role("button", name="Execute").click()
    response = block.locator(".live-responses-table tbody")
    assert response.locator(".response-col_status").inner_text() == "200"
    assert "idf=" in block.locator(".curl-command").inner_text()
    shown = response.locator(".highlight-code pre").inner_text()
    assert shown.split() == client.post(path, content=content).text.split()
