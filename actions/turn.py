"""What an action may do during a turn. `bot` provides it."""

from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING, Protocol, TypeVar

from pydantic import BaseModel

from actions.replies import Reply
from explainers.control import Control
from explainers.results import Answer, ChangeRequest, Input
from explainers.tasks import Task

if TYPE_CHECKING:
    from explainers.explainer import Explainer

T = TypeVar("T")
Saved = TypeVar("Saved", bound=BaseModel)


class Turn(Protocol):
    text: str  # exactly as typed, or a clicked button's label; "" when only fields were sent
    input: Input | None  # fields sent as such
    task: str  # the conversation's current task
    tasks: Mapping[str, Task]  # those on offer
    change_defaults: ChangeRequest  # method, seed and time budget from the settings

    async def switch_task(self, task: str) -> None: ...

    async def explain(self, work: Callable[["Explainer", Control], T]) -> T:
        """Run `work` off the event loop on the current task's explainer; progress goes to the channel."""

    async def save(self, value: BaseModel) -> str:
        """Keep an input or result with this conversation. The id returned fits a slot."""

    async def load(self, id: str, kind: type[Saved]) -> Saved:
        """What this conversation saved under `id`. Raises BadInput for any other id."""

    async def say(self, reply: Reply, answer: Answer | None = None) -> None:
        """Add to the turn's reply and show it at once. Later buttons and answer keys replace earlier ones."""

    async def fail(self, error: Exception) -> None:
        """Tell the person, and store the turn as failed."""


# Finds the running turn from Rasa's sender id.
FindTurn = Callable[[str], Turn]
