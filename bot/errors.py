"""Refusals that only a running service can give. Each message is one sentence for a person."""

from pydantic import ValidationError

from explainers.errors import AskwhyError, BadInput


class NotFound(BadInput):
    """No such conversation or turn."""


class Conflict(BadInput):
    """A key was sent again with another message."""


class Busy(AskwhyError):
    """Too much is waiting; the same request can succeed later."""


class Unavailable(AskwhyError):
    """The database or Rasa cannot be used just now."""


def first_fault(error: ValidationError) -> str:
    """Pydantic's report as a phrase, without the value that was refused."""
    fault = error.errors(include_input=False)[0]
    where = ".".join(str(part)[:40] for part in fault["loc"][:2])
    what = fault["msg"].removeprefix("Value error, ")
    return f"{where}: {what}" if where else what
