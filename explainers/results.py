"""What the explainers return. Every result can be saved as JSON and read back."""

from typing import Any, Literal

from pydantic import BaseModel

# A field holds one text, or several (documents, choices).
Input = dict[str, str | list[str]]
Box = tuple[float, float, float, float]  # left, top, right, bottom, as shares of a photo's width and height
Goal = Literal["smallest", "convincing"]
EditMethod = Literal["fast", "mice"]
HighlightMethod = Literal["fast", "integrated_gradients", "occlusion"]


class Result(BaseModel):
    def _repr_html_(self) -> str | None:
        from explainers.notebook import as_html  # which imports this module

        return as_html(self)


class Place(Result):
    """Code points [start, end) of a field, or of one item of a field that holds several texts."""

    field: str
    item: int | None = None
    start: int
    end: int

    def text_in(self, input: Input) -> str:
        value = input[self.field]
        return (value if isinstance(value, str) else value[self.item or 0])[self.start : self.end]


class Highlight(Place):
    weight: float  # positive speaks for the prediction against the foil


class Region(Result):
    box: Box
    name: str | None = None  # of the object that it holds
    weight: float = 0  # positive speaks for the prediction against the foil


class Scene(Result):
    """A photo at three levels. All but the objects is generated."""

    objects: list[Region]  # `weight` is the detector's confidence
    situation: str | None  # who is doing what, where
    inferences: dict[str, str]  # "before", "after" and "intent"


class Prediction(Result):
    label: str
    probabilities: dict[str, float]
    flags: list[str] | None = None  # multi-label only: the labels over their thresholds; `label` joins them
    thresholds: dict[str, float] | None = None
    unread: list[Place] = []  # what a truncating model never saw
    relied_on: list[Place] = []  # the sentences picked from the documents

    def chance(self, label: str) -> float:
        """Also of "not toxic", the other side of a flag."""
        if self.flags is None or label in self.probabilities:
            return self.probabilities.get(label, 0)
        return 1 - self.probabilities[label.removeprefix("not ")]

    def says(self, label: str) -> bool:
        if self.flags is None:
            return label == self.label
        return label in self.flags if label in self.probabilities else label.removeprefix("not ") not in self.flags


class Why(Result):
    input: Input
    prediction: Prediction
    fact: str  # the label explained; with several flags, the one asked about ("toxic" or "not toxic")
    foil: str
    method: HighlightMethod
    highlights: list[Highlight]  # every word
    phrases: list[Highlight]  # at most three that matter most, strongest first; may be empty
    without: Prediction | None  # the answer with those phrases removed, or the first region hidden
    regions: list[Region] = []  # of a photo, the one that matters most first


class Rationale(Result):
    """Generated prose. It is never the model's actual reason."""

    text: str | None  # None when every draft was rejected
    writer: str


class RuledOut(Result):
    word: str
    fact: str
    # Per foil, strongest first: how much less likely the fact is against that foil once the word is hidden.
    drops: dict[str, float]


class ConceptEffect(Result):
    concept: str
    fact: str
    foil: str
    present: bool  # whether this input has the concept
    probe_accuracy: float  # how well the concept could be read from the representation; 0.5 is chance
    before: float  # probability of the fact against the foil
    after: float


class Comparison(Result):
    """Generated statements that contrast two choices, best first, with the fact's probability given each."""

    fact: str
    foil: str
    statements: dict[str, float]
    writer: str


class ChangeRequest(BaseModel):
    foil: str | None = None  # default: the second most probable label
    field: str | None = None  # default: the task's first editable field that is filled
    goal: Goal = "smallest"
    method: EditMethod = "fast"
    keep: list[str] = []  # words or phrases that must stay
    unlike: list[Input] = []  # edits already shown
    seconds: float | None = None  # time budget
    steps: int | None = None  # stop after this many search steps, to repeat a search that was cut short
    seed: int = 0


class Edit(Result):
    input: Input
    prediction: Prediction


class Change(Result):
    input: Input
    prediction: Prediction
    fact: str
    foil: str
    field: str
    goal: Goal
    method: EditMethod
    edit: Edit | None  # None when none was found
    contrast: str | None  # "It says P because of “…”. Had it said “…”, it would say Q."
    steps: int
    cut_short: bool  # by the time budget, the step limit or cancellation


class SecondOpinion(Result):
    model: str
    before: str
    after: str
    moved: bool  # False: only the explained model changed its answer


class WhatIf(Result):
    input: Input
    prediction: Prediction
    edit: Edit


class Example(Result):
    input: Input
    label: str | None
    predicted: str
    similarity: float | None = None


class Mistake(Result):
    label: str
    predicted: str
    count: int
    example: Input | None  # None unless the task's data is public


class Performance(Result):
    rows: int  # rows measured: a seeded sample of a large dataset
    accuracy: float
    interval: tuple[float, float]  # 95%, Wilson
    mistakes: list[Mistake]  # most frequent first


class DataSummary(Result):
    name: str
    rows: int
    label_counts: dict[str, int]


class ModelSummary(Result):
    name: str
    revision: str | None
    architecture: str
    parameters: int | None
    labels: list[str]
    device: str
    max_tokens: int | None


class Answer(Result):
    """One line of `askwhy explain`, and the same keys of a chat turn. Keys never set are absent."""

    input: Input | None = None
    prediction: Prediction | None = None
    highlights: list[Highlight] | None = None
    regions: list[Region] | None = None
    rationale: str | None = None
    foil: str | None = None
    edit: Edit | None = None
    steps: int | None = None

    def keys_set(self) -> dict[str, Any]:
        return self.model_dump(mode="json", include=self.model_fields_set, exclude_none=True) | {
            key: None for key in self.model_fields_set if getattr(self, key) is None
        }
