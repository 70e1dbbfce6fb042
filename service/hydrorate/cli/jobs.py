"""A job's command."""

import argparse
import sys
from collections.abc import Mapping
from contextlib import nullcontext
from functools import partial
from pathlib import Path
from typing import Any

from hydrorate.cli import files, flags
from hydrorate.cli.remarks import summarise
from hydrorate.engine.descriptions import describe_needs
from hydrorate.engine.jobs import Job
from hydrorate.errors import HydrorateError
from hydrorate.jobs.running import options_of, task_of, with_documents, write_outcome
from hydrorate.models.registry import default_registry
from hydrorate.tables.request import FORMATS


def add_command(commands: flags.Commands, job: Job) -> None:
    more = f"{job.details} {describe_needs(job)}"
    parser = flags.add_parser(commands, job.name, job.summary, more)
    if job.upload or job.rows:
        words = f"{job.upload.description if job.upload else 'A table'}; - for standard input"
        parser.add_argument("file", metavar="FILE", help=words)
    flags.add_output(parser)
    if len(job.formats) > 1:
        default = "the table's own" if job.rows else job.file_format
        words = f"Default: by the output's name, else {default}"
        flags.add_flag(parser, "format", words, choices=job.formats)
    flags.add_declared(parser, job, [it for it in options_of(job) if it.name != "format"])
    flags.add_declared(parser.add_argument_group("inputs"), job, job.constants.values())
    parser.set_defaults(run=partial(_run, job))


def _run(job: Job, arguments: argparse.Namespace) -> int:
    given = flags.given(arguments, [*job.inputs, *(option.name for option in options_of(job))])
    return run_job(job, with_documents(job, given), vars(arguments).get("file"), arguments.output)


def run_job(job: Job, given: Mapping[str, Any], file: str | None, output: Path | None) -> int:
    given = {**given, "format": given.get("format") or _format_for(job, output)}
    with (
        nullcontext() if file is None else files.readable(file) as source,
        files.staged(output, source) as target,
    ):
        task = task_of(job, given, default_registry(), source)
        outcome = job.run(task)
        write_outcome(outcome, task.format, target)
    account = task.table.account.lines() if task.table else ()
    for line in (*account, *outcome.lines, *outcome.failures.lines()):
        print(line, file=sys.stderr)
    if job.tally:
        summarise(outcome.counts, job.tally.things)
    return int(bool(job.rows and outcome.counts.get("error")))


def _format_for(job: Job, output: Path | None) -> str | None:
    if (suffix := files.suffix_of(output)) in job.formats:
        return suffix
    if job.file_format not in FORMATS:
        return job.file_format
    chosen = files.format_for(output, None) or (None if job.rows else job.file_format)
    if chosen and chosen not in job.formats:
        raise HydrorateError(f"{job.name} is written as {' or '.join(job.formats)}, not {chosen}")
    return chosen
