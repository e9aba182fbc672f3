"""Which moves are worth trying on a text, at each level of effort."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from explainers.editing import copying, rules
from explainers.editing.conditions import condition_in
from explainers.editing.infilling import Masked
from explainers.editing.moves import Draft, Move
from explainers.editing.opposites import opposites
from explainers.editing.search import Search, lower_words, overlaps
from explainers.editing.substitutions import Substitutions
from explainers.editing.tools import Tools
from explainers.english import FUNCTION_WORDS, content_stems, is_negation, stem
from explainers.predictors.base import UNDECIDED
from explainers.text import Span, Splice, splices, surroundings
from explainers.typography import starts_sentence
from explainers.why.weights import Weigher

LONG = 60  # words
# Of Predictor.cost. The dearer a pass, the fewer moves are tried, and the more of them are taken at once.
DEAR, DEARER, TOO_DEAR = 12, 30, 120


class Proposer:
    def __init__(self, search: Search, tools: Tools) -> None:
        self.search, self.tools = search, tools
        vocabulary, contrast = tools.vocabulary(search.control), search.contrast
        self.vocabulary = vocabulary
        self._rows: dict[str, int] = {}
        self._conflicts = False  # the answer comes from where the fields differ
        self.source = ""  # a text to copy from
        choices = search.predictor.task.field_of_kind("choices")
        choices = None if search.predictor.task.field_of_kind("image") else choices  # the answer is in the photo
        self._swaps_choices = choices not in (None, search.field.name)
        avoided = {stem(word) for word in search.added_before - FUNCTION_WORDS}
        if table := tools.leans(search.control):
            leans, self._rows, self._leans = table.toward_foil(contrast)
        elif self._swaps_choices:
            self.source = contrast.foil
            leans = (
                2.5 * vocabulary.vectors @ (vocabulary.vector(contrast.foil) - vocabulary.vector(contrast.fact))
            ).clip(-1, 1)
        else:
            leans = np.zeros(len(vocabulary.words), dtype=np.float32)
            agreement = None if choices else tools.label_of_agreement()
            self._conflicts = agreement != contrast.fact
            if agreement == contrast.foil:
                self.source = " ".join(copying.nearest_sentences(search.other_text, search.field.text, 2))
                leans[[i for word in Draft(self.source).words if (i := vocabulary.index.get(word)) is not None]] = 0.8
            else:
                avoided |= content_stems(search.other_text)
        self._restated: dict[str, list[Move]] = {}
        self.substitutions = Substitutions(vocabulary, leans, avoided)
        self._salience: dict[str, np.ndarray] = {}
        self._pass_cost = search.predictor.cost(search.field.input)

    @property
    def has_leans(self) -> bool:
        return bool(self._rows)

    @property
    def is_polar(self) -> bool:
        """With two labels or a flag, the opposite of a word for the fact is a word for the foil."""
        contrast = self.search.contrast
        return self.has_leans and (len(contrast.direction) == 2 or contrast.offset is not None)

    @property
    def first_effort(self) -> int:
        return 0 if self.is_polar and self._pass_cost <= TOO_DEAR else 2 if self.has_leans else 1

    def moves(self, draft: Draft, effort: int, settled: Sequence[Span]) -> list[Move]:
        """Most promising first. Nothing in `settled` is touched.

        Efforts 0 and 1 need no gradient and keep to moves that change the meaning; 2 adds any word that fits.
        """
        fixed = [*self.search.fixed(draft.text), *settled]
        blame = self._blame(draft, effort)
        blame[[overlaps(span, fixed) for span in draft.spans]] = 0
        found = []
        for move in self._generate(draft, blame, effort):
            changed = {word for start, end, _ in move.splices for word in lower_words(draft.text[start:end])}
            added = {word for splice in move.splices for word in lower_words(splice.text)} - changed
            if not move.size or move.is_ungrammatical(draft) or (added and added <= self.search.added_before):
                continue
            if changed & self.search.changed_before:  # "another" should change something else, if anything else works
                move.oddness += 1
                move.promise -= 0.4
            if not any(overlaps(splice[:2], fixed) for splice in move.splices):
                found.append(move)
        return sorted(found, key=lambda move: -move.promise)

    def _generate(self, draft: Draft, blame: np.ndarray, effort: int) -> Iterator[Move]:
        ranked = [int(site) for site in np.argsort(-blame, kind="stable") if blame[site] > 0]
        scale = 1 + min(len(draft.words) // 25, 40)
        contrast, words = self.search.contrast, self.substitutions
        yield from rules.negations(draft, blame)
        yield from rules.numbers(draft, blame)
        if self._swaps_choices:
            yield from copying.choice_swaps(draft, blame, contrast.fact, contrast.foil)
        if self.source and (effort > 1 or not self._swaps_choices):
            sites = ranked[: 4 + effort]
            yield from copying.phrase_swaps(draft, blame, sites, self.source, self.vocabulary, 12 * min(effort, 3))
            yield from rules.deletions(draft, blame, sites)
            if not self._swaps_choices and 0 < len(draft.words) < LONG:
                (nearest,) = copying.nearest_sentences(self.source, draft.text, 1)
                yield from copying.steps_towards(draft, blame, nearest)
                conditional = self.search.request.goal == "convincing" and condition_in(nearest)
                yield from copying.quotation(draft, nearest) if effort > 2 or conditional else ()
        if self.source and effort > 1:
            yield from self._restatements(draft, blame)
        if self.has_leans and effort > 3 and self.search.predictor.task.prompt and contrast.foil not in draft.text:
            # A model that reads its labels' names is moved by a tag.
            yield Move.of(draft, [Splice(end := len(draft.text.rstrip()), end, f" Topic: {contrast.foil}")], 2, 0.3)
        if effort > 3 and not self.has_leans and contrast.foil.lower() in UNDECIDED:
            yield from rules.beside_the_point(draft)
        if self.source and effort < 2 and self._swaps_choices:
            return
        opposable = [site for site in ranked if draft.lower[site] in opposites() and not self._in_name(draft, site)]
        worthwhile = [site for site in opposable if blame[site] > 0.1][: 2 if self.source else scale + 2 + 2 * effort]
        yield from words.opposites(draft, blame, worthwhile, min(1 + effort, 3))
        if self.source and self.search.other_text and (effort < 4 or self.search.request.goal == "convincing"):
            return  # words picked only to move the model would make nonsense of a statement of fact
        sites = ranked[: min(scale, 12) + min(effort + 1, 5)]
        if effort > 1 or not self.has_leans:
            yield from words.replacements(draft, blame, sites[:1], 3 * effort)
            yield from words.replacements(draft, blame, sites[1:], min(effort + 1, 5))
        if effort > 2 or (effort > 1 and not self.has_leans):
            yield from words.insertions(draft, blame, [site for site in sites if draft.content[site]][:4], 2)
            yield from rules.deletions(draft, blame, sites[:4])
        if effort > 1 and self.search.predictor.task.editor:
            yield from self._infills(draft, blame, ranked[:2])

    def _restatements(self, draft: Draft, blame: np.ndarray) -> list[Move]:
        search = self.search
        if draft.text not in self._restated:
            search.step("Writing new phrases")
            completer = self.tools.completer(search.control)
            if not self._swaps_choices:
                moves = completer.completions(draft, blame, self.source)
            else:  # a passage may state the answer; a question may not
                moves = (
                    completer.answers(draft, blame, search.other_text, self.source) if search.other_text else iter([])
                )
            self._restated[draft.text] = list(moves)
        return [replace(move) for move in self._restated[draft.text]]

    def _infills(self, draft: Draft, blame: np.ndarray, sites: list[int]) -> Iterator[Move]:
        """Phrases from the task's trained editor."""
        search = self.search
        for site in sites:
            first, last = surroundings(draft.text, *draft.spans[site], 20)
            start, end = draft.span(site - (not draft.gap_after(site - 1)), site)
            masked = Masked(
                draft.text[first:last], [(max(start - first - (draft.text[start - 1] == " "), 0), end - first)]
            )
            search.step("Writing new phrases")
            for filled in self.tools.infiller(search.control).fill(search, masked, 6, exact=False, longest=8):
                made = [s._replace(start=s.start + first, end=s.end + first) for s in splices(masked.text, filled.text)]
                yield Move.of(draft, made, 0.3 + 0.5 * blame[site], 0.2, vetted=False)

    def _in_name(self, draft: Draft, site: int) -> bool:
        word = draft.words[site]
        return word.istitle() and not starts_sentence(draft.text, draft.spans[site][0])

    def _blame(self, draft: Draft, effort: int) -> np.ndarray:
        """From 0 to 1, how much each word keeps the answer from being the foil."""
        if self._rows:
            leans = np.array([self._leans[self._rows[word]] if word in self._rows else -0.2 for word in draft.lower])
            suspicion = np.where([draft.negated(i) for i in range(len(leans))], leans, -leans).clip(0)
            suspicion[~draft.content] = 0
            suspicion[[is_negation(word) for word in draft.lower]] = 0.6
        elif self._swaps_choices:
            told = content_stems(self.search.contrast.fact) - content_stems(self.source)
            suspicion = np.array([1.0 if root in told else 0.15 for root in draft.stems]) * draft.content
        elif self._conflicts:
            told = content_stems(self.search.other_text)
            suspicion = (
                np.array([1 if root not in told else 0 if self.source else 0.3 for root in draft.stems]) * draft.content
            )
        else:
            suspicion = np.linspace(0.6, 0.9, len(draft.words)) * draft.content
        if effort < 2 and (self._rows or len(draft.words) < LONG):
            return suspicion
        blame = self._measured_salience(draft) * (0.25 + suspicion) * np.where(draft.content, 1, 0.6)
        return blame / max(blame.max(initial=0), 1e-9)

    def _measured_salience(self, draft: Draft) -> np.ndarray:
        search = self.search
        if self._pass_cost > DEAR and draft.text != search.field.text and search.field.text in self._salience:
            first = Draft(search.field.text)  # a word that stayed matters about as much as it did
            known = dict(sorted(zip(first.lower, self._salience[first.text], strict=True)))
            return np.array([known.get(word, 1e-9) for word in draft.lower])
        if draft.text not in self._salience:
            search.step("Finding the words that matter")
            weigher = Weigher(search.predictor, search.field.input_with(draft.text), search.contrast, search.control)
            by_start = {
                search.field.span_of(word, draft.text)[0]: size
                for word, size in zip(weigher.words, weigher.salience(), strict=True)
                if word.field == search.field.name
            }
            self._salience[draft.text] = np.array([by_start.get(start, 0) + 1e-9 for start, _ in draft.spans])
        return self._salience[draft.text]
