"""Sending logged turns through Rasa and the explainers again, in a scratch database."""

import asyncio
import secrets
import tempfile
import time
from collections import deque
from collections.abc import Iterable
from contextlib import closing
from dataclasses import dataclass, field
from pathlib import Path

from bot.engine.engine import Engine
from bot.engine.models import Models
from bot.engine.running import Conditions, failed
from bot.errors import Unavailable
from bot.records import Conversation, Setup, StoredPhoto, TurnRecord
from bot.render.terminal import StatusLine
from bot.research.comparison import Difference, changed_conditions, differences
from bot.research.sources import Logged
from bot.settings import Settings
from bot.store.database import Database
from bot.store.log import Log
from bot.threads import in_background
from explainers.errors import BadInput
from explainers.results import ChangeRequest
from explainers.tasks import BUILTIN_TASKS

_AT_ONCE = 4  # conversations, so that Rasa and the model work at the same time


@dataclass
class Pair:
    logged: TurnRecord
    replayed: TurnRecord
    differences: list[Difference]

    @property
    def label_changed(self) -> bool:
        was, now = (turn.answer.get("prediction", {}).get("label") for turn in (self.logged, self.replayed))
        return bool(was and now) and was != now


@dataclass
class Report:
    conversations: int = 0
    turns: int = 0
    skipped: int = 0  # turns that never reached Rasa
    seconds: float = 0
    logged_seconds: float = 0
    notes: dict[str, None] = field(default_factory=dict)
    differing: dict[str, list[Pair]] = field(default_factory=dict)  # each with all of its turns

    @property
    def different_turns(self) -> list[Pair]:
        return [pair for pairs in self.differing.values() for pair in pairs if pair.differences]

    def add(self, pairs: list[Pair]) -> None:
        self.conversations += bool(pairs)
        self.turns += len(pairs)
        for pair in pairs:
            self.logged_seconds += pair.logged.seconds or 0
            self.notes |= dict.fromkeys(changed_conditions(pair.logged, pair.replayed))
        if any(pair.differences for pair in pairs):
            name = pairs[0].logged.conversation
            self.differing[f"{name} ({self.conversations})" if name in self.differing else name] = pairs


class Replay:
    def __init__(self, settings: Settings, own_log: bool) -> None:
        """Each turn gets its logged settings, except for those given now."""
        self._settings, self._own_log = settings, own_log
        self._models: dict[tuple[str | None, ...], Models] = {}
        self._report = Report()
        self._scratch: Log

    async def run(self, log: Iterable[Logged]) -> Report:
        with (
            tempfile.TemporaryDirectory(prefix="askwhy-replay-") as scratch,
            closing(Database.in_folder(Path(scratch))) as database,
            StatusLine() as status,
        ):
            self._scratch = Log(database)
            async with Engine(self._settings.model_copy(update={"task": None}), self._scratch, preload=False) as engine:
                replaying = asyncio.create_task(self._replay_all(engine, log, status))
                broken = asyncio.create_task(engine.until_failure())
                try:
                    done, _ = await asyncio.wait([replaying, broken], return_when=asyncio.FIRST_COMPLETED)
                    done.pop().result()
                finally:
                    replaying.cancel()
                    broken.cancel()
        return self._report

    async def _replay_all(self, engine: Engine, log: Iterable[Logged], status: StatusLine) -> None:
        running: deque[asyncio.Task[list[Pair]]] = deque()
        started = None
        try:
            for logged in log:
                turns = list(logged.turns)
                answered = [turn for turn in turns if turn.events or (turn.status == "done" and not turn.setup)]
                self._report.skipped += len(turns) - len(answered)
                if not answered:
                    continue
                conditions = [self._conditions(logged.conversation, turn) for turn in answered]
                task = conditions[0].models.current(logged.conversation.first_task).name
                for used in dict.fromkeys(turn.task for turn in answered if not turn.setup or turn.setup.model):
                    await in_background(_load, conditions[0].models, used)
                async for progress in engine.starting():
                    status.show(progress.doing, progress.share)
                started = started or time.perf_counter()
                status.show("Replaying")
                status.rewrite(f"Replaying… {self._report.conversations:,} conversations done")
                running.append(
                    asyncio.create_task(_replay_one(engine, task, answered, conditions, list(logged.photos)))
                )
                if len(running) == _AT_ONCE:
                    self._report.add(await running.popleft())
            while running:
                self._report.add(await running.popleft())
        finally:
            for unfinished in running:
                unfinished.cancel()
        self._report.seconds = time.perf_counter() - started if started else 0

    def _conditions(self, conversation: Conversation, turn: TurnRecord) -> Conditions:
        settings, given = self._settings, self._settings.model_fields_set
        setup = turn.setup
        request = ChangeRequest(
            method=settings.edit_method if "edit_method" in given or not setup else setup.edit_method,
            seed=settings.seed if "seed" in given or not setup else setup.seed,
            # No clock, unless asked for: a search that ran out of time gets the steps that it had.
            seconds=settings.edit_seconds if "edit_seconds" in given else None,
            steps=None if "edit_seconds" in given else turn.work.stopped_at_step,
        )
        cancel_after = turn.work.model_calls if turn.status == "cancelled" else None
        return Conditions(self._offer(setup, conversation.first_task), request, cancel_after)

    def _offer(self, setup: Setup | None, first_task: str) -> Models:
        task, model = (setup.task_setting, setup.model_setting) if setup else (self._settings.task, None)
        if self._settings.task and self._settings.task not in BUILTIN_TASKS:
            task = self._settings.task
        elif task and task not in BUILTIN_TASKS and not self._own_log:
            # A task file can name Python code, and someone else's export must not choose what runs.
            raise BadInput(f"These conversations used the task file {task[:200]}; name your copy of it with --task.")
        replaced = self._settings.task if self._settings.task in BUILTIN_TASKS else first_task
        key = (task, model, self._settings.model and replaced)
        if key not in self._models:
            self._models[key] = models = Models(
                self._settings.model_copy(update={"task": task, "model": model}), self._scratch.photos.jpeg
            )
            if self._settings.model:
                models.replace_model(models.current(replaced or first_task).name, self._settings.model)
        return self._models[key]


def _load(models: Models, task: str) -> None:
    """A model that cannot be loaded is an error, not a difference."""
    models.explainer(models.current(task).name).load()


async def _replay_one(
    engine: Engine, task: str, turns: list[TurnRecord], conditions: list[Conditions], photos: list[StoredPhoto]
) -> list[Pair]:
    scratch = Conversation(id=secrets.token_hex(12), channel="replay", first_task=task, task=task)
    await asyncio.to_thread(engine.log.add_conversation, scratch)
    for photo in photos:
        await asyncio.to_thread(engine.log.photos.add, photo.model_copy(update={"conversation": scratch.id}))
    pairs = []
    for logged, its_conditions in zip(turns, conditions, strict=True):
        try:
            number, _ = await engine.submit(scratch, logged.sent, conditions=its_conditions)
        except BadInput as refusal:  # such as an intent that the domain no longer has
            refused = TurnRecord(conversation=scratch.id, number=logged.number, sent=logged.sent, task=scratch.task)
            replayed = failed(refused, str(refusal))
        else:
            replayed = await engine.finished(scratch.id, number)
            if replayed.status == "failed" and not replayed.events and logged.sent.input is None:
                raise Unavailable(f"The replay of {logged.conversation} failed: {replayed.error}")
        scratch.task = replayed.task
        pairs.append(Pair(logged, replayed, differences(logged, replayed)))
    return pairs
