"""Flags derived from the declarations."""

import argparse
from collections.abc import Iterable
from typing import Any, TypeAlias

from hydrorate.engine.declaration import Declaration, NamedTable
from hydrorate.engine.descriptions import describe_parameter
from hydrorate.engine.quantities import Choice, Input, Option, Switch
from hydrorate.engine.values import read_value

Commands: TypeAlias = "argparse._SubParsersAction[Any]"


def add_parser(commands: Commands, name: str, summary: str, more: str = "") -> Any:
    """A command whose flags appear in its arguments only when given."""
    return commands.add_parser(
        name, help=summary, description=f"{summary}. {more}", argument_default=argparse.SUPPRESS
    )


def add_flag(parser: Any, name: str, words: str, **shape: Any) -> None:
    """--cross-slope, and unlisted, the API's spelling --cross_slope."""
    dashed = name.replace("_", "-")
    parser.add_argument(f"--{dashed}", dest=name, help=words.replace("%", "%%"), **shape)
    if dashed != name:
        parser.add_argument(f"--{name}", dest=name, help=argparse.SUPPRESS, **shape)


def add_declared(parser: Any, declared: Declaration, items: Iterable[Input | Option]) -> None:
    for item in items:
        words = describe_parameter(declared, item).replace("`/models`", "`hydrorate models`")
        add_flag(parser, item.name, words, **_shape_of(item))


def _shape_of(item: Input | Option) -> dict[str, Any]:
    def read(text: str) -> Any:
        try:
            return read_value(item, text)
        except ValueError as error:
            raise argparse.ArgumentTypeError(f"{text!r} {error}") from None

    match item:
        case Switch(default=False):
            return {"action": "store_true"}
        case Switch():
            shown = "{true,false}"
        case Choice():
            shown = "{" + ",".join(item.values) + "}"
        case _:
            shown = "FILE" if isinstance(item, NamedTable) else item.kind.upper()
    return {"type": read, "metavar": shown}


def given(arguments: argparse.Namespace, names: Iterable[str]) -> dict[str, Any]:
    return {name: getattr(arguments, name) for name in names if name in arguments}
