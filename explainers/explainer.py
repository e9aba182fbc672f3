"""One model on one task, and every question that can be put to it."""

import hashlib
import os
import threading
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import Any, Literal

import platformdirs
import torch

from explainers import evaluation, results
from explainers.attached import Attached
from explainers.audit import auditing
from explainers.audit.results import Audit, Probe, Trial
from explainers.audit.suspects import probe_of
from explainers.control import UNWATCHED, Control
from explainers.editing import changing
from explainers.editing.reviewer import second_opinion
from explainers.editing.tools import Tools
from explainers.errors import NotAllowed, Unsupported
from explainers.files import replacing
from explainers.inputs import texts
from explainers.models.batching import Sharer
from explainers.models.loading import SAMPLE_TEXT, choose_device
from explainers.models.machine import machine
from explainers.predictors.base import Predictor
from explainers.predictors.choosing import load_predictor
from explainers.predictors.function import FunctionPredictor
from explainers.predictors.photo import PhotoPredictor
from explainers.prose import knowledge, rationales, rewriting
from explainers.tasks import Task, load_task
from explainers.vision.explaining import PhotoExplainer
from explainers.vision.photos import Album
from explainers.why import concepts, foils, highlights

Row = str | Mapping[str, Any]  # a text, or fields by name
Ask = Literal["predict", "highlight", "why", "change", "audit"]


class Explainer:
    """Models load on first use and stay loaded. Methods may be called from several threads.

    `model` is a hub name, a folder, a scikit-learn pipeline, or any function from texts to probabilities.
    Photos are named by their paths, unless an `album` says where else they are.
    """

    def __init__(
        self,
        task: Task | str | Path = "sentiment",
        model: str | Path | Callable[..., Any] | None = None,
        device: str | None = None,
        cache: Path | None = None,
        album: Album | None = None,
    ) -> None:
        self._function = None if isinstance(model, str | Path) else model
        self.task = (
            task if isinstance(task, Task) else load_task(task, str(model) if isinstance(model, str | Path) else None)
        )
        if model is not None:
            self.task = self.task.with_model(None if self._function is not None else str(model))
        self.device = choose_device(device)
        self._cache = cache or Path(os.environ.get("ASKWHY_CACHE") or platformdirs.user_cache_dir("askwhy"))
        self._predictor: Predictor | None = None
        self._loading = threading.Lock()
        self._album, self._shared = album or Album(), Sharer()

    def load(self, control: Control = UNWATCHED) -> Predictor:
        with self._loading:
            if self._predictor is None:
                own = self._function
                loaded = (
                    load_predictor(self.task, self.device, control, self._album)
                    if own is None
                    else FunctionPredictor(self.task, own)
                )
                self.task = loaded.task = self.task.for_labels(loaded.summary().labels)
                self._predictor = loaded
        return self._predictor

    def warm_up(self, control: Control = UNWATCHED, request: results.ChangeRequest | None = None) -> None:
        """Load and prepare all that the first "why" and the first edit of a chat would otherwise wait for."""
        task = self.task
        if "why" in task.questions:
            in_words = task.field_of_kind("image") or task.field_of_kind("choices")
            self.prepare("why" if in_words else "highlight", control=control)
        if "how_to_change" in task.questions:
            reviewed = (request or results.ChangeRequest()).model_copy(update={"goal": "convincing"})
            with suppress(Unsupported):  # there may be no second model
                self.prepare("change", reviewed, control)

    def prepare(self, ask: Ask, request: results.ChangeRequest | None = None, control: Control = UNWATCHED) -> None:
        """Load all that `answer` needs, so that its time can be measured apart."""
        predictor = self.load(control)
        predictor.prepare(searching=ask != "predict")
        if ask != "predict" and isinstance(predictor, PhotoPredictor):
            self._photos.prepare(control, writing=ask == "why")
        elif ask == "why":
            rationales.load_writer(self.task, self.device, control).model.prepare()
        if ask == "audit":
            auditing.require_fixed_labels(predictor)
        image = self.task.field_of_kind("image")
        if ask in ("change", "audit") and not (image and self.task.edit in (None, image)):
            changing.prepare(self._tools, request or results.ChangeRequest(), control)

    def labels(self, row: Row) -> list[str]:
        return self.load().labels(self.task.read(row))

    def predict(self, row: Row, control: Control = UNWATCHED) -> results.Prediction:
        input = self.task.read(row)
        return self.load(control).predict(input)

    def predict_all(self, rows: Sequence[Row]) -> list[results.Prediction]:
        """In batches, which is faster than one by one."""
        return self.load().predict_all([self.task.read(row) for row in rows])

    def why(
        self, row: Row, foil: str | None = None, method: results.HighlightMethod = "fast", control: Control = UNWATCHED
    ) -> results.Why:
        self.task.require("why")
        predictor, input = self.load(control), self.task.read(row)

        def explain() -> results.Why:
            if isinstance(predictor, PhotoPredictor) and (method == "fast" or not predictor.text_fields):
                return self._photos.why(input, foil, control)
            return highlights.explain(predictor.among_labels_of(input), input, foil, method, control)

        return self._shared(("why", input, foil, method), explain, control)

    def rationale(self, why: results.Why, control: Control = UNWATCHED) -> results.Rationale:
        self.task.require("why")
        if self.task.field_of_kind("image"):
            return self._shared(why, lambda: self._photos.rationale(why, control), control)
        return self._shared(why, lambda: rationales.write(self.task, why, self.device, control), control)

    def scene(self, row: Row, control: Control = UNWATCHED) -> results.Scene:
        """The objects, the situation and the inferences that a photo's rationale draws on."""
        self.task.require("why")
        return self._photos.scene(self.task.read(row), control)

    def objects(self, row: Row, control: Control = UNWATCHED) -> list[results.Region]:
        return self._photos.objects(self.task.read(row), control)

    def reason_is_outside(self, row: Row) -> bool:
        """True for a commonsense question: the rationale is then the main answer to "why"."""
        return bool(self.task.field_of_kind("choices")) and len(self.task.read(row)) == 2

    def rules_out(self, row: Row, word: str) -> results.RuledOut:
        self.task.require("why")
        return foils.rules_out(self.load().among_labels_of(input := self.task.read(row)), input, word)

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
        if self.task.field_of_kind("image"):
            raise Unsupported("I can only compare the choices of a question without a photo.")
        return knowledge.compare(self.load(control), self.task.read(row), foil, control)

    def change(
        self, row: Row, request: results.ChangeRequest | None = None, control: Control = UNWATCHED
    ) -> results.Change:
        self.task.require("how_to_change")
        self.load(control)
        input, asked = self.task.read(row), request or results.ChangeRequest()

        def search() -> results.Change:
            if self.task.editable_field(input, asked.field) == self.task.field_of_kind("image"):
                return self._photos.change(input, asked, control)
            return changing.change(self._tools, input, asked, control)

        return self._shared((input, asked), search, control)

    def second_opinion(self, change: results.Change, control: Control = UNWATCHED) -> results.SecondOpinion:
        return second_opinion(self.load(control), change, control)

    def evaluate(
        self, changes: Sequence[results.Change], fluency: bool = True, control: Control = UNWATCHED
    ) -> evaluation.Evaluation:
        return evaluation.evaluate(changes, self.device, fluency, control)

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

    def probe(self, row: Row, request: results.ChangeRequest | None = None, control: Control = UNWATCHED) -> Probe:
        """What an audit needs to know of one row."""
        change = self.change(row, request, control)
        return probe_of(change, highlights.explain(self.load(), change.input, change.foil, "fast", control))

    def audit(self, probes: Sequence[Probe], others: Sequence[Row], control: Control = UNWATCHED) -> Audit:
        """Suspects from `probes`, tested on `others`. The findings are kept, without any row, for `last_audit`."""
        found = auditing.audit(self.load(control), probes, [self.task.read(row) for row in others], control)
        self._audit_file.parent.mkdir(parents=True, exist_ok=True)
        with replacing(self._audit_file) as draft:
            draft.write_text(found.model_dump_json(exclude={"findings": {"__all__": {"examples"}}}), encoding="utf-8")
        return found

    def last_audit(self) -> Audit | None:
        self.task.require("audit")
        return Audit.model_validate_json(self._audit_file.read_bytes()) if self._audit_file.exists() else None

    def in_general(self, row: Row, changed: Row, control: Control = UNWATCHED) -> list[Trial]:
        """Make the changes between the two rows across the attached dataset."""
        self.task.require("audit")
        predictor, before, after = self.load(control), self.task.read(row), self.task.read(changed)
        was, now = predictor.predict(before), predictor.predict(after)
        moved = max(now.probabilities, key=lambda label: abs(now.chance(label) - was.chance(label)))
        label = predictor.contrast(
            was, moved if predictor.multi_label else None if now.label == was.label else now.label
        ).foil
        return auditing.in_general(predictor, self._attached.inputs, before, after, label, control)

    def fingerprint(self) -> str:
        """Changes when the model or the task's use of it does."""
        predictor = self.load()
        model, known = predictor.summary(), self.task.model_dump(exclude={"model", "data", "data_public", "questions"})
        answers = None
        if model.revision is None:  # a function has none, so it is known by what it answers
            choices = {field.name: ["yes", "no"] for field in self.task.fields if field.kind == "choices"}
            inputs = [choices | dict.fromkeys(predictor.text_fields, text) for text in SAMPLE_TEXT.split(". ")]
            answers = predictor.logits(inputs).round(4).tolist()
        return hashlib.sha256(repr((model.revision, known, answers)).encode()).hexdigest()[:24]

    def about_data(self) -> results.DataSummary:
        self.task.require("about_data")
        return self._attached.summary()

    def about_model(self) -> results.ModelSummary:
        return self.load().summary()

    def hardware(self) -> str:
        """What decides the last digits of a probability."""
        is_cuda = self.device.startswith("cuda")
        chip = torch.cuda.get_device_name(self.device) if is_cuda else torch.backends.cpu.get_cpu_capability()
        return f"{machine()}, {chip}, torch {torch.__version__}"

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
        if why.regions:
            answer.regions = why.regions
        if ask == "why":
            answer.rationale = self.rationale(why, control).text
        return answer

    @cached_property
    def _audit_file(self) -> Path:
        return self._cache / "audits" / f"{self.fingerprint()}.json"

    @cached_property
    def _attached(self) -> Attached:
        return Attached(self.load())

    @cached_property
    def _photos(self) -> PhotoExplainer:
        if not isinstance(predictor := self.load(), PhotoPredictor):
            raise Unsupported("This task has no photo.")
        return PhotoExplainer(predictor)

    @cached_property
    def _tools(self) -> Tools:
        return Tools(self.load(), self.device, self._cache)
