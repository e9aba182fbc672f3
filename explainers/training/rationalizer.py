"""Self-rationalisation: a T5 model that writes "answer because explanation"."""

from pathlib import Path

from explainers.attached import gold_label
from explainers.control import UNWATCHED, Control
from explainers.datasets import good_rows
from explainers.errors import BadInput
from explainers.predictors.base import Predictor
from explainers.predictors.heads import default_prompt
from explainers.prose.rationales import rationalizer_source
from explainers.training.fitting import Pair, Recipe, check_folder, fit

RECIPE = Recipe("google-t5/t5-base", epochs=5, learning_rate=3e-4, batch_size=8, held_out=0.1)


def train_rationalizer(
    predictor: Predictor, data: Path, folder: Path, recipe: Recipe = RECIPE, control: Control = UNWATCHED
) -> list[float]:
    """The predictor only lends its labels. Every row needs a `label` and an `explanation`."""
    check_folder(folder)
    task, prompt = predictor.task, f"explain {default_prompt(predictor.task)}"
    pairs: list[Pair] = []
    for row in good_rows(data, task):
        if (label := gold_label(row, predictor)) is None or not isinstance(row.explanation, str):
            raise BadInput(f"Line {row.line} needs a “label” and an “explanation”.")
        input, reason = row.input or {}, row.explanation.strip().rstrip(".")
        if reason[1:2].islower() or reason[1:2] == " ":
            reason = reason[0].lower() + reason[1:]
        pairs.append((rationalizer_source(prompt, task, input, predictor.labels(input)), f"{label} because {reason}."))
    labels = predictor.summary().labels
    return fit(pairs, recipe, folder, predictor.device, control, rationalizer_prompt=prompt, rationalizer_labels=labels)
