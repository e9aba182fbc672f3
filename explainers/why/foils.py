"""Which alternative does a word rule out? (Jacovi et al. 2021)"""

from scipy.special import expit

from explainers.errors import BadInput
from explainers.inputs import places, without
from explainers.predictors.base import Predictor
from explainers.results import Input, RuledOut
from explainers.text import occurrences


def rules_out(predictor: Predictor, input: Input, word: str) -> RuledOut:
    found = places(input, predictor.text_fields, lambda text: occurrences(text, word))
    if not found:
        raise BadInput(f"“{word[:80]}” is not in the input.")
    prediction = predictor.predict(input)
    before, after = (predictor.logits([one])[0] for one in (input, without(input, found, predictor.mask)))
    others = [label for label in prediction.probabilities if predictor.multi_label or label != prediction.label]
    contrasts = [predictor.contrast(prediction, label) for label in others]
    drops = {c.foil: float(expit(c.margin(before)) - expit(c.margin(after))) for c in contrasts}
    return RuledOut(word=word, fact=prediction.label, drops=dict(sorted(drops.items(), key=lambda drop: -drop[1])))
