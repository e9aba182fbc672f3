"""The fast search: propose moves, measure the promising ones, chain the best until the answer flips, then trim."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from explainers.editing.moves import Draft, Move, after, compatible
from explainers.editing.proposals import LONG, Proposer
from explainers.editing.search import Search
from explainers.text import Span, apply, splices, surroundings, word_distance

ROUNDS = 12
MARGIN = 0.2  # logits past the boundary, so that a flip at reduced precision holds at full precision
TRIALS = (3, 10, 16)  # moves measured in the first, second and later rounds
TOO_ODD = 2.0

# How far each text is from the goal; negative once it is met.
Objective = Callable[[Sequence[str]], np.ndarray]


@dataclass
class FastSearch:
    search: Search
    proposer: Proposer
    objective: Objective
    pickiness: float = 1  # how much reading well counts against being small

    def flips(self, original: str, shortfall: float, rounds: int = ROUNDS) -> Iterator[str]:
        """Edits of `original` that meet the objective; the caller stops at the first it accepts."""
        draft = Draft(original)
        pass_cost = self.search.predictor.cost(self.search.field.input_with(original))
        measured: dict[object, Move] = {}
        self.closest = original
        for effort in range(rounds):
            long = len(draft.words) > LONG and self.search.divisible
            self.search.step()
            moves = self.proposer.moves(draft, effort, _changed(original, draft.text))
            count = TRIALS[min(effort, 2)] * (1 if self.proposer.has_leans else 2) + len(draft.words) // 25 * long
            fresh = [move for move in moves if move.splices not in measured and (effort or move.promise > 0.25)]
            self._measure(draft, fresh[: count if long or pass_cost < 12 else count // 2 + 2], shortfall, long)
            measured.update((move.splices, move) for move in fresh if move.gain is not None)
            enough = [] if long else [move for move in measured.values() if (move.gain or 0) > shortfall]
            for move in self._readable(draft, sorted(enough, key=self._cost)[:4], self._cost):
                if move.oddness < 1 or effort > 1:
                    yield self._trimmed(original, after(draft.text, [move]), pass_cost)
                    del measured[move.splices]
            helpful = sorted((move for move in measured.values() if (move.gain or 0) > 0.02), key=self._waste)
            longest = 2 + min(effort, 3) + len(draft.words) // 15
            chain = compatible(self._readable(draft, helpful[: longest + 2], self._waste))[:longest]
            tried = self._prefixes(draft.text, chain, 1 if long else 2)
            if flipped := [length for length in tried if tried[length] < 0]:
                yield self._trimmed(original, after(draft.text, chain[: min(flipped)]), pass_cost)
            if effort and chain:
                # Commit: on a short text one move, since the next depends on it.
                tried |= {} if long else {1: shortfall - (chain[0].gain or 0)}
                length = min(tried, key=lambda n: (tried[n] - shortfall) / (n**0.5 if long or pass_cost > 12 else n))
                if tried[length] < shortfall:
                    draft, shortfall, measured = Draft(after(draft.text, chain[:length])), tried[length], {}
                    self.closest = draft.text

    def _cost(self, move: Move) -> float:
        return move.size + self.pickiness * move.oddness - 0.02 * min(move.gain or 0, 15)

    def _waste(self, move: Move) -> float:
        """Low for much gain at little cost."""
        return -((move.gain or 0) ** 0.5) * max(move.promise, 0.2) ** 0.5 / (move.size + self.pickiness * move.oddness)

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

    def _readable(self, draft: Draft, moves: list[Move], order: Callable[[Move], float]) -> list[Move]:
        if unread := [move for move in moves if not move.vetted]:
            fluency = self.proposer.tools.fluency(self.search.control)
            surprises = fluency.surprise_added(draft.text, [move.splices[0] for move in unread])
            for move, surprise in zip(unread, surprises, strict=True):
                move.oddness += max(surprise - 2, 0) / 4
                move.vetted = True
        return sorted((move for move in moves if move.oddness < TOO_ODD + bool(self.search.changed_before)), key=order)

    def _prefixes(self, text: str, chain: list[Move], shortest: int) -> dict[int, float]:
        """Shortfalls of the chain's first moves, by their number: doubled until a flip, then bisected."""
        tried: dict[int, float] = {}
        too_few, enough = shortest - 1, len(chain) + 1
        while enough - too_few > 1 + too_few // 6 or (enough > len(chain) > too_few):
            length = min(max(2 * too_few, 2, len(chain) // 4), len(chain)) if enough > len(chain) else (too_few + enough) // 2
            tried[length] = float(self.objective([after(text, chain[:length])])[0])
            too_few, enough = (too_few, length) if tried[length] < 0 else (length, enough)
        return tried

    def _trimmed(self, original: str, text: str, pass_cost: float) -> str:
        """Undo the changes that are not needed."""
        changes = splices(original, text)
        affordable = int(60 / pass_cost)
        for change in sorted(changes, key=lambda c: -word_distance(original[c.start : c.end], c.text))[:affordable]:
            rest = [other for other in changes if other != change]
            if len(rest) > 1 or (rest and self.closest != original):
                if self.objective([apply(original, rest)])[0] < 0:
                    changes = rest
        return apply(original, changes)


def _changed(original: str, text: str) -> list[Span]:
    return [(start, end) for start, end, _ in splices(text, original)] if text != original else []


def smallest(search: Search, proposer: Proposer, shortfall: float) -> None:
    fast = FastSearch(search, proposer, lambda texts: search.shortfalls(texts) + MARGIN)
    if not any(search.confirm(text) for text in fast.flips(search.field.text, shortfall + MARGIN)):
        search.confirm(fast.closest)
