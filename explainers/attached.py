"""Questions about the dataset attached to a task."""

import random
import re
from collections import Counter
from pathlib import Path

import numpy as np

from explainers.control import Control
from explainers.datasets import Row, good_rows
from explainers.errors import BadInput, NotAllowed, Unsupported
from explainers.inputs import joined
from explainers.models.embeddings import embed
from explainers.predictors.base import NO_FLAGS, Predictor, find_label
from explainers.predictors.photo import PhotoPredictor
from explainers.results import DataSummary, Example, Input, Mistake, Performance
from explainers.tasks import texts_of

MAX_MEASURED = 500  # rows; enough for an interval of about four points either way


def gold_label(row: Row, predictor: Predictor) -> str | None:
    """The row's label as the predictor would spell it. A row may give a name or a 0-based index."""
    input, choices = row.input or {}, predictor.task.field_of_kind("choices")
    labels = (
        texts_of(input[choices]) if choices and choices in input else predictor.labels(input)
    )  # an index counts repeated choices
    if predictor.is_open(input):
        return None if row.label is None else str(row.label)
    renamed = {old.casefold(): new for old, new in predictor.task.rename.items()}

    def spelt(value: object) -> str:
        name = str(value).strip()
        is_index = re.fullmatch(r"(\d{1,9})([.,]0+)?", name)
        if is_index and (name not in labels or (isinstance(value, int) and choices)):
            name = labels[int(is_index[1])] if int(is_index[1]) < len(labels) else name
        try:
            return find_label(name if name in labels else renamed.get(name.casefold(), name), labels)
        except BadInput as error:
            raise BadInput(f"Line {row.line} of the dataset: {error}") from None

    if not predictor.multi_label:
        return None if row.label is None else spelt(row.label)
    named = row.label if isinstance(row.label, list) else re.split(r"[,;|]", str(row.label or ""))
    flags = {spelt(name) for name in named if str(name).strip().casefold() not in ("", NO_FLAGS)}
    return ", ".join(label for label in labels if label in flags) or NO_FLAGS


class Attached:
    def __init__(self, predictor: Predictor) -> None:
        self.predictor, task = predictor, predictor.task
        if task.data is None:
            raise Unsupported("No dataset is attached. To attach one, add “data: FILE” to the task file.")
        self.name = Path(task.data).name
        rows = good_rows(task.data, task)
        self.inputs = [row.input for row in rows if row.input]
        if isinstance(predictor, PhotoPredictor):
            predictor.album.trusted |= {str(input[predictor.field]) for input in self.inputs}
        labelled = any(row.label is not None for row in rows)
        self.labels = [gold_label(row, predictor) if labelled else None for row in rows]
        self._vectors: np.ndarray | None = None
        self._performance: Performance | None = None

    def summary(self) -> DataSummary:
        # Where a label is a choice's text, counting labels would show private rows.
        private = self.predictor.task.field_of_kind("choices") and not self.predictor.task.data_public
        counts = Counter(label for label in self.labels if label is not None and not private)
        return DataSummary(name=self.name, rows=len(self.inputs), label_counts=dict(counts.most_common()))

    def similar(self, input: Input, control: Control, count: int = 3) -> list[Example]:
        if not self.predictor.task.data_public:
            raise NotAllowed("The rows of this task's dataset are not public, so I cannot show them.")
        if self.predictor.task.field_of_kind("image"):
            raise Unsupported("I can only look for similar texts, not photos.")
        device = self.predictor.device
        if self._vectors is None:
            chunks = []
            for first in range(0, len(self.inputs), 128):
                control.check()
                control.progress("Indexing the dataset", first / len(self.inputs))
                chunks.append(embed([joined(row) for row in self.inputs[first : first + 128]], device, control))
            self._vectors = np.vstack(chunks)
        nearness = self._vectors @ embed([joined(input)], device)[0]
        nearest = [index for index in np.argsort(-nearness, kind="stable") if self.inputs[index] != input][:count]
        return [
            Example(
                input=self.inputs[index],
                label=self.labels[index],
                predicted=self.predictor.predict(self.inputs[index]).label,
                similarity=nearness[index],
            )
            for index in nearest
        ]

    def performance(self, control: Control) -> Performance:
        self._performance = self._performance or self._measure(control)
        return self._performance

    def _measure(self, control: Control) -> Performance:
        labelled = [(input, label) for input, label in zip(self.inputs, self.labels, strict=True) if label is not None]
        if not labelled:
            raise Unsupported(f"{self.name} has no “label” column, so accuracy cannot be measured.")
        sample = random.Random(0).sample(labelled, min(len(labelled), MAX_MEASURED))
        wrong: dict[tuple[str, str], list[Input]] = {}
        for done, (input, label) in enumerate(sample):
            control.check()
            control.progress("Measuring accuracy", done / len(sample))
            if (predicted := self.predictor.predict(input).label).casefold() != label.casefold():
                wrong.setdefault((label, predicted), []).append(input)
        right, public = len(sample) - sum(map(len, wrong.values())), self.predictor.task.data_public
        mistakes = [
            Mistake(
                label=label,
                predicted=predicted,
                count=len(inputs),
                example=min(inputs, key=lambda input: len(joined(input))) if public else None,
            )
            for (label, predicted), inputs in sorted(wrong.items(), key=lambda item: -len(item[1]))[:5]
            if public or not self.predictor.task.field_of_kind("choices")
        ]
        from scipy.stats import binomtest  # slow to import

        low, high = binomtest(right, len(sample)).proportion_ci(method="wilson")
        return Performance(rows=len(sample), accuracy=right / len(sample), interval=(low, high), mistakes=mistakes)
