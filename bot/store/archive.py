"""Reading the log in bulk, and loading one. Reads are short, a page at a time, so a running server never waits."""

import json
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any

import sqlalchemy as sa

from bot.records import Conversation, Saved, StoredPhoto, TurnRecord
from bot.store.database import Database
from bot.store.log import columns
from bot.store.photos import insert_photo
from bot.store.schema import conversations, saved, turns

_PAGE = 100


@dataclass(frozen=True)
class Selection:
    """Conversations that were begun in a period, that used a task, or that came by a channel."""

    since: datetime | None = None
    until: datetime | None = None
    task: str | None = None
    channel: str | None = None

    def admits(self, conversation: Conversation, tasks: Iterator[str]) -> bool:
        return (
            (self.since is None or conversation.created >= self.since)
            and (self.until is None or conversation.created < self.until)
            and self.channel in (None, conversation.channel)
            and (self.task is None or conversation.first_task in (self.task, "") or self.task in tasks)
        )


class Archive:
    def __init__(self, database: Database) -> None:
        self._database = database

    def conversations(self) -> Iterator[Conversation]:
        """Oldest first."""
        rows = self._paged(sa.select(conversations), conversations.c.created, conversations.c.id)
        return map(Conversation.model_validate, rows)

    def turns(self, conversation: Conversation) -> Iterator[TurnRecord]:
        query = sa.select(turns).where(turns.c.conversation == conversation.id)
        rows = self._paged(query.where(turns.c.number <= conversation.turn_count), turns.c.number)
        return map(TurnRecord.model_validate, rows)

    def saved(self, conversation: Conversation) -> Iterator[Saved]:
        rows = self._paged(sa.select(saved).where(saved.c.conversation == conversation.id), saved.c.id)
        return map(Saved.model_validate, rows)

    def add(
        self,
        conversation: Conversation,
        its_turns: Sequence[TurnRecord],
        its_saved: Sequence[Saved],
        its_photos: Iterable[StoredPhoto] = (),
    ) -> bool:
        """All of a conversation or none of it. False if it is there already."""
        with self._database.transaction() as connection:
            if connection.scalar(sa.select(conversations.c.id).where(conversations.c.id == conversation.id)):
                return False
            # Another conversation may have taken its Slack thread since.
            taken = conversations.c.address == conversation.address
            if conversation.address and connection.scalar(sa.select(conversations.c.id).where(taken)):
                conversation = conversation.model_copy(update={"address": None})
            for table, records in ((conversations, [conversation]), (turns, its_turns), (saved, its_saved)):
                if records:
                    connection.execute(sa.insert(table), [columns(record) for record in records])
            for photo in its_photos:
                insert_photo(connection, photo)
        return True

    def latest_turns(self, *which: sa.ColumnElement[bool]) -> Iterator[TurnRecord]:
        order = (turns.c.created, turns.c.conversation, turns.c.number)
        return map(TurnRecord.model_validate, self._paged(sa.select(turns).where(*which), *order, backwards=True))

    def timings(self) -> Iterator[dict[str, Any]]:
        order = (turns.c.conversation, turns.c.number)
        query = sa.select(*order, turns.c.intent, turns.c.status, turns.c.seconds)
        return self._paged(query, *order, page=100 * _PAGE)

    def _paged(
        self, query: sa.Select[Any], *order: sa.Column[Any], backwards: bool = False, page: int = _PAGE
    ) -> Iterator[dict[str, Any]]:
        first = following = query.order_by(*(column.desc() if backwards else column for column in order)).limit(page)
        while True:
            rows = self._database.rows(following)
            yield from rows
            if len(rows) < page:
                return
            last = sa.tuple_(*(sa.literal(rows[-1][column.name], column.type) for column in order))
            following = first.where(sa.tuple_(*order) < last if backwards else sa.tuple_(*order) > last)


def may_contain(words: str) -> sa.ColumnElement[bool]:
    """Rules out most turns whose message lacks `words`. SQLite ignores the case of ASCII letters only."""
    if not words.isascii():
        return sa.true()
    return sa.cast(turns.c.sent, sa.Text).icontains(json.dumps(words)[1:-1], autoescape=True)
