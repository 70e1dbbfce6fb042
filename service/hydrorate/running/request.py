"""One whole request, whichever door it came through, and the reading of its further tables."""

import os
import pkgutil
import tempfile
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from hydrorate.engine.declaration import Calculation, NamedTable
from hydrorate.engine.jobs import Account, Declared, InputTable
from hydrorate.engine.wording import unstated_units
from hydrorate.errors import Refused, TooLarge, Unreadable
from hydrorate.tables.request import NO_LIMITS, BatchRequest, Limits

File = Path | bytes


@dataclass(frozen=True)
class Request:
    """`given` are validated inputs and options, in which a number may be a `Measure`.

    `main` is the main table, and `files` are further ones that `given` does not have as text.
    `by_suffix` says that the format was only taken from the name of the file to write.
    """

    declared: Declared
    given: Mapping[str, Any]
    main: File | InputTable | None = None
    files: Mapping[str, File] = field(default_factory=dict)
    limits: Limits = NO_LIMITS
    title: Mapping[str, str] = field(default_factory=dict)
    by_suffix: bool = False

    @property
    def is_one_case(self) -> bool:
        return isinstance(self.declared, Calculation) and self.main is None

    def with_local_files(self) -> "Request":
        """For a door on the caller's machine, where a further table's text may be its path."""
        paths = {
            it.name: _file_or_pipe(Path(text))
            for it in self.declared.further_tables
            if (text := self.given.get(it.name)) and _names_a_file(text, it)
        }
        given = {name: value for name, value in self.given.items() if name not in paths}
        return replace(self, given=given, files={**self.files, **paths})


def _file_or_pipe(path: Path) -> File:
    """A pipe can be read only once."""
    return path.read_bytes() if path.is_fifo() else path


def _names_a_file(text: str, table: NamedTable) -> bool:
    """What is typed in place of a file ends in a number."""
    if _is_a_files_text(text):
        return False
    # Path would raise for a long name.
    return not table.typed or text[-1].isalpha() or os.path.exists(text)  # noqa: PTH110


def _is_a_files_text(text: str) -> bool:
    return len(text.strip().splitlines()) > 1 or text.lstrip().startswith(("[", "{"))


@contextmanager
def on_disk(file: File) -> Iterator[Path]:
    if isinstance(file, Path):
        yield file
        return
    with tempfile.TemporaryDirectory(prefix="hydrorate-") as scratch:
        (path := Path(scratch, "table")).write_bytes(file)
        yield path


def with_further_tables(request: Request) -> tuple[BatchRequest, dict[str, Account]]:
    """What the main table is to be read by, whose options hold the further ones, read."""
    given, accounts, bare = dict(request.given), {}, list[str]()
    for table in request.declared.further_tables:
        name, text, file = table.name, given.get(table.name), request.files.get(table.name)
        told = {plain: given[it.name] for plain, it in table.told.items() if it.name in given}
        if text is not None and file is not None:
            raise Refused(f"{name} is given both as a value and as a file", name, "conflict")
        if text is not None and (_is_a_files_text(text) or not table.typed):
            file = text.encode(errors="replace")
        if file is None:
            for option in (table.told[it].name for it in told):
                raise Refused(f"{option} needs a table as {name}", option, "conflict")
            bare += [name] * (text is not None)
            continue
        told |= {"units": given["units"]} if "units" in given else {}
        with on_disk(file) as path, _said_of(table):
            given[name] = read = _read(table, path, told, request.limits)
        if isinstance(read, InputTable):
            if read.in_us and "units" not in given:
                raise unstated_units(f"column {read.in_us[0]!r} of {name} is in US units")
            accounts[name] = read.account
            bare += [name] * bool(read.bare)
    batch = BatchRequest.of(request.declared, given, request.limits)
    return replace(batch, bare=(*batch.bare, *bare), by_suffix=request.by_suffix), accounts


def _read(table: NamedTable, path: Path, told: Mapping[str, Any], limits: Limits) -> object:
    request = replace(BatchRequest.told(told, limits), takes_constants=False)
    if table.rows is None:
        return pkgutil.resolve_name(table.reader)(path, request)
    # Imported here so that a single case never waits for polars.
    from hydrorate.tables.inputs import TableInputs

    return TableInputs(path, table.rows, request).read_whole()


@contextmanager
def _said_of(table: NamedTable) -> Iterator[None]:
    own = {plain: it.name for plain, it in table.told.items()}

    def reworded(error: Exception) -> str:
        return f"{table.name}: {table.with_own_options(str(error))}"

    try:
        yield
    except (Unreadable, TooLarge) as error:
        renamed = type(error)(reworded(error))
        renamed.field = own.get(error.field or "", table.name)
        raise renamed from None
    except Refused as refusal:
        ways_on = [{own.get(name, name): it for name, it in way.items()} for way in refusal.ways_on]
        field = "units" if refusal.field == "units" else own.get(refusal.field or "", table.name)
        raise Refused(reworded(refusal), field, refusal.code, None, ways_on) from None
