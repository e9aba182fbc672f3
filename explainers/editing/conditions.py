"""What a sentence makes its statement depend on. Inference models accept a claim that leaves it out."""

import re
from itertools import pairwise

from explainers.english import AUXILIARIES, DETERMINERS, PREPOSITIONS
from explainers.lexicon import can_be, tokens

_CLAUSE = re.compile(
    r"(?i)\b(?:only (?:if|when|after|for|with|to)|(?<!as )(?<!even )if|unless|provided that|as long as)\b([^,.;:]+)"
)
_LONGEST_SUBJECT = 10  # words


def condition_in(sentence: str) -> str:
    """What follows "if" in "if they book ahead", or the subject of "Only members with a card get in"."""
    if clause := _CLAUSE.search(sentence):
        return clause[1].strip()
    found = tokens(sentence)[: _LONGEST_SUBJECT + 1]
    keys = [token.key for token in found]
    for at in range(2, len(keys) if keys[:1] == ["only"] else 0):
        follows_noun = keys[at - 1] not in DETERMINERS | PREPOSITIONS and not can_be(keys[at - 1], "ADJ")
        if keys[at] in AUXILIARIES or (follows_noun and can_be(keys[at], "VERB")):
            return sentence[found[1].start : found[at - 1].end]
    return ""


def unsaid(condition: str, text: str) -> int:
    """How many of the condition's words, and of its pairs of neighbours, the text lacks."""
    if not condition:
        return 0
    wanted, said = ([token.key for token in tokens(words)] for words in (condition, text))
    return len({*wanted, *pairwise(wanted)} - {*said, *pairwise(said)})
