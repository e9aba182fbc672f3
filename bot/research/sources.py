"""Where logged conversations come from: the database, an export, or the tracker JSON of any Rasa bot."""

import json
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import BaseModel, Field, TypeAdapter, ValidationError

from actions.replies import Text
from bot.errors import NotFound, first_fault
from bot.records import Conversation, Message, Saved, StoredPhoto, TurnRecord
from bot.store.archive import Archive, Selection
from bot.store.database import Database
from bot.store.log import Log
from bot.store.photos import Photos
from explainers.errors import BadInput

FORMAT_VERSION = 1


@dataclass
class Logged:
    conversation: Conversation
    turns: Iterable[TurnRecord]  # from the database, these can be read once
    saved: Iterable[Saved]
    photos: Iterable[StoredPhoto] = ()


class Header(BaseModel):
    type: Literal["askwhy"] = "askwhy"
    version: int = FORMAT_VERSION


class _ConversationLine(Conversation):
    type: Literal["conversation"] = Field(exclude=True)


class _TurnLine(TurnRecord):
    type: Literal["turn"] = Field(exclude=True)


class _SavedLine(Saved):
    type: Literal["saved"] = Field(exclude=True)


class _PhotoLine(StoredPhoto):
    type: Literal["photo"] = Field(exclude=True)


_Line = Header | _ConversationLine | _TurnLine | _SavedLine | _PhotoLine
_LINE: TypeAdapter[_Line] = TypeAdapter(Annotated[_Line, Field(discriminator="type")])


def from_database(database: Database, ids: Sequence[str], selection: Selection) -> Iterator[Logged]:
    """The conversations named, or all of them. An unknown id is refused before anything is read."""
    archive, photos = Archive(database), Photos(database)
    conversations = [known_conversation(database, id) for id in dict.fromkeys(ids)] or archive.conversations()
    return (
        Logged(conversation, archive.turns(conversation), archive.saved(conversation), photos.of(conversation.id))
        for conversation in conversations
        if selection.admits(conversation, (turn.task for turn in archive.turns(conversation)))
    )


def known_conversation(database: Database, id: str) -> Conversation:
    try:
        return Log(database).conversation(id)
    except NotFound:
        raise NotFound(f"There is no conversation “{id[:80]}”.") from None


def from_file(path: Path, selection: Selection) -> Iterator[Logged]:
    with path.open(encoding="utf-8-sig", errors="replace") as file:
        is_export = re.search(r'"type"\s*:\s*"askwhy"', file.read(100))
    for logged in read_export(path) if is_export else _read_trackers(path):
        if selection.admits(logged.conversation, (turn.task for turn in logged.turns)):
            yield logged


def read_export(path: Path) -> Iterator[Logged]:
    conversation: Conversation | None = None
    turns: list[TurnRecord] = []
    saved: list[Saved] = []
    photos: list[StoredPhoto] = []
    for where, line in _lines(path):
        if isinstance(line, Conversation):
            if conversation:
                yield Logged(conversation, turns, saved, photos)
            conversation, turns, saved, photos = line, [], [], []
        elif conversation is None or line.conversation != conversation.id:
            raise BadInput(f"{where}: this does not follow the line of its conversation.")
        elif isinstance(line, TurnRecord):
            turns.append(line)
        elif isinstance(line, StoredPhoto):
            photos.append(line)
        else:
            saved.append(line)
    if conversation:
        yield Logged(conversation, turns, saved, photos)


def _lines(path: Path) -> Iterator[tuple[str, Conversation | TurnRecord | Saved | StoredPhoto]]:
    has_header = False
    with path.open(encoding="utf-8-sig") as file:
        try:
            for number, text in enumerate(file, 1):
                where = f"{path.name}, line {number}"
                if not text.strip():
                    continue
                line = _LINE.validate_json(text)
                if not isinstance(line, Header):
                    yield where, line
                elif line.version != FORMAT_VERSION:
                    raise BadInput(f"{where}: this askwhy reads version {FORMAT_VERSION}, not {line.version}.")
                else:
                    has_header = True
        except ValidationError as error:
            raise BadInput(f"{where}: not a line of an askwhy export ({first_fault(error)}).") from None
        except UnicodeDecodeError:
            raise BadInput(f"{path.name} is not UTF-8 text.") from None
    if not has_header:
        raise BadInput(f"{path.name} is not an askwhy export.")


class _Intent(BaseModel):
    name: str | None = None


class _Parse(BaseModel):
    intent: _Intent | None = None


class _Event(BaseModel):
    event: str
    name: str | None = None
    text: str | None = None
    parse_data: _Parse | None = None


class _Tracker(BaseModel):
    sender_id: str = "tracker"
    events: list[_Event]


def _read_trackers(path: Path) -> Iterator[Logged]:
    """One tracker as Rasa's HTTP API gives it, a list of them, or a bare list of events."""
    try:
        found: Any = json.loads(path.read_bytes())
        if isinstance(found, list) and found and isinstance(found[0], dict) and "event" in found[0]:
            found = {"events": found}
        trackers = [_Tracker.model_validate(tracker) for tracker in (found if isinstance(found, list) else [found])]
    except (ValueError, RecursionError) as error:
        fault = first_fault(error) if isinstance(error, ValidationError) else error
        raise BadInput(f"{path.name} is neither an askwhy export nor a Rasa tracker ({fault}).") from None
    for tracker in trackers:
        id = re.sub(r"[^A-Za-z0-9_-]", "_", tracker.sender_id)[:64] or "tracker"
        yield Logged(Conversation(id=id, channel="rasa", first_task="", task=""), _turns_of(id, tracker), [])


def _turns_of(id: str, tracker: _Tracker) -> list[TurnRecord]:
    turns: list[TurnRecord] = []
    for event in tracker.events:
        if event.event == "user" and event.text and event.text.strip():
            intent = event.parse_data.intent.name if event.parse_data and event.parse_data.intent else None
            sent = _as_message(event.text, intent)
            turns.append(
                TurnRecord(conversation=id, number=len(turns) + 1, sent=sent, status="done", task="", intent=intent)
            )
        elif turns and event.event == "action" and event.name:
            turns[-1].events.append({"event": "action", "name": event.name})
        elif turns and event.event == "bot" and event.text:
            turns[-1].reply.blocks.append(Text(text=event.text))
    return turns


def _as_message(text: str, intent: str | None) -> Message:
    """Other bots log a click as `/intent{"entity": "value"}`."""
    name, brace, entities = text.strip().partition("{")
    if intent and name == f"/{intent}":
        with suppress(ValueError, RecursionError):
            given = json.loads(brace + entities or "{}")
            return Message(text=text, intent=intent, entities={name: str(value) for name, value in given.items()})
    return Message(text=text)
