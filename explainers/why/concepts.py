"""Concept intervention: remove a concept from the last layer by nullspace projection, and see what the answer does."""

import random
from collections.abc import Callable
from functools import lru_cache
from itertools import product

import numpy as np
from scipy.special import expit

from explainers.english import content_stems, is_negation
from explainers.errors import unknown
from explainers.inputs import joined
from explainers.predictors.base import Predictor
from explainers.results import ConceptEffect, Input

PROBE_INPUTS = 160
MAX_PROJECTIONS = 8
_WHO = ["The man", "A woman", "The company", "Our team", "The film", "A child", "The report", "My neighbour"]
_HOW = ["is", "was"]
_WHAT = ["ready", "wonderful", "terrible", "waiting", "late", "popular", "boring", "winning", "quiet", "working"]
_WHERE = ["in the city", "on Monday", "at the station", "near the river", "after the meeting", "this summer"]


def _overlaps(input: Input, fields: list[str]) -> bool:
    last = content_stems(joined(input, fields[-1:]))
    return len(last & content_stems(joined(input, fields[:-1]))) >= 0.6 * max(len(last), 1)


def _negated(input: Input, fields: list[str]) -> bool:
    return any(is_negation(word.strip(".,;:!?")) for word in joined(input, fields[-1:]).split())


_CONCEPTS: dict[str, Callable[[Input, list[str]], bool]] = {"overlap": _overlaps, "negation": _negated}


def concepts(fields: list[str]) -> list[str]:
    return [name for name in _CONCEPTS if name != "overlap" or len(fields) > 1]


def concept_effect(predictor: Predictor, input: Input, concept: str, foil: str | None) -> ConceptEffect:
    if concept not in (known := concepts(predictor.text_fields)):
        raise unknown("concept", concept, known)
    contrast = predictor.contrast(predictor.predict(input), foil)
    (vector,), final_layer = predictor.representations([input])
    centre, directions, accuracy = _concept_space(predictor, concept)
    removed = (vector - centre) @ directions.T @ directions
    margin = contrast.margin(predictor.logits([input])[0])
    return ConceptEffect(
        concept=concept,
        fact=contrast.fact,
        foil=contrast.foil,
        present=_CONCEPTS[concept](input, predictor.text_fields),
        probe_accuracy=accuracy,
        before=expit(margin),
        after=expit(margin - contrast.direction @ final_layer @ removed),
    )


@lru_cache(16)
def _concept_space(predictor: Predictor, concept: str) -> tuple[np.ndarray, np.ndarray, float]:
    """The mean representation, the directions from which the concept can be read, and how well it can."""
    from sklearn.linear_model import LogisticRegression  # takes a second to import

    inputs = _probe_inputs(predictor.text_fields)
    has = np.array([_CONCEPTS[concept](input, predictor.text_fields) for input in inputs])
    vectors = predictor.representations(inputs)[0].astype(float)
    centre, cut = vectors.mean(0), len(inputs) * 3 // 4
    vectors = (vectors - centre) / max(vectors.std(), 1e-9)
    directions, accuracies = [], []
    for _ in range(MAX_PROJECTIONS):
        probe = LogisticRegression(max_iter=500, class_weight="balanced").fit(vectors[:cut], has[:cut])
        accuracies.append(float(probe.score(vectors[cut:], has[cut:])))
        if accuracies[-1] < 0.6:
            break
        directions.append(probe.coef_[0] / max(np.linalg.norm(probe.coef_[0]), 1e-12))
        vectors = vectors - np.outer(vectors @ directions[-1], directions[-1])
    return centre, np.reshape(directions, (-1, len(centre))), accuracies[0]


def _probe_inputs(fields: list[str]) -> list[Input]:
    """Made-up sentences in which overlap and negation vary apart from each other."""
    chance = random.Random(0)
    scenes = list(product(_WHO, _HOW, _WHAT, _WHERE))
    inputs: list[Input] = []
    for index in range(PROBE_INPUTS):
        first, other = chance.sample(scenes, 2)
        who, how, what, where = first if index % 2 else other
        denial = chance.choice([" not", " never", "n't"]) if index // 2 % 2 else ""
        inputs.append(
            {**dict.fromkeys(fields, " ".join(first) + "."), fields[-1]: f"{who} {how}{denial} {what} {where}."}
        )
    return inputs
