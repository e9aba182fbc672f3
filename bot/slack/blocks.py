"""A turn as a Block Kit message. People's text goes only where Slack reads no markup: rich text and plain text."""

import html
import json
from collections.abc import Iterable, Iterator
from typing import Any

from actions.phrasing import clipped
from actions.replies import Block, Diff, Highlighted, Picture, Table, Text, Verdict
from bot.engine.running import Activity
from bot.records import TurnRecord
from bot.render import pieces, text
from explainers.tasks import Task

Json = dict[str, Any]

_MOST_BLOCKS = 50
_MOST_BUTTONS = 25
_LONGEST_VALUE = 2_000
_LONGEST_MESSAGE = 12_000  # characters of JSON; Slack has refused messages near 13,000
_BLOCK_SIZES = (2_800, 1_200, 500, 200)  # tried in turn until the message fits; Slack's limit is 3,000
_RUN_OVERHEAD = 50  # characters of JSON around each run
_STYLES = {"for": "bold", "added": "bold", "against": "italic", "removed": "strike", "unread": "code"}


def message(turn: TurnRecord, task: Task, activity: Activity, echo: bool) -> Json:
    """The arguments of chat.postMessage and chat.update. `echo` repeats a request that Slack itself does not show."""
    head = [note(f"› {clipped(text.as_said(turn.sent), 300)}")] if echo else []
    foot = list(_controls(turn, task) if turn.finished else _working(turn, activity))

    def fits(body: list[Json]) -> bool:
        whole = head + body + foot
        return len(whole) <= _MOST_BLOCKS and len(json.dumps(whole, ensure_ascii=False)) <= _LONGEST_MESSAGE

    for size in _BLOCK_SIZES:
        body = [_block(block, size) for block in turn.reply.blocks[:_MOST_BLOCKS]]
        if fits(body):
            break
    else:
        foot.insert(0, note("The rest is too long for Slack."))
        while body and not fits(body):
            body.pop()
    summary = next((block.text for block in turn.reply.blocks if isinstance(block, Text)), "Working on it…")
    return notice(summary) | {"blocks": head + body + foot}


def notice(sentence: str) -> Json:
    """`text` is what a notification shows, and the one place where Slack would read markup."""
    return {"text": html.escape(clipped(sentence, 300), quote=False), "blocks": [], "parse": "none", "mrkdwn": False}


def plain_text(content: str, limit: int) -> Json:
    return {"type": "plain_text", "text": _inert(clipped(content, limit - 25))[:limit] or "…", "emoji": False}


def note(content: str, limit: int = 2_000) -> Json:
    return {"type": "context", "elements": [plain_text(content, min(limit, 2_000))]}


def _inert(content: str) -> str:
    # Literal text pings nobody, but it may be copied into a message, or read by another app.
    return content.replace("<!", "<\u2060!").replace("<@", "<\u2060@")


def _block(block: Block, size: int) -> Json:
    match block:
        case Text(tone="note"):
            return note(block.text, size)
        case Text(tone="generated"):
            return _rich(size, section=[("against", f"{text.GENERATED}:")], quote=[("same", block.text)])
        case Text():
            return _rich(size, section=[("same", f"⚠️ {block.text}" if block.tone == "warning" else block.text)])
        case Verdict():
            return _rich(size, preformatted=[("same", text.columns(pieces.bars(block)))])
        case Picture():
            return note(pieces.picture_in_words(block), size)
        case Table():
            return _rich(size, preformatted=[("same", text.columns([block.header, *block.rows]))])
        case Highlighted() | Diff():
            caption = [("same", f"{name}: ")] if (name := pieces.caption(block)) else []
            legend = [part for meaning in pieces.legend(block) for part in (("same", " · "), meaning)][1:]
            return _rich(size, quote=[*caption, *pieces.runs(block)], section=legend)


def _rich(size: int, **parts: Iterable[tuple[str, str]]) -> Json:
    elements = [{"type": f"rich_text_{kind}", "elements": list(_texts(runs, size))} for kind, runs in parts.items()]
    filled = [element for element in elements if element["elements"]]
    return {"type": "rich_text", "elements": filled} if filled else note("…")


def _texts(runs: Iterable[tuple[str, str]], room: int) -> Iterator[Json]:
    for mark, content in runs:
        if content := _inert(content):
            style = {"style": {_STYLES[mark]: True}} if mark in _STYLES else {}
            yield {"type": "text", "text": content[: max(room, 0)] + "…" * (len(content) > room), **style}
            if len(content) > room:
                return
            room -= len(content) + _RUN_OVERHEAD


def _button(action: str, label: str, value: object) -> Json:
    encoded = json.dumps(value, ensure_ascii=False).replace("<", "\\u003c")
    return {"type": "button", "action_id": action, "text": plain_text(label, 75), "value": encoded}


def _working(turn: TurnRecord, activity: Activity) -> Iterator[Json]:
    if activity.draft:
        yield _block(Text(text=activity.draft, tone="generated"), _BLOCK_SIZES[1])
    progress = activity.progress
    share = f" {progress.share:.0%}" if progress and progress.share is not None else ""
    yield note(f"⏳ {progress.doing if progress else 'Working on it'}…{share}", 300)
    yield {"type": "actions", "elements": [_button("stop", "Stop", [turn.conversation, turn.number])]}


def _controls(turn: TurnRecord, task: Task) -> Iterator[Json]:
    this_turn = [turn.conversation, turn.number]
    own = []
    if (
        turn.answer.get("input")
        and "what_if" in task.questions
        and any(field.editable for field in task.without_photo().fields)
    ):
        own.append(_button("edit", "Edit the input", this_turn))
    if len(task.fields) > 1 and not task.field_of_kind("image"):
        own.append(_button("new", "New input", this_turn))
    if any(turn.answer.get(key) for key in ("highlights", "regions", "rationale", "edit")):
        own += [_button("helpful", "Helpful", this_turn), _button("unhelpful", "Not helpful", this_turn)]
    offered, room = [], _LONGEST_MESSAGE // 2
    for at, button in enumerate(turn.reply.buttons[: _MOST_BUTTONS - len(own)]):
        made = _button(f"click-{at}", button.label, button.model_dump())
        room -= len(json.dumps(made, ensure_ascii=False))
        if len(made["value"]) <= _LONGEST_VALUE and room > 0:
            offered.append(made)
    for row in (offered, own):
        if row:
            yield {"type": "actions", "elements": row}
