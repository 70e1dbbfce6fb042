"""The kinds of inlet. Each module here has a `KIND`, and is found without being listed."""

from importlib import import_module
from pkgutil import iter_modules

from hydrorate.engine.quantities import Choice
from hydrorate.inlets.kind import Kind

_DEFAULT = "curb"

KINDS: tuple[Kind, ...] = tuple(
    sorted(
        (import_module(f"{__name__}.{module.name}").KIND for module in iter_modules(__path__)),
        key=lambda kind: (kind.name != _DEFAULT, kind.name),
    )
)

INLET_TYPE = Choice(
    "inlet_type",
    "The kind of inlet",
    tuple(kind.name for kind in KINDS),
    {kind.name: kind.aliases for kind in KINDS},
    nouns=("inlet", "drain"),
    symbols=("type of inlet", "inlet kind", "structure type", "struct type", "struc type"),
    suggested_by="typ|kind|^structure$|(inlet|structure) (class|style|category)",
    default=_DEFAULT,
)
