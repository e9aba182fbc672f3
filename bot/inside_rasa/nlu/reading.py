"""A whole message: a text for the model, a question, both, or several questions."""

import re
from collections.abc import Callable, Collection, Iterator
from functools import cache
from itertools import islice, pairwise
from typing import NamedTuple

from bot.inside_rasa.nlu.classifier import TEXT, Guess

UNCLEAR = "nlu_fallback"
_SOCIAL = ("greet", "thanks", "affirm")
_GOES_WITH_A_WHAT_IF = {"predict", "another", "fix_words"}  # "…and try again", "…and keep the rest"
_QUOTING = ("fix_words", "free_words", "rules_out")  # their quotes hold words of the input, not a new one
_NEVER_ASKED = ("thanks", "affirm", "goodbye")

_IS_TEXT, _CERTAIN = 0.45, 0.9
_KNOWN, _LEAD = 0.28, 1.1  # a request must be this likely, plus so many times a text's chance, or the bot asks
_SURE = 0.6  # what each piece needs before a message is taken apart
_LONG = 400  # characters. No question is this long, except a what-if that spells out a new version.
_EDGE = 120  # a question that comes with its text lies within this many characters of one end
_MAX_PIECES = 4

_QUOTED = re.compile(r"\"([^\"]+)\"|“([^”]+)”|(?<!\w)['‘](.+?)['’](?!\w)", re.DOTALL)
_OPENERS = (
    r"why|how|what|which|whats|who|can|could|would|will|is|are|do|does|show|tell|give|explain|make|find|try|keep|undo"
    r"|compare|flip|fix|go|switch|i want|i'd|please"
)
_JOIN = re.compile(
    rf"(?i)(?:[?.!;]+\s+|,\s*(?=(?:{_OPENERS}|and|also|then|plus)\b)"
    rf"|\s(?=(?:and|then|plus|&) (?:also |then )?(?:{_OPENERS})\b))"
    r"(?:(?:and|also|then|plus|&),?\s+)*"
)
_HEADING = re.compile(rf"(?i)(?!(?:{_OPENERS})$)\w+")  # "Evidence:" and "Verdict:" belong to their text
_EXCLAMATION = re.compile(r"\w+!")
_MARKED_BREAK = re.compile(r"[?]?(?::\s|:(?=\D)|\s*\n|\s[-–—]\s)\s*")
_SENTENCE_BREAK = re.compile(r"(?<=[?.!])\s+|(?<=[?.!][\"”'’])\s+")
# A review may open or close with a question of its own. One that is put to the bot speaks of the model or its answer.
_ABOUT_THE_MODEL = re.compile(
    r"(?i)\b(?:model|predict\w*|classif\w+|label\w*|flag\w*|positive|negative|neutral|sentiment|explain (?:this|it)"
    r"|(?:change|flip|fix) (?:it|this|that)|this (?:text|answer|one)|how (?:sure|confident))\b"
)


class Part(NamedTuple):
    intent: str
    kind: str
    start: int = 0
    end: int | None = None


class Reading(NamedTuple):
    ranking: list[tuple[str, float]]  # the first is the message's intent
    parts: list[Part]  # in the order to deal with them


class Reader:
    def __init__(self, classify: Callable[[str], Guess], combinable: Collection[str], about_a_text: Collection[str]):
        self._classify, self._combinable, self._about_a_text = classify, combinable, about_a_text

    def __call__(self, message: str) -> Reading:
        classify = cache(self._classify)
        reading = self._with_text(message, classify) or self._whole(message, classify)
        # A long message may have lost its middle on the way here, so late offsets count from its end.
        return reading._replace(parts=[_from_nearer_end(part, len(message)) for part in reading.parts])

    def _whole(self, message: str, classify: Callable[[str], Guess]) -> Reading:
        guess = classify(message)
        long_what_if = guess.intent == "what_if" and guess.confidence >= _CERTAIN
        if guess.text_share >= _CERTAIN or (len(message) > _LONG and not long_what_if):
            return _as_text(guess)
        questions = self._questions(message, 0, len(message), classify)
        if len(questions) > 1:
            return _led_by(questions[0].intent, guess, questions)
        if questions and (guess.intent != questions[0].intent or guess.confidence < _SURE):
            return _led_by(questions[0].intent, guess, [Part(questions[0].intent, questions[0].kind)])
        if guess.text_share >= _IS_TEXT:
            return _as_text(guess)
        doubtful = guess.confidence < _KNOWN + _LEAD * guess.text_share
        if doubtful or (guess.intent in _NEVER_ASKED and message.endswith("?")):
            return Reading([(UNCLEAR, 1 - guess.confidence), *guess.ranking], [Part(UNCLEAR, "")])
        return Reading(guess.ranking, [Part(guess.intent, guess.kind)])

    def _questions(self, message: str, start: int, end: int, classify: Callable[[str], Guess]) -> list[Part]:
        """The different things asked in a stretch that holds several sentences or clauses, if all are requests."""
        masked = _QUOTED.sub(lambda quote: "x" * len(quote[0]), message[start:end])
        joins = [(start + join.start(), start + join.end()) for join in _JOIN.finditer(masked)]
        joins = [(stop, resume) for stop, resume in joins if start < stop and resume < end]
        if not 0 < len(joins) < _MAX_PIECES:
            return []
        parts: list[Part] = []
        for (_, left), (right, _) in pairwise([(start, start), *joins, (end, end)]):
            guess = classify(message[left:right])
            if guess.intent in _SOCIAL or (left == start and _EXCLAMATION.fullmatch(message, left, right + 1)):
                continue
            if guess.intent not in self._combinable or guess.confidence < _SURE:
                return []
            if parts and parts[-1].intent == "what_if" and {guess.intent, guess.kind} & _GOES_WITH_A_WHAT_IF:
                parts[-1] = parts[-1]._replace(end=right)
            elif parts and parts[-1].intent == guess.intent:
                parts[-1] = parts[-1]._replace(kind=parts[-1].kind or guess.kind, end=right)
            else:
                parts.append(Part(guess.intent, guess.kind, left, right))
        return parts

    def _with_text(self, message: str, classify: Callable[[str], Guess]) -> Reading | None:
        """ "Why is this negative: …", or the text first and the question after it."""
        for text, (start, end), asked in islice(_divisions(message), 3):
            guess = classify(asked)
            if (guess.intent, guess.kind) == (TEXT.intent, "announced") and guess.confidence - guess.text_share >= 0.8:
                return Reading(guess.ranking, [text])
            if (
                guess.intent == "what_if"
                and guess.confidence >= _SURE
                and guess.text_share < 0.1
                and message[end : end + 1] == ":"
            ):
                return Reading(guess.ranking, [Part("what_if", "")])  # "what if it said: …"
            if start == 0 and _HEADING.fullmatch(asked) and not _ABOUT_THE_MODEL.search(asked):
                continue
            questions = self._questions(message, start, end, classify) if asked == message[start:end] else []
            if len(questions) < 2:
                questions = [Part(guess.intent, guess.kind, start, end)] if guess.confidence >= _SURE else []
            if not questions or questions[0].intent not in self._about_a_text or guess.text_share > 0.1:
                continue
            if text.kind == "quoted" and (guess.kind in _QUOTING or classify(message).intent == "what_if"):
                continue
            if classify(message[text.start : text.end]).text_share >= _IS_TEXT:
                return _led_by(questions[0].intent, guess, [text, *questions])
        return None


def _divisions(message: str) -> Iterator[tuple[Part, tuple[int, int], str]]:
    """Ways to cut a message into a text, the span of a question about it, and that question as it would be asked."""
    size = len(message)
    first = _MARKED_BREAK.search(message, 0, _EDGE)
    if first and first.start() and first.end() < size and not _inside_quotes(message, first.start()):
        yield _unquoted(message, first.end(), size), (0, first.start()), message[: first.start()]
    quote = _QUOTED.search(message)
    if (
        quote
        and len(quote[0].split()) > 2
        and 0 < size - len(quote[0]) <= _EDGE
        and not _QUOTED.search(message, quote.end())
    ):
        before, after = message[: quote.start()], message[quote.end() :]
        span = (quote.end(), size) if len(after) > len(before) or size - quote.end() > 8 else (0, quote.start())
        asked = f"{before}this{after}" if before.strip() and after.strip(" ?.!") else before + after
        yield Part(TEXT.intent, "quoted", quote.start() + 1, quote.end() - 1), span, asked.strip(" -–—:,")
    if (gap := _SENTENCE_BREAK.search(message, 0, _EDGE)) and _ABOUT_THE_MODEL.search(message, 0, gap.start()):
        yield _unquoted(message, gap.end(), size), (0, gap.start()), message[: gap.start()]
    tail = max(0, size - _EDGE)
    gaps = sorted([*_MARKED_BREAK.finditer(message, tail), *_SENTENCE_BREAK.finditer(message, tail)], key=re.Match.end)
    for last in gaps[-1:]:
        if last.end() < size and ("\n" in last[0] or _ABOUT_THE_MODEL.search(message, last.end())):
            end = last.start() + last[0].startswith("?")
            yield _unquoted(message, 0, end), (last.end(), size), message[last.end() :]


def _inside_quotes(message: str, position: int) -> bool:
    return any(quote.start() < position < quote.end() for quote in _QUOTED.finditer(message))


def _unquoted(message: str, start: int, end: int) -> Part:
    quote = _QUOTED.match(message, start, end)
    inset = quote is not None and quote.end() == end
    return Part(*TEXT, start + inset, end - inset)


def _as_text(guess: Guess) -> Reading:
    return _led_by(TEXT.intent, guess, [Part(*TEXT)])


def _led_by(intent: str, guess: Guess, parts: list[Part]) -> Reading:
    others = [ranked for ranked in guess.ranking if ranked[0] != intent]
    return Reading([(intent, max(dict(guess.ranking).get(intent, 0), _IS_TEXT)), *others], parts)


def _from_nearer_end(part: Part, size: int) -> Part:
    start, end = (at if at is None or at <= size / 2 else at - size for at in (part.start, part.end))
    return part._replace(start=start or 0, end=end or None)
