"""Words and their opposites, from opposites.txt."""

import re
from functools import cache
from pathlib import Path

from lemminflect import getInflection

_INFLECTIONS = {"n": ["NNS"], "v": ["VBZ", "VBD", "VBG"]}
# Never proposed, however well they would move a model.
UNWANTED = re.compile(
    r"fuck.*|shit.*|bullshit|bitch.*|cunt|ass|asses|asshole.*|dick|cock|pussy|whore.*|slut.*|bastard.*|damn.*|goddamn"
    r"|bloody|piss.*|retard.*|rap(e[ds]?|ing|ist)|porn.*|nigg.*|negro.*|fag.*|queer|gay|lesbian|homosexual.*|nazis?"
    r"|jew(s|ish)?|muslims?|autistic|hitler|penis|vagina|incest|sex|sexual.*|naked|nude|topless|pregnant"
    r"|blacks|whites|asians?|africans?|hispanics?|latinos?|caucasians?|arabs?|mexicans?|transgender|disabled|homeless"
    r"|genocide|holocaust|apartheid|massacres?|suicide|slave.*|terrorists?"
    # Put into someone's news story, a people, a faith or an armed group makes a slur.
    r"|(israel|iraq|saud|pakistan)is?|(palestin|iran|syr|russ|ukrain|ind|egypt|canad|austral|ital|christ)ians?"
    r"|(afgh|americ|germ|kore|europe)ans|kurd(s|ish)|sunnis?|shi(a|ites?)|islam.*|hindus?|catholics?|buddhists?|zionists?"
    r"|hamas|hezbollah|taliban|isis|qaeda|jihad.*|hostages?|putin|stalin|saddam|assad|gaddafi"
)


def _forms(kind: str, word: str) -> list[str]:
    if kind == "a":
        root = re.sub(r"(?<=[bp])le$|(?<=l)l$|(?<=u)e$", "", re.sub(r"(?<=[^aeiou])y$", "i", word))
        return [word, root + ("ally" if root.endswith("ic") else "ly")]
    return [word, *(getInflection(word, tag)[0] for tag in _INFLECTIONS.get(kind, []))]


@cache
def opposites() -> dict[str, list[str]]:
    found: dict[str, dict[str, None]] = {}
    for line in Path(__file__).with_suffix(".txt").read_text(encoding="utf-8").splitlines():
        if line.startswith("#"):
            continue
        kind, _, listed = line.rpartition(":")
        left, right = (zip(*(_forms(kind, word) for word in side.split()), strict=True) for side in listed.split("|"))
        for ones, others in zip(left, right, strict=True):
            for these, those in ((ones, others), (others, ones)):
                for word in these:
                    found.setdefault(word, {}).update(dict.fromkeys(other for other in those if other != word))
    return {word: list(others) for word, others in found.items()}
