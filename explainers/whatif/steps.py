"""What one clause of a message can mean, and how well that meaning fits. Lower costs fit better."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field

from explainers.text import Span
from explainers.typography import Edit
from explainers.whatif.document import Document
from explainers.whatif.message import Message
from explainers.whatif.targets import Target

MAX_OPTIONS = 5
WHICH, CONFIRM = "Which do you mean?", "Do you mean this?"
HOW = "What should I change? For example: replace a word with another, remove a word, or add a sentence at the end."
Edits = Iterable[Edit]


@dataclass(frozen=True)
class Step:
    cost: float
    ways: tuple[Edits, ...] = ()  # exactly one unless there is a question
    question: str | None = None
    describes: Span | None = None  # the text that a language model should rewrite


@dataclass(frozen=True)
class New:
    """New material from the message."""

    text: str
    keys: tuple[str, ...]
    cost: float = 0
    quoted: bool = False
    is_doubtful: bool = False  # it holds what looks like another command
    closing: str = ""  # the . ! or ? that followed it, which may be the message's own


@dataclass(frozen=True)
class Clause:
    """The slots of a frame, filled."""

    message: Message
    document: Document
    last_spot: Span | None  # what the variant shown last had changed
    targets: list[Target] = field(default_factory=list)
    new: New = New("", ())
    region: Span | None = None

    @property
    def home(self) -> Span:
        return self.region or self.document.home


@dataclass(frozen=True)
class _EditsAt:
    """Worked out only for the readings that win."""

    spans: tuple[Span, ...]
    edits_at: Callable[[Span], Edits]

    def __iter__(self) -> Iterator[Edit]:
        return (edit for span in self.spans for edit in self.edits_at(span))


def short(text: str, limit: int = 40) -> str:
    text = " ".join(text[: 4 * limit].split())
    return text if len(text) <= limit else text[: limit - 1].rstrip() + "…"


def at_each(clause: Clause, target: Target, edits_at: Callable[[Span], Iterable[Edit]], cost: float = 0) -> Step:
    """Edit the target's places, or ask which is meant."""
    spans, document = target.spans, clause.document
    if not spans:
        return _not_found(clause, target, edits_at, cost)
    if locked := {field.name for field in document.task.fields if not field.editable}:
        document.spend(len(spans) // 10)
        spans = tuple(span for span in spans if document.part_at(span[0]).field not in locked) or spans
    together = _EditsAt(spans, edits_at)
    if target.every or len(spans) == 1:
        return Step(cost, (together,))
    ways = (*(_EditsAt((span,), edits_at) for span in spans[: MAX_OPTIONS - 1]), together)
    return Step(cost + 0.1, ways, f"“{short(target.typed)}” fits {len(spans)} places. Which do you mean?")


def _not_found(clause: Clause, target: Target, edits_at: Callable[[Span], Iterable[Edit]], cost: float) -> Step:
    similar = clause.document.similar(target.typed) if target.kind == "words" else []
    question = f"I can’t find “{short(target.typed)}” in the text."
    question += " Did you mean this?" if similar else " Which words should I change?"
    return Step(cost, tuple(tuple(edits_at(span)) for span in similar), question)
