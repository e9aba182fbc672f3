"""Moves that put one word in: an opposite, any word that fits and leans to the foil, or an added word."""

from collections.abc import Iterator

import numpy as np

from explainers.editing.moves import Draft, Move
from explainers.editing.opposites import opposites
from explainers.editing.vocabulary import Vocabulary
from explainers.english import stem
from explainers.lexicon import word_classes
from explainers.text import Span
from explainers.typography import fitted, starts_sentence

LEAST_FIT = -9.5  # log-probability below which a word that is no opposite is not tried


class Substitutions:
    def __init__(self, vocabulary: Vocabulary, leans: np.ndarray, avoided: set[str]) -> None:
        """`leans` is each vocabulary word's lean to the foil."""
        self.vocabulary, self.leans, self.avoided = vocabulary, leans, avoided
        self._fits: dict[tuple[str, str], np.ndarray] = {}

    def _fitting(self, draft: Draft, gaps: list[Span]) -> list[np.ndarray]:
        keys = [(draft.text[max(0, start - 60) : start], draft.text[end : end + 60]) for start, end in gaps]
        missing = {key: gap for key, gap in zip(keys, gaps, strict=True) if key not in self._fits}
        self._fits.update(zip(missing, self.vocabulary.fits(draft.text, list(missing.values())), strict=True))
        return [self._fits[key] for key in keys]

    def _expected(self, word: str, fit: np.ndarray) -> float:
        """How well a new word should fit: about as well as the old one did."""
        index = self.vocabulary.index.get(word, self.vocabulary.index.get(word.lower()))
        return float(np.clip(-9 if index is None else fit[index], -9, -4))

    def opposites(self, draft: Draft, blame: np.ndarray, sites: list[int], each: int) -> Iterator[Move]:
        vocabulary = self.vocabulary
        for site, fit in zip(sites, self._fitting(draft, [draft.spans[site] for site in sites]), strict=True):
            listed = [word for word in opposites()[draft.lower[site]] if stem(word) not in self.avoided]
            if not (known := [vocabulary.index[word] for word in listed if word in vocabulary.index]):
                continue
            leans = self.leans[known] * (-1 if draft.negated(site) else 1)
            misfit = (self._expected(draft.words[site], fit) - fit[known]).clip(0)
            likeness = vocabulary.vectors[known] @ vocabulary.vector(draft.lower[site])
            merit = 0.5 * fit[known] - 0.5 * misfit + 4 * leans + 4 * likeness
            for rank, best in enumerate(np.argsort(-merit)[:each]):
                if misfit[best] < 7:
                    splice = fitted(draft.text, *draft.spans[site], vocabulary.words[known[best]])
                    promise = 0.3 + 0.6 * blame[site] + 0.3 * leans[best] - 0.06 * misfit[best] - 0.35 * rank
                    yield Move.of(draft, [splice], promise, max(misfit[best] - 2, 0) / 4)

    def replacements(self, draft: Draft, blame: np.ndarray, sites: list[int], each: int) -> Iterator[Move]:
        vocabulary = self.vocabulary
        for site, fit in zip(sites, self._fitting(draft, [draft.spans[site] for site in sites]), strict=True):
            leans = self.leans * (-1 if draft.negated(site) else 1)
            merit = fit + 7 * leans + 3 * vocabulary.vectors @ vocabulary.vector(draft.words[site])
            is_name = draft.words[site][0].isupper()
            if not (is_name and starts_sentence(draft.text, draft.spans[site][0])):
                merit -= 4 * (vocabulary.capitalised != is_name)
            if draft.content[site]:
                merit -= 6 * vocabulary.function_words
                if classes := word_classes(draft.lower[site]):
                    merit -= 5 * (vocabulary.classes & classes == 0)
            for rank, best in enumerate(self._best(draft, site, merit, fit, each)):
                misfit = max(self._expected(draft.words[site], fit) - fit[best], 0)
                splice = fitted(draft.text, *draft.spans[site], vocabulary.words[best])
                promise = 0.5 * blame[site] + 0.5 * leans[best] - 0.04 * misfit - 0.08 * rank**0.7
                yield Move.of(draft, [splice], promise, 0.4 + misfit / 8, vetted=False)

    def insertions(self, draft: Draft, blame: np.ndarray, sites: list[int], each: int) -> Iterator[Move]:
        gaps = [(draft.spans[site][0],) * 2 for site in sites]
        for site, gap, fit in zip(sites, gaps, self._fitting(draft, gaps), strict=True):
            merit = fit + 6 * self.leans - 8 * self.vocabulary.function_words - 4 * self.vocabulary.capitalised
            merit[[self.vocabulary.index[colour] for colour in ("black", "white")]] = -np.inf  # said of people
            for rank, best in enumerate(self._best(draft, site, merit, fit, each)):
                splice = fitted(draft.text, *gap, self.vocabulary.words[best])
                promise = 0.3 * blame[site] + 0.4 * self.leans[best] - 0.08 * rank
                yield Move.of(draft, [splice], promise, 0.5 + max(-fit[best] - 5, 0) / 6, vetted=False)

    def _best(self, draft: Draft, site: int, merit: np.ndarray, fit: np.ndarray, count: int) -> list[int]:
        """No two forms of one word, and no word that already stands nearby."""
        merit = np.where(fit > LEAST_FIT, merit, -np.inf)
        top = np.argpartition(-merit, 60)[:60]
        used = self.avoided | set(draft.stems[max(site - 10, 0) : site + 11])
        best = []
        for index in top[np.argsort(-merit[top])]:
            if np.isfinite(merit[index]) and (root := stem(self.vocabulary.words[index])) not in used:
                used.add(root)
                best.append(int(index))
        return best[:count]
