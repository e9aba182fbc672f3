"""The meaning of clauses that name no operation: "dull was fun", "it said …", "it were more polite"."""

from collections.abc import Iterator
from dataclasses import replace as changed

from explainers.lexicon import (
    AUXILIARIES,
    DEGREES,
    DETERMINERS,
    FUNCTION_WORDS,
    LINKING,
    NEGATIONS,
    PRONOUNS,
    can_be,
    is_comparative,
    is_content,
    is_finite_verb,
    kind_of,
    stem,
    word_set,
)
from explainers.text import Span
from explainers.typography import Edit
from explainers.whatif import cues, operations
from explainers.whatif.implied import guesses
from explainers.whatif.phrases import ANY, LONG_TEXT, VOCABULARY, phrase
from explainers.whatif.steps import CONFIRM, MAX_OPTIONS, WHICH, Clause, Step, short
from explainers.whatif.targets import Target
from explainers.whatif.units import within

_CLOSE = 0.3  # guesses that differ by less are both offered
_STYLES = word_set(
    "formal informal polite impolite rude sarcastic ironic casual angry enthusiastic professional neutral positive"
    " negative concise brief verbose poetic passive active aggressive emotional objective subjective vague specific"
    " simple grammatical ungrammatical misspelt misspelled harsh gentle friendly funny serious childish"
    " wordy shorter longer simpler"
)
_ABOUT_WRITING = word_set(
    "tone style wording language grammar spelling typo typos tense voice slang sarcasm irony reviewer author writer"
    " written sound sounded sounds phrased worded translate translated paraphrase paraphrased rewrite rewritten"
    " rephrase rephrased reword reworded shorten shortened summarise summarize summarised summarized simplify soften"
    " tone exaggerate negate negated expand lengthen french spanish german italian chinese japanese english opposite"
    " synonym synonyms antonym antonyms adjectives adverbs verbs nouns names pronouns swearing profanity insults"
    " compliment compliments praise complaint complaints criticism negativity positivity gender genders detail details"
)
_GENRES = word_set("headline question review tweet poem version story statement complaint email one")
_OPERATION = phrase(cues.OPERATION)
_VAGUE = phrase("((something|anything) (else|different)?|(a|another|some|one|a few) (different|new|other)? word~)")
_DESCRIPTION = phrase(
    f"(something|anything) {ANY}+|(a|an|some|its|the|another|more|one) {ANY}* (synonym~|antonym~|opposite"
    "|word~|sentence~"
    f"|line|phrase|adjective~|compliment~|praise|complaint~|criticism|detail~|typo~|remark|comment|note|apology|joke"
    f"|sarcasm|disclaimer|mention|context) ((about|on|that|of|for|praising|like|which) {ANY}+)?"
    f"|(all|any)? the? {ANY}? (adjectives|adverbs|verbs|nouns|names|pronouns|words|parts|bits|stuff|sarcasm|typos"
    "|negativity|swearing|profanity|insults|complaints|criticism|praise|slang|synonyms|spelling|grammar"
    "|tone|wording|style)"
)


def is_description(keys: tuple[str, ...]) -> bool:
    """Whether words describe a text ("something nicer") rather than give it."""
    return (
        len(keys) < 16
        and keys[:2] != ("something", "like")
        and bool(_DESCRIPTION.fullmatch("".join(f"{key} " for key in keys)))
    )


def is_vague(keys: tuple[str, ...]) -> bool:
    return bool(_VAGUE.fullmatch("".join(f"{key} " for key in keys)))


def described(clause: Clause) -> Iterator[Step]:
    target = clause.targets[0] if clause.targets else None
    yield Step(0, describes=target.spans[0] if target and target.spans else clause.home)


def _is_style(keys: tuple[str, ...]) -> bool:
    core = [key for key in keys if key not in ("a", "bit", "little", "lot", "much", "slightly", "way", "even", "very")]
    if not core or len(core) > 12:
        return False
    graded = core[0] in ("more", "less", "about") or is_comparative(core[0]) or core[0] in ("better", "worse")
    return (
        graded
        or bool({core[0], core[0][:-1], core[0][:-2]} & _STYLES)
        or bool(_ABOUT_WRITING & set(core))
        or core in (["question"], ["short"], ["long"])
    )


def becomes(clause: Clause) -> Iterator[Step]:
    """Is "X was Y" about the word X, or about the thing?"""
    target, new, document = clause.targets[0], clause.new, clause.document
    is_style = (
        not new.quoted and not new.is_doubtful and _is_style(new.keys) and new.keys[-1] not in document.vocabulary
    )
    if target.typed.lower() == "it" and not target.mentioned and is_style:
        target = Target((clause.home,), "it", 0.7, "field")
    if not new.text:
        yield from operations.remove(clause)
    elif target.kind in ("field", "sentence", "clause") and is_style:
        is_about_thing = new.keys[-1] not in _STYLES and any(map(document.find, ("it was", "it is")))
        yield Step(2 * is_about_thing - 1 - new.cost, describes=(target.spans or [clause.home])[0])
    elif target.kind == "field":
        yield from version(changed(clause, region=target.spans[0] if target.spans else None), named=target.cost < 0)
    elif target.mentioned or new.quoted or target.kind != "words":
        yield from (changed(step, cost=step.cost - 0.3 * new.cost) for step in operations.replace(clause))
    elif not target.spans:
        if not set(target.typed.lower().split()) <= FUNCTION_WORDS:
            yield from operations.replace(clause)
    else:
        inside = document.tokens_in(target.spans[0])
        if not inside:
            return
        head, after = inside[-1].key, document.verb_after(document.index_at(target.spans[0][1]))
        cost = _unlike(head, new.keys, document.key(after), document.key(after + 1))
        is_described = can_be(document.key(document.index_at(inside[0].start) - 1), "ADJ") and can_be(head, "NOUN")
        is_described |= (
            is_finite_verb(document.key(after)) and not can_be(document.key(after), "ADJ") and head.endswith("ing")
        )
        if is_described or inside[0].key in DETERMINERS or f"the {target.typed.lower()}" in clause.message.said.lower():
            cost = max(cost, 6 * (can_be(new.keys[-1], "ADJ") and new.keys[0] not in DETERMINERS))
        if new.keys[0] in ("a", "an") and len(new.keys) > 1 and (new.keys[1] in PRONOUNS or inside[0].key == "the"):
            new, cost = (
                changed(new, text=new.text.split(maxsplit=1)[-1], keys=new.keys[1:]),
                cost * (head not in PRONOUNS),
            )
        for step in operations.replace(changed(clause, new=new)):
            yield changed(step, cost=step.cost + cost, question=step.question or (CONFIRM if cost > 5 else None))


def made(clause: Clause) -> Iterator[Step]:
    """As "make the hotel quiet" supposes that it was."""
    yield from becomes(clause)
    target, new = clause.targets[0], clause.new
    if target.kind == "words" and target.spans and not target.mentioned:
        step = _implied(changed(clause, new=changed(new, text=f"{target.typed} was {new.text}")))
        yield from [step] if step else []


def whole(clause: Clause) -> Iterator[Step]:
    yield from operations.replace(changed(clause, targets=[Target((clause.home,), "", kind="field")]))


def nothing_but(clause: Clause) -> Iterator[Step]:
    """After "it only said", a whole text is expected, so its length counts for less."""
    yield from (changed(step, cost=step.cost - 0.4 * clause.new.cost) for step in whole(clause))


def rewritten(clause: Clause) -> Iterator[Step]:
    """After "change it to", a word or two is meant for some part, and more is the new text."""
    new = clause.new
    if not new.quoted and new.keys[0] in ("a", "an") and new.keys[-1] in _GENRES:
        yield Step(-1, describes=clause.home)
    else:
        yield from whole(clause) if len(new.keys) > 2 else version(clause)


def pointed_at(clause: Clause) -> Iterator[Step]:
    """Words of the input, and nothing that says what to do with them."""
    target = clause.targets[0]
    if target.spans and target.kind != "field" and (target.mentioned or target.cost == 0):
        question = f"What should I do with “{short(target.typed)}”? I can take it out, or you can give me other words."
        yield changed(next(operations.remove(clause)), question=question)


def _unlike(old: str, new: tuple[str, ...], following: str, then: str) -> float:
    """How badly the new words would fit in the old word's place."""
    is_noun_phrase = new[0] in DETERMINERS and len(new) > 1
    if old in PRONOUNS:
        return 0 if new[0] in PRONOUNS else 6
    if kind_of(old) or old in FUNCTION_WORDS:
        return 0
    if can_be(old, "NOUN") and following in LINKING:
        if is_noun_phrase:
            # "The woman was a man", but "the plot was a mess" may be about the plot.
            return 3 if then in DETERMINERS else 0.3 * can_be(then, "ADJ") * (not then.endswith("ing"))
        return 0 if can_be(new[-1], "NOUN") and not can_be(new[-1], "ADJ") and len(new) == 1 else 6
    if is_noun_phrase:
        return 0
    content = [key for key in new if key not in DEGREES | NEGATIONS] or list(new)
    if can_be(old, "NOUN") and not can_be(old, "ADJ") and (can_be(content[0], "ADJ") or content[0] in FUNCTION_WORDS):
        return 0.8 if can_be(content[-1], "NOUN") and len(content) > 1 and new[0] not in FUNCTION_WORDS else 6
    alike = any(can_be(old, part) and can_be(content[-1], part) for part in ("NOUN", "ADJ", "VERB", "ADV"))
    return 0.3 if alike else 2


def _implied(clause: Clause) -> Step | None:
    document, text = clause.document, clause.new.text
    found = guesses(document, text, clause.home)
    if not clause.region and len(document.input) > 1:
        elsewhere = guesses(document, text, (0, len(document.text)))
        found = sorted([*found, *(guess._replace(cost=guess.cost + 2.5) for guess in elsewhere)])
    if not found:
        return None
    ways = tuple(dict.fromkeys(guess.edits for guess in found if guess.cost < found[0].cost + _CLOSE))
    question = WHICH if len(ways) > 1 else None if found[0].is_sure else CONFIRM
    return Step(found[0].cost - clause.new.cost, ways[:MAX_OPTIONS], question)


def version(clause: Clause, named: bool = False) -> Iterator[Step]:
    """As in "what if it said …": a whole new text, or new words for a part that has to be found."""
    document, new, home = clause.document, clause.new, clause.home
    old = {stem(token.key) for token in document.tokens_in(home)[:200] if token.is_word}
    if not new.quoted and FUNCTION_WORDS.issuperset(new.keys):
        return
    if named and new.keys[0] == "that" and len(new.keys) > 2 and not new.quoted:  # "the claim is that …"
        new = changed(new, text=new.text[4:].lstrip(), keys=new.keys[1:])
        clause = changed(clause, new=new)
    (everything,) = next(whole(clause)).ways
    count, sentences = sum(key[:1].isalnum() for key in new.keys), len(within(document.sentences, home))
    announced = clause.message.said[: max(0, clause.message.said.find(new.text))].rstrip(" \n\"“'‘").endswith(":")
    written_out = count > 2 and new.text[0].isupper() and (new.quoted or bool(new.closing) or "." in new.text)
    has_verb = any(key in AUXILIARIES | PRONOUNS or can_be(key, "VERB") for key in new.keys[1:] + new.keys[:1])
    covers = len(old & {stem(key) for key in new.keys}) >= 0.6 * len(old)
    part = None if LONG_TEXT in new.keys else _implied(clause)
    fits = part is not None and part.cost + new.cost < 0.8 * count + 0.7
    stands_alone = (sentences == 1 and new.quoted) or (not fits and (named or covers))
    if LONG_TEXT in new.keys or announced or written_out or (count > 2 and stands_alone):
        yield Step(0.3 - 0.75 * new.cost - 2 * announced, (everything,))
    elif part and fits:
        yield changed(part, cost=part.cost + 0.1)
    elif clause.last_spot and count < 3:
        yield from operations.replace(changed(clause, targets=[Target((clause.last_spot,), "")]))
    elif count > 2 and has_verb and new.quoted:
        yield Step(0.3, (everything,))
    else:
        ways = (*_likely_places(clause)[: MAX_OPTIONS - 2], everything, *next(operations.append(clause)).ways)
        yield Step(1.5, ways, f"Where should “{short(new.text)}” go?")


def _likely_places(clause: Clause) -> list[tuple[Edit, ...]]:
    if len(clause.new.keys) > 2 or not can_be(clause.new.keys[-1], "ADJ"):
        return []
    adjectives: list[Span] = [
        token[:2] for token in clause.document.tokens_in(clause.home)[:200] if can_be(token.key, "ADJ")
    ]
    return [(Edit(*span, clause.new.text),) for span in adjectives[:MAX_OPTIONS]]


def supposed(clause: Clause) -> Iterator[Step]:
    """A bare statement, which has only the input to go by."""
    new, document = clause.new, clause.document
    if new.quoted or LONG_TEXT in new.keys:
        yield from version(clause)
        return
    content = list(filter(is_content, new.keys))
    if _ABOUT_WRITING & set(content) - document.vocabulary and not new.is_doubtful:
        yield Step(2.2 - new.cost, describes=clause.home)
    is_lead_in = new.keys[0] in ("if", "what", "suppose", "imagine") or new.keys[:2] in (("it", "said"), ("i", "said"))
    if is_lead_in or (content and content[0] not in document.vocabulary and _OPERATION.fullmatch(f"{content[0]} ")):
        return
    if step := _implied(clause):
        names_act = any(
            key == "became" or _OPERATION.fullmatch(f"{key} ") for key in set(new.keys) - document.vocabulary
        )
        yield changed(step, cost=step.cost + 1.5 * names_act)
    if clause.last_spot and content and len(new.keys) < 3 and not document.vocabulary & set(content):
        for step in operations.replace(changed(clause, targets=[Target((clause.last_spot,), "")])):
            yield changed(step, cost=step.cost + 0.5)
    elif content and len(new.keys) < 3 and _is_style(new.keys):
        yield Step(1, describes=clause.home)
    elif (
        content
        and len(new.keys) > 2
        and new.keys[0] in PRONOUNS
        and new.keys[1] not in LINKING
        and not VOCABULARY.issuperset(content)
    ):
        yield Step(3, describes=clause.home)
