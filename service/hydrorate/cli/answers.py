"""The commands that answer: one for each declaration, and `run` for a project."""

import argparse
import json
import sys
from contextlib import nullcontext
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from hydrorate.cli import files, flags
from hydrorate.cli.remarks import complain
from hydrorate.engine.answer import bare_value
from hydrorate.engine.declaration import Calculation
from hydrorate.engine.descriptions import describe_needs
from hydrorate.engine.jobs import Declared, Job
from hydrorate.engine.options import Options
from hydrorate.errors import HydrorateError, Refused
from hydrorate.models.model import Model
from hydrorate.models.registry import default_registry
from hydrorate.running.answering import answer
from hydrorate.running.options import FORMAT, added_options, formats_of, options_of, suffixes_of
from hydrorate.running.outcomes import one_case
from hydrorate.running.request import File, Request
from hydrorate.tables.request import FORMATS


def add_command(commands: flags.Commands, declared: Declared) -> None:
    table = declared.table
    how = [declared.details, describe_needs(declared)]
    how += ["With a FILE, an input given as a flag applies to every row."] * bool(declared.rows)
    parser = flags.add_parser(commands, declared.name, declared.summary, " ".join(how))
    if table:
        words = f"{table.description}; - for standard input"
        needed = {"nargs": "?"} if declared.calculation else {}
        parser.add_argument("file", default=None, metavar="FILE", help=words, **needed)
    _add_outputs(parser)
    flags.add_declared(parser, declared, declared.options)
    if isinstance(declared, Calculation):
        one = "Print this one result of a single case"
        flags.add_flag(parser, "value", one, choices=declared.result_names)
    flags.add_declared(parser.add_argument_group("inputs"), declared, declared.constants.values())
    told = [it for it in declared.parameters if it not in declared.options]
    flags.add_declared(
        parser.add_argument_group("tables"), declared, [*added_options(declared), *told]
    )
    parser.set_defaults(run=partial(_run, declared))


def add_run(commands: flags.Commands) -> None:
    parser = flags.add_parser(commands, "run", "Answer a project, which is a whole request as JSON")
    parser.add_argument("file", metavar="FILE", help="The project; - for standard input")
    _add_outputs(parser)
    flags.add_flag(parser, FORMAT, "Default: by the output's name, else as the project says")
    parser.set_defaults(run=_run_project)


def _add_outputs(parser: Any) -> None:
    parser.add_argument("-o", "--output", type=Path, default=None, help="Default: standard output")
    words = "Also write this command as a project, for `hydrorate run`"
    parser.add_argument("--save", type=Path, default=None, metavar="FILE", help=words)


def _run(declared: Declared, arguments: argparse.Namespace) -> int:
    given = flags.given(arguments, [*declared.inputs, *(it.name for it in options_of(declared))])
    file = vars(arguments).get("file")
    if declared.calculation and file is None:
        lacking = declared.lacking(given, Options.among(given, declared.option_names))
        if lacking and (sys.stdin.isatty() or not sys.stdin.buffer.peek(1)):  # type: ignore[union-attr]
            needs = "; ".join(map(str, lacking))
            raise HydrorateError(f"give a FILE, or these inputs as flags: {needs}")
        file = "-" if lacking else None
    with nullcontext() if file is None else files.readable(file) as source:
        # A pipe's copy is gone with this run, so a project holds its text.
        is_copy = source and arguments.save and source != Path(file or "")
        main: File | None = source.read_bytes() if source and is_copy else source
        return _answer(Request(declared, given, main).with_local_files(), arguments)


def _run_project(arguments: argparse.Namespace) -> int:
    from hydrorate.project import open_project

    with files.readable(arguments.file) as source:
        content = source.read_bytes()
    request = open_project(
        content, default_registry(), Path(arguments.file).parent, **flags.given(arguments, [FORMAT])
    )
    if arguments.output and arguments.output.exists() and source.exists():
        files.check_is_no_input(arguments.output, [source])
    if FORMAT not in arguments and not _suits(request.given.get(FORMAT), arguments.output):
        request = replace(request, given={k: it for k, it in request.given.items() if k != FORMAT})
    return _answer(request, arguments)


def _suits(format: str | None, output: Path | None) -> bool:
    return not (format and output and output.suffix) or output.suffix.lower() in suffixes_of(format)


def _answer(request: Request, arguments: argparse.Namespace) -> int:
    inputs = [it for it in (request.main, *request.files.values()) if isinstance(it, Path)]
    write = _one_case if request.is_one_case else _table
    try:
        if not (save := arguments.save):
            return write(request, arguments, inputs)[0]
        from hydrorate.project import project_of, saved, title_of, to_replace

        if arguments.output and save.resolve() == arguments.output.resolve():
            raise HydrorateError("--save and --output name one file; give the project its own")
        # Through a link, as /dev/stdout is, a project may be opened from another folder.
        folder = None if save.is_symlink() else save.parent
        with files.staged(save, *inputs) as target:
            if (old := to_replace(save)) and not request.title:
                request = replace(request, title=title_of(old))
            project = project_of(request, folder)  # What cannot be saved is refused unanswered.
            code, models = write(request, arguments, inputs)
            target.write_bytes(saved(project, models, old))
        return code
    except _CaseRefused as refusal:
        return complain(str(refusal), 1)


class _CaseRefused(Refused):
    """Ends as a table with a refused row does, with the exit code 1."""


def _one_case(
    request: Request, arguments: argparse.Namespace, inputs: list[Path]
) -> tuple[int, list[Model]]:
    if files.format_for(arguments.output) not in (None, "json"):
        raise HydrorateError("a single case is written as JSON; name a .json file, or give a FILE")
    found = one_case(request, default_registry())
    if found.verdicts.refused[0]:
        raise _CaseRefused(str(found.verdicts.refusal(0)))
    record = found.record()
    text = json.dumps(record, indent=2)
    if "value" in arguments:
        text = bare_value(record, arguments.value)
        if record["message"]:
            print(f"{record['status']}: {record['message']}", file=sys.stderr)
    with files.staged(arguments.output, *inputs) as path:
        path.write_text(f"{text}\n", encoding="utf-8")
    return 0, found.models_used()


def _table(
    request: Request, arguments: argparse.Namespace, inputs: list[Path]
) -> tuple[int, list[Model]]:
    from tqdm import tqdm

    if "value" in arguments:
        raise HydrorateError("--value is for a single case, not a table")
    declared, output = request.declared, arguments.output
    if FORMAT not in request.given and (format := _format_for(declared, output)):
        request = replace(request, given={**request.given, FORMAT: format}, by_suffix=True)
    seconds_between = 0.2 if sys.stderr.isatty() else 5.0
    with (
        files.staged(output, *inputs) as target,
        tqdm(
            unit=" rows",
            unit_scale=True,
            delay=2,
            mininterval=seconds_between,
            leave=False,
            disable=isinstance(declared, Job),
        ) as bar,
    ):
        summary = answer(request, target, default_registry(), bar.update)
    account = summary.account.lines() if summary.account else ()
    for line in (*account, *summary.lines, *summary.failures.lines()):
        print(line, file=sys.stderr)
    if summary.things:
        tally = ", ".join(f"{count:,} {kind}" for kind, count in summary.counts.items())
        print(f"{summary.things}: {tally}", file=sys.stderr)
    if summary.first_error:
        complain(f"first error: {summary.first_error}", 1)
    return int(bool(declared.rows and summary.counts.get("error"))), list(summary.models)


def _format_for(declared: Declared, output: Path | None) -> str | None:
    formats = formats_of(declared)
    if output and (suffix := output.suffix.lower().removeprefix(".")) in formats:
        return suffix
    usual = declared.file_format if not declared.rows else None
    if usual and usual not in FORMATS:
        return usual
    chosen = files.format_for(output) or usual
    if chosen and chosen not in formats:
        raise HydrorateError(f"{declared.name} is written as {' or '.join(formats)}, not {chosen}")
    return chosen
