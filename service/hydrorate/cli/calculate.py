"""A calculation's command: one case from flags, or a table from a file."""

import argparse
import json
import sys
from collections.abc import Mapping
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from hydrorate.cli import files, flags
from hydrorate.cli.jobs import run_job
from hydrorate.cli.remarks import complain, summarise
from hydrorate.engine.answer import bare_value
from hydrorate.engine.declaration import Calculation
from hydrorate.engine.descriptions import describe_needs
from hydrorate.engine.evaluation import evaluate
from hydrorate.engine.options import RESULT_UNITS, Options, table_options
from hydrorate.errors import HydrorateError
from hydrorate.jobs.running import job_for, options_of, with_documents
from hydrorate.models.registry import default_registry
from hydrorate.tables.request import FORMATS, NO_LIMITS, BatchRequest

_TABLE_OPTIONS = [option.name for option in (*table_options(FORMATS), RESULT_UNITS)]


def add_command(commands: flags.Commands, calculation: Calculation) -> None:
    how = "With a FILE, an input given as a flag applies to every row."
    how += f" {calculation.report.details}" if calculation.report else ""
    parser = flags.add_parser(
        commands, calculation.name, calculation.summary, f"{describe_needs(calculation)} {how}"
    )
    parser.add_argument(
        "file", nargs="?", default=None, metavar="FILE", help="A table; - for standard input"
    )
    flags.add_output(parser)
    options = options_of(calculation, tuple(FORMATS))
    flags.add_declared(parser, calculation, [it for it in options if it.name not in _TABLE_OPTIONS])
    if not calculation.whole_table:
        one = "Print this one result of a single case"
        flags.add_flag(parser, "value", one, choices=calculation.result_names)
    inputs = parser.add_argument_group("inputs")
    flags.add_declared(inputs, calculation, calculation.constants.values())
    tables = parser.add_argument_group("tables")
    flags.add_declared(tables, calculation, [it for it in options if it.name in _TABLE_OPTIONS])
    parser.set_defaults(run=partial(_run, calculation))


def _run(calculation: Calculation, arguments: argparse.Namespace) -> int:
    names = [*calculation.inputs, *(option.name for option in options_of(calculation))]
    given = with_documents(calculation, flags.given(arguments, names))
    converted = calculation.converted(given, given.get("units", "si"))
    options = Options.taken_from(dict(converted), calculation.option_names)
    lacking = calculation.lacking(given, options)
    if arguments.file is None and not lacking:
        calculation.check_system_is_clear(given, given.get("units"))
        inputs = {name: converted[name] for name in calculation.inputs if name in given}
        return _one_case(calculation, inputs, options, arguments)
    if arguments.file is None and (sys.stdin.isatty() or not sys.stdin.buffer.peek(1)):  # type: ignore[union-attr]
        needs = "; ".join(map(str, lacking))
        raise HydrorateError(f"give a FILE, or these inputs as flags: {needs}")
    if "value" in arguments:
        raise HydrorateError("--value is for a single case, not a table")
    file, output = arguments.file or "-", arguments.output
    if job := job_for(calculation, {"format": files.suffix_of(output), **given}):
        return run_job(job, given, file, output)
    return _table(calculation, given, file, output)


def _one_case(
    calculation: Calculation,
    inputs: Mapping[str, Any],
    options: Options,
    arguments: argparse.Namespace,
) -> int:
    for name in flags.given(arguments, _TABLE_OPTIONS):
        flag = name.replace("_", "-")
        raise HydrorateError(f"--{flag} is for a table; give a FILE, or - for standard input")
    if files.format_for(arguments.output, None) not in (None, "json"):
        raise HydrorateError("a single case is written as JSON; name a .json file, or give a FILE")
    answer = evaluate(calculation, calculation.columns_of([inputs]), options, default_registry())
    if answer.verdicts.refused[0]:
        return complain(str(answer.verdicts.refusal(0)), 1)
    record = answer.record()
    text = json.dumps(record, indent=2)
    if "value" in arguments:
        text = bare_value(record, arguments.value)
        if record["message"]:
            print(f"{record['status']}: {record['message']}", file=sys.stderr)
    with files.staged(arguments.output) as path:
        path.write_text(f"{text}\n", encoding="utf-8")
    return 0


def _table(
    calculation: Calculation, given: Mapping[str, Any], file: str, output: Path | None
) -> int:
    from tqdm import tqdm

    from hydrorate.tables.batch import answer_file

    format = files.format_for(output, given.get("format"))
    request = BatchRequest.of(calculation, {**given, "format": format}, NO_LIMITS)
    request = replace(request, by_suffix=format is not None and "format" not in given)
    seconds_between = 0.2 if sys.stderr.isatty() else 5.0
    with (
        files.readable(file) as source,
        files.staged(output, source) as target,
        tqdm(
            unit=" rows", unit_scale=True, delay=2, mininterval=seconds_between, leave=False
        ) as bar,
    ):
        summary = answer_file(source, target, request, default_registry(), bar.update)
    for line in (*summary.account.lines(), *summary.failures.lines()):
        print(line, file=sys.stderr)
    summarise(summary.counts, "rows")
    if summary.first_error:
        return complain(f"first error: {summary.first_error}", 1)
    return 0
