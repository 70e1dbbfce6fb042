"""Each function's signature and docstring, from its declaration."""

from inspect import Parameter, Signature

from hydrorate.engine.declaration import COMMON_RESULTS, Calculation
from hydrorate.engine.descriptions import describe, describe_needs, describe_parameter
from hydrorate.engine.jobs import Declared, Job
from hydrorate.engine.options import MODEL, PREFIX, RESULT_UNITS
from hydrorate.engine.quantities import Choice, Input, Option
from hydrorate.running.options import FORMAT, added_options

_ROWS = (
    "Numbers give numbers, and raise `Refused`. Arrays and columns broadcast, and report each row "
    "in `status` and `message`."
)

# Callers count on this order, so any other option is a keyword.
_BY_POSITION = (
    *("model", "units", "extrapolate", "idf", "return_period", "check_idf", "check_return_period"),
    *("columns", "sheet", "encoding", FORMAT),
)


def file_parameter(declared: Declared) -> tuple[str, str] | None:
    """The name and the meaning of the parameter that takes a job's main table."""
    if isinstance(declared, Calculation) or not declared.table:
        return None
    if declared.rows:
        return "table", f"{declared.table.description}, in place of columns as keywords"
    return declared.table.name, declared.table.description


def keyword_options(declared: Declared) -> tuple[Option, ...]:
    if isinstance(declared, Calculation):
        return declared.parameters
    document = Choice(FORMAT, "Give this document, as bytes", declared.own_formats)
    added = (
        it
        for it in added_options(declared)
        if it.name not in (FORMAT, PREFIX.name, RESULT_UNITS.name)
    )
    told = (it for it in declared.parameters if it not in declared.options)
    return *declared.options, *added, *[document] * bool(declared.own_formats), *told


def signature_of(declared: Declared) -> Signature:
    """Inputs are keywords. A job's file comes first, and its usual options may follow it."""
    file, has_rows = file_parameter(declared), isinstance(declared, Job) and bool(declared.rows)

    def default(item: Input) -> object:
        if declared.always_requires(item) and not has_rows:
            return Parameter.empty
        value = item.shown_default
        return ... if value is None else value

    inputs = [
        Parameter(name, Parameter.KEYWORD_ONLY, default=default(item))
        for name, item in declared.inputs.items()
    ]
    named = None if declared.stand_in else declared.default_model
    options = {
        it.name: Parameter(
            it.name, Parameter.KEYWORD_ONLY, default=named if it is MODEL else it.default
        )
        for it in keyword_options(declared)
    }
    if file is None:
        return Signature([*inputs, *options.values()])
    kind = Parameter.POSITIONAL_OR_KEYWORD
    first = Parameter(file[0], kind, default=None if has_rows else Parameter.empty)
    usual = [options.pop(it).replace(kind=kind) for it in _BY_POSITION if it in options]
    return Signature([first, *usual, *options.values(), *inputs])


def documentation(declared: Declared) -> str:
    parameters = (*declared.inputs.values(), *keyword_options(declared))
    arguments = [f"{it.name}: {describe_parameter(declared, it)}" for it in parameters]
    results: list[str] = []
    if declared.calculation:
        results += [f"{it.name}: {describe(it)}" for it in declared.calculation.results]
        results += [f"{name}: {words}" for name, words in COMMON_RESULTS.items()]
    if file := file_parameter(declared):
        arguments.insert(0, f"{file[0]}: {file[1]}, as its path or its bytes")
    how = declared.details if isinstance(declared, Job) else _ROWS
    paragraphs = [f"{declared.summary}.", f"{how} {describe_needs(declared)}".rstrip()]
    lists = (["Args:", *arguments], ["Returns:", *results])
    return "\n\n".join([*paragraphs, *("\n    ".join(each) for each in lists if each[1:])])
