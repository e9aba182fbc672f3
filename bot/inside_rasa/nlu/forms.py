"""Grammatical forms that an embedding misses. They are features: the examples decide what each is worth.

A what-if can hold any words at all, so it is known mostly by its form.
"""

import re

from bot.inside_rasa.nlu.wording import Plain

_EDIT = (
    r"(?:replac|chang|swap|switch|substitut|exchang|trad|turn|remov|delet|drop|cut|eras|strik|scratch|omit|add|insert"
    r"|append|prepend|prefix|put|negat|mov|mask|strip|los|set|mention|reword|rewrit|rephras)(?:e|\w?ing)?"
    r"|alter|rename|stick|tack|sub|precede|bump|shorten|capitali[sz]e|make (?:it|this) (?:sound |a bit )?(?:more|less)"
    r"|(?:take|leave|cross) (?:\S+ ){0,3}(?:out|away)|get rid of|(?:begin|start|finish|end) (?:it )?with"
)
_LEAD_IN = r"(?:(?:and|also|now|then|let'?s|try|to|in the \w+|(?:before|after) \S+|at the \w+),? )*"
_ONE_SENTENCE = r"(?:[^.?!]|\.\w)*(?::.*)?$"  # a review that opens like a what-if goes on

_STATEMENT = re.compile(r"(?:the|an?|he|she|they|we|his|her|its|our|there|some|many|two|three|for|after|at)\b")
_QUESTION = re.compile(r"(?:why|how|what|which|where|is|does|show|tell|give|explain)\b")
_JARGON = re.compile(r"\b(?:predict(?:s|ed|ions?)?|classif\w+|label\w*|data ?(?:set|point)s?|instances?|inputs?)\b")
_TECHNICAL = re.compile(r"\b(?:predictions?|classifier|data ?(?:set|point)s?|instances?)\b")
_SUPPOSES = re.compile(
    rf"{_LEAD_IN}(?:what ?if|suppose|supposing|imagine|pretend|assume|say (?:the|it|i))\b{_ONE_SENTENCE}"
)
_ASKS_IF = re.compile(
    r"(?<!where )(?<!what )\b(?:what (?:\w+ )?happens?|what would it"
    r"|(?:would|will|does|is|do) (?:it|that|the (?:model|answer|label|prediction|result))"
    r"|the model would)\b[^.?!]{0,40}? (?:if|when|without|with) |\bwhat if\b"
)
_ORDERS_AN_EDIT = re.compile(rf"{_LEAD_IN}(?:{_EDIT}|(?:how|what) about|without|with)\b")
_PAIRS_WORDS = re.compile(
    rf"{_LEAD_IN}(?:replac|chang|swap|switch|substitut|exchang|turn)\w* (?!it |this |that ).+ (?:with|to|into|for|by) "
    rf"|{_LEAD_IN}(?:add|insert|put)\w* .+ (?:before|after|between|in front of|the end|the start)\b"
    r"|(?!why|how come)(?:\S+ ){0,5}(?:instead of|rather than|in place of|⇒|=) |(?:\S+ ){1,5}instead(?:$|:)"
    r"|\S+ (?:should (?:be|become|read|say)|becomes) \S+$"
    r"|.*\b(?:(?:replaced|swapped|changed|switched) (?:with|by|for|to)"
    r"|(?:replacing|swapping|changing) .+ (?:with|for|to)) "
)
_CONTRASTS = re.compile(
    rf"{_LEAD_IN}(?:why|how come) (?:not(?: \S+){{1,5}}"
    rf"|(?:\S+ ){{1,7}}(?:rather than|instead of|(?:and|but) not)(?: \S+){{1,4}})$"
)
_PROTECTS = re.compile(r"\b(?:don't|do not|never|keep\w*|leav\w+|stays?|lock|preserve|hands off|without \w+ing)\b")


def forms(message: Plain) -> list[bool]:
    text = message.text
    edits = [_SUPPOSES.match(text), _ASKS_IF.search(text), _ORDERS_AN_EDIT.match(text), _PAIRS_WORDS.match(text)]
    protects, quotes = bool(_PROTECTS.search(text)), '"x"' in text
    others = [
        message.polite,
        message.points or _JARGON.search(text),
        _TECHNICAL.search(text) or message.points,
        (message.points or _JARGON.search(text)) and (message.polite or _QUESTION.match(text)),
        _STATEMENT.match(text),
        _CONTRASTS.match(text),
        quotes and protects,
        quotes and not protects,
    ]
    return [*map(bool, others + edits), any(edits)]
