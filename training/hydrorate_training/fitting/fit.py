"""From a user's rows to an artifact whose card says what it was fitted to, and how well."""

import math
import re
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

from hydrorate.arrays import Column
from hydrorate.errors import Refused
from hydrorate.gates.cd import CD
from hydrorate.inlets.length import LENGTH
from hydrorate.models.formulas import Linear, PowerLaw
from hydrorate.models.manifest import MODEL_ID_PATTERN, NOT_FOR_DESIGN, Errors
from hydrorate_training import curb_gp
from hydrorate_training.artifact import Artifact, PartDraft, assemble
from hydrorate_training.fitting import cautions, one_constant
from hydrorate_training.fitting.choices import FEWEST_CASES, Choice
from hydrorate_training.fitting.curb_rows import tested_roads
from hydrorate_training.fitting.gate_rows import tested_shapes
from hydrorate_training.fitting.held_out import (
    HeldOut,
    calibrated,
    cross_validate,
    later_from_earlier,
)
from hydrorate_training.fitting.inputs import left_out
from hydrorate_training.fitting.recipes import obstacle, train
from hydrorate_training.fitting.sample import Dataset, Sample, joined
from hydrorate_training.fitting.source import bundled_models
from hydrorate_training.metrics import scores

DEFAULT_MODELS = {"radial-gate": CD.default_model, "curb-inlet": LENGTH.default_model}


@dataclass(frozen=True)
class Fit:
    """`errors` holds the new model's figures, then its rivals', for each set of rows."""

    artifact: Artifact
    errors: Mapping[str, tuple[Errors, ...]]
    notes: tuple[str, ...]


def check_name(name: str) -> None:
    if not re.fullmatch(MODEL_ID_PATTERN, name):
        raise Refused(
            f"--name {name!r} must be up to 40 lower-case letters, digits, - and _, "
            "starting with a letter or digit"
        )
    if any(model.id == name for model in bundled_models()):
        raise Refused(f"--name {name} belongs to a bundled model; choose another")


def fit(dataset: Dataset, choice: Choice, name: str) -> Fit:
    is_gate, calibrating = dataset.structure == "radial-gate", choice.learner == "calibrate"
    samples, skipped = _usable(dataset, choice)
    notes = [*dataset.notes, *skipped]
    parts: dict[str, PartDraft] = {}
    errors, notices, gauged = {}, [], set(dataset.parts)
    for label, sample in samples.items():
        if calibrating:
            calibration, held = calibrated(sample)
            held = later_from_earlier(sample, calibration) or held
            drafts, gauged = calibration.parts, calibration.gauged
            notes += calibration.notes
        else:
            trained, held = train(choice, label, sample), cross_validate(choice, label, sample)
            drafts = dict(trained.parts)
        errors[label] = _errors(dataset, held)
        notes += cautions.against_default(label, held)
        if not is_gate and (share := cautions.falling_share(sample, trained)):
            notices.append(
                f"given {label}, {name} gives a shorter inlet for more water over {share:.1%} of "
                f"its ranges, {NOT_FOR_DESIGN}"
            )
        if is_gate and not calibrating and (idle := left_out(sample)):
            reasons = ", ".join(" ".join(pair) for pair in idle.items())
            notes.append(f"{label}: {reasons}; the model holds only where that is so.")
        for part, draft in drafts.items():
            interval = draft.interval or held.interval(relative=not is_gate)
            parts[part] = replace(
                draft,
                errors=errors[label] if part in gauged else (),
                # Misses on computed points say nothing of how far real water strays.
                interval=None if dataset.computed else interval,
            )

    kernel = f" ({choice.kernel} kernel)" if choice.kernel else ""
    counts = ", ".join(f"{len(sample):,} ({label})" for label, sample in samples.items())
    artifact = assemble(
        parts,
        id=name,
        structure=dataset.structure,
        title=f"{choice.learner}{kernel} on {dataset.name}",
        description=" ".join(["A model fitted by a user.", *notes]),
        source=f"hydrorate-train fit --learner {choice.learner}",
        trained_on="computed" if dataset.computed else "measured",
        training_data=f"{dataset.row_noun.capitalize()} of {dataset.name}: {counts}",
        notice="; ".join([*notices, *_provenance(dataset, name, parts.keys() - gauged)]) or None,
        monotonic=calibrating if is_gate else all(map(_rises_with_water, parts.values())),
        **_tested(dataset, joined(list(samples.values()))),
    )
    return Fit(artifact, errors, tuple(notes))


def _usable(dataset: Dataset, choice: Choice) -> tuple[dict[str, Sample], list[str]]:
    """The samples to fit, and a note on each that cannot be. Refuses if none can."""
    samples = dict(dataset.parts)
    if choice.learner == "calibrate":
        samples = {" and ".join(samples): joined(list(samples.values()))}
    obstacles = {
        label: why for label, sample in samples.items() if (why := obstacle(choice, sample))
    }
    if obstacles.keys() == samples.keys():
        reasons = [f"{label}: {why}" for label, why in obstacles.items()]
        rows = sum(map(len, samples.values()))
        if dataset.structure == "radial-gate" and rows >= FEWEST_CASES["calibrate"]:
            reasons += ["try --learner calibrate"] * (choice.learner != "calibrate")
        raise Refused("; ".join(reasons))
    return (
        {label: sample for label, sample in samples.items() if label not in obstacles},
        [f"{label} is left out of the model: {why}." for label, why in obstacles.items()],
    )


def _errors(dataset: Dataset, held: HeldOut) -> tuple[Errors, ...]:
    def finite(predicted: Column) -> dict[str, float]:
        found = scores(held.sample.observed, predicted)
        return {name: value for name, value in found.items() if math.isfinite(value)}

    ours = f"On {len(held.sample):,} {dataset.row_noun}, by {held.method}"
    theirs = f"The default model, {DEFAULT_MODELS[dataset.structure]}, on the same rows"
    if dataset.computed:
        ours += "; agreement with them, not accuracy"
    if dataset.known_to_default:
        theirs += "; it was itself fitted to some or all of them, which flatters it"
    found = {
        ours: held.predicted,
        theirs: held.sample.default,
        one_constant.BASIS: held.by_constant,
    }
    return tuple(Errors(basis=it, metrics=finite(cd)) for it, cd in found.items() if cd is not None)


def _provenance(dataset: Dataset, name: str, ungauged: set[str]) -> list[str]:
    said = [f"{name} was calibrated on no {part} flow" for part in ungauged]
    if dataset.computed:
        said.append(f"{name} is fitted to computed points, not to measurements")
    return said


def _rises_with_water(draft: PartDraft) -> bool:
    """Whether the formula's own form proves it; the flow or depth is its last input."""
    match draft.content:
        case Linear(coefficients=(*_, last)) | PowerLaw(exponents=(*_, last)):
            return last > 0
    return False


def _tested(dataset: Dataset, fitted: Sample) -> dict[str, Any]:
    if dataset.structure == "radial-gate":
        return {"tested": tested_shapes(fitted.columns)}
    return {
        "tested": tested_roads(fitted.columns, fitted.observed),
        "reference_n": curb_gp.REFERENCE_N,
    }
