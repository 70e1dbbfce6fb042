"""What a job declares: work that is not row in, row out. Its three doors are derived from this."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, fields
from pathlib import Path
from typing import Any

from numpy.typing import NDArray

from hydrorate.arrays import Rows
from hydrorate.engine.declaration import Calculation, Declaration, NamedTable, Offered
from hydrorate.engine.failures import Failures
from hydrorate.engine.options import Options
from hydrorate.engine.quantities import Input
from hydrorate.engine.verdicts import Fault
from hydrorate.models.model import Model
from hydrorate.models.registry import Registry

_MOST_NAMED = 40


@dataclass(frozen=True)
class Account:
    """How a table was read: each input's column, the other columns, and what took a default."""

    read: Mapping[str, str] = field(default_factory=dict)
    unread: Sequence[str] = ()
    defaults: Sequence[str] = ()

    def with_tables(self, further: Mapping[str, "Account"]) -> "Account":
        """A further table's inputs and columns go by names such as `zones.start`."""
        read, unread, defaults = dict(self.read), list(self.unread), list(self.defaults)
        for name, other in further.items():
            read |= {f"{name}.{item}": column for item, column in other.read.items()}
            unread += [f"{name}.{it}" for it in other.unread]
            defaults += [f"{name}.{it}" for it in other.defaults]
        return Account(read, unread, defaults)

    def lines(self) -> list[str]:
        read = [
            name if name.rpartition(".")[2] == it else f"{name} from {it!r}"
            for name, it in self.read.items()
        ]
        unread = [
            *map(repr, self.unread[:_MOST_NAMED]),
            *["..."] * (len(self.unread) > _MOST_NAMED),
        ]
        parts = {"read": read, "not read": unread, "by default": self.defaults}
        return [f"{words}: {', '.join(names)}" for words, names in parts.items() if names]


@dataclass(frozen=True, eq=False)
class InputTable:
    """A job's rows as `evaluate` takes them, constants included. `row_numbers` are the file's.

    `bare` are the headers that take their unit from the system, and `in_us` those in US units.
    In a `sparse` table, a blank is a sensor that did not report then.
    """

    columns: Mapping[str, NDArray[Any]]
    faults: Sequence[Fault]
    row_numbers: Rows
    format: str = ""
    account: Account = field(default_factory=Account)
    bare: Sequence[str] = ()
    in_us: Sequence[str] = ()
    sparse: bool = False


@dataclass(frozen=True)
class Task:
    """A validated request. `inputs` are in `options.units`, and `format` is the answer's.

    The main table is `table`, or `upload` if it is the job's to read. Further ones are `options`.
    `title` is a project's.
    """

    inputs: Mapping[str, Any]
    options: Options
    format: str
    registry: Registry
    upload: Path | None = None
    table: InputTable | None = None
    title: Mapping[str, str] = field(default_factory=dict)


@dataclass(frozen=True)
class Outcome:
    """`value` is Python's answer. An `Answer` goes beside the rows of the main table, a polars
    frame is written in any table format, and anything else as JSON.

    `tables` makes the job's other `result_tables`, and `files` the formats that it writes itself.
    `lines` are for a person at the CLI, and `figures` are numbers about the whole, which HTTP
    sends as X-Hydrorate-NAME.
    """

    value: Any
    models: Sequence[Model] = ()
    counts: Mapping[str, int] = field(default_factory=dict)
    files: Mapping[str, Callable[[], bytes]] = field(default_factory=dict)
    lines: Sequence[str] = ()
    figures: Mapping[str, float] = field(default_factory=dict)
    failures: Failures = field(default_factory=lambda: Failures(()))
    tables: Mapping[str, Callable[[], Any]] = field(default_factory=dict)


@dataclass(frozen=True, eq=False, kw_only=True)
class Job(Offered):
    """`table` is the main one. If its rows are a `Calculation`'s, the job answers beside them,
    but in a format of its own or with one of the options `own_rows_with`.

    `python_type` names the type of the outcome's value. A `quick` job costs no more than a few
    single cases, so it needs no process of its own. One that `checks_design` has `failures` in its
    outcome.
    """

    run: Callable[[Task], Outcome]
    table: NamedTable | None = None
    formats: tuple[str, ...] = ("json", "csv", "xlsx", "parquet", "arrow")
    python_type: str = "polars.DataFrame"
    quick: bool = False

    @property
    def rows(self) -> Declaration | None:
        return self.table.rows if self.table else None

    @classmethod
    def over(cls, table: NamedTable, parameters: tuple[Input, ...] = (), **own: Any) -> "Job":
        """A job with the inputs of that table's rows, and `parameters` that no column can give."""
        rows = table.rows
        assert rows
        shared: dict[str, Any] = {it.name: getattr(rows, it.name) for it in fields(Declaration)}
        shared.update(optional=(*rows.optional, *parameters), table=table)
        return cls(**shared | own)


Declared = Calculation | Job
