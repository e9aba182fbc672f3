"""Work on every row of a file, in order. A journal lets the same command go on after an interruption."""

import hashlib
import json
import os
import sys
import time
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import closing, contextmanager
from dataclasses import dataclass, field
from itertools import chain, islice
from pathlib import Path
from typing import TYPE_CHECKING, Any, BinaryIO

from filelock import FileLock, Timeout
from tqdm import tqdm

from explainers.control import Control
from explainers.datasets import Row
from explainers.errors import AskwhyError
from explainers.results import ChangeRequest

if TYPE_CHECKING:
    from explainers.explainer import Explainer

Line = dict[str, Any]
Work = Callable[[Sequence[Row]], list[Line]]
_DAYS_KEPT = 7


@dataclass
class Batch:
    explainer: "Explainer"
    rows: Iterable[Row]
    request: ChangeRequest
    journals: Path
    name: str  # of all that the results depend on, apart from the rows
    at_once: int = 1
    control: Control = field(default_factory=Control)

    def request_for(self, row: Row) -> ChangeRequest:
        return self.request.model_copy(update={"foil": row.foil or self.request.foil})

    def each(self, work: Callable[[Row], Line]) -> Iterator[tuple[Row, Line]]:
        return self.in_groups(lambda rows: [work(row) for row in rows], 1)

    def in_groups(self, work: Work, size: int) -> Iterator[tuple[Row, Line]]:
        """Each row with its result and `seconds`, or with `error`."""
        rows = iter(tqdm(self.rows, unit=" rows", mininterval=0.2 if sys.stderr.isatty() else 10))
        with _journal(self.journals, self.name) as journal:
            for row in rows:
                if (line := _recalled(journal, self._key(row))) is None:
                    rows = chain([row], rows)
                    break
                yield row, line
            with closing(self._computed(work, rows, size)) as computed:
                for row, line in computed:
                    if journal:
                        journal.write(json.dumps([self._key(row), line]).encode() + b"\n")
                        journal.flush()
                    yield row, line

    def _key(self, row: Row) -> str:
        photo = Path(
            str((row.input or {}).get(self.explainer.task.field_of_kind("image") or "")).partition("#hide=")[0]
        )
        return _digest((row, os.path.isfile(photo) and photo.stat().st_mtime_ns))  # noqa: PTH113

    def _computed(self, work: Work, rows: Iterator[Row], size: int) -> Generator[tuple[Row, Line], None, None]:
        running: deque[Future[list[tuple[Row, Line]]]] = deque()
        pool = ThreadPoolExecutor(self.at_once)
        try:
            while group := list(islice(rows, size)):
                running.append(pool.submit(_attempt, work, group))
                if len(running) > 2 * self.at_once:
                    yield from running.popleft().result()
            while running:
                yield from running.popleft().result()
        except BaseException:
            self.control.stop.set()
            raise
        finally:
            pool.shutdown(wait=False, cancel_futures=True)


def _attempt(work: Work, rows: list[Row]) -> list[tuple[Row, Line]]:
    readable, started = [row for row in rows if row.input is not None], time.perf_counter()
    try:
        results = iter(work(readable) if readable else [])
    except AskwhyError as error:
        if rows[1:]:  # one bad row must not take its group with it
            return [pair for row in rows for pair in _attempt(work, [row])]
        return [(rows[0], {"input": rows[0].input, "error": f"Line {rows[0].line}: {error}"})]
    seconds = round((time.perf_counter() - started) / max(len(readable), 1), 4)
    return [(row, {"error": row.error} if row.input is None else {"seconds": seconds} | next(results)) for row in rows]


def _digest(value: object) -> str:
    return hashlib.sha256(repr(value).encode(errors="replace")).hexdigest()[:24]


@contextmanager
def _journal(folder: Path, name: str) -> Iterator[BinaryIO | None]:
    """None while the same command is running elsewhere. It holds people's text, so it goes when the work is done."""
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    for old in folder.iterdir():
        if old.exists() and old.stat().st_mtime < time.time() - _DAYS_KEPT * 86_400:
            old.unlink(missing_ok=True)
    path = folder / _digest(name)
    try:
        lock = FileLock(path.with_suffix(".lock")).acquire(timeout=0)
    except Timeout:
        yield None
        return
    with lock, path.open("a+b") as journal:
        journal.seek(0)
        yield journal
        path.unlink(missing_ok=True)


def _recalled(journal: BinaryIO | None, key: str) -> Line | None:
    """The journal's next result, if it is whole and has this key. From the first that is not, it is forgotten."""
    if journal is None:
        return None
    position, text = journal.tell(), journal.readline()
    if text.endswith(b"\n") and (entry := json.loads(text))[0] == key:
        return entry[1]
    journal.truncate(position)
    return None
