"""A loaded model: its manifest, and a function for each of its parts."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from hydrorate.arrays import Column, Rows, clipped
from hydrorate.hydraulics.curb_opening import full_capture_length
from hydrorate.models.formulas import Formula
from hydrorate.models.manifest import Manifest, Part
from hydrorate.models.onnx_graph import OnnxGraph


class Estimate(NamedTuple):
    """A prediction and its 90% interval, which is NaN for a part without one."""

    value: Column
    low: Column
    high: Column

    @classmethod
    def zeros_like(cls, column: Column) -> "Estimate":
        return cls(*(np.zeros_like(column) for _ in cls._fields))

    def put(self, rows: Rows, some: "Estimate") -> None:
        for whole, part in zip(self, some, strict=True):
            whole[rows] = part

    def widened(self, reach: Column | float) -> "Estimate":
        """With an independent error of `reach` in the value's logarithm."""
        value, factor = self.value, np.exp(reach)
        less = np.hypot(value - self.low, value - value / factor)
        more = np.hypot(self.high - value, value * factor - value)
        return Estimate(value, np.maximum(value - less, 0.0), value + more)


@dataclass(frozen=True)
class Predictor:
    """One part, evaluated on SI columns keyed by input name."""

    part: Part
    function: Formula | OnnxGraph

    def predict(self, columns: Mapping[str, Column]) -> Column:
        return self._finish(self.function([columns[name] for name in self.part.inputs]), columns)

    def estimate(self, columns: Mapping[str, Column]) -> Estimate:
        function = self.function
        if self.part.interval and isinstance(function, OnnxGraph) and function.has_deviation:
            inputs = [columns[name] for name in self.part.inputs]
            output, deviation = function.with_deviation(inputs)
            return self.around(self._finish(output, columns), columns, deviation)
        return self.around(self.predict(columns), columns)

    def around(
        self, value: Column, columns: Mapping[str, Column], deviation: Column | float = 1.0
    ) -> Estimate:
        """`value` with this part's interval."""
        interval = self.part.interval
        if interval is None:
            return Estimate(value, np.full_like(value, np.nan), np.full_like(value, np.nan))
        reach = interval.half_width * deviation
        if interval.below and interval.above:
            w_y0 = np.minimum(columns["w_y0"], 1.0)
            less, more = (
                np.minimum(share + growth * w_y0, reach)
                for share, growth in (interval.below, interval.above)
            )
            return Estimate(value, value * (1 - less), value * (1 + more))
        if interval.scale == "log":
            factor = np.exp(reach)
            return Estimate(value, value / factor, value * factor)
        return Estimate(value, np.maximum(value - reach, 0.0), value + reach)

    def _finish(self, output: Column, columns: Mapping[str, Column]) -> Column:
        if self.part.handover is None:
            return output
        baseline = full_capture_length(
            columns["flow"],
            columns["longitudinal_slope"],
            columns["manning_n"],
            columns["cross_slope"],
        )
        start, end = self.part.handover
        past = clipped(np.log(baseline / start) / math.log(end / start), 0.0, 1.0)
        correction: Column = np.exp(output * (1 - past * past * (3 - 2 * past)))
        return baseline * correction


@dataclass(frozen=True, eq=False)
class Model:
    manifest: Manifest
    digest: str
    parts: Mapping[str, Predictor]

    @property
    def id(self) -> str:
        return self.manifest.id
