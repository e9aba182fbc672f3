"""Every form of "why"."""

from collections.abc import Awaitable, Callable
from typing import cast, get_args

from actions import buttons, mentions, phrasing
from actions.buttons import button
from actions.chat import Chat, Subject
from actions.handlers import foils, photos
from actions.phrasing import named, percent, quoted
from actions.replies import Block, Button, Table, Text
from explainers.english import listed
from explainers.errors import Unsupported
from explainers.results import HighlightMethod, Why

_TOP_WORDS = 10
_NO_EFFECT = 0.005  # a smaller change in probability would not show in the figures


async def why(chat: Chat) -> None:
    await _answer(chat, "why")


async def why_not(chat: Chat) -> None:
    await _answer(chat, "why_not")


async def _answer(chat: Chat, intent: str) -> None:
    chat.task.require("why")
    subject = await _subject(chat)
    kind = chat.detail("kind") or ""
    if intent == "why_not" and not kind:
        foils.refuse_unknown_label(chat, subject)
    spoken = foils.labels_named(chat, subject)
    foil, prediction = foils.foil_for(chat, subject, spoken), subject.prediction
    if kind != "menu" and (note := chat.which_version(subject)):
        await chat.say(*note)
    if prediction.flags is None and len(spoken) == 1 and spoken[0].rejected == (spoken[0].name == prediction.label):
        await chat.say(Text(text=f"In fact the model says {phrasing.verdict(prediction)}.", tone="note"))
    kinds, main = (_PHOTO_KINDS, photos.why) if chat.photo_field else (_KINDS, _main_causes)
    await kinds.get(kind, main)(chat, subject, foil)


async def _subject(chat: Chat) -> Subject:
    """After an edit to positive, "why is it negative?" and "why not positive?" are about the text before it."""
    subject = await chat.subject()
    if subject.number != chat.memory.variant or subject.parent is None or chat.detail("version"):
        return subject
    spoken, before = foils.labels_named(chat, subject), await chat.version(subject.parent)

    def fits(version: Subject) -> bool:
        return all(version.prediction.says(label) != rejected for label, rejected in spoken)

    return before if not fits(subject) and fits(before) else subject


async def _explained(chat: Chat, subject: Subject, foil: str | None, method: HighlightMethod = "fast") -> Why:
    return await chat.turn.explain(lambda model, control: model.why(subject.input, foil, method, control))


async def _main_causes(chat: Chat, subject: Subject, foil: str | None) -> None:
    if await chat.turn.explain(lambda model, _: model.reason_is_outside(subject.input)):
        await _rationale(chat, subject, foil)
    else:
        await _phrases(chat, subject, foil)


async def _phrases(chat: Chat, subject: Subject, foil: str | None) -> None:
    found = await _explained(chat, subject, foil)
    marked = phrasing.highlighted(found.input, found.phrases, found.prediction.unread, found.fact, found.foil)
    blocks: list[Block | str] = [f"No word stands out as the reason for {_contrast(found)}."]
    if (thresholds := found.prediction.thresholds) and found.foil in thresholds:
        score = percent(found.prediction.probabilities[found.foil])
        blocks.insert(
            0, f"It scores {score} for {named(found.foil)}, under the threshold of {percent(thresholds[found.foil])}."
        )
    if found.phrases:
        blocks = [f"These words weigh most for {_contrast(found)}:", *marked, _measured(found)]
    in_words = button("why", "Explain in words", version=subject.number, kind="rationale", foil=foil)
    await _say(chat, subject, found, blocks, in_words, foil)


def _contrast(found: Why) -> str:
    if found.prediction.flags is not None:
        return named(found.fact)
    return f"{named(found.fact)} rather than {named(found.foil)}"


def _measured(found: Why) -> str:
    in_order = sorted(found.phrases, key=lambda phrase: (phrase.field, phrase.item or 0, phrase.start))
    phrases = listed(dict.fromkeys(quoted(phrase.text_in(found.input), 50) for phrase in in_order))
    if found.without is None:
        return f"Nothing is left to judge without {phrases}."
    before, after = (percent(p.chance(found.fact)) for p in (found.prediction, found.without))
    if found.prediction.flags is not None:
        flag = found.fact if found.fact in found.prediction.probabilities else found.foil
        before, after = (percent(p.probabilities[flag]) for p in (found.prediction, found.without))
        state = "flagged" if found.without.says(flag) else "not flagged"
        return f"Without {phrases}, {named(flag)} goes from {before} to {after}: {state}."
    if found.without.label != found.prediction.label:
        return f"Without {phrases}, the model says {phrasing.verdict(found.without)}."
    if found.without.probabilities[found.fact] > found.prediction.probabilities[found.fact] - 0.01:
        return f"Without {phrases}, it still says {named(found.fact)} ({after}), so that is not the only reason."
    return f"Without {phrases}, it still says {named(found.fact)}, at {after} instead of {before}."


async def _say(
    chat: Chat, subject: Subject, found: Why, blocks: list[Block | str], first: Button, foil: str | None, **keys: object
) -> None:
    change = button("how_to_change", version=subject.number, foil=foil)
    onward = button("keep", version=subject.number) if subject.number == chat.memory.variant else change
    more = button("why", "More ways to explain", version=subject.number, kind="menu", foil=foil)
    answer = subject.answer(highlights=found.highlights, foil=found.foil, **keys)
    await chat.say(*blocks, buttons=buttons.offered(chat, onward, first, more), answer=answer)


async def _rationale(chat: Chat, subject: Subject, foil: str | None) -> None:
    found = await _explained(chat, subject, foil)
    written = await chat.turn.explain(lambda model, control: model.rationale(found, control))
    if written.text is None:
        await chat.say(Text(text="I couldn't write a reason that I'd trust, so here is what I measured.", tone="note"))
        await _phrases(chat, subject, foil)
        return
    caveat = Text(text="That is a language model's guess at a reason, not a look inside the model.", tone="note")
    marks = button("why", "Which words mattered?", version=subject.number, kind="phrases", foil=foil)
    blocks: list[Block | str] = [Text(text=written.text, tone="generated"), caveat]
    await _say(chat, subject, found, blocks, marks, foil, rationale=written.text)


async def _every_word(chat: Chat, subject: Subject, foil: str | None) -> None:
    kind = chat.detail("kind")
    method = cast(HighlightMethod, kind) if kind in get_args(HighlightMethod) else "fast"
    found = await _explained(chat, subject, foil, method)
    by = "" if method == "fast" else f", by {phrasing.spoken(method)}"
    whose = "The weights of the likeliest words" if method == "fast" else "Every word's weight"
    strongest = sorted(found.highlights, key=lambda word: -abs(word.weight))[:_TOP_WORDS]
    rows = [
        [word.text_in(found.input), found.fact if word.weight > 0 else found.foil, f"{abs(word.weight):.2f}"]
        for word in strongest
        if abs(word.weight) >= _NO_EFFECT
    ]
    blocks: list[Block | str] = [
        f"{whose} for {_contrast(found)}{by}:",
        *phrasing.highlighted(found.input, found.highlights, found.prediction.unread, found.fact, found.foil),
        *([Table(header=["Word", "Speaks for", "Weight"], rows=rows)] if rows else []),
    ]
    other = "integrated_gradients" if method == "occlusion" else "occlusion"
    check = button("why", f"Check by {phrasing.spoken(other)}", version=subject.number, kind=other, foil=foil)
    await _say(chat, subject, found, blocks, check, foil)


async def _menu(chat: Chat, subject: Subject, foil: str | None) -> None:
    def option(label: str, kind: str, intent: str = "why") -> Button:
        return button(intent, label, version=subject.number, kind=kind, foil=foil)

    prediction = subject.prediction
    options = [option("Explain in words", "rationale"), option("Every word", "every_word")]
    options += [option("Integrated gradients", "integrated_gradients"), option("Occlusion", "occlusion")]
    if len(prediction.probabilities) > 2:
        others = [label for label in phrasing.ranked(prediction) if not prediction.says(label)][:3]
        options += [button("why_not", f"Why not {label}?", version=subject.number, foil=label) for label in others]
        options += [option("What does a word rule out?", "rules_out", "why_not")] if prediction.flags is None else []
    if chat.task.field_of_kind("choices"):
        options.append(option("Compare the choices", "compare_choices", "why_not"))
    if prediction.relied_on:
        options.append(option("Sentences it relied on", "relied_on"))
    for concept in await chat.turn.explain(lambda model, _: model.concepts()):
        label = f"Does {phrasing.spoken(concept)} matter?"
        options.append(button("why", label, version=subject.number, kind="concept", concept=concept, foil=foil))
    await chat.say("Pick a way to look at it.", buttons=options)


async def _relied_on(chat: Chat, subject: Subject, foil: str | None) -> None:
    if not (places := subject.prediction.relied_on):
        await _phrases(chat, subject, foil)
        return
    rows = [[str((place.item or 0) + 1), place.text_in(subject.input)] for place in places]
    await chat.say(
        f"The model said {phrasing.verdict(subject.prediction)} from these sentences:",
        Table(header=["Document", "Sentence"], rows=rows),
        buttons=buttons.about(chat, subject.number),
        answer=subject.answer(),
    )


async def _rules_out(chat: Chat, subject: Subject, foil: str | None) -> None:
    spoken = [chat.detail("word")] if chat.detail("word") else mentions.input_phrases(chat.said, subject.input)
    if not spoken or not (word := spoken[0]):
        found = await _explained(chat, subject, None)
        strongest = sorted(found.highlights, key=lambda highlight: -highlight.weight)[:4]
        words = dict.fromkeys(highlight.text_in(found.input) for highlight in strongest)
        options = [button("why_not", w, version=subject.number, kind="rules_out", word=w) for w in words]
        await chat.say("Which word of the text do you mean? These weigh most.", buttons=options)
        return
    ruled = await chat.turn.explain(lambda model, _: model.rules_out(subject.input, word))
    drops = list(ruled.drops.items())[:5]
    blocks: list[Block | str] = [f"{quoted(word)} rules nothing out: {named(ruled.fact)} does as well without it."]
    if drops and drops[0][1] >= _NO_EFFECT:
        rows = [[label, f"{-100 * drop:+.1f} points"] for label, drop in drops]
        blocks = [f"{quoted(word)} does most to rule out {named(drops[0][0])}."]
        blocks.append(Table(header=["Against", f"Chance of {ruled.fact} with the word hidden"], rows=rows))
    await chat.say(*blocks, buttons=buttons.about(chat, subject.number), answer=subject.answer())


async def _concept(chat: Chat, subject: Subject, foil: str | None) -> None:
    concepts = await chat.turn.explain(lambda model, _: model.concepts())
    if not concepts:
        raise Unsupported("I have no concepts to test for this task.")
    spoken = mentions.mentions(chat.said, concepts)
    if not (concept := chat.detail("concept") or (spoken[0].name if spoken else None)):
        options = [button("why", c, version=subject.number, kind="concept", concept=c, foil=foil) for c in concepts]
        await chat.say("Which concept shall I remove from the model's view of this input?", buttons=options)
        return
    effect = await chat.turn.explain(lambda model, control: model.concept_effect(subject.input, concept, foil, control))
    name, pair = phrasing.spoken(effect.concept), f"{named(effect.fact)} against {named(effect.foil)}"
    before, after = percent(effect.before), percent(effect.after)
    moves = f"stays at {after}" if before == after else f"goes from {before} to {after}"
    read = f"A probe reads {name} from the model {effect.probe_accuracy:.0%} of the time; 50% is chance."
    await chat.say(
        f"With {name} removed from the model's view of this input, {pair} {moves}.",
        Text(text=f"This input is {'high' if effect.present else 'low'} in {name}. {read}", tone="note"),
        buttons=buttons.about(chat, subject.number),
        answer=subject.answer(foil=effect.foil),
    )


async def _compare_choices(chat: Chat, subject: Subject, foil: str | None) -> None:
    if not chat.task.field_of_kind("choices"):
        await _phrases(chat, subject, foil)
        return
    found = await chat.turn.explain(lambda model, control: model.compare_choices(subject.input, foil, control))
    blocks: list[Block | str] = [f"I found no good way to contrast {named(found.fact)} with {named(found.foil)}."]
    if best := next(iter(found.statements), None):
        pair = f"{named(found.fact)} against {named(found.foil)}"
        given = f"Told that, the model gives {pair} {percent(found.statements[best])}."
        blocks = [Text(text=best, tone="generated"), given]
    await chat.say(*blocks, buttons=buttons.about(chat, subject.number), answer=subject.answer(foil=found.foil))


_Way = Callable[[Chat, Subject, str | None], Awaitable[object]]
_PHOTO_KINDS: dict[str, _Way] = {"scene": photos.scene, "phrases": photos.regions}
_KINDS: dict[str, _Way] = {
    "phrases": _phrases,
    "rationale": _rationale,
    "every_word": _every_word,
    "integrated_gradients": _every_word,
    "occlusion": _every_word,
    "menu": _menu,
    "relied_on": _relied_on,
    "rules_out": _rules_out,
    "concept": _concept,
    "compare_choices": _compare_choices,
}
