"""What runs on Ray."""

import asyncio
import os
import threading
from collections.abc import AsyncIterator
from contextlib import suppress
from dataclasses import dataclass
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ray.exceptions import RayError

from bot.threads import in_background
from explainers.control import Control
from explainers.errors import AskwhyError
from explainers.models.scheduling import job
from explainers.tasks import Task
from explainers.vision.photos import Album

if TYPE_CHECKING:
    from explainers.explainer import Explainer

_SECONDS_BETWEEN_REPORTS = 0.15
_PHOTOS_KEPT = 256


@dataclass
class Call:
    id: str
    task: Task
    method: str
    args: tuple[Any, ...]  # the class `Control` stands for the caller's
    photos: dict[str, bytes] | None  # None where photos are files
    signals: Any  # the caller's `Signals`


class Signals:
    """An actor that lives as long as its caller, and tells replicas which of its calls to stop."""

    def __init__(self) -> None:
        self._raised: dict[str, str] = {}

    def set(self, call: str, signal: str | None) -> None:
        self._raised.pop(call, None)
        self._raised.update({call: signal} if signal else {})

    def get(self, call: str) -> str | None:
        return self._raised.get(call)


def _keep_own_port_on_loopback() -> None:
    """Ray Serve opens a port that unpickles requests, on every interface and with no setting. askwhy never uses it."""
    serve: Any = import_module("ray.serve._private.replica")
    add_port = serve.add_port_to_grpc_server
    serve.add_port_to_grpc_server = lambda server, _: add_port(server, "127.0.0.1:0")


class Replica:
    def __init__(self, first: Task, device: str | None, cache: Path, stored_photos: bool) -> None:
        os.environ.pop("OMP_NUM_THREADS", None)  # Ray sets it to 1, but a replica has its node's cores
        _keep_own_port_on_loopback()
        self._device, self._cache = device, cache
        self._explainers: dict[tuple[str, bool], Explainer] = {}
        self._photos: dict[str, bytes] = {}
        self._lock = threading.Lock()
        with suppress(AskwhyError):  # the first call reports it properly
            self._explainer(first, stored_photos).load()

    async def call(self, call: Call) -> AsyncIterator[tuple[str, Any]]:
        """Progress and drafts as they change, then the result or the error."""
        news: dict[str, Any] = {}
        control = Control(lambda *now: news.update(progress=now), lambda text: news.update(draft=(text,)))
        self._photos = dict([*self._photos.items()][-_PHOTOS_KEPT:]) | (call.photos or {})
        result = in_background(self._run, call, control)
        try:
            while not (await asyncio.wait([result], timeout=_SECONDS_BETWEEN_REPORTS))[0]:
                yield "news", dict(news)
                news.clear()
                try:
                    signal = await call.signals.get.remote(call.id)
                except RayError:  # the caller has gone
                    signal = "stop"
                if signal:
                    getattr(control, signal).set()
            yield "result", result.result()
        except AskwhyError as error:
            yield "error", error
        except Exception as error:  # Ray would log its message, which may quote the input
            yield "error", RuntimeError(type(error).__name__)
        finally:
            control.stop.set()

    def _run(self, call: Call, control: Control) -> Any:
        method = getattr(self._explainer(call.task, call.photos is not None), call.method)
        with job():
            result = method(*(control if arg is Control else arg for arg in call.args))
        return None if call.method == "load" else result

    def _explainer(self, task: Task, stored_photos: bool) -> "Explainer":
        with self._lock:
            from explainers.explainer import Explainer

            if (key := (task.model_dump_json(), stored_photos)) not in self._explainers:
                album = Album((lambda digest: self._photos[digest]) if stored_photos else None)
                self._explainers[key] = Explainer(task, device=self._device, cache=self._cache, album=album)
            return self._explainers[key]
