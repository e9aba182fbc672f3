"""Writing logged conversations out, one turn at a time."""

import csv
import hashlib
import json
import re
import secrets
from collections.abc import Iterable, Iterator
from typing import Any, TextIO

from pydantic import BaseModel

from bot.records import Message, RasaEvent, TurnRecord
from bot.render import text
from bot.research.sources import Header, Logged

_LONGEST_CELL = 16_000  # Excel spills past 32,767 UTF-16 units into the next row
_COLUMNS = [
    *("conversation", "turn", "created", "channel", "person", "task", "message", "intent", "status"),
    *("label", "probability", "foil", "edit", "edit_label", "reply", "seconds", "vote", "model", "revision"),
]
# Rasa would read brackets and braces as entities, and a leading slash as a command.
_SAFE_IN_A_STORY = re.compile(r"[^/\s][^\[\]{}\\]{0,200}")


def pseudonymised(log: Iterable[Logged]) -> Iterator[Logged]:
    """One person has one pseudonym throughout. The key is forgotten, so nobody can undo it or link two exports."""
    key = secrets.token_bytes(32)

    def disguised(turn: TurnRecord) -> TurnRecord:
        person = turn.person and "person-" + hashlib.blake2b(turn.person.encode(), key=key, digest_size=8).hexdigest()
        return turn.model_copy(update={"person": person, "key": None})

    for logged in log:
        conversation = logged.conversation.model_copy(update={"address": None, "token_hash": None})
        yield Logged(conversation, map(disguised, logged.turns), logged.saved, logged.photos)


def write_jsonl(log: Iterable[Logged], out: TextIO) -> None:
    def write(kind: str, records: Iterable[BaseModel]) -> None:
        out.writelines(json.dumps({"type": kind} | record.model_dump(mode="json")) + "\n" for record in records)

    write("askwhy", [Header()])
    for logged in log:
        write("conversation", [logged.conversation])
        write("turn", logged.turns)
        write("saved", logged.saved)
        write("photo", logged.photos)


def write_csv(log: Iterable[Logged], out: TextIO) -> None:
    out.write("\ufeff")  # without which Excel does not read UTF-8
    writer = csv.writer(out, quoting=csv.QUOTE_ALL)
    writer.writerow(_COLUMNS)
    for logged in log:
        writer.writerows([_cell(value) for value in _row(turn, logged.conversation.channel)] for turn in logged.turns)


def _row(turn: TurnRecord, channel: str) -> list[Any]:
    prediction, edit = turn.answer.get("prediction") or {}, turn.answer.get("edit")
    label = prediction.get("label")
    return [
        *(turn.conversation, turn.number, turn.created.isoformat(), channel, turn.person, turn.task),
        *(text.as_said(turn.sent), turn.intent, turn.status),
        *(label, prediction.get("probabilities", {}).get(label), turn.answer.get("foil")),
        *((text.as_said(Message(input=edit["input"])), edit["prediction"]["label"]) if edit else (None, None)),
        *(text.render(turn.reply.blocks), turn.seconds, turn.vote),
        *((turn.setup.model, turn.setup.revision) if turn.setup else (None, None)),
    ]


def _cell(value: Any) -> Any:
    if not isinstance(value, str):
        return value
    shown = value if len(value) <= _LONGEST_CELL else value[:_LONGEST_CELL] + "…"
    return f"'{shown}" if re.match(r"[\t\r]|[\s\0]*[-+=@－＋＝＠]", shown) else shown  # else a formula


def write_stories(log: Iterable[Logged], out: TextIO) -> None:
    out.write('version: "3.1"\nstories:')
    count = 0
    for logged in log:
        for first, steps in _stories(logged.turns):
            count += 1
            out.write(f"\n- story: {logged.conversation.id} from turn {first}\n  steps:\n")
            out.writelines(f"  - {step}\n" for step in steps)
    out.write("" if count else " []\n")


def _stories(turns: Iterable[TurnRecord]) -> Iterator[tuple[int, list[str]]]:
    """A story cannot hold an action that another action called for, so it ends before such a turn.

    The next one starts from the slots as they then stand, once no form is open.
    """
    slots: dict[str, Any] = {}
    form, first, steps = None, 0, list[str]()
    for turn in (turn for turn in turns if turn.events):
        if any(event["event"] in ("followup", "rewind", "undo", "restart") for event in turn.events):
            if steps:
                yield first, steps
            steps = []
        elif steps or not form:
            if not steps:
                first, steps = turn.number, [_slot(name, value) for name, value in slots.items() if value is not None]
            steps += filter(None, (_step(event, turn) for event in turn.events))
        for event in turn.events:
            if event["event"] == "slot":
                slots[event["name"]] = event["value"]
            elif event["event"] == "active_loop":
                form = event["name"]
    if steps:
        yield first, steps


def _step(event: RasaEvent, turn: TurnRecord) -> str | None:
    match event:
        case {"event": "user", "parse_data": {"intent": {"name": intent}}}:
            typed = turn.sent.text.strip() if not turn.sent.intent and intent != "nlu_fallback" else ""
            safe = typed.isprintable() and _SAFE_IN_A_STORY.fullmatch(typed)
            return f"intent: {intent}" + (f"\n    user: {json.dumps(typed, ensure_ascii=False)}" if safe else "")
        case {"event": "action", "name": name} if name in turn.actions:
            return f"action: {name}"
        case {"event": "slot", "name": name, "value": value}:
            return _slot(name, value)
        case {"event": "active_loop", "name": name}:
            return f"active_loop: {name or 'null'}"
    return None


def _slot(name: str, value: Any) -> str:
    return f"slot_was_set:\n    - {name}: {json.dumps(value, ensure_ascii=False)}"


WRITERS = {"jsonl": write_jsonl, "csv": write_csv, "stories": write_stories}
