"""Words and their opposites, from opposites.txt."""

import re
from functools import cache
from pathlib import Path

# Never proposed, however well they would move a model.
UNWANTED = re.compile(
    r"fuck.*|shit.*|bullshit|bitch.*|cunt|ass|asses|asshole.*|dick|cock|pussy|whore.*|slut.*|bastard.*|damn.*|goddamn"
    r"|bloody|piss.*|retard.*|rap(e[ds]?|ing|ist)|porn.*|nigg.*|negro.*|fag.*|queer|gay|lesbian|homosexual.*|nazis?"
    r"|jew(s|ish)?|muslims?|autistic|hitler|penis|vagina|incest|sex|sexual.*|naked|nude|topless|pregnant"
    r"|blacks|whites|asians?|africans?|hispanics?|latinos?|caucasians?|arabs?|mexicans?|transgender|disabled|homeless"
    r"|genocide|holocaust|apartheid|massacres?|suicide|slave.*|terrorists?"
)


def _forms(kind: str, word: str) -> list[str]:
    root = re.sub(r"(?<=[^aeiou])y$", "i", word)
    plural = root + ("es" if re.search(r"(s|sh|ch|x|i)$", root) else "s")
    if kind == "n":
        return [word, plural]
    if kind == "a":
        return [word, re.sub(r"(?<=ic)$", "al", re.sub(r"(?<=[bp])le$|(?<=l)l$|(?<=u)e$", "", root)) + "ly"]
    if kind == "v":
        stem = (
            word + word[-1] if re.search(r"^[^aeiou]*[aeiou][^aeiouwxy]$|^(regret|excel|admit|begin)$", word) else word
        )
        return [
            word,
            plural,
            (root if stem == word else stem).removesuffix("e") + "ed",
            re.sub(r"(?<!e)e$", "", stem) + "ing",
        ]
    return [word]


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
