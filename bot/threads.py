"""Threads for slow work, apart from asyncio's own, which serve the database and must stay free."""

import asyncio
import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Any, TypeVar

T = TypeVar("T")

# Two threads that import packages with import cycles can each be handed a half-made module.
importing = threading.Lock()
# One for every turn that may be waiting: the explainers decide whose work goes first.
_pool = ThreadPoolExecutor(max_workers=320, thread_name_prefix="askwhy")


def in_background(work: Callable[..., T], *args: Any) -> asyncio.Future[T]:
    return asyncio.get_running_loop().run_in_executor(_pool, work, *args)
