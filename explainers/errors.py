"""Errors whose message is one sentence that can be shown to a person as it is."""

from collections.abc import Iterable
from itertools import islice


class AskwhyError(Exception):
    """Base of every error that askwhy raises on purpose."""


class BadInput(AskwhyError):
    """The input, file, name or setting cannot be used."""


class TooLarge(BadInput):
    """A stated limit was passed."""


class Unsupported(AskwhyError):
    """This task or model cannot answer the question."""


class NotAllowed(AskwhyError):
    """The task does not offer the question."""


class Cancelled(AskwhyError):
    """The person stopped the work."""


def unknown(kind: str, name: str, choices: Iterable[str]) -> BadInput:
    shown = list(islice(choices, 13))
    listed = ", ".join(shown[:12]) + (", …" if len(shown) > 12 else "")
    return BadInput(f"There is no {kind} “{name[:80]}”; choose from {listed}.")
