"""Finds what a run of the message's words points at in the input: its own words, or a description of a place."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

from explainers.lexicon import BE, COUNTS, FUNCTION_WORDS, ORDINALS, fold, number_in, stem
from explainers.text import Span
from explainers.whatif import cues
from explainers.whatif.document import Document
from explainers.whatif.message import Message
from explainers.whatif.phrases import ANY, LONG_TEXT, phrase
from explainers.whatif.units import NAMED_THINGS, Kind, named_things, units, within


@dataclass(frozen=True)
class Target:
    spans: tuple[Span, ...]  # none: not in the input. Several: any of them, or all if `every`
    typed: str
    cost: float = 0
    kind: Kind = "words"
    every: bool = False
    mentioned: bool = False  # quoted, or called "the word X": certainly about the text, not about the world

    def inside(self, region: Span) -> "Target":
        return replace(self, spans=tuple(within(self.spans, region)))

    def nth(self, number: int) -> "Target":
        """Counts from 1, or back from -1; 0 is the middle."""
        if number == 0:
            return replace(self, spans=self.spans[(len(self.spans) - 1) // 2 : len(self.spans) // 2 + 1], every=False)
        return replace(self, spans=self.spans[number - (number > 0) :][:1] if abs(number) <= len(self.spans) else ())


_REST = f"(?P<rest>{ANY}+)"
_COUNT = f"({'|'.join(COUNTS)}|#)"
NTH = (
    "((second|next) to? last|second-to-last|second-last|penultimate|last|final|closing|opening|middle"
    f"|{'|'.join(ORDINALS)}|#)"
)
_UNIT = "(?P<unit>word~|sentence~|line~|paragraph~|clause~|half|part|bit|choice~|option~|answer~|document~)"
_CASE = "((occurrence~|instance~|mention~|use~|appearance~|case~) of)?"
_NUMBERED = [
    phrase(f"(the|that|its|my)? (whole|entire|very)? (?P<nth>{NTH}) (?P<count>{_COUNT})? {_UNIT}"),
    phrase(f"the? {_UNIT} (number|\\#)? (?P<nth>{_COUNT}|a|b|c|d|e)"),
]
_TWO_NUMBERED = [
    phrase(f"the? (?P<nth>{NTH}) and the? (?P<other>{NTH}) {_UNIT}"),
    phrase(f"{_UNIT} (?P<nth>{_COUNT}|a|b|c|d) and (?P<other>{_COUNT}|b|c|d|e)"),
]
_PRONOUN = phrase("(it|its|that|this|them|(that|this) (word|phrase))")
_NAMED = phrase(f"(the|that|this|a|an|those|my)? {cues.UNIT} (:|,|that says)? {_REST}")
_ALL_SENTENCES = phrase("(the two?|both) sentences")
_NAMED_AFTER = phrase(f"(the|that|this) {_REST} (part|bit|word|phrase|thing)")
_POINTED = phrase(f"(the|that|this|those|my|a|an) {_REST}")
_ITEMS = [phrase(f"the? (option|choice|answer) {_REST}"), phrase(f"the {_REST} (option|choice|answer)")]
_NTH_OF = phrase(f"(only|just)? the? (?P<nth>{NTH}) {_CASE} {_REST}")
_EVERY = [
    phrase(f"(every single?|each|all {_COUNT}?|both|any|the (two|three)) of? the? {_CASE} {_REST}"),
    phrase(f"{_REST} (\\(|,)? {cues.EVERYWHERE} \\)?"),
]
_ABOUT = [
    phrase(
        "(the|that|any) (whole|entire)? (?P<unit>sentence|line|paragraph|part|bit|clause|stuff|comment|remark|complaint"
        "|mention|reference|section|document|option|choice) (about|on|with|of|to|containing|mentioning|regarding"
        f"|(that|which)? (mentions|contains|has|says|talks about|(starts|begins|ends|starting|beginning|ending) with)"
        f"|where (it|i|they|he|she) (say~|mention~|talk~ about)?) {_REST}"
    ),
    phrase(f"(the|that) (whole|entire)? {_REST} (?P<unit>sentence|line|clause|part|bit|comment|remark|complaint)"),
]
_ALL = "(everything|anything|all|all (the|of the)? (text|words)|the (rest|part|bit|text|words|stuff)|what~|whatever)"
_RANGE = [
    phrase(
        f"{_ALL} (that|which)? (comes|is)? (?P<side>after|before|following|past|up to|until"
        f"|up until) (?P<including>and including)? {_REST}"
    ),
    phrase(f"{_ALL}? (?P<side>from|starting (from|at|with)) {_REST} (on|onward|onwards|to the end)"),
    phrase(f"{_ALL} (?P<side>from|starting (from|at|with)) {_REST}"),
    phrase(f"{_REST} (?P<side>and) (everything|all|what~) (after|that follows|following) (it|that)?"),
]
_BETWEEN = phrase(f"{_ALL}? (?P<side>from|between) {_REST} (to|and|through|until|up to) (?P<other>{ANY}+)")
_PLACED = phrase(f"{_REST} (that is|thats)? (?P<side>in|from|of|{cues.BEFORE}|{cues.AFTER}|next to) (?P<other>{ANY}+)")
_OWNED = phrase(f"(?P<other>{ANY}+) (?P<side>s) {_REST}")
_AT_EDGE = phrase(f"{_REST} ((?P<start>{cues.AT_START})|{cues.AT_END})")
_THING = phrase(f"(the|that|those|its|my|any)? (?P<name>{'|'.join(NAMED_THINGS)})")
_IT = phrase(cues.IT)
_LONGEST_DESCRIPTION = 16


def position_named(said: str) -> int:
    """1 for "first" and "a", -1 for "last"."""
    names = said.split()
    if len(names) > 1 or names[0] in ("penultimate", "second-to-last", "second-last"):
        return -2
    if names[0] in ("last", "final", "closing"):
        return -1
    if names[0] == "middle":
        return 0
    number = number_in(names[0])
    return (number or 10_000) if number is not None else "abcde".find(names[0]) + 1 or 1


class Targets:
    def __init__(self, message: Message, document: Document) -> None:
        self._message, self._document = message, document
        self._found: dict[tuple[int, int, Span], Target | None] = {}

    def at(self, start: int, end: int, home: Span | None = None) -> Target | None:
        """The likeliest thing that these tokens point at. Sentences and words are counted within `home`."""
        key = start, end, home or self._document.home
        if key not in self._found:
            self._found[key] = min(self._readings(*key), key=lambda target: target.cost, default=None)
        return self._found[key]

    def missing(self, start: int, end: int) -> Target:
        message = self._message
        if (named := message.match(_NAMED, start, end)) and end - start > 1:
            return replace(self.missing(*message.group(named, "rest")), mentioned=True)
        quoted = message.is_quote(start, end)
        cost = 1.6 + sum(
            0.2 if at == start and cue == "the" else 1.1 for at, cue in enumerate(message.cues[start:end], start)
        )
        return Target((), message.text(start, end), 1.5 if quoted else cost, mentioned=quoted)

    def _readings(self, start: int, end: int, home: Span) -> Iterator[Target]:
        yield from self._literal(start, end)
        typed = self._message.text(start, end)
        self._document.spend(5 + len(typed) // 200)
        if end - start <= _LONGEST_DESCRIPTION and LONG_TEXT not in self._message.cues[start:end]:
            for read in (
                self._antecedent,
                self._field,
                self._counted,
                self._wrapped,
                self._around,
                self._ranges,
                self._placed,
            ):
                for target in read(start, end, home):
                    yield target if target.kind == "words" and target.spans else replace(target, typed=typed)

    def _literal(self, start: int, end: int) -> Iterator[Target]:
        message, document = self._message, self._document
        typed, quoted = message.text(start, end), message.is_quote(start, end)
        edges = message.tokens[start], message.tokens[end - 1]
        if spans := document.find(typed):
            # Marks at the edge that the input lacks belong to the message.
            loose = not (edges[0].is_word and edges[1].is_word) and len(typed) > spans[0][1] - spans[0][0]
            if typed[:1].isupper() and start > 0 and not message.shouted:
                spans = [span for span in spans if document.text[span[0] : span[1]] == typed] or spans
            plain = not quoted and all(cue in FUNCTION_WORDS or not cue.isalnum() for cue in message.cues[start:end])
            article = not quoted and typed.lower() in ("the", "a")
            yield Target(
                tuple(spans),
                typed,
                0.6 * plain + 2 * (loose or article) + 0.3 * (message.cues[end - 1] in BE),
                mentioned=quoted,
            )
        elif edges[0].is_word and edges[1].is_word and (spans := document.find_near(typed)):
            yield Target(tuple(spans), typed, 1, mentioned=quoted)

    def _antecedent(self, start: int, end: int, home: Span) -> Iterator[Target]:
        """As in "never is the problem; what if I drop it"."""
        said = self._message.cues
        supposed = max((at for at in range(start) if said[at] in ("if", ":")), default=0)
        if self._message.match(_PRONOUN, start, end):
            named = (self.at(at, at + 1, home) for at in range(supposed) if said[at] not in cues.CHAT)
            found = [target for target in named if target and target.kind == "words" and target.cost < 1]
            if quoted := [target for target in found if target.mentioned] or found[: len(found) == 1]:
                yield replace(quoted[-1], cost=-0.5, mentioned=True)

    def _field(self, start: int, end: int, home: Span) -> Iterator[Target]:
        names = [cue for cue in self._message.cues[start:end] if cue not in ("the", "my", "whole", "entire", "field")]
        for field in self._document.input:
            is_alias = names in (["options"], ["answers"]) and field == self._document.task.field_of_kind("choices")
            if is_alias or list(map(stem, names)) == list(map(stem, re.split(r"[\W_]+", fold(field)))):
                yield Target((self._document.span_of(field),), field, -0.1, "field")
        if self._message.match(_IT, start, end):
            yield Target((home,), "", 0.3 if end - start > 1 else 0.7, "field")

    def _counted(self, start: int, end: int, home: Span) -> Iterator[Target]:
        message, document = self._message, self._document
        for pattern in (*_NUMBERED, *_TWO_NUMBERED):
            if match := message.match(pattern, start, end):
                kind, spans = units(document, stem(match["unit"].strip()), home)
                said = match.groupdict()
                all_of_them, position = (
                    Target(tuple(spans), "", -0.1, kind, mentioned=True),
                    position_named(said["nth"]),
                )
                picked = all_of_them.nth(position).spans
                if said.get("other"):
                    picked += all_of_them.nth(position_named(said["other"])).spans
                elif said.get("count") and (count := position_named(said["count"])) <= len(spans):
                    run = spans[:count] if position > 0 else spans[-count:]
                    picked = tuple(run) if kind == "item" else ((run[0][0], run[-1][1]),)
                yield replace(all_of_them, spans=picked, every=position != 0)
        if message.match(_ALL_SENTENCES, start, end):
            yield Target(tuple(within(document.sentences, home)), "", 0, "sentence", every=True)
        if match := message.match(_THING, start, end):
            spans, every = named_things(document, match["name"])
            spans = within(spans, home) or spans
            yield Target(tuple(spans), "", 0.4 if spans else 2.5, "thing", every, mentioned=True)

    def _rest(self, pattern: re.Pattern[str], start: int, end: int, home: Span) -> tuple[re.Match[str], Target] | None:
        match = self._message.match(pattern, start, end)
        inner = self.at(*self._message.group(match, "rest"), home) if match else None
        return (match, inner) if match and inner else None

    def _wrapped(self, start: int, end: int, home: Span) -> Iterator[Target]:
        """As in "The word X", "the second X", "every X"."""
        for pattern in (_NAMED, _NAMED_AFTER):
            if (found := self._rest(pattern, start, end, home)) and found[1].kind == "words":
                yield replace(found[1], cost=min(found[1].cost, 0.5) + 0.1, mentioned=True)
        if found := self._rest(_POINTED, start, end, home):
            yield replace(found[1], cost=found[1].cost + 0.3)
        for found in filter(None, [self._rest(pattern, start, end, home) for pattern in _ITEMS]):
            items = units(self._document, "choice", home)[1]
            if spans := tuple(item for item in items if within(found[1].spans, item)):
                yield replace(found[1], spans=spans, kind="item", cost=found[1].cost)
        if (found := self._rest(_NTH_OF, start, end, home)) and found[1].kind in ("words", "thing"):
            picked = found[1].nth(position_named(found[0]["nth"]))
            yield replace(picked, cost=picked.cost + (0.2 if picked.spans else 2), mentioned=True)
        for pattern in _EVERY:
            if (found := self._rest(pattern, start, end, home)) and found[1].kind in ("words", "thing"):
                yield replace(found[1], cost=min(found[1].cost, 0.6) + 0.1, every=True, mentioned=True)
        if end - start > 1 and self._message.cues[end - 1] == "s" and (inner := self.at(start, end - 1, home)):
            yield replace(inner, cost=inner.cost + 0.5)  # both "great"s

    def _around(self, start: int, end: int, home: Span) -> Iterator[Target]:
        """As in "The sentence about the waiter", "the part about leaving early"."""
        for pattern in _ABOUT:
            if match := self._message.match(pattern, start, end):
                first, last = self._message.group(match, "rest")
                inner = self.at(first, last, home)
                kind, spans = units(self._document, match["unit"].strip(), (0, len(self._document.text)))
                said = self._message.text(first, last).split()
                wanted = {stem(fold(word)) for word in said if fold(word) not in FUNCTION_WORDS}
                self._document.spend(len(spans))
                shared = [
                    len(within(inner.spans, span)[:1])
                    if inner and inner.spans
                    else len(wanted & {stem(token.key) for token in self._document.tokens_in(span)})
                    for span in spans
                ]
                best = max(shared, default=0)
                found = tuple(span for span, count in zip(spans, shared, strict=True) if count == best > 0)
                yield Target(
                    found, "", (0.3 if inner else 1 + 0.8 * (len(wanted) - best)) if found else 3, kind, mentioned=True
                )

    def _ranges(self, start: int, end: int, home: Span) -> Iterator[Target]:
        document = self._document
        for pattern in _RANGE:
            if found := self._rest(pattern, start, end, home):
                side, inner = found[0]["side"].split()[0], found[1]
                spans, including = [], found[0].groupdict().get("including")
                for first, last in inner.spans[:5]:
                    part = document.part_at(first)
                    cut = first if side in ("from", "starting", "and") else last
                    forwards = side not in ("before", "up", "until")
                    spans.append(
                        document.trimmed((cut, part.end) if forwards else (part.start, last if including else first))
                    )
                yield Target(tuple(span for span in spans if span[0] < span[1]), "", inner.cost + 0.1, "range")
        if (found := self._rest(_BETWEEN, start, end, home)) and (other := self._other(found[0], home)):
            pairs = [(a, b) for a in found[1].spans[:3] for b in other.spans[:3] if a[1] < b[0]]
            inclusive = found[0]["side"].strip() == "from"
            spans = [(a[0], b[1]) if inclusive else document.trimmed((a[1], b[0])) for a, b in pairs]
            if spans := [span for span in spans if span[0] < span[1] <= document.part_at(span[0]).end]:
                yield Target(tuple(spans), "", found[1].cost + other.cost + 1.2, "range")

    def _other(self, match: re.Match[str], home: Span) -> Target | None:
        return self.at(*self._message.group(match, "other"), home)

    def _placed(self, start: int, end: int, home: Span) -> Iterator[Target]:
        """As in "Great in the last sentence", "the great before view", "the last word of the premise"."""
        message, document = self._message, self._document
        if (found := self._rest(_AT_EDGE, start, end, home)) and found[1].spans:
            yield replace(found[1].nth(1 if found[0]["start"] else -1), cost=found[1].cost + 0.2)
        match = message.match(_PLACED, start, end) or message.match(_OWNED, start, end)
        if not match or not (other := self._other(match, home)) or not other.spans:
            return
        side, rest = match["side"].split(), message.group(match, "rest")
        if side[0] in ("in", "from", "of", "s") and len(side) == 1:
            for region in other.spans[:3]:
                if (inner := self.at(*rest, region)) and inner.inside(region).spans:
                    yield replace(inner.inside(region), cost=inner.cost + other.cost + 0.3)
            return
        inner = self.at(*rest, home)
        if message.cues[rest[1] - 1] == "word":
            inner = Target(tuple(word[:2] for word in document.words), "", 0, "thing")
        if inner:
            first, last = other.spans[0]
            before, after = inner.inside((0, first)).nth(-1), inner.inside((last, len(document.text))).nth(1)
            picked = after if side[-1] in ("after", "behind", "following") or not before.spans else before
            if picked.spans:
                yield replace(picked, cost=inner.cost + other.cost + 0.3)
