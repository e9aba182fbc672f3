"""New words after the last shared one take the place of the phrase that follows it in the input."""

from collections.abc import Iterator

from explainers.lexicon import (
    BE,
    CONJUNCTIONS,
    DEGREES,
    DETERMINERS,
    LINKING,
    PREPOSITIONS,
    can_be,
    is_content,
    is_finite_verb,
    is_participle,
    kind_of,
)
from explainers.typography import Edit
from explainers.whatif.implied.supposition import NEGATED_BE, UNSPOKEN, Pair, Supposition

Endings = Iterator[tuple[float, Edit]]


def endings(said: Supposition, pairs: list[Pair]) -> Endings:
    first, at, key = pairs[-1].said + 1, pairs[-1].found + 1, said.key
    new, text = said.keys[first:], said.text(first)
    if new[0] in BE and len(new) > 1:
        yield from _predicates(said, pairs)
        return
    at += len(new) == 1 and key(at) in LINKING and can_be(new[0], "ADJ") and not is_finite_verb(new[0])
    if first < 4 and can_be(key(at - 1), "NOUN"):
        at = said.verb_from(at, min(at + 6, len(said.document.tokens)), new[0])
    end, is_linked = _phrase_end(said, at, new), key(at - 1) in LINKING
    # A new verb keeps the old one's object.
    if len(new) == 2 and new[1] in ("it", "them") and can_be(key(at), "VERB") and key(at + 1) in UNSPOKEN:
        yield 0, said.put(at, at + 1, said.text(first, first + 1))
        return
    has_object = kind_of(key(at + 1)) or key(at + 1) in DETERMINERS
    if len(new) == 1 and is_participle(new[0]) and is_participle(key(at)) and not is_linked and has_object:
        end = at + 1
    is_action = key(at).endswith("ing") and key(at + 1) in DETERMINERS | PREPOSITIONS
    yield 0.8 * (not is_linked) + 1.5 * (end == at) + is_action, said.put(at, end, text)
    if is_linked and key(end) in ("and", "but", "or", ",") and key(end + 1) not in ("even", "just", "only"):
        other = _phrase_end(said, end + 1, new)
        if other > end + 1 and all(can_be(key(at), "ADJ") or key(at) in DEGREES for at in range(end + 1, other)):
            # "Small and dirty": either of them may be meant, or both.
            is_pair = bool(CONJUNCTIONS & set(new))
            yield -0.5 * is_pair, said.put(at, other, text)
            yield 1 * is_pair, said.put(end + 1, other, text)


def _predicates(said: Supposition, pairs: list[Pair]) -> Endings:
    """The supposition goes on with "was …", and the input does not."""
    first, at, key = pairs[-1].said + 1, pairs[-1].found + 1, said.key
    new, text = said.keys[first:], said.text(first + 1)
    if key(at) in NEGATED_BE:
        yield 0, said.put(at, _phrase_end(said, at + 1, new), f"{key(at)[:-2]} {text}")
    elif key(at - 1) == "its" or key(at) == ":":  # "Beds: hard"
        at += key(at) == ":"
        yield 0, said.put(at, _phrase_end(said, at, new), text)
    elif attributes := list(_attributes(said, pairs, text, new[1:])):
        yield from attributes
    elif can_be(key(at), "ADJ") and not is_finite_verb(key(at)) and said.is_break(at + 1):  # "contents fine"
        yield 0, said.put(at, at + 1, text)
    elif can_be(key(at), "VERB"):
        yield 0, said.put(at, _phrase_end(said, at, new), said.text(first))


def _attributes(said: Supposition, pairs: list[Pair], text: str, new: list[str]) -> Endings:
    """As when "the food was awful" changes "great food"."""
    if not can_be(new[-1], "ADJ") or new[0] in DETERMINERS:
        return
    key = said.key
    noun = next((pair.found for pair in pairs if is_content(said.keys[pair.said])), pairs[-1].found)
    while can_be(key(noun - 1), "NOUN") and not can_be(key(noun - 1), "ADJ") and not can_be(key(noun - 1), "VERB"):
        noun -= 1
    at = noun
    while noun - at < 5:
        at -= 1 + (key(at - 1) == "," and at < noun)
        if not can_be(key(at), "ADJ") or (key(at + 1) == "," and can_be(key(at - 1), "ADJ")):
            return
        kind = kind_of(key(at))
        yield -0.2 if kind != kind_of(new[-1]) else -1.6 if kind else -0.8, said.put(at, at + 1, text)


def _phrase_end(said: Supposition, start: int, new: list[str]) -> int:
    end, limit = start, said.sentence_around(start - 1).stop
    while end < limit and not said.is_break(end):
        key = said.key(end)
        opens_another = key in PREPOSITIONS - {"of", "than"} or key in ("that", "i", "we", "he", "she", "they")
        if end > start and opens_another and not PREPOSITIONS & set(new[1:]):
            break
        end += 1
    return end
