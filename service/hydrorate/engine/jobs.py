"""What a job declares: work that is not row in, row out. Its three doors are derived from this."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, fields
from pathlib import Path
from typing import Any, Protocol

from numpy.typing import NDArray

from hydrorate.arrays import Rows
from hydrorate.engine.declaration import Declaration
from hydrorate.engine.failures import Failures
from hydrorate.engine.options import Options
from hydrorate.engine.quantities import Input
from hydrorate.engine.verdicts import Fault
from hydrorate.models.model import Model
from hydrorate.models.registry import Registry

_MOST_NAMED = 40


@dataclass(frozen=True)
class Upload:
    """The file that a job works on. `name` is its parameter's in Python."""

    name: str
    description: str
    example: Callable[[], str]


@dataclass(frozen=True)
class Tally:
    """What a job counts, such as cells by status. `header` is its word in X-Hydrorate-WORD-KIND."""

    things: str
    kinds: tuple[str, ...]
    header: str


@dataclass(frozen=True)
class Account:
    """How a table was read: each input's column, the other columns, and what took a default."""

    read: Mapping[str, str] = field(default_factory=dict)
    unread: Sequence[str] = ()
    defaults: Sequence[str] = ()

    def lines(self) -> list[str]:
        read = [name if name == it else f"{name} from {it!r}" for name, it in self.read.items()]
        unread = [
            *map(repr, self.unread[:_MOST_NAMED]),
            *["..."] * (len(self.unread) > _MOST_NAMED),
        ]
        parts = {"read": read, "not read": unread, "by default": self.defaults}
        return [f"{words}: {', '.join(names)}" for words, names in parts.items() if names]


@dataclass(frozen=True)
class InputTable:
    """A job's rows as `evaluate` takes them, constants included. `row_numbers` are the file's."""

    columns: Mapping[str, NDArray[Any]]
    faults: Sequence[Fault]
    row_numbers: Rows
    format: str = ""
    account: Account = field(default_factory=Account)


class Stated(Protocol):
    """What the caller has said of a file."""

    @property
    def options(self) -> Options: ...
    @property
    def units_stated(self) -> bool: ...
    @property
    def sheet(self) -> str | None: ...


@dataclass(frozen=True)
class Task:
    """A validated request. `inputs` are in `options.units`, and `format` is the answer's."""

    inputs: Mapping[str, Any]
    options: Options
    format: str
    registry: Registry
    upload: Path | None = None
    table: InputTable | None = None


@dataclass(frozen=True)
class Outcome:
    """`value` is Python's answer. A polars frame is written in any table format, else as JSON.

    `files` makes the formats that the job writes itself, and `lines` are for a person at the CLI.
    `figures` are numbers about the whole, which HTTP sends as X-Hydrorate-NAME.
    """

    value: Any
    models: Sequence[Model] = ()
    counts: Mapping[str, int] = field(default_factory=dict)
    files: Mapping[str, Callable[[], bytes]] = field(default_factory=dict)
    lines: Sequence[str] = ()
    figures: Mapping[str, float] = field(default_factory=dict)
    failures: Failures = field(default_factory=lambda: Failures(()))


@dataclass(frozen=True, eq=False, kw_only=True)
class Job(Declaration):
    """`formats` are those of its answer, the default first; the CLI's default is `file_format`.

    `json_type` gives the JSON answer's type for OpenAPI, and `python_type` names `Outcome.value`'s.
    A `quick` job costs no more than a few single cases, so it needs no process of its own.

    A job with `rows` takes a table of those inputs, as a batch does. `other_file` reads a file that
    is no table into columns, or gives None. `figures` describes those of its outcome, and
    `own_formats` are those of its `files`, which Python gives as bytes. One that `checks_design`
    has `failures` in its outcome.
    """

    run: Callable[[Task], Outcome]
    details: str
    json_type: Callable[[], Any]
    python_type: str
    formats: tuple[str, ...] = ("json",)
    own_formats: tuple[str, ...] = ()
    file_format: str = "json"
    upload: Upload | None = None
    rows: Declaration | None = None
    other_file: Callable[[Path, Stated], Mapping[str, NDArray[Any]] | None] | None = None
    tally: Tally | None = None
    figures: Mapping[str, str] = field(default_factory=dict)
    checks_design: bool = False
    quick: bool = False

    @classmethod
    def over(cls, rows: Declaration, parameters: tuple[Input, ...] = (), **own: Any) -> "Job":
        """A job on a table of `rows`, with `parameters` that no column can give."""
        shared: dict[str, Any] = {it.name: getattr(rows, it.name) for it in fields(Declaration)}
        shared.update(optional=(*rows.optional, *parameters), rows=rows)
        return cls(**shared | own)
