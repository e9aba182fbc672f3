"""What is particular to questions about a photo."""

import re

from actions import buttons, mentions, phrasing
from actions.buttons import button
from actions.chat import Chat, Subject
from actions.phrasing import named, percent
from actions.replies import Block, Picture, Text
from explainers.english import listed
from explainers.errors import Unsupported
from explainers.results import Input, Region, Why
from explainers.vision.photos import MAX_HIDDEN, Name, area
from explainers.vision.things import counted, is_plural, kinds_in

_GONE = re.compile(
    r"(?i)\b(?:(?:were|was|is|are)(?:n['’]?t| not| no| no longer)\b|without|remov\w+|hid\w*|cover\w*|mask\w*|eras\w+"
    r"|delet\w+|(?:take|took|block\w*|cut|crop\w*|blur\w*)\b.*\b(?:out|away)|gone|missing|disappear\w*|vanish\w*|no)\b"
)
_ABOUT_THE_TEXT = re.compile(r"(?i)\b(?:words?|question|hypothesis|choices?|ask\w*|said|says?|replac\w+|instead)\b")
_ONLY_A_PHOTO = re.compile(r"(?i)\b(?:there|photo|picture|image|hid\w*|cover\w*)\b")
_SIDES = {"left": (0, 1), "right": (0, -1), "top": (1, 1), "bottom": (1, -1)}
_DRAW = "In the web chat you can draw a box over any part."


async def why(chat: Chat, subject: Subject, foil: str | None) -> None:
    found = await regions(chat, subject, foil)
    await _in_words(chat, subject, found)


async def regions(chat: Chat, subject: Subject, foil: str | None) -> Why:
    found = await chat.turn.explain(lambda model, control: model.why(subject.input, foil, "fast", control))
    contrast = named(found.fact) + (
        f" rather than {named(found.foil)}" if foil and found.prediction.flags is None else ""
    )
    blocks: list[Block | str] = [f"No part of the photo stands out as the reason for {contrast}."]
    if found.without:
        picture = Picture(photo=str(subject.input[chat.photo_field or ""]), regions=found.regions)
        blocks = [
            f"{'These parts weigh' if found.regions[1:] else 'This part weighs'} most for {contrast}:",
            picture,
            _measured(found),
        ]
    levels = button("why", "What does it see?", version=subject.number, kind="scene")
    offers = buttons.offered(
        chat,
        button("how_to_change", version=subject.number, foil=foil),
        levels,
        button("confidence", version=subject.number),
    )
    await chat.say(*blocks, buttons=offers, answer=subject.answer(regions=found.regions, foil=found.foil))
    return found


def _measured(found: Why) -> str:
    assert found.without
    lead, fact = f"With {'the first' if found.regions[1:] else 'it'} hidden,", found.fact
    before, after = found.prediction.chance(fact), found.without.chance(fact)
    if not found.without.says(fact):
        return f"{lead} the model says {phrasing.verdict(found.without)}."
    if after > before - 0.01:
        return f"{lead} it still says {named(fact)} ({percent(after)}), so that is not the only reason."
    return f"{lead} it still says {named(fact)}, at {percent(after)} instead of {percent(before)}."


async def _in_words(chat: Chat, subject: Subject, found: Why) -> None:
    written = await chat.turn.explain(lambda model, control: model.rationale(found, control))
    if written.text is None:
        await chat.say(Text(text="I couldn't write a reason that I'd trust.", tone="note"))
        return
    caveat = Text(text="That is a language model's guess at a reason, not a look inside the model.", tone="note")
    await chat.say(Text(text=written.text, tone="generated"), caveat, answer=subject.answer(rationale=written.text))


async def scene(chat: Chat, subject: Subject, foil: str | None) -> None:
    seen = await chat.turn.explain(lambda model, control: model.scene(subject.input, control))
    blocks: list[Block | str] = ["Objects: the detector finds none of the 80 kinds that it knows."]
    if seen.objects:
        picture = Picture(photo=str(subject.input[chat.photo_field or ""]), regions=seen.objects[:8])
        blocks = [f"Objects, by a detector: {listed(counted(seen.objects))}.", picture]
    levels = {"situation": seen.situation} | seen.inferences
    if lines := [f"{level.capitalize()}: {text}" for level, text in levels.items() if text]:
        blocks.append(Text(text="\n".join(lines), tone="generated"))
    await chat.say(*blocks, buttons=buttons.about(chat, subject.number), answer=subject.answer())


async def hidden(chat: Chat, base: Subject) -> Input | None:
    """The input with the things hidden that a what-if supposes away. None if it is about the text."""
    said, field = mentions.without_quotes(chat.said[:500]), chat.photo_field or ""
    kinds, has_text = kinds_in(said), bool(chat.task.text_fields)
    if has_text and (
        not _GONE.search(said) or _ABOUT_THE_TEXT.search(said) or not (kinds or _ONLY_A_PHOTO.search(said))
    ):
        return None
    objects = await chat.turn.explain(lambda model, control: model.objects(base.input, control))
    chosen = [one for kind, word in kinds.items() for one in _meant([o for o in objects if o.name == kind], word, said)]
    if not (_GONE.search(said) and kinds and kinds.keys() == {region.name for region in chosen}):
        known = (
            f"I can hide what I find in the photo: {listed(counted(objects))}."
            if objects
            else "I find nothing in the photo that I can name."
        )
        absent = [word for kind, word in kinds.items() if all(region.name != kind for region in objects)]
        raise Unsupported(f"{f'I find no {absent[0]}. ' if absent else ''}{known} {_DRAW}")
    name = Name.read(base.input[field])
    return {**base.input, field: name.hiding(region.box for region in chosen[: MAX_HIDDEN - len(name.hidden)])}


def _meant(found: list[Region], word: str, said: str) -> list[Region]:
    """All for "the dogs" or "no dog"; else the one on the side that is named, or the largest."""
    if not found or re.search(rf"(?i)\b(?:no|any|every|all)(?: \w+)? {word}", said) or is_plural(word):
        return found
    if side := re.search(r"(?i)\b(left|right|top|bottom)\b", said):
        axis, sign = _SIDES[side[1].lower()]
        return [min(found, key=lambda region: sign * (region.box[axis] + region.box[axis + 2]))]
    return [max(found, key=lambda region: area(region.box))]
