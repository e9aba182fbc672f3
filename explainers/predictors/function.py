"""Any Python function from texts to probabilities."""

import importlib
import runpy
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from scipy.special import logit

from explainers.errors import BadInput
from explainers.predictors.base import Memo, Predictor
from explainers.results import Input, ModelSummary
from explainers.tasks import Task


def import_function(reference: str) -> Any:
    """Resolve "file.py:name" or "module:name"; the name may be dotted."""
    source, _, name = reference.rpartition(":")
    first, *rest = name.split(".")
    try:
        found = (runpy.run_path(source) if source.endswith(".py") else vars(importlib.import_module(source)))[first]
        for attribute in rest:
            found = getattr(found, attribute)
    except (OSError, ImportError, ValueError, KeyError, AttributeError) as error:
        raise BadInput(f"Cannot load the function “{reference}” ({type(error).__name__}: {error}).") from error
    return found


class FunctionPredictor(Predictor):
    """With one field the function gets a list of texts; with several, a list of dicts."""

    def __init__(self, task: Task, model: Any) -> None:
        self.task, self.multi_label = task, task.thresholds is not None
        self._function: Callable[[list[Any]], Any] = getattr(model, "predict_proba", model)
        owner = getattr(self._function, "__self__", model)
        self._name = Path(task.function or "").name or getattr(owner, "__name__", type(owner).__name__)
        self._choices = task.field_of_kind("choices")
        own = [str(label) for label in getattr(owner, "classes_", [])]
        # The same names in another order must not swap the columns.
        keeps_own = own and (task.prompt or sorted(own) == sorted(task.labels))
        self._labels = own if keeps_own else task.labels or own
        if not self._labels and not self._choices:
            first = self._call([{field.name: "text" for field in task.fields}])[0]
            if not isinstance(first, Mapping):
                raise BadInput(f"Name the labels of {self._name} in the task, in the order of its probabilities.")
            self._labels = [str(label) for label in first]

    def labels(self, input: Input) -> list[str]:
        if self._choices:
            return self.task.choices_in(input)
        return [self.task.rename.get(label, label) for label in self._labels]

    def logits(self, inputs: Sequence[Input], exact: bool = True, memo: Memo | None = None) -> np.ndarray:
        labels = self.labels(inputs[0]) if self._choices else self._labels
        rows = self._call(inputs)
        try:
            named = [{str(k): v for k, v in row.items()} if isinstance(row, Mapping) else row for row in rows]
            listed = [[row[label] for label in labels] if isinstance(row, dict) else row for row in named]
            scores = np.asarray(listed, dtype=float).reshape(len(inputs), -1)
        except (KeyError, TypeError, ValueError):
            raise BadInput(f"{self._name} must return a probability for each label of each text.") from None
        if scores.shape[1] == 1 and len(labels) == 2 and not self.multi_label:
            scores = np.hstack([1 - scores, scores])
        if scores.shape[1] != len(labels):
            raise BadInput(f"{self._name} returns {scores.shape[1]} numbers a text for {len(labels)} labels.")
        if not ((scores >= 0) & (scores <= 1)).all():
            raise BadInput(f"{self._name} must return probabilities, between 0 and 1.")
        if self.multi_label:
            return logit(scores.clip(1e-12, 1 - 1e-12))
        if not np.allclose(scores.sum(1), 1, atol=0.011):
            raise BadInput(
                f"The probabilities of {self._name} do not add up to 1; if it is multi-label, set thresholds."
            )
        return np.log(scores.clip(1e-12))

    def summary(self) -> ModelSummary:
        return ModelSummary(
            name=self._name,
            revision=None,
            architecture="Python function",
            parameters=None,
            labels=[] if self._choices else self.labels({}),
            device=self.device,
            max_tokens=None,
        )

    def _call(self, inputs: Sequence[Input]) -> Any:
        fields = self.task.fields
        if self._choices:
            inputs = [{**input, self._choices: self.labels(input)} for input in inputs]
        return self._function([input[fields[0].name] for input in inputs] if len(fields) == 1 else list(inputs))
