"""The rows under calculation, and the means to refuse or qualify some of them."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from hydrorate.arrays import Column, Mask, extremes
from hydrorate.engine.columns import Columns
from hydrorate.engine.quantities import Quantity
from hydrorate.engine.units import NUMBER, Dimension, Unit
from hydrorate.engine.verdicts import Fault, Remark, Verdicts, open_where_infinite
from hydrorate.engine.wording import most_text, range_text, with_unit
from hydrorate.errors import WayOn
from hydrorate.models.manifest import Range
from hydrorate.models.registry import Registry

# Bounds are inclusive, and must stay so after a unit conversion or a division has rounded.
SLACK = 1e-12


def _slack(bound: Any) -> Column:
    slack: Column = SLACK * abs(bound)  # For a plain number, np.abs costs far more.
    return slack


def below(values: Column, bound: Column | float) -> Mask:
    return values < bound - _slack(bound)


def above(values: Column, bound: Column | float) -> Mask:
    return values > bound + _slack(bound)


def outside(values: Column, bounds: Range) -> Mask:
    return below(values, bounds[0]) | above(values, bounds[1])


def all_within(values: Column, bounds: Range) -> bool:
    """A quick look that spares most columns the checks of their rows. A blank is not within."""
    least, most = extremes(values)
    return bounds[0] <= least and most <= bounds[1]


class Amount(NamedTuple):
    """SI values for a refusal to state in the caller's units."""

    values: Column
    dimension: Dimension = NUMBER
    digits: int = 6


class Span(NamedTuple):
    """The SI values that would be accepted, for all rows or for each."""

    low: Column | float
    high: Column | float
    dimension: Dimension = NUMBER


@dataclass(frozen=True)
class Unbounded:
    """A model without ranges, for another's refusal to offer, quoting its `result` if known."""

    model: str
    result: Quantity | None = None


@dataclass(frozen=True)
class Cases(Columns):
    """Refused rows stay in the columns until the end. A subset's verdicts are the whole's."""

    registry: Registry
    verdicts: Verdicts
    unbounded: Unbounded | None = None

    def answerable(self) -> Mask:
        return ~self.verdicts.refused[self.rows]

    def unit(self, dimension: Dimension) -> Unit:
        return dimension.unit(self.options.units)

    def as_given(self, quantity: Quantity) -> Amount:
        return Amount(self[quantity], quantity.dimension, 10)

    def refuse(
        self,
        where: Mask,
        code: str,
        field: str | None,
        template: str,
        *amounts: Amount,
        span: Span | None = None,
        ways_on: Sequence[WayOn] = (),
    ) -> None:
        """Refuse rows not yet refused. Each `%s` in the template stands for one of `amounts`."""
        if not np.count_nonzero(where):
            return
        chosen = np.flatnonzero(where & self.answerable())
        if not chosen.size:
            return

        def converted(values: Any, dimension: Dimension) -> NDArray[Any]:
            return np.broadcast_to(values / self.unit(dimension).in_si, len(self))[chosen]

        messages = [template]
        if amounts:
            first, *others = (piece.replace("%", "%%") for piece in template.split("%s"))
            styles = (with_unit(f"%.{it.digits}g", self.unit(it.dimension)) for it in amounts)
            template = first + "".join(map("".join, zip(styles, others, strict=True)))
            lists = [converted(it.values, it.dimension).tolist() for it in amounts]
            messages = [template % row for row in zip(*lists, strict=True)]
        bounds = span and (
            converted(span.low, span.dimension),
            converted(span.high, span.dimension),
        )
        self.verdicts.refuse(Fault(self.rows[chosen], code, field, messages, bounds, ways_on))

    def extrapolated(
        self, where: Mask, code: str, why: str, field: str | None = None, span: Span | None = None
    ) -> None:
        if np.count_nonzero(where):
            bounds = None
            if span:
                size = self.unit(span.dimension).in_si
                bounds = open_where_infinite(float(span.low) / size, float(span.high) / size)
            self.verdicts.remark(self.rows[where], Remark(code, why, "extrapolated", field, bounds))

    def note(self, where: Mask, code: str, text: str, field: str | None = None) -> None:
        """Add to the message without changing the status."""
        if np.count_nonzero(where):
            self.verdicts.remark(self.rows[where], Remark(code, text, "ok", field))

    def check_range(
        self,
        quantity: Quantity,
        values: Column,
        bounds: Range,
        *,
        where: Mask,
        scope: str = "",
        called: str | None = None,
        field: Quantity | None = None,
        lenient: bool = False,
    ) -> None:
        """Hold `values` to a model's range: refused, or extrapolated if the caller allows it.

        A value derived from an input is `called` something else, and blamed on that `field`. The
        bounds are not the field's then, so only the message has them.
        """
        if all_within(values, bounds):
            return
        beyond = outside(values, bounds) & where
        if not np.count_nonzero(beyond):
            return
        name, dimension, blamed = called or quantity.name, quantity.dimension, field or quantity
        span = Span(*bounds, dimension) if name == blamed.name else None
        words = f"{range_text(bounds, self.unit(dimension))}{scope}"
        if self.options.extrapolate or lenient:
            why = f"{name} is outside the tested {words}"
            self.extrapolated(beyond, "out_of_range", why, blamed.name, span)
            return
        template = (
            f"{name} is %s, outside {self.model.id}'s range of {words}; "
            "set extrapolate=true to answer anyway"
        )
        amounts = [Amount(values, dimension, 10 if name == quantity.name else 6)]
        ways_on: list[WayOn] = [{"extrapolate": True}]
        if other := self.unbounded:
            template += f", or use model={other.model}"
            ways_on.append({"model": other.model})
            if other.result and self.has(other.result):
                template += ", which gives %s"
                amounts.append(Amount(self[other.result], other.result.dimension, 4))
        self.refuse(
            beyond, "out_of_range", blamed.name, template, *amounts, span=span, ways_on=ways_on
        )

    def check_plausible(self, quantity: Quantity, values: Column) -> None:
        limits = quantity.limits
        if limits.plausible is None or all_within(values, limits.plausible):
            return
        odd = outside(values, limits.plausible)
        if np.count_nonzero(odd):
            (low, high), unit = limits.plausible, self.unit(quantity.dimension)
            words = (
                f"outside the plausible {range_text((low, high), unit)}"
                if low
                else f"over the plausible {most_text(high, unit)}"
            )
            self.extrapolated(
                odd & (limits.positive | (values != 0)),
                "implausible",
                f"{quantity.name} is {words}",
                quantity.name,
                Span(low or -math.inf, high, quantity.dimension),
            )
