"""The columns in which a table holds the results of earlier answers.

Whatever is in doubt is the caller's own: a result too many costs less than a column overwritten.
"""

import re
from collections.abc import Collection, Sequence
from typing import NamedTuple

from hydrorate.engine.declaration import COMMON_RESULTS, Calculation
from hydrorate.errors import Refused
from hydrorate.tables.columns.meaning import SHAPEFILE_NAME_LENGTH
from hydrorate.tables.columns.result_cells import ResultCells
from hydrorate.tables.table import Table

_NUMBERED = re.compile(r"(.*)(_\d{1,3})")
_MARKS = {"model", "units", "status"}
_MOST_ANSWERS = 100


class Earlier(NamedTuple):
    """`results` are names by position. Only a `complete` answer is replaced."""

    calculation: Calculation
    results: dict[int, str]
    complete: bool


def is_answered(table: Table, prefix: str) -> bool:
    """A quick look, by the headers alone."""
    headers = {it.strip().replace(" ", "_").lower() for it in table.headers}
    found = {
        it for it in _MARKS if any(_copy_number(h, (prefix + it).lower()) >= 0 for h in headers)
    }
    return "status" in found and len(found) > 1


def earlier_answers(
    kin: Sequence[Calculation], table: Table, prefix: str, inputs: Collection[int]
) -> list[Earlier]:
    """The answers of any of `kin`, the first on a tie. `inputs` are columns to keep."""
    names = {name for each in kin for name in each.result_names}
    headers = [it.strip().replace(" ", "_") for it in table.headers]

    def headed(name: str) -> list[int]:
        """The latest copy last."""
        wanted = (prefix + name).lower()
        numbers = {at: _copy_number(it.lower(), wanted) for at, it in enumerate(headers)}
        return sorted((at for at in numbers if numbers[at] >= 0), key=numbers.__getitem__)

    copies = {name: headed(name) for name in names}
    cells = ResultCells(table, kin, copies)
    places = {name: [at for at in copies[name] if cells.could_be(at, name)] for name in names}
    ends = sorted(cells.filled.intersection(places["status"]) or places["status"])[:_MOST_ANSWERS]
    answers, start = [], 0
    for end, following in zip(ends, [*ends[1:], len(headers)], strict=False):
        # Where `status` is as we wrote it, a `Length` is the caller's.
        recased = _copy_number(headers[end], f"{prefix}status") < 0
        free = {
            name: [
                at
                for at in its
                if at >= start
                and at < following
                and (recased or _copy_number(headers[at], prefix + name) >= 0)
            ]
            for name, its in places.items()
        }
        ways = [_answer_of(each, free, end, inputs) for each in kin]
        best = max(
            ways, key=lambda it: (it.complete, len(it.results), -len(it.calculation.results))
        )
        marks = {at for at, name in best.results.items() if name in ("units", "status")}
        # Empty marks prove nothing, but then empty results lose nothing.
        ours = cells.filled >= marks or cells.filled.isdisjoint(best.results)
        if ours and len(_MARKS & {*best.results.values()}) > 1:
            answers.append(best)
            start = max(at for at, name in best.results.items() if name in COMMON_RESULTS) + 1
    return answers


def _answer_of(
    calculation: Calculation, free: dict[str, list[int]], end: int, inputs: Collection[int]
) -> Earlier:
    """The results in their order up to `end`, or wherever they are if the columns were sorted."""
    names = calculation.result_names
    in_order = min(free["units"], default=0) < end
    found, edge = {end: "status"}, end
    for name in reversed(names[: names.index("status")]):
        left = max((at for at in inputs if at < edge), default=-1)
        before = [at for at in free[name] if left < at < edge or not in_order]
        # In `length_1, length`, either may be the caller's.
        if before and before[-1] == max(before):
            found[edge := before[-1]] = name
    # An older release's answer lacks the last results, which then stand after it.
    is_last = not (in_order and any(at > end for at in free["model"]))
    for name in (it for it in names if it not in found.values()):
        after = [at for at in free[name] if at not in found and (at > end or not in_order)]
        if after and (is_last or name in COMMON_RESULTS):
            found[after[0]] = name
    there = [it.name in found.values() for it in calculation.results]
    whole = all(there) or (
        in_order and 2 * sum(there) > len(there) and there == sorted(there, reverse=True)
    )
    return Earlier(calculation, found, whole)


def to_replace(
    answers: Sequence[Earlier], calculation: Calculation, inputs: Collection[int]
) -> dict[int, str]:
    own = [it for it in answers if it.calculation.path == calculation.path]
    for answer in (it for it in own if not it.complete and len(it.results) > len(COMMON_RESULTS)):
        lost = next(it for it in calculation.result_names if it not in answer.results.values())
        raise Refused(
            f"the table holds part of an earlier answer, without {lost}, so it is not clear what "
            "to replace; delete the old results, or name the new ones with prefix=new_",
            "prefix",
            "ambiguous_column",
            ways_on=[{"prefix": "new_"}],
        )
    found = {at: name for it in own if it.complete for at, name in it.results.items()}
    return {at: name for at, name in found.items() if at not in inputs}


def _copy_number(header: str, name: str) -> int:
    """0 for the name, whole or cut for a shapefile; 1 for `length_1`, and so on; else -1."""
    if header in (name, name[:SHAPEFILE_NAME_LENGTH]):
        return 0
    parts = _NUMBERED.fullmatch(header)
    is_copy = parts and parts[1] in (name, name[: SHAPEFILE_NAME_LENGTH - len(parts[2])])
    return int(parts[2][1:]) if parts and is_copy else -1
