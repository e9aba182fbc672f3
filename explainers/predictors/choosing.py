"""From a task and a model's configuration to the right predictor, or a clear refusal."""

import re
from typing import Any

import transformers

from explainers.control import UNWATCHED, Control
from explainers.errors import BadInput, Unsupported
from explainers.models.loading import load, load_config
from explainers.predictors.base import Predictor
from explainers.predictors.function import FunctionPredictor, import_function
from explainers.predictors.heads import Classifier, Head, MultipleChoice, Prompted, ZeroShot
from explainers.predictors.photo import load_photo_predictor
from explainers.predictors.transformer import TransformerPredictor
from explainers.tasks import Task
from explainers.vision.photos import Album


def load_predictor(task: Task, device: str, control: Control = UNWATCHED, album: Album | None = None) -> Predictor:
    name = task.function or task.model
    if not name:
        raise BadInput(f"The task {task.name} names no model or function.")
    if task.field_of_kind("image"):
        return load_photo_predictor(task, device, control, album or Album())
    if task.function:
        return FunctionPredictor(task, import_function(name))
    config = load_config(name)
    kind, auto_class = _kind_of_head(name, config, task)
    multi_label = task.thresholds is not None or config.problem_type == "multi_label_classification"
    choices = task.field_of_kind("choices")
    if kind is Classifier:
        labels = _classifier_labels(name, config, task, multi_label)
    elif choices:
        labels = []
    elif len(listed := task.labels or getattr(config, "rationalizer_labels", [])) > (not multi_label):
        labels = listed
    else:
        raise BadInput(f"The model “{name}” needs labels or choices to pick from; list “labels:” in a task file.")
    if multi_label and kind in (Prompted, MultipleChoice):
        raise Unsupported(f"The model “{name}” picks one label, so it cannot have thresholds.")
    predictor = TransformerPredictor(kind(load(name, auto_class, device, control), task), labels, multi_label)
    predictor.thresholds(labels)  # a misspelt label is refused now
    return predictor


def _kind_of_head(name: str, config: Any, task: Task) -> tuple[type[Head], Any]:
    architecture = (config.architectures or ["ForSequenceClassification"])[0]
    if architecture.endswith("ForMultipleChoice"):
        return MultipleChoice, transformers.AutoModelForMultipleChoice
    if config.model_type in ("t5", "mt5") and not architecture.endswith("ForSequenceClassification"):
        return Prompted, transformers.AutoModelForSeq2SeqLM
    if not architecture.endswith("ForSequenceClassification"):
        raise Unsupported(f"The model “{name}” ({architecture}) has no trained classification head.")
    if config.problem_type == "regression" or getattr(config, "finetuning_task", None) in ("stsb", "sts-b"):
        raise Unsupported(f"The model “{name}” is a regression model: it gives a number, not a label.")
    infers = "entailment" in (label.lower() for label in config.id2label.values())
    if infers and (len(task.fields) == 1 or task.field_of_kind("choices")):
        return ZeroShot, transformers.AutoModelForSequenceClassification
    if task.field_of_kind("choices"):
        raise Unsupported(f"The model “{name}” has fixed labels, so it cannot pick among choices.")
    return Classifier, transformers.AutoModelForSequenceClassification


def _classifier_labels(name: str, config: Any, task: Task, multi_label: bool) -> list[str]:
    own = [config.id2label[index] for index in range(config.num_labels)]
    unnamed = all(re.fullmatch(r"LABEL_\d+", label) for label in own)
    if len(own) == 1 and not multi_label:
        own = ["LABEL_0", "LABEL_1"] if unnamed else [f"not {own[0]}", own[0]]
    spelling = {label.casefold(): label for label in task.labels} | {k.casefold(): v for k, v in task.rename.items()}
    renamed = [spelling.get(label.casefold(), label) for label in own]
    # A task with a prompt lists options for a text-to-text model; a classifier keeps the names it has.
    if not task.labels or set(renamed) == set(task.labels) or (task.prompt and not unnamed):
        labels = renamed
    elif len(task.labels) == len(own):
        labels = task.labels
    else:
        raise BadInput(f"The model “{name}” has {len(own)} labels, but the task {task.name} lists {len(task.labels)}.")
    if len(set(labels)) < len(labels):
        raise BadInput(f"Two labels of the model “{name}” have the same name.")
    return labels
