"""Finds the cheapest readings of a message: a chain of clauses, with only chat left over."""

import re
from collections.abc import Iterator
from dataclasses import replace as changed
from functools import cache
from itertools import chain, takewhile
from typing import NamedTuple

from explainers.lexicon import (
    AUXILIARIES,
    BE,
    FUNCTION_WORDS,
    NEGATIONS,
    PRONOUNS,
    is_content,
    is_finite_verb,
    number_in,
    tokens,
    word_set,
)
from explainers.text import Span
from explainers.whatif import cues, operations, suppositions
from explainers.whatif.document import Document
from explainers.whatif.frames import FRAMES, Frame
from explainers.whatif.message import Message
from explainers.whatif.phrases import ANY, LONG_TEXT, QUOTED, phrase
from explainers.whatif.steps import HOW, Clause, New, Step
from explainers.whatif.targets import NTH, Target, Targets, position_named
from explainers.whatif.units import NAMED_MARKS

_DOUBT = Step(0, ((),), "I am not sure that I followed all of that. Do you mean this?")
_ANY_CHAT = cues.CHAT | cues.SUPPOSE | cues.JOINERS
_BEFORE_NEW = cues.SUPPOSE | cues.JOINERS | PRONOUNS | word_set("ok okay now so maybe perhaps please about in was were")
_SAYING = word_set("say said use put try about")
_LED_BY_SAYING = (operations.replace_in_context, operations.insert_before, operations.insert_after, operations.append)
_REPLACING = (operations.replace, operations.replace_tersely)
_BEAM = 4
_LONGEST_MISSING = 8
_IN = phrase("(only|just)? (in|from|within|inside|of|for)")
_WORKING_ON = phrase("(change~|edit~|make~)")
_ONLY = phrase("only?")
_OF_IT = phrase(f"(in|from|of|to) (it|(the|my|this) (whole|entire)? {cues.TEXT})")
_EVERYWHERE = phrase(f"(,|\\()? {cues.EVERYWHERE} \\)?")
_WHICH = phrase(f"(,|\\()? (but? (only|just))? the? (?P<nth>{NTH}) (time|one|occurrence|instance) only? \\)?")
# New material that holds one of these has probably swallowed a cue.
_SWALLOWED = phrase(
    f"{ANY}* ((and|,|;|then|also|but) (also|then|i|we)? ({cues.REMOVE}|{cues.REPLACE}|{cues.ADD}|make~"
    f"|{cues.TAKE}) {ANY}+"
    f"|{cues.INSTEAD_OF} {ANY}+|→ {ANY}*|{cues.EVERYWHERE}|{QUOTED} {ANY}+|{ANY} {QUOTED}|(what|how) (if|about) {ANY}*)"
)
_OPERATION_FIRST = phrase(f"(i|we|you)? {cues.OPERATION} {ANY}*")
_OPERATION = phrase(cues.OPERATION)
_LIST_JOINT = phrase("(,|and|or|&|, and|and also|plus|as well as|and (before|after))")


class Reading(NamedTuple):
    cost: float
    steps: tuple[Step, ...]


class _Filled(NamedTuple):
    end: int
    cost: float
    targets: tuple[tuple[Target, ...], ...] = ()  # per slot; a list gives several
    new: New | None = None


class _Scope(NamedTuple):
    """Words beside a clause that narrow it: "in the premise", "everywhere", "the second time"."""

    end: int
    cost: float = 0
    region: Span | None = None
    every: bool = False
    nth: int | None = None


def _may_be_new(cue: str) -> bool:
    return cue not in _BEFORE_NEW and not is_finite_verb(cue)


def _shared_out(new: New, count: int) -> list[New]:
    """As in "change soggy and late to crisp and early": one each, if there are as many."""
    texts = re.split(r",? and |, ", new.text)
    if new.quoted or len(texts) != count or not all(bare := [text.strip("\"'“”‘’ ") for text in texts]):
        return [new] * count
    return [New(text, tuple(token.key for token in tokens(text)), quoted=text not in texts) for text in bare]


class Search:
    def __init__(self, message: Message, document: Document, labels: set[str], last_spot: Span | None) -> None:
        self._message, self._document, self._labels = message, document, labels
        self._clause = Clause(message, document, last_spot)
        self._targets = Targets(message, document)
        self._ends = cache(message.ends)
        self._new = cache(self._new_material)
        self._is_in_input = cache(self._pair_is_in_input)
        self._quoting = cache(self._quoting_cost)
        self._swallowing = cache(self._swallowing_cost)
        self._scopes_after = cache(self._trailing_scopes)
        self._lists = cache(self._target_lists)

    def readings(self) -> list[Reading]:
        message = self._message
        size = len(message.tokens)
        ready: list[list[Reading]] = [[] for _ in range(size + 1)]  # readings after which a clause may start
        for at, cost in enumerate(self._lead_costs()):
            ready[at].append(Reading(cost, ()))
        finished: list[Reading] = []
        for start in range(message.end):
            earlier = sorted(ready[start], key=lambda reading: reading.cost)[:_BEAM]
            bound = min((reading.cost for reading in finished), default=99) + 3
            if not earlier or earlier[0].cost > bound:
                continue
            for end, steps, open_ended in self._clauses(start):
                cost = sum(step.cost for step in steps)
                for reading in earlier:
                    longer = Reading(reading.cost + cost + 0.3 * bool(reading.steps), (*reading.steps, *steps))
                    if end >= message.end or not open_ended:
                        finished.append(self._finished(longer, end))
                    if end < message.end and message.cues[end] in cues.JOINERS:
                        skipped = 0.0
                        for at in range(end + 1, min(end + 6, message.end)):
                            ready[at].append(longer._replace(cost=longer.cost + skipped))
                            skipped += self._skip_cost(at, 2.5)
        return sorted(finished, key=lambda reading: reading.cost)

    def _finished(self, reading: Reading, end: int) -> Reading:
        """Words left over cost; if they are more than chat, the person should confirm."""
        said, quotable = self._message.cues, self._document.vocabulary
        left_over = [
            3 if is_content(said[at]) and said[at] in quotable else self._skip_cost(at, 2.5)
            for at in range(end, self._message.end)
        ]
        return Reading(
            reading.cost + sum(left_over) + 0.3 * len(left_over),
            reading.steps + (_DOUBT,) * (max(left_over, default=0) >= 3),
        )

    def _skip_cost(self, at: int, stranger: float) -> float:
        cue = self._message.cues[at]
        if cue in (QUOTED, LONG_TEXT) or self._message.match(_OPERATION, at, at + 1):
            return 6
        if cue in self._document.vocabulary and cue not in FUNCTION_WORDS:
            return 0.4 if cue in cues.CHAT else 3
        if cue in cues.CHAT or cue in self._labels:
            return 0.06
        return 4 if cue in NEGATIONS or number_in(cue) else stranger

    def _lead_costs(self) -> list[float]:
        """What it costs to take everything before each token as chat."""
        costs, asking = [0.0], 0.0
        for at, cue in enumerate(self._message.cues[: self._message.end]):
            alone = self._skip_cost(at, 2.2)
            # "Would the answer change if …": a way of asking can hold any words, short of a command.
            is_command = alone == 6 and not (cue.startswith(("chang", "switch", "drop")) and at > 1)
            asking += 3 if cue == QUOTED else 6 if is_command else min(alone, 0.1 if alone != 3 else 0.7)
            marks = not self._message.tokens[at].is_word
            costs.append(min(costs[-1] + alone, asking + 1.2 * marks if cue in cues.SUPPOSE else 99))
        return costs

    def _clauses(self, start: int) -> Iterator[tuple[int, list[Step], bool]]:
        """Each clause that can start here: its end, its steps, and whether it ends in unquoted new material."""
        for before in self._leading_scopes(start):
            for frame in FRAMES:
                cost = frame.cost + before.cost + self._start_cost(frame, start)
                for filled in self._fill(frame.parts, _Filled(before.end, cost), before.region):
                    ends_in_new = filled.new is not None and not filled.new.quoted and frame.parts[-1] == "<N>"
                    for after in self._scopes_after(filled.end):
                        if ends_in_new and not self._may_end(after.end):
                            continue
                        scope = after._replace(region=after.region or before.region)
                        for steps in self._steps(frame, filled, scope):
                            yield after.end, steps, ends_in_new

    def _start_cost(self, frame: Frame, start: int) -> float:
        """Chat is cheap to skip, but the words just before a clause may really be the start of it."""
        said = self._message.cues
        previous = said[start - 1] if start else ","
        if frame.operation is suppositions.supposed:
            return 0.9 * (previous in PRONOUNS | AUXILIARIES) + 1.5 * (previous not in _ANY_CHAT)
        if frame.opening_slot == "<N>":
            return 1.2 * len(list(takewhile(_may_be_new, reversed(said[:start]))))
        if frame.operation in _LED_BY_SAYING and previous in _SAYING and not said[start].endswith("ing"):
            return 2.5
        if frame.operation is operations.go_without:
            return 3 * (previous in AUXILIARIES)
        if frame.operation is operations.remove and previous in ("they", "he", "she"):
            return 6 * said[start].startswith(
                ("los", "kill", "skip", "forg", "ignor")
            )  # "they lost the match" is no command
        cuts_quote = bool(start and frame.opening_slot and self._is_in_input(start - 1))
        return 3 * (previous in BE and frame.operation in _REPLACING) + 0.5 * cuts_quote

    def _may_end(self, at: int) -> bool:
        return at >= self._message.end or self._message.cues[at] in cues.JOINERS

    def _steps(self, frame: Frame, filled: _Filled, scope: _Scope) -> Iterator[list[Step]]:
        cost = filled.cost + scope.cost
        self._document.spend(5)
        slots = [[self._narrowed(target, scope) for target in slot] for slot in filled.targets]
        pairs = zip(chain(*filled.targets), chain(*slots), strict=True)
        cost += 4 * any(found.spans and not narrowed.spans for found, narrowed in pairs)
        if not slots and (scope.every or scope.nth):
            return
        clause = changed(self._clause, new=filled.new or self._clause.new, region=scope.region)
        if filled.new and not filled.new.text and frame.operation not in (*_REPLACING, suppositions.becomes):
            return
        names_words = any(target.kind != "field" for slot in slots for target in slot)
        is_statement = frame.operation is suppositions.supposed
        if filled.new and not names_words and not is_statement and suppositions.is_vague(filled.new.keys):
            yield [Step(cost - 0.3, question=HOW)]
        elif self._describes(filled) and not is_statement:
            yield [Step(cost - 0.5 - (filled.new.cost if filled.new else 0) / 2, describes=clause.home)]
        elif slots and len(slots[0]) > 1:
            news = _shared_out(clause.new, len(slots[0]))
            cost -= 4 * (news[0].quoted and not clause.new.quoted)
            each = [
                next(frame.operation(changed(clause, targets=[target], new=new)))
                for target, new in zip(slots[0], news, strict=True)
            ]
            yield [changed(each[0], cost=each[0].cost + cost), *each[1:]]
        else:
            for step in frame.operation(changed(clause, targets=[slot[0] for slot in slots])):
                yield [changed(step, cost=step.cost + cost), *[_DOUBT] * clause.new.is_doubtful]

    def _describes(self, filled: _Filled) -> bool:
        missing = [target for slot in filled.targets for target in slot if not target.spans]
        if missing:
            typed = tuple(token.key for token in tokens(missing[0].typed[:200]))
            return not missing[0].mentioned and suppositions.is_description(typed) and not suppositions.is_vague(typed)
        new = filled.new
        if new is None or new.quoted or (len(new.keys) == 2 and new.keys[1] in self._document.vocabulary):
            return False
        return suppositions.is_description(new.keys)

    @staticmethod
    def _narrowed(target: Target, scope: _Scope) -> Target:
        if scope.region and target.kind == "field" and target.cost > 0:
            return changed(target, spans=(scope.region,))
        target = target.inside(scope.region) if scope.region else target
        target = target.nth(scope.nth) if scope.nth else target
        return changed(target, every=True) if scope.every else target

    def _regions(self, start: int) -> Iterator[tuple[int, Target]]:
        for end in range(start + 1, min(start + 8, self._message.end) + 1):
            target = self._targets.at(start, end)
            is_region = target and len(target.spans) == 1 and target.kind != "thing"
            if target and is_region and (target.kind != "words" or target.mentioned or end - start > 1):
                yield end, target

    def _leading_scopes(self, start: int) -> Iterator[_Scope]:
        yield _Scope(start)
        for first in (start, *self._ends(_IN, start), *self._ends(_WORKING_ON, start)):
            for end, target in self._regions(first):
                if target.kind in ("field", "item", "sentence") or (first > start and target.mentioned):
                    marked = end < self._message.end and self._message.cues[end] in ",:"
                    if target.kind != "field" or target.cost < 0:
                        yield _Scope(end + marked, target.cost + 0.2 + 0.3 * (first == start), target.spans[0])

    def _trailing_scopes(self, start: int) -> list[_Scope]:
        found = [_Scope(start), *(_Scope(end, 0.1) for end in self._ends(_OF_IT, start))]
        found += [_Scope(end, every=True) for end in self._ends(_EVERYWHERE, start)]
        for end in self._ends(_WHICH, start):
            if match := self._message.match(_WHICH, start, end):
                found.append(_Scope(end, nth=position_named(match["nth"])))
        for first in self._ends(_IN, start):
            for end, target in self._regions(first):
                found += [_Scope(last, target.cost + 0.5, target.spans[0]) for last in self._ends(_ONLY, end)]
        return found

    def _fill(self, parts: tuple, so_far: _Filled, home: Span | None) -> Iterator[_Filled]:
        if not parts:
            yield so_far
            return
        part, rest, start = parts[0], parts[1:], so_far.end
        if not isinstance(part, str):
            for end in self._ends(part, start):
                yield from self._fill(
                    rest, so_far._replace(end=end, cost=so_far.cost + self._quoting(start, end)), home
                )
            return
        for end in range(start + 1, self._message.end + 1):
            if rest and not isinstance(rest[0], str) and not self._ends(rest[0], end):
                continue
            if part == "<N>":
                new = self._new(start, end)
                cost = so_far.cost + new.cost + self._swallowing(start, end)
                new = changed(new, is_doubtful=self._swallowing(start, end) >= 4)
                yield from self._fill(rest, so_far._replace(end=end, cost=cost, new=new), home)
                continue
            for targets in self._lists(start, end, home, part == "<L>"):
                cost = so_far.cost + sum(target.cost + 0.4 for target in targets) - 0.4
                if cost < 12:
                    yield from self._fill(rest, _Filled(end, cost, (*so_far.targets, targets), so_far.new), home)

    def _quoting_cost(self, start: int, end: int) -> float:
        """A cue that stands in the input beside the same word is more likely the input's own."""
        return 2 * any(self._is_in_input(at) for at in range(start, end) if is_content(self._message.cues[at]))

    def _pair_is_in_input(self, at: int) -> bool:
        """Whether the input has this word and the next."""
        said = self._message.cues[: self._message.end][at : at + 2]
        if len(said) < 2 or not self._document.vocabulary.issuperset(said):
            return False
        return bool(self._document.find(self._message.text(at, at + 2)))

    def _target_lists(self, start: int, end: int, home: Span | None, several: bool) -> list[tuple[Target, ...]]:
        found: list[tuple[Target, ...]] = []
        if target := self._targets.at(start, end, home):
            found.append((target,))
        elif end - start <= _LONGEST_MISSING and self._message.tokens[start].is_word:
            missing = self._targets.missing(start, end)
            found.append((changed(missing, cost=missing.cost + self._swallowing(start, end)),))
        if several and self._message.cues[start] == "both" and end - start > 3:
            found += self._lists(start + 1, end, home, True)
        for cut in range(start + 1, end - 1) if several else ():
            for after in self._ends(_LIST_JOINT, cut):
                if after < end and (head := self._lists(start, cut, home, False)):
                    found += [(*head[0], *tail) for tail in self._lists(after, end, home, True)]
        return sorted(found, key=lambda targets: sum(target.cost + 0.4 for target in targets))[:1]

    def _swallowing_cost(self, start: int, end: int) -> float:
        """The cost of taking words that look like cues as plain text."""
        message = self._message
        start += message.cues[start] in ("a", "an") and end - start == 2
        cost = 4 * bool(message.match(_SWALLOWED, start, end)) + (5 if end - start > 1 else 0.8) * bool(
            message.match(_OPERATION_FIRST, start, end)
        )
        cost += 9 * (end < message.end and end - start < 4 and message.cues[end - 1] in ("i", "we", "you"))
        return cost + {",": 2, ":": 2, ";": 2, "if": 3.5}.get(message.cues[start], 0) * (end - start > 1)

    def _new_material(self, start: int, end: int) -> New:
        message = self._message
        if message.cues[start] in ("a", "an") and message.is_quote(start + 1, end):
            return changed(self._new(start + 1, end), cost=0.1)
        text = message.text(start, end)
        if message.is_quote(start, end):
            keys = tuple(token.key for token in tokens(text[:2000])) or ("",)
            return New(text.lower() if message.shouted else text, keys, quoted=True)
        for pattern, mark in NAMED_MARKS:
            # "Replace it with nothing" removes; "change it to nothing" gives the word.
            if (match := message.match(pattern, start, end)) and (mark or message.cues[start - 1] != "to"):
                count = min(number_in((match["count"] or "1").strip()) or 1, 20)
                return New(mark * count, (mark,), 0.2, quoted=True)
        text = text.strip('"“”') if sum(map(text.count, '"“”')) == 1 and len(text) > 1 else text  # never closed
        keys = tuple(token.key for token in message.tokens[start:end])
        cost = sum(1 if token.is_word else 0.3 for token in message.tokens[start:end])
        closing = message.marks_after(end)
        if closing in (",", ":"):
            text, closing = text + closing, ""
        return New(text.lower() if message.shouted else text, keys, cost, closing=closing.strip(",:"))
