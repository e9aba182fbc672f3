"""The form for a new or edited input: one box for each text."""

import json

from actions.phrasing import spoken
from bot.slack.blocks import Json, note, plain_text
from explainers.results import Input
from explainers.tasks import Field, Task, texts_of

CALLBACK = "input"
_LONGEST_TEXT = 3_000  # that a box holds
_MOST_BLOCKS = 100
_FEWEST_BOXES = {"text": 1, "documents": 3, "choices": 4, "image": 1}


def can_hold(input: Input) -> bool:
    return all(len(text) <= _LONGEST_TEXT for value in input.values() for text in texts_of(value))


def view(task: Task, input: Input, editing: bool, metadata: Json) -> Json:
    boxes, kept = [], []
    room = max((_MOST_BLOCKS - 1) // len(task.fields), 1)
    for number, field in enumerate(task.fields):
        if field.kind == "image" or (editing and not field.editable):
            continue
        for item, text in enumerate(_texts(field, input)):
            if len(text) <= _LONGEST_TEXT and item < room:
                boxes.append(_box(field, f"{number}.{item}", item, text))
            elif text:
                kept.append(spoken(field.name))
    too_long = f"Too long for Slack's form, and kept as it is: {', '.join(dict.fromkeys(kept))}."
    return {
        "type": "modal",
        "callback_id": CALLBACK,
        "private_metadata": json.dumps(metadata),
        "title": {"type": "plain_text", "text": "What if…" if editing else "New input"},
        **({"submit": {"type": "plain_text", "text": "Ask"}} if boxes else {}),
        "blocks": boxes[: _MOST_BLOCKS - 1] + ([note(too_long)] if kept else []),
    }


def filled_in(task: Task, before: Input, submitted: Json) -> Input:
    """`before`, with the text of each box that the form had."""
    values, input = submitted["state"]["values"], Input()
    for number, field in enumerate(task.fields):
        texts = [
            values[box]["text"].get("value") or "" if (box := f"{number}.{item}") in values else text
            for item, text in enumerate(_texts(field, before))
        ]
        if texts := [text for text in texts if text.strip()]:
            single = field.kind in ("text", "image") or (len(texts) == 1 and isinstance(before.get(field.name), str))
            input[field.name] = texts[0] if single else texts
    return input


def _texts(field: Field, input: Input) -> list[str]:
    texts = texts_of(input.get(field.name, []))
    spare = 0 if field.kind in ("text", "image") else 1
    return texts + [""] * max(spare, _FEWEST_BOXES[field.kind] - len(texts))


def _box(field: Field, id: str, item: int, text: str) -> Json:
    name = spoken(field.name).capitalize()
    element = {"type": "plain_text_input", "action_id": "text", "multiline": field.kind != "choices"}
    return {
        "type": "input",
        "block_id": id,
        "label": plain_text(name if field.kind == "text" else f"{name} {item + 1}", 150),
        "optional": field.optional or field.kind != "text",
        "element": element | ({"initial_value": text} if text else {}),
    }
