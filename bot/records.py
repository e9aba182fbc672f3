"""What is logged. These are the rows of the database and the lines of an export, so a change needs a migration."""

from datetime import UTC, datetime
from typing import Any, Literal, Self

from pydantic import AwareDatetime, BaseModel, ConfigDict, Field, model_validator

from actions.replies import Reply
from explainers.errors import BadInput, TooLarge
from explainers.results import EditMethod
from explainers.tasks import MAX_CHARACTERS
from explainers.vision.photos import digest_of

MAX_ENTITIES = 20
MAX_ENTITY_CHARACTERS = 2_000

Status = Literal["queued", "running", "done", "cancelled", "failed"]
RasaEvent = dict[str, Any]


def now() -> datetime:
    return datetime.now(UTC)


class Message(BaseModel):
    """Typed text, fields, or a click: an intent with entities, whose text is the button's label."""

    model_config = ConfigDict(extra="forbid")

    text: str = ""
    input: dict[str, str | list[str] | None] | None = None
    intent: str | None = None
    entities: dict[str, str] = {}

    def check(self) -> None:
        if not (self.text.strip() or self.input is not None or self.intent):
            raise BadInput("The message is empty.")
        if len(self.text) > MAX_CHARACTERS:
            raise TooLarge(f"The message is longer than the limit of {MAX_CHARACTERS:,} characters.")
        if len(self.entities) > MAX_ENTITIES or any(len(v) > MAX_ENTITY_CHARACTERS for v in self.entities.values()):
            raise TooLarge(f"The limit is {MAX_ENTITIES} entities of {MAX_ENTITY_CHARACTERS:,} characters each.")
        if not self.intent and (self.entities or (self.text and self.input is not None)):
            raise BadInput("Without an intent, send either text or input, and no entities.")
        try:
            self.text.encode()
        except UnicodeEncodeError:
            raise BadInput("The message is not valid Unicode.") from None


class Setup(BaseModel):
    """What a turn was answered with."""

    askwhy: str
    dialogue: str  # the fingerprint of the trained Rasa model
    hardware: str
    task_setting: str | None
    model_setting: str | None
    edit_method: EditMethod
    edit_seconds: float | None
    seed: int
    # Known once the turn has used the model.
    model: str | None = None
    revision: str | None = None
    device: str | None = None


class Work(BaseModel):
    """How far a turn got, so that one which stopped early can be repeated."""

    model_calls: int = 0  # that began before any cancellation, and returned
    model_seconds: float = 0
    waited_seconds: float = 0  # for earlier turns, and for askwhy to start
    stopped_at_step: int | None = None  # of a search that was cut short


class TurnRecord(BaseModel):
    conversation: str
    number: int
    key: str | None = None
    person: str | None = None
    created: AwareDatetime = Field(default_factory=now)
    sent: Message
    status: Status = "queued"
    task: str  # after the turn
    intent: str | None = None
    events: list[RasaEvent] = []  # what this turn added to Rasa's tracker
    reply: Reply = Reply()
    answer: dict[str, Any] = {}  # the keys of an `askwhy explain` line
    error: str | None = None
    seconds: float | None = None
    work: Work = Work()
    setup: Setup | None = None
    vote: bool | None = None

    @property
    def finished(self) -> bool:
        return self.status not in ("queued", "running")

    @property
    def actions(self) -> list[str]:
        names = (event["name"] for event in self.events if event["event"] == "action")
        return [name for name in names if name not in ("action_listen", "action_session_start")]


class Conversation(BaseModel):
    id: str = Field(pattern=r"^[A-Za-z0-9_-]{1,64}$")
    channel: str
    address: str | None = None  # where a channel without tokens finds it again
    token_hash: str | None = None
    created: AwareDatetime = Field(default_factory=now)
    updated: AwareDatetime = Field(default_factory=now)
    first_task: str
    task: str
    turn_count: int = 0
    tracker: list[RasaEvent] = []  # all that Rasa needs for the next turn; it does not grow


class Saved(BaseModel):
    """An input or result that an action kept."""

    conversation: str
    id: str
    kind: str
    value: Any


class StoredPhoto(BaseModel):
    model_config = ConfigDict(ser_json_bytes="base64", val_json_bytes="base64")

    conversation: str
    digest: str
    jpeg: bytes

    @model_validator(mode="after")
    def _is_named_by_content(self) -> Self:
        """Conversations share a photo by its digest, so an import must not put other bytes under one."""
        if self.digest != digest_of(self.jpeg):
            raise ValueError("the photo does not match its digest")
        return self
