"""Turns "put this there" into splices, with the spaces, capitals, commas and a/an that a person would expect."""

import re
from collections.abc import Iterable
from typing import Literal, NamedTuple

from explainers.lexicon import can_be, fold, is_known
from explainers.text import Splice


class Edit(NamedTuple):
    start: int
    end: int
    text: str
    # "before" and "after" insert beside the text at `start`; "exact" is left as it is.
    how: Literal["replace", "before", "after", "clause", "exact", "item"] = "replace"


_NEAR = 40  # characters of context that any rule looks at
_SENTENCE_START = re.compile(r"(?:\A|[.!?…][\"'”’)]*\s|\n|>)[\s\"“‘(]*\Z")
_ARTICLE = re.compile(r"(?<![\w'’-])(an?) +[\"“‘']?\Z", re.IGNORECASE)
_VOWEL_SOUND = re.compile(
    r"(?!uni(?!m|n|d)|us[eu]|ut[io]|ur[aio]|ubi|eu|ewe|one\b|once)[aeiou]|h(?:our|onest|onou?r|eir)|8|1[18]\b", re.I
)
_ATTRIBUTE_STARTS = re.compile(r"\b(?:an?|the|this|that|my) \Z", re.IGNORECASE)
_ATTRIBUTE_BEFORE = re.compile(r"\b(?:an?|the|this|that|my) (\w+), \Z", re.IGNORECASE)
_WORD = re.compile(r"[\w'’]+")
_JOINT_BEFORE = re.compile(r"(?:[,;:]| [-–—])? *(?:\b(?:and|but|or|yet|so|because|although|though|while|which) +)?\Z")
_JOINT_AFTER = re.compile(r"(?:[,;:]| [-–—])? *(?:(?:and|but|or|yet|so|because) +)?")
_CLOSING = ".,;:!?…)]”"


def splices_for(text: str, edits: Iterable[Edit]) -> list[Splice] | None:
    """None if two edits claim the same characters."""
    joined: list[Edit] = []
    for edit in sorted({edit for edit in edits if edit.text or edit.start < edit.end}):
        last = joined[-1] if joined else None
        if last and edit.start < last.end:
            return None
        if last and not last.text and not edit.text and edit.how != "exact" and not text[last.end : edit.start].strip():
            joined[-1] = last._replace(end=edit.end)
        else:
            joined.append(edit)
    found: list[Splice] = []
    for index, edit in enumerate(joined):
        # Tidying may reach into the text around an edit, but never into another edit.
        low = found[-1].end if found else 0
        high = joined[index + 1].start if index + 1 < len(joined) else len(text)
        start, end, new = _fitted(text, edit)
        if start < low or end > high:
            start, end, new = _fitted(text, edit, tidy=False)
        found.append(Splice(max(start, low), max(min(end, high), low), new))
    return [splice for splice in found if text[splice.start : splice.end] != splice.text]


def fitted(text: str, start: int, end: int, new: str) -> Splice:
    """One change of askwhy's own. Unlike a person's words, these may take the capitals of those they replace."""
    shouted = text[start:end].isupper() and end - start > 4
    return _fitted(text, Edit(start, end, new.upper() if shouted else new, "before" if start == end else "replace"))


def starts_sentence(text: str, position: int) -> bool:
    return bool(_SENTENCE_START.search(("x" if position > _NEAR else "") + _left(text, position)))


def _left(text: str, position: int) -> str:
    return text[max(0, position - _NEAR) : position]


def _fitted(text: str, edit: Edit, tidy: bool = True) -> Splice:
    if edit.how == "exact":
        return Splice(*edit[:3])
    if not edit.text:
        splice = _removal(text, edit, tidy)
    elif edit.how in ("before", "after"):
        splice = _insertion(text, edit, tidy)
    else:
        splice = _replacement(text, edit)
    return _with_article(text, splice) if tidy else splice


def _capitalised(text: str) -> str:
    return text if text[1:2].isupper() else text[:1].upper() + text[1:]


def _replacement(text: str, edit: Edit) -> Splice:
    start, end, new, _ = edit
    old = text[start:end]
    if fold(old) != fold(new) and old[:1].isupper():
        around = _left(text, start) + old + text[end : end + _NEAR]
        if around.isupper() and around != old:
            new = new.upper()
        elif starts_sentence(text, start):
            new = _capitalised(new)
    if new[0].isalnum() and not old[:1].isalnum() and text[start - 1 : start].isalnum():
        new = " " + new  # a word in place of a mark
    elif new[0] in ",.;!?" and old[:1].isalnum() and text[start - 1 : start] == " ":
        start -= 1
    return Splice(start, end, new)


def _insertion(text: str, edit: Edit, tidy: bool) -> Splice:
    at, new = edit.start, edit.text
    attaches = new[0] in _CLOSING and not re.match(r"[:;]-?[()DP]", new)
    if edit.how == "after":
        if not new.strip("!?.") and text[at - 1 : at] == "." and text[at - 2 : at] != ".." and tidy:
            return Splice(at - 1, at, new)
        return Splice(at, at, new if attaches else " " + new)
    if attaches and text[at - 1 : at] == " ":
        return Splice(at - 1, at - 1, new)
    word = _WORD.match(text, at)
    if not word and text[at : at + 1] in _CLOSING:
        return Splice(at, at, " " + new)
    if word and word[0][0].isupper() and starts_sentence(text, at):
        new = _capitalised(new)
        common = is_known(fold(word[0])) and not re.match(r"I\b|.[A-Z]", word[0])
        if tidy and common and (new[-1].isalnum() or new[-1] == ","):
            return Splice(at, at + 1, f"{new} {text[at].lower()}")
    return Splice(at, at, new + " ")


def _removal(text: str, edit: Edit, tidy: bool) -> Splice:
    start, end = edit.start, edit.end
    opened, capital = starts_sentence(text, start), text[start : start + 1].isupper()
    if text[start - 1 : start].isalnum() and text[start : start + 1] in "n'’" and text[end - 1] == "t":
        return Splice(start, end, "")  # the end of "wasn't"
    if not any(map(str.isalnum, text[start:end])) and text[start - 1 : start].strip():
        return Splice(start, end, " " if text[start - 1].isalnum() and text[end : end + 1].isalnum() else "")
    for opener, closer in ('""', "“”", "()", "[]") if tidy else ():
        # Leave no half of a pair behind, and no empty pair.
        if (
            text[end : end + 1] == closer
            and text[start:end].count(opener) + text[start:end].count(closer) * (opener != closer) == 1
        ):
            end += 1
        elif text[end : end + 1] == closer and text[start - 1 : start] == opener:
            start, end = start - 1, end + 1
    if edit.how == "clause" and tidy:
        if opened and (joint := _JOINT_AFTER.match(text, end)):
            end = joint.end()
        elif joint := _JOINT_BEFORE.search(_left(text, start)):
            start -= len(joint[0])
    left, right = _left(text, start), text[end : end + _NEAR]
    is_adjective = tidy and can_be(fold(text[start:end]), "ADJ")
    if right.startswith(",") and (left.endswith((": ", "; ")) or (is_adjective and _ATTRIBUTE_STARTS.search(left))):
        end += 1
    elif (
        is_adjective
        and (earlier := _ATTRIBUTE_BEFORE.search(left))
        and can_be(fold(earlier[1]), "ADJ")
        and right[:1] == " "
    ):
        start -= 2  # the last of "boring, overlong"
    elif tidy and left.endswith(", ") and right.startswith((" and ", " or ")) and text[end - 1] != ",":
        start -= 2  # the last but one of a list
    elif tidy and opened and (stray := re.match(r"[,;:]|[.!?]+(?=\s|\Z)", right)):
        end += stray.end()
    elif tidy and left.endswith(", ") and right.lstrip(" ")[:1] in ("", *",.;!?"):
        # An aside loses both of its commas; an item of a list, one.
        aside = right[:1] == "," and fold(text[start:end]).endswith(("ly", "however", "though", "course"))
        start, end = start - 2 - left.endswith(" , "), end + aside
    left, right = _left(text, start), text[end : end + _NEAR]
    before, after = len(left) - len(left.rstrip()), len(right) - len(right.lstrip())
    gap_before, gap_after = left[len(left) - before :], right[:after]
    if not right.strip() or (not after and right[0] in _CLOSING) or gap_after.count("\n") > gap_before.count("\n"):
        start, end = start - before, end + (after if start == before else 0)
    elif before or not left or left[-1] in '([“‘">':
        end += after
    word = _WORD.match(text, end)
    if tidy and opened and capital and word and word[0].islower():
        return Splice(start, end + 1, text[end].upper())
    return Splice(start, end, "")


def _with_article(text: str, splice: Splice) -> Splice:
    space = " " if splice.text.startswith(" ") else ""
    article = _ARTICLE.search(_left(text, splice.start) + space)
    following = _WORD.match((splice.text + text[splice.end : splice.end + _NEAR]).lstrip())
    gap = len(article[0]) - len(space) if article else 0
    if not article or not following or (article[1] == "A" and not starts_sentence(text, splice.start - gap)):
        return splice
    word = following[0]
    spelt_out = word.isupper() and word.isalpha() and not is_known(fold(word))
    vowel = word[0] in "AEFHILMNORSX" if spelt_out else _VOWEL_SOUND.match(word)
    wanted = article[1][0] + ("n" if vowel else "")
    if wanted.lower() == article[1].lower():
        return splice
    start = splice.start - gap
    return Splice(start, splice.end, wanted + text[start + len(article[1]) : splice.start] + splice.text)
