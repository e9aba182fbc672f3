"""Word classes, lemmas and tokens, for reading a what-if and tidying around a change."""

import re
from functools import lru_cache
from typing import NamedTuple

from lemminflect import getAllLemmas

from explainers import english
from explainers.english import word_set
from explainers.text import words

BE = word_set("be am is are was were been being")
LINKING = BE | word_set("seem seems seemed look looks looked feel feels felt taste tastes tasted sound sounds sounded")
DO = word_set("do does did dont doesnt didnt")
AUXILIARIES = BE | DO | word_set("have has had will would can could should might must may")
NEGATED = word_set("isnt arent wasnt werent dont doesnt didnt havent hasnt hadnt wont wouldnt cant couldnt shouldnt")
NEGATIONS = NEGATED | word_set("not never no cannot hardly barely")
DETERMINERS = english.DETERMINERS | {"every", "each"}
PRONOUNS = word_set("i you he she it we they me him us them im ive id itd")
CONJUNCTIONS = english.CONJUNCTIONS - {"that", "where"} | {"since"}
# Without those that are as often what a what-if changes ("like", "outside").
PREPOSITIONS = english.PREPOSITIONS - {"like", "since", "inside", "outside", "above", "below"} | {"than", "without"}
DEGREES = word_set("very really so too quite extremely pretty rather absolutely totally incredibly more less most")
FUNCTION_WORDS = AUXILIARIES | NEGATIONS | DETERMINERS | PRONOUNS | CONJUNCTIONS | PREPOSITIONS | {"s", "there", "what"}
COUNTS = ("one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven", "twelve")
ORDINALS = ("first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth", "ninth", "tenth")

# Words that stand in for one another, so that naming the new one is enough to find the old one.
KINDS = {
    "rating": r"\d+(\.\d+)?/\d+",
    "time": r"\d+(:\d\d)?[ap]m|\d+:\d\d|noon|midnight",
    "year": r"(1[5-9]|20)\d\d",
    "number": rf"\d[\d,.]*k?|zero|{'|'.join(COUNTS)}|(fif|twen|thir|for|six)ty|fifteen",
    "colour": "red|blue|green|yellow|black|white|brown|orange|purple|pink|gr[ae]y",
    "day": "(mon|tues|wednes|thurs|fri|satur|sun)days?",
    "month": "january|february|march|april|june|july|august|september|october|november|december",
    "season": "spring|summer|autumn|winter",
    "emoji": "[\u2600-\u27bf\U0001f000-\U0001faff].*",
}
_KIND = re.compile("|".join(f"(?P<{name}>{pattern})" for name, pattern in KINDS.items()))
_ADJECTIVE_ENDING = re.compile(r".{3}(ful|less|ous|ive|able|ible|ish|ing|ed|ic|fy|sy|ky|ppy|nny)$|-")


class Token(NamedTuple):
    start: int
    end: int
    key: str  # folded: no case and no apostrophes
    is_word: bool


def fold(word: str) -> str:
    return word.casefold().replace("'", "").replace("’", "")


def tokens(text: str) -> list[Token]:
    """Words and single marks. A possessive is its own token, so that "waiter" is found in "waiter's"."""
    found, position = [], 0
    for start, end in [*words(text), (len(text), len(text))]:
        found += [Token(at, at + 1, text[at], False) for at in range(position, start) if not text[at].isspace()]
        word, position = text[start:end], end
        if word.endswith(("'s", "’s")) and fold(word[:-2]) not in FUNCTION_WORDS | {"let"}:
            found += [Token(start, end - 2, fold(word[:-2]), True), Token(end - 2, end, "s", True)]
        elif word:
            found.append(Token(start, end, fold(word), True))
    return found


@lru_cache(maxsize=50_000)
def _lemmas(key: str) -> dict[str, tuple[str, ...]]:
    return getAllLemmas(key) if key.isalpha() else {}


def is_known(key: str) -> bool:
    return key in FUNCTION_WORDS or bool(_lemmas(key))


def can_be(key: str, part_of_speech: str) -> bool:
    """Whether a content word can be a NOUN, VERB, ADJ or ADV. Unknown words count as nouns."""
    if key in FUNCTION_WORDS or not key[:1].isalpha():
        return False
    if part_of_speech == "ADJ" and _ADJECTIVE_ENDING.search(key) and not key.endswith("thing"):
        return True
    return part_of_speech in (_lemmas(key) or ("NOUN",))


def word_classes(key: str) -> int:
    """A bit for each part of speech that a content word can be."""
    return sum(can_be(key, part) << bit for bit, part in enumerate(("NOUN", "VERB", "ADJ", "ADV")))


def stem(key: str) -> str:
    if key in BE:
        return "be"
    if key in ("a", "an", "the", "this"):
        return "the"
    lemmas = _lemmas(key)
    return key if key in FUNCTION_WORDS else (lemmas.get("VERB") or lemmas.get("NOUN") or (key,))[0]


def is_finite_verb(key: str) -> bool:
    return can_be(key, "VERB") and stem(key) != key and not key.endswith("ing")


def is_participle(key: str) -> bool:
    return key in ("been", "be") or (is_finite_verb(key) and not key.endswith("s"))


def is_content(key: str) -> bool:
    return key not in FUNCTION_WORDS and key[:1].isalnum()


def is_comparative(key: str) -> bool:
    return key.endswith("er") and key not in _lemmas(key).get("ADJ", (key,))


def kind_of(key: str) -> str | None:
    return match.lastgroup if (match := _KIND.fullmatch(key)) else None


def number_in(key: str) -> int | None:
    """3 for "three", "third", "3" and "3rd"."""
    for names in (COUNTS, ORDINALS):
        if key in names:
            return names.index(key) + 1
    return int(match[1]) if (match := re.fullmatch(r"([0-9]{1,4})(st|nd|rd|th)?", key)) else None
