"""The one way in for every channel: stores a message, answers it in its turn, and lets anyone follow the answer."""

import asyncio
import logging
import secrets
import time
from asyncio import to_thread
from collections.abc import AsyncIterator, Coroutine, Mapping
from contextlib import suppress
from importlib.metadata import version
from typing import Any, NoReturn, Self

from actions.replies import Reply, Text
from bot.engine.dialogue import Dialogue
from bot.engine.models import Models, hardware
from bot.engine.running import Activity, Conditions, Progress, RunningTurn, failed
from bot.errors import Busy, Conflict, Unavailable
from bot.records import Conversation, Message, RasaEvent, Setup, TurnRecord
from bot.settings import Settings
from bot.store.log import Log, Place
from bot.store.schema import conversations
from bot.threads import in_background
from explainers.control import Control
from explainers.errors import AskwhyError
from explainers.results import Prediction

logger = logging.getLogger(__name__)

MAX_WAITING_PER_CONVERSATION = 8
MAX_WAITING = 256
MAX_PREVIEWS = 16
_INTERRUPTED = "askwhy was stopped before it could answer; please send that again."
_VERSION = version("askwhy")


class Engine:
    """Use it with `async with`. It takes messages at once; they wait until Rasa is up."""

    def __init__(self, settings: Settings, log: Log, preload: bool = True) -> None:
        self.models = Models(settings.task, settings.model, settings.device)
        self.log = log
        self._dialogue = Dialogue(settings)
        self._conditions = Conditions(self.models, settings.change_defaults)
        self._loading = Progress(doing=f"Loading the {self.models.default} model") if preload else None
        self._warming = Control()
        self._running: dict[str, dict[int, RunningTurn]] = {}
        self._admission = asyncio.Lock()  # while it is held, every unfinished turn of ours is in _running
        self._previews = asyncio.Semaphore(MAX_PREVIEWS)
        self._tasks: set[asyncio.Task[Any]] = set()
        self._failure: asyncio.Future[BaseException] = asyncio.get_running_loop().create_future()

    async def __aenter__(self) -> Self:
        return self.start()

    def start(self) -> Self:
        self._spawn(self._dialogue.serve())
        if self._loading:
            self._spawn(self._preload())
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.stop()

    async def stop(self) -> None:
        self._warming.stop.set()
        for task in self._tasks:
            task.cancel()
        await asyncio.gather(*self._tasks, return_exceptions=True)

    @property
    def waiting_for(self) -> Progress | None:
        """None once a turn would succeed."""
        rasa = self._dialogue.rasa
        return self._loading if rasa.ready.is_set() else Progress(doing=rasa.doing)

    async def starting(self) -> AsyncIterator[Progress]:
        """Each thing that is waited for, until there is none. Raises what stops askwhy from starting."""
        last = None
        while progress := self.waiting_for:
            if progress != last:
                yield (last := progress)
            if (await asyncio.wait([self._failure], timeout=0.05))[0]:
                await self.until_failure()

    async def until_failure(self) -> NoReturn:
        raise await asyncio.shield(self._failure)

    async def open(
        self, channel: str, task: str | None = None, address: str | None = None, token_hash: str | None = None
    ) -> Conversation:
        """A new conversation, or the one already at `address`."""
        name = self.models.default if task is None else self.models.task(task).name
        new = Conversation(
            id=secrets.token_hex(12),
            channel=channel,
            address=address,
            token_hash=token_hash,
            first_task=name,
            task=name,
        )
        return await to_thread(self.log.add_conversation, new)

    async def submit(
        self,
        conversation: Conversation,
        message: Message,
        key: str | None = None,
        person: str | None = None,
        place: Place | None = None,
        conditions: Conditions | None = None,
    ) -> tuple[int, bool]:
        """Stores the message and starts on it. Returns its turn's number, and False if `key` had made it already."""
        message.check()
        self._dialogue.check(message)
        conditions = conditions or self._conditions
        async with self._admission:
            if key is not None and (known := await to_thread(self.log.turn_with_key, conversation.id, key)):
                if known.sent != message:
                    raise Conflict("This key was already used for another message.")
                return known.number, False
            ahead = list(self._running.get(conversation.id, {}).values())
            if len(ahead) >= MAX_WAITING_PER_CONVERSATION or sum(map(len, self._running.values())) >= MAX_WAITING:
                raise Busy("Too many messages are waiting; please send this one again in a moment.")
            if message.input is not None and not ahead:  # a turn ahead may yet change the task
                conditions.models.current(conversation.task).read(message.input)
            record = await to_thread(self.log.add_turn, conversation.id, message, key, person, place)
            turn = RunningTurn(record, conditions, self.log)
            self._running.setdefault(conversation.id, {})[record.number] = turn
            self._spawn(self._run(turn, ahead))
        return record.number, True

    async def turn(self, conversation: str, number: int) -> TurnRecord:
        if running := self._find(conversation, number):
            return running.record
        return await self._as_it_stands(await to_thread(self.log.turn, conversation, number))

    async def turns(self, conversation: str, after: int = 0) -> list[TurnRecord]:
        return [await self._as_it_stands(turn) for turn in await to_thread(self.log.turns, conversation, after)]

    async def finished(self, conversation: str, number: int) -> TurnRecord:
        if running := self._find(conversation, number):
            await running.finished.wait()
            return running.record
        return await self.turn(conversation, number)

    async def follow(self, conversation: str, number: int) -> AsyncIterator[TurnRecord | Activity]:
        """The turn's latest state as it changes, ending with the finished turn. A slow reader skips states."""
        if (turn := self._find(conversation, number)) is None:
            yield await self.turn(conversation, number)
            return
        shown = None
        while True:
            changed = turn.changed
            if turn.record is not shown:
                yield (shown := turn.record)
                if shown.finished:
                    return
            yield self.activity(conversation, number)
            with suppress(TimeoutError):
                await asyncio.wait_for(changed.wait(), 0.5 if self.waiting_for else 10)

    def activity(self, conversation: str, number: int) -> Activity:
        own = turn.activity if (turn := self._find(conversation, number)) else Activity()
        return Activity(progress=own.progress or self.waiting_for, draft=own.draft)

    def cancel(self, conversation: str, number: int) -> None:
        if turn := self._find(conversation, number):
            turn.cancel()

    async def vote(self, conversation: str, number: int, helpful: bool | None) -> TurnRecord:
        await to_thread(self.log.vote, conversation, number, helpful)
        if turn := self._find(conversation, number):
            turn.update(vote=helpful)
        return await self.turn(conversation, number)

    async def erase(self, conversation: str) -> None:
        await to_thread(self.log.erase, conversations.c.id == conversation)
        for turn in self._running.get(conversation, {}).values():
            turn.cancel()

    async def preview(self, conversation: Conversation, fields: Mapping[str, Any]) -> Prediction:
        task = self.models.current(conversation.task)
        task.require("what_if")
        input = task.read(fields)
        if self._previews.locked():
            raise Busy("Too many previews are running; please try again in a moment.")
        async with self._previews:
            return await in_background(lambda: self.models.explainer(task.name).predict(input))

    def _find(self, conversation: str, number: int) -> RunningTurn | None:
        return self._running.get(conversation, {}).get(number)

    def _spawn(self, work: Coroutine[Any, Any, Any]) -> None:
        def ended(task: asyncio.Task[Any]) -> None:
            self._tasks.discard(task)
            if not task.cancelled() and (error := task.exception()) and not self._failure.done():
                self._failure.set_result(error)

        task = asyncio.create_task(work)
        self._tasks.add(task)
        task.add_done_callback(ended)

    async def _preload(self) -> None:
        def report(doing: str, share: float | None) -> None:
            self._loading = Progress(doing=doing, share=share)

        explainer = await in_background(self.models.explainer, self.models.default)
        await in_background(explainer.load, Control(progress=report, stop=self._warming.stop))
        self._loading = None
        try:
            await in_background(explainer.warm_up, self._warming, self._conditions.change_defaults)
        except Exception as error:  # predictions work without it, and the first edit tries again
            logger.warning("Could not prepare for edits: %s", error)

    async def _as_it_stands(self, stored: TurnRecord) -> TurnRecord:
        """A turn that is unfinished in the log is either running, or was when askwhy was killed."""
        if stored.finished:
            return stored
        async with self._admission:
            if running := self._find(stored.conversation, stored.number):
                return running.record
            stored = await to_thread(self.log.turn, stored.conversation, stored.number)
            if not stored.finished:
                stored = failed(stored, _INTERRUPTED).model_copy(update={"status": "failed"})
                await to_thread(self.log.finish_turn, stored)
            return stored

    async def _run(self, turn: RunningTurn, ahead: list[RunningTurn]) -> None:
        received, tracker = time.perf_counter(), None
        try:
            for event in [*(earlier.finished for earlier in ahead), self._dialogue.rasa.ready]:
                if not event.is_set():
                    await turn.unless_cancelled(event.wait())
            turn.work.waited_seconds = time.perf_counter() - received
            tracker = await self._answer(turn)
        except asyncio.CancelledError:
            await turn.fail(Unavailable(_INTERRUPTED))
        except Exception as error:
            await turn.fail(error)
        ahead.clear()
        await self._finish(turn, tracker, time.perf_counter() - received - turn.work.waited_seconds)

    async def _answer(self, turn: RunningTurn) -> list[RasaEvent]:
        conversation = await to_thread(self.log.conversation, turn.record.conversation)
        task, history = turn.conditions.models.current(conversation.task), conversation.tracker
        turn.task = task.name
        turn.update(status="running", task=task.name)
        if task.name != conversation.task:
            history = []
            note = f"The {conversation.task} task is no longer on offer, so we start afresh with {task.name}."
            await turn.say(Reply(blocks=[Text(text=note, tone="note")]))
        if turn.record.sent.input is not None:
            turn.input = task.read(turn.record.sent.input)
        outcome = await self._dialogue.answer(turn, history)
        turn.update(intent=outcome.intent, events=outcome.events, task=turn.task)
        if not turn.record.reply.blocks:
            await turn.fail(AskwhyError("I could not work out how to answer that; please try other words."))
        return outcome.history

    async def _finish(self, turn: RunningTurn, tracker: list[RasaEvent] | None, seconds: float) -> None:
        status = "failed" if turn.record.error else "cancelled" if turn.cancelled else "done"
        turn.cancel()  # whatever is still working for it has nobody to answer
        outcome = {"status": status, "seconds": round(seconds, 4), "work": turn.work, "setup": self._setup(turn)}
        record = turn.record.model_copy(update=outcome)
        try:
            await to_thread(self.log.finish_turn, record, list(turn.kept.values()), tracker)
        except Exception:
            logger.exception("Turn %s of %s could not be stored.", record.number, record.conversation)
            record = failed(record, "This answer could not be stored; please send that again.")
            record.status = "failed"
        finally:
            turn.update(**dict(record) | {"vote": turn.record.vote})
            turn.finished.set()
            del self._running[record.conversation][record.number]
            if not self._running[record.conversation]:
                del self._running[record.conversation]

    def _setup(self, turn: RunningTurn) -> Setup:
        models, defaults = turn.conditions.models, turn.change_defaults
        return Setup(
            askwhy=_VERSION,
            dialogue=self._dialogue.rasa.fingerprint,
            hardware=hardware(),
            task_setting=models.task_setting,
            model_setting=models.model_setting,
            edit_method=defaults.method,
            edit_seconds=defaults.seconds,
            seed=defaults.seed,
        ).model_copy(update=turn.model_used)
