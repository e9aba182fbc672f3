"""The next questions on offer."""

from actions.chat import Chat
from actions.phrasing import clipped
from actions.replies import Button
from explainers.tasks import Question

# The entry of a task's `questions` that an intent needs.
NEEDS: dict[str, Question] = {
    "why": "why",
    "why_not": "why",
    "how_to_change": "how_to_change",
    "another": "how_to_change",
    "what_if": "what_if",
    "confidence": "confidence",
    "similar": "similar",
    "performance": "performance",
    "about_model": "about_model",
    "about_data": "about_data",
    "relies_on": "audit",
    "in_general": "audit",
}
LABELS = {
    "why": "Why?",
    "why_not": "Why not another answer?",
    "how_to_change": "How do I change it?",
    "what_if": "What if…?",
    "another": "Show me another",
    "second_opinion": "Get a second opinion",
    "predict": "What is the answer?",
    "confidence": "How sure is it?",
    "similar": "Similar examples",
    "performance": "How accurate is it?",
    "about_model": "What model is this?",
    "about_data": "What is the data?",
    "relies_on": "What does it rely on?",
    "in_general": "Does that hold in general?",
    "keep": "Keep that",
    "undo": "Undo",
    "restore": "Back to the original",
    "compare": "Compare versions",
    "example": "Try an example",
    "switch_task": "Switch task",
    "cancel": "Cancel",
    "help": "What can I ask?",
}
_NEED_DATA = ("similar", "performance", "about_data", "in_general")


def button(intent: str, label: str | None = None, **entities: str | int | None) -> Button:
    given = {name: str(value) for name, value in entities.items() if value is not None}
    return Button(label=clipped(label or LABELS[intent], 60), intent=intent, entities=given)


async def as_text(chat: Chat) -> Button:
    """For a message that was not taken as a text and may have been one. Nobody should have to type it again."""
    return button("new_input", "Use it as a new text", held=await chat.shelve(chat.request))


def allowed(chat: Chat, intent: str) -> bool:
    return intent not in NEEDS or NEEDS[intent] in chat.task.questions


def offered(chat: Chat, *candidates: Button | None, limit: int = 3) -> list[Button]:
    """The first few of `candidates` that this task can answer."""
    task = chat.task
    useless = {*([] if task.data else _NEED_DATA), *([] if task.examples else ["example"])}
    useless |= {*([] if task.data_public else ["similar"]), *([] if len(chat.turn.tasks) > 1 else ["switch_task"])}
    return [b for b in candidates if b and b.intent not in useless and allowed(chat, b.intent)][:limit]


def about(chat: Chat, version: int, *first: Button | None, but: str = "") -> list[Button]:
    """What to ask next about a version."""
    intents = [intent for intent in ("why", "how_to_change", "confidence", "similar") if intent != but]
    if version == chat.memory.variant:
        intents.insert(1, "keep")
    return offered(chat, *first, *(button(intent, version=version) for intent in intents))


def next_steps(chat: Chat) -> list[Button]:
    if version := chat.memory.variant or chat.memory.current:
        return about(chat, version)
    return offered(chat, button("example"), button("switch_task"), button("help"))
