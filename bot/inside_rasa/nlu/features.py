"""A message as numbers: its embedding, its word and letter n-grams, and cues to its shape."""

import math
import re
from collections import Counter
from collections.abc import Sequence
from typing import Any

import numpy as np
from rapidfuzz import process
from rapidfuzz.distance import OSA

from bot.inside_rasa.nlu.embedding import Embedder

MAX_CHARACTERS = 300
_WORD = re.compile(r"[^\W_]+(?:'[^\W_]+)?")
_QUOTED = re.compile(r"\"[^\"]+\"|(?<!\w)'[^']+'(?!\w)")
_STRAIGHTENED = str.maketrans("‘’`“”«»", '\'\'\'""""')
_LENGTHS = (1, 2, 4, 8, 14, 22, 35)  # in words
_COMMON = 2  # a word of the dialogue occurs in this many example requests
_OPENING_WEIGHT, _CUE_WEIGHT = 0.5, 0.5


def _clean(text: str) -> str:
    return " ".join(text[:MAX_CHARACTERS].translate(_STRAIGHTENED).lower().split())


def _grams(text: str) -> set[str]:
    words = ["^", *(word.replace("'", "") for word in _WORD.findall(_QUOTED.sub(" quoted ", text))[:30]), "$"]
    grams = {" ".join(words[at : at + size]) for size in (1, 2, 3) for at in range(len(words) - size + 1)}
    padded = [f"<{word}>" for word in words[1:-1]]
    return grams | {"#" + word[at : at + 4] for word in padded for at in range(len(word) - 3)}


class Features:
    def __init__(self, embed: Embedder, learnt: dict[str, Any]) -> None:
        self._embed, self.learnt = embed, learnt
        self._columns = {gram: column for column, gram in enumerate(learnt["rarity"])}
        self._rarity = np.array(list(learnt["rarity"].values()))
        self._dialogue_words: dict[str, int] = learnt["dialogue_words"]
        self._spellings = [word for word, count in self._dialogue_words.items() if count >= _COMMON]

    @classmethod
    def learn(cls, embed: Embedder, texts: Sequence[str], requests: Sequence[str]) -> "Features":
        counts = Counter(gram for text in texts for gram in _grams(_clean(text)))
        rarity = {gram: math.log(len(texts) / count) for gram, count in sorted(counts.items()) if count > 1}
        words = Counter(word for text in requests for word in set(_WORD.findall(_clean(text))))
        by_use = sorted(words.items(), key=lambda item: (-item[1], item[0]))
        return cls(embed, {"rarity": rarity, "dialogue_words": dict(by_use)})

    @property
    def gram_count(self) -> int:
        return len(self._columns)

    def __call__(self, text: str, is_example_request: bool = False) -> tuple[np.ndarray, list[int], np.ndarray]:
        """The dense features, and the columns and values of the n-grams."""
        text = _clean(text)
        text = _WORD.sub(lambda word: self._respelt(word[0]), text) if len(text) < 120 else text
        meaning, opening = np.split(self._embed([text.rstrip("?.! ") or text])[0], 2)
        cues = _CUE_WEIGHT * np.array(self._cues(text, is_example_request))
        grams = _grams(text)
        columns = sorted(self._columns[gram] for gram in grams if gram in self._columns)
        values = self._rarity[columns]
        # Unknown n-grams count towards the length, or one known word would speak for a whole strange text.
        length = math.sqrt(values @ values + (len(grams) - len(columns)) * self._rarity.mean() ** 2)
        return np.concatenate([meaning, _OPENING_WEIGHT * opening, cues]), columns, values / length

    def _respelt(self, word: str) -> str:
        """A word that nobody knows, one slip away from a word of the dialogue, is a typo of it."""
        if len(word) < 3 or word in self._spellings or not word.isalpha() or self._embed.is_word(word):
            return word
        near = process.extractOne(word, self._spellings, scorer=OSA.distance, score_cutoff=1 + (len(word) > 8))
        return near[0] if near else word

    def _cues(self, text: str, is_example_request: bool) -> list[float]:
        words = _WORD.findall(_QUOTED.sub(" it ", text))
        # An example must not vouch for its own words, or they would all look familiar in training.
        uses = [self._dialogue_words.get(word, 0) - is_example_request for word in words] or [0]
        strange = sum(count < _COMMON for count in uses)
        return [
            strange / len(uses),
            min(strange, 6) / 6,
            uses[0] < _COMMON,
            sum(math.log1p(max(count, 0)) for count in uses) / len(uses) / 4,
            bool(_QUOTED.search(text)),
            text.endswith("?") / 2,
            *(len(words) > length for length in _LENGTHS),
        ]
