from dataclasses import replace

import numpy as np
import pytest

from hydrorate.engine.evaluation import evaluate
from hydrorate.engine.options import Options
from hydrorate.engine.verdicts import Coded
from hydrorate.models.registry import Registry, load_registry
from hydrorate_training import calibrate
from support import CALCULATIONS


@pytest.fixture(scope="session")
def bundled():
    return load_registry()


@pytest.fixture(scope="session")
def ask(bundled):
    """Answer a calculation on inputs that broadcast together, with results in their shape."""

    def answer(path, inputs, registry=bundled, **options):
        grids = np.broadcast_arrays(*(np.atleast_1d(values) for values in inputs.values()))
        columns = {
            name: grid.astype(float).ravel() for name, grid in zip(inputs, grids, strict=True)
        }
        results = evaluate(CALCULATIONS[path], columns, Options.of(**options), registry).columns
        return {
            name: (column.to_array() if isinstance(column, Coded) else column).reshape(
                grids[0].shape
            )
            for name, column in results.items()
        }

    return answer


@pytest.fixture(
    scope="module",
    params=[(1.0, 1.0), *zip((1.14, calibrate.SCALES[0]), calibrate.LOSS_FACTORS, strict=True)],
    ids=["default", "least loss", "most loss"],
)
def physical_law(request, bundled):
    """`physics`, as bundled and at the ends of what calibration can make of its shape.

    A scale over 1.14 takes the flattest lips past a Cd of 1, which is refused.
    """
    model = bundled.get("radial-gate", "physics")
    parts = {
        name: replace(part, function=calibrate.corrected(part.function, *request.param))
        for name, part in model.parts.items()
    }
    return Registry([replace(model, parts=parts)])
