"""A turn while it runs: `actions.turn.Turn` to the actions, and a stream of changes to the channels."""

import asyncio
import logging
import time
from collections.abc import Awaitable, Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, TypeVar

from pydantic import BaseModel

from actions.replies import Reply, Text
from bot.engine.models import Models
from bot.records import Saved, TurnRecord, Work
from bot.store.log import Log
from bot.threads import in_background
from explainers.control import Control
from explainers.errors import AskwhyError, BadInput, Cancelled
from explainers.models.scheduling import job
from explainers.results import Answer, Change, ChangeRequest, Input
from explainers.tasks import Task

if TYPE_CHECKING:
    from explainers.explainer import Explainer

logger = logging.getLogger(__name__)
T = TypeVar("T")
Kind = TypeVar("Kind", bound=BaseModel)

_SECONDS_TO_STOP = 5  # a search ends sooner, with its best edit; a download cannot be interrupted, and is left to run


class Progress(BaseModel):
    doing: str
    share: float | None = None


class Activity(BaseModel):
    progress: Progress | None = None
    draft: str = ""


@dataclass(frozen=True)
class Conditions:
    """What a turn is answered with. A replay gives each turn those of the logged one."""

    models: Models
    change_defaults: ChangeRequest
    cancel_after_calls: int | None = None


def failed(turn: TurnRecord, sentence: str) -> TurnRecord:
    reply = Reply(blocks=[*turn.reply.blocks, Text(text=sentence, tone="warning")], buttons=turn.reply.buttons)
    return turn.model_copy(update={"error": sentence, "reply": reply})


class RunningTurn:
    def __init__(self, record: TurnRecord, conditions: Conditions, log: Log) -> None:
        self.record = record  # replaced at each change, never altered
        self.activity = Activity()
        self.changed = asyncio.Event()  # set, and replaced, at each change
        self.finished = asyncio.Event()
        self.kept: dict[str, Saved] = {}  # stored together with the reply
        self.work = Work()
        self.model_used: dict[str, str | None] = {}
        self.conditions = conditions

        self.text = record.sent.text
        self.input: Input | None = None
        self.task = record.task
        self.tasks: Mapping[str, Task] = conditions.models.tasks
        self.change_defaults = conditions.change_defaults

        self._log = log
        self._loop = asyncio.get_running_loop()
        self._stopped = asyncio.Event()
        self._control = Control(
            progress=lambda doing, share: self._from_thread(progress=Progress(doing=doing, share=share)),
            draft=lambda text: self._from_thread(draft=text),
        )

    async def switch_task(self, task: str) -> None:
        self.task = self.conditions.models.task(task).name

    async def explain(self, work: Callable[["Explainer", Control], T]) -> T:
        if self.work.model_calls == self.conditions.cancel_after_calls:
            self.cancel()
        started, in_time = time.perf_counter(), not self.cancelled
        try:
            result = await self.unless_cancelled(in_background(self._call, self.task, work), _SECONDS_TO_STOP)
        finally:
            self.work.model_seconds += time.perf_counter() - started
            self._show(progress=None)
        self.work.model_calls += in_time
        if isinstance(result, Change) and result.cut_short:
            self.work.stopped_at_step = result.steps
        return result

    async def save(self, value: BaseModel) -> str:
        id = f"{self.record.number}.{len(self.kept) + 1}"  # the same in a replay
        kind, described = type(value).__name__, value.model_dump(mode="json")
        self.kept[id] = Saved(conversation=self.record.conversation, id=id, kind=kind, value=described)
        return id

    async def load(self, id: str, kind: type[Kind]) -> Kind:
        found = self.kept.get(id)
        if found is None and id.isprintable():
            found = await asyncio.to_thread(self._log.saved, self.record.conversation, id)
        if found is None or found.kind != kind.__name__:
            raise BadInput("That is not part of this conversation.")
        return kind.model_validate(found.value)

    async def say(self, reply: Reply, answer: Answer | None = None) -> None:
        so_far = self.record.reply
        whole = Reply(blocks=so_far.blocks + reply.blocks, buttons=reply.buttons or so_far.buttons)
        self.activity = Activity()
        self.update(reply=whole, answer=self.record.answer | (answer.keys_set() if answer else {}))

    async def fail(self, error: Exception) -> None:
        if isinstance(error, Cancelled):
            self.cancel()
            await self.say(Reply(blocks=[Text(text=str(error), tone="note")]))
            return
        if isinstance(error, AskwhyError):
            sentence = str(error)
        else:
            logger.error("Turn %s of %s failed.", self.record.number, self.record.conversation, exc_info=error)
            sentence = "Something went wrong on my side; the details are in the server's log."
        self.record = failed(self.record, sentence)
        self._announce()

    def update(self, **fields: Any) -> None:
        self.record = self.record.model_copy(update=fields)
        self._announce()

    def cancel(self) -> None:
        self._control.stop.set()
        self._stopped.set()

    def abandon(self) -> None:
        self._control.abandoned.set()

    @property
    def cancelled(self) -> bool:
        return self._stopped.is_set()

    async def unless_cancelled(self, awaited: Awaitable[T], seconds_to_stop: float = 0) -> T:
        result, stopped = asyncio.ensure_future(awaited), asyncio.create_task(self._stopped.wait())
        try:
            await asyncio.wait([result, stopped], return_when=asyncio.FIRST_COMPLETED)
            if not result.done():
                await asyncio.wait([result], timeout=seconds_to_stop)
            if not result.done():
                self._control.check()
            return result.result()
        finally:
            result.cancel()
            stopped.cancel()

    def _call(self, task: str, work: Callable[["Explainer", Control], T]) -> T:
        with job():
            result = work(self.conditions.models.explainer(task), self._control)
        self.model_used = self.conditions.models.described(task)
        return result

    def _from_thread(self, **activity: Any) -> None:
        with suppress(RuntimeError):  # askwhy is stopping
            self._loop.call_soon_threadsafe(lambda: self._show(**activity))

    def _show(self, **activity: Any) -> None:
        self.activity = self.activity.model_copy(update=activity)
        self._announce()

    def _announce(self) -> None:
        self.changed.set()
        self.changed = asyncio.Event()
