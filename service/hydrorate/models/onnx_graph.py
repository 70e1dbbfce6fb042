"""Running an ONNX artifact: float64 rows in as `X`; `mean`, and perhaps `std`, out."""

import os
from collections.abc import Sequence
from functools import cached_property
from typing import Any

import numpy as np

from hydrorate.arrays import Column, blocks_of
from hydrorate.replay.tape import ByRows, in_one_step

# onnxruntime reports usage over the network unless this is set before it loads.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"

# A GP builds a matrix of rows by training points. At 4 MB it stays in the processor's last cache,
# and the fixed cost of a run, about 20 microseconds, is spread over enough rows.
_BLOCK_CELLS = 500_000


class OnnxGraph:
    """Loads onnxruntime when it is first run, so that the other models never wait for that."""

    def __init__(self, content: bytes) -> None:
        self._content = content

    @cached_property
    def _session(self) -> Any:
        import onnxruntime

        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = options.inter_op_num_threads = 1
        options.log_severity_level = 4
        providers = ["CPUExecutionProvider"]
        return onnxruntime.InferenceSession(self._content, options, providers=providers)

    @cached_property
    def has_deviation(self) -> bool:
        return "std" in {output.name for output in self._session.get_outputs()}

    @cached_property
    def _block(self) -> int:
        points = int(self._session.get_modelmeta().custom_metadata_map["training_points"])
        return max(16, _BLOCK_CELLS // points)

    @cached_property
    def _mean(self) -> ByRows:
        return ByRows(lambda rows: self._session.run(["mean"], {"X": rows}))

    @cached_property
    def _mean_and_deviation(self) -> ByRows:
        return ByRows(lambda rows: self._session.run(["mean", "std"], {"X": rows}))

    def __call__(self, inputs: Sequence[Column]) -> Column:
        return self._run(inputs, self._mean)[0]

    def with_deviation(self, inputs: Sequence[Column]) -> tuple[Column, Column]:
        mean, deviation = self._run(inputs, self._mean_and_deviation)
        return mean, deviation

    def _run(self, inputs: Sequence[Column], graph: ByRows) -> list[Column]:
        if traced := in_one_step(graph, inputs):
            return traced
        rows = np.stack(inputs, axis=1)
        blocks = [graph.function(rows[block]) for block in blocks_of(len(rows), self._block)]
        return [np.concatenate(parts, axis=None) for parts in zip(*blocks, strict=True)]
