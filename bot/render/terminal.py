"""Colour and progress, where the output is a terminal."""

import os
import shutil
import sys
from typing import Self

from bot.render.text import Paint, coloured, inert


def paint() -> Paint:
    return coloured if sys.stdout.isatty() and not os.environ.get("NO_COLOR") else inert


class StatusLine:
    """One line on standard error that is rewritten in place. A file gets a line for each new activity instead."""

    def __init__(self) -> None:
        self._doing = ""

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.clear()

    def show(self, doing: str, share: float | None = None) -> None:
        if sys.stderr.isatty():
            self.rewrite(f"{doing}… {'' if share is None else f'{share:.0%}'}")
        elif doing != self._doing:
            print(inert("", f"{doing}…"), file=sys.stderr)
        self._doing = doing

    def rewrite(self, text: str) -> None:
        if sys.stderr.isatty():
            line = inert("", " ".join(text.split()))[-(shutil.get_terminal_size().columns - 1) :]
            print(f"\r\x1b[2K{line}", end="", file=sys.stderr, flush=True)

    def clear(self) -> None:
        self.rewrite("")
