"""The commands, and which of them the arguments name."""

import argparse
from collections.abc import Iterable, Sequence
from typing import Any, NoReturn

from hydrorate.catalog import DOMAINS, all_declared, declared_at
from hydrorate.cli import answers, serve
from hydrorate.engine.jobs import Declared
from hydrorate.models.registry import default_registry

_EXIT_CODES = "Exit code: 0 if every case was answered, 1 if any was refused, 2 for other failures."


class _Parser(argparse.ArgumentParser):
    def __init__(self, **details: Any) -> None:
        super().__init__(allow_abbrev=False, **details)

    def error(self, message: str) -> NoReturn:
        self.exit(2, f"hydrorate: {message}; see `{self.prog} --help`\n")


class _Version(argparse.Action):
    """argparse's own needs the version beforehand, and finding it slows every start."""

    def __call__(self, parser: argparse.ArgumentParser, *_: object, **__: object) -> NoReturn:
        from importlib.metadata import version

        print(version("hydrorate"))
        parser.exit()


def parse(argv: Sequence[str]) -> argparse.Namespace:
    """The arguments, with the command as their `run`. Only a command that they name is built."""
    named = declared_at("/" + "/".join(argv[:2]))
    unnamed = all_declared if argv[:1] and argv[0] in DOMAINS else list
    return _parser([named] if named else unnamed()).parse_args(argv)


def _parser(declarations: Iterable[Declared]) -> argparse.ArgumentParser:
    parser = _Parser(
        prog="hydrorate",
        description="Radial gate discharge and curb inlet design.",
        epilog=_EXIT_CODES,
    )
    parser.add_argument(
        "--version", action=_Version, nargs=0, help="show program's version number and exit"
    )
    commands = parser.add_subparsers(required=True, metavar="COMMAND")
    serve.add_command(commands)
    commands.add_parser("models", help="List the models").set_defaults(run=_list_models)
    answers.add_run(commands)
    structures = {
        name: commands.add_parser(name, help=domain.summary).add_subparsers(
            required=True, metavar="CALCULATION"
        )
        for name, domain in DOMAINS.items()
    }
    for declared in declarations:
        answers.add_command(structures[declared.structure], declared)
    return parser


def _list_models(arguments: argparse.Namespace) -> int:
    for model in default_registry():
        card = model.manifest
        print(f"{card.structure:12} {card.id:18} {card.trained_on:9} {card.title}")
    return 0
