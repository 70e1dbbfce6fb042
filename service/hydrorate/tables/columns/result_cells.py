"""Whether a column that is named like a result holds what we would have written there."""

import re
from collections.abc import Collection, Mapping, Sequence

from hydrorate.engine.declaration import Calculation
from hydrorate.engine.quantities import Quantity
from hydrorate.engine.verdicts import STATUSES
from hydrorate.models.manifest import MODEL_ID_PATTERN
from hydrorate.tables.table import Table
from hydrorate.tables.texts import as_text

# A result's blank, after a trip through a database, R or pandas.
_BLANK = r"(?i)^(|-|na|n/a|nan|none|<?null>?)$"
_COMMON = {
    "model": MODEL_ID_PATTERN,
    "units": "si|us|si from us|us from si",
    "status": "|".join(STATUSES),
    "codes": "[a-z0-9_ ]+",
}
_NOT_A_WORD = r"\PL.*"


class ResultCells:
    """`places` gives the columns to read for each result. `filled` are those with any value."""

    def __init__(
        self, table: Table, kin: Sequence[Calculation], places: Mapping[str, Collection[int]]
    ) -> None:
        self.filled: set[int] = set()
        self._fitting = {(at, name) for name in places for at in places[name]}
        patterns = {name: f"^({_pattern(name, kin)})$" for name in places}
        positions = sorted({at for at, _ in self._fitting})
        for block in table.blocks(positions) if positions else ():
            for at, name in list(self._fitting):
                texts = as_text(block.cells[at]).drop_nulls().str.strip_chars()
                texts = texts.filter(~texts.str.contains(_BLANK))
                if len(texts):
                    self.filled.add(at)
                if not texts.str.contains(patterns[name]).all():
                    self._fitting.remove((at, name))

    def could_be(self, at: int, name: str) -> bool:
        return (at, name) in self._fitting


def _pattern(name: str, kin: Sequence[Calculation]) -> str:
    results = [result for each in kin for result in each.results if result.name == name]
    if any(isinstance(result, Quantity) for result in results):
        return _NOT_A_WORD
    values = [it for result in results if not isinstance(result, Quantity) for it in result.values]
    words = "|".join(re.escape(value) for value in values if isinstance(value, str))
    return words or _COMMON.get(name, "(?s).*")
