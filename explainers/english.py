"""The little English grammar that phrases and edits need."""

import re
from collections.abc import Iterable

from explainers.text import words


def word_set(spaced: str) -> frozenset[str]:
    return frozenset(spaced.split())


NEGATIONS = word_set("not no never n't nor neither cannot without hardly barely scarcely nothing none nobody")
AUXILIARIES = word_set("am is are was were will would can could should must might may do does did has have had be been")
PREPOSITIONS = word_set(
    "about above across after against along among around as at before behind below beside between by despite during"
    " for from in inside into like near of on onto outside over since through to towards under until with within"
)
CONJUNCTIONS = word_set("and but or yet so because while although though when where which who that if unless whereas")
DETERMINERS = word_set("a an the this that these those my your his her its our their some any")
PRONOUNS = word_set("i you he she it we they me him us them there what whom whose how why s it's i'm that's there's")
FUNCTION_WORDS = (
    AUXILIARIES | PREPOSITIONS | CONJUNCTIONS | DETERMINERS | PRONOUNS | word_set("than then also just being")
)
_IRREGULAR_PAST = word_set(
    "won lost made took gave went came became began wrote sang built led left met ran held sold bought spent got grew"
    " fell rose saw said told found kept paid sent taught fought"
)


def is_negation(word: str) -> bool:
    return word.lower() in NEGATIONS or word.lower().endswith(("n't", "n’t"))


def looks_like_verb(word: str) -> bool:
    return word in AUXILIARIES or word in _IRREGULAR_PAST or (len(word) > 4 and word.endswith(("ed", "ing")))


def stem(word: str) -> str:
    """Enough to tell that "walks" and "walking" are one word."""
    return re.sub(r"(?<=\w{3})(?:['’]s|ing|ed|e?s|e|ly)$", "", word.lower())


def content_stems(text: str) -> set[str]:
    return {stem(word) for start, end in words(text) if (word := text[start:end].lower()) not in FUNCTION_WORDS}


def listed(items: Iterable[str], conjunction: str = "and", limit: int = 8) -> str:
    shown = list(items)
    if len(shown) > limit:
        shown[limit - 1 :] = [f"{len(shown) - limit + 1} others"]
    return f"{', '.join(shown[:-1])} {conjunction} {shown[-1]}" if len(shown) > 1 else "".join(shown)
