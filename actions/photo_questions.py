"""Telling "why is the man running?", which is for the model, from "why?", which is for the bot."""

import re

from actions.chat import Chat
from actions.memory import Request
from explainers.english import content_stems
from explainers.vision.things import kinds_in

_SURE = 0.95
_ASKS = re.compile(r"(?i)\?\s*$|^\s*(?:wh(?:at|y|o|ere|en|ich|ose)|how|is|are|does|do|has|have)\b")
_TO_THE_BOT = re.compile(
    r"(?i)\b(?:models?|answers?|predict\w*|classif\w+|labels?|says?|said|thinks?|sure|certain|confiden\w+|probabilit\w+"
    r"|chang\w+|flip|edit\w*|explain|reasons?|regions?|matter\w*|rel(?:y|ies|ied)|you|your|i|pick\w*"
    r"|cho[io]?[sc]es?|data\w*|accura\w+|tasks?|examples?|versions?|instead|rather|why not"
    r"|how come|what if|what about|hid\w+|levels?)\b"
)
_NEVER = ("what_if", "new_input")


async def asks_about_photo(chat: Chat, requests: list[Request]) -> bool:
    said, task = chat.turn.text, chat.task
    if not (chat.photo_field and task.field_of_kind("choices")) or not _ASKS.search(said) or _TO_THE_BOT.search(said):
        return False
    if any(request.intent in _NEVER or request.details.get("kind") == "scene" for request in requests):
        return False
    labels = (await chat.subject()).prediction.probabilities if chat.memory.current and not chat.memory.draft else {}
    if not content_stems(said) - content_stems(" ".join([*labels, "not so then"])):
        return False
    return bool(kinds_in(said)) or len(said.split()) > 4 or next(iter(chat.ranking.values())) < _SURE
