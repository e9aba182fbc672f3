"""The least change that a second model also reads as the foil, with nothing left that still argues for the fact."""

from collections.abc import Sequence

import numpy as np

from explainers.editing.conditions import condition_in, unsaid
from explainers.editing.copying import nearest_sentences
from explainers.editing.fast import FastSearch
from explainers.editing.moves import Draft, after, compatible
from explainers.editing.proposals import Proposer
from explainers.editing.search import Search
from explainers.predictors.base import Memo, Predictor
from explainers.text import Splice, apply, sentences, splices, words

PREDICTOR_MARGIN = 0.5
REVIEWER_MARGIN = (1.5, 3.5)  # the second is for opposed labels, where a mixed text reads as neither
PICKINESS = 2
MAX_PASSAGES = 40
ROUNDS = 6  # more would pile up changes that no reader accepts


class Convincing:
    def __init__(self, search: Search, proposer: Proposer, reviewer: Predictor) -> None:
        self.search, self.proposer, self.reviewer = search, proposer, reviewer
        self.contrast = reviewer.contrast_for(search.field.input, search.contrast.fact, search.contrast.foil)
        self.fast = FastSearch(search, proposer, self._shortfalls, PICKINESS, closest=search.field.text)
        self._memo: Memo = {}
        nearest = nearest_sentences(proposer.source, search.field.text, 1) if search.other_text else []
        self._condition = condition_in("".join(nearest))

    def run(self) -> None:
        search = self.search
        try:
            if self.proposer.is_polar:
                self._turn_passages()
                self.fast.closest = self._without_leftovers(self.fast.closest)
            text = self.fast.closest
            if (shortfall := self._shortfalls([text])[0]) < 0 and search.confirm(text):
                return
            any(search.confirm(edit) for edit in self.fast.flips(text, shortfall, ROUNDS))
        finally:
            # Out of rounds or time, an edit that moves only the predictor is the best so far.
            if search.best is None:
                search.confirm(self.fast.closest)

    def _reviewed(self, texts: Sequence[str]) -> np.ndarray:
        return self.reviewer.logits([self.search.field.input_with(text) for text in texts], False, self._memo)

    def _shortfalls(self, texts: Sequence[str]) -> np.ndarray:
        own = self.search.shortfalls(texts) + PREDICTOR_MARGIN
        other = self.contrast.shortfall(self._reviewed(texts)) + REVIEWER_MARGIN[self.proposer.is_polar]
        missing = np.array([unsaid(self._condition, text) for text in texts])
        met = (own < 0) & (other < 0) & (missing == 0)
        return np.where(met, np.maximum(own, other), own.clip(0) + other.clip(0) + missing)

    def _turn_passages(self) -> None:
        """Turn round each sentence that states the fact; those that only tell what happened stay."""
        text = self.search.field.text
        spans = [span for span in sentences(text) if words(text[slice(*span)])]
        passages = [text[start:end] for start, end in spans]
        if not passages:
            return
        agreed = self.search.shortfalls(passages) > 0
        stated = self._reviewed(passages)[:, self.contrast.fact_index]
        turned = []
        for index in np.argsort(-stated * agreed, kind="stable")[:MAX_PASSAGES]:
            if stated[index] > 0 and agreed[index]:
                within = FastSearch(self.search, self.proposer, self._shortfalls, PICKINESS)
                flips = within.flips(passages[index], self._shortfalls([passages[index]])[0], rounds=3)
                if (edited := next(flips, None)) is not None:
                    turned.append(Splice(spans[index][0], spans[index][1], edited))
                    self.fast.closest = apply(text, turned)

    def _without_leftovers(self, text: str) -> str:
        """One changed word can flip a sentence and leave "a warm, dull film"."""
        draft, changed = Draft(text), [splice[:2] for splice in splices(text, self.search.field.text)]
        moves = compatible(m for m in self.proposer.moves(draft, 0, changed) if m.promise > 0.85 and m.oddness < 0.5)
        placed = [(m, span) for m in moves for span in draft.sentences if span[0] <= m.splices[0].start < span[1]]
        if not placed:
            return text
        trials = [
            trial for move, (start, end) in placed for trial in (text[start:end], after(text[:end], [move])[start:])
        ]
        before, changed_to = self.contrast.shortfall(self._reviewed(trials)).reshape(-1, 2).T
        return after(text, (move for (move, _), gain in zip(placed, before - changed_to, strict=True) if gain > 0))
