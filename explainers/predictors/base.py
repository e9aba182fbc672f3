"""What every explainer may ask of a predictor."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy.special import expit, logit, softmax

from explainers.errors import BadInput, Unsupported, unknown
from explainers.inputs import joined
from explainers.results import Input, ModelSummary, Place, Prediction
from explainers.tasks import Task

NO_FLAGS = "no flags"
UNDECIDED = {"neutral", "not_entailment", "not enough evidence"}
Memo = dict[object, np.ndarray]  # results that one search may reuse


class Token(NamedTuple):
    field: str
    item: int | None
    start: int
    end: int
    size: float  # L1 norm of the gradient
    push: float  # signed share of the score


@dataclass(frozen=True)
class Contrast:
    """The answer given against an alternative to it."""

    fact: str
    foil: str
    fact_index: int
    foil_index: int
    direction: np.ndarray
    offset: float | None = None  # a flag's threshold, signed; None where the highest label wins

    def margin(self, logits: np.ndarray) -> np.ndarray:
        """The fact's logit minus the foil's."""
        return logits @ self.direction - (self.offset or 0)

    def shortfall(self, logits: np.ndarray) -> np.ndarray:
        """How far the foil is from being the answer. Negative once it is."""
        if self.offset is not None:
            return self.margin(logits)
        return np.delete(logits, self.foil_index, -1).max(-1) - logits[..., self.foil_index]


class Predictor(ABC):
    task: Task
    device: str = "cpu"
    multi_label: bool = False
    has_gradients: bool = False
    has_representations: bool = False
    mask: str = ""  # what hides a word, if the model has a token for that

    @abstractmethod
    def labels(self, input: Input) -> list[str]: ...

    @abstractmethod
    def logits(self, inputs: Sequence[Input], exact: bool = True, memo: Memo | None = None) -> np.ndarray:
        """One row per input. The inputs have equally many labels."""

    @abstractmethod
    def summary(self) -> ModelSummary: ...

    def prepare(self, searching: bool) -> None:  # noqa: B027
        """Do now what the first call would wait for."""

    def is_open(self, input: Input) -> bool:
        """Whether the model writes its own answers, so that another input may have other labels."""
        return False

    def among_labels_of(self, input: Input) -> "Predictor":
        """One that scores this input's labels for every input."""
        return self

    def cost(self, input: Input) -> float:
        """Billions of operations for one pass, as a CPU feels them. Estimated, never timed, so that searches repeat."""
        return 0.01 * (2 + len(joined(input).split()))

    def reading(self, input: Input) -> tuple[list[Place], list[Place]]:
        """The parts that the model never sees, and the sentences picked from documents."""
        return [], []

    def gradients(
        self, input: Input, direction: np.ndarray, integrated: bool = False, most_windows: int | None = None
    ) -> list[Token]:
        """With `most_windows`, only for those parts of a long input that speak most for `direction`."""
        raise Unsupported("This method needs gradients, which a model given as a function does not have.")

    def representations(self, inputs: Sequence[Input]) -> tuple[np.ndarray, np.ndarray]:
        """The vectors that enter the final layer, and that layer's weights."""
        raise Unsupported("This method reads the last layer of a classifier, which this model does not expose.")

    @property
    def text_fields(self) -> list[str]:
        return self.task.text_fields

    def thresholds(self, labels: Sequence[str]) -> dict[str, float]:
        stated = self.task.thresholds or 0.5
        if not isinstance(stated, dict):
            return dict.fromkeys(labels, stated)
        return dict.fromkeys(labels, 0.5) | {find_label(name, labels): value for name, value in stated.items()}

    def predict(self, input: Input) -> Prediction:
        return self.predict_all([input])[0]

    def predict_all(self, inputs: Sequence[Input]) -> list[Prediction]:
        together = len({tuple(self.labels(input)) for input in inputs}) == 1
        rows = self.logits(inputs) if together else [self.logits([input])[0] for input in inputs]
        return [
            self.decide(input, logits).model_copy(
                update=dict(zip(("unread", "relied_on"), self.reading(input), strict=True))
            )
            for input, logits in zip(inputs, rows, strict=True)
        ]

    def decide(self, input: Input, logits: np.ndarray) -> Prediction:
        labels = self.labels(input)
        if not self.multi_label:
            probabilities = dict(zip(labels, softmax(logits).tolist(), strict=True))
            return Prediction(label=labels[int(logits.argmax())], probabilities=probabilities)
        probabilities = dict(zip(labels, expit(logits).tolist(), strict=True))
        thresholds = self.thresholds(labels)
        flags = [label for label, score in zip(labels, logits, strict=True) if score >= logit(thresholds[label])]
        return Prediction(
            label=", ".join(flags) or NO_FLAGS, probabilities=probabilities, flags=flags, thresholds=thresholds
        )

    def contrast_for(self, input: Input, fact: str, foil: str | None = None) -> Contrast:
        """As if the answer were `fact`."""
        return self.contrast(Prediction(label=fact, probabilities=dict.fromkeys(self.labels(input), 0)), foil)

    def contrast(self, prediction: Prediction, foil: str | None = None) -> Contrast:
        if self.multi_label:
            return _flag_contrast(prediction, foil)
        labels = list(prediction.probabilities)
        if foil is None:
            foil = max((name for name in labels if name != prediction.label), key=prediction.probabilities.__getitem__)
        elif (foil := find_label(foil, labels)) == prediction.label:
            raise BadInput(f"The answer is already “{foil}”.")
        fact_index, foil_index = labels.index(prediction.label), labels.index(foil)
        direction = np.zeros(len(labels))
        direction[[fact_index, foil_index]] = 1, -1
        return Contrast(prediction.label, foil, fact_index, foil_index, direction)


def find_label(name: str, labels: Sequence[str]) -> str:
    if name in labels:
        return name
    if match := next((label for label in labels if label.strip().casefold() == name.strip().casefold()), None):
        return match
    raise unknown("label", name, labels)


def _flag_contrast(prediction: Prediction, foil: str | None) -> Contrast:
    """One flag against its threshold. "toxic" and "not toxic" both name the flag; the foil is its other side."""
    labels, thresholds = list(prediction.probabilities), prediction.thresholds or {}
    if foil is None:
        flag = max(prediction.flags or labels, key=lambda name: prediction.probabilities[name] - thresholds[name])
    else:
        negated = foil.casefold().startswith("not ") and foil not in labels
        flag = find_label(foil[4:] if negated else foil, labels)
    index, sign = labels.index(flag), 1 if flag in (prediction.flags or []) else -1
    direction = np.zeros(len(labels))
    direction[index] = sign
    fact, foil = (flag, f"not {flag}")[::sign]
    return Contrast(fact, foil, index, index, direction, sign * float(logit(thresholds[flag])))
