"""The declarations as data, from which the calculator and other programs build their forms."""

from collections.abc import Iterable
from typing import Annotated, Any, Literal, NotRequired

from pydantic import Field
from typing_extensions import TypedDict

from hydrorate.engine.declaration import COMMON_RESULTS, Declaration, NamedTable
from hydrorate.engine.jobs import Declared, Job
from hydrorate.engine.options import TABLE_OPTIONS
from hydrorate.engine.quantities import Category, Choice, Input, Option, Quantity, Result, Series
from hydrorate.engine.schemas import models_of
from hydrorate.engine.spellings import UNITS
from hydrorate.engine.units import NUMBER, Dimension
from hydrorate.engine.verdicts import open_where_infinite
from hydrorate.models.registry import Registry

_Range = Annotated[
    list[float | None], Field(description="Inclusive, in the `si` unit; null where it is open")
]


class UnitPair(TypedDict):
    si: str
    us: str
    si_per_us: float


class Name(TypedDict):
    """An input, an option or a result. Only numbers and lists have units and limits."""

    name: str
    kind: Annotated[str, Field(description="number, list, choice, time, text or switch")]
    description: str
    required: NotRequired[bool]
    supplied_by: NotRequired[
        Annotated[str, Field(description="A further table that can give it, even if required")]
    ]
    per_row: NotRequired[Annotated[bool, Field(description="A table's column may give this input")]]
    when: NotRequired[
        Annotated[dict[str, list[str]], Field(description="It is used only with these choices")]
    ]
    nullable: NotRequired[bool]
    default: NotRequired[float | str | bool]
    choices: NotRequired[list[str | bool]]
    dimension: NotRequired[str]
    units: NotRequired[UnitPair]
    accepted_units: NotRequired[
        Annotated[
            dict[str, float],
            Field(description="Those that an input's column may name, with their sizes in `si`"),
        ]
    ]
    numbered: NotRequired[
        Annotated[str, Field(description="A table may give this list as NAME_1, NAME_2, and so on")]
    ]
    failure: NotRequired[
        Annotated[str, Field(description="Of a check of design: what a row is where it is false")]
    ]
    possible: NotRequired[_Range]
    plausible: NotRequired[_Range]


class Alternatives(TypedDict):
    """Any one of `ways` must be given whole, unless the options are as in `waived_by`.

    If the input `unless` is given, its value decides what is needed.
    """

    ways: list[list[str]]
    waived_by: list[dict[str, str | bool]]
    unless: str | None


class StandInModel(TypedDict):
    """With no model named, this one answers where any of `inputs` is above 0."""

    model: str
    inputs: list[str]


class Formula(TypedDict):
    """It applies where the inputs and options in `when` have one of the values listed there.

    Of `with_any`, if it names any, one must be given and not 0. Of `with_none`, none may be.
    """

    gives: str
    si: str
    us: str
    source: str
    when: dict[str, list[str]]
    with_any: list[str]
    with_none: list[str]


class PublishedTable(TypedDict):
    """A table that a request brings, or that an answer may be."""

    name: str
    description: str
    columns: Annotated[list[Name], Field(description="Empty where the file has a form of its own")]
    options: NotRequired[Annotated[list[Name], Field(description="What may be told of it")]]


class Published(TypedDict):
    path: str
    structure: str
    name: str
    kind: Annotated[
        Literal["case", "table", "job"],
        Field(description="One case or a batch of them; rows that depend on each other; or a job"),
    ]
    summary: str
    table_path: Annotated[str | None, Field(description="Where to post a table")]
    upload: Annotated[str | None, Field(description="The file that a job takes")]
    formats: Annotated[
        list[str],
        Field(description="Of a job's answer, the default first"),
    ]
    inputs: list[Name]
    either: list[Alternatives]
    options: list[Name]
    results: Annotated[list[Name], Field(description="Without those that every answer has")]
    common_results: list[Name]
    report_options: Annotated[
        list[str], Field(description="With any of these, the answer has rows of its own")
    ]
    main_table: PublishedTable | None
    further_tables: Annotated[list[PublishedTable], Field(description="Each is also an option")]
    result_tables: Annotated[list[PublishedTable], Field(description="For `result_table`")]
    models: list[str]
    default_model: str | None
    stand_in: StandInModel | None
    equations: list[Formula]
    symbols: Annotated[dict[str, str], Field(description="What the equations call each name")]
    example: Annotated[dict[str, Any], Field(description="A request that succeeds, in SI")]


def publish(declared: Declared, registry: Registry) -> Published:
    is_job, calculation = isinstance(declared, Job), declared.calculation
    table, stand_in = declared.table, declared.stand_in
    return Published(
        path=declared.path,
        structure=declared.structure,
        name=declared.name,
        kind="case" if not is_job else "table" if calculation else "job",
        summary=declared.summary,
        table_path=declared.path + "/batch" * (not is_job) if declared.rows else None,
        upload=table.description if table and not table.rows else None,
        formats=list(declared.formats),
        inputs=[_input(declared, item) for item in declared.inputs.values()],
        either=[
            Alternatives(
                ways=[[item.name for item in way] for way in need.ways],
                waived_by=list(map(dict, need.ways_on)),
                unless=need.unless.name if need.unless else None,
            )
            for need in declared.either
        ],
        options=list(map(_name, declared.options)),
        results=[
            {**_name(result), "nullable": result.nullable}
            for result in (calculation.results if calculation else ())
        ],
        common_results=[
            Name(name=name, kind="text", description=words)
            for name, words in COMMON_RESULTS.items()
        ],
        report_options=[it.name for it in declared.own_rows_with],
        main_table=_table(table, TABLE_OPTIONS if table.rows else ()) if table else None,
        further_tables=[_table(it, it.told.values()) for it in declared.further_tables],
        result_tables=[
            PublishedTable(
                name=it.name, description=it.description, columns=[*map(_name, it.columns)]
            )
            for it in declared.result_tables
        ],
        models=models_of(declared, registry),
        default_model=declared.default_model,
        stand_in=StandInModel(model=stand_in.model, inputs=[it.name for it in stand_in.inputs])
        if stand_in
        else None,
        equations=[
            Formula(
                gives=it.gives,
                si=it.si,
                us=it.us or it.si,
                source=it.source,
                when={name: list(values) for name, values in it.when.items()},
                with_any=list(it.with_any),
                with_none=list(it.with_none),
            )
            for it in declared.equations
        ],
        symbols=dict(declared.domain.symbols),
        example=dict(declared.example),
    )


def _table(table: NamedTable, options: Iterable[Option]) -> PublishedTable:
    rows = table.rows
    return PublishedTable(
        name=table.name,
        description=table.description,
        columns=[_input(rows, it) for it in rows.inputs.values()] if rows else [],
        options=list(map(_name, options)),
    )


def _input(declared: Declaration, item: Input) -> Name:
    name = _name(item)
    name["required"] = item in declared.required
    if declared.lookup and item.name in declared.suppliable:
        name["supplied_by"] = declared.lookup.name
    rows = declared.rows if isinstance(declared, Job) else declared
    name["per_row"] = rows is not None and item.name in rows.inputs
    if isinstance(item, Quantity) and item.dimension != NUMBER:
        name["accepted_units"] = _accepted_units(item.dimension)
    if isinstance(item, Series) and item.numbered:
        name["numbered"] = item.numbered
    if when := declared.used_when.get(item.name):
        name["when"] = {choice: list(values) for choice, values in when.items()}
    return name


def _accepted_units(dimension: Dimension) -> dict[str, float]:
    return {unit.name: 1 / (unit.per_si * dimension.si.in_si) for unit in UNITS[dimension].values()}


def _name(item: Input | Option | Result) -> Name:
    name = Name(name=item.name, kind=item.kind, description=item.description)
    if not isinstance(item, Category) and item.shown_default is not None:
        name["default"] = item.shown_default
    if isinstance(item, Choice | Category):
        name["choices"] = list(item.values)
    if isinstance(item, Category) and item.failure:
        name["failure"] = item.failure
    if isinstance(item, Quantity):
        si, us, limits = item.dimension.si, item.dimension.us, item.limits
        name["dimension"] = item.dimension.name
        name["units"] = UnitPair(si=si.symbol, us=us.symbol, si_per_us=us.in_si / si.in_si)
        name["possible"] = list(open_where_infinite(limits.low / si.in_si, limits.high / si.in_si))
        if limits.plausible:
            name["plausible"] = [bound / si.in_si for bound in limits.plausible]
    return name
