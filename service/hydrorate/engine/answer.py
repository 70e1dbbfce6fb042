"""What `evaluate` gives, in the forms that the doors hand on."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import compress
from typing import TYPE_CHECKING, Any

import numpy as np

from hydrorate.arrays import Column
from hydrorate.engine.verdicts import Coded, Verdicts
from hydrorate.errors import Refused
from hydrorate.models.model import Model

if TYPE_CHECKING:
    import polars as pl

Scalar = float | str | bool | None
# More texts than this are refusals, each with its own number, and not worth sorting into kinds.
_MOST_CATEGORIES = 1000


@dataclass(frozen=True)
class Answer:
    """Result columns in the caller's units and the declared order. NaN and None mean null."""

    columns: Mapping[str, Column | Coded[Any]]
    models: Coded[Model | None]
    verdicts: Verdicts

    def models_used(self) -> list[Model]:
        return [it for it in compress(self.models.values, np.bincount(self.models.codes)) if it]

    def arrays(self) -> dict[str, Any]:
        return {
            name: column.to_array() if isinstance(column, Coded) else column
            for name, column in self.columns.items()
        }

    def records(self) -> list[dict[str, Scalar]]:
        lists = [
            [column.values[code] for code in column.codes.tolist()]
            if isinstance(column, Coded)
            else [value if value == value else None for value in column.tolist()]
            for column in self.columns.values()
        ]
        return [dict(zip(self.columns, row, strict=True)) for row in zip(*lists, strict=True)]

    def record(self) -> dict[str, Scalar]:
        """The results of a single case. Raises its refusal."""
        if self.verdicts.refused[0]:
            raise self.verdicts.refusal(0)
        return self.records()[0]

    def frame(self) -> "pl.DataFrame":
        import polars as pl

        return frame_of([self]).cast({pl.Enum: pl.String})


def frame_of(answers: Sequence[Answer]) -> "pl.DataFrame":
    """Consecutive answers. Repeated text is an enum, so that a writer escapes it only once."""
    # Imported here so that a single case never waits for polars.
    import polars as pl

    def joined(name: str, parts: Sequence[Any]) -> pl.Series:
        if not isinstance(parts[0], Coded):
            return pl.Series(name, np.concatenate(parts), nan_to_null=True)
        values, codes = list[Any](), []
        for part in parts:
            codes.append(np.add(part.codes, len(values), dtype=np.uint32, casting="unsafe"))
            values += part.values
        column = pl.Series(name, values)
        if column.dtype == pl.String and len(values) <= _MOST_CATEGORIES:
            column = column.cast(pl.Enum([it for it in dict.fromkeys(values) if it is not None]))
        return column[np.concatenate(codes)]

    names = answers[0].columns
    return pl.DataFrame([joined(name, [it.columns[name] for it in answers]) for name in names])


def bare_value(record: Mapping[str, Scalar], name: str) -> str:
    """One result as text that any spreadsheet or shell reads."""
    value = record[name]
    if value is None:
        raise Refused(f"{record['model']} has no {name}", "value", "unsupported")
    return np.format_float_positional(value, trim="-") if isinstance(value, float) else str(value)
