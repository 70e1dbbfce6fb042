"""The manual's reference page, written wholly from the declarations."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

import numpy as np

from hydrorate.api.headers import figure_header
from hydrorate.catalog import DOMAINS, all_declared
from hydrorate.codes import CODES
from hydrorate.engine.declaration import (
    COMMON_RESULTS,
    Calculation,
    Declaration,
    Equation,
    NamedTable,
)
from hydrorate.engine.descriptions import (
    describe_default_model,
    describe_limits,
    describe_parameter,
)
from hydrorate.engine.jobs import Declared, Job
from hydrorate.engine.options import PREFIX, RESULT_UNITS, TABLE_OPTIONS
from hydrorate.engine.quantities import Category, Choice, Input, Option, Quantity, Result
from hydrorate.engine.spellings import UNITS
from hydrorate.engine.verdicts import STATUS_MEANINGS
from hydrorate.hydraulics.grate import CHARTED_FEET, STANDARDS, splash_velocity_in_feet
from hydrorate.inlets.grates import GRATE_TYPE
from hydrorate.inlets.kinds import INLET_TYPE

GENERATED = "<!-- Written by `make generate` from the declarations. Do not edit. -->"
Named = Input | Option | Result


def _table(heading: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    lines = dict.fromkeys(map(tuple, (heading, ["---"] * len(heading), *rows)))
    return "\n".join(f"| {' | '.join(it.replace('|', '&#124;') for it in row)} |" for row in lines)


def _listed(words: Iterable[object]) -> str:
    return ", ".join(f"`{str(it).lower() if isinstance(it, bool) else it}`" for it in words)


def _names(items: Iterable[Named], mark: str = "") -> str:
    names = " ".join(it.name + mark for it in items)
    return names and f"`{names}`"


def _inputs(declared: Declaration) -> str:
    choices = (" or ".join(map(_names, need.ways)) for need in declared.either)
    parts = (_names(declared.required), *choices, _names(declared.optional, "?"))
    return "; ".join(filter(None, parts))


def _tables_of(declared: Declared) -> Iterator[NamedTable]:
    return filter(None, (declared.table, *declared.further_tables))


def _parts(declared: Declared) -> Iterator[tuple[str, str]]:
    yield "Inputs", _inputs(declared)
    yield "Options", _names(it for it in declared.options if it not in declared.further_tables)
    yield "Tables", _listed(it.name for it in _tables_of(declared))
    if isinstance(declared.rows, Calculation):
        yield "Results", _names(declared.rows.results)
    if isinstance(declared, Job):
        for it in declared.result_tables:
            yield f"Result table `{it.name}`", f"{it.description}. {_names(it.columns)}"
        for name, words in declared.figures.items():
            yield f"Header `{figure_header(name)}`", words
        yield "Formats", _listed(declared.formats)
    yield "Default model", describe_default_model(declared)


def _calculations() -> Iterator[str]:
    yield "## Calculations"
    yield f"`?` marks an optional input. Answers also have {_listed(COMMON_RESULTS)}."
    for declared in all_declared():
        yield f"### {declared.path}"
        yield f"{declared.summary}. {getattr(declared, 'details', '')}".strip()
        yield "\n".join(f"- **{part}:** {it.strip()}" for part, it in _parts(declared) if it)


def _tables() -> Iterator[str]:
    users = defaultdict(list)
    for declared in all_declared():
        for it in _tables_of(declared):
            columns = _inputs(it.rows) if it.rows and it in declared.further_tables else ""
            users[f"`{it.name}`", it.description, columns].append(declared.name)
    yield "## Tables"
    yield "A calculation's first table has its inputs as columns."
    rows = ((*it, _listed(dict.fromkeys(names))) for it, names in sorted(users.items()))
    yield _table(("Table", "Holds", "Columns", "In"), rows)


def _options() -> Iterator[str]:
    def rows(options: Iterable[Option], declared: Declaration) -> Iterator[tuple[str, ...]]:
        for it in options:
            words = it.description if it.name == "model" else describe_parameter(declared, it)
            yield f"`{it.name}`", _listed(getattr(it, "values", ())), words

    heading, every = ("Option", "Values", "Meaning"), all_declared()
    yield "## Options"
    own = (rows((it for it in d.options if it not in d.further_tables), d) for d in every)
    yield _table(heading, sorted(row for each in own for row in each))
    yield "These are for [tables](files.md):"
    yield _table(heading, rows((*TABLE_OPTIONS, PREFIX, RESULT_UNITS), every[0]))


def _named_in(declared: Declared) -> Iterator[Input | Result]:
    yield from declared.inputs.values()
    if isinstance(declared.rows, Calculation):
        yield from declared.rows.results
    for table in declared.further_tables:
        yield from table.rows.inputs.values() if table.rows else ()
    for result in declared.result_tables if isinstance(declared, Job) else ():
        yield from result.columns


def _name(item: Input | Result) -> Sequence[str]:
    units, words = ["", ""], [f"{item.description}."]
    if isinstance(item, Quantity):
        units = [item.dimension.si.symbol, item.dimension.us.symbol]
        words.append(describe_limits(item))
        if item.shown_default is not None:
            words.append(f"Default: {item.shown_default:g}.")
    elif isinstance(item, Category | Choice):
        also = getattr(item, "aliases", {})
        values = (
            _listed([it]) + (f" (or {', '.join(also[it])})" if also.get(it) else "")
            for it in item.values
        )
        words = [f"{item.description}: {', '.join(values)}."]
    if symbols := getattr(item, "symbols", ()):
        words.append(f"Also headed {_listed(symbols)}.")
    return [f"`{item.name}`", *units, " ".join(filter(None, words))]


def _glossary() -> Iterator[str]:
    yield "## Names"
    yield (
        "Ranges are inclusive. An input outside its possible range is refused. An input or a "
        "result outside its plausible range makes the answer `extrapolated`, unless it is a "
        "possible 0."
    )
    for structure in DOMAINS:
        items: dict[tuple[str, str], Input | Result] = {}
        for declared in all_declared():
            for item in _named_in(declared) if declared.structure == structure else ():
                items.setdefault((item.name, item.description), item)
        yield f"### Names of {structure}"
        yield _table(("Name", "SI", "US", "Meaning"), (_name(items[it]) for it in sorted(items)))
    yield "### Names in every answer"
    yield _table(("Name", "Meaning"), ((f"`{name}`", it) for name, it in COMMON_RESULTS.items()))


def _units() -> Iterator[str]:
    yield "## Units"
    rows = (
        (it.name, it.si.symbol, it.us.symbol, _listed({u.name: None for u in written.values()}))
        for it, written in UNITS.items()
    )
    yield _table(("Quantity", "`units=si`", "`units=us`", "A value or a header may say"), rows)


def _verdicts() -> Iterator[str]:
    yield "## Statuses"
    yield _table(("Status", "Meaning"), ((f"`{name}`", it) for name, it in STATUS_MEANINGS.items()))
    yield "## Codes"
    for subject, codes in CODES.items():
        yield _table((subject, "Meaning"), ((f"`{code}`", it) for code, it in codes.items()))


def _conditions(it: Equation) -> str:
    chosen = (
        f"`{name}={'` or `'.join(values)}`"
        for name, values in it.when.items()
        if name != INLET_TYPE.name
    )
    given = (
        f"{word} {' or '.join(f'`{name}`' for name in names)}"
        for word, names in (("with", it.with_any), ("without", it.with_none))
        if names
    )
    return ", ".join((*chosen, *given))


def _equation(alike: Sequence[Equation]) -> tuple[str, ...]:
    first = alike[0]
    us = f"<br>US: `{first.us}`" if first.us not in (None, first.si) else ""
    kinds = ", ".join({kind: None for it in alike for kind in it.when.get(INLET_TYPE.name, ())})
    where = "; or ".join(filter(None, dict.fromkeys(map(_conditions, alike))))
    return first.gives, f"`{first.si}`{us}", ": ".join(filter(None, (kinds, where))), first.source


def _equations() -> Iterator[str]:
    yield "## Equations"
    yield "In SI, and the same in US units unless shown. See also [our own rules](equations.md)."
    for structure, domain in DOMAINS.items():
        yield f"### Equations of {structure}"
        yield ", ".join(f"{it} `{name}`" for name, it in domain.symbols.items()) + "."
        alike: dict[str, list[Equation]] = defaultdict(list)
        users: dict[str, dict[str, None]] = defaultdict(dict)
        for declared in (it for it in all_declared() if it.structure == structure):
            for it in (it for it in declared.equations if GRATE_TYPE.name not in it.when):
                alike[it.si].append(it)
                users[it.si][declared.name] = None
        for names in dict.fromkeys(map(_listed, users.values())):
            yield f"In {names}:"
            rows = (_equation(alike[form]) for form in alike if _listed(users[form]) == names)
            yield _table(("Gives", "Equation", "For", "Source"), rows)


def _grates() -> Iterator[str]:
    def row(name: str) -> Sequence[str]:
        splash, open_ratio = STANDARDS[name]
        cubic = "`{} + {} x - {} x^2 + {} x^3`".format(*splash)
        at_two_feet = splash_velocity_in_feet(np.array(splash), np.array(2.0))
        return f"`{name}`", cubic, f"{at_two_feet:.1f}", f"{open_ratio:g}"

    yield "## Standard grates"
    heading = ("`grate_type`", "Splash-over velocity Vo (ft/s)", "At x = 2", "Open ratio r")
    yield _table(heading, map(row, STANDARDS))
    yield (
        f"x is the grate's length in feet, up to {CHARTED_FEET[1]}. The cubics are Denver's "
        "fits to HEC-22's chart, as in EPA SWMM 5.2. HEC-22 gives `tilt-45` no open ratio, so that "
        "one is SWMM's."
    )


def reference() -> str:
    sections = (_calculations, _tables, _options, _glossary, _units, _verdicts, _equations, _grates)
    blocks = (block for section in sections for block in section())
    return "\n\n".join([GENERATED, "# Reference", *blocks]) + "\n"
