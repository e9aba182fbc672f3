"""Taking an input: whole, field by field through the form, or from the task's examples."""

from actions import buttons, fields, mentions, phrasing
from actions.buttons import button
from actions.chat import Chat, Subject
from actions.handlers import what_if
from actions.memory import Asked, Fields, Request
from actions.replies import Block, Button, Text, Verdict
from explainers.english import listed
from explainers.errors import BadInput, unknown
from explainers.results import Input
from explainers.tasks import texts_of

_MAYBE_A_FIELD = ("new_input", "nlu_fallback", "out_of_scope")
_INTERRUPTS = 0.75  # a question must be this likely to interrupt the form; anything less is the field asked for
_SHOWN_SENTENCES = 3
_TASK_FOR_PHOTOS = "vqa"


async def new_input(chat: Chat) -> None:
    memory, request = chat.memory, chat.request
    if request.intent != "new_input":  # a question with nothing to be about yet
        if needed := buttons.NEEDS.get(request.intent):
            chat.task.require(needed)
        memory.waiting, memory.agenda = [request, *memory.agenda], []
        memory.draft = memory.draft or await chat.shelve(Fields())
    elif chat.turn.input is not None:
        await accept(chat, chat.turn.input)
    elif photo := chat.detail("photo"):
        await _take_photo(chat, photo)
    elif chat.detail("kind") == "announced" or not chat.said.strip():
        memory.draft = await chat.shelve(Fields())
    elif await what_if.after_all(chat):
        return
    elif memory.agenda and await _only_quotes_input(chat):
        memory.agenda[0].said = chat.turn.text
    else:
        await _collect(chat, await _photo_at_hand(chat) | fields.guess_fields(chat.task, chat.said))


async def _collect(chat: Chat, input: Input) -> None:
    memory = chat.memory
    if fields.missing(chat.task, input):
        memory.waiting, memory.agenda = memory.agenda or memory.waiting, []
        memory.draft = await chat.shelve(Fields(input=input))
    else:
        await accept(chat, input)


async def _photo_at_hand(chat: Chat) -> Input:
    """A new question is about the same photo."""
    if not (chat.photo_field and chat.memory.current and chat.task.text_fields):
        return {}
    return {chat.photo_field: (await chat.base()).input[chat.photo_field]}


async def _take_photo(chat: Chat, photo: str) -> None:
    memory = chat.memory
    if not chat.photo_field:
        await chat.turn.switch_task(_TASK_FOR_PHOTOS)
        memory.start(None)
        await chat.say(Text(text=f"Now on {chat.turn.task}, which reads photos.", tone="note"))
    draft = (await chat.fetch(memory.draft, Fields)).input if memory.draft else {}
    await _collect(chat, draft | fields.guess_fields(chat.task, chat.turn.text) | {chat.photo_field or "": photo})


async def _only_quotes_input(chat: Chat) -> bool:
    """As in: why does "the plot was dull" matter?"""
    if chat.detail("kind") != "quoted" or chat.memory.current is None:
        return False
    input = (await chat.subject()).input
    return any(chat.said.casefold() in text.casefold() for value in input.values() for text in texts_of(value))


async def accept(chat: Chat, given: Input, *introduction: Block | str) -> None:
    """Make `given` the input at hand, say the model's answer, and go on to the questions that waited for it."""
    memory = chat.memory
    memory.draft = None
    input = chat.task.read(given)
    subject = await chat.record(input, await chat.turn.explain(lambda model, control: model.predict(input, control)))
    memory.start(subject.number)
    memory.agenda, memory.waiting = memory.agenda or memory.waiting, []
    memory.agenda = [request for request in memory.agenda if request.intent != "predict"]
    memory.last_intent = chat.request.intent
    await say_verdict(chat, subject, *introduction)


async def say_verdict(chat: Chat, subject: Subject, *introduction: Block | str) -> None:
    prediction = subject.prediction
    blocks = [*introduction, Verdict(prediction=prediction)]
    if relied_on := prediction.relied_on:
        quotes = [phrasing.quoted(place.text_in(subject.input), 240) for place in relied_on[:_SHOWN_SENTENCES]]
        more = f" and {len(relied_on) - len(quotes)} more" if relied_on[_SHOWN_SENTENCES:] else ""
        blocks.append(Text(text=f"It relied on {' '.join(quotes)}{more}", tone="note"))
    if prediction.unread:
        blocks.append(Text(text="This model reads only the start. It never saw the marked part.", tone="warning"))
        blocks += phrasing.highlighted(subject.input, unread=prediction.unread)
    flags = prediction.flags or []
    per_flag = [button("why", f"Why {flag}?", version=subject.number, foil=flag) for flag in flags[:2] if flags[1:]]
    await chat.say(*blocks, buttons=buttons.about(chat, subject.number, *per_flag), answer=subject.answer())


async def take_field(chat: Chat) -> None:
    """The form's validator. It changes nothing when the message is no field, so that a rule can answer it."""
    memory = chat.memory
    if not chat.opens_turn or memory.draft is None:
        return
    draft = (await chat.fetch(memory.draft, Fields)).input
    if (filled := await _filled(chat, draft)) is not None:
        memory.waiting = chat.rest or memory.waiting
        memory.draft = await chat.shelve(Fields(input=filled))
        chat.form_is_full = bool(filled) and not fields.missing(chat.task, filled)


async def _filled(chat: Chat, draft: Input) -> Input | None:
    task, request = chat.task, chat.request
    wanted = (fields.missing(task, draft) or task.fields)[0]
    if request.intent == "new_input":
        if chat.turn.input is not None:
            return chat.turn.input
        if chat.detail("kind") == "same" and chat.memory.current:
            earlier = (await chat.base()).input
            return draft | {name: value for name, value in earlier.items() if name == wanted.name}
        if chat.detail("kind") == "moved" and len(draft) == 1 and not chat.photo_field:
            return fields.value_for(wanted, "\n\n".join(texts_of(*draft.values())))
    if not chat.said or chat.detail("kind") == "announced":
        return None
    if not draft:  # anything could come first, so the usual doubts about a text apply
        is_text = request.intent == "new_input" or (request.intent in _MAYBE_A_FIELD and len(task.fields) > 1)
        return await _photo_at_hand(chat) | fields.guess_fields(task, chat.said) if is_text else None
    lists_choices = wanted.kind == "choices" and request.intent in ("affirm", "cancel", "thanks", "greet")
    if request.intent in _MAYBE_A_FIELD or chat.ranking.get(request.intent, 1) < _INTERRUPTS or lists_choices:
        text = chat.turn.text if chat.ranking and not chat.rest else chat.said
        value = fields.named_fields(task, text) or fields.value_for(wanted, text)
        if wanted.kind == "text" and task.field_of_kind("choices") in (guessed := fields.guess_fields(task, text)):
            value = guessed
        chat.rest = chat.rest if request.intent == "new_input" else []
        return None if lists_choices and not value and request.intent != "new_input" else draft | value
    return None


async def ask_for_field(chat: Chat) -> None:
    task, memory = chat.task, chat.memory
    draft = (await chat.fetch(memory.draft, Fields)).input if memory.draft else {}
    missing = fields.missing(task, draft) or task.fields
    wanted, name = missing[0], phrasing.spoken(missing[0].name)
    if not draft:
        question = f"Send me {_needed(chat)}" + (" first, and then I'll answer that." if memory.waiting else ".")
        question += " One at a time is fine." if missing[1:] else ""
        await chat.say(question, buttons=buttons.offered(chat, button("example"), button("cancel")))
        return
    question = f"I have the {listed(map(phrasing.spoken, draft))}. Now send me the {name}"
    question += {"choices": ": two or more, with commas between them.", "documents": ": one document or several."}.get(
        wanted.kind, "."
    )
    await chat.say(question, buttons=[*await _shortcuts(chat, draft, name, wanted.kind), button("cancel")])


async def _shortcuts(chat: Chat, draft: Input, name: str, kind: str) -> list[Button]:
    shortcuts = []
    if chat.memory.current:
        shortcuts.append(button("new_input", f"Same {name} as before", kind="same"))
    if len(draft) == 1 and kind != "choices" and not chat.photo_field:
        shortcuts.append(button("new_input", f"What I sent was the {name}", kind="moved"))
    interrupted = chat.ranking and next(iter(chat.ranking)) not in _MAYBE_A_FIELD and not chat.opens_turn
    if interrupted and kind != "image":
        held = await chat.shelve(Request(intent="new_input", said=chat.turn.text))
        shortcuts.append(button("new_input", f"Use my last message as the {name}", held=held))
    return shortcuts


async def submit(chat: Chat) -> None:
    if chat.memory.draft is not None:
        await accept(chat, (await chat.fetch(chat.memory.draft, Fields)).input)


async def example(chat: Chat) -> None:
    examples, memory = chat.task.examples, chat.memory
    if not examples:
        await chat.say("This task has no examples. Send me a text of your own.")
        return
    if (number := chat.detail("number")) is not None:
        if number not in map(str, range(1, len(examples) + 1)):
            raise BadInput(f"The examples are numbered 1 to {len(examples)}.")
        memory.examples_shown = int(number) - 1
    input = examples[memory.examples_shown % len(examples)]
    memory.examples_shown += 1
    await accept(chat, input, *phrasing.shown(chat.task.read(input)))


async def switch_task(chat: Chat) -> None:
    tasks, memory = chat.turn.tasks, chat.memory
    name = chat.detail("task") or mentions.task_named(chat.said, tasks, chat.turn.task)
    if name is None:
        others = [button("switch_task", other, task=other) for other in tasks if other != chat.turn.task]
        lines = [f"{other}: {task.description}" if task.description else other for other, task in tasks.items()]
        lead = f"We are on {chat.turn.task}" + (". Which task would you like?" if others else ", the only task here.")
        memory.asked = Asked(options={other.label: other for other in others})
        await chat.say(lead, *(["\n".join(lines)] if others else []), buttons=others)
        return
    if name not in tasks:
        raise unknown("task", name, tasks)
    if name == chat.turn.task and chat.said:
        await chat.say(f"We are on {name} already.", buttons=buttons.next_steps(chat))
        return
    await chat.turn.switch_task(name)
    memory.start(None)
    memory.waiting, memory.examples_shown = [], 0
    reply = " ".join(filter(None, [f"Now on {name}.", chat.task.description, invitation(chat)]))
    await chat.say(reply, buttons=buttons.offered(chat, button("example"), button("help")))


def invitation(chat: Chat) -> str:
    return f"Send me {_needed(chat)}."


def _needed(chat: Chat) -> str:
    names = [phrasing.spoken(field.name) for field in fields.missing(chat.task, {}) or chat.task.fields[:1]]
    return "a text" if names == ["text"] else listed(f"the {name}" for name in names)


async def cancel(chat: Chat) -> None:
    memory = chat.memory
    reply = "All right."
    if chat.detail("kind") == "start_over":
        memory.start(None)
        reply = f"Starting afresh. {invitation(chat)}"
    elif memory.draft is not None:
        reply = "All right, I've dropped that."
    memory.draft, memory.waiting = None, []
    await chat.say(reply, buttons=buttons.next_steps(chat))
