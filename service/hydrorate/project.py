"""A project: one whole request as JSON. Users keep these, so a version of it never changes."""

import json
import os
from collections import Counter
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import Annotated, Any, Literal

import msgspec
import numpy as np
from msgspec import Meta, field

from hydrorate.catalog import all_declared, declared_at
from hydrorate.engine.jobs import Declared
from hydrorate.engine.options import NOTICES, TABLE_OPTIONS
from hydrorate.engine.quantities import Measure
from hydrorate.engine.values import read_values
from hydrorate.engine.verdicts import Remark
from hydrorate.errors import Refused, Unreadable
from hydrorate.models.model import Model
from hydrorate.models.records import Record
from hydrorate.models.registry import Registry
from hydrorate.running.options import FORMAT, formats_of, options_of
from hydrorate.running.request import File, Request, on_disk
from hydrorate.tables.damage import parsing
from hydrorate.tables.request import NO_LIMITS, Limits

FORMAT_VERSION = 1
_Line = Annotated[str, Meta(max_length=200)]


class ProjectTitle(Record, frozen=True):
    """What heads a printed sheet."""

    project: _Line = ""
    designer: _Line = ""
    checker: _Line = ""


class ProjectTable(Record, frozen=True, omit_defaults=True):
    """One of `rows`, `text` and `file`, with what is told of it."""

    rows: list[dict[str, Any]] | None = None
    text: Annotated[str | None, Meta(description="A text file's content, such as CSV")] = None
    file: Annotated[
        str | None, Meta(description="A path from the project's folder; not over HTTP")
    ] = None
    columns: str | None = None
    ignore: str | None = None
    terms: str | None = None
    header_row: int | None = None
    sheet: str | None = None
    encoding: str | None = None


class ProjectOrigin(Record, frozen=True):
    """The release that saved a project, and the digests of the models that answered it, by id."""

    version: str = ""
    digests: dict[str, str] = field(default_factory=dict)


class Project(Record, frozen=True, omit_defaults=True):
    """One whole request."""

    format_version: Literal[1]
    calculation: Annotated[str, Meta(description="Its path, such as /curb-inlet/layout")]
    title: ProjectTitle | None = None
    values: Annotated[
        dict[str, Any], Meta(description="Inputs and options. A number may be text with its unit")
    ] = field(default_factory=dict)
    tables: Annotated[dict[str, ProjectTable], Meta(description="By name")] = field(
        default_factory=dict
    )
    saved_with: ProjectOrigin | None = None
    schema: Annotated[str | None, Meta(description="For editors; it is never opened")] = field(
        default=None, name="$schema"
    )


def schema() -> dict[str, Any]:
    return {
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        **msgspec.json.schema(Project),
    }


def open_project(
    content: bytes,
    registry: Registry,
    folder: Path | None,
    limits: Limits = NO_LIMITS,
    format: str | None = None,
) -> Request:
    """Its files are in `folder`, or with None it may name none. `format` wins over its own."""
    project = _decoded(content)
    declared = declared_at(project.calculation)
    if declared is None:
        paths = ", ".join(it.path for it in all_declared())
        message = f"calculation {project.calculation[:80]!r} is not one of {paths}"
        raise Refused(message, "calculation", "unknown_name")
    told, files = _options_by_table(declared), {}
    values: dict[str, Any] = {}
    for name, table in project.tables.items():
        if name not in told:
            message = f"{name[:80]!r} is not a table of {declared.name}, whose tables are"
            raise Refused(f"{message} {', '.join(told) or 'none'}", name, "unknown_name")
        files[name] = _file_of(name, table, folder)
        values |= _told_of(name, table, told[name])
    # A refusal's way on is added to `values`, and must then hold.
    values |= project.values
    if format and (format,) != formats_of(declared):
        values[FORMAT] = format
    given = read_values(
        {**declared.constants, **{it.name: it for it in options_of(declared)}}, values
    )
    given[NOTICES] = _changed_models(project, declared, registry)
    main = files.pop(declared.table.name, None) if declared.table else None
    return Request(declared, given, main, files, limits, title_of(project))


def _plain(content: bytes) -> Any:
    try:
        with parsing():
            text = content.decode(json.detect_encoding(content))
            with suppress(msgspec.DecodeError):
                if _is_all_kept(text, plain := msgspec.json.decode(text)):
                    return plain
            # This slower parser tells a fault's line, and shows a repeated name.
            json.loads(text, object_pairs_hook=_check_names_differ)
            return msgspec.json.decode(text)
    except (Refused, Unreadable):
        raise
    except UnicodeError:
        raise Unreadable("the project is not Unicode text; save it as UTF-8") from None
    except ValueError as error:
        raise Unreadable(f"the project is not valid JSON: {error}") from None


def _is_all_kept(text: str, plain: Any) -> bool:
    """A repeated name is dropped with its colon, for which an escaped one could make up."""
    escaped = r"\u003a" in text or r"\u003A" in text
    return not escaped and text.count(":") == msgspec.json.encode(plain).count(b":")


def _check_names_differ(pairs: list[tuple[str, Any]]) -> None:
    if len(dict(pairs)) < len(pairs):
        ((name, _),) = Counter(name for name, _ in pairs).most_common(1)
        name = name[:80].encode(errors="replace").decode()
        raise Refused(f"{name!r} is given twice in one part of the project", name, "conflict")


def _decoded(content: bytes) -> Project:
    plain = _plain(content)
    if not isinstance(plain, dict) or "format_version" not in plain:
        message = "a project is a JSON object with a format_version and a calculation"
        raise Refused(message, "format_version", "missing")
    if type(stated := plain["format_version"]) is int and stated > FORMAT_VERSION:
        raise Refused(
            f"the project has format_version {stated}, and this release opens up to "
            f"{FORMAT_VERSION}; upgrade hydrorate",
            "format_version",
            "unsupported",
        )
    tables = plain["tables"].values() if isinstance(plain.get("tables"), dict) else ()
    parts = [
        (plain, Project),
        (plain.get("title"), ProjectTitle),
        *((it, ProjectTable) for it in tables),
    ]
    for part, kind in parts:
        names = kind.__struct_encode_fields__
        for name in part.keys() - names if isinstance(part, dict) else ():
            message = f"{name[:80]!r} is no part of a project; there, the names are"
            raise Refused(f"{message} {', '.join(names)}", name, "unknown_name")
    try:
        return msgspec.convert(plain, Project)
    except msgspec.ValidationError as error:
        raise Refused(f"in the project: {error}") from None


def _options_by_table(declared: Declared) -> dict[str, dict[str, str]]:
    """The request's name for each thing that may be told of each table."""
    own = {it.name: it.name for it in TABLE_OPTIONS if declared.rows}
    main = {declared.table.name: own} if declared.table else {}
    return main | {
        table.name: {plain: it.name for plain, it in table.told.items()}
        for table in declared.further_tables
    }


def _told_of(name: str, table: ProjectTable, told: dict[str, str]) -> dict[str, Any]:
    said = {it.name: getattr(table, it.name) for it in TABLE_OPTIONS}
    said = {plain: it for plain, it in said.items() if it is not None}
    for plain in said:
        if plain not in told:
            raise Refused(f"the table {name} takes no {plain}", plain, "unknown_name")
    if table.encoding and table.file is None:
        message = f"the table {name} is not a file, so it has no encoding; leave that out"
        raise Refused(message, told["encoding"], "conflict")
    return {told[plain]: it for plain, it in said.items()}


def _file_of(name: str, table: ProjectTable, folder: Path | None) -> File:
    if [table.rows, table.text, table.file].count(None) != 2:
        raise Refused(f"the table {name} must have one of rows, text and file", name)
    if table.file is None:
        return msgspec.json.encode(table.rows) if table.text is None else table.text.encode()
    if folder is None:
        message = f"the table {name} is a file, which the service does not open; give rows or text"
        raise Refused(message, name, "unsupported")
    if not os.path.isfile(folder / table.file):  # noqa: PTH113  Path raises for a long name
        message = f"the table {name} is the file {table.file!r}, which is not beside the project"
        raise Refused(message, name, "missing")
    return folder / table.file


def _changed_models(project: Project, declared: Declared, registry: Registry) -> tuple[Remark, ...]:
    saved = project.saved_with.digests if project.saved_with else {}
    return tuple(
        Remark("model_changed", f"{it.id} has changed since the project was saved", field="model")
        for it in registry.of(declared.structure)
        if saved.get(it.id, it.digest) != it.digest
    )


def to_replace(path: Path) -> Project | None:
    """The project that saving would replace. No other kind of file is ever replaced."""
    if not (path.is_file() and path.stat().st_size):
        return None
    try:
        return _decoded(path.read_bytes())
    except (Refused, Unreadable) as error:
        raise Refused(f"{path} exists, and is not replaced, since {error}") from None


def title_of(project: Project) -> dict[str, str]:
    title = msgspec.structs.asdict(project.title or ProjectTitle())
    return title if any(title.values()) else {}


def project_of(request: Request, folder: Path | None) -> Project:
    """To be kept in `folder`, or with None anywhere."""
    declared, tables = request.declared, {}
    values = {name: _as_written(it) for name, it in request.given.items() if name != NOTICES}
    files: dict[str, Any] = {declared.table.name: request.main} if declared.table else {}
    for name, told in _options_by_table(declared).items():
        if (file := (files | dict(request.files)).get(name)) is not None:
            said = {plain: values.pop(own) for plain, own in told.items() if own in values}
            tables[name] = ProjectTable(**_source(name, file, folder, said), **said)
    return Project(1, declared.path, ProjectTitle(**request.title), values, tables)


def saved(project: Project, models: Iterable[Model], replaced: Project | None) -> bytes:
    """Its file, once `models` have answered it."""
    # Imported here so that opening a project never waits for it.
    from importlib.metadata import version

    origin = ProjectOrigin(version("hydrorate"), {it.id: it.digest for it in models})
    schema = replaced.schema if replaced else None
    whole = msgspec.structs.replace(project, saved_with=origin, schema=schema)
    return msgspec.json.format(msgspec.json.encode(whole)) + b"\n"


def _as_written(value: Any) -> Any:
    if isinstance(value, Measure):
        # Before a unit, a number is not read with an exponent.
        return f"{np.format_float_positional(value.value, trim='-')} {value.unit.name}"
    is_whole = isinstance(value, float) and value.is_integer() and abs(value) < 1e15
    return int(value) if is_whole else value


def _source(name: str, file: File, folder: Path | None, told: dict[str, Any]) -> dict[str, Any]:
    if isinstance(file, Path):
        # A link keeps its own name, and from another drive no relative path leads.
        file, folder = file.parent.resolve() / file.name, folder and folder.resolve()
        if folder and file.drive == folder.drive:
            file = Path(os.path.relpath(file, folder))
        return {"file": file.as_posix()}
    from hydrorate.tables.encoding import as_text_file

    try:
        with on_disk(file) as path, as_text_file(path, told.pop("encoding", None)).open() as text:
            return {"text": text.read()}
    except Unreadable:
        message = f"a project holds only a text table, so give {name} as a file, not a pipe"
        raise Refused(message, name, "unsupported") from None
