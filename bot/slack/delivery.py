"""Getting each turn's reply into Slack once: a "working" message, updated in place until it is the answer."""

import asyncio
import logging
from collections.abc import Coroutine
from contextlib import suppress
from typing import Any, NoReturn
from weakref import WeakValueDictionary

import aiohttp
from pydantic import BaseModel
from slack_sdk.errors import SlackApiError
from slack_sdk.web.async_client import AsyncWebClient

from actions.replies import Picture
from bot.engine.engine import Engine
from bot.engine.running import Activity
from bot.errors import NotFound, Unavailable
from bot.records import TurnRecord
from bot.render import pieces
from bot.render.picture import drawn
from bot.slack import blocks
from bot.store.claims import TurnId
from explainers.vision.photos import Name

logger = logging.getLogger(__name__)

_SECONDS_BEFORE_WORKING = 0.7  # a quick answer needs only one message
_SECONDS_BETWEEN_UPDATES = 2.5  # Slack allows about 50 updates a minute
_SECONDS_BETWEEN_RENEWALS = 2
_SECONDS_BEFORE_RETRIES = (0, 2, 10, 60, 300)
_PASSING_ERRORS = {"ratelimited", "internal_error", "fatal_error", "service_unavailable", "request_timeout"}


class Place(BaseModel):
    """Where a reply goes. A user's id as the channel means their direct messages with the app."""

    channel: str
    thread_ts: str | None = None
    ts: str | None = None  # of our message, once there is one
    echo: bool = False


class Courier:
    def __init__(self, engine: Engine, client: AsyncWebClient) -> None:
        self._engine, self._client = engine, client
        self._tasks: set[asyncio.Task[Any]] = set()
        self._ours: set[TurnId] = set()
        self._order: WeakValueDictionary[str, asyncio.Lock] = WeakValueDictionary()

    async def adopt(self) -> NoReturn:
        """Keeps the claims on our replies, and delivers those that a server accepted and did not get out."""
        while True:
            with suppress(Unavailable):
                for conversation, number, place in await asyncio.to_thread(
                    self._engine.log.claims.take_deliveries, {*self._ours}
                ):
                    self.deliver(conversation, number, Place.model_validate(place))
            await asyncio.sleep(_SECONDS_BETWEEN_RENEWALS)

    def deliver(self, conversation: str, number: int, place: Place) -> None:
        if (id := (conversation, number)) not in self._ours:
            self._ours.add(id)
            self.later(self._deliver(conversation, number, place)).add_done_callback(lambda _: self._ours.discard(id))

    def tell(self, place: Place, sentence: str) -> None:
        self.later(self._client.chat_postMessage(channel=place.channel, thread_ts=place.thread_ts, **_quiet(sentence)))

    def later(self, call: Coroutine[Any, Any, Any]) -> asyncio.Task[Any]:
        """After the acknowledgement, which Slack wants within three seconds."""

        def ended(task: asyncio.Task[Any]) -> None:
            self._tasks.discard(task)
            if not task.cancelled() and (error := task.exception()):
                logger.warning("Slack: %s", reason(error))

        task = asyncio.create_task(call)
        self._tasks.add(task)
        task.add_done_callback(ended)
        return task

    async def close(self) -> None:
        if self._tasks:
            _, late = await asyncio.wait(self._tasks, timeout=3)
            for task in late:
                task.cancel()

    async def _deliver(self, conversation: str, number: int, place: Place) -> None:
        finished = asyncio.create_task(self._engine.finished(conversation, number))
        try:
            # Each turn's message is posted before the next turn's, whichever Slack would accept first.
            async with self._order.setdefault(conversation, asyncio.Lock()):
                await asyncio.wait([finished], timeout=_SECONDS_BEFORE_WORKING)
                shown = await self._show(conversation, number, place, finished, None)
            while shown is not None:
                await asyncio.wait([finished], timeout=_SECONDS_BETWEEN_UPDATES)
                shown = await self._show(conversation, number, place, finished, shown)
        except NotFound:
            pass  # it has been erased
        finally:
            finished.cancel()

    async def _show(
        self,
        conversation: str,
        number: int,
        place: Place,
        finished: asyncio.Task[TurnRecord],
        shown: blocks.Json | None,
    ) -> blocks.Json | None:
        """Returns what is on show while the turn runs, and None once its answer is out."""
        if finished.done():
            await self._send_answer(finished.result(), place)
            await asyncio.to_thread(self._engine.log.delivered, conversation, number)
            await self._send_pictures(finished.result(), place)
            return None
        turn = await self._engine.turn(conversation, number)
        content = self._content(turn, self._engine.activity(conversation, number), place)
        try:
            if content != shown:
                await self._send(turn, place, content)
        except (SlackApiError, aiohttp.ClientError, TimeoutError) as error:
            logger.warning("Slack did not take a progress message: %s", reason(error))
        return content

    async def _send_answer(self, turn: TurnRecord, place: Place) -> None:
        """Raises if Slack cannot be reached, which leaves the answer to be taken up again."""
        contents = [self._content(turn, Activity(), place), blocks.notice("Slack would not show my answer to that.")]
        for pause in _SECONDS_BEFORE_RETRIES:
            await asyncio.sleep(pause)
            try:
                return await self._send(turn, place, contents[0])
            except (SlackApiError, aiohttp.ClientError, TimeoutError) as error:
                logger.warning("Slack did not take an answer: %s", reason(error))
                if _is_final(error):
                    contents.pop(0)
                if not contents:
                    return None
        raise TimeoutError("An answer is undelivered; it will be tried again.")

    async def _send_pictures(self, turn: TurnRecord, place: Place) -> None:
        """The answer has said in words where the regions are, so a picture that fails loses nothing."""
        for block in turn.reply.blocks:
            if isinstance(block, Picture) and ((name := Name.read(block.photo)).hidden or block.regions):
                jpeg = await asyncio.to_thread(self._engine.log.photos.jpeg_in, turn.conversation, name.digest)
                await self._client.files_upload_v2(
                    channel=place.channel,
                    thread_ts=place.thread_ts,
                    filename="askwhy.jpg",
                    content=await asyncio.to_thread(drawn, block, jpeg),
                    alt_txt=pieces.picture_in_words(block)[:1_000],
                )

    async def _send(self, turn: TurnRecord, place: Place, content: blocks.Json) -> None:
        if place.ts:
            await self._client.chat_update(channel=place.channel, ts=place.ts, **content)
            return
        posted = await self._client.chat_postMessage(
            channel=place.channel, thread_ts=place.thread_ts, **_NO_PREVIEWS, **content
        )
        place.channel, place.ts = posted["channel"], posted["ts"]
        await asyncio.to_thread(self._engine.log.move_delivery, turn.conversation, turn.number, place.model_dump())

    def _content(self, turn: TurnRecord, activity: Activity, place: Place) -> blocks.Json:
        return blocks.message(turn, self._engine.models.current(turn.task), activity, place.echo)


_NO_PREVIEWS: blocks.Json = {"unfurl_links": False, "unfurl_media": False}


def _quiet(sentence: str) -> blocks.Json:
    return _NO_PREVIEWS | blocks.notice(sentence)


def _is_final(error: Exception) -> bool:
    return (
        isinstance(error, SlackApiError) and error.response.status_code == 200 and reason(error) not in _PASSING_ERRORS
    )


def reason(error: BaseException) -> str:
    """Without the request, which holds people's text."""
    if isinstance(error, SlackApiError) and isinstance(getattr(error.response, "data", None), dict):
        return str(error.response.get("error", error.response.status_code))
    return "an unreadable answer" if isinstance(error, SlackApiError) else str(error) or type(error).__name__
