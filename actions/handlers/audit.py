"""Questions about the model's habits, beyond one input."""

from actions import buttons, findings
from actions.chat import Chat
from explainers.errors import Unsupported


async def relies_on(chat: Chat) -> None:
    chat.task.require("audit")
    audit = await chat.turn.explain(lambda model, _: model.last_audit())
    if audit is None:
        here = " “Why?” shows what it relied on for this input." if chat.memory.current else ""
        raise Unsupported(f"This model has not been audited yet; “askwhy audit DATA” does that.{here}")
    await chat.say(*findings.findings_table(audit), buttons=buttons.next_steps(chat))


async def in_general(chat: Chat) -> None:
    chat.task.require("audit")
    edit = await chat.subject() if chat.memory.current else None
    if edit is None or edit.parent is None:
        raise Unsupported("I test an edit across the dataset, and there is none yet. Ask “how do I change it?” first.")
    base = await chat.version(edit.parent)
    trials = await chat.turn.explain(lambda model, control: model.in_general(base.input, edit.input, control))
    await chat.say(*map(findings.trial_in_words, trials), buttons=buttons.about(chat, edit.number))
