"""A different model, asked whether an edit changed the meaning."""

import re

from explainers.control import Control
from explainers.errors import Unsupported
from explainers.predictors.base import Predictor
from explainers.predictors.choosing import load_predictor
from explainers.results import Change, SecondOpinion

_FOR_ONE_TEXT = ("MoritzLaurer/deberta-v3-xsmall-zeroshot-v1.1-all-33", "MoritzLaurer/deberta-v3-base-zeroshot-v2.0")
_FOR_SEVERAL = ("MoritzLaurer/DeBERTa-v3-base-mnli-fever-anli", "cross-encoder/nli-deberta-v3-base")


def load_reviewer(predictor: Predictor, fact: str, foil: str, control: Control) -> Predictor:
    """A predictor for the same fields whose labels include the fact and the foil."""
    task = predictor.task
    if task.field_of_kind("image"):
        raise Unsupported("I have no second model for photos.")
    one_text, choices = len(task.fields) == 1, task.field_of_kind("choices")
    name = task.reviewer or next(name for name in (_FOR_ONE_TEXT if one_text else _FOR_SEVERAL) if name != task.model)
    if not choices and re.fullmatch(r"(LABEL_)?\d+", fact):
        raise Unsupported("Another model cannot judge labels that have no names; give them names in the task file.")
    labels = sorted([fact, foil]) if one_text and not task.reviewer else task.labels
    changes = {"labels": labels, "thresholds": None, "truncates": False}
    reviewer = load_predictor(task.with_model(name).model_copy(update=changes), predictor.device, control)
    if not choices and not {fact, foil} <= set(reviewer.labels({})):
        raise Unsupported(
            f"No other model knows the labels of {task.name}; name one with “reviewer:” in the task file."
        )
    return reviewer


def second_opinion(predictor: Predictor, change: Change, control: Control) -> SecondOpinion:
    if change.edit is None:
        raise Unsupported("There is no edit to give an opinion on.")
    reviewer = load_reviewer(predictor, change.fact, change.foil, control)
    before, after = (reviewer.predict(input).label for input in (change.input, change.edit.input))
    return SecondOpinion(
        model=reviewer.summary().name, before=before, after=after, moved=before != after == change.foil
    )
