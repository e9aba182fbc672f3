"""The one way in for every channel: stores a message, answers it in its turn, and lets anyone follow the answer."""

import asyncio
import logging
import secrets
from asyncio import to_thread
from collections.abc import AsyncIterator, Coroutine, Mapping
from typing import Any, NoReturn, Self
from weakref import WeakValueDictionary

from sqlalchemy.exc import IntegrityError

from bot.engine.answering import Answering
from bot.engine.board import Board
from bot.engine.dialogue import Dialogue
from bot.engine.models import Models
from bot.engine.running import Conditions, Progress, RunningTurn
from bot.errors import Busy, Conflict
from bot.records import Conversation, Message, StoredPhoto
from bot.settings import Settings
from bot.store.log import Log, Place
from bot.store.schema import conversations
from bot.threads import in_background
from explainers.control import Control
from explainers.errors import BadInput
from explainers.models.scheduling import job
from explainers.results import Prediction
from explainers.vision import photos

logger = logging.getLogger(__name__)

MAX_WAITING_PER_CONVERSATION = 8
MAX_WAITING = 256
MAX_PREVIEWS = 16
_DECODED_AT_ONCE = 2  # a large photo takes hundreds of megabytes while it is read


class Engine(Board):
    """Use it with `async with`. It takes messages at once; they wait until Rasa is up."""

    def __init__(self, settings: Settings, log: Log, preload: bool = True) -> None:
        super().__init__(log)
        self.models = Models(settings, log.photos.jpeg)
        self._dialogue = Dialogue(settings)
        self._answering = Answering(self, self._dialogue)
        self._conditions = Conditions(self.models, settings.change_defaults)
        self._loading = Progress(doing=f"Loading the {self.models.default} model") if preload else None
        self._warming = Control()
        self._cold = set(self.models.tasks) - {self.models.default} if preload else set()
        self._admission: WeakValueDictionary[str, asyncio.Lock] = WeakValueDictionary()
        self._admitting = 0
        self._decoding = asyncio.Semaphore(_DECODED_AT_ONCE)
        self._previews = asyncio.Semaphore(MAX_PREVIEWS)
        self._tasks: set[asyncio.Task[Any]] = set()
        self._failure: asyncio.Future[BaseException] = asyncio.get_running_loop().create_future()

    async def __aenter__(self) -> Self:
        return self.start()

    def start(self) -> Self:
        self._spawn(self._dialogue.serve())
        self._spawn(self._keep_claims())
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
        async with self._admission.setdefault(conversation.id, asyncio.Lock()):
            if known := await self._turn_with_key(conversation, message, key):
                return known, False
            ahead = sum(id == conversation.id for id, _ in self._running)
            if ahead >= MAX_WAITING_PER_CONVERSATION or len(self._running) + self._admitting >= MAX_WAITING:
                raise Busy("Too many messages are waiting; please send this one again in a moment.")
            self._admitting += 1
            try:
                await self._check_photos(
                    conversation, conditions.models, message.input or {}, message.entities.get("photo")
                )
                # A turn ahead may yet change the task.
                if message.input is not None and not await to_thread(
                    self.log.claims.before, conversation.id, 2**31 - 1
                ):
                    conditions.models.current((await to_thread(self.log.conversation, conversation.id)).task).read(
                        message.input
                    )
                record = await to_thread(self.log.add_turn, conversation.id, message, key, person, place)
            except IntegrityError:  # another server has just taken the same key
                if known := await self._turn_with_key(conversation, message, key):
                    return known, False
                raise
            finally:
                self._admitting -= 1
            self.add(turn := RunningTurn(record, conditions, self.log))
            self._spawn(self._answer(turn))
        return record.number, True

    async def add_photo(self, conversation: Conversation, data: bytes) -> str:
        """Stores it upright, small and without metadata, and gives the name by which messages refer to it."""
        if not self.models.take_photos:
            raise BadInput("The model here reads only text.")
        async with self._decoding:
            jpeg = await in_background(lambda: photos.encoded(photos.decoded(data)))
        photo = StoredPhoto(conversation=conversation.id, digest=photos.digest_of(jpeg), jpeg=jpeg)
        await to_thread(self.log.photos.add, photo)
        return f"photo:{photo.digest}"

    async def erase(self, conversation: str) -> None:
        await to_thread(self.log.erase, conversations.c.id == conversation)
        for (id, _), turn in self._running.items():
            if id == conversation:
                turn.cancel()

    async def preview(self, conversation: Conversation, fields: Mapping[str, Any]) -> Prediction:
        task = self.models.current(conversation.task)
        task.require("what_if")
        input = task.read(fields)
        await self._check_photos(conversation, self.models, input)
        if self._previews.locked():
            raise Busy("Too many previews are running; please try again in a moment.")
        async with self._previews:
            return await in_background(job()(lambda: self.models.explainer(task.name).predict(input)))

    async def _turn_with_key(self, conversation: Conversation, message: Message, key: str | None) -> int | None:
        known = None if key is None else await to_thread(self.log.turn_with_key, conversation.id, key)
        if known and known.sent != message:
            raise Conflict("This key was already used for another message.")
        return known.number if known else None

    async def _check_photos(
        self, conversation: Conversation, models: Models, fields: Mapping[str, Any], attached: str | None = None
    ) -> None:
        """The only way for a photo's name to reach a model: typed text never fills an image field."""
        named = {task.field_of_kind("image") for task in models.tasks.values()}
        for name in filter(None, [attached, *(value for field, value in fields.items() if field in named)]):
            if not await to_thread(self.log.photos.has, conversation.id, photos.Name.read(name).digest):
                raise BadInput("That photo is not part of this conversation; upload it first.")

    def _spawn(self, work: Coroutine[Any, Any, Any]) -> None:
        def ended(task: asyncio.Task[Any]) -> None:
            self._tasks.discard(task)
            if not task.cancelled() and (error := task.exception()) and not self._failure.done():
                self._failure.set_result(error)

        task = asyncio.create_task(work)
        self._tasks.add(task)
        task.add_done_callback(ended)

    async def _answer(self, turn: RunningTurn) -> None:
        await self._answering.run(turn)
        if turn.task in self._cold and not self._warming.stop.is_set():  # while the person reads the reply
            self._cold.remove(turn.task)
            await self._warm_up(turn.task)

    async def _preload(self) -> None:
        def report(doing: str, share: float | None) -> None:
            self._loading = Progress(doing=doing, share=share)

        explainer = await in_background(self.models.explainer, self.models.default)
        await in_background(explainer.load, Control(progress=report, stop=self._warming.stop))
        self._loading = None
        await self._warm_up(self.models.default)

    async def _warm_up(self, task: str) -> None:
        defaults = self._conditions.change_defaults
        try:
            await in_background(job()(lambda: self.models.explainer(task).warm_up(self._warming, defaults)))
        except Exception as error:  # the first question that needs more tries again, and reports it
            logger.warning("Could not prepare the %s task: %s", task, error)
