"""A move is one small change that a search may make to a text."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

import numpy as np

from explainers.english import AUXILIARIES, FUNCTION_WORDS, PREPOSITIONS, is_negation, stem
from explainers.lexicon import can_be, fold, is_finite_verb
from explainers.text import Span, Splice, apply, sentences, word_distance, words

_DOUBLED = re.compile(r"\b(\w+(?: \w+)?) \1\b|\b(?:an?|the) (?:no|some|every)\b", re.IGNORECASE)


class Draft:
    """A text under edit, cut into words."""

    def __init__(self, text: str) -> None:
        self.text = text
        self.spans = words(text)
        self.words = [text[start:end] for start, end in self.spans]
        self.lower = [word.lower().replace("’", "'") for word in self.words]
        self.stems = [stem(word) for word in self.lower]
        self.content = np.array([word not in FUNCTION_WORDS for word in self.lower], dtype=bool)
        self.starts = np.array([start for start, _ in self.spans], dtype=int)

    @cached_property
    def sentences(self) -> list[Span]:
        return sentences(self.text)

    def gap_after(self, index: int) -> str:
        """The punctuation between a word and the next; "." after the last."""
        if not 0 <= index < len(self.spans) - 1:
            return "."
        return self.text[self.spans[index][1] : self.spans[index + 1][0]].strip()

    def negated(self, index: int) -> bool:
        for before in range(index - 1, max(index - 4, -1), -1):
            if self.gap_after(before) or self.lower[before] == "but":
                return False
            if is_negation(self.lower[before]):
                return self.lower[before + 1] not in ("only", "just")
        return False

    def span(self, first: int, last: int) -> Span:
        return self.spans[first][0], self.spans[last][1]


@dataclass(eq=False)
class Move:
    splices: tuple[Splice, ...]
    promise: float  # a guess at its worth, about 1 for a good one, before the predictor is asked
    oddness: float = 0  # how badly it reads, in words changed
    vetted: bool = True  # False until a language model has read it
    size: int = 1
    gain: float = 0  # measured fall in the shortfall

    @classmethod
    def of(
        cls, draft: Draft, splices: Iterable[Splice], promise: float, oddness: float = 0, vetted: bool = True
    ) -> "Move":
        made = tuple(splices)
        size = sum(word_distance(draft.text[start:end], new) for start, end, new in made)
        return cls(made, promise, oddness, vetted, size)

    def is_ungrammatical(self, draft: Draft) -> bool:
        """Faults that a small language model misses."""
        return self._stutters(draft.text) or self._leaves_no_verb(draft)

    def _leaves_no_verb(self, draft: Draft) -> bool:
        start, end, new = self.splices[0]
        if " " not in draft.text[start:end].strip() and new.lower() not in PREPOSITIONS:
            return False
        first, last = next((span for span in draft.sentences if span[1] >= end), (start, end))
        return _has_verb(draft.text[first:last]) and not _has_verb(draft.text[first:start] + new + draft.text[end:last])

    def _stutters(self, text: str) -> bool:
        """It says a word or two twice running, or "a no"."""
        return any(
            len(_DOUBLED.findall(text[max(start - 30, 0) : start] + new + text[end : end + 30]))
            > len(_DOUBLED.findall(text[max(start - 30, 0) : end + 30]))
            for start, end, new in self.splices
        )

    def clashes(self, other: "Move") -> bool:
        """They touch the same or neighbouring words, or would repeat a new word close by."""
        return any(
            (a.start <= b.end + 1 and b.start <= a.end + 1)
            or (
                abs(a.start - b.start) < 120
                and len(a.text) > 3
                and a.text.lower().split()[-1:] == b.text.lower().split()[-1:]
            )
            for a in self.splices
            for b in other.splices
        )


def _has_verb(text: str) -> bool:
    """With something after it: "She supports." is no sentence either."""
    found = [fold(text[start:end]) for start, end in words(text)]
    return any(
        word in AUXILIARIES or is_finite_verb(word) or (before != "to" and _only_a_verb(word))
        for before, word in pairwise(found[: -1 if len(found) < 3 else None])
    )


def _only_a_verb(word: str) -> bool:
    return can_be(word, "VERB") and not can_be(word, "NOUN") and not word.endswith("ing")


def after(text: str, moves: Iterable[Move]) -> str:
    return apply(text, (splice for move in moves for splice in move.splices))


def compatible(moves: Iterable[Move]) -> list[Move]:
    chosen: list[Move] = []
    for move in moves:
        if not any(move.clashes(other) for other in chosen):
            chosen.append(move)
    return chosen
