"""What a calculation declares. Every door (HTTP, CLI, Python, tables) is derived from this."""

import pkgutil
import re
from collections.abc import Callable, Collection, Container, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, ClassVar

from numpy.typing import NDArray

from hydrorate.engine.cases import Cases, Unbounded
from hydrorate.engine.options import COMMON_OPTIONS, TABLE_OPTIONS, TERMS, UNITS, Options
from hydrorate.engine.quantities import Choice, Input, Label, Measure, Option, Quantity, Result
from hydrorate.engine.units import Units
from hydrorate.engine.verdicts import STATUSES
from hydrorate.engine.wording import unstated_units
from hydrorate.errors import Refused, WayOn

# The results that every calculation has after its own.
COMMON_RESULTS = {
    "model": "The model that answered",
    "units": "The unit system of the results",
    "status": "`ok` near tested conditions, `extrapolated` away from them, `error` if refused",
    "message": "Why the status is not `ok`, and anything assumed; otherwise empty",
    "codes": "For programs, the code of each thing that `message` says, with spaces between",
}


@dataclass(frozen=True, eq=False)
class Domain:
    """A kind of structure. `declared` has each MODULE:NAME, so that a run imports only its own."""

    name: str
    summary: str
    declared: dict[str, str]
    # What the equations call each input and result.
    symbols: Mapping[str, str] = field(default_factory=dict)

    def __getitem__(self, name: str) -> Any:
        return pkgutil.resolve_name(self.declared[name])

    def calculations(self) -> "list[Calculation]":
        """All that put results beside a table's rows."""
        return [it for name in self.declared if (it := self[name].calculation)]


@dataclass(frozen=True, eq=False)
class NamedTable(Label):
    """A table that a request brings. Among a declaration's options, it is a further one.

    `rows` declares its columns. `reader` is the MODULE:NAME of a function of its path and its
    `BatchRequest`; where there are `rows` too, that gives their columns, or None for a plain
    table. With neither, the file is the job's to read. A `typed` one may be a line of text instead.
    With no `rows`, `header_score` names the function by which the reader finds the header.
    One with a `key` supplies inputs to the cases that name its rows; `compute` looks them up.
    """

    kind: ClassVar[str] = "document"
    LONGEST_TEXT: ClassVar[int] = 65_536

    rows: "Declaration | None" = None
    reader: str = ""
    header_score: str = ""
    typed: bool = False
    example: Callable[[], str] | None = None
    key: Label | None = None

    @cached_property
    def told(self) -> Mapping[str, Option]:
        """A further table's options, such as `zones_sheet`, by their plain names."""
        inputs = self.rows.inputs.values() if self.rows else ()
        has_choices = any(isinstance(it, Choice) for it in inputs)
        return {
            it.name: replace(
                it, name=f"{self.name}_{it.name}", description=f"As `{it.name}`, for `{self.name}`"
            )
            for it in TABLE_OPTIONS
            if has_choices or it is not TERMS
        }

    def with_own_options(self, message: str) -> str:
        """A reader knows its options by their plain names, and the caller by the table's."""
        return re.sub(rf"\b(?=({'|'.join(self.told)})=|header_row\b)", f"{self.name}_", message)


@dataclass(frozen=True)
class Either:
    """A requirement that any one of several sets of inputs meets.

    An option may waive it by having a value, or with None by being given at all.
    So may the input `unless`, whose value decides it row by row.
    """

    ways: tuple[tuple[Input, ...], ...]
    hint: str = ""
    waived_by: tuple[Option, str | None] | None = None
    unless: Input | None = None

    def applies(self, given: Container[str], options: Options) -> bool:
        if self.unless and self.unless.name in given:
            return False
        if self.waived_by is None:
            return True
        option, value = self.waived_by
        return bool(options[option] is None if value is None else options[option] != value)

    @property
    def field(self) -> str:
        return self.ways[0][0].name

    @property
    def ways_on(self) -> tuple[WayOn, ...]:
        option, value = self.waived_by or (None, None)
        return ({option.name: value},) if option and value else ()

    def __str__(self) -> str:
        joint = ", or " if any(len(way) > 1 for way in self.ways) else " or "
        ways = joint.join(" and ".join(item.name for item in way) for way in self.ways)
        return f"{ways} ({self.hint})" if self.hint else ways


@dataclass(frozen=True)
class StandIn:
    """The model for a row in which any of `inputs` is above 0, if the caller has named none."""

    model: str
    inputs: tuple[Quantity, ...]
    which_rows: str


@dataclass(frozen=True)
class PublishedRanges:
    """The manifests' ranges are those of the inputs themselves, so a request's model checks them.

    `source` is where the default model's were printed, and `details` say how they apply.
    """

    source: str
    details: str = ""


@dataclass(frozen=True)
class Equation:
    """For a reader who checks an answer. `us` is its form in feet, where a constant differs.

    It applies where the inputs and options named in `when` have one of the values given there,
    one of `with_any` is given and not 0, and none of `with_none` is. Semicolons part its steps.
    """

    gives: str
    si: str
    source: str
    us: str | None = None
    when: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    with_any: tuple[str, ...] = ()
    with_none: tuple[str, ...] = ()


@dataclass(frozen=True, eq=False, kw_only=True)
class Declaration:
    """What a calculation and a job have in common. `example` is a request that succeeds, in SI.

    A `closed` table describes a design, so none of its columns of numbers may go unused.
    A `tagged` one may also be a long export, of tags and values.
    """

    domain: Domain
    name: str
    summary: str
    example: Mapping[str, Any]
    default_model: str | None = None
    required: tuple[Input, ...] = ()
    either: tuple[Either, ...] = ()
    optional: tuple[Input, ...] = ()
    options: tuple[Option, ...] = COMMON_OPTIONS
    equations: tuple[Equation, ...] = ()
    # For inputs that only some choices use: those choices, as in an equation's `when`.
    used_when: Mapping[str, Mapping[str, tuple[str, ...]]] = field(default_factory=dict)
    # The same for their faults, which count for nothing in a row that states another choice.
    checked_when: Mapping[str, Mapping[str, tuple[str, ...]]] = field(default_factory=dict)
    stand_in: StandIn | None = None
    unbounded: Unbounded | None = None
    only_default_model: bool = False
    closed: bool = False
    tagged: bool = False
    # Given a table's `Unused` columns, refuses those that matter only with some options.
    check_unused: Callable[[Any, Options], None] | None = None

    def __post_init__(self) -> None:
        if self.default_model is None:
            own = (it for it in self.options if it is UNITS or it not in COMMON_OPTIONS)
            object.__setattr__(self, "options", tuple(own))

    @property
    def structure(self) -> str:
        return self.domain.name

    @property
    def path(self) -> str:
        return f"/{self.structure}/{self.name}"

    @cached_property
    def inputs(self) -> Mapping[str, Input]:
        alternatives = (item for need in self.either for way in need.ways for item in way)
        return {item.name: item for item in (*self.required, *alternatives, *self.optional)}

    @cached_property
    def constants(self) -> Mapping[str, Input]:
        """The inputs that one value can give for all rows, which a row's name cannot."""
        items = self.inputs.items()
        return {name: it for name, it in items if not isinstance(it, Label) or it.shared}

    @cached_property
    def lookup(self) -> NamedTable | None:
        return next((it for it in self.further_tables if it.key), None)

    @cached_property
    def suppliable(self) -> frozenset[str]:
        """The inputs that `lookup` can stand for."""
        if not (self.lookup and self.lookup.rows and self.lookup.key):
            return frozenset()
        return frozenset(self.lookup.rows.inputs.keys() & self.inputs) - {self.lookup.key.name}

    def supplied(self, options: Options) -> frozenset[str]:
        return self.suppliable if self.lookup and options[self.lookup] else frozenset()

    def always_requires(self, item: Input) -> bool:
        return item in self.required and item.name not in self.suppliable

    @cached_property
    def option_names(self) -> tuple[str, ...]:
        return tuple(option.name for option in self.options)

    @cached_property
    def further_tables(self) -> tuple[NamedTable, ...]:
        return tuple(it for it in self.options if isinstance(it, NamedTable))

    @cached_property
    def parameters(self) -> tuple[Option, ...]:
        """The options, and those of the further tables."""
        return *self.options, *(it for table in self.further_tables for it in table.told.values())

    @cached_property
    def table_parameters(self) -> frozenset[str]:
        """The names that give a further table, or tell of one."""
        tables = self.further_tables
        return frozenset(it.name for table in tables for it in (table, *table.told.values()))

    @cached_property
    def row_id(self) -> Label | None:
        """The input that names a row."""
        return next((it for it in self.required if type(it) is Label and not it.nullable), None)

    def columns_of(self, cases: Sequence[Mapping[str, Any]]) -> dict[str, NDArray[Any]]:
        """The inputs of validated cases, which all give the same ones, as columns."""
        items = [self.inputs[name] for name in cases[0] if name in self.inputs]
        return {item.name: item.column([case[item.name] for case in cases]) for item in items}

    def in_one_system(self, given: Mapping[str, Any], stated: Units | None) -> dict[str, Any]:
        self.check_system_is_clear(given, stated)
        return self.converted(given, stated or "si")

    @staticmethod
    def check_system_is_clear(given: Mapping[str, Any], stated: Units | None) -> None:
        """For a request with no table. A table's checks weigh these values with its headers."""
        for name, measure in given.items():
            if isinstance(measure, Measure) and measure.unit.implies_us and not stated:
                raise unstated_units(f"{name} is in US units")

    def converted(self, given: Mapping[str, Any], units: Units) -> dict[str, Any]:
        """`given`, with each `Measure` as a number in `units`."""
        converted = dict(given)
        items = {**self.inputs, **{option.name: option for option in self.options}}
        for name, measure in given.items():
            if isinstance(measure, Measure) and isinstance(item := items.get(name), Quantity):
                size = item.dimension.unit(units).in_si
                converted[name] = measure.value / (measure.unit.per_si / (1 / size))
        return converted

    def require(self, given: Collection[str], options: Options) -> None:
        for need in self.lacking(given, options):
            raise Refused(f"{need} is required", need.field, "missing", ways_on=need.ways_on)

    def lacking(self, given: Collection[str], options: Options) -> list[Either]:
        """What is needed beyond the inputs named in `given`."""
        required = self.required
        if self.lookup and self.lookup.key and options[self.lookup]:
            given, required = {*given, *self.suppliable}, (self.lookup.key, *required)
        return [Either(((item,),)) for item in required if item.name not in given] + [
            need
            for need in self.either
            if need.applies(given, options)
            and not any(all(item.name in given for item in way) for way in need.ways)
        ]


@dataclass(frozen=True)
class Tally:
    """What a job counts, such as cells by status. `header` is its word in X-Hydrorate-WORD-KIND."""

    things: str
    kinds: tuple[str, ...]
    header: str


ROWS = Tally("rows", STATUSES, "Rows")


@dataclass(frozen=True)
class ResultTable:
    name: str
    description: str
    columns: tuple[Input | Result, ...] = ()


@dataclass(frozen=True, eq=False, kw_only=True)
class Offered(Declaration):
    """What the doors ask of a calculation and a job alike.

    Of `result_tables`, the first is the usual answer. `formats` are a job's, the default first;
    the CLI's default is `file_format`, and Python gives `own_formats` as bytes. `json_type` gives
    the JSON answer's type for OpenAPI, if the results or the first result table do not.
    """

    details: str = ""
    result_tables: tuple[ResultTable, ...] = ()
    own_rows_with: tuple[Option, ...] = ()
    json_type: Callable[[], Any] | None = None
    formats: tuple[str, ...] = ()
    own_formats: tuple[str, ...] = ()
    file_format: str = "json"
    tally: Tally | None = None
    figures: Mapping[str, str] = field(default_factory=dict)
    checks_design: bool = False

    @property
    def rows(self) -> Declaration | None:
        """Those of the main table."""
        return self

    @property
    def calculation(self) -> "Calculation | None":
        """The one whose results go beside the main table's rows."""
        return self.rows if isinstance(self.rows, Calculation) else None


@dataclass(frozen=True, eq=False, kw_only=True)
class Calculation(Offered):
    """Row in, row out: `compute` takes checked SI columns and returns one SI column per result.

    `unapplied` pairs inputs of other calculations with what to say if a table has their column.
    """

    results: tuple[Result, ...]
    compute: Callable[[Cases], Mapping[str, NDArray[Any]]]
    ranges: PublishedRanges | None = None
    unapplied: tuple[tuple[Input, str], ...] = ()
    tally: Tally | None = ROWS

    @property
    def table(self) -> NamedTable:
        return NamedTable("cases", "A case in each row", rows=self)

    @cached_property
    def result_names(self) -> tuple[str, ...]:
        return (*(result.name for result in self.results), *COMMON_RESULTS)
