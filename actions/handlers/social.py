"""Greetings, help, and messages that the bot cannot place."""

from actions import buttons, phrasing
from actions.buttons import button
from actions.chat import Chat
from actions.handlers import what_if
from actions.handlers.inputs import invitation
from actions.memory import Asked, Request
from explainers.english import listed
from explainers.tasks import Question

_WAYS_TO_ASK: dict[Question, str] = {
    "why": "“Why?” or “Why not …?” marks what is behind the answer.",
    "how_to_change": "“How do I change it?” finds a small edit that changes the answer.",
    "what_if": "“What if I replace … with …?” tries a change of your own.",
    "confidence": "“How sure are you?” gives the probabilities.",
    "about_model": "“What model is this?” describes it.",
}
_ABILITIES: dict[Question, str] = {
    "why": "why it gave its answer",
    "how_to_change": "how to change that answer",
    "what_if": "what it would say to a different text",
}


def _purpose(chat: Chat) -> str:
    can = [ability for question, ability in _ABILITIES.items() if question in chat.task.questions]
    return f"I put your {'photo' if chat.photo_field else 'text'} to a model" + (
        f" and tell you {listed(can)}." if can else "."
    )


async def greet(chat: Chat) -> None:
    text = f"Hello! {_purpose(chat)}"
    if chat.memory.current:
        shown = "a photo" if chat.photo_field else phrasing.quoted(phrasing.summary((await chat.subject()).input))
        text = f"Hello again! We were looking at {shown}."
    elif chat.memory.draft is None:
        text += f" {invitation(chat)}"
    await chat.say(text, buttons=buttons.next_steps(chat))


async def help(chat: Chat) -> None:
    task = chat.task
    ways = [way for question, way in _WAYS_TO_ASK.items() if question in task.questions]
    if chat.photo_field and "what_if" in task.questions:
        ways.append("“What if the dog weren't there?” hides it and asks again.")
    if {"how_to_change", "what_if"} & set(task.questions):
        ways.append("“Keep it”, “undo” and “compare them” move between versions.")
    if task.data and "performance" in task.questions:
        ways.append("“How accurate is it?” measures it on the attached dataset.")
    lead = " ".join(filter(None, [f"The task is {chat.turn.task}.", task.description, invitation(chat), "Then ask:"]))
    offers = [offer for offer in buttons.next_steps(chat) if offer.intent not in ("help", "switch_task")][:2]
    await chat.say(lead, "\n".join(ways), buttons=buttons.offered(chat, *offers, button("switch_task")))


async def thanks(chat: Chat) -> None:
    if chat.detail("kind") != "noted":
        await chat.say("You're welcome.", buttons=buttons.next_steps(chat))
    else:  # "OK" may accept an offer
        await affirm(chat)


async def goodbye(chat: Chat) -> None:
    chat.memory.draft, chat.memory.waiting = None, []
    await chat.say("Goodbye! You can pick this up again whenever you like.")


async def affirm(chat: Chat) -> None:
    if offer := chat.memory.asked.yes:
        chat.memory.agenda.insert(0, Request(intent=offer.intent, details=offer.entities))
    elif chat.memory.draft is None:
        await chat.say("What next?" if chat.memory.current else invitation(chat), buttons=buttons.next_steps(chat))


async def out_of_scope(chat: Chat) -> None:
    is_question = chat.detail("kind") == "knowledge" or chat.said.rstrip().endswith("?")
    if (is_question and chat.task.field_of_kind("choices")) or (chat.photo_field and chat.task.text_fields):
        chat.hand_over("new_input")  # such a task is there to answer questions
        return
    if await what_if.after_all(chat):
        return
    offers = [await buttons.as_text(chat), *buttons.next_steps(chat)][:3]
    await chat.say(f"I can't help with that. {_purpose(chat)}", buttons=offers)


async def clarify(chat: Chat) -> None:
    if await what_if.after_all(chat):
        return
    as_text = await buttons.as_text(chat)
    held = as_text.entities["held"]
    askable = [i for i in chat.ranking if i in buttons.LABELS and buttons.allowed(chat, i)]
    likely = [i for i in askable[:2] if chat.ranking[i] >= chat.ranking[askable[0]] / 3]
    questions = [button(i, "Try it as a change" if i == "what_if" else None, held=held) for i in likely]
    names = {"text": as_text, "input": as_text} | ({"question": questions[0]} if questions else {})
    chat.memory.asked = Asked(options=names)
    await chat.say(
        "I'm not sure what you mean. Is that a text for the model, or a question for me?",
        buttons=[as_text, *(questions or [button("help")])],
    )
