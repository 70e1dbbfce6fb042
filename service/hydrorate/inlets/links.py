"""Which inlet's bypass goes to which, from a table's `id` and `bypass_to`."""

from collections import Counter
from collections.abc import Sequence
from itertools import count, repeat
from operator import countOf

import numpy as np
from numpy.typing import NDArray

from hydrorate.arrays import Mask, Rows
from hydrorate.engine.verdicts import Fault, Remark, Verdicts
from hydrorate.engine.words import is_placeholder
from hydrorate.errors import Refused
from hydrorate.hydraulics.network import first_marked_above, hops_to_end

_MOST_NAMED = 20
_BLANK = np.array(None)

Names = Sequence[str | None] | NDArray[np.object_]


def link(ids: Names, bypass_to: Names) -> tuple[Rows, Rows]:
    """Each row's target row (-1 for none), and the number of inlets below it."""
    target = rows_named(bypass_to, ids)
    hops, on_cycles = hops_to_end(target)
    if on_cycles.size:
        cycle = [int(on_cycles.min())]
        while target[cycle[-1]] != cycle[0]:
            cycle.append(int(target[cycle[-1]]))
        named = _listed([str(ids[row]) for row in cycle])
        raise Refused(
            f"bypass_to runs in a cycle through these inlets: {named}", "bypass_to", "broken_link"
        )
    return target, hops


def refuse_strays(verdicts: Verdicts, bypass_to: NDArray[np.object_], target: Rows) -> None:
    ends = np.flatnonzero((target < 0) & ~verdicts.refused)
    unknown = ends[np.not_equal(bypass_to[ends], _BLANK)]
    if strays := [row for row in unknown.tolist() if not is_placeholder(bypass_to[row])]:
        said = [f"bypass_to is {it[:80]}, which is no id in the table" for it in bypass_to[strays]]
        verdicts.refuse(Fault(np.array(strays), "broken_link", "bypass_to", said))


def rows_named(names: Names, ids: Names) -> Rows:
    """The row whose id each name is, or -1."""
    row_of = dict(zip(ids, count()))
    row_of.pop(None, None)
    if len(row_of) < len(ids) - countOf(ids, None):
        repeated = [name for name, uses in Counter(ids).items() if uses > 1 and name is not None]
        message = f"id must be unique, but these are repeated: {_listed(repeated)}"
        raise Refused(message, "id", "broken_link")
    return np.fromiter(map(row_of.get, names, repeat(-1)), np.intp, len(names))


def pass_verdicts_down(
    verdicts: Verdicts, ids: NDArray[np.object_], target: Rows, hops: Rows, dry: Mask
) -> None:
    """What is in doubt at one inlet is in doubt at those that get its bypass, unless `dry`."""
    if verdicts.extrapolated.any():
        wetted = np.where(dry, -1, target)
        origin = first_marked_above(np.flatnonzero(verdicts.extrapolated), wetted, hops)
        doubt = Remark("upstream", "the bypass from upstream is extrapolated", "extrapolated")
        verdicts.remark(np.flatnonzero(origin >= 0), doubt)
    if verdicts.refused.any():
        origin = first_marked_above(np.flatnonzero(verdicts.refused), target, hops)
        rows = np.flatnonzero(origin >= 0)
        causes, cause_of = np.unique(origin[rows], return_inverse=True)
        said = [
            f"inlet {(ids[row] or f'in row {row + 1}')[:80]}, upstream, was refused, so the bypass "
            "that arrives here is unknown"
            for row in causes.tolist()
        ]
        messages = np.array(said, dtype=object)[cause_of].tolist()
        verdicts.refuse(Fault(rows, "upstream", "bypass_to", messages), overruling=True)


def _listed(names: Sequence[str]) -> str:
    more = len(names) - _MOST_NAMED
    shown = ", ".join(name[:80] for name in names[:_MOST_NAMED])
    return f"{shown} and {more} more" if more > 0 else shown
