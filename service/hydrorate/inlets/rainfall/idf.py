"""A storm's intensity by duration: typed in, or one curve of a rainfall table."""

import re
from dataclasses import dataclass

import numpy as np

from hydrorate.arrays import Column
from hydrorate.engine.units import DAY, INTENSITY, MINUTE, Units
from hydrorate.errors import Refused
from hydrorate.hydraulics.rainfall import Idf, IdfFormula, IdfTable

_NUMBER = r"[+-]?(?:\d+\.?\d*|\.\d+)(?:[eE][+-]?\d{1,2})?"
_FORMS = (
    "MINUTES:INTENSITY pairs such as 5:7.1,10:5.9,30:3.8, the constants of a / (t + b)^c such as "
    "a=70,b=8,c=0.8, those of B / (t + D)^E, or a table by duration and return period"
)


@dataclass(frozen=True)
class Rainfall:
    """In seconds and m/s. A curve goes with its years, which a table's only one may lack."""

    durations: tuple[float, ...]
    curves: tuple[tuple[float | None, tuple[float, ...]], ...]
    title: str = ""


def idf_of(given: Rainfall | str, name: str, period: tuple[str, float | None], units: Units) -> Idf:
    """`name` is the option behind `given`, and `period` the one that picks a table's curve."""
    option, wanted = period
    curves = dict(given.curves) if isinstance(given, Rainfall) else {}
    years = [f"{each:g}" for each in curves if each]
    if wanted is not None and not years:
        message = f"{option} picks a column of a rainfall file, but {name} is a single curve"
        raise Refused(message, option, "conflict")
    if isinstance(given, str):
        return _typed(given.strip(), name, INTENSITY.unit(units).in_si)
    if wanted in curves or (wanted is None and len(curves) == 1):
        return IdfTable(np.array(given.durations), np.array(curves.get(wanted, given.curves[0][1])))
    raise Refused(
        f"{option} must be one of the years that head the columns of {name}: {', '.join(years)}",
        option,
        "missing" if wanted is None else "invalid",
        ways_on=[{option: each} for each in years],
    )


def _typed(text: str, name: str, size: float) -> Idf:
    if re.fullmatch(rf"({_NUMBER} *: *{_NUMBER}[,; ]+)*{_NUMBER} *: *{_NUMBER}", text):
        minutes, intensities = np.array(re.findall(_NUMBER, text), float).reshape(-1, 2).T
        return checked_curve(minutes * MINUTE, intensities * size, name)
    if found := re.fullmatch("[,; ]+".join([rf"(?:([a-e]) *= *)?({_NUMBER})"] * 3), text, re.I):
        letters = (it or usual for it, usual in zip(found.groups()[::2], "abc", strict=True))
        constants = dict(zip(map(str.lower, letters), found.groups()[1::2], strict=True))
        if "".join(sorted(constants)) in ("abc", "bde"):
            x, y, z = sorted(constants)
            a, b, c = (float(constants[it]) for it in (x, y, z))
            if a <= 0 or b < 0 or not 0 < c <= 2:
                message = f"{name} needs {x} above 0, {y} from 0 up, and {z} above 0 and at most 2"
                raise Refused(message, name, "impossible")
            return IdfFormula(a * size, b, c, MINUTE)
    raise Refused(f"{name} is {text[:60]!r}, but must be {_FORMS}", name, "invalid")


def checked_curve(durations: Column, intensities: Column, name: str) -> IdfTable:
    """In order of duration, if it behaves like rainfall."""
    order = np.argsort(durations)
    durations, intensities = durations[order], intensities[order]
    if len(order) < 2 or not (np.diff(durations, prepend=0) > 0).all():
        raise Refused(f"{name} needs two or more different durations above 0", name, "invalid")
    if not (intensities > 0).all():
        raise Refused(f"{name} has an intensity that is not above 0", name, "impossible")
    depths = intensities * durations
    # Rounding can tip a level stretch, and leaves few digits of the intensities of long storms.
    rise, fall = np.where(durations[:-1] < DAY, [[1.001], [0.9]], [[1.1], [0.5]])
    for wrong, what in (
        (intensities[1:] > rise * intensities[:-1], "intensity rises"),
        (depths[1:] < fall * np.maximum.accumulate(depths)[:-1], "depth falls"),
    ):
        for after in durations[:-1][wrong]:
            when = f"after {after / MINUTE:g} minutes"
            message = f"in {name} the {what} {when}, as no rainfall's does"
            raise Refused(message, name, "impossible")
    return IdfTable(durations, intensities)
