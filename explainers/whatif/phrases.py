"""Regular expressions over whole words.

In `phrase("(take~|leave~) out?")` every name is one token, and `~` stands for all forms of a verb or noun.
"""

import re

from lemminflect import getAllInflections

VOCABULARY: set[str] = set()  # every word that some phrase mentions, for mending typos
QUOTED = "\ue000"  # stands for a quotation, whose words are never cues
LONG_TEXT = "\ue002"  # stands for a run of text too long to hold cues
ANY = "\ue001"  # in a pattern: any one token

_ATOM = re.compile(r"\(\?P<\w+>|\\\S|[^\s()|?*+]+|\s+")


def phrase(pattern: str) -> re.Pattern[str]:
    """Matches tokens that are each followed by one space."""
    return re.compile(_ATOM.sub(lambda match: _expand(match[0]), pattern))


def _expand(atom: str) -> str:
    if atom.isspace():
        return ""
    if atom.startswith("("):
        return atom
    if atom in (ANY, "#"):
        return r"(?:\S+ )" if atom == ANY else r"(?:[0-9]+(?:st|nd|rd|th)? )"
    forms = {atom.removeprefix("\\").removesuffix("~")}
    if atom.endswith("~"):
        inflections = getAllInflections(atom[:-1])
        forms |= {form for tag in inflections if tag[0] in "VN" for form in inflections[tag]} or {atom[:-1] + "s"}
    VOCABULARY.update(forms)
    return f"(?:(?:{'|'.join(map(re.escape, sorted(forms)))}) )"
