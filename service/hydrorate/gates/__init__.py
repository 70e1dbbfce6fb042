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
    symbols={
        "discharge": "Q",
        "cd": "Cd",
        "opening": "W",
        "openings": "W_i",
        "gates": "N",
        "width": "B",
        "upstream_depth": "Y0",
        "upstream_level": "Z",
        "upstream_datum": "Z_0",
        "sill_elevation": "Z_s",
    },
)
