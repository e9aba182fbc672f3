"""What differs between a supposition and the words of the input that it was aligned with."""

from collections.abc import Iterator
from itertools import pairwise

from explainers.lexicon import (
    AUXILIARIES,
    BE,
    CONJUNCTIONS,
    DEGREES,
    DETERMINERS,
    DO,
    LINKING,
    NEGATED,
    NEGATIONS,
    PREPOSITIONS,
    PRONOUNS,
    can_be,
    is_content,
    is_finite_verb,
    kind_of,
    tokens,
    word_set,
)
from explainers.typography import Edit
from explainers.whatif.implied.endings import endings
from explainers.whatif.implied.supposition import NEGATED_BE, UNSPOKEN, Guess, Pair, Supposition
from explainers.whatif.units import within

_OWNERS = word_set("my your his her our their")
_ADVERBS = word_set("never always only still just also not often rarely")


def differences(said: Supposition, pairs: list[Pair]) -> Iterator[Guess]:
    """A guess whose new words would not fit where they go is dearer, and has to be confirmed."""
    for guess in _guesses(said, pairs):
        misfits = sum(not _fits(said, edit) for edit in guess.edits)
        yield Guess(guess.cost + 1.5 * misfits, guess.edits, guess.is_sure and not misfits)


def _guesses(said: Supposition, pairs: list[Pair]) -> Iterator[Guess]:
    first, opening = pairs[0], said.keys[: pairs[0].said]
    cost, is_sure = _support(said, pairs)
    edits: list[Edit] = []
    unsaid: list[Edit] = []
    for left, right in pairwise(pairs):
        made, is_omission = _between(said, left, right)
        (unsaid if is_omission else edits).extend(made)
    cost += 0.4 * len(edits)
    if UNSPOKEN.issuperset(opening):
        cost -= 0.7 * len(opening)
    else:
        edits.append(_opening(said, first))
        cost += 0.7
    if set(said.keys[pairs[-1].said + 1 :]) - {"it", "them"}:
        yield from (Guess(cost + extra, (*edits, ending), is_sure) for extra, ending in endings(said, pairs))
    elif edits or unsaid:
        yield Guess(cost, tuple(edits or unsaid), is_sure)
    elif said.key(first.found - 1) in NEGATIONS and len(pairs) > 1:
        edit = _affirmed(said, first.found - 1)
        if not edit.text and said.key(start := said.document.index_at(edit.start)) in DO:  # "didn't rush": "rushed"
            edit = said.put(start, first.found + 1, said.text(first.said, first.said + 1))
        yield Guess(cost + 0.5, (edit,))
    elif opening and opening[0] in PRONOUNS and len(pairs) > 1:
        yield Guess(cost + 1.5, (_opening(said, first),))


def _support(said: Supposition, pairs: list[Pair]) -> tuple[float, bool]:
    """How badly the shared words account for the supposition, and whether they are enough to act on."""
    matched = {pair.said for pair in pairs}
    unmatched = [key for at, key in enumerate(said.keys) if at not in matched]
    misplaced = [key for key in unmatched if is_content(key) and said.places(key)]
    subject = next(filter(is_content, said.keys), None)
    cost = 0.6 + 0.8 * sum(key[:1].isalnum() for key in unmatched) + 1.2 * len(misplaced) + (subject in misplaced)
    opening = said.keys[: pairs[0].said]
    if not any(is_content(said.keys[at]) for at in matched):
        following = said.key(pairs[0].found + 1)
        has_one_subject = not opening and len(said.places(said.keys[0])) == 1 < len(said.keys)
        if said.keys[0] in PREPOSITIONS | {"its", "theyre"}:  # "in France" for the only "in Germany"
            return cost + 0.5, has_one_subject
        tells_of_it = following in NEGATED or (is_finite_verb(following) and any(map(is_finite_verb, unmatched[:1])))
        is_only_clause = bool(opening) and len(within(said.document.clauses, said.region)) == 1
        return cost + 1.5, len(pairs) > 1 or (has_one_subject and tells_of_it) or is_only_clause
    last = said.keys[pairs[-1].said :][:2]
    is_elsewhere = misplaced and len(last) > 1 and not BE & set(last) and said.document.find(" ".join(last))
    is_enough = len(pairs) > 1 or sum(map(is_content, unmatched)) < 2 + UNSPOKEN.issuperset(opening)
    return cost, is_enough and not is_elsewhere


def _fits(said: Supposition, edit: Edit) -> bool:
    """Whether the new words are one phrase, of a kind that can stand where the old ones did."""
    new, old = [token.key for token in tokens(edit.text)], [token.key for token in said.document.tokens_in(edit[:2])]
    joins_clauses = any(a in CONJUNCTIONS and b in DETERMINERS | PRONOUNS for a, b in pairwise(new))
    if joins_clauses or CONJUNCTIONS & set(new[-1:]) or {",", "s", "who", "which"} & set(new):
        return False
    is_name = edit.text[:1].isupper() and said.document.text[edit.start : edit.end][:1].isupper()
    if not new or is_name or said.key(said.document.index_at(edit.start) - 1) in LINKING | {":", "its", "im"}:
        return True
    if len(new) == 1 and kind_of(new[0]) == "number" and old and not any(map(kind_of, old)):
        return False
    return bool(_roles(new) & (_roles(old) if old else {"describes"}))


def _roles(keys: list[str]) -> set[str]:
    first = next((key for key in keys if key not in _ADVERBS | DEGREES), "not")
    roles = {
        "acts": first in AUXILIARIES | NEGATED or can_be(first, "VERB") or can_be(keys[-1], "VERB"),
        "names": first in DETERMINERS | PRONOUNS | {"no"} or can_be(first, "NOUN") or can_be(keys[-1], "NOUN"),
        "describes": first in PREPOSITIONS | NEGATIONS or any(can_be(keys[-1], part) for part in ("ADJ", "ADV")),
        "counts": bool(kind_of(first)) or first in DETERMINERS | {"no"} or not first[0].isalpha(),
    }
    return {role for role, has_it in roles.items() if has_it}


def _affirmed(said: Supposition, index: int) -> Edit:
    """Takes out a negation: "do not" goes, and "can't" becomes "can"."""
    key = said.key(index)
    if key in NEGATED - DO:
        return said.put(index, index + 1, {"cant": "can", "wont": "will"}.get(key, key[:-2]))
    return said.put(index - (key == "not" and said.key(index - 1) in DO), index + 1, "")


def _between(said: Supposition, left: Pair, right: Pair) -> tuple[list[Edit], bool]:
    """The edits between two shared words, and whether they only drop words that the person left unsaid."""
    start, end = left.found + 1, right.found
    new, old = said.keys[left.said + 1 : right.said], [said.key(at) for at in range(start, end)]
    if DO & {*new[-2:], *old[-2:]} and NEGATIONS & {*new, *old}:  # the verb changes its form too
        return [said.put(start, end + 1, said.text(left.said + 1, right.said + 1))], False
    if not new:
        if negations := [at for at, key in enumerate(old, start) if key in NEGATIONS]:
            return [_affirmed(said, at) for at in negations], False
        describes = old and all(key in DEGREES or can_be(key, "ADJ") or can_be(key, "ADV") for key in old)
        return [said.put(start, end, "")] if describes else [], True
    is_grammar = set(old) <= UNSPOKEN and set(new) <= UNSPOKEN - PRONOUNS and not {*old, *new} & _OWNERS
    if is_grammar or (new in (["it"], ["them"]) and not PRONOUNS & set(old)):
        return [], False
    words = said.text(left.said + 1, right.said).split()
    if old and new[0] in NEGATED and f"{old[0]}nt" in NEGATED_BE:  # the input keeps its own tense
        words[0] = f"{old[0]}n't"
    elif old and new[0] in BE and old[0] in NEGATED_BE:
        words[0] = old[0][:-2]
    return [said.put(said.verb_from(start, end, new[0]), end, " ".join(words))], False


def _opening(said: Supposition, first: Pair) -> Edit:
    """New words before the first shared one take the place of about as many of the input's."""
    keys, at = said.keys[: first.said], said.document.tokens[first.found].start
    skip = next((index for index, key in enumerate(keys) if key not in UNSPOKEN), 0)
    text, before = said.text(skip, first.said), said.key(first.found - 1)
    if keys[0] in PRONOUNS and before in (keys[0] + ending for ending in ("ll", "m", "d", "ve", "re")):
        return said.put(first.found - 1, first.found, said.text(0, first.said))  # "I won't" for "I'll"
    if keys[skip:] in ([negation] for negation in NEGATED_BE):
        return Edit(at, at, "not", "before")
    if keys[-1] in DO & NEGATED:
        start = first.found - (before in DEGREES or before.endswith("ly"))
        return said.put(start, first.found + 1, said.text(skip, first.said + 1))
    start, limit = first.found, said.sentence_around(first.found).start
    wanted = 3 if UNSPOKEN.issuperset(keys) else len(keys) - skip
    if _ADVERBS.issuperset(keys[skip:]):
        wanted = before in _ADVERBS
    while start > limit and first.found - start < wanted and not said.is_break(start - 1):
        if skip and said.key(start - 1) in UNSPOKEN and keys[-1] not in UNSPOKEN:
            break
        start -= 1
    return said.put(start, first.found, text) if start < first.found else Edit(at, at, text, "before")
