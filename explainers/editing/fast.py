"""The fast search: propose moves, measure the promising ones, chain the best until the answer flips, then trim."""

from collections.abc import Callable, Container, Iterable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from explainers.editing.moves import Draft, Move, after, compatible
from explainers.editing.proposals import DEAR, DEARER, LONG, TOO_DEAR, Proposer
from explainers.editing.search import Interrupted, Search
from explainers.text import Span, apply, splices, surroundings, word_distance, words

ROUNDS = 12
MARGIN = 0.2  # logits past the boundary, so that a flip at reduced precision holds at full precision
TRIALS = (3, 6, 10, 16)  # moves measured in a round, by effort
DECISIVE = 2.0  # logits further; the first round settles for no less
TOO_ODD = 1.8
PILING_UP = 4  # past this effort, a text whose many words each decide the answer is treated as a long one
CLEAR = 0.85  # a flip is clear when the model is this far as sure of the foil as it was of the fact, in logits
MAX_FIRMING_MOVES = 2

# How far each text is from the goal; negative once it is met.
Objective = Callable[[Sequence[str]], np.ndarray]


@dataclass
class FastSearch:
    search: Search
    proposer: Proposer
    objective: Objective
    pickiness: float = 1  # how much reading well counts against being small
    closest: str = ""  # the nearest to the goal so far

    def flips(self, original: str, shortfall: float, rounds: int = ROUNDS) -> Iterator[str]:
        """Edits of `original` that meet the objective; the caller stops at the first it accepts."""
        draft = Draft(original)
        pass_cost = self.search.predictor.cost(self.search.field.input_with(original))
        measured: dict[str, Move] = {}  # by the text that each gives
        self.closest, start = original, (draft, shortfall, measured)
        for effort in range(self.proposer.first_effort, rounds):
            # Beside another field, an excerpt says little about the whole; but the whole may cost too much.
            long = (
                len(draft.words) > LONG and self.search.divisible and (self.proposer.has_leans or pass_cost > TOO_DEAR)
            )
            long |= effort > PILING_UP and self.proposer.has_leans and pass_cost > DEAR
            tolerance = min((0.5 + 0.25 * effort) / self.pickiness, TOO_ODD) + bool(self.search.changed_before)
            self.search.step()
            moves = self.proposer.moves(draft, effort, _changed(original, draft.text))
            worthwhile = (move for move in moves if effort > 1 or move.promise > 0.25)
            fresh = self._untried(draft, worthwhile, measured, _trials(draft, effort, long, pass_cost), tolerance)
            if not fresh and draft.text != original:  # a dead end: begin again, with the more that is now allowed
                draft, shortfall, measured = start
                continue
            self._measure(draft, fresh, shortfall, long)
            measured |= {after(draft.text, [move]): move for move in fresh}

            usable = [move for move in measured.values() if move.gain > 0.02 and move.oddness < tolerance + 0.25]
            enough = [] if long else [move for move in usable if move.gain > shortfall]
            decisive = [move for move in enough if effort or move.gain > shortfall + DECISIVE]
            for move in self._readable(draft, decisive, self._cost, 4, tolerance):
                yield self._trimmed(original, after(draft.text, [move]), pass_cost)
                move.gain = 0
            if enough and not effort:
                continue  # one move will do; the next round may find a clearer one

            longest = 2 + min(effort, 3) + len(draft.words) // 15
            helpful = [move for move in usable if move not in enough]
            chain = compatible(self._readable(draft, helpful, self._waste, longest + 2, tolerance + 0.25))[:longest]
            tried = self._prefixes(draft.text, chain, 1 if long else 2, sparing=pass_cost > TOO_DEAR)
            if flipped := [length for length in tried if tried[length] < 0]:
                yield self._trimmed(original, after(draft.text, chain[: min(flipped)]), pass_cost)
            if effort > 1 + bool(self.proposer.source) and chain:
                # Commit: on a short text one move, since the next depends on it.
                tried |= {} if long else {1: shortfall - chain[0].gain}
                length = min(tried, key=lambda n: (tried[n] - shortfall) / (n**0.5 if long or pass_cost > DEAR else n))
                if tried[length] < shortfall:
                    chain[0].gain = 0
                    draft, shortfall, measured = Draft(after(draft.text, chain[:length])), tried[length], {}
                    self.closest = draft.text

    def firmed(self, original: str, text: str, shortfall: float) -> str:
        """One changed word can tip a model and leave "a warm, dull film": turn the words that contradict it too."""
        now = float(self.objective([text])[0])
        if now < -CLEAR * shortfall:
            return text
        draft = Draft(text)
        self.search.step()
        moves = self.proposer.moves(draft, 0, _changed(original, text))
        plain = [move for move in moves if move.promise > 0.7 and move.oddness < 0.5 and move.vetted][:3]
        self._measure(draft, plain, now, long=False)
        chain = compatible(sorted((move for move in plain if move.gain > 0.2), key=lambda move: -move.gain))
        enough = bool(chain) and now - chain[0].gain < -CLEAR * shortfall
        return after(text, chain[: 1 if enough else MAX_FIRMING_MOVES])

    def _untried(
        self, draft: Draft, moves: Iterable[Move], measured: Container[str], count: int, tolerance: float
    ) -> list[Move]:
        # Most copied phrases do not fit, and reading them is cheaper than trying them.
        pool = 3 * count if self.proposer.source else count
        fresh: dict[str, Move] = {}
        for move in moves:
            if len(fresh) == pool:
                break
            if (text := after(draft.text, [move])) not in measured:
                fresh.setdefault(text, move)
        if pool == count:
            return list(fresh.values())
        return self._readable(draft, fresh.values(), lambda m: 0.4 * m.oddness - m.promise, pool, tolerance + 0.25)[
            :count
        ]

    def _cost(self, move: Move) -> float:
        return move.size + self.pickiness * move.oddness - 0.05 * min(move.gain, 20)

    def _waste(self, move: Move) -> float:
        """Low for much gain at little cost."""
        return -(move.gain**0.75) * max(move.promise, 0.2) ** 0.4 / (move.size + self.pickiness * move.oddness)

    def _measure(self, draft: Draft, moves: list[Move], shortfall: float, long: bool) -> None:
        if not moves:
            return
        if not long:
            gains = shortfall - self.objective([after(draft.text, [move]) for move in moves])
        else:  # on the words around the move, so that the cost does not grow with the text
            excerpts = []
            for move in moves:
                start, end, new = move.splices[0]
                first, last = surroundings(draft.text, start, end, 6 if self.proposer.has_leans else 14)
                excerpts += [draft.text[first:last], draft.text[first:start] + new + draft.text[end:last]]
            before, changed = self.objective(excerpts).reshape(-1, 2).T
            gains = (before - changed) * [len(move.splices) for move in moves]
        for move, gain in zip(moves, gains, strict=True):
            move.gain = float(gain)

    def _readable(
        self, draft: Draft, candidates: Iterable[Move], order: Callable[[Move], float], count: int, tolerance: float
    ) -> list[Move]:
        """Of the first `count` by `order`, those that read well enough."""
        moves = sorted(candidates, key=order)[:count]
        if unread := [move for move in moves if not move.vetted]:
            fluency = self.proposer.tools.fluency(self.search.control)
            for move, oddness in zip(unread, fluency.oddness(draft.text, [m.splices[0] for m in unread]), strict=True):
                move.oddness += oddness
                move.vetted = True
        return sorted((move for move in moves if move.oddness < tolerance), key=order)

    def _prefixes(self, text: str, chain: list[Move], shortest: int, sparing: bool) -> dict[int, float]:
        """Shortfalls of the chain's first moves, by their number: doubled until a flip, then bisected.

        Where passes must be spared, it starts with the whole chain and bisects roughly.
        """
        tried: dict[int, float] = {}
        too_few, enough = shortest - 1, len(chain) + 1
        first, precision = (len(chain), 2) if sparing else (max(2, len(chain) // 4), 6)
        while enough - too_few > 1 + too_few // precision or (enough > len(chain) > too_few):
            length = min(max(2 * too_few, first), len(chain)) if enough > len(chain) else (too_few + enough) // 2
            tried[length] = float(self.objective([after(text, chain[:length])])[0])
            too_few, enough = (too_few, length) if tried[length] < 0 else (length, enough)
        return tried

    def _trimmed(self, original: str, text: str, pass_cost: float) -> str:
        """Undo the changes that are not needed."""
        changes = splices(original, text)
        by_size = sorted(changes, key=lambda change: -word_distance(original[change.start : change.end], change.text))
        for change in by_size[: int(60 / pass_cost)]:
            rest = [other for other in changes if other != change]
            if rest and self.objective([trial := apply(original, rest)])[0] < 0:
                undoing = splices(text, trial)
                # A change close to another may be part of one phrase with it.
                near = any(abs(other.start - change.start) < 30 for other in rest)
                if not near or max(self.proposer.tools.fluency(self.search.control).oddness(text, undoing)) < 0.5:
                    changes, text = rest, trial
        return text


def _trials(draft: Draft, effort: int, long: bool, pass_cost: float) -> int:
    count = TRIALS[min(effort, 3)]
    if long:
        return count + len(draft.words) // 25
    return count if pass_cost < DEAR else count // 2 + 1 if pass_cost < DEARER else min(count // 2, 5)


def _changed(original: str, text: str) -> list[Span]:
    """With the neighbouring words: changes side by side seldom read well together."""
    return [(start - 2, end + 2) for start, end, _ in splices(text, original)] if text != original else []


def smallest(search: Search, proposer: Proposer, shortfall: float) -> None:
    fast = FastSearch(search, proposer, lambda texts: search.shortfalls(texts) + MARGIN)
    original, shortfall = search.field.text, shortfall + MARGIN
    firms = proposer.is_polar and len(words(original)) <= LONG
    for text in fast.flips(original, shortfall):
        try:
            if firms and search.confirm(fast.firmed(original, text, shortfall)):
                return
        except Interrupted:
            search.confirm(text)
            raise
        if search.confirm(text):
            return
    search.confirm(fast.closest)
