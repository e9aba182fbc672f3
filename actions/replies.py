"""A reply is typed data. Each channel has one renderer for it."""

from typing import Annotated, Literal

from pydantic import BaseModel, Field

from explainers.results import Highlight, Prediction, Region
from explainers.text import Segment, Span


class Text(BaseModel):
    kind: Literal["text"] = "text"
    text: str
    # Channels mark `generated` prose as written by a language model.
    tone: Literal["plain", "note", "warning", "generated"] = "plain"


class Verdict(BaseModel):
    kind: Literal["verdict"] = "verdict"
    prediction: Prediction
    before: Prediction | None = None


class Highlighted(BaseModel):
    kind: Literal["highlighted"] = "highlighted"
    field: str
    item: int | None = None
    text: str
    highlights: list[Highlight] = []  # sorted and not overlapping
    unread: list[Span] = []
    fact: str | None = None  # what a positive weight speaks for, and a negative one
    foil: str | None = None


class Diff(BaseModel):
    kind: Literal["diff"] = "diff"
    field: str
    item: int | None = None
    segments: list[Segment]


class Picture(BaseModel):
    kind: Literal["picture"] = "picture"
    photo: str  # its name, which says what is hidden
    regions: list[Region] = []  # to mark, numbered from 1


class Table(BaseModel):
    kind: Literal["table"] = "table"
    header: list[str]
    rows: list[list[str]]


class Button(BaseModel):
    """A click sends Rasa this intent with these entities, and skips language understanding."""

    label: str
    intent: str
    entities: dict[str, str] = {}


Block = Annotated[Text | Verdict | Highlighted | Diff | Picture | Table, Field(discriminator="kind")]


class Reply(BaseModel):
    blocks: list[Block] = []
    buttons: list[Button] = []
