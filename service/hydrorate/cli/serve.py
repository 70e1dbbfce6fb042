"""The command `serve`."""

import argparse
import math
import os
import tempfile
from contextlib import ExitStack

from hydrorate.cli import flags
from hydrorate.models.registry import default_shelf
from hydrorate.models.user_folder import require_folder

_FLAGS = {
    "host": (str, "Address to listen on (default: 127.0.0.1)"),
    "port": (int, "Port to listen on (default: 8000)"),
    "workers": (int, "Server processes (default: 1)"),
}
# Longer than nginx keeps an idle connection, so that it never reuses one that we are closing.
_KEEP_ALIVE_SECONDS = 75


def add_command(commands: flags.Commands) -> None:
    more = "Other settings come from HYDRORATE_* variables."
    parser = flags.add_parser(commands, "serve", "Run the service", more)
    for name, (kind, words) in _FLAGS.items():
        flags.add_flag(parser, name, words, type=kind)
    parser.set_defaults(run=_serve)


def _serve(arguments: argparse.Namespace) -> int:
    import uvicorn

    from hydrorate.settings import read_settings

    settings = read_settings(**flags.given(arguments, _FLAGS))
    # A bad bundled artifact or setting stops start-up here, in one line, before any worker starts.
    if folder := default_shelf().user_folder:
        require_folder(folder)
    with ExitStack() as cleanup:
        if settings.workers > 1:
            shared = cleanup.enter_context(tempfile.TemporaryDirectory(prefix="hydrorate-metrics-"))
            os.environ["PROMETHEUS_MULTIPROC_DIR"] = shared
        uvicorn.run(
            "hydrorate.api.app:create_app",
            factory=True,
            host=settings.host,
            port=settings.port,
            workers=settings.workers,
            http="hydrorate.api.protocol:WholeAnswerProtocol",
            ws="none",
            access_log=settings.access_log,
            proxy_headers=settings.access_log,
            server_header=False,
            timeout_keep_alive=_KEEP_ALIVE_SECONDS,
            timeout_graceful_shutdown=math.ceil(settings.transfer_seconds),
        )
    return 0
