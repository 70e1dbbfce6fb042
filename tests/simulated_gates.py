"""Gates that stay, step or drift, by other laws than ours. Every gauging here is simulated.

Run as a script, it scores `calibrate` on three later years from five earlier ones.
"""

import sys
from itertools import product

import numpy as np

from hydrorate.models.drift import REACH, YEAR
from hydrorate.models.model import Predictor
from hydrorate_training.calibrate import Gaugings, calibrate

FIRST_DAY, EARLIER, LATER = 17_532, 5, 3

# Cd from W/Y0 and YT/Y0. The last is of free flow.
LAWS = {
    "orifice": lambda w, t: 0.72 * np.sqrt(1 - t),
    "Clifton Court": lambda w, t: (0.75 + 0.8 * w) * np.sqrt(1 - t),
    "power of the opening": lambda w, t: 0.8 * (w / 0.2) ** -0.04 * (1 - t) ** 0.53,
    "Swamee": lambda w, t: 0.611 * ((1 - w) / (1 + 15 * w)) ** 0.072,
}
# The logarithm of a factor on Cd, by the year.
HISTORIES = {
    "stays": lambda years, random: 0 * years,
    "steps": lambda years, random: random.uniform(0.03, 0.08) * (years > random.uniform(1, 4.5)),
    "drifts": lambda years, random: random.uniform(0.005, 0.015) * years,
    "steps later": lambda years, random: (
        random.uniform(0.03, 0.08) * (years > random.uniform(5, 8))
    ),
    "seasons": lambda years, random: 0.02 * np.sin(2 * np.pi * (years + random.uniform())),
}


def gaugings(law, history, count, seed):
    """The earlier ratios and Cd, then 60 later ones. One in 30 has four times the scatter."""
    random = np.random.default_rng(seed)
    years = np.append(random.uniform(0, EARLIER, count), EARLIER + random.uniform(0, LATER, 60))
    depth = random.uniform(2.7, 3.1, len(years))
    # Demand follows the season, so the opening and the date are not independent.
    opening = 0.7 + 0.25 * np.sin(2 * np.pi * years) + random.uniform(-0.2, 0.2, len(years))
    tailwater = (0.68 + 0.12 * opening + random.uniform(0, 0.08, len(years))) * (law != "Swamee")
    ratios = {
        "w_y0": opening / depth,
        "r_y0": 4 / depth,
        "h_y0": 2.7 / depth,
        "yt_y0": tailwater,
        "day": FIRST_DAY + np.floor(years * YEAR),
    }
    scatter = random.uniform(0.01, 0.03) * np.where(random.random(len(years)) < 1 / 30, 4, 1)
    errors = random.normal(0, scatter)
    moved = random.choice([-1, 1]) * HISTORIES[history](years, random)
    cd = LAWS[law](ratios["w_y0"], tailwater) * np.exp(moved + errors)
    return [
        ({name: it[rows] for name, it in ratios.items()}, cd[rows])
        for rows in (slice(count), slice(count, None))
    ]


def undated(ratios):
    return {name: it for name, it in ratios.items() if name != "day"}


def by_constant(earlier, later, last=None):
    (ratios, cd), (ahead, _) = earlier, later
    logs = np.log(cd / np.sqrt(1 - ratios["yt_y0"]))[np.argsort(ratios["day"])]
    return np.exp(logs[-(last or len(logs)) :].mean()) * np.sqrt(1 - ahead["yt_y0"])


def by_calibration(earlier, later):
    """The later gaugings' Cd, and which of them lie inside the interval."""
    found, ahead = calibrate(*earlier), Gaugings.of(*later)
    part = found.parts["submerged" if ahead.yt_y0.any() else "free"]
    cd = Predictor(part, found.physics).around(ahead.predicted(found.physics), later[0])
    if drift := found.physics.drift:
        cd = cd.widened(REACH * drift.spread(ahead.day))
    return cd.value, (cd.low < ahead.cd) & (ahead.cd < cd.high)


def scores(history, count, seeds):
    """RMS errors with dates, without, by one constant and by the last ten's; shares inside."""
    misses, inside = [], []
    for (number, law), seed in product(enumerate(LAWS), seeds):
        earlier, later = gaugings(law, history, count, [number, seed])
        dated, within = by_calibration(earlier, later)
        plain, plainly_within = by_calibration((undated(earlier[0]), earlier[1]), later)
        rated = dated, plain, by_constant(earlier, later), by_constant(earlier, later, 10)
        misses.append(np.array(rated) / later[1] - 1)
        inside.append([within, plainly_within])
    return np.sqrt(np.mean(np.square(misses), axis=(0, 2))), np.mean(inside, axis=(0, 2))


if __name__ == "__main__":
    for history in sys.argv[2:] or HISTORIES:
        errors, inside = scores(history, int(sys.argv[1]), range(1000, 1010))
        print(history, (100 * errors).round(2), (100 * inside).round(), flush=True)
