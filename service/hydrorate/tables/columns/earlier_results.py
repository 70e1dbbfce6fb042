"""The columns in which a table holds the results of earlier answers.

Whatever is in doubt is the caller's own: a result too many costs less than a column overwritten.
"""

import re
from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple

from hydrorate.engine.declaration import COMMON_RESULTS, Calculation, Declaration
from hydrorate.engine.quantities import Quantity
from hydrorate.engine.verdicts import STATUSES
from hydrorate.errors import Refused
from hydrorate.models.manifest import MODEL_ID_PATTERN
from hydrorate.tables.columns.meaning import SHAPEFILE_NAME_LENGTH
from hydrorate.tables.columns.sources import Source
from hydrorate.tables.table import Table
from hydrorate.tables.texts import as_text

_NUMBERED = re.compile(r"(.*)(_\d{1,3})")
_MARKS = {"model", "units", "status"}
_MOST_ANSWERS = 100
# A result's blank, after a trip through a database, R or pandas.
_BLANK = r"(?i)^(|-|na|n/a|nan|none|<?null>?)$"
_NOT_A_WORD = r"\PL.*"
_COMMON = {
    "model": MODEL_ID_PATTERN,
    "units": "si|us|si from us|us from si",
    "status": "|".join(STATUSES),
    "codes": "[a-z0-9_ ]+",
}


class _Earlier(NamedTuple):
    """`results` are names by position. Only a `complete` answer is replaced."""

    calculation: Calculation
    results: dict[int, str]
    complete: bool


def earlier_results(
    table: Table,
    sources: Mapping[str, Source],
    mapped: Collection[str],
    declared: Declaration,
    prefix: str,
) -> tuple[dict[int, str], dict[int, str]]:
    """By position, the names of the results to replace, and of all earlier results."""
    headers = [it.strip().replace(" ", "_") for it in table.headers]
    if not (_is_answered(headers, prefix) or _is_answered(headers, "")):
        return {}, {}
    own = [declared] if isinstance(declared, Calculation) else []
    kin = own + [it for it in declared.domain.calculations() if it.path != declared.path]
    # Cut for a shapefile, an input's name may be a result's too, as `approach_s` is.
    results = {name for it in own for name in it.result_names}
    cut = {name[:SHAPEFILE_NAME_LENGTH] for name in results} - results
    inputs = {
        it.position: name
        for name, it in sources.items()
        if name in mapped or it.header.lower() not in cut
    }
    # Another calculation's result may be an input here, but never stands among the inputs.
    anywhere = {*mapped, *(name for each in kin for name in each.result_names)}
    bounds = [at for at, name in inputs.items() if name not in anywhere]
    answers = _answers(kin, table, headers, prefix, bounds)
    replaced = _to_replace([it for it in answers if own and it.calculation.path == declared.path])
    answers += _answers(kin, table, headers, "", bounds) if prefix else []
    return (
        {at: name for at, name in replaced.items() if at not in inputs},
        {at: name for it in answers for at, name in it.results.items()},
    )


def _is_answered(headers: Sequence[str], prefix: str) -> bool:
    """A quick look, by the headers alone."""
    found = {it for it in _MARKS if _headed(headers, prefix + it)}
    return "status" in found and len(found) > 1


def _headed(headers: Sequence[str], name: str) -> list[int]:
    """The columns of this name in any case, with the latest copy last."""
    numbers = [_copy_number(it.lower(), name.lower()) for it in headers]
    return sorted((at for at, number in enumerate(numbers) if number >= 0), key=numbers.__getitem__)


def _answers(
    kin: Sequence[Calculation],
    table: Table,
    headers: Sequence[str],
    prefix: str,
    inputs: Collection[int],
) -> list[_Earlier]:
    """The answers of any of `kin`, the first on a tie. `inputs` are columns to keep."""
    names = {name for each in kin for name in each.result_names}
    places, filled = _fitting(table, kin, {name: _headed(headers, prefix + name) for name in names})
    ends = sorted(filled.intersection(places["status"]) or places["status"])[:_MOST_ANSWERS]

    def exact(at: int, name: str) -> bool:
        return _copy_number(headers[at], prefix + name) >= 0

    answers, start = [], 0
    for end, following in zip(ends, [*ends[1:], len(headers)], strict=False):
        # Where `status` is as we wrote it, a `Length` is the caller's.
        recased = not exact(end, "status")
        free = {
            name: [at for at in its if start <= at < following and (recased or exact(at, name))]
            for name, its in places.items()
        }
        ways = [_answer_of(each, free, end, inputs) for each in kin]
        best = max(
            ways, key=lambda it: (it.complete, len(it.results), -len(it.calculation.results))
        )
        marks = {at for at, name in best.results.items() if name in ("units", "status")}
        # Empty marks prove nothing, but then empty results lose nothing.
        ours = filled >= marks or filled.isdisjoint(best.results)
        if ours and len(_MARKS & {*best.results.values()}) > 1:
            answers.append(best)
            start = max(at for at, name in best.results.items() if name in COMMON_RESULTS) + 1
    return answers


def _fitting(
    table: Table, kin: Sequence[Calculation], places: dict[str, list[int]]
) -> tuple[dict[str, list[int]], set[int]]:
    """Those of each result's `places` that hold what we would write, and those with any value."""
    positions, filled = sorted({at for its in places.values() for at in its}), set[int]()
    for block in table.blocks(positions) if positions else ():
        texts = {at: as_text(it).drop_nulls().str.strip_chars() for at, it in block.cells.items()}
        texts = {at: it.filter(~it.str.contains(_BLANK)) for at, it in texts.items()}
        filled |= {at for at in texts if len(texts[at])}
        places = {
            name: [at for at in its if texts[at].str.contains(f"^({_pattern(name, kin)})$").all()]
            for name, its in places.items()
        }
    return places, filled


def _pattern(name: str, kin: Sequence[Calculation]) -> str:
    results = [result for each in kin for result in each.results if result.name == name]
    if any(isinstance(result, Quantity) for result in results):
        return _NOT_A_WORD
    values = [it for result in results if not isinstance(result, Quantity) for it in result.values]
    words = "|".join(re.escape(value) for value in values if isinstance(value, str))
    return words or _COMMON.get(name, "(?s).*")


def _answer_of(
    calculation: Calculation, free: dict[str, list[int]], end: int, inputs: Collection[int]
) -> _Earlier:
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
    return _Earlier(calculation, found, whole)


def _to_replace(own: Sequence[_Earlier]) -> dict[int, str]:
    for answer in (it for it in own if not it.complete and len(it.results) > len(COMMON_RESULTS)):
        names = answer.calculation.result_names
        lost = next(it for it in names if it not in answer.results.values())
        raise Refused(
            f"the table holds part of an earlier answer, without {lost}, so it is not clear what "
            "to replace; delete the old results, or name the new ones with prefix=new_",
            "prefix",
            "ambiguous_column",
            ways_on=[{"prefix": "new_"}],
        )
    return {at: name for it in own if it.complete for at, name in it.results.items()}


def _copy_number(header: str, name: str) -> int:
    """0 for the name, whole or cut for a shapefile; 1 for `length_1`, and so on; else -1."""
    if header in (name, name[:SHAPEFILE_NAME_LENGTH]):
        return 0
    parts = _NUMBERED.fullmatch(header)
    is_copy = parts and parts[1] in (name, name[: SHAPEFILE_NAME_LENGTH - len(parts[2])])
    return int(parts[2][1:]) if parts and is_copy else -1
