"""What the person said, as tokens: quotations made whole, typos in cue words mended, closing chat set aside."""

import re
from collections.abc import Container, Iterator
from itertools import accumulate

from rapidfuzz import process
from rapidfuzz.distance import OSA

from explainers.lexicon import Token, is_known, tokens
from explainers.whatif.cues import ASKS_WHETHER, CHAT, CLOSING, HOLDS_REQUEST, ITS_EFFECT, NEEDS_MORE, SAY, TEXT
from explainers.whatif.document import Document
from explainers.whatif.phrases import LONG_TEXT, QUOTED, VOCABULARY, phrase

MAX_TOKENS = 60  # the middle of a longer message can only be text, so it is read as one token
_HEAD, _TAIL = 20, 10
_GIVES_TEXT = phrase(f"({SAY}|{TEXT}|be~|to|with|as|instead|end|start|add|append|one)")
_LONGEST_CUE = 10
_PAIRS = ['""', "“”", "””", '“"', "''", "‘’", "’’", "``", "«»", "‹›", "„“", "„”", "「」", "**"]
_CLOSERS = {
    opener: re.compile(rf"(?<!\s)[{ends}](?!\w)" if opener in "'‘’*" else f"[{ends}]")
    for opener in {pair[0] for pair in _PAIRS}
    for ends in ["".join(pair[1] for pair in _PAIRS if pair[0] == opener)]
}
_OPENER = re.compile(rf"(?<![\w*])[{''.join(_CLOSERS)}]|「")
_ARROW = re.compile(r"[-=–—]{1,3}>|[→⇒➜⟶]|➡\ufe0f?")
_EMOTICON = re.compile(r"(?<!\S)(?:[:;]-?[()DP/]|<3)(?!\w)")
_LIST_MARK = re.compile(r"\n(?: ?[-*•] )?|(?<!\S)[1-9]\)(?= )|^1\.(?= )|(?<= )[2-9]\.(?= [a-z])")
_SED = re.compile(r"\s*s/([^/]+)/([^/]*)/(g?)\s*")


class Message:
    def __init__(self, said: str, document: Document) -> None:
        if sed := _SED.fullmatch(said):
            said = f"replace {'every' if sed[3] else ''} “{sed[1]}” with “{sed[2]}”"
        self.said = said
        self.shouted = said.isupper()
        found = list(_tokens(said))
        colon = next((at for at, token in enumerate(found[:_HEAD]) if token.key == ":"), 0)
        if colon and len(found) > colon + _HEAD and _GIVES_TEXT.fullmatch(f"{found[colon - 1].key} "):
            found[colon + 1 :] = [Token(found[colon + 1].start, found[-1].end, LONG_TEXT, True)]
        elif len(found) > MAX_TOKENS:
            found[_HEAD:-_TAIL] = [Token(found[_HEAD].start, found[-_TAIL - 1].end, LONG_TEXT, True)]
        self.tokens = found
        self.cues = [_mended(token.key, document.vocabulary) for token in found]
        self._line = "".join(f"{cue} " for cue in self.cues)
        self._offsets = [0, *accumulate(len(cue) + 1 for cue in self.cues)]
        self.end = next((at for at in range(1, len(found)) if self._closes(at, document)), len(found))

    def _closes(self, at: int, document: Document) -> bool:
        """Whether the rest is only chat, such as "… and see what happens, please?"."""
        size = len(self.tokens)
        if self.match(NEEDS_MORE, at - 1, at) and self.cues[at:] != ["?"]:
            return False  # "replace ! with ."
        if self.tokens[at].is_word and CHAT.issuperset(self.cues[:at]):
            return False
        if self.cues[at] in document.vocabulary and VOCABULARY.issuperset(self.cues[:at]) and at == size - 1:
            return False  # "take out please"
        names_act = any(
            cue in ("→", "instead") or (cue.endswith("ing") and cue in VOCABULARY) for cue in self.cues[:at]
        )
        if names_act and self.match(ASKS_WHETHER, 0, at) and self.match(ITS_EFFECT, at, size):
            return True
        if not self.match(CLOSING, at, size) or self.match(HOLDS_REQUEST, at, size):
            return False
        goes_on_quoting = self.cues[at] in ("how", "what", "will", "would") and document.find(self.text(at - 1, at + 1))
        return not goes_on_quoting

    def match(self, pattern: re.Pattern[str], start: int, end: int) -> re.Match[str] | None:
        return pattern.fullmatch(self._line, self._offsets[start], self._offsets[end])

    def group(self, match: re.Match[str], name: str) -> tuple[int, int]:
        """The tokens that a named group matched."""
        return self._offsets.index(match.start(name)), self._offsets.index(match.end(name))

    def ends(self, pattern: re.Pattern[str], start: int) -> list[int]:
        """Every place where a cue that begins at `start` can end."""
        if not pattern.match(self._line, self._offsets[start]):
            return []
        last = min(start + _LONGEST_CUE, len(self.tokens))
        return [end for end in range(start, last + 1) if self.match(pattern, start, end)]

    def marks_after(self, end: int) -> str:
        """The punctuation that closes the message, if it comes right after this token."""
        rest = self.said[self.tokens[end - 1].end :].strip()
        return rest if end >= self.end and not rest.strip(".!?,:…") else ""

    def is_quote(self, start: int, end: int) -> bool:
        return end == start + 1 and self.cues[start] == QUOTED

    def text(self, start: int, end: int) -> str:
        """As typed; a lone quotation loses its marks."""
        text = self.said[self.tokens[start].start : self.tokens[end - 1].end]
        return text[1:-1].strip() if self.is_quote(start, end) else text


def _tokens(said: str) -> Iterator[Token]:
    position, unclosed = 0, set()
    for opener in _OPENER.finditer(said):
        if opener.start() < position or opener[0] in unclosed:
            continue
        if closer := _CLOSERS[opener[0]].search(said, opener.end()):
            yield from _unquoted(said, position, opener.start())
            yield Token(opener.start(), closer.end(), QUOTED, True)
            position = closer.end()
        else:
            unclosed.add(opener[0])
    yield from _unquoted(said, position, len(said))


def _unquoted(said: str, start: int, end: int) -> Iterator[Token]:
    text = _ARROW.sub(lambda arrow: "→".ljust(len(arrow[0])), said[start:end].replace(QUOTED, "\ufffd"))
    text = _LIST_MARK.sub(lambda mark: ";".ljust(len(mark[0])), text)
    text = _EMOTICON.sub(lambda face: "_" * len(face[0]), text)  # one word, and no punctuation
    return (token._replace(start=token.start + start, end=token.end + start) for token in tokens(text))


def _mended(key: str, input_words: Container[str]) -> str:
    if len(key) < 3 or not key.isalpha() or key in VOCABULARY or key in input_words or is_known(key):
        return key
    near = process.extract(key, VOCABULARY, scorer=OSA.distance, score_cutoff=1, limit=None)
    # A short word is one slip away from too many others, unless two letters changed places.
    likely = [word for word, _, _ in near if sorted(word) == sorted(key) or (len(key) > 3 and len(word) > 4)]
    return min(likely, key=lambda word: (sorted(word) != sorted(key), -len(word), word), default=key)
