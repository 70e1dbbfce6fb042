"""The job `swmm`."""

from importlib.resources import files

import msgspec
from typing_extensions import TypedDict

from hydrorate.engine.declaration import NamedTable, Tally
from hydrorate.engine.evaluation import choose_model
from hydrorate.engine.jobs import Job, Outcome, Task
from hydrorate.engine.options import MODEL
from hydrorate.errors import TooLarge
from hydrorate.inlets import INLETS
from hydrorate.inlets.long_openings import LONG_OPENINGS
from hydrorate.inlets.street import HEC22
from hydrorate.inlets.swmm import reasons
from hydrorate.inlets.swmm.inp import InpFile
from hydrorate.inlets.swmm.patch import patch
from hydrorate.inlets.swmm.report import InletReport, summary
from hydrorate.inlets.swmm.usages import Usage, usages_of

MOST_INLETS = 50_000


class SwmmAnswer(TypedDict):
    model: str
    flow_units: str
    inlets: list[InletReport]
    inp: str


def _run(task: Task) -> Outcome:
    assert task.upload is not None
    source, model = task.upload, choose_model(SWMM, task.options, task.registry)
    assert model
    inp = InpFile(source.read_bytes())
    if len(inp.sections["INLET_USAGE"]) > MOST_INLETS:
        raise TooLarge(f"the file has more than the limit of {MOST_INLETS:,} inlets")
    usages = [_as_covered(usage, model.id) for usage in usages_of(inp)]
    patched = patch(inp, usages, model, task.options[LONG_OPENINGS], task.registry)

    def as_json() -> bytes:
        from hydrorate.tables.encoding import as_text_file

        text = patched.inp.decode(as_text_file(source).codec, errors="replace")
        return msgspec.json.encode(
            SwmmAnswer(
                model=model.id, flow_units=patched.flow_units, inlets=patched.inlets, inp=text
            )
        )

    formats = {"json": as_json, "inp": lambda: patched.inp}
    return Outcome(patched, [model], patched.counts(), formats, list(map(summary, patched.inlets)))


def _as_covered(usage: Usage, model_id: str) -> Usage:
    if usage.inlet and not usage.inlet.is_plain_curb and model_id != HEC22:
        return Usage(usage.line, None, [reasons.needs_hec22(model_id)])
    return usage


SWMM = Job(
    domain=INLETS,
    name="swmm",
    summary="Give the on-grade inlets of an EPA SWMM model our capture curves",
    details="`hec22` covers every kind, and a fitted model undepressed curb openings. The curves "
    "extrapolate to flows that fill the street. The answer has the new file as `inp`, and as "
    "`inlets` a report with how far SWMM's own capture lies from ours; the format `inp` is the "
    "file alone, byte for byte.",
    table=NamedTable(
        "inp",
        "A SWMM `.inp` file",
        example=lambda: files(__package__).joinpath("example.inp").read_text(),
    ),
    options=(MODEL, LONG_OPENINGS),
    default_model="gp",
    formats=("json", "inp"),
    file_format="inp",
    tally=Tally("inlets", ("replaced", "left"), "Inlets"),
    run=_run,
    json_type=lambda: SwmmAnswer,
    python_type="hydrorate.inlets.swmm.patch.Patched",
    example={},
)
