"""Is the message a text for the model, and if not, what does it ask?

Each question has a logistic regression, helped by the message's likeness to its nearest examples.
"""

import json
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
from scipy import sparse
from scipy.special import expit, softmax
from sklearn.feature_extraction import DictVectorizer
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


class Learnt(NamedTuple):
    weights: np.ndarray  # rows: n-grams, dense features, bias. Columns: TEXT, then the other meanings.
    likeness_weights: np.ndarray  # for TEXT, of the likeness to texts and to requests
    examples: np.ndarray  # their embeddings, grouped by meaning
    starts: np.ndarray  # where each meaning's examples start


TEXT = Meaning("new_input")
_TEXT_C, _REQUEST_C = 10, 60  # scikit-learn's inverse regularisation
_REQUEST_GRAMS = 0.5  # which request it is rests more on the embedding than whether it is one
_NEAREST, _LIKENESS_SCALE, _NEAREST_PULL = 3, 3, 4
_SURE_KIND = 0.55  # below this share of its intent, a kind gives way to the intent's plain form


class Classifier:
    def __init__(self, features: Features, grams: list[str], meanings: list[Meaning], learnt: Learnt) -> None:
        self._features, self._meanings, self._learnt = features, meanings, learnt
        self._rows = {gram: row for row, gram in enumerate(grams)}

    @classmethod
    def train(cls, embed: Embedder, examples: Sequence[tuple[str, Meaning]]) -> "Classifier":
        meanings = [TEXT, *sorted({meaning for _, meaning in examples} - {TEXT})]
        examples = sorted(examples, key=lambda example: (meanings.index(example[1]), example[0]))
        labels = np.array([meanings.index(meaning) for _, meaning in examples])
        starts = np.searchsorted(labels, range(len(meanings)))
        texts = starts[1]

        features = Features.learn(embed, [text for text, _ in examples[texts:]])
        vectors = [features(text, meaning != TEXT) for text, meaning in examples]
        counts = Counter(gram for vector in vectors for gram in vector.grams)
        indexer = DictVectorizer().fit([{gram: 1 for gram, count in counts.items() if count > 1}])
        grams = indexer.transform([vector.grams for vector in vectors])
        dense, embeddings = np.stack([v.dense for v in vectors]), np.stack([v.meaning for v in vectors])
        to_others = embeddings @ embeddings.T - 2 * np.eye(len(examples))  # no example is its own neighbour
        likeness = np.stack([_likeness(row, texts) for row in to_others])

        is_text = _fit([likeness, grams, dense], labels == 0, _TEXT_C)
        asks = _fit([_REQUEST_GRAMS * grams[texts:], dense[texts:]], labels[texts:], _REQUEST_C)
        asks[: grams.shape[1]] *= _REQUEST_GRAMS
        learnt = Learnt(np.hstack([is_text[2:], asks]).astype(np.float32), is_text[:2, 0], embeddings, starts)
        return cls(features, indexer.feature_names_, meanings, learnt)

    def __call__(self, text: str) -> Guess:
        shares = self._shares(text)
        by_intent: dict[str, float] = {}
        for meaning, share in shares.items():
            by_intent[meaning.intent] = by_intent.get(meaning.intent, 0) + share
        ranking = sorted(by_intent.items(), key=lambda item: -item[1])
        intent, confidence = ranking[0]
        best = max((meaning for meaning in shares if meaning.intent == intent), key=shares.__getitem__)
        return Guess(ranking, best.kind if shares[best] >= _SURE_KIND * confidence else "", shares[TEXT])

    def _shares(self, text: str) -> dict[Meaning, float]:
        vector, (weights, likeness_weights, examples, starts) = self._features(text), self._learnt
        known = {self._rows[gram]: value for gram, value in vector.grams.items() if gram in self._rows}
        scores = np.array([*known.values()]) @ weights[[*known]]
        scores += vector.dense @ weights[len(self._rows) : -1] + weights[-1]
        similarities = examples @ vector.meaning
        text_share = float(expit(scores[0] + likeness_weights @ _likeness(similarities, starts[1])))
        asks = softmax(scores[1:] + _NEAREST_PULL * np.maximum.reduceat(similarities, starts[1:]))
        return dict(zip(self._meanings, [text_share, *(asks * (1 - text_share)).tolist()], strict=True))

    def save(self, folder: Path) -> None:
        np.savez(folder / "arrays.npz", **self._learnt._asdict())
        names = {"words": self._features.dialogue_words, "grams": list(self._rows), "meanings": self._meanings}
        (folder / "names.json").write_text(json.dumps(names))

    @classmethod
    def load(cls, embed: Embedder, folder: Path) -> "Classifier":
        names = json.loads((folder / "names.json").read_text())
        meanings = [Meaning(*meaning) for meaning in names["meanings"]]
        with np.load(folder / "arrays.npz") as arrays:
            return cls(Features(embed, names["words"]), names["grams"], meanings, Learnt(**arrays))


def _likeness(similarities: np.ndarray, texts: int) -> np.ndarray:
    """To the nearest example texts, and to the nearest example requests."""
    groups = similarities[:texts], similarities[texts:]
    return _LIKENESS_SCALE * np.array([np.partition(group, -_NEAREST)[-_NEAREST:].mean() for group in groups])


def _fit(blocks: list, labels: np.ndarray, c: float) -> np.ndarray:
    rows = sparse.hstack([sparse.csr_matrix(block) for block in blocks], format="csr")
    fitted = LogisticRegression(C=c, max_iter=300, tol=0.03).fit(rows, labels)
    return np.vstack([fitted.coef_.T, fitted.intercept_])
