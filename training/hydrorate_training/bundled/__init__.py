"""The models that ship with the service, and the build that writes them.

The gate paper has no rule for telling the regimes apart, so every model uses that of `physics`. It
prints GMDH's weights without the wiring, which is inferred by matching MARS. Its Eq. 6 puts the
linear model's coefficients in exponents; we follow Eq. 24 and 27. Its GP kernels have one scale for
all inputs; ours have one each, and Pearson VII has w = 1.

The curb paper's Table 6 is said to cover all 54 runs, but reproduces on runs 1 to 53, so we score
those. Its Tables A1 and 9 swap the flows of runs 12 and 13; we follow A1. It gives Li's constant at
three cross slopes; ours changes at 5%. Its SI and US constants differ by up to 2.3%; we use the SI
ones.
"""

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
