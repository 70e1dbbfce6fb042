"""What holds for an input whatever the model: its limits, and that it is there."""

import math
import sys
from collections.abc import Mapping

import numpy as np

from hydrorate.arrays import Column, Mask, extremes
from hydrorate.engine.cases import Amount, Cases, Span, above, outside
from hydrorate.engine.declaration import Declaration
from hydrorate.engine.quantities import Input, Label, Quantity
from hydrorate.engine.wording import most_text, range_text

_LARGEST = sys.float_info.max


def is_plainly_plausible(quantity: Quantity, values: Column) -> bool:
    """Whether a column is free of blanks and inside its plausible range, as most are."""
    limits = quantity.limits
    low, high = limits.plausible or (max(limits.low, -_LARGEST), min(limits.high, _LARGEST))
    least, most = extremes(values)
    return not limits.whole and (least > low if limits.positive else least >= low) and most <= high


def check_limits(cases: Cases, quantity: Quantity, values: Column) -> None:
    name, limits, unit = quantity.name, quantity.limits, cases.unit(quantity.dimension)

    def refuse(where: Mask, complaint: str, hint: str = "") -> None:
        template = f"{name} is %s, {complaint}" + (f"; {hint}" if hint else "")
        amount = Amount(values, quantity.dimension, 10)
        span = Span(limits.low, limits.high, quantity.dimension)
        cases.refuse(where, "impossible", name, template, amount, span=span)

    cases.refuse(
        np.isinf(values), "invalid", name, f"{name} is infinite; it must be a finite number"
    )
    if limits.low >= 0:
        refuse(values < 0, "but cannot be negative")
    if limits.positive:
        refuse(values == 0, "but must be above 0", limits.zero_hint)
    if limits.whole:
        refuse((values % 1 > 0) | (values < limits.low), "but must be a whole number from 1 up")
    possible = (limits.low, limits.high)
    if limits.low and limits.high < math.inf:
        refuse(
            outside(values, possible),
            f"outside the possible {range_text(possible, unit)}",
            limits.high_hint,
        )
    elif limits.high < math.inf:
        most = most_text(limits.high, unit)
        refuse(above(values, limits.high), f"above the possible {most}", limits.high_hint)
    cases.check_plausible(quantity, values)


def excused_rows(declared: Declaration, cases: Cases, name: str | None) -> Mask | None:
    """The rows that state a choice which has no use for this input, if any can."""
    for chooser, values in declared.checked_when.get(name or "", {}).items():
        if chooser in cases.columns:
            chosen, users = cases.columns[chooser], declared.inputs[chooser].column(values)
            excused: Mask = ~np.isnan(chosen) & ~np.isin(chosen, users)
            return excused
    return None


def impossible(quantity: Quantity, values: Column) -> Mask:
    limits = quantity.limits
    zero: Mask = limits.positive & (values == 0)
    return zero | outside(values, (limits.low, limits.high))


def blanks_of(cases: Cases, item: Input) -> Mask:
    if isinstance(item, Label):
        blank: Mask = np.equal(cases.labels(item), np.array(None))
        return blank
    column = cases[item]
    return np.isnan(column if column.ndim == 1 else column[:, 0])


def check_blanks(cases: Cases, calculation: Declaration, blanks: Mapping[str, Mask]) -> None:
    for item in calculation.required:
        if item.name in blanks and not item.nullable:
            message = f"{item.name} is blank, but is required"
            cases.refuse(blanks[item.name], "missing", item.name, message)
    supplied = calculation.supplied(cases.options)
    for need in calculation.either:
        if need.applies(cases.columns, cases.options):
            ways = ([it for it in way if it.name not in supplied] for way in need.ways)
            unmet = [np.any([blanks_of(cases, it) for it in way], axis=0) for way in ways]
            message = f"{need} is blank, but is required"
            cases.refuse(
                np.all(unmet, axis=0), "missing", need.field, message, ways_on=need.ways_on
            )
