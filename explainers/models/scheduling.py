"""Whose pass runs next, when several people's questions want one device.

A question that has had little of the device goes ahead of one that has had much, so a prediction overtakes a search.
On a CPU a question that is alone gets every core; several get a share each, which wastes less than taking turns.
"""

import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass

_QUICK = 0.02  # seconds of the device; a question that has had less need not wait for a search's batch to end
_MOST_DEFERENCE = 2  # seconds, so that no search starves


@dataclass(eq=False)
class _Job:
    seconds: float = 0
    in_lane: bool = False


_current: ContextVar[_Job | None] = ContextVar("job", default=None)
_jobs: set[_Job] = set()


class _Lanes:
    def __init__(self, count: int) -> None:
        self.count = self._free = count
        self._waiting: dict[_Job, tuple[float, threading.Event]] = {}
        self._lock = threading.Lock()

    def enter(self, job: _Job) -> None:
        admitted = threading.Event()
        with self._lock:
            self._waiting[job] = time.monotonic() + min(job.seconds, _MOST_DEFERENCE), admitted
            self._admit()
        admitted.wait()

    def leave(self) -> None:
        with self._lock:
            self._free += 1
            self._admit()

    def _admit(self) -> None:
        for job in sorted(self._waiting, key=lambda job: self._waiting[job][0]):
            if self._free + (job.seconds < _QUICK) > 0:
                self._free -= 1
                self._waiting.pop(job)[1].set()


_devices: dict[str, _Lanes] = {}


@contextmanager
def job() -> Iterator[None]:
    """The work for one question. Work outside any job is not scheduled."""
    this = _Job()
    token = _current.set(this)
    _jobs.add(this)
    try:
        yield
    finally:
        _jobs.discard(this)
        _current.reset(token)


@contextmanager
def lane(device: str) -> Iterator[None]:
    this = _current.get()
    if this is None or this.in_lane:
        yield
        return
    import torch  # not at the top: a server whose models are elsewhere never needs it

    lanes = _devices.setdefault(device, _Lanes(torch.get_num_threads() if device == "cpu" else 2))
    lanes.enter(this)
    started, this.in_lane = time.perf_counter(), True
    try:
        if device == "cpu" and torch.get_num_threads() != (share := max(lanes.count // len(_jobs), 1)):
            torch.set_num_threads(share)  # for this thread
        yield
    finally:
        this.seconds += time.perf_counter() - started
        this.in_lane = False
        lanes.leave()
