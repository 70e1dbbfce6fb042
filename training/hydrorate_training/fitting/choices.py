"""What a user can ask `fit` for. The CLI reads this before it knows that `train` is installed."""

from dataclasses import dataclass
from typing import Literal

Kernel = Literal["rbf", "pearson7", "polynomial"]
RuleOutput = Literal["constant", "linear"]

# The fewest distinct cases that each learner is fitted to. Under 9, no held-out miss bounds 90%.
FEWEST_CASES = {"lr": 10, "nlr": 10, "mars": 20, "gmdh": 20, "anfis": 20, "gp": 10, "calibrate": 10}


@dataclass(frozen=True)
class Choice:
    """None leaves a setting to the learner."""

    learner: str
    kernel: Kernel | None = None
    memberships: int | None = None
    rule_output: RuleOutput | None = None
