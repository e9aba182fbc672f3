"""A supposition's words beside the input's tokens. Both are addressed by index."""

import re
from bisect import bisect_left
from itertools import pairwise
from typing import NamedTuple

from explainers.lexicon import (
    AUXILIARIES,
    CONJUNCTIONS,
    DETERMINERS,
    NEGATIONS,
    PREPOSITIONS,
    PRONOUNS,
    Token,
    can_be,
    fold,
    is_finite_verb,
    is_participle,
    kind_of,
    stem,
    tokens,
)
from explainers.text import Span
from explainers.typography import Edit
from explainers.whatif.document import Document

# Words that people add or drop when they restate a text, meaning no change by it.
UNSPOKEN = (DETERMINERS | PRONOUNS | AUXILIARIES | {"there"}) - NEGATIONS
NEGATED_BE = ("isnt", "arent", "wasnt", "werent")
_SPELT_OUT = {"d": " would", "ll": " will"}
_MOST_PLACES = 200


class Guess(NamedTuple):
    cost: float
    edits: tuple[Edit, ...]
    is_sure: bool = True


class Pair(NamedTuple):
    """A word that was said, and the same word in the input."""

    said: int
    found: int


class Supposition:
    def __init__(self, document: Document, said: str, region: Span) -> None:
        self.document, self.region, self.key = document, region, document.key
        # "Had been" and "would have" are only the grammar of supposing.
        said = re.sub(r"\b(?:had|would)( ?n[o'’]?t) be(?:en)?\b", r"was\1", said)
        self._said = re.sub(
            r"\b(\w+)['’](d|ll)\b",
            lambda m: m[0] if fold(m[0]) in document.vocabulary else m[1] + _SPELT_OUT[m[2]],
            said,
        )
        self._words = [
            word
            for word, following in pairwise([*tokens(self._said), Token(0, 0, "", False)])
            if not (word.key in ("had", "would") and is_participle(following.key))
        ]
        self.keys = [word.key for word in self._words]

    def text(self, first: int, last: int | None = None) -> str:
        words = self._words[first:last]
        return self._said[words[0].start : words[-1].end] if words else ""

    def put(self, first: int, last: int, text: str) -> Edit:
        """In place of the input's tokens [first, last)."""
        found = self.document.tokens
        if first == last:
            return Edit(found[first - 1].end, found[first - 1].end, text, "after")
        return Edit(found[first].start, found[last - 1].end, text)

    def places(self, key: str) -> list[int]:
        document = self.document
        places = document.by_stem.get(stem(key)) or [
            at for near in document.nearest(key)[:1] for at in document.by_stem[stem(near)]
        ]
        first, last = (bisect_left(places, document.index_at(edge)) for edge in self.region)
        return places[first:last][:_MOST_PLACES]

    def sentence_around(self, index: int) -> range:
        start, end = self.document.sentence_at(self.document.tokens[index].start)
        return range(self.document.index_at(start), self.document.index_at(end))

    def is_break(self, index: int) -> bool:
        key = self.key(index)
        if key == "so":
            return not can_be(self.key(index + 1), "ADJ")
        return key in CONJUNCTIONS or key in ("lol", "tho", "imo") or key in ",;:.!?()—–-<…" or kind_of(key) == "emoji"

    def verb_from(self, start: int, end: int, new: str) -> int:
        """A new verb is meant for the old one, not for the words before it, as in "profits at the bank fell"."""
        key = self.key
        if is_finite_verb(new) and (key(start) in PREPOSITIONS or self.document.verb_after(start) > start):
            return next((at for at in range(start, end) if is_finite_verb(key(at)) or key(at) in AUXILIARIES), start)
        return start
