"""Moves that grammar alone suggests: negation, numbers and ratings, and dropping words."""

import re
from collections.abc import Iterator

import numpy as np

from explainers.editing.moves import Draft, Move
from explainers.english import AUXILIARIES, CONJUNCTIONS, PREPOSITIONS, is_negation, looks_like_verb
from explainers.lexicon import is_known
from explainers.text import Splice
from explainers.typography import fitted

_CONTRACTED = re.compile(r"\b([a-z]+?) ?n['’]t\b|\b(can)not\b", re.IGNORECASE)
_UNCONTRACTED = {"ca": "can", "wo": "will", "sha": "shall", "ai": "is"}
_DENIABLE = AUXILIARIES - {"be", "been"} | {"it's", "that's", "he's", "she's", "they're", "i'm"}
RATING = re.compile(r"(?<![\d./])(\d{1,2}(?:\.\d)?)(?= ?(?:/|out of|of) ?(4|5|10)\b(?!/)| (stars?)\b)", re.IGNORECASE)
_DETAILS = ("by accident", "last spring", "in Canada")
_NUMBER_WORDS = ["two", "three", "four", "five", "six", "seven", "eight", "nine", "ten"]


def _scope(draft: Draft, blame: np.ndarray, position: int) -> float:
    """The blame of the few words that a negation at this position governs."""
    first = int(np.searchsorted(draft.starts, position))
    last = next((i for i in range(first, first + 3) if draft.gap_after(i)), first + 3)
    return float(blame[first : last + 1].max(initial=0))


def negations(draft: Draft, blame: np.ndarray) -> Iterator[Move]:
    text = draft.text
    for match in _CONTRACTED.finditer(text):
        verb = (match[1] or match[2]).lower()
        promise = 0.5 + 0.6 * _scope(draft, blame, match.start())
        move = Move.of(draft, [fitted(text, *match.span(), _UNCONTRACTED.get(verb, verb))], promise)
        move.size = 1  # to a reader
        yield move
    for index, (start, end) in enumerate(draft.spans):
        word, following = draft.lower[index], draft.lower[index + 1 : index + 3]
        if draft.gap_after(index):
            continue
        if word in ("not", "never") and following[0] not in ("only", "just"):
            after_verb = index > 0 and (draft.lower[index - 1] in AUXILIARIES or "'" in draft.lower[index - 1])
            promise = 0.5 + 0.6 * _scope(draft, blame, start)
            yield Move.of(draft, [fitted(text, start, end, "")], promise, vetted=after_verb)
        elif word in _DENIABLE and not any(map(is_negation, following)) and not draft.negated(index):
            surely_auxiliary = word not in ("do", "does", "did", "has", "have", "had")
            added = Splice(end, end, "not" if word == "can" else " not")
            yield Move.of(draft, [added], 0.6 * _scope(draft, blame, end), 0.3, vetted=surely_auxiliary)


def rating_scale(match: re.Match[str]) -> int:
    return int(match[2] or (5 if float(match[1]) <= 5 else 10))


def numbers(draft: Draft, blame: np.ndarray) -> Iterator[Move]:
    for match in RATING.finditer(draft.text):
        top = rating_scale(match)
        if (mirrored := min(top + 1 - round(float(match[1])), top)) > 0:
            yield Move.of(draft, [Splice(*match.span(), str(mirrored))], 0.7)
    for index, word in enumerate(draft.lower):
        if word in _NUMBER_WORDS:
            other = _NUMBER_WORDS[(_NUMBER_WORDS.index(word) + 2) % len(_NUMBER_WORDS)]
        elif re.fullmatch(r"[1-9]\d{0,8}", word) and word != "1":
            other = str(int(word) - 7 if 1000 < int(word) < 2100 else int(word) * 2)
        else:
            continue
        yield Move.of(draft, [fitted(draft.text, *draft.spans[index], other)], float(blame[index]))


def beside_the_point(draft: Draft) -> Iterator[Move]:
    """Ways to say what another text can neither bear out nor deny: add a detail, or speak of someone else."""
    if len(draft.sentences) != 1 or not draft.words:
        return
    start, end = draft.spans[0][0], draft.spans[-1][1]
    for rank, detail in enumerate(_DETAILS):
        yield Move.of(draft, [Splice(end, end, f" {detail}")], 1 - 0.1 * rank, 0.2, vetted=False)
    if draft.lower[0] == "the":
        yield Move.of(draft, [Splice(start, start + 1, "A rival of t")], 1.2)
    elif draft.content[0] and draft.words[0].istitle() and not is_known(draft.lower[0]):
        yield Move.of(draft, [Splice(start, start, "A rival of ")], 1.2)


def deletions(draft: Draft, blame: np.ndarray, sites: list[int]) -> Iterator[Move]:
    """Drop a word, or a phrase around it that starts at a preposition, conjunction or comma."""
    seams = PREPOSITIONS | CONJUNCTIONS
    found = set()
    for site in sites:
        modifies = not draft.gap_after(site) and draft.content[site + 1] and not looks_like_verb(draft.lower[site + 1])
        if draft.lower[site].endswith("ly") or (modifies and draft.lower[site] not in AUXILIARIES):
            found.add((site, site))
        firsts, lasts = [], []
        for first in range(site, max(site - 8, -1), -1):
            if first and (draft.lower[first] in seams or draft.gap_after(first - 1) == ","):
                firsts.append(first)
            if draft.gap_after(first - 1):
                break
        for last in range(site, site + 10):
            if draft.gap_after(last) or draft.lower[last + 1] in seams:
                lasts.append(last)
            if draft.gap_after(last):
                break
        found.update((first, last) for first in firsts[:2] for last in {*lasts[:1], *lasts[-1:]})
    for first, last in sorted(found):
        if draft.lower[first] in PREPOSITIONS and AUXILIARIES & {*draft.lower[first : last + 1]}:
            continue
        start, end = draft.span(first, last)
        if draft.gap_after(first - 1) == "," and draft.gap_after(last):
            start = draft.spans[first - 1][1]
        elif draft.gap_after(first - 1) and draft.gap_after(last):
            continue
        promise = float(blame[first : last + 1].sum()) ** 0.5 * 0.7 - 0.05 * (last - first)
        yield Move.of(draft, [fitted(draft.text, start, end, "")], promise, 0.3, vetted=False)
