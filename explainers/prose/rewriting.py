"""A change that a person describes instead of spelling out: "more polite"."""

from explainers.control import Control
from explainers.errors import TooLarge, Unsupported
from explainers.prose.writer import load_writer
from explainers.results import Input
from explainers.tasks import Task

MAX_WORDS = 300
_SHOWN = [  # model-written
    ("more formal", "gonna be late, the bus broke down", "I will be late, as the bus has broken down."),
    ("kinder", "Your report is garbage and you are lazy.", "Your report needs work, and I know you can do better."),
    ("in the past tense", "She opens the door and smiles.", "She opened the door and smiled."),
]


def _request(instruction: str, text: str) -> str:
    return f"Text: {text}\nRewrite the text with this change: {instruction}"


def rewrite(
    task: Task, input: Input, instruction: str, field: str | None, device: str, control: Control
) -> Input | None:
    name = task.editable_field(input, field)
    if not isinstance(text := input[name], str):
        raise Unsupported(f"I can rewrite one text at a time, and “{name}” holds several.")
    if len(text.split()) > MAX_WORDS or len(text) > 10 * MAX_WORDS:
        raise TooLarge(f"I can rewrite up to {MAX_WORDS} words; name the words to change instead.")
    # A rationalizer can only explain.
    writer = load_writer(task, device, control)
    if writer.rationalizer_prompt:
        writer = load_writer(task.model_copy(update={"writer": None}), device, control)
    shown = [(_request(change, before), after) for change, before, after in _SHOWN]
    longest, drafts = len(text) // 2 + 40, []

    def watch(draft: str) -> bool:
        control.check()
        control.draft(draft)
        drafts.append(draft)
        return True

    for attempt in range(2):
        drafts.clear()
        written = writer.write(
            _request(instruction[:300], text), shown=shown, longest=longest, attempt=attempt, watch=watch
        )
        if written and len(drafts) < longest and written.split() != text.split():
            return {**input, name: written}
        control.draft("")
    return None
