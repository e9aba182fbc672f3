"""One module per command. Its docstring is the help; it has `add_arguments(parser)` and `run(args) -> exit code`.

Every module is imported for `askwhy --help`, so each imports what is slow inside `run`.
"""

import sys
from argparse import ArgumentParser, ArgumentTypeError
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime
from pathlib import Path
from typing import TextIO

from explainers.errors import BadInput
from explainers.files import replacing


def add_model_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--task", help="a built-in task or a YAML task file (default: sentiment)")
    parser.add_argument("--model", help="a Hugging Face name or a folder, in place of the task's own model")
    parser.add_argument("--device", help="cpu, cuda, cuda:1 or mps (default: the best there is)")


def add_selection_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--since", type=_moment, metavar="DATE", help="begun on or after it, such as 2027-01-31")
    parser.add_argument("--until", type=_moment, metavar="DATE", help="begun before it")
    parser.add_argument("--channel", choices=["web", "slack", "terminal"])


def _moment(text: str) -> datetime:
    try:
        return datetime.fromisoformat(text).astimezone()
    except (ValueError, OverflowError):
        raise ArgumentTypeError(f"“{text}” is not a date such as 2027-01-31 or 2027-01-31T09:00") from None


@contextmanager
def output(path: Path | None) -> Iterator[TextIO]:
    """Standard output, or a file that replaces the old one only once it is whole, and that only its owner can read."""
    if path is None or (path.exists() and not path.is_file()):
        with open(path or sys.stdout.fileno(), "w", encoding="utf-8", newline="", closefd=bool(path)) as stream:
            yield stream
        return
    path = path.resolve()
    if not path.parent.is_dir():
        raise BadInput(f"There is no folder {path.parent}.")
    with replacing(path) as draft, draft.open("w", encoding="utf-8", newline="") as file:
        yield file
