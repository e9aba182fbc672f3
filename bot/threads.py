"""Threads for slow work, apart from asyncio's own, which serve the database and must stay free."""

import asyncio
import gc
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from typing import Any, TypeVar

T = TypeVar("T")

# Two threads that import packages with import cycles can each be handed a half-made module.
_importing = threading.Lock()
# One for every turn that may be waiting: the explainers decide whose work goes first.
_pool = ThreadPoolExecutor(max_workers=320, thread_name_prefix="askwhy")


@contextmanager
def importing() -> Iterator[None]:
    with _importing:
        gc.disable()  # collecting among torch's new objects finds nothing, and takes a fifth of the time
        try:
            yield
        finally:
            gc.enable()


def in_background(work: Callable[..., T], *args: Any) -> asyncio.Future[T]:
    return asyncio.get_running_loop().run_in_executor(_pool, work, *args)
