"""The failures that callers are meant to handle. None of them knows about HTTP."""


class HydrorateError(Exception):
    """A failure whose message is written for the user."""


class ArtifactError(HydrorateError):
    """A model's files are missing, corrupt or not the ones that were exported."""


class Refused(HydrorateError, ValueError):
    """A case, an option or a table that cannot be answered. `field` names the input at fault."""

    def __init__(self, message: str, field: str | None = None) -> None:
        super().__init__(message)
        self.field = field


class Unreadable(HydrorateError, ValueError):
    """A file that is not a table in any format that we read."""


class TooLarge(HydrorateError):
    """Input past a stated limit of size."""
