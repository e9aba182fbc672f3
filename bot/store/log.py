"""What a running conversation reads and writes. Every method is one transaction, and blocks."""

from collections.abc import Sequence
from typing import Any

import sqlalchemy as sa
from pydantic import BaseModel

from bot.errors import NotFound
from bot.records import Conversation, Message, RasaEvent, Saved, TurnRecord, now
from bot.store.claims import Claims
from bot.store.database import Database
from bot.store.photos import Photos, delete_unused_photos
from bot.store.schema import claims, conversations, deliveries, saved, turn_is, turns

Place = dict[str, Any]
_NO_CONVERSATION = "There is no such conversation."


def columns(record: BaseModel) -> dict[str, Any]:
    moments = {name: getattr(record, name) for name in ("created", "updated") if hasattr(record, name)}
    return record.model_dump(mode="json") | moments


def took_part(person: str) -> sa.ColumnElement[bool]:
    return conversations.c.id.in_(sa.select(turns.c.conversation).where(turns.c.person == person))


class Log:
    def __init__(self, database: Database) -> None:
        self.database, self.claims, self.photos = database, Claims(database), Photos(database)

    def add_conversation(self, conversation: Conversation) -> Conversation:
        """The new conversation, or the one that already has its address."""
        if known := conversation.address and self.conversation_at(conversation.address):
            return known
        try:
            self.database.change(sa.insert(conversations).values(columns(conversation)))
        except sa.exc.IntegrityError:
            if known := conversation.address and self.conversation_at(conversation.address):
                return known
            raise
        return conversation

    def conversation(self, id: str) -> Conversation:
        if rows := self.database.rows(sa.select(conversations).where(conversations.c.id == id)):
            return Conversation.model_validate(rows[0])
        raise NotFound(_NO_CONVERSATION)

    def conversation_at(self, address: str) -> Conversation | None:
        rows = self.database.rows(sa.select(conversations).where(conversations.c.address == address))
        return Conversation.model_validate(rows[0]) if rows else None

    def latest_conversation(self, channel: str, person: str) -> Conversation | None:
        query = sa.select(conversations).where(conversations.c.channel == channel, took_part(person))
        rows = self.database.rows(query.order_by(conversations.c.updated.desc()).limit(1))
        return Conversation.model_validate(rows[0]) if rows else None

    def add_turn(
        self, conversation: str, message: Message, key: str | None, person: str | None, place: Place | None
    ) -> TurnRecord:
        count = sa.update(conversations).where(conversations.c.id == conversation)
        count = count.values(turn_count=conversations.c.turn_count + 1, updated=now())
        with self.database.transaction() as connection:
            row = connection.execute(count.returning(conversations.c.turn_count, conversations.c.task)).first()
            if row is None:
                raise NotFound(_NO_CONVERSATION)
            turn = TurnRecord(
                conversation=conversation, number=row.turn_count, key=key, person=person, sent=message, task=row.task
            )
            connection.execute(sa.insert(turns), columns(turn))
            claim = {"conversation": conversation, "number": turn.number, "renewed": now()}
            connection.execute(sa.insert(claims), claim | {"cancelled": False})
            if place is not None:
                connection.execute(sa.insert(deliveries), claim | {"place": place})
        return turn

    def finish_turn(self, turn: TurnRecord, kept: Sequence[Saved] = (), tracker: list[RasaEvent] | None = None) -> bool:
        """Store the reply with the state it leads to. False if the turn has been erased or has already ended."""
        outcome = {name: value for name, value in columns(turn).items() if name not in ("sent", "vote")}
        this = conversations.c.id == turn.conversation
        unfinished = turn_is(turns, turn.conversation, turn.number) & turns.c.status.in_(["queued", "running"])
        with self.database.transaction() as connection:
            if not self.database.is_sqlite:  # locked in the order that erasing locks them
                connection.execute(sa.select(conversations.c.id).where(this).with_for_update())
            if not connection.execute(sa.update(turns).where(unfinished), outcome).rowcount:
                return False
            connection.execute(sa.delete(claims).where(turn_is(claims, turn.conversation, turn.number)))
            if tracker is not None:
                connection.execute(sa.update(conversations).where(this), {"tracker": tracker, "task": turn.task})
            if kept:
                connection.execute(sa.insert(saved), [columns(value) for value in kept])
        return True

    def turn(self, conversation: str, number: int) -> TurnRecord:
        if found := self._turns(turn_is(turns, conversation, number)):
            return found[0]
        raise NotFound("There is no such turn.")

    def turn_with_key(self, conversation: str, key: str) -> TurnRecord | None:
        return next(iter(self._turns((turns.c.conversation == conversation) & (turns.c.key == key))), None)

    def turns(self, conversation: str, after: int = 0) -> list[TurnRecord]:
        return self._turns((turns.c.conversation == conversation) & (turns.c.number > after))

    def vote(self, conversation: str, number: int, helpful: bool | None) -> None:
        self.database.change(sa.update(turns).where(turn_is(turns, conversation, number)).values(vote=helpful))

    def saved(self, conversation: str, id: str) -> Saved | None:
        rows = self.database.rows(sa.select(saved).where(saved.c.conversation == conversation, saved.c.id == id))
        return Saved.model_validate(rows[0]) if rows else None

    def move_delivery(self, conversation: str, number: int, place: Place) -> None:
        self.database.change(sa.update(deliveries).where(turn_is(deliveries, conversation, number)).values(place=place))

    def delivered(self, conversation: str, number: int) -> None:
        self.database.change(sa.delete(deliveries).where(turn_is(deliveries, conversation, number)))

    def erase(self, which: sa.ColumnElement[bool]) -> int:
        """Remove conversations with their turns, saved values, trackers and photos."""
        with self.database.transaction() as connection:
            count = connection.execute(sa.delete(conversations).where(which)).rowcount
            delete_unused_photos(connection)
        self.database.forget_deleted()
        return count

    def _turns(self, which: sa.ColumnElement[bool]) -> list[TurnRecord]:
        rows = self.database.rows(sa.select(turns).where(which).order_by(turns.c.number))
        return [TurnRecord.model_validate(row) for row in rows]
