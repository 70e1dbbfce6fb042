"""A list that a table gives as a column per place: `opening_1`, `opening_2`, and so on.

A result is numbered too when its name is taken, but then it follows the column that took it.
"""

import re
from collections.abc import Callable, Collection, Iterable, Mapping
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from hydrorate.engine.quantities import Input, Quantity, Series
from hydrorate.engine.verdicts import Fault
from hydrorate.errors import Refused
from hydrorate.tables.columns.meaning import means

# Some choices of columns, as the whole `columns=` to send next.
Written = Callable[[Mapping[str, str]], str]

_NUMBER = re.compile(r"[0-9]{1,4}")


def numbered_lists(inputs: Mapping[str, Input]) -> list[Series]:
    return [it for it in inputs.values() if isinstance(it, Series) and it.numbered]


@cache
def place_in(series: Series, number: int | None) -> Quantity:
    """The input that is one place of the list, or with no number the name that they share."""
    name = series.numbered if number is None else f"{series.numbered}_{number}"
    share = series.in_percent and name.replace(series.numbered, series.in_percent.removesuffix("s"))
    return Quantity(name, series.dimension, series.description, series.limits, in_percent=share)


def places_of(series: Series) -> dict[str, Quantity]:
    places = (place_in(series, number) for number in range(1, series.longest + 1))
    return {it.name: it for it in places}


def place_meant(header: str, series: Series) -> Quantity | None:
    number = _NUMBER.search(header[:40])
    place = place_in(series, int(number[0])) if number else None
    return place if place and means(header, place) else None


def find_places(
    series: Series,
    headers: Mapping[int, str],
    mapped: Mapping[str, str],
    inputs: Collection[str],
    written: Written,
) -> dict[str, int]:
    """The position of each place that `mapped` does not give, among the free `headers`."""
    found = [(it.name, at) for at, text in headers.items() if (it := place_meant(text, series))]
    found = [(name, at) for name, at in found if name not in mapped]
    chosen = [name for name in places_of(series) if mapped.get(name)]
    if not chosen:
        if len(found) < 2 or series.name in mapped or mapped.get(series.numbered):
            return {}
        before = [text for at, text in headers.items() if at < found[0][1]]
        plain = [text for text in before if means(text, place_in(series, None))]
        if plain and series.numbered not in mapped:
            if series.numbered in inputs:
                raise in_doubt(series, [headers[at] for _, at in found], written, plain[0])
            return {}
    names = [*chosen, *(name for name, _ in found)]
    if sorted(names) != sorted(list(places_of(series))[: len(names)]):
        raise Refused(
            f"the columns for {series.name} are {', '.join(names[: series.longest])}; number them "
            f"from 1 up to at most {series.longest}, with none left out or repeated",
            series.name,
            "ambiguous_column",
        )
    return dict(found)


def in_doubt(
    series: Series, headers: Iterable[str], written: Written, plain: str | None = None
) -> Refused:
    """Numbered columns that may be the list, or copies of a result."""
    pairs = dict(zip(places_of(series), headers, strict=False))
    use = written({series.numbered: "", **pairs} if plain else pairs)
    other = written({series.numbered: plain} if plain else {series.name: ""})
    doubt = f"the numbered columns may be {series.name}, or earlier results; use them"
    code = "ambiguous_column" if plain else "overlooked_column"
    return use_or_decline(doubt, series.name, use, other, code)


def use_or_decline(
    doubt: str, name: str, use: str, decline: str, code: str = "overlooked_column"
) -> Refused:
    message = f"{doubt} with columns={use}, or do without with columns={decline}"
    return Refused(message, name, code, ways_on=[{"columns": use}, {"columns": decline}])


def check_none_left_out(
    series: Series, used: Mapping[str, str], unused: Iterable[str], written: Written
) -> None:
    """`used` are headers by input. One that differs from them only by its number may be a place."""
    own = {name: it for name, it in used.items() if name.startswith(series.numbered)}
    shapes = {_NUMBER.sub("0", it).casefold() for it in own.values() if _NUMBER.search(it)}
    if alike := [it for it in unused if _NUMBER.sub("0", it).casefold() in shapes]:
        every = sorted([*own.values(), *alike], key=lambda it: (len(it), it))
        use = written(dict.fromkeys(own, "") | dict(zip(places_of(series), every, strict=False)))
        doubt = f"column {alike[0]!r} looks like another of {series.name}; use it"
        raise use_or_decline(doubt, series.name, use, written({series.name: ""}))


def lists_given(inputs: Mapping[str, Input], names: Collection[str]) -> set[str]:
    return {it.name for it in numbered_lists(inputs) if place_in(it, 1).name in names}


def stack_places(inputs: Mapping[str, Input], columns: dict[str, NDArray[Any]]) -> list[Fault]:
    """Replace the places' columns by their list's. A blank among them may be a lost reading."""
    faults = []
    for series in numbered_lists(inputs):
        if names := [name for name in places_of(series) if name in columns]:
            values = columns[series.name] = np.column_stack([columns.pop(it) for it in names])
            if series.nullable:
                continue
            blank = np.isnan(values)
            rows = np.flatnonzero(blank.any(axis=1) & ~blank.all(axis=1))
            said = [f"{name} is blank, but is required with the others" for name in names]
            messages = [said[place] for place in blank[rows].argmax(axis=1).tolist()]
            faults.append(Fault(rows, "missing", series.name, messages))
    return faults
