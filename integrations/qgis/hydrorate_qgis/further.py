"""The tables that a calculation takes beside its main one, each as a layer or a file."""

from __future__ import annotations

import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from qgis.core import QgsProcessingException

from .form import file_box, layer_box
from .service import Published
from .table import Table, features_in, keys_among


def content_of(
    table: Published, algorithm: Any, parameters: Mapping[str, Any], context: Any, feedback: Any
) -> bytes | None:
    """None if the table was given as neither."""
    layer, file = layer_box(table), file_box(table)
    path = algorithm.parameterAsString(parameters, file, context).strip()
    if not parameters.get(layer):
        return _bytes_of(path) if path else None
    if path:
        raise QgsProcessingException(f"Give {layer} or {file}, not both.")
    source = algorithm.source_of(parameters, context, layer)
    mapping = algorithm.parameterAsString(parameters, f"{table['name']}_columns", context)
    wanted = {it["name"] for it in table["columns"]}
    wanted |= {it.partition(":")[2].strip().casefold() for it in mapping.split(",")}
    keys = [it for it in keys_among(source.fields()) if it.casefold() not in wanted]
    features = list(features_in(source, feedback))
    return json.dumps(Table(source.fields(), features, feedback, keys).feature_set()).encode()


def _bytes_of(path: str) -> bytes:
    try:
        return Path(path).read_bytes()
    except OSError as error:
        raise QgsProcessingException(f"Cannot read {path}: {error.strerror}.") from None
