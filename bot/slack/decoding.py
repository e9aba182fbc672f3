"""From Slack's encoding of a message back to what the person typed."""

import re

import emoji

_TOKEN = re.compile(r"<([^<>]*)>|&(?:amp|lt|gt);|:([\w+'-]{1,100}):")
_ENTITIES = {"&amp;": "&", "&lt;": "<", "&gt;": ">"}
_SKIN_TONES = {f"skin-tone-{number}": chr(0x1F3FB + number - 2) for number in range(2, 7)}


def as_typed(text: str, bot_user: str) -> str:
    """Without the mentions of the bot, which only address it."""
    return _TOKEN.sub(_decoded, re.sub(rf"<@{bot_user}(?:\|[^<>]*)?>[:,]? ?", "", text)).strip()


def _decoded(token: re.Match[str]) -> str:
    if token[1] is not None:
        return re.sub("|".join(_ENTITIES), _decoded_entity, _reference(token[1]))
    return _decoded_entity(token) if token[2] is None else _emoji(token[2]) or token[0]


def _decoded_entity(token: re.Match[str]) -> str:
    return _ENTITIES[token[0]]


def _reference(inside: str) -> str:
    target, _, label = inside.partition("|")
    if target.startswith(("@", "#")):
        return target[0] + label if label else target
    if target.startswith("!"):
        return label or f"@{target[1:]}"
    return label or target.removeprefix("mailto:")


def _emoji(name: str) -> str | None:
    if country := re.fullmatch("flag-([a-z]{2})", name):
        return "".join(chr(0x1F1E6 + ord(letter) - ord("a")) for letter in country[1])
    codes = (f":{name}:", f":{name.replace('-', '_')}:")
    found = (drawn for code in codes if (drawn := emoji.emojize(code, language="alias")) != code)
    return _SKIN_TONES.get(name) or next(found, None)
