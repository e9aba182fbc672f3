"""Finds the change in a supposition such as "the waiter was friendly", by aligning it with the input."""

import re
from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

from explainers.text import Span
from explainers.whatif.document import Document
from explainers.whatif.english import (
    AUXILIARIES,
    BE,
    CONJUNCTIONS,
    DEGREES,
    DETERMINERS,
    DO,
    FUNCTION_WORDS,
    LINKING,
    NEGATED,
    NEGATIONS,
    PREPOSITIONS,
    PRONOUNS,
    Token,
    can_be,
    fold,
    is_finite_verb,
    kind_of,
    stem,
    tokens,
    word_set,
)
from explainers.whatif.typography import Edit
from explainers.whatif.units import within

MAX_WORDS = 30
_REACH = 14  # tokens on either side of a shared word that can take part in the alignment
_PLACES = 4  # places tried
_UNSPOKEN = (DETERMINERS | PRONOUNS | AUXILIARIES | {"there"}) - NEGATIONS
_LIGHT_VERBS = word_set("take cost give happen last rate pay get wait say come go score make occur spend")
_WILL = {"d": " would", "ll": " will"}
_OWNERS = {"my", "your", "his", "her", "our", "their"}


class Guess(NamedTuple):
    cost: float
    edits: tuple[Edit, ...]
    is_sure: bool = True


def guesses(document: Document, said: str, region: Span) -> list[Guess]:
    """Ways to make the input say this, cheapest first. The cost counts words that the input does not explain."""
    said = re.sub(r"\b(?:had|would)( ?n[o'’]?t) be(?:en)?\b", r"was\1", said)
    said = re.sub(
        r"\b(\w+)['’](d|ll)\b", lambda m: m[0] if fold(m[0]) in document.vocabulary else m[1] + _WILL[m[2]], said
    )
    words = tokens(said[:1000])
    # "Had been" and "had left" are only the grammar of supposing.
    words = [
        word
        for word, following in pairwise([*words, Token(0, 0, "", False)])
        if not (word.key in ("had", "would") and _is_participle(following.key))
    ]
    if not 0 < len(words) <= MAX_WORDS:
        return []
    supposition = _Supposition(document, said, words, region)
    found = [
        *supposition.same_kind(),
        *(guess for pairs in supposition.alignments() for guess in supposition.read(pairs)),
    ]
    return sorted(guess for guess in found if guess.edits)


def _is_participle(key: str) -> bool:
    return key in ("been", "be") or (can_be(key, "VERB") and stem(key) != key and not key.endswith(("s", "ing")))


def _is_content(key: str) -> bool:
    return key not in FUNCTION_WORDS and key[:1].isalnum()


@dataclass
class _Supposition:
    document: Document
    said: str
    words: list[Token]
    region: Span

    def _text(self, first: int, last: int) -> str:
        return self.said[self.words[first].start : self.words[last - 1].end] if first < last else ""

    def _replace(self, first: int, last: int, text: str) -> Edit:
        found = self.document.tokens
        if first == last:
            return Edit(found[first - 1].end, found[first - 1].end, text, "after")
        return Edit(found[first].start, found[last - 1].end, text)

    def _affirmed(self, index: int) -> Edit:
        """Takes out a negation: "do not" goes, and "can't" becomes "can"."""
        key = self.document.key(index)
        if key in NEGATED - DO:
            return self._replace(index, index + 1, {"cant": "can", "wont": "will"}.get(key, key[:-2]))
        return self._replace(index - (key == "not" and self.document.key(index - 1) in DO), index + 1, "")

    def _verb_from(self, start: int, end: int, new: list[str]) -> int:
        """A new verb is meant for the old one, not for the words before it, as in "profits at the bank fell"."""
        key = self.document.key
        if is_finite_verb(new[0]) and (key(start) in PREPOSITIONS or self.document.verb_after(start) > start):
            return next((at for at in range(start, end) if is_finite_verb(key(at)) or key(at) in AUXILIARIES), start)
        return start

    def _places(self, key: str) -> list[int]:
        document = self.document
        places = document.by_stem.get(stem(key)) or [
            at for near in document.nearest(key)[:1] for at in document.by_stem[stem(near)]
        ]
        first, last = (bisect_left(places, document.index_at(edge)) for edge in self.region)
        return places[first:last][:200]

    def same_kind(self) -> Iterator[Guess]:
        """A lone number, colour or day takes the place of the input's own."""
        new = [word for word in self.words if kind_of(word.key) and not self._places(word.key)]
        if len(new) != 1:
            return
        others = [word.key for word in self.words if word != new[0] and _is_content(word.key)]
        shared = [at for key in others for at in self._places(key)[:20]]
        after = self.words.index(new[0]) + 1
        unit = next((word.key for word in self.words[after:][:1] if can_be(word.key, "NOUN")), "")
        strangers = [key for key in others if not self._places(key) and key != unit]
        cost = 1.2 + sum(0.6 if stem(key) in _LIGHT_VERBS else 2.5 for key in strangers)
        cost += 3 * any(word.key in NEGATIONS for word in self.words)
        kind, text = kind_of(new[0].key), self.said[new[0].start : new[0].end]
        old = self.document.of_kind(kind, self.region)
        if not old and kind == "number":
            old = self.document.of_kind("rating", self.region)
        for token in (token for token in old[:50] if token.key not in others):
            at, was = self.document.index_at(token.start), self.document.text[token.start : token.end]
            distance = min((abs(at - place) - 0.5 * (place > at) for place in shared), default=0)
            end = token.start + was.index("/") if "/" in was and "/" not in text else token.end
            cased = text.capitalize() if was.istitle() and kind in ("day", "month") else text
            edits, old_unit, misfit = [Edit(token.start, end, cased)], self.document.key(at + 1), 0.0
            if unit and kind == "number" and can_be(old_unit, "NOUN"):  # "six hours" becomes "ten minutes"
                edits.append(self._replace(at + 1, at + 2, self._text(after, after + 1)))
                misfit = 0 if stem(unit) == stem(old_unit) else 0.5
            elif unit and not self._places(unit) and kind_of(token.key) != "rating":
                misfit = 2.5
            yield Guess(cost + misfit + min(0.35 * distance, 3), tuple(edits))

    def alignments(self) -> Iterator[list[tuple[int, int]]]:
        """Pairs of (word said, token of the input), around each of the likeliest places."""
        anchors = [word.key for word in self.words if _is_content(word.key) and self._places(word.key)]
        if not anchors and self.words[0].key in PRONOUNS:
            anchors = [word.key for word in self.words[:2] if word.key in PRONOUNS | BE and self._places(word.key)]
        votes: Counter[int] = Counter()
        for key in anchors:
            places = self._places(key)
            votes.update({at: 1000 // len(places) for at in places})
        seen = []
        for at, _ in votes.most_common(_PLACES):
            if (pairs := self._align(at)) and pairs not in seen:
                seen.append(pairs)
                yield pairs

    def _likeness(self, key: str, index: int) -> float:
        old = self.document.key(index)
        if stem(key) == stem(old) or (key in BE and old in LINKING):
            return 2 if _is_content(key) else 0.8
        return 1.5 if len(key) > 4 and key[0] == old[:1] and old in self.document.nearest(key) else 0

    def _align(self, centre: int) -> list[tuple[int, int]]:
        document = self.document
        sentence = document.sentence_at(document.tokens[centre].start)
        if any(word.key in ".!?" for word in self.words[:-1]):
            part = document.part_at(sentence[0])
            sentence = part.start, part.end
        reach = _REACH + len(self.words)
        window = range(
            max(document.index_at(sentence[0]), centre - reach), min(document.index_at(sentence[1]), centre + reach)
        )
        document.spend(len(self.words) * len(window) // 4)
        chains: list[tuple[float, list[tuple[int, int]]]] = []
        for said, word in enumerate(self.words):
            for index in window:
                if likeness := self._likeness(word.key, index):
                    document.spend(len(chains))
                    earlier = [
                        (score - self._gap_cost(pairs[-1], (said, index)), pairs)
                        for score, pairs in chains
                        if pairs[-1][0] < said and pairs[-1][1] < index
                    ]
                    score, pairs = max([(0.0, []), *earlier], key=lambda chain: chain[0])
                    chains.append((score + likeness + 0.01 * (index == centre), [*pairs, (said, index)]))
            chains = sorted(chains, key=lambda chain: -chain[0])[:25]
        return next((pairs for _, pairs in chains if any(index == centre for _, index in pairs)), [])

    def _gap_cost(self, left: tuple[int, int], right: tuple[int, int]) -> float:
        skipped = range(left[1] + 1, right[1])
        if right[0] == left[0] + 1 and (verb := self.document.verb_after(skipped.start)) <= right[1]:
            skipped = range(verb, right[1])
        extra = abs(len(skipped) - (right[0] - left[0] - 1))
        return 0.12 * extra + 1.5 * sum(map(self._is_break, skipped))

    def _is_break(self, index: int) -> bool:
        key = self.document.key(index)
        if key == "so":
            return not can_be(self.document.key(index + 1), "ADJ")
        return key in CONJUNCTIONS or key in ("lol", "tho", "imo") or key in ",;:.!?()—–-<…" or kind_of(key) == "emoji"

    def read(self, pairs: list[tuple[int, int]]) -> Iterator[Guess]:
        matched = {said for said, _ in pairs}
        cost = 0.6 + 0.8 * sum(word.is_word for at, word in enumerate(self.words) if at not in matched)
        is_anchored = any(_is_content(self.words[said].key) for said in matched)
        cost += 1.5 * (not is_anchored)
        unmatched = [word.key for at, word in enumerate(self.words) if at not in matched]
        misplaced = [key for key in unmatched if _is_content(key) and self._places(key)]
        subject = next((word.key for word in self.words if _is_content(word.key)), None)
        cost += 1.2 * len(misplaced) + (subject in misplaced)
        edits: list[Edit] = []
        omitted: list[Edit] = []
        for left, right in pairwise(pairs):
            made, is_omission = self._between(left, right)
            (omitted if is_omission else edits).extend(made)
        cost += 0.4 * len(edits)
        first_said, first = pairs[0]
        opening = [word.key for word in self.words[:first_said]]
        if set(opening) <= _UNSPOKEN:
            cost -= 0.7 * len(opening)
        else:
            edits.append(self._opening(first_said, first))
            cost += 0.7
        # One shared word says little about several new ones; "it was" says enough only if it is there.
        is_sure = len(pairs) > 1 or sum(map(_is_content, unmatched)) < 2 + (
            first_said == 0 or set(opening) <= _UNSPOKEN
        )
        rest = " ".join(word.key for word in self.words[pairs[-1][0] :][:2])
        is_said_elsewhere = misplaced and " " in rest and not BE & {*rest.split()} and self.document.find(rest)
        is_sure &= not is_said_elsewhere and not any(edit.text.startswith(("'s", "’s")) for edit in edits)
        if not is_anchored:
            following = self.document.key(first + 1)
            has_one_subject = first_said == 0 and len(self._places(self.words[0].key)) == 1 < len(self.words)
            both_tell = following in NEGATED or (
                is_finite_verb(following) and is_finite_verb(self.words[-len(unmatched)].key)
            )
            is_sure = (
                len(pairs) > 1
                or (has_one_subject and both_tell)
                or (len(within(self.document.clauses, self.region)) == 1 and bool(opening))
            )
        if {word.key for word in self.words[pairs[-1][0] + 1 :]} - {"it", "them"}:
            for extra, ending in self._endings(pairs):
                yield Guess(cost + extra, (*edits, *ending), is_sure)
        elif edits or omitted:
            yield Guess(cost, tuple(edits or omitted), is_sure)
        elif self.document.key(first - 1) in NEGATIONS and len(pairs) > 1:
            edit = self._affirmed(first - 1)
            if not edit.text and self.document.key(self.document.index_at(edit.start)) in DO:  # "didn't rush": "rushed"
                edit = Edit(edit.start, self.document.tokens[first].end, self._text(first_said, first_said + 1))
            yield Guess(cost + 0.5, (edit,))
        elif opening and opening[0] in PRONOUNS and len(pairs) > 1:
            yield Guess(cost + 1.5, (self._opening(first_said, first),))

    def _between(self, left: tuple[int, int], right: tuple[int, int]) -> tuple[list[Edit], bool]:
        """The edit between two shared words, and whether it only drops words that the person left unsaid."""
        new = [word.key for word in self.words[left[0] + 1 : right[0]]]
        old = [self.document.key(index) for index in range(left[1] + 1, right[1])]
        text = self._text(left[0] + 1, right[0])
        if DO & {*new[-1:], *old[-1:], *new[-2:-1], *old[-2:-1]} and NEGATIONS & {*new, *old}:
            return [self._replace(left[1] + 1, right[1] + 1, self._text(left[0] + 1, right[0] + 1))], False
        if not new:
            negations = [at for at, key in enumerate(old, left[1] + 1) if key in NEGATIONS]
            if negations:
                return [self._affirmed(at) for at in negations], False
            modifies = old and all(key in DEGREES or can_be(key, "ADJ") or can_be(key, "ADV") for key in old)
            return [self._replace(left[1] + 1, right[1], "")] if modifies else [], True
        is_grammar = set(old) <= _UNSPOKEN and set(new) <= _UNSPOKEN - PRONOUNS and not {*old, *new} & _OWNERS
        if is_grammar or (len(new) == 1 and new[0] in ("it", "them") and not PRONOUNS & set(old)):
            return [], False
        if old and new[0] in NEGATED and old[0] in ("is", "are", "was", "were"):
            text = " ".join([f"{old[0]}n't", *text.split()[1:]])
        elif old and new[0] in BE and old[0] in ("isnt", "arent", "wasnt", "werent"):
            text = " ".join([old[0][:-2], *text.split()[1:]])
        return [self._replace(self._verb_from(left[1] + 1, right[1], new), right[1], text)], False

    def _opening(self, count: int, first: int) -> Edit:
        """New words before the first shared one take the place of about as many of the input's."""
        keys = [word.key for word in self.words[:count]]
        skip = next((at for at, key in enumerate(keys) if key not in _UNSPOKEN), 0)
        sentence = self.document.index_at(self.document.sentence_at(self.document.tokens[first].start)[0])
        wanted, start = count - skip if set(keys) - _UNSPOKEN else 3, first
        while start > sentence and first - start < wanted and not self._is_break(start - 1):
            if skip and self.document.key(start - 1) in _UNSPOKEN and keys[-1] not in _UNSPOKEN:
                break
            start -= 1
        at = self.document.tokens[first].start
        text = self._text(skip, count)
        if text.replace("’", "'").lower() in ("isn't", "wasn't", "weren't", "aren't", "wasnt", "isnt"):
            return Edit(at, at, "not", "before")
        return self._replace(start, first, text) if start < first else Edit(at, at, text, "before")

    def _endings(self, pairs: list[tuple[int, int]]) -> Iterator[tuple[float, list[Edit]]]:
        """New words after the last shared one take the place of the phrase that follows it."""
        said, at = pairs[-1][0] + 1, pairs[-1][1] + 1
        key, new = self.document.key, [word.key for word in self.words[said:]]
        if new[0] in BE and len(new) > 1:
            if key(at) in ("isnt", "arent", "wasnt", "werent"):
                yield (
                    0,
                    [
                        self._replace(
                            at, self._phrase_end(at + 1, new), f"{key(at)[:-2]} {self._text(said + 1, len(self.words))}"
                        )
                    ],
                )
            elif key(at - 1) == "its" or key(at) == ":":  # "Beds: hard"
                at += key(at) == ":"
                yield 0, [self._replace(at, self._phrase_end(at, new), self._text(said + 1, len(self.words)))]
            elif attributes := list(self._attributes(pairs, self._text(said + 1, len(self.words)), new[1:])):
                yield from attributes
            elif can_be(key(at), "VERB"):
                yield 0, [self._replace(at, self._phrase_end(at, new), self._text(said, len(self.words)))]
            return
        at += len(new) == 1 and key(at) in LINKING and can_be(new[0], "ADJ") and not is_finite_verb(new[0])
        at = (
            self._verb_from(at, min(at + 6, len(self.document.tokens)), new)
            if said < 4 and can_be(key(at - 1), "NOUN")
            else at
        )
        text, end = self._text(said, len(self.words)), self._phrase_end(at, new)
        if len(new) == 2 and new[1] in ("it", "them") and can_be(key(at), "VERB") and key(at + 1) in _UNSPOKEN:
            yield 0, [self._replace(at, at + 1, self._text(said, said + 1))]
            return
        if len(new) == 1 and _is_participle(new[0]) and _is_participle(key(at)) and key(at - 1) not in LINKING:
            end = at + 1 if kind_of(key(at + 1)) or key(at + 1) in DETERMINERS else end  # the verb keeps its object
        linked = key(at - 1) in LINKING
        is_action = key(at).endswith("ing") and end < len(self.document.tokens) and key(at + 1) in DETERMINERS
        yield (0 if linked else 0.8) + 1.5 * (end == at) + is_action, [self._replace(at, end, text)]
        # "Small and dirty": either of them may be meant, or both.
        if linked and key(end) in ("and", "but", "or", ",") and not CONJUNCTIONS & set(new):
            other = self._phrase_end(end + 1, new)
            rest = [key(index) for index in range(end + 1, other)]
            if rest and all(can_be(word, "ADJ") or word in DEGREES for word in rest):
                yield 0, [self._replace(end + 1, other, text)]
                yield 0, [self._replace(at, other, text)]
        elif linked and CONJUNCTIONS & set(new) and key(end) == "and" and can_be(key(end + 1), "ADJ"):
            yield -0.5, [self._replace(at, self._phrase_end(end + 1, new), text)]

    def _phrase_end(self, start: int, new: list[str]) -> int:
        document, end = self.document, start
        limit = document.index_at(document.sentence_at(document.tokens[start - 1].start)[1])
        while end < limit and not self._is_break(end):
            key = document.key(end)
            opens_another = key in PREPOSITIONS or key in ("that", "i", "we", "he", "she", "they")
            if end > start and opens_another and key not in ("of", "than") and not PREPOSITIONS & set(new[1:]):
                break
            end += 1
        return end

    def _attributes(
        self, pairs: list[tuple[int, int]], text: str, new: list[str]
    ) -> Iterator[tuple[float, list[Edit]]]:
        """As when "the food was awful" changes "great food"."""
        if not can_be(new[-1], "ADJ") or new[0] in DETERMINERS:
            return
        key = self.document.key
        noun = next((index for said, index in pairs if _is_content(self.words[said].key)), pairs[-1][1])
        while can_be(key(noun - 1), "NOUN") and not can_be(key(noun - 1), "ADJ") and not can_be(key(noun - 1), "VERB"):
            noun -= 1
        at = noun
        while noun - at < 5:
            at -= 1 + (key(at - 1) == "," and at < noun)
            if not can_be(key(at), "ADJ") or (key(at + 1) == "," and can_be(key(at - 1), "ADJ")):
                return
            kinds = kind_of(key(at)), kind_of(new[-1])
            yield -0.2 if kinds[0] != kinds[1] else -1.6 if kinds[0] else -0.8, [self._replace(at, at + 1, text)]
