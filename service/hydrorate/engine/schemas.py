"""pydantic types derived from the declarations, and their errors in our words."""

from collections.abc import Callable, Collection, Iterable, Mapping
from datetime import datetime
from typing import Annotated, Any, Literal, NotRequired

from pydantic import (
    BeforeValidator,
    ConfigDict,
    Field,
    Strict,
    with_config,
)
from pydantic_core import ErrorDetails
from typing_extensions import TypedDict

from hydrorate.engine.declaration import COMMON_RESULTS, Calculation, Declaration, Offered
from hydrorate.engine.descriptions import (
    describe,
    describe_limits,
    describe_parameter,
    describe_ranges,
)
from hydrorate.engine.options import MODEL
from hydrorate.engine.quantities import (
    PERCENT_HINT,
    Category,
    Choice,
    Input,
    Label,
    Option,
    Quantity,
    Result,
    Series,
    Switch,
    Time,
)
from hydrorate.engine.units import Units
from hydrorate.engine.verdicts import STATUSES
from hydrorate.engine.wording import not_given, unknown_name
from hydrorate.errors import Refused
from hydrorate.models.registry import Registry

# Names to annotated types, as a TypedDict takes them.
Fields = dict[str, Any]

_CODES = {"extra_forbidden": "unknown_name", "missing": "missing", "json_invalid": "unreadable"}


def record_type(name: str, fields: Mapping[str, Any]) -> Any:
    """A dict with these fields and no others. Unlike a model, it holds only what was given."""
    config = ConfigDict(extra="forbid", allow_inf_nan=False)
    return with_config(config)(TypedDict(name, dict(fields)))  # type: ignore[operator]


def open_record_type(name: str, fields: Mapping[str, Any]) -> Any:
    """A table's row, which may lack any of these fields and have others."""
    config = ConfigDict(extra="allow")
    return with_config(config)(TypedDict(name, dict(fields), total=False))  # type: ignore[operator]


def list_of(kind: Any) -> Any:
    return list[kind]


def required(kind: Any, description: str, **details: Any) -> Any:
    return Annotated[kind, Field(description=description, **details)]


def optional(kind: Any, description: str, **details: Any) -> Any:
    return NotRequired[required(kind, description, **details)]


def type_of(item: Input | Option) -> Any:
    """The type that takes `item` from JSON, a query or Python, as its `column` wants it."""

    def reading(others: Callable[[Any], Any] = lambda given: given) -> Callable[[Any], Any]:
        return lambda given: item.read(given) if isinstance(given, str) else others(given)

    match item:
        case Series():
            listing = reading(lambda given: given if isinstance(given, list) else [given])
            return Annotated[
                list[Annotated[float, Strict()]],
                Field(min_length=1, max_length=item.longest),
                BeforeValidator(listing, json_schema_input_type=float | list[float] | str),
            ]
        case Quantity():
            return float
        case Choice():
            return Annotated[Literal[item.values], BeforeValidator(reading())]
        case Time():
            return Annotated[datetime, Strict(), BeforeValidator(reading())]
        case Label():
            return Annotated[str, Field(max_length=item.LONGEST_TEXT)]
        case Switch():
            return bool


def input_fields(declaration: Declaration, registry: Registry, *, all_optional: bool) -> Fields:
    fields = {}
    for name, item in declaration.constants.items():
        sentences = [f"{describe_parameter(declaration, item)}."]
        if isinstance(item, Quantity):
            sentences += [describe_limits(item), *describe_ranges(declaration, item, registry)]
        declare = required if declaration.always_requires(item) and not all_optional else optional
        fields[name] = declare(type_of(item), " ".join(filter(None, sentences)))
    return fields


def option_fields(
    declaration: Declaration, registry: Registry, options: Iterable[Option] | None = None
) -> Fields:
    """Defaults are stated only in words, since a generated client sends a declared one.

    That would contradict the same option in a body, rule out a stand-in model, or settle the units
    of a table with mixed headers.
    """
    fields = {}
    for option in declaration.parameters if options is None else options:
        shown = {"enum": models_of(declaration, registry)} if option is MODEL else None
        words = describe_parameter(declaration, option)
        fields[option.name] = optional(type_of(option), words, json_schema_extra=shown)
    return fields


def models_of(declaration: Declaration, registry: Registry) -> list[str]:
    if declaration.only_default_model or not declaration.default_model:
        return list(filter(None, [declaration.default_model]))
    return [model.id for model in registry.of(declaration.structure)]


def result_fields(calculation: Calculation, *, in_table: bool) -> Fields:
    """In a table a row may be an error, and then all its results are null."""
    statuses = STATUSES if in_table else STATUSES[:-1]
    common = {"units": Units, "status": Literal[statuses]}
    own = {
        result.name: required(
            _result_type(result) | None if in_table or result.nullable else _result_type(result),
            describe(result),
        )
        for result in calculation.results
    }
    return own | {
        name: required(common.get(name, str), words) for name, words in COMMON_RESULTS.items()
    }


def cell_fields(calculation: Declaration) -> Fields:
    """The inputs in a row of a JSON table, as a program would write them. null is a blank."""

    return {
        name: optional(_cell_type(item) | None, describe_parameter(calculation, item))
        for name, item in calculation.inputs.items()
    }


def row_type(calculation: Calculation) -> Any:
    return record_type(f"{type_name(calculation)}Row", result_fields(calculation, in_table=True))


def rows_type(declared: Offered) -> Any:
    """Of a JSON answer. Where it is the caller's table, `prefix` may rename the results."""
    if declared.json_type:
        return declared.json_type()
    if declared.calculation:
        fields = result_fields(declared.calculation, in_table=True)
        return list_of(open_record_type(f"{type_name(declared)}TableRow", fields))
    fields = {
        it.name: required(_cell_type(it) | None, describe(it))
        for it in declared.result_tables[0].columns
    }
    return list_of(open_record_type(f"{type_name(declared)}Row", fields))


def type_name(declaration: Declaration) -> str:
    return f"{declaration.structure}-{declaration.name}".title().replace("-", "")


def _cell_type(item: Input | Result) -> Any:
    if isinstance(item, Series):
        return list[float]
    if isinstance(item, Quantity | Category):
        return _result_type(item)
    return float | str if isinstance(item, Label) and item.often_a_number else str


def _result_type(result: Result) -> Any:
    if not isinstance(result, Category):
        return float
    return bool if isinstance(result.values[0], bool) else Literal[result.values]


def as_refusal(error: ErrorDetails, known: Collection[str]) -> Refused:
    field = str(error["loc"][0]) if error["loc"] else None
    return Refused(_explain(error, known), field, _CODES.get(error["type"], "invalid"))


def _explain(error: ErrorDetails, known: Collection[str]) -> str:
    """A validation error as a sentence that names its field."""
    if not error["loc"]:
        if error["type"] == "json_invalid":
            return f"the body is not valid JSON: {error['ctx']['error']}"
        return "the body must be one JSON object; post a table to the /batch path"
    name, value = str(error["loc"][0]), error["input"]
    if error["type"] == "extra_forbidden":
        return str(unknown_name(name[:80], known))
    if error["type"] == "missing":
        return f"{name} is required"
    if value is None or value == "":
        return not_given(name, value)
    complaint = error["msg"].removeprefix("Value error, ").replace("Input should be", "must be")
    if isinstance(value, str) and "%" in value:
        complaint += f"; {PERCENT_HINT}"
    return f"{name} {complaint}" if complaint.startswith("must") else f"{name}: {complaint}"
