"""Moving between the versions of an input."""

from actions import buttons, phrasing
from actions.buttons import button
from actions.chat import Chat, Subject
from actions.handlers.inputs import accept
from actions.replies import Picture, Table, Verdict
from explainers.english import listed
from explainers.errors import Unsupported
from explainers.results import Input
from explainers.vision.photos import Name

_COMPARED = 8


async def keep(chat: Chat) -> None:
    version = await chat.variant() or await chat.base()
    if version.number == chat.memory.current:
        raise Unsupported("There is no new edit to keep.")
    chat.memory.keep(version.number)
    await _now_on(chat, version, "Kept. From here on I work with this version:", undoable=True)


async def undo(chat: Chat) -> None:
    memory = chat.memory
    if memory.variant is None and len(memory.kept) == 1 and memory.previous:
        memory.start(memory.previous)
        memory.previous = None
    elif memory.variant is None and memory.kept:
        if len(memory.kept) < 2:
            raise Unsupported("There is nothing to undo: this is the original.")
        memory.kept.pop()
        memory.search = None
    memory.variant = None
    await _now_on(chat, await chat.base(), "Undone. We are back at:")


async def restore(chat: Chat) -> None:
    memory = chat.memory
    if chat.turn.input is not None and memory.current is None:
        await accept(chat, chat.turn.input)
        return
    if chat.turn.input is not None:
        version = await _version_of(chat, chat.task.read(chat.turn.input))
    elif chat.detail("version") or not memory.tried:
        version = await chat.base()
    else:
        version = await chat.version(memory.tried[0])
    memory.keep(version.number)
    await _now_on(chat, version, "Back to the original:" if version.number == memory.tried[0] else "Back to:")


async def _version_of(chat: Chat, input: Input) -> Subject:
    for number in chat.memory.tried:
        if (version := await chat.version(number)).input == input:
            return version
    return await chat.record(input, await chat.turn.explain(lambda model, control: model.predict(input, control)))


async def _now_on(chat: Chat, version: Subject, lead: str, undoable: bool = False) -> None:
    offers = buttons.about(chat, version.number)
    if undoable:
        offers[2:] = [button("undo")]
    verdict = Verdict(prediction=version.prediction)
    await chat.say(
        lead, *phrasing.shown(version.input, chat.photo_field), verdict, buttons=offers, answer=version.answer()
    )


async def compare(chat: Chat) -> None:
    memory = chat.memory
    await chat.base()  # which asks for a text if there is none
    if len(memory.tried) < 2:
        raise Unsupported("There is only one version so far. Ask “what if …” or “how do I change it?” to get another.")
    original = await chat.version(memory.tried[0])
    rows, offers = [["original", "", phrasing.verdict(original.prediction)]], []
    for position, number in list(enumerate(memory.tried))[1:][-_COMPARED:]:
        version = await chat.version(number)
        rows.append(
            [
                f"edit {position}",
                _changes(original.input, version.input, chat.photo_field),
                phrasing.verdict(version.prediction),
            ]
        )
        if number == memory.current:
            rows[-1][0] += " (current)"
        else:
            offers.append(button("keep", f"Keep edit {position}", version=number))
    table = Table(header=["Version", "Change from the original", "Answer"], rows=rows)
    back = [button("restore")] if memory.current != original.number else []
    await chat.say(table, buttons=[*offers[-3:], *back])


def _changes(before: Input, after: Input, photo_field: str | None) -> str:
    changes: list[str] = []
    for block in phrasing.changes(before, after, photo_field):
        if isinstance(block, Picture):
            changes += [f"without {phrasing.where(box)}" for box in Name.read(block.photo).hidden]
            continue
        previous = "same"
        for kind, text in block.segments:
            if kind == "added" and previous == "removed":
                changes[-1] = f"{changes[-1].removeprefix('without ')} → {phrasing.quoted(text, 30)}"
            elif kind != "same":
                changes.append(f"{'without' if kind == 'removed' else 'with'} {phrasing.quoted(text, 30)}")
            previous = kind
    return listed(changes, limit=4) or "none"
