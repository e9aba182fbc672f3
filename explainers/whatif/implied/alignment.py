"""Lines the words of a supposition up with the input's, in order, around the likeliest places."""

from collections import Counter
from collections.abc import Iterator

from explainers.lexicon import BE, LINKING, PREPOSITIONS, PRONOUNS, is_content, stem
from explainers.whatif.implied.supposition import Pair, Supposition

_REACH = 14  # tokens on either side of a shared word that can take part
_PLACES, _BEAM = 4, 25


def alignments(said: Supposition) -> Iterator[list[Pair]]:
    anchors = [key for key in said.keys if is_content(key) and said.places(key)]
    if not anchors and said.keys[0] in PRONOUNS:
        anchors = [key for key in said.keys[:2] if key in PRONOUNS | BE and said.places(key)]
    if not anchors and said.keys[0] in PREPOSITIONS | {"its", "theyre"} and said.places(said.keys[0]):
        anchors = said.keys[:1]
    votes: Counter[int] = Counter()
    for places in map(said.places, anchors):
        votes.update(dict.fromkeys(places, 1000 // len(places)))  # a rare word says more
    seen = []
    for at, _ in votes.most_common(_PLACES):
        if (pairs := _aligned(said, at)) and pairs not in seen:
            seen.append(pairs)
            yield pairs


def _aligned(said: Supposition, centre: int) -> list[Pair]:
    document, limits = said.document, said.sentence_around(centre)
    if any(key in ".!?" for key in said.keys[:-1]):
        part = document.part_at(document.tokens[centre].start)
        limits = range(document.index_at(part.start), document.index_at(part.end))
    reach = _REACH + len(said.keys)
    window = range(max(limits.start, centre - reach), min(limits.stop, centre + reach))
    document.spend(len(said.keys) * len(window) // 4)
    chains: list[tuple[float, list[Pair]]] = []
    for at, key in enumerate(said.keys):
        for pair in (Pair(at, index) for index in window):
            if likeness := _likeness(said, key, said.key(pair.found)):
                document.spend(len(chains))
                earlier = [
                    (score - _gap_cost(said, pairs[-1], pair), pairs)
                    for score, pairs in chains
                    if pairs[-1].said < at and pairs[-1].found < pair.found
                ]
                score, pairs = max([(0.0, []), *earlier], key=lambda chain: chain[0])
                chains.append((score + likeness + 0.01 * (pair.found == centre), [*pairs, pair]))
        chains = sorted(chains, key=lambda chain: -chain[0])[:_BEAM]
    return next((pairs for _, pairs in chains if any(pair.found == centre for pair in pairs)), [])


def _likeness(said: Supposition, key: str, old: str) -> float:
    if stem(key) == stem(old) or (key in BE and old in LINKING):
        return 2 if is_content(key) else 0.8
    return 1.5 if len(key) > 4 and key[0] == old[:1] and old in said.document.nearest(key) else 0


def _gap_cost(said: Supposition, left: Pair, right: Pair) -> float:
    skipped, extra = range(left.found + 1, right.found), right.said - left.said - 1
    if not extra and (verb := said.document.verb_after(skipped.start)) <= right.found:
        skipped = range(verb, right.found)
    return 0.12 * abs(len(skipped) - extra) + 1.5 * sum(map(said.is_break, skipped))
