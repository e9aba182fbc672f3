"""The tasks on offer, and one explainer for each."""

import threading
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

from bot.placement import explainer_for
from bot.settings import Settings
from explainers.errors import unknown
from explainers.tasks import BUILTIN_TASKS, Task, load_task

if TYPE_CHECKING:
    from explainers.explainer import Explainer


class Models:
    def __init__(self, settings: Settings, photos: Callable[[str], bytes]) -> None:
        chosen, model = settings.task or "sentiment", settings.model
        # Files are logged by their whole path, so that a replay finds them from any folder.
        self.task_setting = chosen if chosen in BUILTIN_TASKS else _whole_path(chosen)
        self.model_setting = model and _whole_path(model)
        first = load_task(self.task_setting, self.model_setting)
        # Whoever serves their own model does not want visitors loading others.
        others = BUILTIN_TASKS if chosen in BUILTIN_TASKS and not model else ()
        self.default = first.name
        self.tasks = {first.name: first} | {name: load_task(name) for name in others if name != chosen}
        self._settings, self._photos = settings, photos
        self._described: dict[str, dict[str, str | None]] = {}
        self._explainers: dict[str, Explainer] = {}
        self._lock = threading.Lock()

    @property
    def take_photos(self) -> bool:
        return any(task.field_of_kind("image") for task in self.tasks.values())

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
                self._explainers[name] = explainer_for(self.tasks[name], self._settings, self._photos)
            return self._explainers[name]

    def described(self, name: str) -> dict[str, str | None]:
        """The keys of `Setup` that say which model answers."""
        if name not in self._described:
            model, hardware = self.explainer(name).about_model(), self.explainer(name).hardware()
            self._described[name] = {
                "model": model.name,
                "revision": model.revision,
                "device": model.device,
                "hardware": hardware,
            }
        return self._described[name]

    def replace_model(self, name: str, model: str) -> None:
        """Before the task is first used."""
        self.tasks[name] = self.tasks[name].with_model(_whole_path(model))


def _whole_path(name: str) -> str:
    return str(Path(name).resolve()) if Path(name).exists() else name
