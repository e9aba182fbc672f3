"""From word weights to a short answer: at most three phrases, and what the model says without them."""

import numpy as np

from explainers.control import Control
from explainers.english import FUNCTION_WORDS, is_negation
from explainers.errors import unknown
from explainers.inputs import text_at, without
from explainers.predictors.base import Predictor
from explainers.results import Highlight, HighlightMethod, Input, Why
from explainers.why.weights import Weigher

MAX_PHRASES = 3
MAX_PHRASE_WORDS = 5
NOTABLE = 0.25  # of the strongest word's weight


def explain(predictor: Predictor, input: Input, foil: str | None, method: HighlightMethod, control: Control) -> Why:
    prediction = predictor.predict(input)
    contrast = predictor.contrast(prediction, foil)
    weigher = Weigher(predictor, input, contrast, control)
    methods = {
        "fast": weigher.fast,
        "integrated_gradients": weigher.integrated_gradients,
        "occlusion": weigher.occlusion,
    }
    if method not in methods:
        raise unknown("highlight method", method, methods)
    weights = methods[method]() if weigher.words else np.zeros(0)
    shares = weights / max(np.abs(weights).sum(), 1e-9)
    highlights = [
        Highlight(**word.model_dump(), weight=share) for word, share in zip(weigher.words, shares.tolist(), strict=True)
    ]
    phrases = strongest_phrases(input, highlights)
    return Why(
        input=input,
        prediction=prediction,
        fact=contrast.fact,
        foil=contrast.foil,
        method=method,
        highlights=highlights,
        phrases=phrases,
        without=predictor.predict(without(input, phrases)) if phrases else None,
    )


def strongest_phrases(input: Input, words: list[Highlight]) -> list[Highlight]:
    said = [word.text_in(input).lower() for word in words]
    telling = [i for i, word in enumerate(words) if word.weight > 0 and said[i] not in FUNCTION_WORDS]
    telling = telling or [i for i, word in enumerate(words) if word.weight > 0]
    floor = NOTABLE * max((words[i].weight for i in telling), default=0)

    def touching(left: int) -> bool:
        if not 0 <= left < len(words) - 1:
            return False
        a, b = words[left : left + 2]
        return (a.field, a.item) == (b.field, b.item) and text_at(input, (a.field, a.item))[a.end : b.start] in " \n"

    def belongs(index: int) -> bool:
        return index not in taken and (words[index].weight >= floor or is_negation(said[index]))

    phrases: list[Highlight] = []
    taken: set[int] = set()
    for seed in sorted(telling, key=lambda i: -words[i].weight):
        if words[seed].weight < floor or len(phrases) == MAX_PHRASES:
            break
        if seed in taken or any(said[seed] == phrase.text_in(input).lower() for phrase in phrases):
            continue
        first = last = seed
        # "not" alone tells a reader little: it takes the word it denies.
        while last - first < MAX_PHRASE_WORDS - 1 and touching(last) and last + 1 not in taken:
            if not (
                belongs(last + 1) or (is_negation(said[first]) and set(said[first + 1 : last + 1]) <= FUNCTION_WORDS)
            ):
                break
            last += 1
        while last - first < MAX_PHRASE_WORDS - 1 and touching(first - 1) and belongs(first - 1):
            first -= 1
        taken.update(range(first, last + 1))
        weight = sum(max(word.weight, 0) for word in words[first : last + 1])
        phrases.append(words[first].model_copy(update={"end": words[last].end, "weight": weight}))
    return sorted(phrases, key=lambda phrase: -phrase.weight)
