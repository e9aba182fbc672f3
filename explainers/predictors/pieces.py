"""Cutting an input that is too long for one pass, so that all of it still counts."""

from bisect import bisect_left, bisect_right
from collections.abc import Callable
from functools import lru_cache
from itertools import pairwise
from math import ceil

import numpy as np

from explainers.errors import TooLarge
from explainers.models.embeddings import embed
from explainers.predictors.heads import Part, Piece
from explainers.text import Span, sentences

RELEVANT_SENTENCES = 3
Tokenize = Callable[[str], list[Span]]


def windows(piece: Piece, tokenize: Tokenize, room: int) -> list[Piece]:
    """Cut the longest field to fit `room` tokens beside the others, and the next longest too if need be."""
    tokens = {field: [tokenize(part.text) for part in parts] for field, parts in piece.items()}
    sizes = {field: sum(map(len, spans)) for field, spans in tokens.items()}
    if sum(sizes.values()) <= room:
        return [piece]
    longest = max(sizes, key=sizes.__getitem__)
    others = sum(sizes.values()) - sizes[longest]
    if room < 8 or others > 4 * room:
        raise TooLarge(f"Besides “{longest}”, the fields and labels are too long for this model to read with it.")
    width = room // 2 if others > room * 3 // 4 else room - others
    cut = [
        window
        for part, spans in zip(piece[longest], tokens[longest], strict=True)
        for window in _cut(part, spans, width)
    ]
    if width + others <= room:
        return [{**piece, longest: [window]} for window in cut]
    rest = windows({field: parts for field, parts in piece.items() if field != longest}, tokenize, room - width)
    return [{field: other.get(field, [window]) for field in piece} for window in cut for other in rest]


def _cut(part: Part, tokens: list[Span], width: int) -> list[Part]:
    """Windows of about equal size that end at a sentence where they can, else at a word."""
    starts = [start for start, _ in tokens]
    at_sentences = sorted({bisect_right(starts, start - 1.5) for start, _ in sentences(part.text)})
    edges = [0]
    while (left := len(tokens) - edges[-1]) > width:
        even, last = edges[-1] + left / ceil(left / width), edges[-1] + width
        near = at_sentences[bisect_left(at_sentences, edges[-1] + width // 3) : bisect_right(at_sentences, last)]
        spaces = (at for at in range(last, last - width // 2, -1) if " " in part.text[starts[at] - 1 : starts[at] + 1])
        edges.append(min(near, key=lambda at: abs(at - even)) if near else next(spaces, last))
    bounds = [0, *(starts[edge] for edge in edges[1:]), len(part.text)]
    return [part._replace(text=part.text[start:end], start=part.start + start) for start, end in pairwise(bounds)]


def relevant_sentences(documents: list[Part], query: str, device: str) -> list[Part]:
    """The sentences nearest to `query`, in document order."""
    found, vectors = _embedded_sentences(tuple(documents), device)
    nearness = vectors @ embed([query], device)[0]
    best = np.argsort(-nearness, kind="stable")[:RELEVANT_SENTENCES]
    return [found[index] for index in sorted(best) if index == best[0] or nearness[index] >= nearness.max() / 2]


@lru_cache(16)
def _embedded_sentences(documents: tuple[Part, ...], device: str) -> tuple[list[Part], np.ndarray]:
    found = [
        document._replace(text=document.text[start:end], start=start)
        for document in documents
        for start, end in sentences(document.text) or [(0, len(document.text))]
    ]
    return found, np.vstack([_embedded(sentence.text, device) for sentence in found])


@lru_cache(8192)
def _embedded(sentence: str, device: str) -> np.ndarray:
    # One at a time, so that a search that changes one sentence embeds only that one, with the same result each time.
    return embed([sentence], device)
