"""Three ways to weigh every word for the fact against the foil."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Sequence
from math import ceil

import numpy as np
from scipy.optimize import isotonic_regression

from explainers.control import Control
from explainers.inputs import Slot, places, text_at, texts, without
from explainers.predictors.base import Contrast, Memo, Predictor, Token
from explainers.results import Input, Place
from explainers.text import sentences, surroundings

BUDGET = 280  # of Predictor.cost: a second or two on two cores
SHORT = 70  # words; up to here, every trial reads the whole input
MOST_WINDOWS = 3  # of a long input, searched for its strongest words
MAX_OCCLUSIONS = 250  # past this many words, neighbours are hidden together


def per_word(tokens: Sequence[Token], words: Sequence[Place]) -> tuple[np.ndarray, np.ndarray]:
    """Each word's largest gradient, and the sum of its tokens' pushes."""
    starts: dict[Slot, list[int]] = defaultdict(list)
    first: dict[Slot, int] = {}
    for index, word in enumerate(words):
        starts[word.field, word.item].append(word.start)
        first.setdefault((word.field, word.item), index)
    sizes, pushes = np.zeros((2, len(words)))
    for token in tokens:
        slot = token.field, token.item
        if (at := bisect_right(starts[slot], token.end - 1)) and words[index := first[slot] + at - 1].end > token.start:
            sizes[index] = max(sizes[index], token.size)
            pushes[index] += token.push
    return sizes, pushes


class Weigher:
    def __init__(self, predictor: Predictor, input: Input, contrast: Contrast, control: Control) -> None:
        self.predictor, self.input, self.contrast, self.control = predictor, input, contrast, control
        unread, relied_on = predictor.reading(input)
        self.words = [
            word
            for word in places(input, predictor.text_fields)
            if not any(_within(word, place) for place in unread)
            and (not relied_on or word.field != relied_on[0].field or any(_within(word, p) for p in relied_on))
        ]
        self._memo: Memo = {}

    def integrated_gradients(self) -> np.ndarray:
        self.control.progress("Integrating gradients", None)
        return per_word(self.predictor.gradients(self.input, self.contrast.direction, True), self.words)[1]

    def occlusion(self) -> np.ndarray:
        """Jacovi et al.'s ranking: projecting onto the contrast keeps exactly the fact-minus-foil logit."""
        groups = np.array_split(np.arange(len(self.words)), min(len(self.words), MAX_OCCLUSIONS))
        base, weights = self._margins([self.input], exact=True)[0], np.zeros(len(self.words))
        for first in range(0, len(groups), 16):
            self.control.progress("Hiding each word in turn", first / len(groups))
            batch = groups[first : first + 16]
            hidden = [without(self.input, [self.words[i] for i in group], self.predictor.mask) for group in batch]
            for group, margin in zip(batch, self._margins(hidden, exact=True), strict=True):
                weights[group] = (base - margin) / len(group)
        return weights

    def fast(self) -> np.ndarray:
        """Gradients say where to look; deleting the words measures what they do."""
        trials = int(BUDGET / self.predictor.cost(self.input))
        if self.predictor.has_gradients:
            sizes = self.salience(MOST_WINDOWS)
        elif len(self.words) > 4 * SHORT:
            return self._by_sentence(np.ones(len(self.words)), len(self.words))
        else:
            sizes, trials = np.ones(len(self.words)), 4 * len(self.words)
        if len(self.words) <= SHORT or trials >= 20:
            return self._greedy(sizes, max(trials, 10))
        return self._by_sentence(sizes, int(np.clip(trials * len(self.words) / 45, 12, 40)))

    def salience(self, most_windows: int | None = None) -> np.ndarray:
        """How much the answer hangs on each word, for or against."""
        if not self.words:
            return np.zeros(0)
        if self.predictor.has_gradients:
            return per_word(
                self.predictor.gradients(self.input, self.contrast.direction, False, most_windows), self.words
            )[0]
        return np.abs(self._by_sentence(np.ones(len(self.words)), len(self.words)))

    def _greedy(self, sizes: np.ndarray, trials: int) -> np.ndarray:
        """Delete the word that matters most, then look again: one of two strong words hides the other."""
        rounds = min(max(3, ceil(len(sizes) / 5)), len(sizes), 14, trials // 4)
        width = trials // 2 if not self.predictor.has_gradients else min(max(trials // 4, 8), 16)
        later_width = min(max((trials - width) // max(rounds - 1, 1), 2), 6)
        alone, latest = np.zeros((2, len(sizes)))
        gone: list[int] = []
        drops = []
        margin = self._margins([self.input])[0]
        tried = np.argsort(-sizes, kind="stable")[:width]
        for _ in range(rounds):
            margins = self._margins([without(self.input, [self.words[i] for i in (*gone, word)]) for word in tried])
            latest[tried] = margin - margins
            if not gone:
                alone[tried] = latest[tried]
            if margins.min() >= margin:
                break
            gone.append(int(tried[margins.argmin()]))
            drops.append(margin - margins.min())
            margin = margins.min()
            promise = latest / max(np.abs(np.delete(latest, gone)).max(initial=0), 1e-9) + sizes / max(
                sizes.max(), 1e-9
            )
            tried = np.array([i for i in np.argsort(-promise, kind="stable") if i not in gone][:later_width])
            if not len(tried):
                break
        if gone:
            # Words that matter only together share their effect, and keep the order in which they were found.
            shared = isotonic_regression(drops, increasing=False).x * np.linspace(1, 0.98, len(gone))
            alone = np.minimum(alone, 0.95 * shared[-1])
            alone[gone] = shared
        return alone

    def _by_sentence(self, sizes: np.ndarray, count: int) -> np.ndarray:
        """In a long input, delete a word from its own sentence only, so that the cost stays linear."""
        spans = {slot: sentences(text) for slot, text in texts(self.input, self.predictor.text_fields)}

        def sentence_of(word: Place) -> Place:
            around = spans[word.field, word.item]
            start, end = around[max(bisect_right(around, (word.start + 1,)) - 1, 0)]
            first, last = surroundings(text_at(self.input, (word.field, word.item)), word.start, word.end, 15)
            return word.model_copy(update={"start": max(start, first), "end": max(min(end, last), word.end)})

        order = np.argsort(-sizes, kind="stable")
        strongest = {self.words[index].field: self.words[index] for index in order[::-1]}
        gist = {**self.input} | {
            field: sentence_of(word).text_in(self.input)
            for field, word in strongest.items()
            if sum(other.field == field for other in self.words) > SHORT // 2
        }
        trials = []
        for word in (self.words[index] for index in order[:count]):
            around = sentence_of(word)
            local = {**gist, word.field: around.text_in(self.input)}
            inside = Place(field=word.field, start=word.start - around.start, end=word.end - around.start)
            trials += [local, without(local, [inside])]
        kept, deleted = self._margins(trials).reshape(-1, 2).T
        weights = np.zeros(len(sizes))
        weights[order[:count]] = (kept - deleted) * sizes[order[:count]]
        return weights

    def _margins(self, inputs: Sequence[Input], exact: bool = False) -> np.ndarray:
        self.control.check()
        return self.contrast.margin(self.predictor.logits(inputs, exact, self._memo))


def _within(word: Place, place: Place) -> bool:
    return (word.field, word.item) == (place.field, place.item) and place.start <= word.start < place.end
