"""Street inlets."""

from hydrorate.engine.declaration import Domain

INLETS = Domain(
    "curb-inlet",
    "Inlet lengths, capture, spacing, streets and SWMM models",
    {
        "length": "hydrorate.inlets.length:LENGTH",
        "capacity": "hydrorate.inlets.capacity:CAPACITY",
        "gutter": "hydrorate.inlets.gutter:GUTTER",
        "capture": "hydrorate.inlets.capture:CAPTURE",
        "sag": "hydrorate.inlets.sag:SAG",
        "spacing": "hydrorate.inlets.spacing:SPACING",
        "route": "hydrorate.inlets.street_job:ROUTE_JOB",
        "compare": "hydrorate.inlets.compare:COMPARE",
        "swmm": "hydrorate.inlets.swmm.job:SWMM",
        "layout": "hydrorate.inlets.layout_job:LAYOUT",
    },
)
