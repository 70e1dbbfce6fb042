"""The functions that a JSON artifact can hold. Each takes its part's inputs as columns.

The gate paper is doi:10.3390/su142215145, and the curb paper doi:10.3390/w18101153.
"""

from collections.abc import Sequence
from dataclasses import replace
from functools import reduce
from itertools import product
from typing import Annotated, Literal

import numpy as np
from msgspec import Meta

from hydrorate.arrays import Column
from hydrorate.hydraulics.gate import GateLaw
from hydrorate.hydraulics.gate_in_canal import Gate
from hydrorate.models.drift import Drift
from hydrorate.models.records import Record

# The share of an opening by which an offset in its zero may move it.
_LARGEST_SHIFT = 0.25
# What a calibration's factors may be. The offsets are in radii.
SCALES = (0.7, 1.3)
LOSS_FACTORS = (0.5, 2.0)
WIDTH_SHARES = (0.01, 1.0)
ZERO_OFFSETS = (-0.05, 0.05)


class Linear(Record, frozen=True, tag_field="kind", tag="linear"):
    """The form of the gate paper's Eq. 24 and 27."""

    intercept: float
    coefficients: tuple[float, ...]

    def __call__(self, inputs: Sequence[Column]) -> Column:
        total = np.full_like(inputs[0], self.intercept)
        for coefficient, column in zip(self.coefficients, inputs, strict=True):
            total += coefficient * column
        return total


class Step(Record, frozen=True):
    """Another factor, for values of one input above a threshold."""

    input: int
    above: float
    factor: float


class PowerLaw(Record, frozen=True, tag_field="kind", tag="power"):
    """The gate paper's Eq. 7, and the curb paper's Eq. 2."""

    factor: float
    exponents: tuple[float, ...]
    step: Step | None = None

    def __call__(self, inputs: Sequence[Column]) -> Column:
        total = np.full_like(inputs[0], self.factor)
        if self.step:
            total[inputs[self.step.input] > self.step.above] = self.step.factor
        for exponent, column in zip(self.exponents, inputs, strict=True):
            if exponent:
                total *= column**exponent
        return total


class UnitCapture(Record, frozen=True, tag_field="kind", tag="unit-capture"):
    """Flow over the capture per metre of opening, which is linear in depth (curb paper, Eq. 3)."""

    per_depth: float
    offset: float

    def __call__(self, inputs: Sequence[Column]) -> Column:
        flow, depth = inputs
        return flow / (self.per_depth * depth - self.offset)


class Hinge(Record, frozen=True):
    """max(0, sign (x - knot)): the gate paper's Eq. 8."""

    input: int
    knot: float
    sign: Literal[-1, 1]

    def __call__(self, inputs: Sequence[Column]) -> Column:
        return np.maximum(self.sign * (inputs[self.input] - self.knot), 0.0)


class MarsTerm(Record, frozen=True):
    coefficient: float
    hinges: Annotated[tuple[Hinge, ...], Meta(min_length=1)]


class Mars(Record, frozen=True, tag_field="kind", tag="mars"):
    """The gate paper's Eq. 9."""

    intercept: float
    terms: tuple[MarsTerm, ...]

    def __call__(self, inputs: Sequence[Column]) -> Column:
        total = np.full_like(inputs[0], self.intercept)
        for term in self.terms:
            value = term.coefficient * term.hinges[0](inputs)
            for hinge in term.hinges[1:]:
                value *= hinge(inputs)
            total += value
        return total


class Neuron(Record, frozen=True):
    """a0 + a1 x + a2 y + a3 x^2 + a4 y^2 + a5 x y (gate paper, Eq. 11).

    x and y are two outputs of the layer before.
    """

    inputs: tuple[int, int]
    weights: tuple[float, float, float, float, float, float]

    def __call__(self, inputs: Sequence[Column]) -> Column:
        x, y = inputs[self.inputs[0]], inputs[self.inputs[1]]
        a0, a1, a2, a3, a4, a5 = self.weights
        return a0 + x * (a1 + a3 * x + a5 * y) + y * (a2 + a4 * y)


class Gmdh(Record, frozen=True, tag_field="kind", tag="gmdh"):
    layers: tuple[tuple[Neuron, ...], ...]

    def __call__(self, inputs: Sequence[Column]) -> Column:
        for layer in self.layers:
            inputs = [neuron(inputs) for neuron in layer]
        (output,) = inputs
        return output


Triangle = tuple[float, float, float]


def membership(x: Column, triangle: Triangle) -> Column:
    """The curb paper's Eq. 4."""
    left, peak, right = triangle
    return np.maximum(np.minimum((x - left) / (peak - left), (right - x) / (right - peak)), 0.0)


class Anfis(Record, frozen=True, tag_field="kind", tag="anfis"):
    """A Sugeno system on a grid of triangles, with the first input's rules changing slowest.

    A consequent is a constant, optionally followed by one coefficient per input (curb paper,
    Eq. 5). The result is NaN where no rule fires.
    """

    memberships: tuple[tuple[Triangle, ...], ...]
    consequents: tuple[tuple[float, ...], ...]

    def __call__(self, inputs: Sequence[Column]) -> Column:
        degrees = [
            [membership(column, triangle) for triangle in triangles]
            for column, triangles in zip(inputs, self.memberships, strict=True)
        ]
        weighted, fired = np.zeros_like(inputs[0]), np.zeros_like(inputs[0])
        for rule, (constant, *slopes) in zip(product(*degrees), self.consequents, strict=True):
            strength = reduce(np.multiply, rule)
            output = constant + sum(slope * x for slope, x in zip(slopes, inputs, strict=False))
            weighted += strength * output
            fired += strength
        return weighted / fired


class GateSite(Record, frozen=True):
    """What gaugings showed of one structure (format 2).

    `width_share` is the gates' width over the canal's. The others are in radii: the true opening
    less its reading, and the gates' total width that `width_share` is of, if known.

    Format 3 adds the least and greatest `dimensions` that were gauged, in metres, and a `trend`:
    how far the rating's error rises over the gauged openings, if that puts the fit in doubt.
    """

    width_share: Annotated[float, Meta(gt=0, le=1)]
    zero_offset: float
    gates_width: Annotated[float, Meta(gt=0)] | None = None
    dimensions: dict[str, tuple[float, float]] | None = None
    trend: float | None = None


class GatePhysics(Record, frozen=True, tag_field="kind", tag="gate-physics"):
    """`GateLaw` on w_y0, r_y0, h_y0 and, for submerged flow, yt_y0; the rest calibrates it."""

    law: GateLaw
    scale: float = 1.0
    site: GateSite | None = None
    drift: Drift | None = None

    def __call__(self, inputs: Sequence[Column]) -> Column:
        w_y0, r_y0, h_y0, *tailwater = inputs
        yt_y0 = tailwater[0] if tailwater else np.zeros_like(w_y0)
        return self.gate(w_y0, r_y0, h_y0, yt_y0).passage().cd

    def gate(
        self, w_y0: Column, r_y0: Column, h_y0: Column, yt_y0: Column, days: Column | None = None
    ) -> Gate:
        true, share = w_y0, 1.0
        scale = self.scale * self.drift.factor(days) if self.drift else self.scale
        if self.site:
            # Near the sill the offset fades, so that a gate that reads closed is closed.
            most = _LARGEST_SHIFT * w_y0
            true = w_y0 + np.clip(self.site.zero_offset * r_y0, -most, most)
            share = self.site.width_share
        wetted = np.minimum(true, 1.0)
        jet = self.law.jet(wetted, r_y0, h_y0)
        if self.drift or scale != 1:
            jet = replace(jet, cd=scale * jet.cd)
        to_cd = np.where(w_y0 > 0, wetted / w_y0, 1.0)
        return Gate(self.law, scale, share, jet, wetted, yt_y0, to_cd)

    def clear_from(self, r_y0: Column) -> Column:
        """A reading of W/Y0 at which the lip has left the water."""
        return 1 - (min(self.site.zero_offset, 0.0) if self.site else 0.0) * r_y0


Formula = Linear | PowerLaw | UnitCapture | Mars | Gmdh | Anfis | GatePhysics
