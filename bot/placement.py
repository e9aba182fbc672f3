"""Where a task's explainer runs: in this process, or on Ray."""

from collections.abc import Callable
from typing import TYPE_CHECKING, cast

from bot.settings import Settings
from bot.threads import importing
from explainers.errors import BadInput
from explainers.tasks import Task
from explainers.vision.photos import Album

if TYPE_CHECKING:
    from explainers.explainer import Explainer

_ROWS_FOR_A_GPU = 3  # so that it has work while Python prepares more


def explainer_for(task: Task, settings: Settings, photos: Callable[[str], bytes] | None = None) -> "Explainer":
    """`photos` gives a stored photo's bytes. Without it, photos are files."""
    with importing():
        if not settings.ray_address:
            from explainers.explainer import Explainer

            return Explainer(task, device=settings.device, cache=settings.cache, album=Album(photos))
        try:
            from bot.cluster.client import RemoteExplainer
        except ImportError:
            raise BadInput('ASKWHY_RAY_ADDRESS needs Ray: pip install ".[ray]".') from None
    return cast("Explainer", RemoteExplainer(task, settings, photos))


def rows_at_once(explainer: "Explainer") -> int:
    return vars(explainer).get("replicas", 1) * (1 if explainer.about_model().device == "cpu" else _ROWS_FOR_A_GPU)
