"""The published JSON Schema of an artifact's files."""

from typing import Any

import msgspec

from hydrorate.models.formulas import Formula
from hydrorate.models.manifest import Manifest


def artifact_schema() -> dict[str, Any]:
    """A manifest's, with a JSON part's at `#/$defs/Formula`."""
    (manifest, formula), shared = msgspec.json.schema_components([Manifest, Formula])
    return {
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        **manifest,
        "$defs": {**shared, "Formula": formula},
    }
