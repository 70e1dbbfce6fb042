"""Inverting a positive function of a positive unknown, for whole columns at once.

Numerical methods only, in the caller's units. By hand, x^3 is 8 at 2 and 27 at 3:

>>> cubes, one = np.array([8.0, 27.0]), np.ones(2)
>>> print(solve_rising(lambda x, rows: x**3, cubes, low=one, high=9 * one, guess=one, power=2))
[2. 3.]
"""

from collections.abc import Callable, Sequence

import numpy as np

from hydrorate.arrays import Column, Rows, blocks_of

# Called with trial values and the rows that they belong to.
RowFunction = Callable[[Column, Rows], Column]

_TOLERANCE = 1e-11
_SECANT_STEPS = 8
_MOST_STEPS = 120
_SHARED_STEPS = 10
# All the samples of many rows at once would take hundreds of megabytes.
_SAMPLED_AT_ONCE = 16_384


def solve_rising(
    function: RowFunction, target: Column, low: Column, high: Column, guess: Column, power: float
) -> Column:
    """The x in [low, high] where a rising function meets `target`; NaN where it never does.

    Hydraulic laws are nearly powers of their unknown, so secant steps between logarithms, starting
    from the exponent `power`, settle in a few rounds. Bisection guards them. Each row stops on its
    own, so its answer does not depend on the rest of the column.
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
        if not going.all():
            # A bracket that has closed on a large miss holds a jump or an end, not a root.
            found = ~going & (size < 1e-7)
            roots[rows[found]] = trial[found]
            keep = np.flatnonzero(going)
            rows, goal, left, right = rows[keep], goal[keep], left[keep], right[keep]
            x, last_x, last_miss = x[keep], last_x[keep], last_miss[keep]
    return roots


def solve_together(
    functions: RowFunction, target: Column, guess: Column, power: float, within: Sequence[float]
) -> Column:
    """Where each of a few smooth, rising functions meets `target`; NaN where that is not settled.

    `functions` is costly, and gives them all at once, a row each. So every trial serves all: each
    function's next x is read from the polynomial, in logarithms, through all its points (Neville's
    scheme). They take their turns in order. One is settled when a trial misses by under its
    `within`, and the next x is as near as that.
    """
    rows, bounds = np.flatnonzero(target > 0), np.array(within)[:, None]
    roots = np.stack([np.full_like(target, np.nan)] * len(within))
    x, misses, landings = np.log(guess[rows]), list[Column](), list[Column]()
    for step in range(_SHARED_STEPS):
        if not rows.size:
            break
        miss = np.log(functions(np.exp(x), rows) / target[rows])
        landings.append(x)
        for at in reversed(range(step)):
            share = miss / (miss - misses[at])
            landings[at] = landings[at + 1] + share * (landings[at] - landings[at + 1])
        misses.append(miss)
        if not step:
            x = x - miss[0] / power
            continue
        found = roots[:, rows]
        settled = np.maximum(np.abs(miss), np.abs(landings[0] - x)) < bounds
        roots[:, rows] = found = np.where(settled & np.isnan(found), landings[0], found)
        x = np.full_like(x, np.nan)
        for root, landing in zip(found[::-1], landings[0][::-1], strict=True):
            x = np.where(np.isnan(root), landing, x)
        if len(keep := np.flatnonzero(~np.isnan(x))) < len(rows):
            rows, x = rows[keep], x[keep]
            misses, landings = ([it[..., keep] for it in each] for each in (misses, landings))
    return np.exp(roots)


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
