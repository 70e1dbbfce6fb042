"""All that the doors offer."""

from hydrorate.engine.declaration import Calculation
from hydrorate.engine.jobs import Declared
from hydrorate.gates import GATES
from hydrorate.inlets import INLETS

DOMAINS = {it.name: it for it in (GATES, INLETS)}


def all_declared() -> list[Declared]:
    return [domain[name] for domain in DOMAINS.values() for name in domain.declared]


def declared_at(path: str) -> Declared | None:
    structure, _, name = path.removeprefix("/").partition("/")
    domain = DOMAINS.get(structure)
    return domain[name] if domain and name in domain.declared else None


def calculations() -> dict[str, Calculation]:
    """By path, with those on the rows of jobs."""
    return {it.path: it for domain in DOMAINS.values() for it in domain.calculations()}
