"""Contrastive knowledge (Paranjape et al. 2021): comparisons of two choices, ranked by the predictor."""

import re

from scipy.special import expit

from explainers.control import Control
from explainers.english import content_stems
from explainers.errors import Unsupported
from explainers.inputs import joined
from explainers.predictors.base import Predictor
from explainers.prose.writer import load_writer
from explainers.results import Comparison, Input

TEMPLATES = ["is", "is used for", "can", "means"]  # “P” … _ while “Q” … _
_CLAUSE_END = re.compile(r"[.,;:!?\n(]| (?:while|whereas|but|which|because|and “)")


def compare(predictor: Predictor, input: Input, foil: str | None, control: Control) -> Comparison:
    if not predictor.task.field_of_kind("choices"):
        raise Unsupported("Only the answers of a task with choices can be compared.")
    contrast = predictor.contrast(predictor.predict(input), foil)
    writer, question = load_writer(predictor.task, predictor.device, control), predictor.text_fields[-1]
    # The writer is not told the answer, so what it says about each choice is not fitted to it.
    asked = joined(input, [question])
    request = f"{asked[-400:]}\nIn one short sentence, how do “{contrast.fact}” and “{contrast.foil}” differ?"

    def blank(opening: str) -> str:
        control.check()
        written = writer.write(request, opening, longest=16, watch=lambda draft: not _CLAUSE_END.search(draft))
        return _CLAUSE_END.split(written)[0].strip() if _CLAUSE_END.search(written) else ""

    scores = {}
    for done, verb in enumerate(TEMPLATES):
        control.progress("Comparing the choices", done / len(TEMPLATES))
        opening = f"“{contrast.fact}” {verb}"
        first = blank(opening)
        opening = f"{opening} {first}, while “{contrast.foil}” {verb}"
        second = first and blank(opening)
        if second and content_stems(first) != content_stems(second):
            statement = f"{opening} {second}."
            told = {**input, question: f"{statement} {asked}"}
            scores[statement] = float(expit(contrast.margin(predictor.logits([told])[0])))
    statements = dict(sorted(scores.items(), key=lambda item: -item[1]))
    return Comparison(fact=contrast.fact, foil=contrast.foil, statements=statements, writer=writer.name)
