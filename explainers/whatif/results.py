"""The three things a what-if can turn out to be."""

from pydantic import BaseModel

from explainers.results import Input, Place


class FieldSplice(Place):
    """Put `text` in this place. An item left empty is dropped; an item past the last one is added."""

    text: str


class Changed(BaseModel):
    input: Input
    splices: list[FieldSplice]  # in order, not overlapping, and the only differences


class Option(BaseModel):
    label: str
    input: Input


class Unclear(BaseModel):
    question: str
    options: list[Option] = []


class Described(BaseModel):
    """A change that only a language model can make, such as "more polite"."""

    instruction: str
    field: str
