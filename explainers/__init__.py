"""Ask a model why it gave an answer, how to change it, and what if."""

from typing import TYPE_CHECKING, Any

from explainers.control import Control
from explainers.errors import AskwhyError
from explainers.results import ChangeRequest
from explainers.tasks import BUILTIN_TASKS, Field, Task, load_task

if TYPE_CHECKING:
    from explainers.explainer import Explainer

__all__ = ["BUILTIN_TASKS", "AskwhyError", "ChangeRequest", "Control", "Explainer", "Field", "Task", "load_task"]


def __getattr__(name: str) -> Any:
    # Importing torch takes seconds, and tasks and results are useful without it.
    if name == "Explainer":
        from explainers.explainer import Explainer

        return Explainer
    raise AttributeError(name)
