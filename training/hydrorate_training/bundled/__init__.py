"""The models that ship with the service, and the build that writes them."""

from pathlib import Path

from hydrorate.cli.files import staged
from hydrorate.models.measured_runs import RUNS_FILE
from hydrorate.models.registry import INDEX_FILE, Index, digest_of
from hydrorate_training.artifact import json_of
from hydrorate_training.bundled import (
    curb_default,
    curb_printed,
    gate_gp,
    gate_physics,
    gate_printed,
    measured_runs,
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
    models = {each.place: each.write(out, overwrite=True).digest for each in artifacts}
    runs = measured_runs.content()
    index = Index(models=models, measured_runs=digest_of(runs))
    for name, content in {RUNS_FILE: runs, INDEX_FILE: json_of(index)}.items():
        with staged(out / name) as path:
            path.write_bytes(content)
