"""Words, sentences and diffs, as offsets into the untouched text."""

import re
from collections.abc import Iterable
from typing import Literal, NamedTuple

from rapidfuzz.distance import Levenshtein

Span = tuple[int, int]

_MARKS = "\u0300-\u036f\u0483-\u0489\u0591-\u05c7\u064b-\u065f\u0900-\u0963\u0966-\u0dff\u0e31-\u0e4e"
_LETTER = rf"[\w{_MARKS}]"
_IDEOGRAPH = "[\u3040-\u30ff\u3400-\u9fff]"
_EMOJI = "[\u2600-\u27bf\U0001f000-\U0001faff]"
_WORD = (
    rf"{_IDEOGRAPH}|{_LETTER}+(?:(?:['’-]|(?<=\d)[.,/:](?=\d))(?!{_IDEOGRAPH}){_LETTER}+)*"
    rf"|{_EMOJI}(?:[\ufe0f\U0001f3fb-\U0001f3ff\U0001f1e6-\U0001f1ff]|\u200d{_EMOJI})*"
)
_MARKUP = r"</?(?:br|p|b|i|em|div|span)\s?/?>"
_WORDS = re.compile(rf"{_MARKUP}|({_WORD})")
_PIECES = re.compile(rf"{_WORD}|\s+|.", re.DOTALL)
_TOKENS = re.compile(r"\w+|[^\w\s]")
_ABBREVIATION = re.compile(r"\b(?:Mrs?|Ms|Dr|Prof|St|Jr|Sr|vs|Inc|Corp|Co|Ltd|Gen|Sen|Gov|Mt|e\.g|i\.e|[A-HJ-Z])$")
_PARAGRAPH = r"\n[^\S\n]*\n|<br\s?/?>"
_SENTENCE_END = re.compile(rf"(?<![.!?…])([.!?…]+[\"'”’)]*)(?:\s+|(?=<br)|$)|([。！？])|{_PARAGRAPH}")


class Splice(NamedTuple):
    """Put `text` in place of [start, end)."""

    start: int
    end: int
    text: str


class Segment(NamedTuple):
    kind: Literal["same", "removed", "added"]
    text: str


def words(text: str) -> list[Span]:
    """Whole words, numbers such as 7/10, and emoji."""
    return [match.span(1) for match in _WORDS.finditer(text) if match[1]]


def sentences(text: str) -> list[Span]:
    """Sentences with their closing punctuation and without the space around them."""
    cuts, start = [], 0
    for match in _SENTENCE_END.finditer(text):
        if match[1] == "." and _ABBREVIATION.search(text, max(0, match.start() - 4), match.start()):
            continue
        cuts.append((start, match.end(match.lastindex) if match.lastindex else match.start()))
        start = match.end()
    cuts.append((start, len(text)))
    pieces = ((start, text[start:end]) for start, end in cuts)
    return [(at + len(part) - len(part.lstrip()), at + len(part.rstrip())) for at, part in pieces if part.strip()]


def apply(text: str, splices: Iterable[Splice]) -> str:
    """Apply splices that do not overlap. Every other character is kept."""
    parts, position = [], 0
    for start, end, new in sorted(splices):
        parts += [text[position : max(position, start)], new]
        position = max(position, end)
    return "".join(parts) + text[position:]


def removal(text: str, start: int, end: int) -> Splice:
    """Remove a span together with one of the spaces beside it."""
    if text[end : end + 1] == " " and (start == 0 or not text[start - 1].isalnum()):
        return Splice(start, end + 1, "")
    return Splice(start - (text[start - 1 : start] == " "), end, "")


def splices(before: str, after: str) -> list[Splice]:
    """The whole-word changes that turn `before` into `after`; neighbouring ones are joined."""
    old, new = _PIECES.findall(before), _PIECES.findall(after)
    found: list[Splice] = []
    position = 0
    for step in Levenshtein.opcodes(old, new):
        end = position + sum(map(len, old[step.src_start : step.src_end]))
        if step.tag != "equal":
            start, added = position, "".join(new[step.dest_start : step.dest_end])
            if found and not (gap := before[found[-1].end : start]).strip():
                last = found.pop()
                start, added = last.start, last.text + gap + added
            found.append(Splice(start, end, added))
        position = end
    return found


def diff(before: str, after: str) -> list[Segment]:
    segments, position = [], 0
    for start, end, added in splices(before, after):
        segments += [Segment("same", before[position:start]), Segment("removed", before[start:end])]
        segments.append(Segment("added", added))
        position = end
    return [segment for segment in [*segments, Segment("same", before[position:])] if segment.text]


def tokens(text: str) -> list[Span]:
    """Words and punctuation marks, the units in which an edit is measured."""
    return [match.span() for match in _TOKENS.finditer(text)]


def word_distance(before: str, after: str) -> int:
    return Levenshtein.distance(_TOKENS.findall(before), _TOKENS.findall(after))


def edit_size(before: str, after: str) -> float:
    return word_distance(before, after) / max(len(_TOKENS.findall(before)), 1)


def occurrences(text: str, phrase: str) -> list[Span]:
    """Where `phrase` stands as whole words, whatever its case and spacing."""
    pattern = r"\s+".join(map(re.escape, phrase.split()))
    edge = rf"(?!{_IDEOGRAPH})\w"
    return [m.span() for m in re.finditer(rf"(?<!{edge}){pattern}(?!{edge})", text, re.IGNORECASE)] if pattern else []


def surroundings(text: str, start: int, end: int, count: int) -> Span:
    """The span widened by up to `count` words each way, within its paragraph."""
    left = re.split(_PARAGRAPH, text[max(0, start - 20 * count) : start])[-1]
    right = re.split(_PARAGRAPH, text[end : end + 20 * count])[0]
    before, after = words(left), words(right)
    return (
        start - len(left) + (before[-count][0] if len(before) > count else 0),
        end + (after[count][0] if len(after) > count else len(right)),
    )
