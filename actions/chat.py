"""What a handler works with: the turn, the memory and the request at hand."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import NamedTuple

from pydantic import BaseModel

from actions.memory import Memory, Request, Version
from actions.replies import Block, Button, Reply, Text
from actions.turn import Saved, Turn
from explainers.errors import BadInput, Unsupported
from explainers.results import Answer, Input, Prediction
from explainers.tasks import Task

_TOO_OLD = "That button is from too far back. Please send the text again."


class Subject(NamedTuple):
    """The version that a question is about."""

    number: int
    input: Input
    prediction: Prediction
    parent: int | None

    def answer(self, **keys: object) -> Answer:
        return Answer.model_validate({"input": self.input, "prediction": self.prediction} | keys)


@dataclass
class Chat:
    turn: Turn
    memory: Memory
    request: Request
    opens_turn: bool  # no action has dealt with this message yet
    ranking: dict[str, float]  # how likely each intent is for a typed message, best first
    rest: list[Request] = field(default_factory=list)  # for the form: what else the message asks
    form_is_full: bool = False

    @property
    def task(self) -> Task:
        return self.turn.tasks[self.turn.task]

    @property
    def photo_field(self) -> str | None:
        return self.task.field_of_kind("image")

    @property
    def said(self) -> str:
        return self.request.said

    def detail(self, name: str) -> str | None:
        return self.request.details.get(name)

    async def say(self, *blocks: Block | str, buttons: Iterable[Button] = (), answer: Answer | None = None) -> None:
        typed = [Text(text=block) if isinstance(block, str) else block for block in blocks]
        await self.turn.say(Reply(blocks=typed, buttons=list(buttons)), answer)

    def hand_over(self, intent: str, **details: str) -> None:
        """Have another intent's action answer these words, next."""
        self.memory.agenda.insert(0, Request(intent=intent, said=self.said, details=details))

    async def shelve(self, value: BaseModel) -> int:
        return self.memory.shelve(await self.turn.save(value))

    async def fetch(self, number: int | str, kind: type[Saved]) -> Saved:
        try:
            return await self.turn.load(self.memory.shelf[int(number)], kind)
        except (KeyError, ValueError):
            raise BadInput(_TOO_OLD) from None

    async def record(self, input: Input, prediction: Prediction, parent: int | None = None) -> Subject:
        number = await self.shelve(Version(task=self.turn.task, input=input, prediction=prediction, parent=parent))
        return Subject(number, input, prediction, parent)

    async def version(self, number: int | str) -> Subject:
        version = await self.fetch(number, Version)
        if version.task != self.turn.task:
            raise BadInput(f"That was a text for the {version.task} task, and we are on {self.turn.task} now.")
        return Subject(int(number), version.input, version.prediction, version.parent)

    async def base(self) -> Subject:
        """The version that edits start from: the one a button names, else the current one."""
        if clicked := self.detail("version"):
            subject = await self.version(clicked)
            if subject.number not in self.memory.tried:  # a button under an earlier input returns to that input
                self.memory.start(subject.number)
            return subject
        if self.memory.current is None:
            raise Unsupported("Send me a text first.")
        return await self.version(self.memory.current)

    async def variant(self) -> Subject | None:
        """The edit just shown, unless a button names a version."""
        if self.memory.variant is None or self.detail("version"):
            return None
        return await self.version(self.memory.variant)

    async def subject(self) -> Subject:
        """The version that "it" means: the one shown last, unless the words point back."""
        if "original" in self.said.casefold() and self.memory.tried:
            return await self.version(self.memory.tried[0])
        return await self.variant() or await self.base()

    def which_version(self, subject: Subject) -> list[Text]:
        """A note for an answer that is not about the current version."""
        if subject.number == self.memory.current:
            return []
        which = "the original" if subject.parent is None else "the edited version"
        return [Text(text=f"About {which}:", tone="note")]
