"""What the bot remembers of a conversation. A slot holds its id; texts and results are saved apart from it."""

from pydantic import BaseModel

from actions.replies import Button
from explainers.results import EditMethod, Goal, Input, Prediction

REMEMBERED = 40  # versions of one input, and other things that an older button may name


class Request(BaseModel):
    """One thing that the person asked for. A message may hold several."""

    intent: str
    said: str = ""  # the words typed for it; "" for a click
    details: dict[str, str] = {}  # a button's entities, or the `kind` that language understanding found


class Version(BaseModel):
    task: str
    input: Input
    prediction: Prediction
    parent: int | None = None  # the version that this one is an edit of


class Fields(BaseModel):
    """An input, or part of one, that the model has not seen yet."""

    input: Input = {}


class Search(BaseModel):
    """The last search for an edit, which "another" and steering continue."""

    base: int
    foil: str | None = None
    field: str | None = None
    goal: Goal
    method: EditMethod
    shown: list[int] = []


class Asked(BaseModel):
    """A question that the bot has just put. It can be answered in words as well as by a button."""

    yes: Button | None = None
    options: dict[str, Button] = {}  # by what a person would call them
    unfinished: str = ""  # a what-if that the next message may complete


class Memory(BaseModel):
    # Saved things go by small numbers, so that buttons are the same when a conversation is replayed.
    shelf: dict[int, str] = {}
    tried: list[int] = []  # every version of this input, the original first
    kept: list[int] = []  # those that were made current, the current one last
    variant: int | None = None  # an edit that was shown and not kept
    previous: int | None = None  # the input before this one, for a message that was taken as a text by mistake
    search: Search | None = None
    fixed: list[str] = []  # words that edits must leave alone
    draft: int | None = None  # the fields collected so far; None when the form is not running
    agenda: list[Request] = []  # the rest of this turn
    waiting: list[Request] = []  # questions that came before their input
    last_intent: str = ""
    asked: Asked = Asked()
    examples_shown: int = 0

    @property
    def current(self) -> int | None:
        return self.kept[-1] if self.kept else None

    def shelve(self, id: str) -> int:
        number = max(self.shelf, default=0) + 1
        del self.tried[1:-REMEMBERED], self.kept[1:-REMEMBERED]
        needed = {*self.tried, *self.kept, self.draft, self.previous}
        if self.search:
            needed |= {self.search.base, *self.search.shown}
        self.shelf = {n: saved for n, saved in self.shelf.items() if n in needed or n > number - REMEMBERED}
        self.shelf[number] = id
        return number

    def start(self, original: int | None) -> None:
        """Forget the input at hand, and begin with another or with none."""
        self.previous = self.current if original else None
        self.tried = [] if original is None else [original]
        self.kept = self.tried.copy()
        self.variant = self.search = self.draft = None
        self.fixed = []

    def show(self, variant: int) -> None:
        self.tried.append(variant)
        self.variant = variant

    def keep(self, version: int) -> None:
        if version not in self.tried:
            self.tried.append(version)
        if version != self.current:
            self.kept.append(version)
        self.variant = self.search = None
