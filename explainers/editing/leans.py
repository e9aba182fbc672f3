"""Which label each word of the vocabulary speaks for, measured once per predictor."""

import hashlib
from pathlib import Path

import numpy as np

from explainers.control import Control
from explainers.editing.opposites import opposites
from explainers.editing.vocabulary import Vocabulary
from explainers.files import replacing
from explainers.predictors.base import Contrast, Predictor

BUDGET = 6000  # of Predictor.cost: about half a minute on two cores


class Leans:
    def __init__(self, predictor: Predictor, vocabulary: Vocabulary, cache: Path, control: Control) -> None:
        self._predictor, self._vocabulary, self._control = predictor, vocabulary, control
        lower = {word.lower(): vocabulary.index.get(word.lower(), i) for i, word in enumerate(vocabulary.words)}
        self._words = [vocabulary.words[index] for index in lower.values()]
        self._words += [word for word in opposites() if word not in lower]
        self._row = {word.lower(): row for row, word in enumerate(self._words)}
        self._rows = np.array([self._row[word.lower()] for word in vocabulary.words])
        self._logits = self._cached(cache).astype(np.float32)

    def toward_foil(self, contrast: Contrast) -> tuple[np.ndarray, dict[str, int], np.ndarray]:
        """Leans from -1 to 1: for the vocabulary; and, by row, for every word measured."""
        raw = -self._logits @ contrast.direction.astype(np.float32)
        if contrast.offset is None and len(contrast.direction) > 2:  # a word for a third label is no use
            raw = np.where(raw > 0, np.minimum(raw, -contrast.shortfall(self._logits)).clip(0), raw)
        raw -= np.median(raw)
        scale = np.where(raw > 0, np.quantile(raw, 0.998), -np.quantile(raw, 0.002))
        scale = np.where(scale > 1e-6, scale, max(np.abs(raw).max(), 1e-6))
        leans = (raw / scale).clip(-1, 1)
        leans *= np.abs(leans)  # most words lean a little, and by chance
        return leans[self._rows], self._row, leans

    def _cached(self, cache: Path) -> np.ndarray:
        model, task = self._predictor.summary(), self._predictor.task
        if model.revision is None:  # a function may have changed since
            return self._measure()
        described = repr((model.revision, model.labels, task.prompt, task.statement, task.description, self._words))
        path = cache / "words" / f"{hashlib.sha256(described.encode()).hexdigest()[:24]}.npy"
        if not path.exists():
            logits = self._measure()
            path.parent.mkdir(parents=True, exist_ok=True)
            with replacing(path) as draft:
                np.save(draft, logits)
        return np.load(path)

    def _measure(self) -> np.ndarray:
        field = self._predictor.text_fields[0]
        affordable = max(int(BUDGET / self._predictor.cost({field: "word"})), 1200)
        count = min(affordable, len(self._words))
        measured: dict[int, np.ndarray] = {}

        def measure(rows: list[int]) -> None:
            for first in range(0, len(rows), 128):
                self._control.check()
                self._control.progress("Learning which words move this model (once)", min(len(measured) / count, 1))
                batch = rows[first : first + 128]
                logits = self._predictor.logits([{field: self._words[row]} for row in batch], exact=False)
                measured.update(zip(batch, logits, strict=True))

        if count == len(self._words):
            measure(list(range(count)))
            return np.array(list(measured.values()), dtype=np.float16)
        # A slow model: measure a sample, guess the rest from word vectors, then measure the most promising guesses.
        vectors = np.array([self._vocabulary.vector(word) for word in self._words])
        labels = self._predictor.labels({})
        guessed = vectors @ np.array([self._vocabulary.vector(label) for label in labels]).T
        measure(np.linspace(0, len(self._words) - 1, count // 4, dtype=int).tolist())
        for _ in range(3):
            by_promise = np.argsort(guessed.mean(1, keepdims=True) - guessed, axis=0).ravel().tolist()
            measure([row for row in dict.fromkeys(by_promise) if row not in measured][: count // 4])
            known, logits = vectors[list(measured)], np.array(list(measured.values()))
            weights = np.linalg.solve(known.T @ known + 2 * np.eye(known.shape[1]), known.T @ (logits - logits.mean(0)))
            guessed = vectors @ weights + logits.mean(0)
            guessed[list(measured)] = logits
        return guessed.astype(np.float16)
