"""The shapes a clause can take: cue words around slots.

<T> is a target in the input, <L> a list of targets, and <N> new material. A frame says little by itself:
the input decides which words can fill which slot, and so which frame fits.
"""

import re
from typing import NamedTuple

from explainers.whatif import operations as do
from explainers.whatif import suppositions
from explainers.whatif.cues import (
    ADD,
    AFTER,
    AT_END,
    AT_START,
    AWAY,
    BE,
    BECOME,
    BEFORE,
    CALL,
    GONE,
    IN_ITS_PLACE,
    INSTEAD_OF,
    IT,
    PARTICLE,
    REMOVE,
    REPLACE,
    SAY,
    TAKE,
    TEXT,
    TO,
    UNMENTION,
)
from explainers.whatif.operations import Operation
from explainers.whatif.phrases import ANY, phrase


class Frame(NamedTuple):
    parts: tuple[str | re.Pattern[str], ...]
    operation: Operation
    cost: float

    @property
    def opening_slot(self) -> str | None:
        """The slot that the clause can start with, if it needs no cue first."""
        first = self.parts[0]
        slot = self.parts[1] if not isinstance(first, str) and first.fullmatch("") else first
        return slot if isinstance(slot, str) else None


_AS = (
    "(, say ,|(something|a word) like|the (word~|phrase|sentence|line|text|following)|this (sentence|line)?"
    "|(a|another|one more|this) (new|final|last|second)? (sentence|line|word) (saying|that says|like|:))? :?"
)
_N = f"{_AS} <N>"
_HAVE = f"({SAY}|{BE}|{CALL}|have~|with|make~ it|its|theyre|im|(what|how) (about|abt)|lets do|howbout)"
_WRITE = f"((what if|how about|lets|suppose)? (i|we|it|you|they|he|she)? (had|would|just)? ({_HAVE}|{ADD}))"
_AND = "(,? (and|then|and then|but)|,|;)"
_MOVE = "(move~|shift~|bring~)"
_WITH = "(with|by (saying|adding)|on|:)"
_START = "(start~|begin~|open~|lead~|prefix~|preface~)"
_END = "(end~|finish~|close~|conclude~|sign~)"
_UPPER = (
    "(all? (in|into|to)? all? (caps|capitals|capital letters|uppercase|upper case|upper-case|all-caps"
    "|capitalized|capitalised))"
)
_LOWER = "(all? (in|into|to)? all? (lowercase|lower case|lower-case|small letters))"
_PUT = f"({REPLACE}|make~|put~|write~|type~)"
_ITEM = "(a|an|another|one more) (new|extra|third|fourth|fifth|possible)? (option|choice|answer|document)"

_FRAMES: dict[Operation, dict[str, float]] = {
    do.replace: {
        f"{REPLACE} {PARTICLE}? from? <L> {TO} {_N}": 0,
        f"{REPLACE} <L> {PARTICLE} {TO} {_N}": 0.2,
        f"{REPLACE} {ANY} {ANY}? {ANY}? from <T> (to|into) {_N}": 0.2,
        f"<L> {BE}? {REPLACE} {PARTICLE}? {TO} {_N}": 0.3,
        f"from? <L> {BECOME} {_N}": 0.1,
        f"(substitute~|sub~) in? {_N} in? for <T>": -0.1,
        f"(swap~|switch~|trade~|put~|use~|write~|say~|try~|go~ with|(what|how) about) in? {_N} in? for <T>": 0.8,
        f"(make~|let~|have~) <T> (say|read|be|become|into) {_N}": 0.2,
        f"{INSTEAD_OF} ({SAY}|{CALL}|being)? <T> ,? {_WRITE}? {_N}": 0.2,
        "<N> for <T>": 1.5,
        "<T> out ,? and? <N> in": 0.3,
        f"(use~|try~|test~|have~|with|put~) {_N} as <T>": -0.3,
        f"(not|for) <T> (,|,? but|,? {_WRITE}) {_N}": 0.8,
        f"where (it|i|they) ({SAY}|have~) <T> ,? {_WRITE} {_N}": 0,
        f"{REMOVE} <T> {_AND} {_WRITE} {_N} ,? {IN_ITS_PLACE}": -0.3,
        f"{REMOVE} <T> {_AND} ({SAY} in?|{REPLACE} (it|that|them) {TO}|make~ it) {_N}": 0,
        f"({REMOVE}|{TAKE}) <T> {AWAY}? (in favor of|in favour of|for) {_N}": 0.3,
        f"{TAKE} <T> {AWAY} {_AND} ({SAY} in?|{REPLACE} (it|that|them) {TO}) {_N} {IN_ITS_PLACE}?": 0,
        f"(take~|find~) <T> {_AND} ({REPLACE} (it|that|them) {TO}|make~ it) {_N}": 0,
        f"{_N} (replace~|{BE} (substituted|swapped in) for|(take~) the place of) <T>": 0.5,
        f"{_WRITE} {_N} where (it|i) (now|currently)? ({SAY}|have~) <T>": 0,
        f"{_WRITE} {_N} where <T> {BE}": 0,
    },
    do.replace_tersely: {f"from? <T> (to|with|for|into|by) {_N}": 1.4},
    do.replace_in_context: {
        f"(so that? it|to)? {_HAVE} in? {_N} ,? {INSTEAD_OF} ({SAY}|{CALL}|being)? <T>": 0,
        f"{_N} ,? ({BE} (used|there|written)?)? {INSTEAD_OF} <T>": 0.4,
        f"{_HAVE}? {_N} (,? and? not|over|vs .?) <T>": 1.6,
    },
    suppositions.becomes: {
        f"<T> ({BE}|(should|would|could|had|were to)? (say~|read~|state~|ask~)|{BE} spell~) {_N}": 0.5,
        f"<T> : {_N}": 1.5,
    },
    suppositions.version: {
        f"({SAY}|make~ it|(what|how) about) ({IT}|instead|this (one|instead)|this version instead)? {_N}": 1.2,
        f"(new|another|different|alternative|this) ({TEXT}|one|wording) instead? : <N>": 0,
        f"{BE}? (this|the following) instead? : <N>": 0.5,
    },
    suppositions.rewritten: {
        f"({REPLACE}|write~|put~|phrase~|word~) {IT} ({TO}|like this|like so) {_N}": 0,
        f"(change~ to|replace~ with|rewrite~ as) {_N}": 0.5,
    },
    suppositions.pointed_at: {f"{ANY}? <T>": 6},
    suppositions.made: {"make~ <T> <N>": 0.7},
    suppositions.nothing_but: {f"((just|only|simply) {SAY}|({SAY}|{BE}) (just|only|simply)) {_N}": 0.8},
    do.unmention: {f"{UNMENTION} <T>": 0},
    suppositions.supposed: {"<N>": 0.6},
    do.remove: {
        f"{REMOVE} <L>": 0,
        f"{TAKE} <L> {AWAY}": 0,
        f"<L> {GONE}": 0.2,
    },
    do.go_without: {"(no|no more|-) <L>": 1.2},
    do.keep_only: {
        "(only|just) (keep~|have~|use~|leave~|say~|contain~|include~|with) <T>": 0,
        f"(keep~|have~|use~|leave~|with|{BE}) (only|just) <T>": 0,
        "(keep~|use~) <T> (only|alone)": 0,
        f"(only|just) <T> ({BE} (left|kept|there)|remain~)?": 0.9,
        "<T> (alone|only|on its own|by itself)": 0.6,
        f"{REMOVE} (everything|all|it all) else? (but|except|except for|apart from|other than|besides) <T>": -0.2,
        f"(cut~|trim~|shorten~|reduce~|truncate~) {IT}? down? to (just|only)? <T>": -0.3,
    },
    do.stop_after: {f"(stop~|end~|cut~|truncate~|finish~) {IT}? off? (after|at) <T>": 0},
    do.start_at: {f"(start~|begin~) {IT}? (at|from) <T>": 0},
    do.insert_before: {
        f"({ADD}|{_HAVE}|there {BE}) {_N} in? {BEFORE} <L>": 0,
        f"{_N} ({BE}? ({ADD}|come~|go~))? {BEFORE} <T>": 1,
        f"{BEFORE} <T> ,? {_WRITE} {_N}": 0,
        f"(prefix~|precede~|preface~|{_START}) <T> (off|out)? with {_N}": 0.1,
        f"<T> {BE} (preceded|prefixed) (by|with) {_N}": 0,
        f"prepend~ {_N} (to|before) <T>": 0,
        f"{ADD} {_N} {AT_START} of <T>": 0,
    },
    do.insert_after: {
        f"({ADD}|{_HAVE}|there {BE}) {_N} in? {AFTER} <L>": 0,
        f"{_N} ({BE}? ({ADD}|come~|go~))? {AFTER} <T>": 1,
        f"{AFTER} <T> ,? {_WRITE} {_N}": 0,
        f"(follow~|suffix~) <T> up? with {_N}": 0.1,
        f"<T> {BE} followed by {_N}": 0,
    },
    do.insert_between: {
        f"({ADD}|{_HAVE}) {_N} in? between <T> and <T>": 0,
        f"({ADD}|{_HAVE}) {_N} in? between <T>": 0.1,
    },
    do.insert_in_middle: {f"({ADD}|put~) {_N} in the middle": 0},
    do.prepend: {
        f"({ADD}|{_HAVE}|there {BE}) {_N} ({AT_START}|in front|first|before (it|everything))": 0,
        f"{_N} ({BE}? {ADD})? {AT_START}": 0.8,
        f"({AT_START} ,? {_WRITE}|{ADD} this? {AT_START}) {_N}": 0,
        f"({_START} {IT}? (off|out)? {_WITH}|prepend~) {_N}": 0,
    },
    do.append: {
        f"({ADD}|{_HAVE}|there {BE}) {_N} on? {AT_END}": 0,
        f"{_N} ({BE}? {ADD})? {AT_END}": 0.8,
        f"<N> {BE} (added|appended|tacked on)": 0.5,
        f"({AT_END} ,? {_WRITE}|{ADD} this? {AT_END}) {_N}": 0,
        f"({_END} {IT}? (off|up)? {_WITH}|append~|continue~ {IT}? with|(go~|carry~) on to say) {_N}": 0,
    },
    do.add_somewhere: {f"{ADD} that? {_N}": 0.9, "tack~ <N> on": 0.5},
    do.add_to: {f"{ADD} {_N} (to|into|onto) <T>": 0.1, f"{_END} <T> with {_N}": 0.1},
    do.add_item: {
        f"({ADD}|there {BE}) {_ITEM} (,|:|called|saying)? <N>": -0.5,
        f"{ADD} the? (option|choice) :? <N>": -0.5,
        f"{ADD} <N> as {_ITEM}": -0.5,
        f"<N> {BE} also? {_ITEM} too?": -0.5,
    },
    do.exchange: {
        "(swap~|switch~|exchange~|flip~|reverse~|transpose~) (the order of|around)? <T> and <T> (around|round)?": 0,
        "(swap~|switch~|exchange~|reverse~|flip~) (the order of)? <T> (around|round)?": 0.5,
        f"<T> and <T> ({BE} (swapped|switched|reversed|exchanged)|(swap~|switch~|trade~|change~) places)": 0,
    },
    do.moved(do.prepend): {f"{_MOVE} <T> {AT_START}": 0, "put~ <T> first": -0.1, "<T> come~ first": 0},
    do.moved(do.append): {f"{_MOVE} <T> {AT_END}": 0, "put~ <T> last": 0, "<T> come~ last": 0},
    do.moved(do.prepend, "sentence"): {f"(put~|place~|stick~) <T> {AT_START}": 0},
    do.moved(do.append, "sentence"): {f"(put~|place~|stick~) <T> {AT_END}": 0},
    do.moved(do.insert_before, "sentence"): {f"(put~|place~|stick~) <T> {BEFORE} <T>": 0},
    do.moved(do.insert_after, "sentence"): {f"(put~|place~|stick~) <T> {AFTER} <T>": 0},
    do.moved(do.insert_before): {f"{_MOVE} <T> to? {BEFORE} <T>": 0},
    do.moved(do.insert_after): {f"{_MOVE} <T> to? {AFTER} <T>": 0},
    do.transformed(str.upper): {
        f"{_PUT}? <T> ({BE} written?)? {_UPPER}": -0.5,
        "(uppercase|uppercased|capitalize~|capitalise~|shout~) <T>": 0,
        _UPPER: 0.3,
    },
    do.transformed(str.lower): {
        f"{_PUT}? <T> ({BE} written?)? {_LOWER}": -0.5,
        "(lowercase|lowercased) <T>": 0,
        _LOWER: 0.3,
    },
    do.transformed(lambda text: f"{text} {text}"): {"(repeat~|duplicate~|double~) <T>": 0, f"{SAY} <T> twice": 0},
    do.transformed(lambda text: f'"{text}"'): {"(put~|wrap~) <T> in (quotes|quotation marks|scare quotes)": 0},
    suppositions.described: {
        "(rewrite~|rephrase~|reword~|paraphrase~|soften~|shorten~|simplify~|negate~|tone~ down|translate~) <T>": 0.5,
        "(tone~|water~|dial~|spice~|liven~) <T> (down|up)": 0,
        f"(a|an|someone) {ANY}? {ANY}? {ANY}? had? (wrote|written|said) {IT}": 0,
    },
}

FRAMES = [
    Frame(
        tuple(part if part.startswith("<") else phrase(part) for part in re.split(r"\s*(<[TLN]>)\s*", shape) if part),
        operation,
        cost,
    )
    for operation, shapes in _FRAMES.items()
    for shape, cost in shapes.items()
]
