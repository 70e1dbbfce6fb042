"""The answer of a preview. Light to import: no polars here."""

from typing import Annotated, NotRequired

from pydantic import Field
from typing_extensions import TypedDict

FIRST_ROWS = 5


class ColumnPreview(TypedDict):
    header: str
    cells: Annotated[list[str], Field(description=f"Up to the first {FIRST_ROWS}, as short texts")]


class Match(TypedDict):
    """A column that feeds an input."""

    input: str
    header: str
    unit: Annotated[str | None, Field(description="From `columns` or the header, if either says")]


class ResultColumn(TypedDict):
    """The column that a result would be written to: a new one, or an earlier answer's."""

    result: str
    header: str


class LongExport(TypedDict):
    """The columns as written, and those that give `tag`, `value`, `unit` and `quality`."""

    columns: list[ColumnPreview]
    matches: list[Match]


class Preview(TypedDict):
    """There are no `columns` while the sheet is in doubt, missing or empty."""

    sheets: Annotated[list[str], Field(description="Or layers, if the file has either")]
    sheet: Annotated[str | None, Field(description="The one that is read")]
    columns: list[ColumnPreview]
    matches: list[Match]
    results: list[ResultColumn]
    long_export: NotRequired[
        Annotated[
            LongExport, Field(description="For a table that may be one. Its tags are columns")
        ]
    ]
