"""A new number, colour or day takes the place of the input's own, whatever words come with it."""

from collections.abc import Iterator

from explainers.english import word_set
from explainers.lexicon import NEGATIONS, can_be, is_content, kind_of, stem
from explainers.typography import Edit
from explainers.whatif.implied.supposition import Guess, Supposition

_LIGHT_VERBS = word_set("take cost give happen last rate pay get wait say come go score make occur spend")


def same_kind(said: Supposition) -> Iterator[Guess]:
    document, keys = said.document, said.keys
    new = [at for at, key in enumerate(keys) if kind_of(key) and not said.places(key)]
    if len(new) != 1:
        return
    kind, text, after = kind_of(keys[new[0]]), said.text(new[0], new[0] + 1), new[0] + 1
    others = [key for key in keys if key != keys[new[0]] and is_content(key)]
    shared = [at for key in others for at in said.places(key)[:20]]
    unit = next((key for key in keys[after:][:1] if can_be(key, "NOUN")), "")
    strangers = [key for key in others if not said.places(key) and key != unit]
    cost = 1.2 + sum(0.6 if stem(key) in _LIGHT_VERBS else 2.5 for key in strangers) + 3 * bool(NEGATIONS & set(keys))
    old = document.of_kind(kind, said.region) or (document.of_kind("rating", said.region) if kind == "number" else [])
    for token in (token for token in old[:50] if token.key not in others):
        at, was = document.index_at(token.start), document.text[token.start : token.end]
        end = token.start + was.index("/") if "/" in was and "/" not in text else token.end
        edits = [Edit(token.start, end, text.capitalize() if was.istitle() and kind in ("day", "month") else text)]
        misfit = 2.5 * bool(unit and not said.places(unit) and kind_of(token.key) != "rating")
        if unit and kind == "number" and can_be(said.key(at + 1), "NOUN"):  # "six hours" becomes "ten minutes"
            edits.append(said.put(at + 1, at + 2, said.text(after, after + 1)))
            misfit = 0.5 * (stem(unit) != stem(said.key(at + 1)))
        distance = min((abs(at - place) - 0.5 * (place > at) for place in shared), default=0)
        yield Guess(cost + misfit + min(0.35 * distance, 3), tuple(edits))
