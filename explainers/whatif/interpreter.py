"""From the readings of a message to one answer: a change, a question, or a job for the language model."""

from collections.abc import Iterator
from itertools import chain, groupby, islice, product

from explainers.errors import BadInput
from explainers.results import Input
from explainers.tasks import Task, texts_of
from explainers.text import Span, Splice, apply, splices
from explainers.typography import splices_for
from explainers.whatif.document import Document, TooInvolved
from explainers.whatif.message import Message
from explainers.whatif.results import Changed, Described, FieldSplice, Option, Unclear
from explainers.whatif.search import Reading, Search
from explainers.whatif.steps import HOW, MAX_OPTIONS, WHICH, Edits, short

_CLOSE = 0.09  # a rival reading this near to the best one makes it a question


def interpret(task: Task, input: Input, said: str, last: Input | None = None) -> Changed | Unclear | Described:
    """What `said` asks to have changed in `input`. `last` is the variant shown last, for "and what about X?"."""
    try:
        document = Document(task, input, home=task.editable_field(input))
    except BadInput as error:
        return Unclear(question=str(error))
    labels = {word for label in task.labels for word in label.lower().split()}
    try:
        message = Message(said, document)
        readings = Search(message, document, labels, _last_spot(document, last)).readings()
    except TooInvolved:
        return Unclear(question="That is more than I can follow. Can you name one change, with the words in quotes?")
    for rank, best in enumerate(readings[:5]):
        if best.cost > readings[0].cost + 1 or best.cost > 6 + 0.9 * len(message.tokens):
            break
        if regions := [step.describes for step in best.steps if step.describes]:
            return _described(document, said, regions[0])
        if question := next((step.question for step in best.steps if step.question), None):
            options = _options(document, [best])
            if question != WHICH or len(options) != 1:  # else all ways come to the same
                return Unclear(question=question, options=options)
        outcome = _outcome(document, next(_ways(best)))
        if isinstance(outcome, Changed):
            rivals = [reading for reading in readings[rank:][:10] if reading.cost < best.cost + _CLOSE]
            options = _options(document, rivals) if len(rivals) > 1 else []
            return Unclear(question=WHICH, options=options) if len(options) > 1 else outcome
        if outcome:
            return outcome
    return Unclear(question=HOW)


def _last_spot(document: Document, last: Input | None) -> Span | None:
    spots = [
        (part.start + splice.start, part.start + splice.end)
        for part in document.parts
        for before, after in [(document.text[part.start : part.end], texts_of((last or {}).get(part.field, [])))]
        for text in after[part.item or 0 :][:1]
        if text != before and len(before) < 50_000
        for splice in splices(before, text)
    ]
    spot = document.trimmed(spots[0]) if len(spots) == 1 else None
    return spot if spot and spot[0] < spot[1] else None


def _described(document: Document, said: str, region: Span) -> Described | Unclear:
    named = [field for field in document.input if f"the {field.lower()}" in said.lower()]
    field = named[0] if len(named) == 1 else document.part_at(region[0]).field
    return _locked(document, {field}) or Described(instruction=said.strip(), field=field)


def _locked(document: Document, fields: set[str]) -> Unclear | None:
    locked = [field.name for field in document.task.fields if field.name in fields and not field.editable]
    return (
        Unclear(question=f"The {locked[0]} can’t be edited in this task. What else should I change?")
        if locked
        else None
    )


def _ways(reading: Reading) -> Iterator[Edits]:
    combined = (chain(*ways) for ways in product(*(step.ways for step in reading.steps)))
    return islice(combined, MAX_OPTIONS)


def _options(document: Document, readings: list[Reading]) -> list[Option]:
    options: list[Option] = []
    for edits in (edits for reading in readings for edits in _ways(reading)):
        outcome = _outcome(document, edits)
        if isinstance(outcome, Changed) and all(option.input != outcome.input for option in options):
            label = _label(document, outcome, sums_up=bool(options))
            repeats = sum(option.label.startswith(label) for option in options)
            options.append(Option(label=f"{label} ({repeats + 1})" if repeats else label, input=outcome.input))
    return options[:MAX_OPTIONS]


def _label(document: Document, changed: Changed, sums_up: bool) -> str:
    """The result around the change, short enough for a button."""
    if sums_up and len(changed.splices) > 1 and len({splice.text.strip().lower() for splice in changed.splices}) < 2:
        return "Both" if len(changed.splices) == 2 else f"All {len(changed.splices)}"
    splice = changed.splices[0]
    text = [*texts_of(document.input[splice.field]), ""][splice.item or 0]
    before, after = text[: splice.start], text[splice.end :]
    left = before if len(before) <= 18 else "…" + before[-18:].partition(" ")[2]
    right = after if len(after) <= 18 else after[:18].rpartition(" ")[0] + "…"
    where = f"{splice.field.capitalize()}: " if len(document.input) > 1 else ""
    more = f" (+{len(changed.splices) - 1} more)" if changed.splices[1:] else ""
    new = splice.text if len(splice.text) < 25 else short(splice.text, 25)
    return short(f"{where}{left}{new}{right}", 60 - len(more)) + more


def _outcome(document: Document, edits: Edits) -> Changed | Unclear | None:
    """None if the edits contradict each other."""
    found: list[FieldSplice] = []
    for part, group in groupby(sorted(edits), key=lambda edit: document.part_at(edit.start)):
        own = [edit._replace(start=edit.start - part.start, end=edit.end - part.start) for edit in group]
        text, items = document.text[part.start : part.end], texts_of(document.input[part.field])
        swallowed = [other for other in document.parts if part.end < other.start < part.start + own[-1].end]
        if any(other.field != part.field for other in swallowed):
            return None
        made = splices_for(text, (edit._replace(end=min(edit.end, len(text))) for edit in own if edit.how != "item"))
        if made is None:
            return None
        found += [
            FieldSplice(field=part.field, item=part.item, start=start, end=end, text=new) for start, end, new in made
        ]
        found += [
            FieldSplice(field=part.field, item=other.item, start=0, end=other.end - other.start, text="")
            for other in swallowed
        ]
        added = [edit.text for edit in own if edit.how == "item"]
        found += [
            FieldSplice(field=part.field, item=at, start=0, end=0, text=new) for at, new in enumerate(added, len(items))
        ]
    if not found:
        return Unclear(question="That would leave the text as it is. What should I change?")
    try:
        changed = document.task.read(applied(document.input, found))
    except BadInput as error:
        return Unclear(question=f"That would not leave a usable input. {error}")
    return _locked(document, {splice.field for splice in found}) or Changed(input=changed, splices=found)


def applied(input: Input, found: list[FieldSplice]) -> Input:
    changed = dict(input)
    for field, group in groupby(found, key=lambda splice: splice.field):
        texts, emptied = list(texts_of(input[field])), set()
        for item, own in groupby(group, key=lambda splice: splice.item or 0):
            texts += [""] * (item + 1 - len(texts))
            texts[item] = apply(texts[item], (Splice(splice.start, splice.end, splice.text) for splice in own))
            emptied |= set() if texts[item].strip() else {item}
        kept = [text for item, text in enumerate(texts) if item not in emptied]
        changed[field] = texts[0] if isinstance(input[field], str) and len(texts) == 1 else kept
    return changed
