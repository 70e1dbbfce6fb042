"""The kinds of input and result. A door reads each kind once, whatever it is a name for."""

import math
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, fields
from datetime import UTC, datetime
from functools import cached_property
from typing import Any, ClassVar, Self

import numpy as np
from numpy.typing import NDArray

from hydrorate.arrays import Column
from hydrorate.engine.drawn_lengths import advice_on, drawn_length
from hydrorate.engine.spellings import NUMBER_AND_UNIT, UNITS, WrittenUnit, unit_after_a_number
from hydrorate.engine.units import LENGTH, Dimension
from hydrorate.engine.words import key_of

# A station such as 12+50, Sta 12+50 or K1+250, with its digits in two groups. Both Python and
# polars read it. After a K, two digits could be metres or a slip, and leave no number.
STATION_MARK = (
    r"(?i)\b(?:km|[a-z]?k)[.:]? ?-?[0-9]+ ?\+ ?[0-9]{2}\b[0-9.]*(?:,[0-9]+$)?"
    r"|(?:\b(?:sta|station|ch|km|[a-z]?k)[.:]? ?)?(-?[0-9]{1,9}) ?\+ ?([0-9]{2,3}\b)"
)
PERCENT_HINT = "it is a ratio, not a percent: write 2% as 0.02"
_ON = ("true", "t", "yes", "y", "on", "1", "1.0")
_OFF = ("false", "f", "no", "n", "off", "0", "0.0")


@dataclass(frozen=True)
class Limits:
    """Inclusive and in SI. Past `low` or `high` an input is refused, with a hint for its author.

    Outside `plausible` an input or a result makes the answer extrapolated. A 0 does not, where 0
    is possible: it is a closed gate or a dry gutter. A result that others bound has no such range.

    An input that people also write in a smaller unit, such as percent or inches, has a `usual`:
    values up to it show that their column is not in that unit. A file's column that is mostly
    over `rare` is in doubt, though its values are possible.
    """

    low: float = 0.0
    high: float = math.inf
    plausible: tuple[float, float] | None = None
    usual: float | None = None
    rare: float = math.inf
    positive: bool = False
    whole: bool = False
    zero_hint: str = ""
    high_hint: str = ""


@dataclass(frozen=True)
class Measure:
    """A number that came with its own unit, as in `2in`."""

    value: float
    unit: WrittenUnit


@dataclass(frozen=True, eq=False)
class Quantity:
    """A number. Its column has NaN for a blank, which `default` fills, in SI.

    `symbols` are other headers that mean it in a table, and `with_unit` those that do so only with
    a unit. `suggested_by` is a pattern for the headers to ask about.
    A `nullable` result may be null, and a `nullable` required input may be blank.
    A `stationed` one may be written as 12+50.00. A column in percent gives the input `in_percent`.
    """

    kind: ClassVar[str] = "number"
    name: str
    dimension: Dimension
    description: str
    limits: Limits = field(default_factory=Limits)
    symbols: tuple[str, ...] = ()
    nullable: bool = False
    default: float | None = None
    suggested_by: str = ""
    stationed: bool = False
    with_unit: tuple[str, ...] = ()
    in_percent: str = ""

    @property
    def shown_default(self) -> float | None:
        """A default is 0, or has the same unit in both systems."""
        return self.default and self.default / self.dimension.si.in_si

    def read(self, text: str) -> Any:
        """The value that `text` stands for. A `ValueError` says what it must be."""
        text = re.sub(STATION_MARK, r"\1\2", text) if self.stationed else text
        parts = re.match(NUMBER_AND_UNIT, text.strip()[:200])
        unit = unit_after_a_number(parts[2], self.dimension) if parts else None
        try:
            value = float(parts[1] if parts and unit else text)
        except ValueError:
            value = math.nan
        if not math.isfinite(value):
            if self.dimension == LENGTH and (drawn := drawn_length(text)):
                return Measure(*drawn)
            symbols = ", ".join({it.symbol: None for it in UNITS[self.dimension].values()})
            units = f", alone or with one of {symbols}" if self.dimension.si.symbol else ""
            raise ValueError(f"must be a finite number{units}{advice_on(text, self.dimension)}")
        return Measure(value, unit) if unit else value

    def column(self, values: Sequence[Any]) -> NDArray[Any]:
        """A row for each value that `read` gave, or for None."""
        return np.array(values, dtype=np.float64)


@dataclass(frozen=True, eq=False)
class Series(Quantity):
    """A list of numbers. Its column has a row of them per case, filled up with NaN.

    A table may give it as a column per place, headed `numbered` and 1, 2, and so on.
    """

    kind: ClassVar[str] = "list"
    longest: int = 500
    numbered: str = ""

    @classmethod
    def of(cls, each: Quantity, **changes: Any) -> Self:
        return cls(**{it.name: getattr(each, it.name) for it in fields(each)} | changes)

    def read(self, text: str) -> list[float]:
        # In a query a + arrives as a space, which must not make two stations of 12+50.
        between = r"\s*[,;:]\s*" if self.stationed else r"\s*[,;:]\s*|\s+"
        text = re.sub(STATION_MARK, r"\1\2", text) if self.stationed else text
        text = text.strip("[] ")
        marks = {mark.strip() for mark in re.findall(between, text)}
        if "," in marks and len(marks) > 1:
            raise ValueError(
                "must have one kind of separator, and points for decimals, as in 1.2,1.1"
            )
        try:
            numbers = [float(part) for part in re.split(between, text)]
        except ValueError:
            numbers = [math.nan]
        stepped = ":" in text
        if not all(map(math.isfinite, numbers)) or (stepped and text.count(":") != 2):
            raise ValueError("must be numbers such as 1,1.5,2, or START:STOP:STEP")
        if stepped:
            return self._steps(numbers)
        if len(numbers) > self.longest:
            raise ValueError(f"must be at most {self.longest} numbers")
        return numbers

    def _steps(self, numbers: list[float]) -> list[float]:
        start, stop, step, *more = numbers
        steps = (stop - start) / step + 1e-9 if step and not more else -1
        if not 0 <= steps < self.longest:
            raise ValueError(f"must be START:STOP:STEP, in 1 to {self.longest} steps")
        return [float(f"{start + index * step:.12g}") for index in range(int(steps) + 1)]

    def column(self, values: Sequence[Any]) -> Column:
        lists = [() if each is None else each for each in values]
        column = np.full((len(lists), max([1, *map(len, lists)])), np.nan)
        for row, numbers in zip(column, lists, strict=True):
            row[: len(numbers)] = numbers
        return column


@dataclass(frozen=True, eq=False)
class _Unitless:
    name: str
    description: str
    symbols: tuple[str, ...] = field(default=(), kw_only=True)
    suggested_by: str = field(default="", kw_only=True)
    nullable: bool = field(default=False, kw_only=True)
    default: Any = field(default=None, kw_only=True)

    @property
    def shown_default(self) -> Any:
        return self.default


@dataclass(frozen=True, eq=False)
class Choice(_Unitless):
    """One of a few words, in any letter case. Its column has their indexes, and NaN for a blank.

    `aliases` gives other spellings by value, and one of `nouns` may follow any spelling.
    """

    kind: ClassVar[str] = "choice"
    values: tuple[str, ...]
    aliases: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    nouns: tuple[str, ...] = ()

    @cached_property
    def spellings(self) -> dict[str, str]:
        """Each value, by the keys of its spellings."""
        return {
            key_of(f"{it} {noun}"): value
            for noun in (*self.nouns, "")
            for value in self.values
            for it in (value, *self.aliases.get(value, ()))
        }

    def read(self, text: str) -> str:
        if value := self.spellings.get(key_of(text[:200])):
            return value
        *others, last = map(repr, self.values)
        raise ValueError(f"must be {', '.join(others)} or {last}" if others else f"must be {last}")

    def column(self, values: Sequence[Any]) -> Column:
        return np.array([np.nan if it is None else self.values.index(it) for it in values], float)


@dataclass(frozen=True, eq=False)
class Time(_Unitless):
    """A moment. Its column has seconds since 1970; a time without a zone is counted as UTC."""

    kind: ClassVar[str] = "time"

    def read(self, text: str) -> datetime:
        try:
            return datetime.fromisoformat(text.strip())
        except ValueError:
            raise ValueError("must be a time such as 2026-03-08T14:30:00-07:00") from None

    def column(self, values: Sequence[Any]) -> Column:
        moments = (it and it.replace(tzinfo=it.tzinfo or UTC).timestamp() for it in values)
        return np.array(list(moments), dtype=np.float64)


@dataclass(frozen=True, eq=False)
class Label(_Unitless):
    """Any text. Its column holds `str`, and None for a blank.

    One that is only `shown` changes no number, so no column is asked about on its account.
    Rows may have a `shared` one in common, so it may be given once for all.
    """

    kind: ClassVar[str] = "text"
    LONGEST_TEXT: ClassVar[int] = 2000
    shown: bool = field(default=False, kw_only=True)
    shared: bool = field(default=False, kw_only=True)
    often_a_number: bool = field(default=False, kw_only=True)

    def read(self, text: str) -> str:
        return text

    def column(self, values: Sequence[Any]) -> NDArray[np.object_]:
        return np.array(values, dtype=object)


@dataclass(frozen=True, eq=False)
class Listing(Label):
    """Text that names a table's columns or words, of which a SCADA export has hundreds."""

    LONGEST_TEXT: ClassVar[int] = 20_000


@dataclass(frozen=True, eq=False)
class Timestamp(Label):
    """A row's time, kept as written, since only its whole column shows how to read it."""

    kind: ClassVar[str] = "time"


@dataclass(frozen=True, eq=False)
class Switch(_Unitless):
    """An option that is on or off. Its spellings are pydantic's, which reads it over HTTP."""

    kind: ClassVar[str] = "switch"
    default: Any = field(default=False, kw_only=True)

    def read(self, text: str) -> bool:
        if (word := text.casefold()) not in (*_ON, *_OFF):
            raise ValueError("must be true or false")
        return word in _ON


@dataclass(frozen=True, eq=False)
class Category:
    """A result that is one of a few values. Its column holds indexes into `values`.

    For a check of design, `failure` says what a row is where this is False.
    """

    kind: ClassVar[str] = "choice"
    name: str
    description: str
    values: tuple[str, ...] | tuple[bool, ...]
    nullable: bool = False
    failure: str = ""


Input = Quantity | Choice | Time | Label
Option = Choice | Label | Switch | Quantity
Result = Quantity | Category


def interval_of(name: str, of: Quantity) -> tuple[Quantity, Quantity]:
    """The ends of a result's prediction interval."""
    low, high = (
        Quantity(
            f"{name}_{suffix}",
            of.dimension,
            f"{end} end of the 90% prediction interval of `{of.name}`; null if the model has none",
            nullable=True,
        )
        for suffix, end in (("lo", "Lower"), ("hi", "Upper"))
    )
    return low, high
