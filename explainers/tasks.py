"""A task describes a model's job. Built-in tasks and users' own are the same kind of YAML file."""

from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any, Literal, Self, get_args

import pydantic
import yaml
from pydantic import BaseModel, ConfigDict, ValidationError, field_validator, model_validator

from explainers.errors import BadInput, NotAllowed, TooLarge, unknown
from explainers.results import Input

MAX_CHARACTERS = 200_000  # all fields of one input together
MAX_ITEMS = 100  # documents or choices in one field

Question = Literal[
    "why", "how_to_change", "what_if", "confidence", "similar", "performance", "about_model", "about_data", "audit"
]
Threshold = Annotated[float, pydantic.Field(gt=0, lt=1)]
_BUILTIN = Path(__file__).parent / "builtin"
BUILTIN_TASKS = tuple(
    sorted((path.stem for path in _BUILTIN.glob("*.yml")), key=lambda name: (name != "sentiment", name))
)


class Field(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)

    name: str
    # A `documents` field holds one text or several; `choices` holds the labels to choose from;
    # `image` names a photo.
    kind: Literal["text", "documents", "choices", "image"] = "text"
    editable: bool = True
    optional: bool = False


class Task(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, coerce_numbers_to_str=True)

    name: str
    description: str = ""
    fields: list[Field] = [Field(name="text")]  # in the order the model reads them
    edit: str | None = None  # the field edited by default, if not the first editable one
    model: str | None = None  # a hub name or a folder
    function: str | None = None  # or "file.py:name" / "module:name", from texts to probabilities
    labels: list[str] = []  # in the model's order; default: the model's own
    rename: dict[str, str] = {}  # the model's label names to the task's
    prompt: str | None = None  # for a text-to-text model: names fields, and {options}
    thresholds: dict[str, Threshold] | Threshold | None = None  # makes the task multi-label
    truncates: bool = False  # the deployed model reads only the start of a long input
    questions: list[Question] = list(get_args(Question))
    data: Path | None = None
    data_public: bool = False
    editor: str | None = None  # a folder made by `askwhy train editor`
    writer: str | None = None  # the model that writes rationales
    reviewer: str | None = None  # the model that gives second opinions
    fusion: Literal["hybrid", "uniform"] = "uniform"  # how a photo reaches the writer of rationales
    statement: str = "This text is {label}."  # what a label claims about a text, for the reviewer
    examples: list[Input] = []

    @field_validator("fields", mode="before")
    @classmethod
    def _names_are_fields(cls, fields: Any) -> Any:
        return [{"name": f} if isinstance(f, str) else f for f in fields] if isinstance(fields, list) else fields

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        names = [field.name for field in self.fields]
        if not names or len(set(names)) < len(names) or len(set(self.labels)) < len(self.labels):
            raise ValueError("a task needs at least one field, and no field or label twice")
        if (photos := sum(field.kind == "image" for field in self.fields)) > 1 or (photos and self.examples):
            raise ValueError("a task can have one image field, and then no examples")
        if self.edit not in [None, *names]:
            raise ValueError(f"edit names no field: {self.edit}")
        return self

    @property
    def text_fields(self) -> list[str]:
        return [field.name for field in self.fields if field.kind in ("text", "documents")]

    def without_photo(self) -> Self:
        return self.model_copy(update={"fields": [field for field in self.fields if field.kind != "image"]})

    def with_model(self, model: str | None) -> Self:
        return self.model_copy(update={"model": model, "function": None})

    def for_labels(self, labels: list[str]) -> Self:
        """A model with quite other labels does another job, which this task's wording would misdescribe."""
        named = {*self.labels, *self.rename.values()}
        if not named or not labels or named & {*labels}:
            return self
        return self.model_copy(update={"description": "", "statement": Task.model_fields["statement"].default})

    def field_of_kind(self, kind: str) -> str | None:
        return next((field.name for field in self.fields if field.kind == kind), None)

    def choices_in(self, input: Input) -> list[str]:
        """Each choice once: a label is a choice's text."""
        return list(dict.fromkeys(texts_of(input.get(self.field_of_kind("choices") or "", []))))

    def editable_field(self, input: Input, name: str | None = None) -> str:
        """The named field if it may be edited, else the default one for this input."""
        editable = [field.name for field in self.fields if field.editable and input.get(field.name)]
        if not editable:
            raise BadInput("No field of this input may be edited.")
        if name is None:
            return self.edit if self.edit in editable else editable[0]
        if match := next((field for field in editable if field.casefold() == name.casefold()), None):
            return match
        raise unknown("editable field", name, editable)

    def require(self, question: Question) -> None:
        if question not in self.questions:
            raise NotAllowed(f"“{question.replace('_', ' ').capitalize()}” is not offered for {self.name}.")

    def read(self, row: str | Mapping[str, Any]) -> Input:
        """The task's fields of `row`, checked and otherwise unchanged. A bare text fills the only required field."""
        if isinstance(row, str):
            required = [field.name for field in self.fields if not field.optional]
            if len(required) > 1:
                raise BadInput(f"The {self.name} task needs these fields: {', '.join(required)}.")
            row = {(required or [self.fields[0].name])[0]: row}
        input = {f.name: value for f in self.fields if (value := _checked(f, row.get(f.name))) is not None}
        if sum(len(text) for value in input.values() for text in texts_of(value)) > MAX_CHARACTERS:
            raise TooLarge(f"The input is longer than the limit of {MAX_CHARACTERS:,} characters.")
        return input


def texts_of(value: str | list[str]) -> list[str]:
    return [value] if isinstance(value, str) else value


def _checked(field: Field, value: object) -> str | list[str] | None:
    value = str(value) if field.kind == "image" and isinstance(value, Path) else value
    items = value if isinstance(value, list) else [value]
    if all(item is None or (isinstance(item, str) and not item.strip()) for item in items):
        if field.optional:
            return None
        raise BadInput(f"The field “{field.name}” is missing or empty.")
    if len(items) > MAX_ITEMS:
        raise TooLarge(f"The field “{field.name}” has more than {MAX_ITEMS} items.")
    texts, single = [item for item in items if isinstance(item, str)], field.kind in ("text", "image")
    if len(texts) < len(items) or (single and isinstance(value, list)):
        raise BadInput(f"The field “{field.name}” must be {'text' if single else 'a list of texts'}.")
    try:
        "".join(texts).encode()
    except UnicodeEncodeError:
        raise BadInput(f"The field “{field.name}” is not valid Unicode.") from None
    if field.kind == "choices" and (len(set(texts)) < 2 or not all(text.strip() for text in texts)):
        raise BadInput(f"The field “{field.name}” must be a list of two or more different texts, none empty.")
    return texts if isinstance(value, list) else texts[0]


def load_task(name: str | Path = "sentiment", model: str | None = None) -> Task:
    """A built-in task or a YAML task file, optionally with another model. Loads no model."""
    path = _BUILTIN / f"{name}.yml" if name in BUILTIN_TASKS else Path(name)
    if not path.is_file():
        raise unknown("task", str(name), [*BUILTIN_TASKS, "or give the path of a YAML task file"])
    try:
        described = yaml.load(path.read_bytes(), yaml.BaseLoader)  # all text, so that a label "no" stays one
        if not isinstance(described, dict):
            raise BadInput(f"{path.name} must hold settings such as “model:” and “labels:”.")
        task = Task.model_validate({"name": path.stem} | _beside(path, described))
    except yaml.YAMLError as error:
        raise BadInput(f"{path.name} is not valid YAML: {' '.join(str(error).split())}") from None
    except ValidationError as error:
        first = error.errors()[0]
        raise BadInput(f"{path.name}, {'.'.join(map(str, first['loc'])) or 'task'}: {first['msg']}.") from None
    if model and name in BUILTIN_TASKS and name != "image":
        from explainers.models.hub import classifies_images  # slow to import

        task = load_task("image") if classifies_images(model) else task
    return task.with_model(model) if model else task


def _beside(path: Path, described: dict[str, Any]) -> dict[str, Any]:
    """Files and folders named in a task file are relative to it."""
    resolved = dict(described)
    for key in ("model", "function", "data", "editor", "writer", "reviewer"):
        if isinstance(value := described.get(key), str) and value:
            file = value.rpartition(":")[0] if key == "function" else value
            if key == "data" or (file and (path.parent / file).exists()):
                resolved[key] = str(path.parent.resolve() / value)
    return resolved
