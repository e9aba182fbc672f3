"""All texts of an input laid end to end, so that one offset names a place in any field."""

import re
from bisect import bisect_left, bisect_right
from collections import defaultdict
from functools import cached_property
from itertools import accumulate
from typing import NamedTuple

from rapidfuzz import process
from rapidfuzz.distance import OSA

from explainers.lexicon import (
    CONJUNCTIONS,
    DETERMINERS,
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
from explainers.results import Input
from explainers.tasks import Task, texts_of
from explainers.text import Span, sentences

_BETWEEN = "\n\n"
_LONGEST_LOOSE = 400  # characters; a longer target must be copied as it is
_HOMOGRAPHS = word_set("its were well hell shell ill id wed lets cant wont")  # other words without their apostrophes
_SPELLINGS = [("iz", "is"), ("is", "iz"), ("or", "our"), ("our", "or"), ("ter", "tre")]
_EFFORT = 40_000  # places looked at for one message; ordinary messages need a few hundred
CONTRACTED_NOT = r"(?<=\bcan)['’]t\b|(?<!\bca)(?<!\bwo)(?<!\bai)n['’]t\b"
_AFFIXES = {"un": r"\bun(?=\w{3})", "dis": r"\bdis(?=\w{3})", "nt": CONTRACTED_NOT, "not": CONTRACTED_NOT}


class TooInvolved(Exception):
    """The message can be read in more ways than are worth trying."""


class Part(NamedTuple):
    field: str
    item: int | None
    start: int
    end: int


class Document:
    def __init__(self, task: Task, input: Input, home: str) -> None:
        self.task, self.input = task, input
        self.parts: list[Part] = []
        texts, position = [], 0
        for field, value in input.items():
            for item, text in enumerate(texts_of(value)):
                self.parts.append(Part(field, None if isinstance(value, str) else item, position, position + len(text)))
                texts.append(text)
                position += len(text) + len(_BETWEEN)
        self.text = _BETWEEN.join(texts)
        self.home = self.span_of(home)  # where "the end" and "the first sentence" are, unless a field is named
        self.tokens = tokens(self.text)
        self.words = [token for token in self.tokens if token.is_word]
        self.vocabulary = {word.key for word in self.words}
        self._effort_left = _EFFORT + 10 * len(self.tokens)

    def spend(self, effort: int) -> None:
        """Bounds the work on repetitive text by a count, so that the answer never depends on the machine."""
        self._effort_left -= effort
        if self._effort_left < 0:
            raise TooInvolved

    def span_of(self, field: str) -> Span:
        first = next(part for part in self.parts if part.field == field)
        return self.trimmed((first.start, self.last_part(field).end))

    def last_part(self, field: str) -> Part:
        return next(part for part in reversed(self.parts) if part.field == field)

    def part_at(self, position: int) -> Part:
        return self.parts[bisect_right(self.parts, position, key=lambda part: part.start) - 1]

    def trimmed(self, span: Span) -> Span:
        text = self.text[span[0] : span[1]]
        start = span[0] + len(text) - len(text.lstrip())
        return start, start + len(text.strip())

    def index_at(self, position: int) -> int:
        """The first token that starts at or after `position`."""
        return bisect_left(self.tokens, position, key=lambda token: token.start)

    def word_from(self, position: int) -> int:
        return bisect_left(self.words, position, key=lambda word: word.start)

    def tokens_in(self, span: Span) -> list[Token]:
        return self.tokens[self.index_at(span[0]) : self.index_at(span[1])]

    def verb_after(self, index: int) -> int:
        """Skips what can stand between a subject and its verb: a name, or an aside in commas or brackets."""
        closer = {",": ",", "(": ")"}.get(self.key(index))
        if closer:
            return next((at + 1 for at in range(index + 1, index + 7) if self.key(at) == closer), index)
        return index + (self.key(index + 1) in LINKING and can_be(self.key(index), "NOUN"))

    def key(self, index: int) -> str:
        return self.tokens[index].key if 0 <= index < len(self.tokens) else ""

    @cached_property
    def sentences(self) -> list[Span]:
        return [
            (part.start + start, part.start + end)
            for part in self.parts
            for start, end in sentences(self.text[part.start : part.end])
        ]

    def sentence_at(self, position: int) -> Span:
        return _span_at(self.sentences, position)

    def clause_at(self, position: int) -> Span:
        return _span_at(self.clauses, position)

    @cached_property
    def clauses(self) -> list[Span]:
        """Runs of words between punctuation marks, or conjunctions that bring a new subject."""
        found: list[Span] = []
        for sentence in self.sentences:
            run: list[Token] = []
            inside = self.tokens_in(sentence)
            for token, following in zip(inside, [*inside[1:], None], strict=False):
                joins = token.key in CONJUNCTIONS and (
                    not run
                    or token.key not in ("and", "or", "so")
                    or (following is not None and following.key in DETERMINERS | PRONOUNS)
                )
                if joins or token.key in ",;:.!?()—–-":
                    found += [(run[0].start, run[-1].end)] if run else []
                    run = []
                else:
                    run.append(token)
            found += [(run[0].start, run[-1].end)] if run else []
        return found

    @cached_property
    def by_stem(self) -> dict[str, list[int]]:
        index = defaultdict(list)
        for at, token in enumerate(self.tokens):
            index[stem(token.key)].append(at)
        return dict(index)

    @cached_property
    def _by_kind(self) -> dict[str | None, list[Token]]:
        index = defaultdict(list)
        for word in self.words:
            index[kind_of(word.key)].append(word)
        return index

    def of_kind(self, kind: str | None, region: Span) -> list[Token]:
        return [word for word in self._by_kind[kind] if region[0] <= word.start < region[1]]

    def find(self, typed: str) -> list[Span]:
        """Where the input has these words, whatever their case, apostrophes and the punctuation between them."""
        if len(typed) > _LONGEST_LOOSE:
            return self._find_characters(typed)
        wanted = tokens(typed)
        keys = [token.key for token in wanted if token.is_word]
        if len(keys) < len(wanted) and (exact := self._find_characters(typed)):
            return exact
        found = self._find_keys(keys) if keys and self.vocabulary.issuperset(keys) else []
        if len(keys) == 1 and keys[0] in _HOMOGRAPHS:
            found = [span for span in found if span[1] - span[0] == len(typed)] or found
        return found or self._find_characters(typed)

    def find_near(self, typed: str) -> list[Span]:
        """The same, allowing for typos and other forms of the words."""
        keys = [token.key for token in tokens(typed) if token.is_word] if len(typed) <= _LONGEST_LOOSE else []
        strangers = [key for key in keys if key not in self.vocabulary]
        if not 0 < len(strangers) <= 2:
            return []
        options = [[key] if key in self.vocabulary else self.nearest(key) for key in keys]
        if not all(options):
            return []
        tried = {tuple(words[min(choice, len(words) - 1)] for words in options) for choice in range(3)}
        return sorted({span for keys in tried for span in self._find_keys(list(keys))})

    def nearest(self, key: str) -> list[str]:
        """The input's words that `key` is a slip for, or another form of."""
        if forms := self.by_stem.get(stem(key)):
            return [] if stem(key) == "the" else sorted({self.tokens[at].key for at in forms})
        if spellings := sorted({key.replace(*pair) for pair in _SPELLINGS} & self.vocabulary - {key}):
            return spellings
        if key.endswith("s") and key[:-1] in self.vocabulary and not is_known(key):
            return [key[:-1]]
        if hyphenated := [word for word in self._hyphenated if word.replace("-", "") == key]:
            return hyphenated[:1]
        if len(key) < 3 or is_known(key) or not key.replace("-", "").isalpha():
            return []
        near = process.extract(key, self.vocabulary, scorer=OSA.distance, score_cutoff=1 + (len(key) > 5), limit=None)
        return sorted(word for word, distance, _ in near if distance == near[0][1] and len(word) > 2)

    @cached_property
    def _hyphenated(self) -> list[str]:
        return sorted(word for word in self.vocabulary if "-" in word)

    def similar(self, typed: str) -> list[Span]:
        """Places worth offering when `typed` is not there."""
        key = fold(typed[:50])
        near = process.extract(key, self.vocabulary, scorer=OSA.normalized_similarity, score_cutoff=0.7, limit=2)
        return [span for word, _, _ in sorted(near) for span in self._find_keys([word])[:2]]

    @cached_property
    def _word_line(self) -> tuple[str, dict[int, int]]:
        offsets = accumulate((len(word.key) + 1 for word in self.words), initial=0)
        return " " + "".join(f"{word.key} " for word in self.words), {at: index for index, at in enumerate(offsets)}

    def _find_keys(self, keys: list[str]) -> list[Span]:
        line, index_of = self._word_line
        wanted, found, at = f" {' '.join(keys)} ", [], 0
        while (at := line.find(wanted, at)) >= 0:
            start, end = self.words[index_of[at]].start, self.words[index_of[at] + len(keys) - 1].end
            self.spend(1)
            if len(keys) == 1 or end <= self.part_at(start).end:
                found.append((start, end))
            at += len(wanted) - 1
        return found

    @cached_property
    def _plain_text(self) -> str:
        return _plain(self.text)

    def _find_characters(self, typed: str) -> list[Span]:
        """For marks, and for parts of words such as "well" in "well-made"."""
        if affix := _AFFIXES.get(fold(typed).strip("-")):
            return [match.span() for match in re.finditer(affix, self.text, re.IGNORECASE)]
        text, wanted, found, at = self._plain_text, _plain(typed), [], 0
        while wanted and (at := text.find(wanted, at)) >= 0:
            end = at + len(wanted)
            self.spend(1)
            cuts_word = any(cut > 0 and text[cut - 1 : cut + 1].isalnum() and cut < len(text) for cut in (at, end))
            if not cuts_word and text[end : end + 2] != "'t" and end <= self.part_at(at).end:
                found.append((at, end))
            at = end
        return found


def _span_at(spans: list[Span], position: int) -> Span:
    return spans[max(0, bisect_right(spans, position, key=lambda span: span[0]) - 1)] if spans else (0, 0)


_ALIKE = str.maketrans("’‘“”İ", "''\"\"i")


def _plain(text: str) -> str:
    """Lower case with straight quotes and no hyphens inside words, and of the same length."""
    return re.sub(r"(?<=\w)-(?=\w)", " ", text.translate(_ALIKE).lower())
