"""Inverting a positive function of a positive unknown, for whole columns at once.

Numerical methods only, in the caller's units. By hand, x^3 is 8 at 2 and 27 at 3:

>>> cubes, one = np.array([8.0, 27.0]), np.ones(2)
>>> print(solve_rising(lambda x, rows: x**3, cubes, low=one, high=9 * one, guess=one, power=2))
[2. 3.]
"""

from collections.abc import Callable

import numpy as np

from hydrorate.arrays import Column, Rows, blocks_of

# Called with trial values and the rows that they belong to.
RowFunction = Callable[[Column, Rows], Column]

_TOLERANCE = 1e-11
_SECANT_STEPS = 8
_MOST_STEPS = 120
# A secant is flat if its slope is this many times under the expected.
_FLAT = 1.5
# All the samples of many rows at once would take hundreds of megabytes.
_SAMPLED_AT_ONCE = 16_384


def solve_rising(
    function: RowFunction,
    target: Column,
    low: Column,
    high: Column,
    guess: Column,
    power: float,
    leap: float = 0.0,
) -> Column:
    """The x in [low, high] where a rising function meets `target`; NaN where it never does.

    Hydraulic laws are nearly powers of their unknown, so secant steps between logarithms, starting
    from the exponent `power`, settle in a few rounds. Bisection guards them. Each row stops on its
    own, so its answer does not depend on the rest of the column.

    A costly function that is smooth may have a `leap`: a step in the logarithm that is shorter
    than this, along a secant that is not flat, is taken without trying where it lands.
    """
    roots = np.full_like(target, np.nan)
    rows = np.flatnonzero((target > 0) & (low > 0) & (low <= high) & (guess > 0))
    goal, left, right = np.log(target[rows]), np.log(low[rows]), np.log(high[rows])
    x = np.clip(np.log(guess[rows]), left, right)
    last_x = last_miss = x
    for step in range(_MOST_STEPS):
        if not rows.size:
            break
        trial = np.exp(x)
        miss = np.log(np.maximum(function(trial, rows), 1e-300)) - goal
        short = miss < 0
        left, right = np.where(short, x, left), np.where(short, right, x)
        run = (x - last_x) / (miss - last_miss) if step else 1 / power
        ahead = x - miss * run
        trusted = (ahead > left) & (ahead < right) & (step < _SECANT_STEPS or step % 2 == 0)
        last_x, last_miss, x = x, miss, np.where(trusted, ahead, (left + right) / 2)
        size = np.abs(miss)
        going = (size > _TOLERANCE) & (right - left > 1e-14)
        if leap and step:
            leaping = going & trusted & (np.abs(x - last_x) < leap) & (run * power < _FLAT)
            roots[rows[leaping]] = np.exp(x[leaping])
            going, size = going & ~leaping, np.where(leaping, np.inf, size)
        if not going.all():
            # A bracket that has closed on a large miss holds a jump or an end, not a root.
            found = ~going & (size < 1e-7)
            roots[rows[found]] = trial[found]
            keep = np.flatnonzero(going)
            rows, goal, left, right = rows[keep], goal[keep], left[keep], right[keep]
            x, last_x, last_miss = x[keep], last_x[keep], last_miss[keep]
    return roots


def sampled(function: RowFunction, knots: Column) -> Column:
    """The function at `knots`, which has one row per sample and one column per case."""
    values, cases = np.zeros_like(knots), np.arange(knots.shape[1])
    for block in blocks_of(len(knots), max(_SAMPLED_AT_ONCE // max(len(cases), 1), 1)):
        some = knots[block]
        values[block] = function(some.reshape(-1), np.tile(cases, len(some))).reshape(some.shape)
    return values


def sole_crossing(knots: Column, values: Column, target: Column) -> tuple[Column, Column]:
    """The pair of knots between which a sampled function rises through `target` for good.

    Both ends are NaN where it never rises through the target, or falls back below it afterwards.
    """
    reached = values >= target
    rising = ~reached[:-1] & reached[1:] & (values[:-1] >= 0)
    first = rising.argmax(axis=0)
    beyond = np.arange(len(knots))[:, None] > first
    sole = rising.any(axis=0) & ~(beyond & (values < target)).any(axis=0)
    cases = np.arange(knots.shape[1])
    return (
        np.where(sole, knots[first, cases], np.nan),
        np.where(sole, knots[first + 1, cases], np.nan),
    )
