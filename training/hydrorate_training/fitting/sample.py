"""A user's checked rows, arranged by the part of a model that they can train."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from hydrorate.arrays import Column, Mask, Rows
from hydrorate.gates.regime import RATIOS
from hydrorate.models.manifest import Range, Structure
from hydrorate_training.learners.base import Matrix
from hydrorate_training.ranges import gauged_range

Columns = Mapping[str, Column]


def matrix(columns: Columns, names: tuple[str, ...]) -> Matrix:
    return np.column_stack([columns[name] for name in names])


@dataclass(frozen=True)
class Sample:
    """SI columns as a model is given them, what was observed, and the default model's answer.

    `inputs` names the columns that a learner may use.
    """

    inputs: tuple[str, ...]
    columns: Columns
    observed: Column
    default: Column

    def __len__(self) -> int:
        return len(self.observed)

    def __getitem__(self, rows: Rows | Mask) -> Self:
        columns = {name: column[rows] for name, column in self.columns.items()}
        return replace(
            self, columns=columns, observed=self.observed[rows], default=self.default[rows]
        )

    def spans(self) -> dict[str, Range]:
        return {name: gauged_range(name, self.columns[name]) for name in self.inputs}

    def groups(self, names: tuple[str, ...]) -> Rows:
        """A number from 0 up for each row, shared by the rows that are equal in `names`."""
        return np.unique(matrix(self.columns, names), axis=0, return_inverse=True)[1]

    def distinct(self, names: tuple[str, ...]) -> int:
        return int(self.groups(names).max()) + 1


def joined(samples: list[Sample]) -> Sample:
    """All the rows, with the columns that they share."""
    names = [name for name in samples[0].columns if all(name in s.columns for s in samples)]
    return Sample(
        tuple(name for name in names if name in RATIOS),
        {name: np.concatenate([s.columns[name] for s in samples]) for name in names},
        np.concatenate([s.observed for s in samples]),
        np.concatenate([s.default for s in samples]),
    )


@dataclass(frozen=True)
class Dataset:
    """A file's rows, in `parts` by regime or by the input that drives them.

    `known_to_default` says that the default model was itself fitted to some of them.
    """

    structure: Structure
    name: str
    parts: Mapping[str, Sample]
    computed: bool
    known_to_default: bool
    notes: tuple[str, ...] = ()

    @property
    def row_noun(self) -> str:
        return "computed points" if self.computed else "measured rows"
