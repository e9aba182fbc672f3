"""A reply as plain text, or with a terminal's colours on top of the same marks."""

import re
from collections.abc import Callable, Iterable, Sequence

from actions.phrasing import clipped
from actions.replies import Block, Diff, Highlighted, Picture, Table, Text, Verdict
from bot.records import Message, TurnRecord
from bot.render import pieces
from explainers.tasks import texts_of

Paint = Callable[[str, str], str]  # from a mark or tone, and a text

GENERATED = "Written by a language model"
_BRACKETS = {"for": "[{}]", "against": "⟨{}⟩", "unread": "⸢{}⸣", "removed": "[-{}-]", "added": "{{+{}+}}"}
_COLOURS = {
    "for": "1;33",
    "against": "1;36",
    "removed": "31",
    "added": "1;32",
    "warning": "33",
    "generated": "3",
    **dict.fromkeys(["unread", "gap", "note"], "2"),
}
# What a terminal would obey, or reorder the line by.
_CONTROLS = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


def plain(_: str, text: str) -> str:
    return text


def inert(_: str, text: str) -> str:
    return _CONTROLS.sub("\ufffd", text.replace("\r\n", "\n"))


def coloured(mark: str, text: str) -> str:
    return f"\x1b[{_COLOURS[mark]}m{inert(mark, text)}\x1b[0m" if mark in _COLOURS else inert(mark, text)


def render(blocks: Iterable[Block], paint: Paint = plain) -> str:
    return "\n".join(_block(block, paint) for block in blocks)


def columns(rows: Sequence[Sequence[str]]) -> str:
    cells = [[clipped(cell, 100) for cell in row] for row in rows]
    widths = [max(map(len, column)) for column in zip(*cells, strict=False)]
    return "\n".join("  ".join(map(str.ljust, row, widths)).rstrip() for row in cells)


def as_said(message: Message) -> str:
    """A message as the person would recognise it."""
    fields = [f"{name}: {' / '.join(texts_of(value))}" for name, value in (message.input or {}).items() if value]
    attached = "(a photo)" if "photo" in message.entities else ""
    return "\n".join(filter(None, [attached, message.text, *fields])) or (message.intent or "").replace("_", " ")


def transcript(turns: Iterable[TurnRecord]) -> str:
    return "\n".join(f"You: {as_said(turn.sent)}\n\naskwhy: {render(turn.reply.blocks)}\n" for turn in turns)


def _block(block: Block, paint: Paint) -> str:
    match block:
        case Text(tone="generated"):
            return f"{paint('note', f'{GENERATED}:')} {paint('generated', block.text)}"
        case Text():
            return paint(block.tone, block.text)
        case Verdict():
            return _indented(paint("same", columns(pieces.bars(block))))
        case Picture():
            return _indented(paint("note", pieces.picture_in_words(block)))
        case Table():
            return _indented(paint("same", columns([block.header, *block.rows])))
        case Highlighted() | Diff():
            caption, legend = pieces.caption(block), pieces.legend(block)
            lines = [(paint("note", f"{caption}: ") if caption else "") + _marked(pieces.runs(block), paint, "")]
            return _indented("\n".join([*lines, _marked(legend, paint, "  ")] if legend else lines))


def _marked(runs: list[pieces.Run], paint: Paint, between: str) -> str:
    return between.join(paint(run.mark, _BRACKETS.get(run.mark, "{}").format(run.text)) for run in runs)


def _indented(text: str) -> str:
    return "  " + text.replace("\n", "\n  ")
