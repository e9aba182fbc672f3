"""A message as numbers: its embedding, its word and letter n-grams, and cues to its shape."""

import math
import re
from collections import Counter
from collections.abc import Sequence
from itertools import groupby
from typing import NamedTuple

import numpy as np
from rapidfuzz import process
from rapidfuzz.distance import OSA

from bot.inside_rasa.nlu.embedding import Embedder
from bot.inside_rasa.nlu.forms import forms
from bot.inside_rasa.nlu.wording import QUOTED, WORD, Plain, cleaned, plain

_LENGTHS = (1, 2, 4, 8, 16)  # in words
_COMMON = 3  # a word of the dialogue occurs in this many example requests
_MAX_WORDS = 30
_OPENING_WEIGHT, _CUE_WEIGHT = 0.35, 0.4
_FORM_WEIGHT = 3
_WORD_WEIGHT, _PHRASE_WEIGHT, _LETTERS_WEIGHT, _SHAPE_WEIGHT = 0.3, 0.5, 0.5, 0.1
_ENDING = re.compile(r"(?<=\w{4})(?:i[sz]ations?|i[sz]e|ations?|ions?|ing|ed|e?s|e)$")


class Vector(NamedTuple):
    meaning: np.ndarray
    dense: np.ndarray  # the meaning, the opening and the cues
    grams: dict[str, float]


def _runs(words: Sequence[str], sizes: Sequence[int]) -> set[str]:
    return {" ".join(words[at : at + size]) for size in sizes for at in range(len(words) - size + 1)}


class Features:
    def __init__(self, embed: Embedder, dialogue_words: dict[str, int]) -> None:
        self._embed, self.dialogue_words = embed, dialogue_words
        self._spellings = [word for word, count in dialogue_words.items() if count > 1]

    @classmethod
    def learn(cls, embed: Embedder, requests: Sequence[str]) -> "Features":
        counts = Counter(word for text in requests for word in sorted(set(WORD.findall(cleaned(text)))))
        return cls(embed, dict(counts.most_common()))

    def __call__(self, text: str, is_example_request: bool = False) -> Vector:
        text = cleaned(text)
        message = plain(WORD.sub(lambda word: self._respelt(word[0]), text) if len(text) < 120 else text)
        words = WORD.findall(QUOTED.sub(" quoted ", message.text))[:_MAX_WORDS]
        # An example must not vouch for its own words, or they would all look familiar in training.
        known = [word == "quoted" or self.dialogue_words.get(word, 0) - is_example_request >= _COMMON for word in words]
        meaning, opening = self._embed(message.text)
        cues = np.array(_cues(message, known, text.endswith("?")))
        dense = np.concatenate([meaning, _OPENING_WEIGHT * opening, _CUE_WEIGHT * cues], dtype=np.float32)
        return Vector(meaning, dense, _grams(words, known))

    def _respelt(self, word: str) -> str:
        """A word that nobody knows, one slip away from a word of the dialogue, is a typo of it."""
        if len(word) < 3 or self.dialogue_words.get(word, 0) > 1 or not word.isalpha() or self._embed.is_word(word):
            return word
        near = process.extractOne(word, self._spellings, scorer=OSA.distance, score_cutoff=1 + (len(word) > 8))
        return near[0] if near else word


def _grams(words: list[str], known: list[bool]) -> dict[str, float]:
    stems = [_ENDING.sub("", word.replace("'", "")) for word in words]
    phrases = _runs(["^", *stems, "$"], (2, 3))
    letters = {"#" + f"<{word}>"[at : at + 4] for word in words for at in range(len(word) - 1)}
    # The shape of "replace kettle with old toaster" is "replace _ with _".
    slots = [stem if is_known else "_" for stem, is_known in zip(stems, known, strict=True)]
    shape = ["^", *(slot for slot, _ in groupby(slots)), "$"]
    return (
        dict.fromkeys(stems, _WORD_WEIGHT)  # not scaled by length: one telling word should carry a wordy question
        | dict.fromkeys(phrases, _PHRASE_WEIGHT / math.sqrt(len(phrases)))
        | dict.fromkeys(letters, _LETTERS_WEIGHT / math.sqrt(len(letters) or 1))
        | {f"~{run}": _SHAPE_WEIGHT for run in _runs(shape[:8], (2, 3, 4)) if "_" in run or "^" in run}
    )


def _cues(message: Plain, known: list[bool], question_mark: bool) -> list[float]:
    strange = known.count(False)
    return [
        strange / (len(known) or 1),
        min(strange, 6) / 6,
        known[:1] == [False],
        question_mark / 2,
        *((len(known) > length) / 2 for length in _LENGTHS),
        *(_FORM_WEIGHT * found for found in forms(message)),
    ]
