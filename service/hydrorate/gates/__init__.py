"""Radial gates."""

from hydrorate.engine.declaration import Domain

GATES = Domain(
    "radial-gate",
    "Gate coefficients, flows, openings and ratings",
    {
        "cd": "hydrorate.gates.cd:CD",
        "discharge": "hydrorate.gates.discharge:DISCHARGE",
        "opening": "hydrorate.gates.opening:OPENING",
        "record": "hydrorate.gates.record.job:RECORD_JOB",
        "compare": "hydrorate.gates.compare:COMPARE",
        "rating": "hydrorate.gates.rating.job:RATING",
    },
)
