"""The meaning of each kind of clause that names its operation: replace, remove, insert, move and so on."""

from collections.abc import Callable, Iterator
from dataclasses import replace as changed

from explainers.lexicon import (
    AUXILIARIES,
    DEGREES,
    DETERMINERS,
    FUNCTION_WORDS,
    LINKING,
    PRONOUNS,
    Token,
    can_be,
    fold,
    is_known,
    kind_of,
    stem,
    tokens,
    word_set,
)
from explainers.text import Span
from explainers.typography import Edit, starts_sentence
from explainers.whatif.document import Document
from explainers.whatif.steps import Clause, New, Step, at_each, short
from explainers.whatif.targets import Target
from explainers.whatif.units import Kind, within

Operation = Callable[[Clause], Iterator[Step]]
_ENDS = ".!?…"
_QUANTIFIERS = word_set("last next every each many several all both another few")
_VAGUE = ("it", "this", "that")


def replace(clause: Clause) -> Iterator[Step]:
    target, new = clause.targets[0], clause.new
    # People tend to trade like for like: "a gem" for "a mess".
    parallel = not new.quoted and len(new.keys) > 1 and fold(target.typed).split()[:1] == [new.keys[0]]
    vague = target.typed.lower() in _VAGUE and not target.mentioned and new.keys[0] not in PRONOUNS | DETERMINERS
    yield at_each(clause, target, lambda span: [replacement(clause, target, span)], 2 * vague - 1.5 * parallel)


def replace_tersely(clause: Clause) -> Iterator[Step]:
    """As in "dull to fun". If the input has that preposition there too, the message is restating it."""
    target, document = clause.targets[0], clause.document
    following = {document.key(document.index_at(end)) for _, end in target.spans[:5]}
    restates = any(f"{target.typed} {key} " in clause.message.said for key in following)
    yield from (changed(step, cost=step.cost + 3 * restates) for step in replace(clause))


def replace_in_context(clause: Clause) -> Iterator[Step]:
    """As in "I loved the film instead of hated", where the new words repeat those around the target."""
    target, document = clause.targets[0], clause.document
    trimmed = {span: _without_context(document, span, clause.new) for span in target.spans[:20]}
    shortest = min(trimmed.values(), key=lambda new: len(new.keys), default=clause.new)
    if shortest != clause.new:
        target = changed(target, spans=tuple(span for span, new in trimmed.items() if new == shortest))
    if len(target.spans) > 1 and not target.every:
        target = _nearest_to_other_words(clause, target)
    for step in replace(changed(clause, targets=[target], new=shortest)):
        lopsided = 0 if shortest.quoted else 0.2 * abs(len(shortest.keys) - len(target.typed.split()))
        yield changed(step, cost=step.cost + min(lopsided, 1) - 0.9 * (len(clause.new.keys) - len(shortest.keys)))


def _nearest_to_other_words(clause: Clause, target: Target) -> Target:
    """In "the view was poor instead of great", the "great" beside "view"."""
    document = clause.document
    said = {stem(token.key) for token in clause.message.tokens if token.key not in FUNCTION_WORDS and token.is_word}
    said -= {stem(token.key) for token in tokens(target.typed)}
    near = [
        span
        for span in target.spans[:20]
        if any(stem(token.key) in said for token in document.tokens_in(document.clause_at(span[0])))
    ]
    return changed(target, spans=tuple(near)) if len(near) == 1 else target


def _without_context(document: Document, span: Span, new: New) -> New:
    words = tokens(new.text) if len(new.text) < 200 and not new.quoted else []
    first, last = 0, len(words)
    before, after = document.index_at(span[0]), document.index_at(span[1])
    has_verb = any(token.key in AUXILIARIES for token in document.tokens_in(span))
    for count, word in enumerate(words[:-1], 1):
        repeats = [stem(words[at].key) == stem(document.key(before - count + at)) for at in range(count)]
        ends_subject = word.key in LINKING | {"as", "called"} and count > 1 and not has_verb
        ends_subject &= words[count - 2].key not in AUXILIARIES
        if all(repeats) or ends_subject or (repeats[-1] and word.key not in FUNCTION_WORDS):
            first = count
    for count in range(1, len(words) - first):
        if all(words[len(words) - count + at].key == document.key(after + at) for at in range(count)):
            last = len(words) - count
    if (first, last) == (0, len(words)):
        return new
    text = new.text[words[first].start : words[last - 1].end]
    return changed(new, text=text, keys=tuple(word.key for word in words[first:last]))


def replacement(clause: Clause, target: Target, span: Span) -> Edit:
    document, new = clause.document, clause.new
    (start, end), text, inside = span, new.text, document.tokens_in(span)
    if not text:
        return _removal(document, target, span)
    old = document.text[start:end]
    if target.kind in ("sentence", "field", "item", "range"):
        is_own = old.endswith("?") if "?" in new.closing else old[-1:] in _ENDS or target.kind == "field"
        text += new.closing if is_own and text[-1] not in _ENDS else ""
        end -= len(old) - len(old.rstrip(_ENDS)) if text[-1].isalnum() and target.kind != "field" else 0
        return Edit(start, end, text, "exact" if target.kind == "field" else "replace")
    if len(text) > 1 and text[-1] in ".,?" and text[-2].isalnum() and old[-1:].isalnum() and "." not in text[:-1]:
        # A mark inside the closing quote is the message's own, unless the input could use one there.
        text = text[:-1] if text[-1] != "," and document.text[end : end + 1].strip("\n") else text
    if _keeps_determiner(inside, new, document.key(document.index_at(end))):
        start = inside[1].start
    elif (
        not new.quoted
        and len(new.keys) > 1
        and new.keys[0] in ("a", "an", "the")
        and new.keys[1] not in ("bit", "little")
    ):
        before = document.index_at(start) - 1
        while can_be(document.key(before), "ADJ"):
            before -= 1
        has_own = document.key(before) in DETERMINERS or new.keys[1] in PRONOUNS
        if inside and inside[0].key not in DETERMINERS and has_own:
            text = text.split(maxsplit=1)[1]
    old = document.text[start:end]
    if target.kind == "thing" or kind_of(fold(old)) == "rating":
        start, end = _figure_in(old, start, text) or (start, end)
    if old.istitle() and target.typed.islower() and text.islower() and not starts_sentence(document.text, start):
        text = text.title() if old != "I" and not old.startswith(("I'", "I’", "I ")) else text
    return Edit(start, end, text)


def _keeps_determiner(old: list[Token], new: New, following: str) -> bool:
    """Changing "the waiter" to "waitress" leaves the "the"."""
    if new.quoted or len(new.keys) > 2 or not 1 < len(old) < 4 or old[0].key not in DETERMINERS:
        return False
    if not new.text[0].islower() or any(
        key in FUNCTION_WORDS | DEGREES | _QUANTIFIERS or kind_of(key) for key in new.keys
    ):
        return False
    if can_be(following, "NOUN") and can_be(old[-1].key, "ADJ") and can_be(new.keys[-1], "ADJ"):
        return True
    is_mass = new.keys[-1].endswith(("one", "body", "thing")) or (old[0].key in ("a", "an") and new.keys[-1][-1] == "s")
    return can_be(old[-1].key, "NOUN") and can_be(new.keys[-1], "NOUN") and old[1].key != "bit" and not is_mass


def _figure_in(old: str, start: int, new: str) -> Span | None:
    """A bare number changes only the 3 of "3/10" or "$3"."""
    figure = next((token for token in tokens(old.replace("/", " ")) if kind_of(token.key) == "number"), None)
    return (start + figure.start, start + figure.end) if figure and kind_of(fold(new)) == "number" else None


def remove(clause: Clause) -> Iterator[Step]:
    target = clause.targets[0]
    if target.kind == "field" and target.typed.lower() in _VAGUE and clause.last_spot:
        target = Target((clause.last_spot,), "")
    document = clause.document
    if target.kind == "range" and target.spans and target.spans[0][1] >= document.part_at(target.spans[0][0]).end - 1:
        yield at_each(clause, target, lambda span: _cut_from(document, span[0]))
    else:
        yield at_each(clause, target, lambda span: [_removal(document, target, span)])


def go_without(clause: Clause) -> Iterator[Step]:
    """A bare "no" removes a word or two; before more, it is likelier part of a statement."""
    words = 0 if clause.targets[0].mentioned else len(clause.targets[0].typed.split()) - 1
    yield from (changed(step, cost=step.cost + words) for step in remove(clause))


def unmention(clause: Clause) -> Iterator[Step]:
    """Not mentioning a thing takes out the clause about it."""
    target, document = clause.targets[0], clause.document
    if target.kind == "words" and not target.mentioned and len(target.typed.split()) < 3:
        clauses = tuple(dict.fromkeys(document.clause_at(start) for start, _ in target.spans))
        target = changed(target, spans=clauses, kind="clause")
    yield from remove(changed(clause, targets=[changed(target, every=True)]))


def _cut_from(document: Document, position: int) -> list[Edit]:
    """Everything from here on, except the mark that closes the sentence being cut."""
    text, end = document.text, document.part_at(position).end
    sentence = document.sentence_at(position)
    if position <= sentence[0] or position >= sentence[1]:
        return [Edit(position, end, "")]
    mark = max(position, sentence[0] + len(text[sentence[0] : sentence[1]].rstrip(_ENDS)))
    return [Edit(position, mark, "")] * (position < mark) + [Edit(sentence[1], end, "", "exact")]


def _removal(document: Document, target: Target, span: Span) -> Edit:
    start, end = span
    inside, following = document.tokens_in(span), document.key(document.index_at(end))
    if len(inside) == 2 and inside[0].key == "the" and not target.mentioned:
        modifies = can_be(inside[1].key, "ADJ") or can_be(inside[1].key, "ADV")
        start = inside[1].start if modifies and (can_be(following, "NOUN") or can_be(following, "ADJ")) else start
    return Edit(start, end, "", "clause" if target.kind == "clause" else "replace")


def keep_only(clause: Clause) -> Iterator[Step]:
    target = clause.targets[0]
    if target.spans and target.kind != "field":
        kept = changed(target, every=False)
        yield at_each(clause, kept, lambda span: _all_but(clause.document, span, target.kind != "words"))


def _all_but(document: Document, span: Span, with_ending: bool) -> list[Edit]:
    part = document.part_at(span[0])
    after = _cut_from(document, span[1]) if with_ending else [Edit(span[1], part.end, "", "exact")]
    return [Edit(part.start, span[0], "")] * (span[0] > part.start) + after


def stop_after(clause: Clause) -> Iterator[Step]:
    yield at_each(clause, clause.targets[0], lambda span: _cut_from(clause.document, span[1]))


def start_at(clause: Clause) -> Iterator[Step]:
    yield at_each(clause, clause.targets[0], lambda span: [Edit(clause.document.part_at(span[0]).start, span[0], "")])


def _inserted(clause: Clause, between_sentences: bool) -> str:
    new = clause.new
    whole_sentence = between_sentences and (new.text[0].isupper() or new.closing == "!") and new.text[-1] not in _ENDS
    return new.text + new.closing.strip("?") * whole_sentence


def insert_before(clause: Clause) -> Iterator[Step]:
    target = clause.targets[0]
    text = _inserted(clause, target.kind in ("sentence", "field"))
    yield at_each(clause, target, lambda span: [Edit(at := _after_article(clause, target, span), at, text, "before")])


def _after_article(clause: Clause, target: Target, span: Span) -> int:
    """Putting "young" before "the waiter" gives "the young waiter"."""
    inside, keys = clause.document.tokens_in(span), clause.new.keys
    describes = len(keys) == 1 and can_be(keys[0], "ADJ") and not keys[0].endswith("ly")
    has_article = target.kind == "words" and not target.mentioned and len(inside) > 1 and inside[0].key == "the"
    return inside[1].start if has_article and (describes or keys[0] in ("very", "really")) else span[0]


def insert_after(clause: Clause) -> Iterator[Step]:
    target = clause.targets[0]
    text = _inserted(clause, target.kind in ("sentence", "field"))
    yield at_each(clause, target, lambda span: [Edit(span[1], span[1], text, "after")])


def insert_between(clause: Clause) -> Iterator[Step]:
    left, right = clause.targets[0], clause.targets[-1]  # one target may name both: "the two sentences"
    starts, document = {clause.document.word_from(span[0]) for span in right.spans}, clause.document
    spans = tuple(span for span in left.spans if document.word_from(span[1]) in starts)
    yield from insert_after(changed(clause, targets=[changed(left, spans=spans, typed=f"{left.typed} {right.typed}")]))


def insert_in_middle(clause: Clause) -> Iterator[Step]:
    sentences = within(clause.document.sentences, clause.home)[:-1]
    yield from insert_after(changed(clause, targets=[Target(tuple(sentences), "between sentences", kind="sentence")]))


def prepend(clause: Clause) -> Iterator[Step]:
    at = clause.home[0]
    yield Step(0, ((Edit(at, at, _inserted(clause, True), "before"),),))


def append(clause: Clause) -> Iterator[Step]:
    document, at = clause.document, clause.home[1]
    field = document.part_at(at).field
    if field == document.task.field_of_kind("choices") and clause.home == document.span_of(field):
        yield from add_item(clause)
        return
    inside_sentence = at < document.part_at(at).end and clause.new.text[0].islower()
    at = len(document.text[:at].rstrip(_ENDS)) if inside_sentence else at
    yield Step(0, ((Edit(at, at, _inserted(clause, True), "after"),),))


def add_somewhere(clause: Clause) -> Iterator[Step]:
    """No place was named. A sentence goes at the end; for a lone word the place matters."""
    keys, document = clause.new.keys, clause.document
    modifier = len(keys) == 1 and (keys[0] in ("not", "very", "never", "so", "too") or keys[0].endswith("ly"))
    if not modifier:
        yield from append(clause)
        return
    inside = document.tokens_in(clause.home)
    spots = [token.end for token in inside if token.key in AUXILIARIES] or [
        token.end for token in inside if token.key in PRONOUNS
    ]
    ways = tuple((Edit(at, at, clause.new.text, "after"),) for at in [*spots[:4], clause.home[1]])
    yield Step(0, ways[:1]) if len(spots) == 1 else Step(0, ways, f"Where should “{short(clause.new.text)}” go?")


def add_to(clause: Clause) -> Iterator[Step]:
    target = clause.targets[0]
    if target.kind in ("field", "sentence", "item") and len(target.spans) == 1:
        yield from add_somewhere(changed(clause, region=target.spans[0]))
    elif target.spans:
        yield from (insert_before if clause.new.text[0].isalnum() else insert_after)(clause)


def add_item(clause: Clause) -> Iterator[Step]:
    task = clause.document.task
    field = task.field_of_kind("choices") or task.field_of_kind("documents")
    if field and field in clause.document.input:
        at = clause.document.last_part(field).end
        yield Step(0, ((Edit(at, at, _inserted(clause, len(clause.new.keys) > 3), "item"),),))


def exchange(clause: Clause) -> Iterator[Step]:
    first, second = clause.targets[0], clause.targets[-1]
    if len(clause.targets) == 1:  # "the first and second sentences"
        pair = within(clause.document.sentences, first.spans[0]) if len(first.spans) == 1 else first.spans
        if len(pair) != 2 or first.kind not in ("sentence", "item", "field"):
            return
        first, second = (changed(first, spans=(span,)) for span in pair)
    text = clause.document.text
    if len(first.spans) == len(second.spans) == 1:
        one, other = first.spans[0], second.spans[0]
        edits = (
            Edit(
                *here,
                _mid_sentence(text, there)
                if first.kind == "words" and text[here[0]].islower()
                else text[there[0] : there[1]],
            )
            for here, there in ((one, other), (other, one))
        )
        yield Step(0, (tuple(edits),))
    else:
        unsure = first if len(first.spans) != 1 else second
        yield Step(0.5, question=f"I can’t tell which “{short(unsure.typed)}” you mean. Can you quote more of it?")


def _mid_sentence(text: str, span: Span) -> str:
    words = text[span[0] : span[1]]
    first = tokens(words)[0].key
    common = starts_sentence(text, span[0]) and not words.startswith(("I ", "I'")) and first != "i"
    return words[0].lower() + words[1:] if common and is_known(first) and not words[1:2].isupper() else words


def moved(put: Operation, only: Kind | None = None) -> Operation:
    def move(clause: Clause) -> Iterator[Step]:
        target, text = clause.targets[0], clause.document.text
        if len(target.spans) == 1 and target.kind != "field" and only in (None, target.kind):
            span = target.spans[0]
            words = text[span[0] : span[1]] if target.kind == "sentence" else _mid_sentence(text, span)
            for step in put(changed(clause, targets=clause.targets[1:], new=New(words, ("",), quoted=True))):
                yield changed(step, ways=tuple((*way, Edit(*span, "")) for way in step.ways))

    return move


def transformed(transform: Callable[[str], str]) -> Operation:
    def operation(clause: Clause) -> Iterator[Step]:
        named = [target for target in clause.targets if target.mentioned or target.typed.lower() not in _VAGUE]
        text, target = clause.document.text, (named or [Target((clause.home,), "")])[0]
        yield at_each(clause, target, lambda span: [Edit(*span, transform(text[span[0] : span[1]]), "exact")])

    return operation
