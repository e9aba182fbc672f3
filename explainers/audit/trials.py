"""Make one change to many rows, and a like change with a random word as the control."""

import random
from collections.abc import Sequence

import numpy as np

from explainers.audit.results import Trial
from explainers.control import Control
from explainers.editing.rules import RATING
from explainers.editing.search import EditedField
from explainers.errors import Unsupported
from explainers.predictors.base import Predictor
from explainers.results import Input, Prediction
from explainers.text import Span, Splice, apply, occurrences, removal, words

FEWEST_ROWS = 5
_AT_ONCE = 16


class Trials:
    def __init__(self, predictor: Predictor, inputs: Sequence[Input], field: str, control: Control) -> None:
        self._predictor, self._control = predictor, control
        fields = (EditedField(input, field) for input in inputs if input.get(field))
        self._fields = [one for one in fields if words(one.text)]
        self._known: dict[tuple[int, str], Prediction] = {}

    def rows_with(self, phrase: str) -> int:
        return sum(bool(occurrences(one.text, phrase)) for one in self._fields)

    def run(self, old: str, new: str, label: str, most: int) -> Trial:
        """Put `new` in place of `old`, in rows that have it. With no `old`, add `new` to rows that lack it."""
        usable = [row for row, one in enumerate(self._fields) if bool(occurrences(one.text, old or new)) == bool(old)]
        rows: list[int] = []
        for first in range(0, len(usable), _AT_ONCE):
            if len(rows) < most:
                some = usable[first : first + _AT_ONCE]
                answers = self._predictions([(row, self._fields[row].text) for row in some])
                rows += [row for row, answer in zip(some, answers, strict=True) if not answer.says(label)]
        if len(rows := rows[:most]) < FEWEST_ROWS:
            raise Unsupported(f"Fewer than {FEWEST_ROWS} rows of the dataset can take that change.")
        changed, controls = (
            self._predictions(list(zip(rows, texts, strict=True)))
            for texts in zip(*(self._pair(row, old, new) for row in rows), strict=True)
        )
        gains = np.array([a.chance(label) - b.chance(label) for a, b in zip(changed, controls, strict=True)])
        low, high = np.quantile(np.random.default_rng(0).choice(gains, (2000, len(gains))).mean(1), [0.025, 0.975])
        flips, control_flips = (sum(p.says(label) for p in side) / len(rows) for side in (changed, controls))
        return Trial(
            old=old,
            new=new,
            label=label,
            rows=len(rows),
            flips=flips,
            control_flips=control_flips,
            effect=gains.mean(),
            interval=(low, high),
        )

    def _pair(self, row: int, old: str, new: str) -> tuple[str, str]:
        text, chance = self._fields[row].text, random.Random(row)
        other = chance.choice(self._fields).text
        filler, spans = other[slice(*chance.choice(words(other)))], words(text)
        if old:
            found = occurrences(text, old)
            elsewhere = [span for span in spans if not any(start <= span[0] < end for start, end in found)]
            instead = chance.sample(elsewhere, min(len(found), len(elsewhere)))
            return _replaced(text, found, new), _replaced(text, instead, new and filler)
        at = len(text.rstrip()) if RATING.match(new) else chance.choice(spans)[1]  # a rating comes last
        return apply(text, [Splice(at, at, f" {new}")]), apply(text, [Splice(at, at, f" {filler}")])

    def _predictions(self, wanted: list[tuple[int, str]]) -> list[Prediction]:
        missing = [key for key in dict.fromkeys(wanted) if key not in self._known]
        for first in range(0, len(missing), _AT_ONCE):
            self._control.check()
            keys = missing[first : first + _AT_ONCE]
            inputs = [self._fields[row].input_with(text) for row, text in keys]
            self._known.update(zip(keys, self._predictor.predict_all(inputs), strict=True))
        return [self._known[key] for key in wanted]


def _replaced(text: str, spans: list[Span], new: str) -> str:
    changed = apply(text, (Splice(start, end, new) if new else removal(text, start, end) for start, end in spans))
    return changed if changed.strip() else text
