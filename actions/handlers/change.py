"""How do I change it? The search for an edit, steering it, and the second opinion."""

import re
from typing import cast, get_args

from actions import buttons, mentions, phrasing
from actions.buttons import button
from actions.chat import Chat, Subject
from actions.handlers import foils, what_if
from actions.memory import Asked, Search
from actions.phrasing import named, quoted
from actions.replies import Block, Button, Text, Verdict
from explainers.english import listed
from explainers.errors import Cancelled, Unsupported
from explainers.results import Change, Edit, EditMethod, Goal

_UNLIKE = 10  # a new edit differs from this many of the last ones
_FIXES_WORDS = re.compile(
    r"(?i)\b(?:(?:don['’]?t|do not|without|never|not)\s+(?:touch|chang|edit|alter|remov|modif|replac|delet|los)\w*"
    r"|keep\w*|leav\w+|preserv\w+)\b"
)
_WANTS_IT_TRUE = re.compile(r"(?i)\b(?:correct\w*|fix\w*|right|true|accurate|unflag\w*)\b")


async def how_to_change(chat: Chat) -> None:
    chat.task.require("how_to_change")
    base = await _base(chat)
    if chat.detail("kind") == "menu":
        await _menu(chat, base)
        return
    if not _FIXES_WORDS.search(chat.said) and not foils.labels_named(chat, base) and await what_if.after_all(chat):
        return
    foils.refuse_unknown_label(chat, base)
    spoken = foils.labels_named(chat, base)
    foil = foils.foil_for(chat, base, [mention for mention in spoken if not mention.rejected] or spoken)
    if base.prediction.flags is None and not foil and spoken and re.search(r"(?i)\bmake it \S+\W*$", chat.said):
        raise Unsupported(f"The model says {phrasing.verdict(base.prediction)} already.")
    field, kind = _field(chat, base), chat.detail("kind")
    if not (kind or foil or field) and _corrected(chat, base) and _WANTS_IT_TRUE.search(chat.said):
        kind = "convincing"
    steered = _fix_words(chat, base) or foil or field or kind
    search = _continued(chat, base) if steered else _fresh(chat, base)
    if kind in get_args(Goal):
        search.goal, search.method = cast(Goal, kind), "fast"
    if kind in get_args(EditMethod):
        search.goal, search.method = "smallest", cast(EditMethod, kind)
    search.foil, search.field, search.shown = foil or search.foil, field or search.field, []
    if kind == "convincing" and not search.foil:
        search.foil = _corrected(chat, base)
    await _search(chat, base, search)


async def another(chat: Chat) -> None:
    memory = chat.memory
    if memory.current is None or (memory.last_intent == "example" and not memory.search and not memory.variant):
        chat.hand_over("example")
        return
    chat.task.require("how_to_change")
    base = await chat.version(memory.search.base) if memory.search and chat.said else await chat.base()
    _fix_words(chat, base)
    await _search(chat, base, _continued(chat, base))


async def _base(chat: Chat) -> Subject:
    """After an edit to positive, "make it negative" starts from that edit."""
    base, variant = await chat.base(), await chat.variant()
    wanted = [mention.name for mention in foils.labels_named(chat, base) if not mention.rejected]
    if variant and wanted == [base.prediction.label] and re.search(r"(?i)\b(?:make it|back|again)\b", chat.said):
        return variant if variant.prediction.label != base.prediction.label else base
    return base


def _corrected(chat: Chat, base: Subject) -> str | None:
    """Someone who wants a claim put right wants the documents to bear it out, whichever label comes second."""
    label = chat.task.rename.get("entailment") if chat.task.field_of_kind("documents") else None
    return label if label in base.prediction.probabilities and label != base.prediction.label else None


def _fresh(chat: Chat, base: Subject) -> Search:
    defaults = chat.turn.change_defaults
    return Search(base=base.number, goal=defaults.goal, method=defaults.method)


def _continued(chat: Chat, base: Subject) -> Search:
    last = chat.memory.search
    return last.model_copy(deep=True) if last and last.base == base.number else _fresh(chat, base)


def _field(chat: Chat, base: Subject) -> str | None:
    names = [field.name for field in chat.task.fields if field.name in base.input]
    if len(names) == 1 or chat.detail("field"):
        return chat.detail("field")
    said = mentions.without_quotes(chat.said)
    if chat.photo_field:
        said = re.sub(r"(?i)\b(?:photo|picture)\b", chat.photo_field, said)
    spoken = mentions.mentions(_FIXES_WORDS.sub("not", said), names)
    if wanted := [mention.name for mention in spoken if not mention.rejected]:
        return wanted[0]
    others = [name for name in _editable(chat, base) if name not in [mention.name for mention in spoken]]
    return others[0] if spoken and others else None


def _editable(chat: Chat, base: Subject) -> list[str]:
    return [f.name for f in chat.task.fields if f.editable and f.kind != "choices" and f.name in base.input]


def _fix_words(chat: Chat, base: Subject) -> bool:
    """Note the words that the person wants left alone, or free again."""
    memory, kind, cue = chat.memory, chat.detail("kind"), _FIXES_WORDS.search(chat.said)
    if word := chat.detail("keep"):
        phrases = mentions.input_phrases(f"«{word}»", base.input)
    elif cue or kind in ("fix_words", "free_words"):
        clause = re.split(r"(?i)[,;]\s*(?:but|and make)|\sbut\s", chat.said[cue.end() if cue else 0 :])[0]
        phrases = mentions.input_phrases(clause, base.input, ignoring=[*base.input, *base.prediction.probabilities])
    else:
        return False
    if kind == "free_words":
        memory.fixed = [fixed for fixed in memory.fixed if phrases and fixed not in phrases]
        return True
    if not phrases and (word or kind == "fix_words") and not _field(chat, base):
        raise Unsupported("I can't find those words in the text. Put the ones to leave alone in quotes.")
    memory.fixed = list(dict.fromkeys([*memory.fixed, *phrases]))
    return bool(phrases)


async def _search(chat: Chat, base: Subject, search: Search) -> None:
    memory = chat.memory
    steering = search.model_dump(include={"foil", "field", "goal", "method"})
    unlike = [(await chat.version(number)).input for number in search.shown]
    request = chat.turn.change_defaults.model_copy(update=steering | {"keep": memory.fixed, "unlike": unlike})
    change = await chat.turn.explain(lambda model, control: model.change(base.input, request, control))
    memory.search = search
    answer = base.answer(foil=change.foil, edit=change.edit, steps=change.steps)
    if change.edit is None:
        await chat.say(_none_found(chat, change, search), buttons=_ways_out(chat, base, change), answer=answer)
        return
    variant = await chat.record(change.edit.input, change.edit.prediction, base.number)
    memory.show(variant.number)
    search.shown = [*search.shown, variant.number][-_UNLIKE:]
    blocks: list[Block | str] = [
        _introduction(chat, change, search),
        *phrasing.changes(change.input, change.edit.input, chat.photo_field),
        Verdict(prediction=change.edit.prediction, before=change.prediction),
        *([change.contrast] if change.contrast else []),
    ]
    if change.cut_short:
        blocks.append(Text(text="The search stopped early, so there may be a better edit.", tone="note"))
    await chat.say(*blocks, buttons=_after_edit(chat, base, variant), answer=answer)
    if chat.photo_field:  # for which there is no second model
        return
    if not change.cut_short or not await chat.turn.explain(lambda _, control: control.stop.is_set()):
        await _review(chat, base, variant, change)


def _leaving(chat: Chat) -> str:
    return f", leaving {listed(map(quoted, chat.memory.fixed))} alone" if chat.memory.fixed else ""


def _introduction(chat: Chat, change: Change, search: Search) -> str:
    if change.field == chat.photo_field:
        return (
            f"{'Another' if search.shown[1:] else 'The smallest'} part I found whose hiding makes it {_saying(change)}:"
        )
    edit = "The smallest edit I found" if change.goal == "smallest" else "A fuller edit"
    edit = "Another edit" if search.shown[1:] else "MiCE's edit" if change.method == "mice" else edit
    where = f" to the {phrasing.spoken(change.field)}" if len(change.input) > 1 else ""
    return f"{edit}{where} that makes it {_saying(change)}{_leaving(chat)}:"


def _saying(change: Change) -> str:
    return change.foil if change.prediction.flags is not None else f"say {named(change.foil)}"


def _none_found(chat: Chat, change: Change, search: Search) -> str:
    if change.field == chat.photo_field and not change.cut_short:
        outcome = f"makes it {_saying(change)}" if search.foil else "changes the answer"
        return f"I found no {'other ' if search.shown else ''}part of the photo whose hiding {outcome}."
    lead = "The search stopped before I found an" if change.cut_short else "I found no"
    edit = ("other edit" if change.cut_short else " other edit") if search.shown else " edit"
    where = f" to the {phrasing.spoken(change.field)}" if len(change.input) > 1 else ""
    return f"{lead}{edit}{where} that makes it {_saying(change)}{_leaving(chat)}."


def _ways_out(chat: Chat, base: Subject, change: Change) -> list[Button]:
    def retry(label: str, **entities: str) -> Button:
        return button("how_to_change", label, version=base.number, **entities)

    ways = [retry("Let any word change", kind="free_words")] if chat.memory.fixed else []
    ways += [retry(f"Edit the {name}", field=name) for name in _editable(chat, base) if name != change.field][:1]
    if change.prediction.flags is None:
        others = [label for label in phrasing.ranked(base.prediction) if label not in (change.fact, change.foil)]
        ways += [retry(f"Make it {label}", foil=label) for label in others[:1]]
    if change.goal == "smallest" and not chat.photo_field:
        ways.append(retry("Allow a bigger edit", kind="convincing"))
    if change.method == "fast" and not chat.photo_field:
        ways.append(retry("Try MiCE (slow)", kind="mice"))
    return buttons.about(chat, base.number, *ways, but="how_to_change")


def _after_edit(chat: Chat, base: Subject, variant: Subject, first: Button | None = None) -> list[Button]:
    keep, again = button("keep", version=variant.number), button("another", version=base.number)
    options = button("how_to_change", "Other ways to edit", version=base.number, kind="menu")
    general = button("in_general", version=variant.number) if first and not chat.task.field_of_kind("choices") else None
    return buttons.offered(chat, first, general, keep, again, options, limit=4 if first else 3)


async def _menu(chat: Chat, base: Subject) -> None:
    def option(label: str, **entities: str) -> Button:
        return button("how_to_change", label, version=base.number, **entities)

    options = [option("Smallest edit", kind="smallest"), option("Convincing edit", kind="convincing")]
    options = [] if chat.photo_field else [*options, option("MiCE (slow)", kind="mice")]
    if len(base.prediction.probabilities) > 2 and base.prediction.flags is None:
        options += [option(f"Make it {label}", foil=label) for label in phrasing.ranked(base.prediction)[1:4]]
    if len(editable := _editable(chat, base)) > 1:
        options += [option(f"Edit the {phrasing.spoken(name)}", field=name) for name in editable]
    await chat.say("Pick one, or tell me which words to leave alone.", buttons=options)


async def _review(chat: Chat, base: Subject, variant: Subject, change: Change) -> None:
    try:
        opinion = await chat.turn.explain(lambda model, control: model.second_opinion(change, control))
    except (Cancelled, Unsupported) as reason:  # the edit has been shown, and stands
        note = Text(text=f"No second opinion. {reason}", tone="note")
        await chat.say(note, buttons=_after_edit(chat, base, variant))
        return
    offer = None
    if opinion.moved:
        block = Text(text=f"A second model changes its answer too, to {named(opinion.after)}.", tone="note")
    elif opinion.after == change.foil:
        text = f"A second model reads both versions as {named(opinion.after)}, so the first answer may have been wrong."
        block = Text(text=text, tone="note")
    else:
        still = "still " if opinion.after == opinion.before else ""
        text = f"This looks like a weakness of the model. A second model {still}says {named(opinion.after)}, "
        text += "so the edit may fool the first without changing the meaning."
        if change.goal == "smallest" and buttons.allowed(chat, "how_to_change"):
            text += " Shall I look for a convincing edit?"
            offer = button("how_to_change", "Find a convincing edit", version=base.number, kind="convincing")
        block = Text(text=text, tone="warning")
    chat.memory.asked = Asked(yes=offer)
    await chat.say(block, buttons=_after_edit(chat, base, variant, offer))


async def second_opinion(chat: Chat) -> None:
    """On request, also for the person's own what-if."""
    variant = await chat.subject()
    if chat.photo_field:
        raise Unsupported("I have no second model for photos.")
    if variant.parent is None:
        raise Unsupported("A second opinion is on an edit, and there is none yet.")
    base = await chat.version(variant.parent)
    changed = phrasing.diffs(base.input, variant.input)
    if not changed or variant.prediction.label == base.prediction.label:
        raise Unsupported("That edit didn't change the model's answer, so there is nothing to check.")
    search = _continued(chat, base)
    fact, foil = base.prediction.label, variant.prediction.label
    if base.prediction.flags is not None:
        flag = min(set(base.prediction.flags) ^ set(variant.prediction.flags or []))
        fact, foil = (flag, f"not {flag}") if flag in base.prediction.flags else (f"not {flag}", flag)
    change = Change(
        input=base.input,
        prediction=base.prediction,
        fact=fact,
        foil=foil,
        field=changed[0].field,
        goal=search.goal,
        method=search.method,
        edit=Edit(input=variant.input, prediction=variant.prediction),
        contrast=None,
        steps=0,
        cut_short=False,
    )
    await _review(chat, base, variant, change)
