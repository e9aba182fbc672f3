"""What if the text were different?"""

import asyncio
import re

from actions import buttons, mentions, phrasing
from actions.buttons import as_text, button
from actions.chat import Chat, Subject
from actions.handlers import photos
from actions.memory import Asked, Fields
from actions.replies import Block, Button, Text, Verdict
from explainers.errors import Unsupported
from explainers.results import Input
from explainers.tasks import texts_of
from explainers.text import edit_size, sentences
from explainers.whatif import Changed, Described, Unclear, interpret

_POSSIBLE, _SHORT, _PARTIAL = 0.08, 90, 0.6  # a probability, characters, and a share of the words
_ORDERS_AN_ANSWER = re.compile(
    r"(?i)\b(?:make|get|have|turn) (?:it|this|the model|the answer) "
    r"(?:to |into )?(?:say |answer |pick |choose |be )?(.+)"
)
_FOR_A_PHOTO = "“what if the dog weren't there?”, or draw a box over the photo"
_BUILDS_ON_LAST = re.compile(r"(?i)\b(?:also|as well|on top of that|in addition|and then)\b|\btoo\W*$")


async def what_if(chat: Chat) -> None:
    chat.task.require("what_if")
    base, variant = await chat.base(), await chat.variant()
    if option := chat.detail("option"):
        await _show(chat, base, (await chat.fetch(option, Fields)).input)
    elif chat.turn.input is not None:  # edited in place, in whichever version was on show
        changed = chat.task.read(chat.turn.input)
        starts = [start for start in (base, variant) if start and start.input != changed] or [base]
        await _show(chat, min(starts, key=lambda start: edit_size(_whole(start.input), _whole(changed))), changed)
    elif not chat.said:
        for_text = "“replace this with that”, “remove this”, “add this at the end”"
        await chat.say(f"Tell me the change: {_FOR_A_PHOTO if chat.photo_field else for_text}.")
    elif _asks_for_a_label(chat, base):
        chat.hand_over("how_to_change")
    elif chat.photo_field and (
        hidden := await photos.hidden(
            chat, start := variant if variant and _BUILDS_ON_LAST.search(chat.said[:500]) else base
        )
    ):
        await _show(chat, start, hidden)
    else:
        await _follow(chat, *await asyncio.to_thread(_understood, chat, base, variant))


async def after_all(chat: Chat) -> bool:
    """Answers a message that was only perhaps a what-if, if it turns out to name a change to the input at hand.

    Language understanding does not see the input, so it cannot tell "phone to laptop" from a very short review.
    """
    expected = chat.ranking.get("what_if", 0) >= _POSSIBLE or (chat.ranking and chat.memory.asked.unfinished)
    possible = chat.opens_turn and not chat.memory.agenda and expected
    if not possible or not chat.memory.current or not buttons.allowed(chat, "what_if") or not chat.task.text_fields:
        return False
    if len(chat.said) > _SHORT or len(sentences(chat.said)) > 1:
        return False
    base, meant = await asyncio.to_thread(_understood, chat, await chat.base(), await chat.variant())
    if not isinstance(meant, Changed) or not 0 < edit_size(_whole(base.input), _whole(meant.input)) <= _PARTIAL:
        return False
    await _show(chat, base, meant.input, way_out=await as_text(chat))
    return True


def _whole(input: Input) -> str:
    return "\n".join(text for value in input.values() for text in texts_of(value))


def _interpreted(chat: Chat, input: Input, said: str, last: Input | None = None) -> Changed | Unclear | Described:
    """Words change only words, so the photo is left out and then put back."""
    meant = interpret(chat.task.without_photo(), phrasing.texts_only(input, chat.photo_field), said, last)
    if chat.photo_field:
        for version in [meant] if isinstance(meant, Changed) else meant.options if isinstance(meant, Unclear) else []:
            version.input = {chat.photo_field: input[chat.photo_field]} | version.input
    return meant


def _understood(chat: Chat, base: Subject, variant: Subject | None) -> tuple[Subject, Changed | Unclear | Described]:
    """Changes apply to the current version, unless they say "also" or only make sense for the edit just shown."""
    meant = _interpreted(chat, base.input, chat.said, variant.input if variant else None)
    if isinstance(meant, Unclear) and (start := chat.memory.asked.unfinished) and len(chat.said.split()) <= 6:
        completed = _interpreted(chat, base.input, f"{start.rstrip('?. ')} {chat.said}")
        meant = completed if isinstance(completed, Changed) else meant
    stacks = _BUILDS_ON_LAST.search(mentions.without_quotes(chat.said[:500]))
    if variant and (stacks or isinstance(meant, Unclear)):
        on_variant = _interpreted(chat, variant.input, chat.said)
        if isinstance(on_variant, Changed) or (stacks and isinstance(on_variant, Described)):
            return variant, on_variant
    return base, meant


async def _follow(chat: Chat, base: Subject, meant: Changed | Unclear | Described) -> None:
    if isinstance(meant, Changed):
        await _show(chat, base, meant.input)
    elif isinstance(meant, Unclear):
        options = [
            button("what_if", option.label, version=base.number, option=await chat.shelve(Fields(input=option.input)))
            for option in meant.options
        ]
        chat.memory.asked = Asked(options={option.label: option for option in options}, unfinished=chat.said[:500])
        await chat.say(meant.question, buttons=options or [await as_text(chat), *buttons.next_steps(chat)[:2]])
    else:
        await _rewrite(chat, base, meant)


def _asks_for_a_label(chat: Chat, base: Subject) -> bool:
    """Language understanding cannot know that "make it billing" names a label of this task."""
    order = _ORDERS_AN_ANSWER.search(chat.said[:200])
    if not order or re.search(r"(?i)\b(?:more|less|if|instead of)\b", chat.said):
        return False
    spoken = mentions.mentions(order[1], base.prediction.probabilities)
    return any(len(order[1].split()) <= len(label.split()) + 1 for label, _ in spoken)


async def _rewrite(chat: Chat, base: Subject, meant: Described) -> None:
    rewritten = await chat.turn.explain(
        lambda model, control: model.rewrite(base.input, meant.instruction, meant.field, control)
    )
    if rewritten is None:
        raise Unsupported("I couldn't rewrite it that way. Tell me which words to change, or send the new version.")
    await _show(chat, base, rewritten, Text(text="A language model wrote this rewrite:", tone="note"))


async def _show(chat: Chat, base: Subject, changed: Input, *introduction: Block, way_out: Button | None = None) -> None:
    if changed == base.input:
        raise Unsupported("That leaves the text as it is.")
    result = await chat.turn.explain(lambda model, _: model.what_if(base.input, changed))
    after = result.edit.prediction
    variant = await chat.record(result.edit.input, after, base.number)
    chat.memory.show(variant.number)
    flipped = after.label != result.prediction.label
    outcome = f"That changes the answer to {phrasing.named(after.label)}."
    blocks: list[Block | str] = [
        *introduction,
        *phrasing.changes(base.input, variant.input, chat.photo_field),
        outcome if flipped else "That doesn't change the answer.",
        Verdict(prediction=after, before=result.prediction),
    ]
    if after.unread:
        blocks.append(Text(text="This model reads only the start, so it cannot see a change past that.", tone="note"))
    last = button("compare") if flipped else button("how_to_change", version=base.number)
    offers = buttons.offered(
        chat, button("why", version=variant.number), button("keep", version=variant.number), way_out or last
    )
    await chat.say(*blocks, buttons=offers, answer=base.answer(edit=result.edit))
