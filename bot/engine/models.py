"""The tasks on offer, and one explainer for each."""

import os
import platform
import threading
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

from bot.threads import importing
from explainers.errors import unknown
from explainers.tasks import BUILTIN_TASKS, Task, load_task

if TYPE_CHECKING:
    from explainers.explainer import Explainer


class Models:
    def __init__(self, task: str | None, model: str | None, device: str | None) -> None:
        chosen = task or "sentiment"
        # Files are logged by their whole path, so that a replay finds them from any folder.
        self.task_setting = chosen if chosen in BUILTIN_TASKS else _whole_path(chosen)
        self.model_setting = model and _whole_path(model)
        first = load_task(self.task_setting, self.model_setting)
        # Whoever serves their own model does not want visitors loading others.
        others = BUILTIN_TASKS if chosen in BUILTIN_TASKS and not model else ()
        self.default = first.name
        self.tasks = {first.name: first} | {name: load_task(name) for name in others if name != chosen}
        self._device = device
        self._explainers: dict[str, Explainer] = {}
        self._lock = threading.Lock()

    def task(self, name: str) -> Task:
        if name not in self.tasks:
            raise unknown("task", name, self.tasks)
        return self.tasks[name]

    def current(self, name: str) -> Task:
        """A conversation's task, or the default one if askwhy no longer offers it."""
        return self.tasks.get(name) or self.tasks[self.default]

    def explainer(self, name: str) -> "Explainer":
        """Slow the first time, as it imports torch."""
        with self._lock:
            if name not in self._explainers:
                with importing:
                    from explainers.explainer import Explainer
                self._explainers[name] = Explainer(self.tasks[name], device=self._device)
            return self._explainers[name]

    def replace_model(self, name: str, model: str) -> None:
        """Before the task is first used."""
        self.tasks[name] = self.tasks[name].with_model(_whole_path(model))


def _whole_path(name: str) -> str:
    return str(Path(name).resolve()) if Path(name).exists() else name


@cache
def hardware(device: str | None = None) -> str:
    """What decides the last digits of a probability."""
    described = f"{platform.system()} {platform.machine()}, {os.cpu_count()} cores"
    if device is None:
        return described
    import torch

    chip = torch.cuda.get_device_name(device) if device.startswith("cuda") else torch.backends.cpu.get_cpu_capability()
    return f"{described}, {chip}, torch {torch.__version__}"
