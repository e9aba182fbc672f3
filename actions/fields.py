"""Turns typed text into the fields of a task."""

import re

from explainers.results import Input
from explainers.tasks import Field, Task
from explainers.text import sentences

_MARKER = r"(?:^|\s)\(?(?:[A-Ha-h]|[1-9])[).:]\s+"
_SEPARATORS = (_MARKER, r"\n\s*(?:[-*•]\s+)?", r"[;|]", r",\s*(?:or\s+)?|\sor\s", r"/")
_OTHER_NAMES = {"documents": ["document", "documents"], "choices": ["options"]}
_PASSAGE = 3  # sentences: this many make a document or a context, fewer a claim or a question


def missing(task: Task, input: Input) -> list[Field]:
    return [field for field in task.fields if not field.optional and field.name not in input]


def choices_in(text: str) -> list[str]:
    for separator in _SEPARATORS:
        items = [item.strip(" ,;\n") for item in re.split(separator, "\n" + text.strip().rstrip("?"))]
        if len(found := list(dict.fromkeys(filter(None, items)))) > 1:
            return found
    return []


def value_for(field: Field, text: str) -> Input:
    """The field filled with `text`, or nothing if the text cannot fill it."""
    if field.kind == "image":
        return {}
    if field.kind == "choices":
        return {field.name: choices} if (choices := choices_in(text)) else {}
    if field.kind == "documents" and len(documents := re.split(r"\n\s*\n", text.strip())) > 1:
        return {field.name: documents}
    return {field.name: text} if text.strip() else {}


def _by_name(task: Task) -> dict[str, Field]:
    others = {name: field for field in task.fields for name in _OTHER_NAMES.get(field.kind, [])}
    return others | {field.name.casefold(): field for field in task.fields}


def opens_with_a_name(task: Task, text: str) -> bool:
    name, colon, _ = text.partition(":")
    return bool(colon and task.fields[1:]) and name.strip().casefold() in _by_name(task)


def named_fields(task: Task, text: str) -> Input:
    """From "premise: … hypothesis: …". Text before the first name fills the first field that is not named."""
    if len(task.fields) == 1:
        return {}
    by_name = _by_name(task := task.without_photo())
    lead, *rest = re.split(rf"(?i)(?<![^\s,;])({'|'.join(map(re.escape, by_name))})[ ]?[:=]", text)
    given: dict[Field, list[str]] = {}
    for name, value in zip(rest[::2], rest[1::2], strict=True):
        given.setdefault(by_name[name.casefold()], []).append(value.strip().rstrip(",;"))
    input = {k: v for field, values in given.items() for k, v in value_for(field, "\n\n".join(values)).items()}
    if input and lead.strip() and (unnamed := missing(task, input) or [f for f in task.fields if f not in given]):
        return value_for(unnamed[0], lead.strip()) | input
    return input


def guess_fields(task: Task, text: str) -> Input:
    """The fields that a first message fills, when it may not name them."""
    if named := named_fields(task, text):
        return named
    if not (task := task.without_photo()).fields:
        return {}
    required = missing(task, {}) or task.fields
    if len(required) == 1 and not task.field_of_kind("choices"):
        return value_for(required[0], text)
    texts = [field for field in required if field.kind == "text"]
    if texts and (choices := next((field for field in task.fields if field.kind == "choices"), None)):
        return _question_with_choices(task, texts[-1], choices, text)
    lines = [line.strip() for line in text.splitlines() if line.strip()]
    if len(lines) == len(texts) == len(required):
        return {field.name: line for field, line in zip(texts, lines, strict=True)}
    documents = [field for field in required if field.kind == "documents"]
    return value_for((documents if documents and len(sentences(text)) >= _PASSAGE else texts or required)[0], text)


def _question_with_choices(task: Task, question: Field, choices: Field, text: str) -> Input:
    context = next((field for field in task.fields if field.optional and field.kind != "choices"), None)
    asked, mark, after = text.rpartition("?")
    options = value_for(choices, after) if mark else {}
    if options and not re.search(_MARKER, after) and "\n" not in after.strip() and len(sentences(after)) > 1:
        options = {}  # prose that goes on after a question
    body = (asked + mark if options else text).strip()
    spans = sentences(body)
    if context and len(spans) > 1 and body.endswith("?"):
        cut = spans[-1][0]
        return value_for(context, body[:cut].strip()) | {question.name: body[cut:]} | options
    return value_for(context if context and len(spans) >= _PASSAGE else question, body) | options
