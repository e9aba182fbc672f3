"""MiCE's search (Ross, Marasović and Peters 2021), with the published settings."""

from math import ceil

import numpy as np
from scipy.special import log_softmax

from explainers.editing.infilling import Infiller, Ranking
from explainers.editing.search import Search
from explainers.text import edit_size

BEAM_WIDTH = 3
ROUNDS = 3
LEVELS = 4
MAX_FRACTION = 0.55
SAMPLES = 15
EXTRA_PASSES = 3


class Mice:
    def __init__(self, search: Search, infiller: Infiller) -> None:
        self.search, self.infiller = search, infiller
        self.smallest = np.inf

    def run(self) -> None:
        search = self.search
        beam = self._score([search.field.text])[0]
        for _ in range(ROUNDS):
            visited = list(beam)
            for text in visited:
                search.step("Ranking tokens")
                ranking = self.infiller.rank(search.predictor, search.field, text, search.contrast, search.fixed(text))
                low, high = 0.0, MAX_FRACTION
                for _ in range(LEVELS if ranking.order else 0):
                    fraction = (low + high) / 2
                    scores, flipped = self._level(ranking, fraction)
                    beam = dict(sorted((beam | scores).items(), key=lambda item: -item[1])[:BEAM_WIDTH])
                    low, high = (low, fraction) if flipped else (fraction, high)
                if search.best:
                    return
            if list(beam) == visited:
                return

    def _level(self, ranking: Ranking, fraction: float) -> tuple[dict[str, float], bool]:
        """The complete samples with their scores, and whether any sample flipped the answer."""
        # The paper allows 200 tokens or more, which an untrained editor fills by rambling.
        longest = 10 + 4 * ceil(fraction * len(ranking.tokens))
        unfinished, flipped = [ranking.masked(fraction)], False
        complete: dict[str, float] = {}
        for _ in range(1 + EXTRA_PASSES):
            samples = []
            for masked in unfinished:
                self.search.step(f"Rewriting {fraction:.0%} of the text")
                samples += self.infiller.fill(self.search, masked, ceil(SAMPLES / len(unfinished)), True, longest)
            scores, any_flipped = self._score([sample.text for sample in samples])
            flipped |= any_flipped
            complete |= {sample.text: scores[sample.text] for sample in samples if not sample.gaps}
            unfinished = sorted((s for s in samples if s.gaps), key=lambda s: -scores[s.text])[:BEAM_WIDTH]
            if not unfinished:
                break
        return complete, flipped

    def _score(self, texts: list[str]) -> tuple[dict[str, float], bool]:
        """How near each text is to the foil. The smallest success so far becomes the search's answer."""
        search, contrast = self.search, self.search.contrast
        logits = search.logits(texts, exact=True)
        flips = [text for text, gap in zip(texts, contrast.shortfall(logits), strict=True) if gap < 0]
        for size, text in sorted((edit_size(search.field.text, text), text) for text in flips):
            if size < self.smallest and search.confirm(text):
                self.smallest = size
        nearness = (
            log_softmax(logits, 1)[:, contrast.foil_index] if contrast.offset is None else -contrast.margin(logits)
        )
        return dict(zip(texts, nearness.tolist(), strict=True)), bool(flips)
