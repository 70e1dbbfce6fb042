"""Reaching an endpoint by one look-up, past FastAPI's routing and the layers around a route.

Those cost more than answering a single case does. No answer depends on the shortcut.
"""

from collections.abc import Iterable

from starlette.requests import ClientDisconnect, Request
from starlette.types import ASGIApp, Receive, Scope, Send

from hydrorate.api.paths import route_path, under
from hydrorate.api.problems import answer_problem, note_hang_up
from hydrorate.api.routing import Operation
from hydrorate.errors import HydrorateError


class ShortcutMiddleware:
    def __init__(self, app: ASGIApp, operations: Iterable[Operation], root_path: str) -> None:
        self._root_path = root_path
        self.turn_to(app, operations)

    def turn_to(self, app: ASGIApp, operations: Iterable[Operation]) -> None:
        """A request that has begun ends in the application that it began in."""
        self._app = app
        self._shortcuts = {(each.method, each.path): each.shortcut for each in operations}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        asked = scope["type"] == "http" and (scope["method"], route_path(scope, self._root_path))
        shortcut = self._shortcuts.get(asked) if asked else None
        if shortcut is None:
            await self._app(under(scope, self._root_path), receive, send)
            return
        try:
            await shortcut(scope, receive, send)
        except HydrorateError as error:
            await (await answer_problem(Request(scope), error))(scope, receive, send)
        except ClientDisconnect as error:
            await (await note_hang_up(Request(scope), error))(scope, receive, send)
