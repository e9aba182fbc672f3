"""Every turn as it stands, whether it runs in this process, in another that shares the database, or has ended."""

import asyncio
import time
from asyncio import to_thread
from collections.abc import AsyncIterator
from contextlib import suppress
from datetime import timedelta
from typing import NoReturn

from bot import monitoring
from bot.engine.running import Activity, Progress, RunningTurn, failed
from bot.errors import Unavailable
from bot.records import TurnRecord, now
from bot.store.claims import TurnId
from bot.store.log import Log

INTERRUPTED = "askwhy was stopped before it could answer; please send that again."
READER_RETURNS_WITHIN = timedelta(seconds=10)
_SECONDS_BETWEEN_RENEWALS = 1
_SECONDS_BETWEEN_SIGNS = 3  # that a reader is still there
_SECONDS_BETWEEN_LOOKS = 0.1  # at another server's turn


class Board:
    def __init__(self, log: Log) -> None:
        self.log = log
        self._running: dict[TurnId, RunningTurn] = {}

    @property
    def waiting_for(self) -> Progress | None:
        return None

    def add(self, turn: RunningTurn) -> None:
        self._running[turn.record.conversation, turn.record.number] = turn
        monitoring.WAITING.inc()

    def remove(self, turn: RunningTurn) -> None:
        del self._running[turn.record.conversation, turn.record.number]
        monitoring.WAITING.dec()
        turn.finished.set()

    async def turn(self, conversation: str, number: int) -> TurnRecord:
        if running := self._running.get((conversation, number)):
            return running.record
        return await self._as_it_stands(await to_thread(self.log.turn, conversation, number))

    async def turns(self, conversation: str, after: int = 0) -> list[TurnRecord]:
        return [await self._as_it_stands(turn) for turn in await to_thread(self.log.turns, conversation, after)]

    async def finished(self, conversation: str, number: int, reading: bool = True) -> TurnRecord:
        async for state in self.follow(conversation, number, reading):
            if isinstance(state, TurnRecord):
                turn = state
        return turn

    async def follow(
        self, conversation: str, number: int, reading: bool = True
    ) -> AsyncIterator[TurnRecord | Activity]:
        """The turn's latest state as it changes, ending with the finished turn. A slow reader skips states."""
        running, shown, signed = self._running.get((conversation, number)), None, time.monotonic()
        while True:
            changed = running.changed if running else asyncio.Event()
            record = running.record if running else await self.turn(conversation, number)
            is_due = time.monotonic() - signed > _SECONDS_BETWEEN_SIGNS
            if is_new := record != shown:
                yield (shown := record)
                if record.finished:
                    return
            if running or is_new or is_due:
                yield self.activity(conversation, number)
            if is_due:
                signed = time.monotonic()
                if reading:
                    await self._mark(conversation, number, reader_left=None)
            with suppress(TimeoutError):
                async with asyncio.timeout(_SECONDS_BETWEEN_LOOKS if not running else 0.5 if self.waiting_for else 1.5):
                    await changed.wait()

    def activity(self, conversation: str, number: int) -> Activity:
        own = turn.activity if (turn := self._running.get((conversation, number))) else Activity()
        return Activity(progress=own.progress or self.waiting_for, draft=own.draft)

    async def cancel(self, conversation: str, number: int) -> None:
        if turn := self._running.get((conversation, number)):
            turn.cancel()
        else:
            await to_thread(self.log.claims.mark, conversation, number, cancelled=True)

    async def reader_left(self, conversation: str, number: int) -> None:
        """Unless a reader comes back soon, here or to another server, the turn's search ends with what it has."""
        await self._mark(conversation, number, reader_left=now())

    async def vote(self, conversation: str, number: int, helpful: bool | None) -> TurnRecord:
        await to_thread(self.log.vote, conversation, number, helpful)
        if turn := self._running.get((conversation, number)):
            turn.update(vote=helpful)
        return await self.turn(conversation, number)

    async def _keep_claims(self) -> NoReturn:
        while True:
            await asyncio.sleep(_SECONDS_BETWEEN_RENEWALS)
            if not (ours := dict(self._running)):
                continue
            with suppress(Unavailable):
                claims = await to_thread(self.log.claims.renew, ours)
                for id, turn in ours.items():
                    if id not in claims or claims[id]["cancelled"]:
                        turn.cancel()
                    elif (left := claims[id]["reader_left"]) and now() - left > READER_RETURNS_WITHIN:
                        turn.abandon()

    async def _mark(self, conversation: str, number: int, **values: object) -> None:
        with suppress(Unavailable):
            await to_thread(self.log.claims.mark, conversation, number, **values)

    async def _as_it_stands(self, stored: TurnRecord) -> TurnRecord:
        """A turn that is unfinished in the log is either running somewhere, or was when its server died."""
        id = stored.conversation, stored.number
        if stored.finished:
            return stored
        if running := self._running.get(id):
            return running.record
        if await to_thread(self.log.claims.is_live, *id):
            return stored
        await to_thread(self.log.finish_turn, failed(stored, INTERRUPTED).model_copy(update={"status": "failed"}))
        return await to_thread(self.log.turn, *id)
