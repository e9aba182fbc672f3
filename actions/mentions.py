"""What a question names: a label, a field, a task, or words of the input. Only the task and the input can tell."""

import re
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from rapidfuzz import fuzz, process

from explainers.results import Input
from explainers.tasks import Task, texts_of
from explainers.text import words

_QUOTED = re.compile(r"\"([^\"]+)\"|“([^”]+)”|«([^»]+)»|`([^`]+)`|(?<!\w)['‘](.+?)['’](?!\w)")
_REJECTING = re.compile(
    r"\b(?:not|no|never|\w+n['’]?t|instead of|rather than|opposed to|versus|vs|over|against)\b"
    r"(?:\W+(?:it|this|that|the|an?|be|been|as|label\w*|class\w*|answer|predict\w*|say|said|pick\w*|cho\w+|get|got"
    r"|flagged|model|text|review|one|option|you|considered|rated|about|under|in|to|choice))*\W*$"
)
_NAMES_A_LABEL = re.compile(
    r"\b(?:why not|why isn['’]?t it|why is it not|rather than|instead of|make it|turn it)\s+(?:say )?\W?(\w{3,})\W*$"
)
_ORDINALS = ("first", "second", "third", "fourth", "fifth", "sixth")
_POSITION = re.compile(
    rf"\b(?:({'|'.join(_ORDINALS)}|last)(?= (?:option|choice|answer|one)|$)"
    r"|(?:option|choice|answer) ([a-h1-8])\b|([a-h1-8])$)"
)
_NO_LABEL = frozenset(
    "different differently better worse flip change otherwise opposite around pass right correct wrong good bad this "  # noqa: SIM905
    "that then though smaller shorter convincing happen work switch nicer please now instead".split()
)
_FILLER = frozenset(
    "a an the this that these those it its i you me my we and or but not no don't dont do does did without with to of "  # noqa: SIM905
    "in on is are was be as so if please word words phrase part bit text sentence keep keeping leave leaving alone "
    "touch touching change changing edit editing alter altering fixed same stay stays must should has have intact "
    "unchanged untouched while still can could how what which why make rule rules ruled out label answer option "
    "alternative choice one again may now ok okay model prediction matter matters important".split()
)


class Mention(NamedTuple):
    name: str
    rejected: bool  # "why not neutral", "not the claim"


def _plain(text: str) -> str:
    return " ".join(re.findall(r"[^\W_]+(?:['’][^\W_]+)?", text.casefold()))


def mentions(said: str, names: Iterable[str]) -> list[Mention]:
    """The names in the order spoken. A name may be misspelt or inflected, or be one side of "Sci/Tech"."""
    plain = _plain(said)
    by_spelling: dict[str, str] = {}
    for name in names:
        for spelling in map(_plain, [name, *name.split("/"), re.sub(r"^(?:an?|the|by|on|in|at|to) ", "", name)]):
            if spelling and (spelling == _plain(name) or spelling not in _FILLER):
                by_spelling.setdefault(spelling, name)
    found: dict[int, str] = {}
    rest = plain
    for spelling in sorted(by_spelling, key=len, reverse=True):
        # A one-letter label is a word of the question unless it ends it or is written as a capital.
        if spelling in _FILLER and not plain.endswith(f" {spelling}") and f" {spelling.upper()} " not in said:
            continue
        if (at := f" {rest} ".rfind(f" {spelling} ")) >= 0:
            found[at] = by_spelling[spelling]
            rest = rest[:at] + "_" * len(spelling) + rest[at + len(spelling) :]
    for word in re.finditer(r"[^\W_]{4,}", rest):
        if word[0] not in _FILLER and (near := _near(word[0], by_spelling)):
            found[word.start()] = by_spelling[near]
    spoken = [Mention(found[at], bool(_REJECTING.search(plain[:at]))) for at in sorted(found)]
    return list({mention.name: mention for mention in spoken}.values())


def by_position(said: str, choices: list[str]) -> list[Mention]:
    """As in "the second option", "option 2" and "why not B"."""
    plain = _plain(said)
    if not choices or not (match := _POSITION.search(plain)):
        return []
    word = next(filter(None, match.groups()))
    index = next(names.index(word) for names in (_ORDINALS, "abcdefgh", "12345678", ["last"]) if word in [*names])
    chosen = choices[-1:] if word == "last" else choices[index : index + 1]
    return [Mention(choice, bool(_REJECTING.search(plain[: match.start()]))) for choice in chosen]


def _near(word: str, spellings: Iterable[str]) -> str | None:
    alike = [spelling for spelling in spellings if spelling[:1] == word[:1]]
    if best := process.extractOne(word, alike, scorer=fuzz.ratio, score_cutoff=80):
        return best[0]
    return next((s for s in alike if " " not in s and _same_stem(word, s)), None)


def _same_stem(one: str, other: str) -> bool:
    size = min(len(one), len(other), 6)
    return size >= 3 and one[:size] == other[:size] and (size >= 4 or len(one) > 5) and size >= min(len(other), 6)


def unknown_label(said: str) -> str | None:
    """The word in "why not …" or "make it …", for use when no label was found."""
    match = _NAMES_A_LABEL.search(said.casefold())
    return match[1] if match and match[1] not in _NO_LABEL else None


def without_quotes(said: str) -> str:
    return _QUOTED.sub(" ", said)


def input_phrases(said: str, input: Input, ignoring: Iterable[str] = ()) -> list[str]:
    """The quoted phrases of `said`, else its runs of words that occur in the input. Spelt as in the input."""
    texts = [text for value in input.values() for text in texts_of(value)]
    spellings = {text[a:b].casefold(): text[a:b] for text in texts for a, b in words(text)}
    whole = "\n".join(texts).casefold()

    def spelt(word: str) -> str | None:
        near = process.extractOne(word, spellings.keys(), scorer=fuzz.ratio, score_cutoff=82) if word[4:] else None
        return spellings.get(word) or (spellings[near[0]] if near else None)

    if quotes := [next(filter(None, match.groups())).strip() for match in _QUOTED.finditer(said)]:
        return [found for q in quotes if (found := q if q.casefold() in whole else spelt(q.casefold()))]
    skipped = _FILLER | {word for name in ignoring for word in _plain(name).split()}
    phrases: list[str] = []
    previous_end = -2
    for start, end in words(said):
        word = said[start:end].casefold()
        if (word not in skipped or said[:start].endswith("the word ")) and (found := spelt(word)):
            if start == previous_end + 1 and f"{phrases[-1]} {found}".casefold() in whole:
                found = f"{phrases.pop()} {found}"
            phrases.append(found)
            previous_end = end
    return phrases


def task_named(said: str, tasks: Mapping[str, Task], current: str) -> str | None:
    """By its name or initials, else by the words of its description, fields and labels."""
    spoken = _plain(said).split()
    joined, initials = "".join(spoken), "".join(word[0] for word in spoken)

    def score(name: str) -> tuple[float, bool]:
        task, short = tasks[name], _plain(name).replace(" ", "")
        about = _plain(" ".join([name, task.description, *task.labels, *task.rename.values()])).split()
        about += [field.name for field in task.fields]
        shared = sum(word not in _FILLER and bool(_near(word, about)) for word in spoken if word[3:])
        called = short in spoken or (len(short) > 3 and short in joined) or (len(short) > 2 and short in initials)
        return 10 if called else shared, name != current

    best = max(tasks, key=score)
    return best if score(best)[0] else None
