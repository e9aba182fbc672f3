"""What a person does in Slack. A listener stores the message and returns; Bolt then acknowledges."""

import asyncio
import json
import re
from dataclasses import dataclass
from weakref import WeakValueDictionary

from slack_bolt.async_app import AsyncAck, AsyncApp
from slack_sdk.web.async_client import AsyncWebClient

from actions.replies import Button
from bot.engine.engine import Engine
from bot.errors import Busy, Conflict, NotFound
from bot.records import Conversation, Message, TurnRecord
from bot.slack import blocks, modal
from bot.slack.blocks import Json
from bot.slack.decoding import as_typed
from bot.slack.delivery import Courier, Place
from bot.slack.files import download, is_photo
from explainers.errors import AskwhyError, BadInput
from explainers.results import Input

_ERASED = "That conversation has been deleted."
_SEND_A_PHOTO = "Send me a photo in a message, with what you want to ask."


@dataclass(frozen=True)
class Origin:
    """Who spoke, and where. This alone picks the conversation, so a direct message never shows in a channel."""

    user: str
    channel: str
    thread_ts: str | None = None

    @property
    def is_direct(self) -> bool:
        return self.channel == self.user or self.channel.startswith("D")

    @property
    def address(self) -> str:
        return f"slack:{self.user}" if self.is_direct else f"slack:{self.channel}:{self.thread_ts}"

    def place(self, echo: bool = False) -> Place:
        return Place(channel=self.channel, thread_ts=self.thread_ts, echo=echo)


class Listeners:
    def __init__(self, engine: Engine, client: AsyncWebClient, courier: Courier, bot_user: str) -> None:
        self._engine, self._client, self._courier, self._bot_user = engine, client, courier, bot_user
        self._arriving: WeakValueDictionary[Origin, asyncio.Task[None]] = WeakValueDictionary()

    def register(self, app: AsyncApp) -> None:
        app.event("message")(self.message)
        app.event("app_mention")(self.message)
        app.command(re.compile(".*"))(self.command)  # whatever the workspace has named it
        app.message_shortcut("explain_message")(self.shortcut)
        app.block_action(re.compile(".*"))(self.button)
        app.view_submission(modal.CALLBACK)(self.form)

    async def message(self, event: Json) -> None:
        from_a_person = event.get("subtype") in (None, "file_share", "thread_broadcast") and not event.get("bot_id")
        direct = event.get("channel_type") == "im"
        if not from_a_person or not (direct or event["type"] == "app_mention"):
            return
        origin = Origin(event["user"], event["channel"], event.get("thread_ts", None if direct else event["ts"]))
        typed = as_typed(event.get("text") or "", self._bot_user)
        if files := event.get("files"):
            self._arriving[origin] = self._courier.later(
                self._ask_with_file(origin, typed, files, event["ts"], self._arriving.get(origin))
            )
            return
        if arriving := self._arriving.get(origin):  # a question must not overtake its photo
            await asyncio.wait([arriving])
        await self._ask(origin, Message(text=typed) if typed else Message(intent="help"), event["ts"], echo=False)

    async def _ask_with_file(
        self, origin: Origin, typed: str, files: list[Json], key: str, ahead: asyncio.Task[None] | None
    ) -> None:
        if ahead:
            await asyncio.wait([ahead])
        message, shared = Message(text=typed), [file for file in files if is_photo(file)]
        try:
            if shared and (not typed or self._engine.models.take_photos):
                photo = await self._engine.add_photo(
                    await self._conversation(origin), await download(self._client, shared[0])
                )
                message = Message(text=typed, intent="new_input", entities={"photo": photo})
            elif not typed:
                raise BadInput("I can't read that file; paste its text into a message, or send a photo.")
        except AskwhyError as refusal:
            self._courier.tell(origin.place(), str(refusal))
            return
        if message.intent and shared[1:]:
            self._courier.tell(origin.place(), "I take one photo at a time, so this is about the first.")
        await self._ask(origin, message, key, echo=False)

    async def command(self, ack: AsyncAck, command: Json) -> None:
        origin, typed = Origin(command["user_id"], command["user_id"]), as_typed(command["text"], self._bot_user)
        if typed.casefold() == "forget":
            if conversation := await asyncio.to_thread(self._engine.log.conversation_at, origin.address):
                await self._engine.erase(conversation.id)
            await ack("I have erased our direct conversation from my log.")
        elif typed:
            await self._ask(origin, Message(text=typed), command["trigger_id"])
            await ack("I'll answer in our direct messages.")
        else:
            await self._open_form(origin, command["trigger_id"], {})
            await ack()

    async def shortcut(self, ack: AsyncAck, shortcut: Json) -> None:
        await ack()
        # The message may be from a private place, so only the person who asked sees the answer.
        origin, trigger = Origin(shortcut["user"]["id"], shortcut["user"]["id"]), shortcut["trigger_id"]
        typed = as_typed(shortcut["message"].get("text") or "", self._bot_user)
        task = self._engine.models.current((await self._conversation(origin)).task)
        if not typed:
            self._courier.tell(origin.place(), "That message has no text for me to explain.")
        elif task.field_of_kind("image"):
            self._courier.tell(origin.place(), _SEND_A_PHOTO)
        elif sum(not field.optional for field in task.fields) > 1:
            await self._open_form(origin, trigger, {task.edit or task.fields[0].name: typed})
        else:
            field = next((field for field in task.fields if not field.optional), task.fields[0])
            if await self._ask(origin, Message(input={field.name: typed}), trigger) and "why" in task.questions:
                await self._ask(origin, Message(text="Why?", intent="why"), f"{trigger}:why", echo=False)

    async def button(self, ack: AsyncAck, body: Json, action: Json) -> None:
        await ack()
        origin = Origin(body["user"]["id"], body["channel"]["id"], body["message"].get("thread_ts"))
        name, value = action["action_id"], json.loads(action["value"])
        if name.startswith("click"):
            clicked = Button.model_validate(value)
            message = Message(text=clicked.label, intent=clicked.intent, entities=clicked.entities)
            await self._ask(origin, message, action["action_ts"])
            return
        try:
            turn = await self._turn(origin, *value)
        except NotFound:
            self._whisper(origin, _ERASED)
            return
        if name == "stop":
            await self._engine.cancel(turn.conversation, turn.number)
        elif name in ("helpful", "unhelpful"):
            await self._engine.vote(turn.conversation, turn.number, name == "helpful")
            self._whisper(origin, "Thanks, noted.")
        else:
            await self._open_form(origin, body["trigger_id"], {}, turn if name == "edit" else None)

    async def form(self, ack: AsyncAck, body: Json, view: Json) -> None:
        opened = json.loads(view["private_metadata"])
        origin = Origin(body["user"]["id"], opened["channel"], opened["thread_ts"])
        try:
            task = self._engine.models.current((await self._conversation(origin)).task)
            if task.name != opened["task"]:
                raise BadInput(f"The task has changed to {task.name} since this form was opened.")
            before = (await self._turn(origin, *opened["editing"])).answer["input"] if opened["editing"] else {}
            input = task.read(modal.filled_in(task, before, view))
            message = Message.model_validate({"input": input, "intent": "what_if" if opened["editing"] else None})
            await self._submit(origin, message, view["id"], echo=True)
        except (BadInput, Busy) as refusal:
            await ack(response_action="errors", errors={view["blocks"][0]["block_id"]: str(refusal)})
        else:
            await ack()

    async def _ask(self, origin: Origin, message: Message, key: str, echo: bool = True) -> bool:
        try:
            await self._submit(origin, message, key, echo)
        except Conflict:
            return False  # the same message, redelivered after an edit
        except (BadInput, Busy) as refusal:
            self._courier.tell(origin.place(), str(refusal))
            return False
        return True

    async def _submit(self, origin: Origin, message: Message, key: str, echo: bool) -> None:
        conversation, place = await self._conversation(origin), origin.place(echo)
        number, is_new = await self._engine.submit(conversation, message, key, origin.user, place.model_dump())
        if is_new:
            self._courier.deliver(conversation.id, number, place)

    async def _conversation(self, origin: Origin) -> Conversation:
        return await self._engine.open("slack", address=origin.address)

    async def _turn(self, origin: Origin, conversation: str, number: int) -> TurnRecord:
        here = await asyncio.to_thread(self._engine.log.conversation_at, origin.address)
        if here is None or here.id != conversation:
            raise NotFound(_ERASED)
        return await self._engine.turn(conversation, number)

    async def _open_form(self, origin: Origin, trigger: str, input: Input, editing: TurnRecord | None = None) -> None:
        task = self._engine.models.current(editing.task if editing else (await self._conversation(origin)).task)
        if task.field_of_kind("image") and not editing:
            self._courier.tell(origin.place(), _SEND_A_PHOTO)
            return
        if not modal.can_hold(input):
            self._courier.tell(origin.place(), "That is too long for Slack's form; please paste it here instead.")
            return
        turn = editing and [editing.conversation, editing.number]
        opened = {"channel": origin.channel, "thread_ts": origin.thread_ts, "task": task.name, "editing": turn}
        view = modal.view(task, editing.answer["input"] if editing else input, bool(editing), opened)
        self._courier.later(self._client.views_open(trigger_id=trigger, view=view))

    def _whisper(self, origin: Origin, sentence: str) -> None:
        where: Json = {"channel": origin.channel, "user": origin.user, "thread_ts": origin.thread_ts}
        self._courier.later(self._client.chat_postEphemeral(**where, **blocks.notice(sentence)))
