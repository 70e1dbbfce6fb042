"""`/docs`: Swagger UI on the OpenAPI document, rearranged for a reader.

`/openapi.json` keeps its own tags and media types, since generated clients name their modules and
classes after them.
"""

import json
from collections.abc import Mapping
from typing import Any

from fastapi import FastAPI
from starlette.requests import Request
from starlette.responses import HTMLResponse, Response

from hydrorate.api.problems import json_response
from hydrorate.api.routing import BYTES, TEXT

# In the page's order. A batch follows its calculation.
_TASKS = {
    "Predict an inlet's length or a gate's coefficient": "/curb-inlet/length /radial-gate/cd",
    "Check one inlet": "/curb-inlet/capacity /curb-inlet/gutter /curb-inlet/capture "
    "/curb-inlet/sag /curb-inlet/compare",
    "Drain a street": "/curb-inlet/spacing /curb-inlet/route /curb-inlet/layout /curb-inlet/swmm",
    "Set and rate gates": "/radial-gate/discharge /radial-gate/opening /radial-gate/rating "
    "/radial-gate/record /radial-gate/compare",
    "Run a project or preview a table": "/run /preview",
    "Look up models and health": "/models /calculations /curb-inlet/runs /health /metrics",
}
_TASK_OF = {path: task for task, paths in _TASKS.items() for path in paths.split()}
_OTHER = "Other calculations"
# By the last word of a path.
_FOLDED = {"file": "The same, with files", "value": "The same, as one value for a spreadsheet"}
_GROUPS = [*_TASKS, _OTHER, *_FOLDED.values()]

# Addresses are relative, so the page works under a proxy's prefix.
_PAGE = """\
<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>hydrorate API</title>
<link rel="icon" href="static-offline-docs/favicon.png">
<link rel="stylesheet" href="static-offline-docs/swagger-ui.css">
<div id="docs"></div>
<script src="static-offline-docs/swagger-ui-bundle.js"></script>
<script>
const folded = FOLDED;
const isShown = (usual) => (state, thing, atFirst) =>
  usual(thing, atFirst && !folded.includes(thing[1]));
SwaggerUIBundle({
  url: "docs.json",
  dom_id: "#docs",
  deepLinking: true,
  defaultModelsExpandDepth: 0,
  showCommonExtensions: true,
  validatorUrl: null, // It would otherwise send the document's address to a public validator.
  plugins: [() => ({ statePlugins: { layout: { wrapSelectors: { isShown } } } })],
});
</script>
</html>
""".replace("FOLDED", json.dumps([*_FOLDED.values()]))


def add_docs_page(app: FastAPI) -> None:
    @app.get("/docs", include_in_schema=False)
    async def page() -> Response:
        return HTMLResponse(_PAGE)

    @app.get("/docs.json", include_in_schema=False)
    async def document(request: Request) -> Response:
        root = request.scope.get("root_path", "").rstrip("/")
        servers = {"servers": [{"url": root}]} if root else {}
        return json_response(_for_readers(app.openapi()) | servers)


def _for_readers(document: Mapping[str, Any]) -> dict[str, Any]:
    paths = {
        path: {
            method: _with_text_first(operation) | {"tags": [_group(path)]}
            for method, operation in document["paths"][path].items()
        }
        for path in sorted(document["paths"], key=_place)
    }
    tags = [{"name": name} for name in dict.fromkeys(map(_group, paths))]
    return {**document, "tags": tags, "paths": paths}


def _stem(path: str) -> str:
    return path.removesuffix("/value").removesuffix("/file").removesuffix("/batch")


def _group(path: str) -> str:
    return _FOLDED.get(path.rpartition("/")[2]) or _TASK_OF.get(_stem(path), _OTHER)


def _place(path: str) -> tuple[int, int, str]:
    stems = [*_TASK_OF, _stem(path)]
    return _GROUPS.index(_group(path)), stems.index(_stem(path)), path


def _with_text_first(operation: dict[str, Any]) -> dict[str, Any]:
    """Swagger UI offers the first media type, and fills in an example only if that is text."""
    body = operation.get("requestBody", {})
    if not (file := body.get("content", {}).get(BYTES)):
        return operation
    content = {"text/plain": {**TEXT, "example": file["example"]}, **body["content"]}
    words = "The example is a file's text. To send your own files, choose `multipart/form-data`."
    return operation | {"requestBody": body | {"description": words, "content": content}}
