"""The little English grammar that phrases and edits need."""

import re

from explainers.text import Span, Splice, words


def _set(listed: str) -> frozenset[str]:
    return frozenset(listed.split())


NEGATIONS = _set("not no never n't nor neither cannot without hardly barely scarcely nothing none nobody")
AUXILIARIES = _set("am is are was were will would can could should must might may do does did has have had be been")
PREPOSITIONS = _set(
    "about above across after against along among around as at before behind below beside between by despite during"
    " for from in inside into like near of on onto outside over since through to towards under until with within"
)
CONJUNCTIONS = _set("and but or yet so because while although though when where which who that if unless whereas")
DETERMINERS = _set("a an the this that these those my your his her its our their some any")
PRONOUNS = _set("i you he she it we they me him us them there what whom whose how why s it's i'm that's there's")
FUNCTION_WORDS = AUXILIARIES | PREPOSITIONS | CONJUNCTIONS | DETERMINERS | PRONOUNS | _set("than then also just being")
_IRREGULAR_PAST = _set(
    "won lost made took gave went came became began wrote sang built led left met ran held sold bought spent got grew"
    " fell rose saw said told found kept paid sent taught fought"
)
_VOWEL_SOUND = re.compile(r"(?!eu|uni(?![mn]|den)|us[aeu]|ut[io]|ubi|onc?e\b)[aeiou]|hour|hon[eo]|heir|8|1[18]\b", re.I)


def is_negation(word: str) -> bool:
    return word.lower() in NEGATIONS or word.lower().endswith(("n't", "n’t"))


def looks_like_verb(word: str) -> bool:
    return word in AUXILIARIES or word in _IRREGULAR_PAST or (len(word) > 4 and word.endswith(("ed", "ing")))


def stem(word: str) -> str:
    """Enough to tell that "walks" and "walking" are one word."""
    return re.sub(r"(?<=\w{3})(?:['’]s|ing|ed|e?s|e|ly)$", "", word.lower())


def content_stems(text: str) -> set[str]:
    return {stem(word) for start, end in words(text) if (word := text[start:end].lower()) not in FUNCTION_WORDS}


def starts_sentence(text: str, at: int) -> bool:
    return not (before := text[max(0, at - 8) : at].rstrip(" \"'“‘(")) or before[-1] in ".!?\n>"


def fitted(text: str, start: int, end: int, new: str) -> Splice:
    """`new` in place of [start, end), with the capitals, spaces and "a" or "an" that the place calls for."""
    old, opening = text[start:end], starts_sentence(text, start)
    if not new or not old:  # the word that follows comes into it
        if not new:
            start, end = _with_a_space(text, start, end)
        if following := re.match(r"[^\W\d_]+", text[end : end + 40]):
            word, end = following[0], end + following.end()
            if new and opening and word.lower() in FUNCTION_WORDS and word != "I":
                word = word.lower()
            old, new = text[start:end], f"{new} {word}".lstrip()
        elif new:
            return Splice(start, end, (" " if text[start - 1 : start].strip() else "") + new)
    if old.isupper() and len(old) > 4:
        new = new.upper()
    elif opening and old[:1].isupper():
        new = new[:1].upper() + new[1:]
    if new[:1].isalnum() and (article := re.search(r"\b(an?) $", text[max(0, start - 4) : start], re.I)):
        wanted = article[1][0] + ("n" if _VOWEL_SOUND.match(new) else "")
        if len(wanted) != len(article[1]):
            return Splice(start - len(article[0]), end, f"{wanted} {new}")
    return Splice(start, end, new)


def _with_a_space(text: str, start: int, end: int) -> Span:
    if text[end : end + 1] == " " and text[end + 1 : end + 2].isalnum() and not text[start - 1 : start].isalnum():
        return start, end + 1
    return start - (text[start - 1 : start] == " "), end
