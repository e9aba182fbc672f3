"""What a running conversation reads and writes. Every method is one transaction, and blocks."""

from collections.abc import Sequence
from typing import Any

import sqlalchemy as sa
from pydantic import BaseModel

from bot.errors import NotFound
from bot.records import Conversation, Message, RasaEvent, Saved, TurnRecord, now
from bot.store.database import Database
from bot.store.schema import conversations, deliveries, saved, turns

Place = dict[str, Any]
_NO_CONVERSATION = "There is no such conversation."


def columns(record: BaseModel) -> dict[str, Any]:
    moments = {name: getattr(record, name) for name in ("created", "updated") if hasattr(record, name)}
    return record.model_dump(mode="json") | moments


def took_part(person: str) -> sa.ColumnElement[bool]:
    return conversations.c.id.in_(sa.select(turns.c.conversation).where(turns.c.person == person))


def _turn_is(table: sa.Table, conversation: str, number: int) -> sa.ColumnElement[bool]:
    return (table.c.conversation == conversation) & (table.c.number == number)


class Log:
    def __init__(self, database: Database) -> None:
        self.database = database

    def add_conversation(self, conversation: Conversation) -> Conversation:
        """The new conversation, or the one that already has its address."""
        if known := conversation.address and self.conversation_at(conversation.address):
            return known
        try:
            self._change(sa.insert(conversations).values(columns(conversation)))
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
            if place is not None:
                delivery = {"conversation": conversation, "number": turn.number, "place": place}
                connection.execute(sa.insert(deliveries), delivery)
        return turn

    def finish_turn(self, turn: TurnRecord, kept: Sequence[Saved] = (), tracker: list[RasaEvent] | None = None) -> None:
        """Store the reply with the state it leads to, or nothing if the conversation has been erased meanwhile."""
        outcome = {name: value for name, value in columns(turn).items() if name not in ("sent", "vote")}
        with self.database.transaction() as connection:
            if tracker is not None:
                state = sa.update(conversations).where(conversations.c.id == turn.conversation)
                connection.execute(state.values(tracker=tracker, task=turn.task))
            finish = sa.update(turns).where(_turn_is(turns, turn.conversation, turn.number))
            if connection.execute(finish, outcome).rowcount and kept:
                connection.execute(sa.insert(saved), [columns(value) for value in kept])

    def turn(self, conversation: str, number: int) -> TurnRecord:
        if found := self._turns(_turn_is(turns, conversation, number)):
            return found[0]
        raise NotFound("There is no such turn.")

    def turn_with_key(self, conversation: str, key: str) -> TurnRecord | None:
        return next(iter(self._turns((turns.c.conversation == conversation) & (turns.c.key == key))), None)

    def turns(self, conversation: str, after: int = 0) -> list[TurnRecord]:
        return self._turns((turns.c.conversation == conversation) & (turns.c.number > after))

    def vote(self, conversation: str, number: int, helpful: bool | None) -> None:
        self._change(sa.update(turns).where(_turn_is(turns, conversation, number)).values(vote=helpful))

    def saved(self, conversation: str, id: str) -> Saved | None:
        rows = self.database.rows(sa.select(saved).where(saved.c.conversation == conversation, saved.c.id == id))
        return Saved.model_validate(rows[0]) if rows else None

    def undelivered(self) -> list[tuple[str, int, Place]]:
        rows = self.database.rows(sa.select(deliveries).order_by(deliveries.c.conversation, deliveries.c.number))
        return [(row["conversation"], row["number"], row["place"]) for row in rows]

    def move_delivery(self, conversation: str, number: int, place: Place) -> None:
        self._change(sa.update(deliveries).where(_turn_is(deliveries, conversation, number)).values(place=place))

    def delivered(self, conversation: str, number: int) -> None:
        self._change(sa.delete(deliveries).where(_turn_is(deliveries, conversation, number)))

    def erase(self, which: sa.ColumnElement[bool]) -> int:
        """Remove conversations with their turns, saved values and trackers."""
        count = self._change(sa.delete(conversations).where(which))
        self.database.forget_deleted()
        return count

    def _turns(self, which: sa.ColumnElement[bool]) -> list[TurnRecord]:
        rows = self.database.rows(sa.select(turns).where(which).order_by(turns.c.number))
        return [TurnRecord.model_validate(row) for row in rows]

    def _change(self, statement: sa.Executable) -> int:
        with self.database.transaction() as connection:
            return connection.execute(statement).rowcount
