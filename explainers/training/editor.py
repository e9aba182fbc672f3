"""MiCE's first stage: teach the editor to restore the words that carry a label, given that label."""

import random
from pathlib import Path
from typing import Literal

from explainers.attached import gold_label
from explainers.control import UNWATCHED, Control
from explainers.datasets import good_rows
from explainers.editing.infilling import UNTRAINED_EDITOR, Infiller
from explainers.editing.search import EditedField
from explainers.errors import BadInput
from explainers.predictors.base import Predictor
from explainers.training.fitting import Pair, Recipe, check_folder, fit

PUBLISHED = Recipe(UNTRAINED_EDITOR, epochs=10, learning_rate=5e-5, batch_size=4, held_out=0.25)
FRACTIONS = [0.20, 0.25, 0.30, 0.35, 0.40, 0.45, 0.50, 0.55]


def train_editor(
    predictor: Predictor,
    data: Path,
    folder: Path,
    recipe: Recipe = PUBLISHED,
    labels: Literal["gold", "predicted"] = "gold",
    field: str | None = None,
    control: Control = UNWATCHED,
) -> list[float]:
    check_folder(folder)
    task, rows = predictor.task, good_rows(data, predictor.task)
    infiller = Infiller(recipe.base, predictor.device, control)
    pairs: list[Pair] = []
    for done, row in enumerate(rows):
        control.check()
        control.progress("Masking by gradient", done / len(rows))
        input = row.input or {}
        prediction = predictor.predict(input) if labels == "predicted" or predictor.multi_label else None
        label = prediction.label if prediction else gold_label(row, predictor)
        if label is None:
            raise BadInput(f"Line {row.line} has no label; give every row one, or train on predicted labels.")
        contrast = predictor.contrast(prediction) if prediction else predictor.contrast_for(input, label)
        edited = EditedField(input, task.editable_field(input, field))
        ranking = infiller.rank(predictor, edited, edited.text, contrast, edited.breaks(edited.text))
        masked = ranking.masked(random.Random(f"{recipe.seed} {done}").choice(FRACTIONS))
        if masked.gaps:
            pairs.append(
                (infiller.source(edited, task.field_of_kind("choices"), contrast.fact, masked), infiller.target(masked))
            )
    return fit(pairs, recipe, folder, predictor.device, control)
