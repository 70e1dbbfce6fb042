"""The models that ship with the service, and the build that writes them."""

import json
from pathlib import Path

from hydrorate.models.registry import INDEX_FILE
from hydrorate_training.bundled import (
    curb_default,
    curb_printed,
    gate_gp,
    gate_physics,
    gate_printed,
)


def build(out: Path) -> None:
    """Write every bundled model and their index under `out`, each structure's default first."""
    artifacts = [
        gate_physics.artifact(),
        gate_gp.artifact(),
        *gate_printed.artifacts(),
        curb_default.artifact(),
        *curb_printed.artifacts(),
    ]
    index = {artifact.place: artifact.write(out, overwrite=True).digest for artifact in artifacts}
    (out / INDEX_FILE).write_bytes(json.dumps(index, indent=2).encode() + b"\n")
