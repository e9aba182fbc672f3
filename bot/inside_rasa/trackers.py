"""Rasa keeps nothing between turns: a short tracker comes with each message, and goes back to askwhy's database."""

from __future__ import annotations

from typing import Any

from rasa.core.tracker_store import TrackerStore
from rasa.shared.core.constants import ACTION_LISTEN_NAME
from rasa.shared.core.domain import Domain
from rasa.shared.core.events import ActionExecuted, ActiveLoop, Event, SlotSet, UserUttered
from rasa.shared.core.trackers import DialogueStateTracker

REMEMBERED_MESSAGES = 5
_UNUSED_LATER = {"metadata", "message_id", "input_channel", "intent_ranking", "text_tokens", "action_text"}


class RunningTrackers(TrackerStore):
    """Holds a tracker only while its turn runs."""

    def __init__(self) -> None:
        super().__init__(Domain.empty())
        self.running: dict[str, DialogueStateTracker] = {}

    async def retrieve(self, sender_id: str) -> DialogueStateTracker | None:
        return self.running.get(sender_id)

    async def save(self, tracker: DialogueStateTracker) -> None:
        self.running[tracker.sender_id] = tracker

    async def keys(self) -> list[str]:
        return list(self.running)


def shortened(events: list[Event], domain: Domain) -> list[Event]:
    """The last few exchanges, after events that restore the slots and the form as they stood before those."""
    messages = [at for at, event in enumerate(events) if isinstance(event, UserUttered)]
    if len(messages) <= REMEMBERED_MESSAGES:
        return events
    listens = [at for at in range(messages[-REMEMBERED_MESSAGES]) if _is_listen(events[at])]
    cut = listens[-1] if listens else 0
    before = DialogueStateTracker.from_events("", events[:cut], domain.slots)
    restored: list[Event] = [
        SlotSet(name, slot.value) for name, slot in before.slots.items() if slot.value != slot.initial_value
    ]
    if form := before.active_loop_name:
        restored += [ActionExecuted(form), ActiveLoop(form)]
    return restored + events[cut:]


def as_json(events: list[Event]) -> list[dict[str, Any]]:
    described = [_used_later(event.as_dict()) for event in events]
    for event in described:
        if "parse_data" in event:
            event["parse_data"] = _used_later(event["parse_data"])
    return described


def _used_later(described: dict[str, Any]) -> dict[str, Any]:
    return {key: value for key, value in described.items() if key not in _UNUSED_LATER}


def _is_listen(event: Event) -> bool:
    return isinstance(event, ActionExecuted) and event.action_name == ACTION_LISTEN_NAME
