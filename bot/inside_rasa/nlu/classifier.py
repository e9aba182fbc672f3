"""Two logistic regressions: is the message a text for the model, and if not, what does it ask?"""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
from scipy import sparse
from scipy.special import expit, softmax
from sklearn.linear_model import LogisticRegression

from bot.inside_rasa.nlu.embedding import Embedder
from bot.inside_rasa.nlu.features import Features


class Meaning(NamedTuple):
    intent: str
    kind: str = ""  # a variety of the intent, from the `metadata` of its examples


class Guess(NamedTuple):
    ranking: list[tuple[str, float]]  # intents, best first
    kind: str  # of the best intent
    text_share: float  # the probability that the message is a text for the model

    @property
    def intent(self) -> str:
        return self.ranking[0][0]

    @property
    def confidence(self) -> float:
        return self.ranking[0][1]


TEXT = Meaning("new_input")
_SOFTNESS = 40  # scikit-learn's C
_SURE_KIND = 0.55  # below this share of its intent, a kind gives way to the intent's plain form


class Classifier:
    def __init__(self, features: Features, meanings: Sequence[Meaning], weights: np.ndarray) -> None:
        """`weights` has a row for each feature and one for the bias; a column for TEXT, then one for each meaning."""
        self._features, self._meanings, self._weights = features, meanings, weights

    @classmethod
    def train(cls, embed: Embedder, examples: Sequence[tuple[str, Meaning]]) -> "Classifier":
        texts = [text for text, _ in examples]
        is_request = np.array([meaning != TEXT for _, meaning in examples])
        features = Features.learn(embed, texts, [text for text, meaning in examples if meaning != TEXT])
        dense, columns, values = zip(*map(features, texts, map(bool, is_request)), strict=True)
        starts = np.cumsum([0, *map(len, columns)])
        grams = sparse.csr_matrix(
            (np.concatenate(values), np.concatenate(columns), starts), (len(texts), features.gram_count)
        )
        rows = sparse.hstack([grams, np.stack(dense)], format="csr")
        meanings = sorted({meaning for _, meaning in examples} - {TEXT})
        asked = [meanings.index(meaning) for _, meaning in examples if meaning != TEXT]
        weights = np.hstack([_fit(rows, ~is_request), _fit(rows[is_request], np.array(asked))])
        return cls(features, meanings, weights.astype(np.float32))

    def __call__(self, text: str) -> Guess:
        dense, columns, values = self._features(text)
        weights = self._weights
        scores = values @ weights[columns] + dense.astype(np.float32) @ weights[-len(dense) - 1 : -1] + weights[-1]
        text_share = float(expit(scores[0]))
        shares = dict(zip(self._meanings, (softmax(scores[1:]) * (1 - text_share)).tolist(), strict=True))
        shares[TEXT] = text_share
        by_intent: dict[str, float] = {}
        for meaning, share in shares.items():
            by_intent[meaning.intent] = by_intent.get(meaning.intent, 0) + share
        ranking = sorted(by_intent.items(), key=lambda item: -item[1])
        intent, confidence = ranking[0]
        best = max((meaning for meaning in shares if meaning.intent == intent), key=shares.__getitem__)
        return Guess(ranking, best.kind if shares[best] >= _SURE_KIND * confidence else "", text_share)

    def save(self, folder: Path) -> None:
        np.save(folder / "weights.npy", self._weights)
        (folder / "learnt.json").write_text(json.dumps({"features": self._features.learnt, "meanings": self._meanings}))

    @classmethod
    def load(cls, embed: Embedder, folder: Path) -> "Classifier":
        learnt = json.loads((folder / "learnt.json").read_text())
        meanings = [Meaning(*meaning) for meaning in learnt["meanings"]]
        return cls(Features(embed, learnt["features"]), meanings, np.load(folder / "weights.npy"))


def _fit(rows: sparse.csr_matrix, labels: np.ndarray) -> np.ndarray:
    fitted = LogisticRegression(C=_SOFTNESS, class_weight="balanced", max_iter=300, tol=1e-2).fit(rows, labels)
    return np.vstack([fitted.coef_.T, fitted.intercept_])
