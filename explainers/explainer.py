"""One model on one task, and every question that can be put to it."""

import os
import threading
from collections.abc import Callable, Mapping
from functools import cached_property
from pathlib import Path
from typing import Any, Literal

import platformdirs

from explainers import results
from explainers.attached import Attached
from explainers.control import UNWATCHED, Control
from explainers.editing import changing
from explainers.editing.reviewer import second_opinion
from explainers.editing.tools import Tools
from explainers.errors import NotAllowed
from explainers.inputs import texts
from explainers.models.loading import choose_device
from explainers.predictors.base import Predictor
from explainers.predictors.choosing import load_predictor
from explainers.predictors.function import FunctionPredictor
from explainers.prose import knowledge, rationales, rewriting
from explainers.tasks import Task, load_task
from explainers.why import concepts, foils, highlights

Row = str | Mapping[str, Any]  # a text, or fields by name
Ask = Literal["predict", "highlight", "why", "change"]


class Explainer:
    """Models load on first use and stay loaded. Methods may be called from several threads.

    `model` is a hub name, a folder, a scikit-learn pipeline, or any function from texts to probabilities.
    """

    def __init__(
        self,
        task: Task | str | Path = "sentiment",
        model: str | Path | Callable[..., Any] | None = None,
        device: str | None = None,
        cache: Path | None = None,
    ) -> None:
        self.task = task if isinstance(task, Task) else load_task(task)
        self._function = None if isinstance(model, str | Path) else model
        if model is not None:
            self.task = self.task.with_model(None if self._function is not None else str(model))
        self.device = choose_device(device)
        self._cache = cache or Path(os.environ.get("ASKWHY_CACHE") or platformdirs.user_cache_dir("askwhy"))
        self._predictor: Predictor | None = None
        self._loading = threading.Lock()

    def load(self, control: Control = UNWATCHED) -> Predictor:
        with self._loading:
            if self._predictor is None:
                own = self._function
                loaded = (
                    load_predictor(self.task, self.device, control)
                    if own is None
                    else FunctionPredictor(self.task, own)
                )
                self.task = loaded.task = self.task.for_labels(loaded.summary().labels)
                self._predictor = loaded
        return self._predictor

    def warm_up(self, control: Control = UNWATCHED, request: results.ChangeRequest | None = None) -> None:
        """Load and prepare all that the first edit would otherwise wait for."""
        self.load(control)
        if "how_to_change" in self.task.questions:
            changing.prepare(self._tools, request or results.ChangeRequest(), control)

    def prepare(self, ask: Ask, request: results.ChangeRequest | None = None, control: Control = UNWATCHED) -> None:
        """Load all that `answer` needs, so that its time can be measured apart."""
        predictor = self.load(control)
        predictor.prepare(searching=ask != "predict")
        if ask == "why":
            rationales.load_writer(self.task, self.device, control).model.prepare()
        if ask == "change":
            self.warm_up(control, request)

    def labels(self, row: Row) -> list[str]:
        return self.load().labels(self.task.read(row))

    def predict(self, row: Row, control: Control = UNWATCHED) -> results.Prediction:
        input = self.task.read(row)
        return self.load(control).predict(input)

    def why(
        self, row: Row, foil: str | None = None, method: results.HighlightMethod = "fast", control: Control = UNWATCHED
    ) -> results.Why:
        self.task.require("why")
        return highlights.explain(self.load(control), self.task.read(row), foil, method, control)

    def rationale(self, why: results.Why, control: Control = UNWATCHED) -> results.Rationale:
        self.task.require("why")
        return rationales.write(self.task, why, self.device, control)

    def reason_is_outside(self, row: Row) -> bool:
        """True for a commonsense question: the rationale is then the main answer to "why"."""
        return bool(self.task.field_of_kind("choices")) and len(self.task.read(row)) == 2

    def rules_out(self, row: Row, word: str) -> results.RuledOut:
        self.task.require("why")
        return foils.rules_out(self.load(), self.task.read(row), word)

    def concepts(self) -> list[str]:
        return concepts.concepts(self.load().text_fields) if self.load().has_representations else []

    def concept_effect(
        self, row: Row, concept: str, foil: str | None = None, control: Control = UNWATCHED
    ) -> results.ConceptEffect:
        self.task.require("why")
        control.progress(f"Finding “{concept}” in the model's last layer", None)
        return concepts.concept_effect(self.load(control), self.task.read(row), concept, foil)

    def compare_choices(self, row: Row, foil: str | None = None, control: Control = UNWATCHED) -> results.Comparison:
        self.task.require("why")
        return knowledge.compare(self.load(control), self.task.read(row), foil, control)

    def change(
        self, row: Row, request: results.ChangeRequest | None = None, control: Control = UNWATCHED
    ) -> results.Change:
        self.task.require("how_to_change")
        self.load(control)
        return changing.change(self._tools, self.task.read(row), request or results.ChangeRequest(), control)

    def second_opinion(self, change: results.Change, control: Control = UNWATCHED) -> results.SecondOpinion:
        return second_opinion(self.load(control), change, control)

    def what_if(self, row: Row, changed: Row) -> results.WhatIf:
        self.task.require("what_if")
        before, after = self.task.read(row), self.task.read(changed)
        for field in self.task.fields:
            if not field.editable and list(texts(before, [field.name])) != list(texts(after, [field.name])):
                raise NotAllowed(f"The field “{field.name}” may not be edited.")
        edit = results.Edit(input=after, prediction=self.predict(after))
        return results.WhatIf(input=before, prediction=self.predict(before), edit=edit)

    def rewrite(
        self, row: Row, instruction: str, field: str | None = None, control: Control = UNWATCHED
    ) -> results.Input | None:
        """The language model's rewrite for a described change ("more polite"); None if it wrote nothing usable."""
        self.task.require("what_if")
        return rewriting.rewrite(self.task, self.task.read(row), instruction, field, self.device, control)

    def similar(self, row: Row, control: Control = UNWATCHED) -> list[results.Example]:
        self.task.require("similar")
        return self._attached.similar(self.task.read(row), control)

    def performance(self, control: Control = UNWATCHED) -> results.Performance:
        self.task.require("performance")
        return self._attached.performance(control)

    def about_data(self) -> results.DataSummary:
        self.task.require("about_data")
        return self._attached.summary()

    def about_model(self) -> results.ModelSummary:
        return self.load().summary()

    def answer(
        self, row: Row, ask: Ask, request: results.ChangeRequest | None = None, control: Control = UNWATCHED
    ) -> results.Answer:
        """One line of `askwhy explain`. `request.foil` is the foil of every kind of question."""
        if ask == "predict":
            return results.Answer(input=self.task.read(row), prediction=self.predict(row, control))
        if ask == "change":
            found = self.change(row, request, control)
            return results.Answer(
                input=found.input, prediction=found.prediction, foil=found.foil, edit=found.edit, steps=found.steps
            )
        why = self.why(row, request.foil if request else None, control=control)
        answer = results.Answer(input=why.input, prediction=why.prediction, foil=why.foil, highlights=why.highlights)
        if ask == "why":
            answer.rationale = self.rationale(why, control).text
        return answer

    @cached_property
    def _attached(self) -> Attached:
        return Attached(self.load())

    @cached_property
    def _tools(self) -> Tools:
        return Tools(self.load(), self.device, self._cache)
