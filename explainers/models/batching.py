"""Putting work together: sequences into batches, and calls from different threads into one."""

import threading
from collections.abc import Callable, Hashable, Iterator, Sequence
from concurrent.futures import Future, wait
from typing import Any, Generic, TypeVar

import torch

from explainers.control import Control
from explainers.errors import TooLarge

T = TypeVar("T")
Key = TypeVar("Key", bound=Hashable)


def in_batches(sizes: Sequence[int], device: str, run: Callable[[list[int]], Any]) -> list[Any]:
    """What `run` gives for each index. A batch that does not fit the device's memory is halved."""
    results: dict[int, Any] = {}
    waiting = list(_batches(sizes, device))
    while waiting:
        group = waiting.pop()
        try:
            results.update(zip(group, run(group), strict=True))
        except torch.OutOfMemoryError:
            if len(group) == 1:
                raise TooLarge("This input does not fit the memory that the device has free.") from None
            waiting += [group[: len(group) // 2], group[len(group) // 2 :]]
    return [results[index] for index in range(len(sizes))]


def _batches(sizes: Sequence[int], device: str) -> Iterator[list[int]]:
    """Indices in groups of like size: little is spent on padding, and memory stays bounded."""
    limit, slack = (1024, 24) if device == "cpu" else (32768, 8192)
    group: list[int] = []
    used = 0
    for index in sorted(range(len(sizes)), key=sizes.__getitem__):
        padding = sizes[index] * len(group) - used
        if group and (sizes[index] * (len(group) + 1) > limit or padding > slack + used // 8):
            yield group
            group, used = [], 0
        group.append(index)
        used += sizes[index]
    if group:
        yield group


class Merger(Generic[Key, T]):
    """Calls that arrive while one batch runs make the next batch. A call that is alone never waits."""

    def __init__(self, run: Callable[[list[Key]], Sequence[T]]) -> None:
        self._run = run
        self._waiting: dict[Key, Future[T]] = {}
        self._running = False
        self._changed = threading.Condition()

    def __call__(self, key: Key) -> T:
        with self._changed:
            future = self._waiting.setdefault(key, Future())
            self._changed.wait_for(lambda: future.done() or not self._running)
            if future.done():
                return future.result()
            batch, self._waiting, self._running = self._waiting, {}, True
        try:
            for waiting, result in zip(batch.values(), self._run(list(batch)), strict=True):
                waiting.set_result(result)
        except BaseException as error:
            for waiting in batch.values():
                waiting.set_exception(error)
        with self._changed:
            self._running = False
            self._changed.notify_all()
        return future.result()


class Sharer:
    """Identical requests that overlap in time share one computation. Nothing is kept afterwards."""

    def __init__(self) -> None:
        self._running: dict[str, Future[Any]] = {}

    def __call__(self, request: object, compute: Callable[[], T], control: Control) -> T:
        key, mine = repr(request), Future[Any]()
        while (theirs := self._running.setdefault(key, mine)) is not mine:
            while not wait([theirs], timeout=0.05).done:
                control.check()
            # Whoever began it may have stopped it.
            if (result := theirs.result()) is not None and not getattr(result, "cut_short", False):
                return result
        result = None
        try:
            result = compute()
            return result
        finally:
            del self._running[key]
            mine.set_result(result)
