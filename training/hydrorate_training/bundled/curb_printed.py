"""The curb paper's ANFIS, and the eight design equations that it compares, in SI."""

from dataclasses import dataclass

from hydrorate.hydraulics.curb_opening import (
    FLOW_EXPONENT,
    GRADE_EXPONENT,
    LENGTH_FACTOR,
    SLOPE_EXPONENT,
)
from hydrorate.inlets.glossary import LABORATORY_N
from hydrorate.models.formulas import Anfis, Formula, PowerLaw, Step, UnitCapture
from hydrorate.models.manifest import Errors
from hydrorate_training.artifact import Artifact, PartDraft, assemble
from hydrorate_training.bundled import curb_paper

# Tables 7 and 8.
_ANFIS = Anfis(
    memberships=(
        (
            (-0.038, -0.00522157416993401, 0.0468233154257565),
            (0.000223537955623841, 0.0318565532184993, 0.0789266493491601),
        ),
        (
            (-0.02, 0.0123504379545176, 0.0692793143147216),
            (0.0241073951114033, 0.0469098334133841, 0.0997708694098835),
        ),
        (
            (-0.04335, -0.00403470236527499, 0.0584975089807528),
            (-0.000581283768555996, 0.0425516590397951, 0.0998835619072034),
            (0.047970804221699, 0.0996915014684212, 0.14765),
        ),
    ),
    consequents=(
        (-0.29976844256021,),
        (3.69865431444472,),
        (4.93811740674413,),
        (-0.117840529383148,),
        (1.31925102749174,),
        (2.62182442038076,),
        (0.345470701041242,),
        (13.8411031983314,),
        (3.20631592228571,),
        (-0.629553918543747,),
        (4.15730433816432,),
        (3.61243468620193,),
    ),
)

_BY_FLOW = ("flow", "manning_n", "longitudinal_slope", "cross_slope")
_BY_DEPTH = ("flow", "depth")


@dataclass(frozen=True)
class _DesignEquation:
    """Eq. 2 with a row of Table 1, or Eq. 3, with its overall errors from Table 6."""

    id: str
    title: str
    description: str
    formula: Formula
    inputs: tuple[str, ...]
    rmse: float
    mape: float


_EQUATIONS = (
    _DesignEquation(
        "hec22",
        "FHWA HEC-22",
        f"L = {LENGTH_FACTOR} Q^{FLOW_EXPONENT} S_L^{GRADE_EXPONENT} (n S_x)^{SLOPE_EXPONENT}: "
        "the equation of US design practice.",
        PowerLaw(
            factor=LENGTH_FACTOR,
            exponents=(FLOW_EXPONENT, SLOPE_EXPONENT, GRADE_EXPONENT, SLOPE_EXPONENT),
        ),
        _BY_FLOW,
        rmse=0.53,
        mape=26.81,
    ),
    _DesignEquation(
        "muhammad",
        "Muhammad (2018)",
        "L = 0.1 Q^0.47 n^-0.95 S_L^0.26 S_x^-0.75.",
        PowerLaw(factor=0.1, exponents=(0.47, -0.95, 0.26, -0.75)),
        _BY_FLOW,
        rmse=0.47,
        mape=18.89,
    ),
    _DesignEquation(
        "zwamborn",
        "Zwamborn (1966)",
        "L = 3.05 Q z^-1.25.",
        PowerLaw(factor=3.05, exponents=(1.0, -1.25)),
        _BY_DEPTH,
        rmse=0.45,
        mape=19.43,
    ),
    _DesignEquation(
        "wasley",
        "Wasley (1960)",
        "L = 1.15 Q z^-1.5. It gives long inlets too little length.",
        PowerLaw(factor=1.15, exponents=(1.0, -1.5)),
        _BY_DEPTH,
        rmse=0.65,
        mape=29.1,
    ),
    _DesignEquation(
        "li",
        "Li (1954)",
        "L = 1.596 Q z^-1.5, with 1.389 for 1.596 above a cross slope of 5%.",
        PowerLaw(
            factor=1.596, exponents=(1.0, -1.5, 0.0), step=Step(input=2, above=0.05, factor=1.389)
        ),
        (*_BY_DEPTH, "cross_slope"),
        rmse=0.53,
        mape=33.15,
    ),
    _DesignEquation(
        "izzard-analytical",
        "Izzard (1950), analytical",
        "L = 1.47 Q z^-1.5.",
        PowerLaw(factor=1.47, exponents=(1.0, -1.5)),
        _BY_DEPTH,
        rmse=0.46,
        mape=28.67,
    ),
    _DesignEquation(
        "izzard-empirical",
        "Izzard (1950), empirical",
        "L = 2.59 Q z^-1.5. The curb paper advises against it.",
        PowerLaw(factor=2.59, exponents=(1.0, -1.5)),
        _BY_DEPTH,
        rmse=1.58,
        mape=98.65,
    ),
    _DesignEquation(
        "hammonds-holley",
        "Hammonds and Holley",
        "L = Q / (0.196 z - 0.0023). It is negative, and refused, for water under 11.7 mm deep, "
        "and grows without bound just above that. The curb paper advises against it.",
        UnitCapture(per_depth=0.196, offset=0.0023),
        _BY_DEPTH,
        rmse=2.4,
        mape=122.0,
    ),
)


def artifacts() -> list[Artifact]:
    return [_anfis(), *map(_design_equation, _EQUATIONS)]


def _anfis() -> Artifact:
    errors = Errors(
        basis="As the curb paper reports them on its 21 test runs (Table 10), which also chose "
        "its architecture",
        metrics={"RMSE": 0.18, "MAPE": 10.45},
    )
    inputs = ("longitudinal_slope", "cross_slope", "depth")
    return assemble(
        {"depth": PartDraft(_ANFIS, inputs, curb_paper.TABLE_4, (errors,))},
        id="anfis",
        structure="curb-inlet",
        title="Adaptive neuro-fuzzy inference system",
        description="Tables 7 and 8 as printed. Away from the measured runs it can give a shorter "
        "inlet for deeper water, so use it for comparison and not for design.",
        source=curb_paper.SOURCE,
        trained_on="measured",
        training_data="Fitted by the paper's authors to 33 of their 54 full-scale runs",
        reference_n=LABORATORY_N,
        tested=curb_paper.TESTED,
    )


def _design_equation(equation: _DesignEquation) -> Artifact:
    errors = Errors(
        basis="As the curb paper reports them (Table 6); they reproduce on its runs 1 to 53",
        metrics={"RMSE": equation.rmse, "MAPE": equation.mape},
    )
    driver = "depth" if "depth" in equation.inputs else "flow"
    return assemble(
        {driver: PartDraft(equation.formula, equation.inputs, {}, (errors,))},
        id=equation.id,
        structure="curb-inlet",
        title=equation.title,
        description=equation.description,
        source=f"As restated in {curb_paper.SOURCE}",
        trained_on="theory" if equation.id in {"wasley", "izzard-analytical"} else "measured",
        training_data="Its authors' own work; nothing is fitted here",
        monotonic=isinstance(equation.formula, PowerLaw),
    )
