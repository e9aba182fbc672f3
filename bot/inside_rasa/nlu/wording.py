"""Takes off what varies between wordings and says nothing about the request: courtesies, and names for the input."""

import re
from typing import NamedTuple

MAX_CHARACTERS = 300
WORD = re.compile(r"[^\W_]+(?:'[^\W_]+)?")
QUOTED = re.compile(r"\"[^\"]+\"|(?<!\w)'[^' ][^']*'(?!\w)")
_ARROW = re.compile(r"--?>|==?>|[→⇒⟶➔➜➡]")
_STRAIGHTENED = str.maketrans("‘’“”«»", '\'\'""""')
_SHORTHAND = {
    "u": "you",
    "r": "are",
    "ur": "your",
    "y": "why",
    "wy": "why",
    "wat": "what",
    "wut": "what",
    "pls": "please",
}
_SHORTHAND |= {
    "whynot": "why not",
    "plz": "please",
    "whats": "what's",
    "dont": "don't",
    "isnt": "isn't",
    "im": "i'm",
    "w/o": "without",
}

_COURTESY = re.compile(
    r"(?:^|(?<=[.?!] ))(?:(?:please|kindly|sorry|excuse me|hmm+|and now|actually)\b,? "
    r"|(?:just|so|ok(?:ay)?|well|now|but),? (?=\S+ \S|wh|how)"
    r"|(?:can|could|would|will) you (?:please |kindly |possibly |maybe |also )*(?:be able to |mind )?"
    r"|(?:i'd|i would) (?:really |also )?(?:like|love) (?:you )?to |i (?:want|need|wish) (?:you )?to "
    r"|i(?:'m| am) (?:curious|interested|wondering) (?:about |in |to |if you could )?"
    r"|i was wondering (?:if you could )?"
    r"|(?:is it|would it be) possible (?:for you )?to |it would be \w+ (?:to|if you could) )+(?=\w)"
    r"|(?<=\w),? (?:please|for me|if possible|if you can)(?=[.?!]*$)"
)
_THE_INPUT = re.compile(
    r"\b(?:(?:this|my|that)(?: (?:given|current|particular|specific|provided))?|(?:the|a) (?:given|current|particular"
    r"|specific|provided)) (?:input text|data ?point|instance|input|sample|example|case|record|item|data(?= *[.?]|$))\b"
)
_ALSO_A_THING = re.compile(r"sample|case|record|item")  # which someone may be reviewing


class Plain(NamedTuple):
    text: str
    polite: bool
    points: bool  # at the input, as "this instance" does


def cleaned(text: str) -> str:
    text = " ".join(_ARROW.sub(" ⇒ ", text[:MAX_CHARACTERS]).translate(_STRAIGHTENED).lower().split())
    return re.sub(r"(?<!['\w])(?:w/o|\w+)(?!['\w])", lambda word: _SHORTHAND.get(word[0], word[0]), text)


def plain(text: str) -> Plain:
    if QUOTED.fullmatch(text):
        text = text[1:-1]
    text, courtesies = _COURTESY.subn("", QUOTED.sub('"x"', text))
    points = any(not _ALSO_A_THING.search(name) for name in _THE_INPUT.findall(text))
    text = _THE_INPUT.sub("this", text)
    return Plain(text.rstrip("?.! ") or text, courtesies > 0, points)
