"""What every search shares: the field being edited, the person's constraints, the budget, and confirmation."""

import re
import time
from collections.abc import Sequence

import numpy as np

from explainers.control import Control
from explainers.errors import BadInput
from explainers.inputs import joined, texts
from explainers.predictors.base import Contrast, Memo, Predictor
from explainers.results import ChangeRequest, Edit, Input, Place
from explainers.tasks import texts_of
from explainers.text import Span, occurrences, splices, words

ITEM_BREAK = "\n\n\uffff\n\n"  # between the documents or choices of a field, which is edited as one text


class Interrupted(Exception):
    """The budget ran out, or the person stopped the search."""


class EditedField:
    """One field of an input as a single text."""

    def __init__(self, input: Input, name: str) -> None:
        self.input, self.name = input, name
        self.text = ITEM_BREAK.join(texts_of(input[name]))

    def input_with(self, text: str) -> Input:
        return {**self.input, self.name: text if isinstance(self.input[self.name], str) else text.split(ITEM_BREAK)}

    def breaks(self, text: str) -> list[Span]:
        return [match.span() for match in re.finditer(ITEM_BREAK, text)]

    def span_of(self, place: Place, text: str) -> Span:
        """Where a place in `input_with(text)` lies in `text`."""
        shift = sum(len(item) + len(ITEM_BREAK) for item in text.split(ITEM_BREAK)[: place.item or 0])
        return place.start + shift, place.end + shift


class Budget:
    def __init__(self, request: ChangeRequest, control: Control) -> None:
        self.request, self.control = request, control
        self.steps = 0
        self._deadline = None if request.seconds is None else time.monotonic() + request.seconds

    def step(self, doing: str = "Trying edits") -> None:
        """Call before each batch of model work. A search stops only here, so a count of steps repeats it exactly."""
        if self._expired() or self.steps == self.request.steps:
            raise Interrupted
        self.steps += 1
        self.control.progress(doing, None)

    def abandon_step_if_expired(self) -> None:
        if self._expired():
            self.steps -= 1
            raise Interrupted

    def _expired(self) -> bool:
        timed = self._deadline is not None and self.request.steps is None
        stopped = self.control.stop.is_set() or self.control.abandoned.is_set()
        return stopped or (timed and time.monotonic() > (self._deadline or 0))


class Search(Budget):
    def __init__(
        self, predictor: Predictor, field: EditedField, contrast: Contrast, request: ChangeRequest, control: Control
    ) -> None:
        super().__init__(request, control)
        self.predictor, self.field, self.contrast = predictor, field, contrast
        self.best: Edit | None = None
        self._memo: Memo = {}
        self._edits_choices = field.name == predictor.task.field_of_kind("choices")
        self.other_text = joined(field.input, (name for name in predictor.text_fields if name != field.name))
        shown = [ITEM_BREAK.join(text for _, text in texts(edit, [field.name])) for edit in request.unlike]
        earlier = [(field.text[s.start : s.end], s.text) for text in shown if text for s in splices(field.text, text)]
        self._shown = set(shown)
        self.changed_before = {word for old, new in earlier for word in lower_words(old) - lower_words(new)}
        self.added_before = {word for old, new in earlier for word in lower_words(new) - lower_words(old)}

    def logits(self, candidates: Sequence[str], exact: bool = False) -> np.ndarray:
        self.step()
        candidates = [text if self._keeps_labels(text) else self.field.text for text in candidates]
        return self.predictor.logits([self.field.input_with(text) for text in candidates], exact, self._memo)

    def _keeps_labels(self, text: str) -> bool:
        """Making two choices the same, or two equal ones differ, would change which label is which."""
        if not self._edits_choices:
            return True
        old, new = self.field.text.split(ITEM_BREAK), text.split(ITEM_BREAK)
        return [old.index(choice) for choice in old] == [new.index(choice) for choice in new]

    def shortfalls(self, candidates: Sequence[str]) -> np.ndarray:
        return self.contrast.shortfall(self.logits(candidates))

    @property
    def divisible(self) -> bool:
        """Whether a part of the field means anything to the predictor."""
        return not self._edits_choices

    def fixed(self, text: str) -> list[Span]:
        """What no edit may touch."""
        spans = [span for phrase in self.request.keep for span in occurrences(text, phrase)]
        spans += (breaks := self.field.breaks(text))
        if self._edits_choices:  # the foil must still be there to be chosen
            edges = [0, *(edge for span in breaks for edge in span), len(text)]
            item = self.field.text.split(ITEM_BREAK).index(self.contrast.foil)
            spans.append((edges[2 * item], edges[2 * item + 1]))
        return spans

    def confirm(self, text: str) -> bool:
        """Keep `text` as the answer if the predictor, at full precision, gives it the foil."""
        try:
            input = self.predictor.task.read(self.field.input_with(text))
        except BadInput:
            return False
        kept = all(
            len(occurrences(text, word)) >= len(occurrences(self.field.text, word)) for word in self.request.keep
        )
        if (
            text in self._shown
            or not (kept and self._keeps_labels(text))
            or self.contrast.shortfall(self.predictor.logits([input])[0]) >= 0
        ):
            return False
        if not (prediction := self.predictor.predict(input)).says(self.contrast.foil) and self.predictor.is_open(input):
            return False  # a third answer came up
        self.best = Edit(input=input, prediction=prediction)
        return True


def lower_words(text: str) -> set[str]:
    return {text[start:end].lower() for start, end in words(text)}


def overlaps(span: Span, others: Sequence[Span]) -> bool:
    return any(start < span[1] and span[0] < end for start, end in others)
