"""The parts of a text that people name rather than quote: sentences, choices, the rating, the emoji."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from typing import Literal

from explainers.lexicon import KINDS
from explainers.text import Span
from explainers.whatif.document import CONTRACTED_NOT, Document
from explainers.whatif.phrases import phrase

Kind = Literal["words", "thing", "clause", "sentence", "range", "field", "item"]

_BRACKETS = "(bracket~|parentheses|parenthesis|parens)"
_PART = "(part|bit|text|stuff|words|everything|whats|what is|anything|comment|aside|phrase)"
_EMOJI = (
    "[\u2600-\u27bf\U0001f000-\U0001faff][\u2600-\u27bf\U0001f000-\U0001faff\ufe0f\u200d]*|(?<!\\S)[:;]-?[()DP](?!\\w)"
)
_NUMBER = r"(?<![\w.,])\d+(?:[.,]\d+)*"
NAMED_THINGS = {
    "(star|numeric|final)? (rating|score|grade|stars)": (
        rf"{_NUMBER}(?:/\d+| out of \d+|[ -]stars?)|\b(?:one|two|three|four|five|zero)[ -]stars?|[★⭐]+"
    ),
    "(number~|digit~|figure~)": rf"{_NUMBER}(?:/\d+)?",
    "(price~|amount|cost)": rf"[$€£¥]{_NUMBER}|{_NUMBER} ?(?:dollars|euros|pounds|€)",
    "(percentage|percent)": rf"{_NUMBER} ?(?:%|percent)",
    "(year|date)": rf"\b{KINDS['year']}\b",
    "(day|date)": rf"\b{KINDS['day']}\b",
    "month": rf"\b(?:{KINDS['month']})\b",
    "time": rf"\b(?:{KINDS['time']})\b",
    "(colour|color)": rf"\b(?:{KINDS['colour']})\b",
    "(emoji|emojis|emoticon~|smiley|smileys|smiley face)": _EMOJI,
    "(link~|url|urls)": r"(?:https?://|www\.)\S*[\w/]",
    "(hashtag|hashtags)": r"(?<!\w)#\w+",
    "(@? mention~|handle~|username~)": r"(?<!\w)@\w+",
    "(negation~)": rf"\b(?:not|never)\b|{CONTRACTED_NOT}",
    "(exclamation~|exclamation (mark~|point~))": "!+",
    "question mark~": r"\?+",
    "(full stop~|period~|dot~)": r"(?<!\.)\.(?![.\w])",
    "(ellipsis|ellipses)": r"\.{3,}|…",
    "comma~": r",(?!\d)",
    "semicolon~": ";",
    "colon~": r":(?!\d|/)",
    "(dash~|hyphen~)": "[-–—]+",
    "(quotes|(quotation|quote) marks)": '["“”]',
    "punctuation marks?": r"[.,](?!\d)|[!?;:…]",
    _BRACKETS: r"[()\[\]]",
    f"({_PART} (in|inside|between|within) the? {_BRACKETS}|parenthetical {_PART}?|bracketed {_PART}"
    f"|{_BRACKETS} and ({_PART} (in|inside) them?|their contents))": (r"\([^()]*\)|\[[^\[\]]*\]"),
    f"({_PART} (in|inside) the? (quotes|quotation marks)|quoted {_PART}|quote|quotation)": '"[^"]*"|“[^“”]*”',
    "html? (tag~|markup)": r"</?\w+ ?/?>",
}
_THINGS = [(phrase(name), re.compile(pattern, re.IGNORECASE)) for name, pattern in NAMED_THINGS.items()]
_MARKS = {
    "exclamation (mark~|point~)?": "!",
    "question mark~": "?",
    "(full stop|period|dot)": ".",
    "comma": ",",
    "semicolon": ";",
    "colon": ":",
    "ellipsis": "...",
    "(smiley (face|emoji)?|(smiling|happy) (face|emoji))": "🙂",
    "(sad|frowning|frowny) (face|emoji)": "🙁",
    "angry (face|emoji)": "😠",
    "heart emoji": "❤️",
    "thumbs up emoji?": "👍",
    "thumbs down emoji?": "👎",
    "(nothing|blank|empty string)": "",
}
NAMED_MARKS = [(phrase(f"(a|an|one|(?P<count>two|three|#))? {name}"), mark) for name, mark in _MARKS.items()]


def within(spans: Sequence[Span], region: Span) -> list[Span]:
    """Those of the sorted spans that lie inside the region."""
    first = bisect_left(spans, region[0], key=lambda span: span[0])
    return list(spans[first : bisect_right(spans, region[1], key=lambda span: span[1])])


def named_things(document: Document, name: str) -> tuple[list[Span], bool]:
    """The places, and whether the name means all of them."""
    patterns = [pattern for names, pattern in _THINGS if names.fullmatch(name)]
    spans = sorted(
        match.span()
        for pattern in patterns
        for part in document.parts
        for match in pattern.finditer(document.text, part.start, part.end)
    )
    return spans, name.endswith(("s ", "punctuation ", "emoji ", "markup "))


def units(document: Document, unit: str, home: Span) -> tuple[Kind, list[Span]]:
    if unit in ("choice", "option", "answer", "document"):
        field = document.task.field_of_kind("documents" if unit == "document" else "choices")
        return "item", [(part.start, part.end) for part in document.parts if part.field == field]
    if unit == "word":
        return "thing", within([(word.start, word.end) for word in document.words], home)
    sentences = within(document.sentences, home)
    if unit in ("line", "paragraph"):
        lines = [document.trimmed(line.span()) for line in re.compile(r"\S[^\n]*").finditer(document.text, *home)]
        return "sentence", lines if len(lines) > 1 or unit == "paragraph" else sentences
    if unit == "sentence":
        return "sentence", sentences
    if unit != "half":
        return "clause", within(document.clauses, home)
    pieces = sentences if len(sentences) > 1 else within(document.clauses, home)
    middle = len(pieces) // 2
    halves = [(half[0][0], half[-1][1]) for half in (pieces[:middle], pieces[middle:]) if middle]
    return "sentence" if len(sentences) > 1 else "clause", halves
