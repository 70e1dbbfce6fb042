"""`hydrorate-train`. What needs the `train` extra is imported only once a command runs."""

import argparse
import sys
from collections.abc import Sequence
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING, NoReturn, get_args

from hydrorate.cli.files import staged
from hydrorate.cli.flags import add_declared, given
from hydrorate.engine.options import ENCODING
from hydrorate.engine.units import Units
from hydrorate.errors import HydrorateError, Refused
from hydrorate.gates import glossary as g
from hydrorate.gates.discharge import DISCHARGE
from hydrorate.models.manifest import Structure
from hydrorate.tables.times.names import DATE_ORDER
from hydrorate_training.fitting.choices import FEWEST_CASES, Choice, Kernel, RuleOutput

if TYPE_CHECKING:
    from hydrorate_training.fitting.sample import Dataset

_TRAIN_EXTRA = ("jinja2", "matplotlib", "onnx", "scipy", "sklearn")
_CONSTANTS = (
    g.WIDTH,
    g.RADIUS,
    g.TRUNNION_HEIGHT,
    g.GATES,
    g.CANAL_WIDTH,
    g.SILL_ELEVATION,
    g.UPSTREAM_DEPTH,
)
_LEARNER_OF_SETTING = {"kernel": "gp", "memberships": "anfis", "rule_output": "anfis"}


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise Refused(f"{message}; see `{self.prog} --help`")


def main(argv: Sequence[str] | None = None) -> int:
    try:
        if not all(map(find_spec, _TRAIN_EXTRA)):
            raise HydrorateError("training needs an extra: in a clone, pip install '.[train]'")
        arguments = _parser().parse_args(argv)
        print(arguments.run(arguments))
    except HydrorateError as error:
        return _complain(str(error))
    except OSError as error:
        where = f"{error.filename}: " if error.filename else ""
        return _complain(f"{where}{error.strerror or error}")
    except KeyboardInterrupt:
        return 130
    return 0


def _complain(message: str) -> int:
    print("hydrorate-train:", *message.splitlines(), file=sys.stderr)
    return 2


def _parser() -> argparse.ArgumentParser:
    parser = _Parser(prog="hydrorate-train", description="Train and compare hydrorate's models.")
    commands = parser.add_subparsers(required=True, metavar="COMMAND")

    build = commands.add_parser("build", help="Rebuild the bundled models")
    build.set_defaults(run=_build)
    build.add_argument(
        "--out", type=Path, default="artifacts", metavar="DIR", help="default: %(default)s"
    )

    fit = commands.add_parser("fit", help="Fit a model to your own measurements")
    fit.set_defaults(run=_fit)
    fit.add_argument("structure", choices=get_args(Structure))
    fit.add_argument("file", metavar="FILE", help="A table in any batch format")
    fit.add_argument("--learner", required=True, choices=FEWEST_CASES)
    fit.add_argument("--name", required=True, metavar="ID", help="Served as model=ID")
    fit.add_argument(
        "--out", required=True, type=Path, metavar="DIR", help="The folder for HYDRORATE_ARTIFACTS"
    )
    fit.add_argument("--overwrite", action="store_true", help="Replace a model of this name")
    fit.add_argument("--kernel", choices=get_args(Kernel), help="For gp")
    fit.add_argument(
        "--memberships", type=int, choices=(2, 3, 4), help="For anfis: triangles on each input"
    )
    fit.add_argument("--rule-output", choices=get_args(RuleOutput), help="For anfis")
    _add_reading_flags(fit)

    report = commands.add_parser("report", help="Compare the models on one HTML page")
    report.set_defaults(run=_report)
    report.add_argument(
        "file", nargs="?", metavar="FILE", help="Gate measurements; without it, the curb runs"
    )
    report.add_argument(
        "-o", "--out", type=Path, default="report.html", metavar="PAGE", help="default: %(default)s"
    )
    _add_reading_flags(report)
    return parser


def _add_reading_flags(command: argparse.ArgumentParser) -> None:
    flags = command.add_argument_group("reading FILE")
    flags.add_argument("--units", choices=get_args(Units), help="For headers that name no unit")
    flags.add_argument("--columns", metavar="NAME:COLUMN,...", help="Such as discharge:Q_gauged")
    flags.add_argument("--ignore", metavar="COLUMN,...", help="Columns to set aside")
    flags.add_argument("--header-row", type=int, metavar="N", help="The header's row, from 1")
    flags.add_argument("--sheet", help="The worksheet or layer")
    flags.add_argument("--encoding", help=ENCODING.description)
    flags.add_argument("--date-order", choices=DATE_ORDER.values, help=DATE_ORDER.description)
    flags.add_argument(
        "--regime", choices=["free"], help="Gates: a missing tailwater is a free outfall"
    )
    flags.add_argument(
        "--computed", action="store_true", help="The rows are computed or simulated, not measured"
    )
    gate = command.add_argument_group(
        "gates: one value for every row", argument_default=argparse.SUPPRESS
    )
    add_declared(gate, DISCHARGE, _CONSTANTS)


def _build(arguments: argparse.Namespace) -> str:
    from hydrorate_training.bundled import build

    build(arguments.out)
    return f"Wrote the bundled models to {arguments.out}."


def _fit(arguments: argparse.Namespace) -> str:
    from hydrorate_training.fitting.fit import check_name, fit
    from hydrorate_training.fitting.summary import summary

    settings = {name: getattr(arguments, name) for name in _LEARNER_OF_SETTING}
    for name, learner in _LEARNER_OF_SETTING.items():
        if settings[name] and arguments.learner != learner:
            raise Refused(f"--{name.replace('_', '-')} is only for --learner {learner}")
    if arguments.structure == "curb-inlet" and arguments.learner == "calibrate":
        raise Refused("calibrate is only for gates; for curb inlets, use --learner gp")
    if arguments.structure == "curb-inlet" and arguments.regime:
        raise Refused("--regime is only for gates")
    check_name(arguments.name)
    dataset = _read(arguments.structure, arguments, dated=arguments.learner == "calibrate")
    result = fit(dataset, Choice(arguments.learner, **settings), arguments.name)
    result.artifact.write(arguments.out, overwrite=arguments.overwrite)
    return summary(result, arguments.out)


def _report(arguments: argparse.Namespace) -> str:
    from hydrorate_training.report.curb import curb_page
    from hydrorate_training.report.gate import gate_page

    with staged(arguments.out, *map(Path, filter(None, [arguments.file]))) as path:
        page = (
            gate_page(_read("radial-gate", arguments, dated=True))
            if arguments.file
            else curb_page()
        )
        path.write_text(page.html(), encoding="utf-8")
    return f"Wrote {arguments.out}."


def _read(structure: Structure, arguments: argparse.Namespace, *, dated: bool = False) -> "Dataset":
    from hydrorate_training.fitting.curb_rows import read_curb
    from hydrorate_training.fitting.gate_rows import read_gate
    from hydrorate_training.fitting.source import Source

    source = Source(
        Path(arguments.file),
        arguments.units,
        arguments.columns,
        arguments.sheet,
        free_flow=arguments.regime == "free",
        computed=arguments.computed,
        constants=given(arguments, (it.name for it in _CONSTANTS)),
        dated=dated,
        ignore=arguments.ignore,
        header_row=arguments.header_row,
        date_order=arguments.date_order,
        encoding=arguments.encoding,
    )
    if source.constants and structure != "radial-gate":
        raise Refused(f"--{next(iter(source.constants)).replace('_', '-')} is only for gates")
    return read_gate(source) if structure == "radial-gate" else read_curb(source)
