"""A sentence that argues for the model's answer, given the input and the words that mattered."""

import re
from collections.abc import Iterator

from rapidfuzz import fuzz

from explainers.control import Control
from explainers.english import content_stems, is_negation
from explainers.inputs import joined, texts
from explainers.predictors.heads import Part, fill_prompt, plain
from explainers.prose.writer import Writer, load_writer
from explainers.results import Input, Rationale, Why
from explainers.tasks import Task, texts_of
from explainers.text import occurrences, sentences, surroundings

ATTEMPTS = 3
SHOWN_WORDS = 120  # of a longer field the writer sees the passages that mattered
_TRUE, _FALSE, _OPEN = "is true", "is false", "may not be true"
_VERDICTS = {
    **dict.fromkeys(["entailment", "supported"], _TRUE),
    **dict.fromkeys(["contradiction", "refuted"], _FALSE),
    **dict.fromkeys(["neutral", "not enough evidence"], _OPEN),
}
_SILENT = re.compile(
    r"(not|n't|no|never)( \w+){0,2} (mention|state|specif|say|provide|indicat|confirm|information|necessarily|know)"
    r"|\b(could|might|may|unclear)\b"
)


def write(task: Task, why: Why, device: str, control: Control) -> Rationale:
    writer = load_writer(task, device, control)
    shown = _excerpts(task, why)
    if writer.rationalizer_prompt:
        request = rationalizer_source(writer.rationalizer_prompt, task, shown, list(why.prediction.probabilities))
        opening = f"{why.fact} because"
    else:
        request, opening = _request(task, shown, why)

    control.progress("Writing", None)
    reason = next((draft for draft in drafts(writer, request, opening, control) if not fault(task, why, draft)), None)
    return Rationale(text=reason and f"{opening[0].upper()}{opening[1:]} {reason}", writer=writer.name)


def drafts(writer: Writer, request: str, opening: str, control: Control) -> Iterator[str]:
    """Different sentences that go on from `opening`."""

    def watch(draft: str) -> bool:
        control.check()
        control.draft(f"{opening} {draft}")
        return len(sentences(draft + " And")) < 2 or draft.count('"') % 2 == 1 or draft[-2:-1].isdigit()

    for attempt in range(ATTEMPTS):
        draft = writer.write(request, opening, attempt=attempt, watch=watch)
        yield next((draft[start:end] for start, end in sentences(draft)), "")
        control.draft("")


def rationalizer_source(prompt: str, task: Task, input: Input, labels: list[str]) -> str:
    piece = {field: [Part(joined(input, [field]))] for field in input}
    return plain(fill_prompt(prompt, task, piece, labels))


def _verdict(task: Task, why: Why) -> str | None:
    return _VERDICTS.get(why.fact.lower()) if len(task.fields) == len(task.text_fields) == 2 else None


def _request(task: Task, shown: Input, why: Why) -> tuple[str, str]:
    """What the writer is asked, and how its answer begins."""
    choices = task.field_of_kind("choices")
    lines = [f"{name.capitalize()}: {joined(shown, [name])}" for name in shown if name != choices]
    if why.phrases:
        lines.append("Key words: " + ", ".join(phrase.text_in(why.input) for phrase in why.phrases))
    if verdict := _verdict(task, why):
        source, subject = (field.name for field in task.fields)
        ask = {
            _TRUE: f"say which fact in the {source} shows that the {subject} is true",
            _FALSE: f"say which fact in the {source} contradicts the {subject}",
            _OPEN: f"say which detail of the {subject} the {source} does not mention",
        }[verdict]
        return "\n".join([*lines, f"In one short sentence, {ask}."]), f"The {subject} {verdict} because"
    ask = "say what this answer is or does that makes it right" if choices else "say why this answer fits"
    lines = [*lines, *([] if choices else [task.description]), f"Answer: {why.fact}", f"In one short sentence, {ask}."]
    return "\n".join(lines).strip(), f'The answer is "{why.fact}" because'


def _excerpts(task: Task, why: Why) -> Input:
    shown = dict(why.input)
    for field in shown.keys() - {task.field_of_kind("choices")}:
        whole = joined(why.input, [field])
        if relied_on := [place.text_in(why.input) for place in why.prediction.relied_on if place.field == field]:
            whole = " ".join(relied_on)
        elif len(whole.split()) > SHOWN_WORDS:
            passages = [
                text[slice(*surroundings(text, phrase.start, phrase.end, SHOWN_WORDS // 6))]
                for slot, text in texts(why.input, [field])
                for phrase in sorted(why.phrases, key=lambda phrase: phrase.start)
                if (phrase.field, phrase.item) == slot
            ]
            whole = " … ".join(passages) or whole
        shown[field] = whole[: 10 * SHOWN_WORDS]
    return shown


def fault(task: Task, why: Why, reason: str) -> str | None:
    """Why a draft must not be shown, if it must not."""
    written = joined(why.input, task.text_fields)
    known, lower = joined(why.input).lower(), reason.lower()
    if len(reason.split()) < 3 or reason.rstrip('"”')[-1] not in ".!":
        return "is unfinished"
    fields = (text.lower() for value in why.input.values() for text in texts_of(value))
    if any(len(text) > 0.85 * len(lower) and fuzz.partial_ratio(lower[:-1], text) > 96 for text in fields):
        return "only repeats the input"
    for quoted in re.findall(r"[\"“]([^\"“”]+)[\"”]|(?<!\w)'([^']+)'(?!\w)", lower):
        if (words := "".join(quoted).strip(" .,;!")) not in known and words != why.fact.lower():
            return "quotes words that are not there"
    if task.field_of_kind("image") and not task.choices_in(why.input):
        return None  # other labels may be true of a photo as well
    return "argues for another label" if _argues_otherwise(task, why, written, reason) else None


def _argues_otherwise(task: Task, why: Why, written: str, reason: str) -> bool:
    if verdict := _verdict(task, why):
        silent = _SILENT.search(reason) and not _SILENT.search(written)
        denies = any(map(is_negation, reason.split())) and not any(map(is_negation, written.split()))
        return {_TRUE: bool(silent or denies), _FALSE: bool(silent), _OPEN: not (silent or _SILENT.search(reason))}[
            verdict
        ]
    own = why.prediction.flags or [why.fact]
    for label in why.prediction.probabilities.keys() - {*own}:
        if content_stems(label) <= content_stems(f"{written} {' '.join(own)}") and label != why.fact.removeprefix(
            "not "
        ):
            continue
        for start, _ in occurrences(reason, label):
            if not re.search(
                r"\b(not|no|never|than|unlike|instead|whereas|while)\b|n't", reason[max(start - 30, 0) : start]
            ):
                return True
    return False
