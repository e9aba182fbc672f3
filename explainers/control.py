"""How a caller watches and stops long work, from any thread."""

import threading
from collections.abc import Callable
from dataclasses import dataclass, field

from explainers.errors import Cancelled


@dataclass(frozen=True)
class Control:
    # What is being done, and the share of it that is finished when that is known.
    progress: Callable[[str, float | None], None] = lambda doing, share: None
    # The whole draft of generated prose so far. A rejected draft starts again from "".
    draft: Callable[[str], None] = lambda text: None
    stop: threading.Event = field(default_factory=threading.Event)
    # Nobody is waiting any more. A search ends with its best edit so far; other work is short, and finishes.
    abandoned: threading.Event = field(default_factory=threading.Event)

    def check(self) -> None:
        if self.stop.is_set():
            raise Cancelled("Stopped.")


UNWATCHED = Control()
