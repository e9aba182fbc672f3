"""Moves that copy words from elsewhere in the input: the evidence, the premise, or the foil's own text."""

from collections.abc import Iterator
from difflib import SequenceMatcher

import numpy as np

from explainers.editing.moves import Draft, Move
from explainers.editing.vocabulary import Vocabulary
from explainers.english import AUXILIARIES, FUNCTION_WORDS, PREPOSITIONS, content_stems, looks_like_verb
from explainers.text import Splice, occurrences, sentences
from explainers.typography import fitted, starts_sentence

MAX_COPIED_WORDS = 6


def nearest_sentences(source: str, text: str, count: int) -> list[str]:
    wanted = content_stems(text)
    found = [source[start:end] for start, end in sentences(source)]
    return sorted(found, key=lambda sentence: -len(wanted & content_stems(sentence)))[:count]


def _runs(draft: Draft, first: int, longest: int) -> Iterator[int]:
    """Where a phrase that starts at `first` may end."""
    for last in range(first, min(first + longest, len(draft.words))):
        if draft.content[last]:
            yield last
        if draft.gap_after(last) not in ("", ",", "$", "%"):
            return


def _quoted(source: Draft, first: int, last: int) -> str:
    start, end = source.span(first, last)
    quoted = source.text[start:end]
    if starts_sentence(source.text, start) and source.lower[first] in FUNCTION_WORDS - {"i"}:
        return quoted[0].lower() + quoted[1:]
    return quoted


def _verb(words: list[str]) -> int:
    """A phrase with a verb is replaced by another with one: a language model misses that a sentence has none."""
    return 2 if AUXILIARIES & {*words} else int(any(map(looks_like_verb, words)))


def _traits(draft: Draft, phrases: list[tuple[int, int]], vocabulary: Vocabulary) -> dict[str, np.ndarray]:
    def neighbour(index: int, gap: int) -> str:
        return "." if draft.gap_after(gap) not in ("", "$") else draft.stems[index]

    def shape(first: int, last: int) -> int:
        word = draft.words[last]
        if word[0].isdigit():
            return 3 if len(word) == 4 and word.isdigit() else 2
        return int(word[0].isupper() and not starts_sentence(draft.text, draft.spans[last][0]))

    vectors = [vocabulary.vector(word) for word in draft.words] if len(draft.words) < len(phrases) else None
    return {
        "before": np.array([neighbour(first - 1, first - 1) for first, _ in phrases]),
        "after": np.array([neighbour(last + 1, last) for _, last in phrases]),
        "shape": np.array([shape(*phrase) for phrase in phrases]),
        "opens": np.array([draft.content[first] for first, _ in phrases]),
        "ending": np.array([draft.lower[first][-3:] == "ing" for first, _ in phrases]),
        "length": np.array([last - first + 1 for first, last in phrases]),
        "closes": np.array([bool(draft.gap_after(last)) or not draft.content[last + 1] for _, last in phrases]),
        "verb": np.array([_verb(draft.lower[first : last + 1]) for first, last in phrases]),
        "led": np.array([draft.lower[first] in PREPOSITIONS for first, _ in phrases]),
        "head": np.array([vectors[last] if vectors else vocabulary.vector(draft.words[last]) for _, last in phrases]),
    }


def phrase_swaps(
    draft: Draft, blame: np.ndarray, sites: list[int], source_text: str, vocabulary: Vocabulary, count: int
) -> Iterator[Move]:
    """Put a phrase of the source in place of a blamed one with like neighbours and a like last word."""
    source = Draft(source_text)
    firsts = sorted({first for site in sites for first in range(max(site - 2, 0), site + 1)})
    olds = [
        (first, last)
        for first in firsts
        for last in _runs(draft, first, MAX_COPIED_WORDS + 2)
        if any(first <= site <= last for site in sites) and (blame[first] > 0 or not draft.content[first])
    ]
    news = [(first, last) for first in range(len(source.words)) for last in _runs(source, first, MAX_COPIED_WORDS)]
    if not olds or not news:
        return
    old, new = _traits(draft, olds, vocabulary), _traits(source, news, vocabulary)
    same = {
        name: old[name][:, None] == new[name] for name in ("before", "after", "shape", "opens", "ending", "led", "verb")
    }
    cleared = np.array([blame[first : last + 1].sum() for first, last in olds]) / max(blame[sites].sum(), 1e-9)
    merit = (
        1.5 * cleared[:, None] ** 0.5
        + 0.5 * same["before"]
        + 0.4 * same["after"]
        + same["shape"] * np.where(new["shape"] > 0, 1.0, 0.6)
        + 0.4 * same["opens"]
        + 0.3 * same["ending"]
        + 0.2 * same["led"]
        + np.where(old["verb"] == 2, 1.5, 0.5)[:, None] * (same["verb"] - 1.0)
        + 0.4 * (new["closes"] | ~old["closes"][:, None])
        + 1.2 * (old["head"] @ new["head"].T).clip(0, 0.6)
        - 0.17 * np.maximum(old["length"][:, None], new["length"])
    )
    made: dict[str, int] = {}
    for flat in np.argsort(-merit, axis=None)[: 40 * count]:
        (first, last), (begin, end) = olds[flat // len(news)], news[flat % len(news)]
        nearby = {*draft.stems[max(first - 8, 0) : first], *draft.stems[last + 1 : last + 9]}
        copied = {source.stems[i] for i in range(begin, end + 1) if source.content[i]}
        quoted = _quoted(source, begin, end)
        if copied & nearby or copied <= set(draft.stems[first : last + 1]) or made.get(quoted, 0) > 1:
            continue
        made[quoted] = made.get(quoted, 0) + 1
        splice = fitted(draft.text, *draft.span(first, last), quoted)
        yield Move.of(draft, [splice], float(merit.flat[flat]) / 3.5, 0.2, vetted=False)
        if sum(made.values()) == count:
            return


def differences(draft: Draft, target: Draft) -> Iterator[tuple[int, int, int, int]]:
    for tag, first, stop, begin, end in SequenceMatcher(None, draft.lower, target.lower, autojunk=False).get_opcodes():
        if tag != "equal":
            yield first, stop, begin, end


def steps_towards(draft: Draft, blame: np.ndarray, sentence: str) -> Iterator[Move]:
    """Each stretch where the text departs from a sentence of the source; an insertion adds a missing condition."""
    target = Draft(sentence)
    for first, stop, begin, end in differences(draft, target):
        if max(stop - first, end - begin) > 2 * MAX_COPIED_WORDS:
            continue
        if _verb(draft.lower[first:stop]) and not _verb(target.lower[begin:end]):
            continue
        at = draft.spans[first][0] if first < len(draft.spans) else draft.spans[-1][1]
        span = draft.span(first, stop - 1) if stop > first else (at, at)
        splice = fitted(draft.text, *span, _quoted(target, begin, end - 1) if end > begin else "")
        promise = 0.55 + 0.4 * float(blame[first:stop].max(initial=0)) - 0.04 * max(stop - first, end - begin)
        yield Move.of(draft, [splice], promise, vetted=False)


def quotation(draft: Draft, sentence: str) -> Iterator[Move]:
    """The last resort for a one-sentence text: say what the source says."""
    if len(draft.sentences) == 1:
        yield Move.of(draft, [Splice(*draft.sentences[0], sentence.rstrip(" ,;:.") + ".")], 2)


def choice_swaps(draft: Draft, blame: np.ndarray, fact: str, foil: str) -> Iterator[Move]:
    """Write the foil's words where the text has the fact's: at one place, or at all."""
    old, new = Draft(fact), Draft(foil)
    if not old.words or not new.words:
        return
    pairs = {(_quoted(old, 0, len(old.words) - 1), _quoted(new, 0, len(new.words) - 1))}
    for first, stop, begin, end in differences(old, new):
        olds, news = np.flatnonzero(old.content[first:stop]) + first, np.flatnonzero(new.content[begin:end]) + begin
        if len(olds) and len(news):
            pairs.add((_quoted(old, olds[0], olds[-1]), _quoted(new, news[0], news[-1])))
            pairs.add((old.words[olds[-1]], new.words[news[-1]]))
    for before, written in sorted(pairs):
        found = occurrences(draft.text, before)
        if found and draft.text[found[-1][0]].islower():
            written = written[0].lower() + written[1:]
        splices: list[Splice] = [fitted(draft.text, *span, written) for span in found]
        weights = [float(blame[np.searchsorted(draft.starts, start) :][:3].max(initial=0)) for start, _ in found]
        for weight, splice in sorted(zip(weights, splices, strict=True), reverse=True)[:3]:
            yield Move.of(draft, [splice], 1 + 0.5 * weight, vetted=False)
        if 1 < len(splices) <= 12:
            yield Move.of(draft, splices, 1.2, vetted=False)
