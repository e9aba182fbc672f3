"""An explainer whose methods run on Ray."""

import logging
import secrets
import threading
from collections.abc import Callable
from functools import partial
from importlib.metadata import version
from typing import Any, NamedTuple

import ray
from ray import serve
from ray.exceptions import RayError
from ray.serve.exceptions import RayServeException

from bot.cluster.replica import Call, Replica, Signals
from bot.errors import Unavailable
from bot.settings import Settings
from explainers.control import UNWATCHED, Control
from explainers.errors import BadInput
from explainers.tasks import Task
from explainers.vision.photos import STORED

APPLICATION = f"askwhy-{version('askwhy')}"
_TRIES = 3  # a call changes nothing, so one whose replica died is made again
_LOCAL = {"include_dashboard": False, "object_store_memory": 2**28}
_QUIET = {"log_level": "ERROR", "enable_access_log": False}


class _Cluster(NamedTuple):
    handle: Any
    signals: Any
    replicas: int


_connected: list[_Cluster] = []
_connecting = threading.Lock()


def _connect(settings: Settings, first: Task, stored_photos: bool) -> _Cluster:
    local: dict[str, Any] = _LOCAL if settings.ray_address == "local" else {}
    try:
        ray.init(settings.ray_address, namespace="askwhy", logging_level=logging.ERROR, log_to_driver=False, **local)
    except (ConnectionError, ValueError) as error:
        raise BadInput(f"Cannot reach Ray at {settings.ray_address}.") from error
    gpus = 0 if settings.device == "cpu" else int(ray.cluster_resources().get("GPU", 0))
    replicas = gpus or sum(node["Alive"] and "CPU" in node["Resources"] for node in ray.nodes())
    serve.start(proxy_location="Disabled", logging_config=_QUIET)
    if APPLICATION not in serve.status().applications:
        deployment = serve.deployment(Replica).options(
            num_replicas=replicas,
            max_ongoing_requests=256,
            health_check_period_s=1,
            logging_config=_QUIET,
            ray_actor_options={"num_cpus": 0, "num_gpus": 1 if gpus else 0},
            max_replicas_per_node=min(gpus, 100) or 1,
        )
        bound = deployment.bind(first, settings.device, settings.cache, stored_photos)
        serve.run(bound, name=APPLICATION, route_prefix=None)
    signals = ray.remote(Signals).options(num_cpus=0, max_restarts=-1, max_task_retries=-1).remote()
    return _Cluster(serve.get_app_handle(APPLICATION).options(stream=True), signals, replicas)


class RemoteExplainer:
    def __init__(self, task: Task, settings: Settings, photos: Callable[[str], bytes] | None) -> None:
        with _connecting:
            _connected[:] = _connected or [_connect(settings, task, photos is not None)]
        self._cluster, self._photos = _connected[0], photos
        self.task, self.replicas = task, self._cluster.replicas

    def __getattr__(self, method: str) -> Callable[..., Any]:
        return partial(self._call, method)

    def _call(self, method: str, *args: Any) -> Any:
        control = next((arg for arg in args if isinstance(arg, Control)), UNWATCHED)
        sent = tuple(Control if arg is control else arg for arg in args)
        named = STORED.findall(repr(sent)) if self.task.field_of_kind("image") else []
        photos = None if self._photos is None else {digest: self._photos(digest) for digest in named[:1]}
        call = Call(secrets.token_hex(8), self.task, method, sent, photos, self._cluster.signals)
        for _ in range(_TRIES):
            try:
                return self._outcome(call, control)
            except (RayError, RayServeException):
                control.check()
        raise Unavailable("The model's server failed on this message; please send it again.")

    def _outcome(self, call: Call, control: Control) -> Any:
        raised = None
        try:
            for kind, value in self._cluster.handle.call.remote(call):
                if kind == "result":
                    return value
                if kind == "error":
                    raise value
                for name, news in value.items():
                    getattr(control, name)(*news)
                signal = "stop" if control.stop.is_set() else "abandoned" if control.abandoned.is_set() else None
                if signal != raised:
                    call.signals.set.remote(call.id, raised := signal)
        finally:
            if raised:
                call.signals.set.remote(call.id, None)
