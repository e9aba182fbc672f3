"""The one rasa-sdk action class. It runs a handler between loading and saving the dialogue's memory."""

from collections.abc import Awaitable, Callable
from itertools import takewhile
from typing import Any

from rasa_sdk import Action, Tracker
from rasa_sdk.events import ActiveLoop, FollowupAction, SlotSet
from rasa_sdk.executor import CollectingDispatcher

from actions import buttons, fields, mentions, photo_questions
from actions.chat import Chat
from actions.memory import Asked, Memory, Request
from actions.replies import Button
from actions.turn import FindTurn, Turn
from explainers.errors import NotAllowed, Unsupported

Handler = Callable[[Chat], Awaitable[None]]
Event = dict[str, Any]

FORM = "input_form"
_VALIDATE, _ASK, _SUBMIT = f"validate_{FORM}", "action_ask_fields_ready", "action_submit_input"


class Step(Action):
    def __init__(self, name: str, handler: Handler, find_turn: FindTurn) -> None:
        self._name, self._handler, self._find_turn = name, handler, find_turn

    def name(self) -> str:
        return self._name

    async def run(self, dispatcher: CollectingDispatcher, tracker: Tracker, domain: Any) -> list[Event]:
        turn = self._find_turn(tracker.sender_id)
        try:
            saved = tracker.get_slot("memory")
            remembered = await turn.load(saved, Memory) if saved else Memory()
            chat = await self._open(turn, remembered.model_copy(deep=True), tracker)
            await self._handle(chat)
            if self._name == _VALIDATE and chat.memory == remembered:
                return []  # the form steps aside, and a rule answers the message
            events = self._events(chat, tracker)
            if chat.memory != remembered:
                events.insert(0, SlotSet("memory", await turn.save(chat.memory)))
            return events
        except Exception as error:  # Rasa would swallow it, and the person would hear nothing
            await turn.fail(error)
            return [FollowupAction("action_listen")]

    async def _open(self, turn: Turn, memory: Memory, tracker: Tracker) -> Chat:
        message, opens_turn = tracker.latest_message, self._opens_turn(tracker)
        ranking = {intent["name"]: intent["confidence"] for intent in message.get("intent_ranking") or []}
        chat = Chat(turn, memory, Request(intent=""), opens_turn, ranking)
        if self._name == _ASK:
            return chat
        agenda = await _requests(chat, message) if opens_turn else memory.agenda
        if opens_turn and ranking and await _is_input_after_all(chat, agenda):
            agenda = [Request(intent="new_input", said=turn.text)]
        if self._name == _VALIDATE:  # which must leave no trace unless it takes the message
            chat.request, chat.rest = (agenda[0], agenda[1:]) if opens_turn else (chat.request, [])
            return chat
        memory.agenda = agenda
        if self._name != _SUBMIT and agenda:
            chat.request = agenda.pop(0)
        return chat

    async def _handle(self, chat: Chat) -> None:
        memory, request = chat.memory, chat.request
        if request.intent == "new_input" and self._name not in ("action_new_input", _VALIDATE):
            memory.agenda.insert(0, request)  # "why is this negative: …": the input is taken before the question
            return
        if chat.opens_turn and self._name != _VALIDATE and (picked := _option_picked(chat)):
            memory.agenda, memory.asked = [await _clicked(chat, picked.intent, picked.entities)], Asked()
            return
        asked = memory.asked
        try:
            await self._handler(chat)
        except (NotAllowed, Unsupported) as refusal:  # a proper answer, not a failure
            await chat.say(str(refusal), buttons=buttons.next_steps(chat))
        except Exception as error:
            memory.agenda = []
            await chat.turn.fail(error)
        if self._name not in (_VALIDATE, _ASK) and memory.asked is asked:
            memory.asked = Asked()

    def _events(self, chat: Chat, tracker: Tracker) -> list[Event]:
        memory, collecting = chat.memory, chat.memory.draft is not None
        slots = {"input": memory.current and str(memory.current), "fields_ready": None if collecting else True}
        if self._name == _ASK:
            return []
        if self._name == _VALIDATE:
            return [SlotSet("fields_ready", True if chat.form_is_full else None)]
        events = [SlotSet(name, value) for name, value in slots.items() if tracker.get_slot(name) != value]
        if tracker.active_loop_name and not collecting:
            events += [ActiveLoop(None), SlotSet("requested_slot", None)]
        if memory.agenda:
            events.append(FollowupAction(f"action_{memory.agenda[0].intent}"))
        elif collecting and not chat.opens_turn:  # no rule knows of an action that another one called for
            events.append(FollowupAction(FORM))
        return events

    def _opens_turn(self, tracker: Tracker) -> bool:
        since_message = takewhile(lambda event: event["event"] != "user", reversed(tracker.events))
        ran = [event["name"] for event in since_message if event["event"] == "action"]
        return ran == ([FORM] if self._name == _VALIDATE else [])  # the form names itself before it validates


async def _requests(chat: Chat, message: dict[str, Any]) -> list[Request]:
    if parts := message.get("parts"):
        typed = chat.turn.text
        return [
            Request(
                intent=part["intent"],
                said=typed if (part["start"], part["end"]) == (0, None) else typed.strip()[part["start"] : part["end"]],
                details={"kind": part["kind"]} if part["kind"] else {},
            )
            for part in parts
        ]
    entities = {entity["entity"]: str(entity["value"]) for entity in message.get("entities") or []}
    return [await _clicked(chat, message["intent"]["name"], entities)]


async def _is_input_after_all(chat: Chat, requests: list[Request]) -> bool:
    """Language understanding knows neither the task's fields nor that it has a photo."""
    first, typed = requests[0], chat.turn.text.strip()
    if fields.opens_with_a_name(chat.task, typed):
        return first.intent != "new_input" or not typed.startswith(first.said.strip())
    return await photo_questions.asks_about_photo(chat, requests)


async def _clicked(chat: Chat, intent: str, entities: dict[str, str]) -> Request:
    said = (await chat.fetch(entities["held"], Request)).said if "held" in entities else ""
    return Request(intent=intent, said=said, details=entities)


def _option_picked(chat: Chat) -> Button | None:
    """As in "the second one", "both" or "it's a text", straight after the bot has asked which."""
    options = chat.memory.asked.options
    if not options or not chat.ranking or len(chat.said.split()) > 4:
        return None
    picked = mentions.by_position(chat.said, list(options)) or mentions.mentions(chat.said, options)
    return options[picked[0].name] if len(picked) == 1 and not picked[0].rejected else None
