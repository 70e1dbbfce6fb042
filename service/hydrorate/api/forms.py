"""The pydantic models of requests, made from the declarations and the manifests."""

from collections.abc import Callable, Mapping
from typing import Annotated, Any, Literal, NamedTuple, NotRequired, Self, get_args, get_origin

from pydantic import (
    BaseModel,
    ConfigDict,
    Field,
    ValidationInfo,
    WithJsonSchema,
    create_model,
    model_validator,
)

from hydrorate.api.problems import BadQuery
from hydrorate.engine import schemas
from hydrorate.engine.declaration import Calculation, Declaration
from hydrorate.engine.drawn_lengths import advice_on
from hydrorate.engine.options import UNITS
from hydrorate.engine.quantities import Quantity, Series
from hydrorate.engine.range_screen import RangeScreen
from hydrorate.engine.single import answer_one
from hydrorate.models.registry import Registry

_REMARKS = "Add `remarks`: each thing that `message` says, with its code, field and bounds"
_VALUE = "The one result to answer with"


class Form(BaseModel):
    """The names that a query string or a JSON object may hold. One left out is None here."""

    model_config = ConfigDict(extra="forbid", allow_inf_nan=False)

    def given(self, in_query: Mapping[str, Any] | None = None) -> dict[str, Any]:
        """What the caller stated, here and in the query that came with this body."""
        given = {name: value for name, value in vars(self).items() if value is not None}
        for name, value in (in_query or {}).items():
            if given.setdefault(name, value) != value:
                raise BadQuery(f"{name} differs between the query and the body", name, "conflict")
        return given


class Forms(NamedTuple):
    """One flat record: all in the `query` of a GET, or in a POST's `body` and its `options`."""

    query: type[Form]
    body: type[Form]
    options: type[Form]


def form(name: str, fields: schemas.Fields, base: type[Form] = Form) -> type[Form]:
    declared: dict[str, Any] = {
        key: (get_args(kind)[0], None) if _is_optional(kind) else (kind, ...)
        for key, kind in fields.items()
    }
    return create_model(name, __base__=base, **declared)


def without(whole: type[Form], *names: str) -> type[Form]:
    fields: dict[str, Any] = {
        name: (field.annotation, field)
        for name, field in whole.model_fields.items()
        if name not in names
    }
    return create_model(whole.__name__, __base__=Form, **fields)


def requiring(whole: type[Form], name: str, example: str) -> type[Form]:
    field = whole.model_fields[name]
    needed = Field(description=field.description, json_schema_extra={"example": example})
    fields: dict[str, Any] = {name: (field.annotation, needed)}
    return create_model(whole.__name__, __base__=whole, **fields)


def in_query(
    declaration: Declaration, fields: schemas.Fields, example: Mapping[str, Any]
) -> schemas.Fields:
    """The same fields as query parameters, where a list is text and each has its own example."""

    def parameter(name: str, kind: Any) -> Any:
        if _is_optional(kind):
            return NotRequired[parameter(name, *get_args(kind))]
        shown = example.get(name)
        if isinstance(shown, list):
            shown = ",".join(map(str, shown))
        # Swagger UI fills a parameter from `example`, and ignores `examples`.
        extra: dict[str, Any] = {} if shown is None else {"example": shown}
        if isinstance(declaration.inputs.get(name), Series):
            return Annotated[kind, WithJsonSchema({"type": "string", **extra})]
        return Annotated[kind, Field(json_schema_extra=extra)] if extra else kind

    return {name: parameter(name, kind) for name, kind in fields.items()}


def forms_of(
    declaration: Declaration,
    fields: schemas.Fields,
    query_only: Mapping[str, Any] = {},
    base: type[Form] = Form,
) -> Forms:
    name = schemas.type_name(declaration)
    query = in_query(declaration, fields, declaration.example) | dict(query_only)
    options = {key: kind for key, kind in fields.items() if key not in declaration.inputs}
    return Forms(
        form(f"{name}Query", query, with_units(declaration, base)),
        form(f"{name}Request", fields, base),
        form(f"{name}Options", options),
    )


def case_forms(calculation: Calculation, registry: Registry) -> Forms:
    fields = {
        **schemas.input_fields(calculation, registry, all_optional=False),
        **schemas.option_fields(calculation, registry),
        "remarks": schemas.optional(bool, _REMARKS),
    }
    value = schemas.optional(Literal[calculation.result_names], _VALUE)
    base = _held_to_ranges(calculation, registry) if calculation.ranges else Form
    return forms_of(calculation, fields, {"value": value}, base)


def with_units(declaration: Declaration, base: type[Form] = Form) -> type[Form]:
    """A base for a query, in which a number may carry its unit as it may in a flag."""

    class WithUnits(base):  # type: ignore[valid-type,misc]
        @model_validator(mode="before")
        @classmethod
        def _in_one_system(cls, given: dict[str, str]) -> dict[str, Any]:
            if not (read := _read_as_flags(declaration, given)):
                return given
            try:
                stated: Any = UNITS.read(given["units"]) if "units" in given else None
            except ValueError:
                stated = UNITS.default  # It is reported with the fields.
            return declaration.in_one_system(given | read, stated)

    return WithUnits


def keeping_units(declaration: Declaration) -> type[Form]:
    """As `with_units`, but each `Measure` stays one, since a table's checks need its unit."""

    class KeepingUnits(Form):
        @model_validator(mode="wrap")
        @classmethod
        def _with_measures(cls, given: dict[str, str], validate: Callable[[Any], Self]) -> Self:
            read = _read_as_flags(declaration, given)
            query = validate(declaration.converted(given | read, "si"))
            vars(query).update(read)
            return query

    return KeepingUnits


def _read_as_flags(declaration: Declaration, given: Mapping[str, str]) -> dict[str, Any]:
    """The numbers that are more than digits. Most faults are left to be reported by field."""
    read = {}
    for name, text in given.items():
        if type(item := declaration.inputs.get(name)) is Quantity and not _is_bare(text):
            try:
                read[name] = item.read(text)
            except ValueError as error:
                if advice_on(text, item.dimension):
                    raise BadQuery(f"{name} {error}", name, "invalid") from None
    return read


def _is_bare(text: object) -> bool:
    return not isinstance(text, str) or text.replace(".", "", 1).isdecimal()


def _is_optional(kind: Any) -> bool:
    origin: object = get_origin(kind)
    return origin is NotRequired


def _held_to_ranges(calculation: Calculation, registry: Registry) -> type[Form]:
    screen = RangeScreen(calculation, registry)

    class InRange(Form):
        @model_validator(mode="after")
        def _inputs_are_in_range(self, info: ValidationInfo) -> "InRange":
            """Near their ends it takes a trial to tell, as a gate's depend on its regime.

            The context holds the options that a POST has in its query.
            """
            if not screen.passes(vars(self) | (info.context or {})):
                given = self.given(info.context)
                if calculation.table_parameters.isdisjoint(given):
                    answer_one(calculation, given, registry)
            return self

    return InRange
