"""Which regions of a photo an answer depends on, and the smallest one whose hiding changes it."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import islice

import numpy as np

from explainers.control import Control
from explainers.editing.search import Budget
from explainers.predictors.photo import PhotoPredictor
from explainers.results import Box, Edit, Input, Region
from explainers.vision.photos import area, overlap

Score = Callable[[np.ndarray], np.ndarray]  # from rows of logits
MOST_SHOWN = 3
_SMALLEST, _LARGEST = 0.01, 0.6  # shares of the photo, for an object to be worth hiding
_SMALLER_BOXES, _SMALLER_BOXES_IF_SLOW = 20, 3  # tried within one that works


def windows(side: float, count: int, within: Box = (0, 0, 1, 1)) -> list[Box]:
    """`count` by `count` boxes, each `side` of the way across `within`."""
    left, top, right, bottom = within
    width, height, starts = right - left, bottom - top, np.linspace(0, 1 - side, count).tolist()
    corners = [(left + x * width, top + y * height) for y in starts for x in starts]
    return [(round(x, 3), round(y, 3), round(x + side * width, 3), round(y + side * height, 3)) for x, y in corners]


def _corners_and_centre(side: float, within: Box = (0, 0, 1, 1)) -> list[Box]:
    return [*windows(side, 2, within), windows(side, 3, within)[4]]


def _candidates(predictor: PhotoPredictor, objects: Sequence[Region]) -> list[Region]:
    sized = [found for found in objects if _SMALLEST < area(found.box) < _LARGEST]
    if predictor.is_slow:  # objects are mostly central, so they stand in for the centre
        return [*sized[:2], *(Region(box=box) for box in _corners_and_centre(0.5))][:6]
    return [*sized[:4], *(Region(box=box) for box in windows(0.4, 4))]


def _hidden(predictor: PhotoPredictor, input: Input, box: Box) -> np.ndarray:
    return predictor.among_labels_of(input).logits([predictor.hiding(input, [box])])


def weighed(
    predictor: PhotoPredictor, input: Input, lead: Score, objects: Sequence[Region], control: Control
) -> list[Region]:
    """A few regions that hardly overlap, strongest first. A weight is the fall in `lead` with that region hidden."""
    candidates, whole = _candidates(predictor, objects), lead(predictor.logits([input]))[0]
    measured = []
    for done, region in enumerate(candidates):
        control.check()
        control.progress("Hiding parts of the photo in turn", done / len(candidates))
        fall = float(whole - lead(_hidden(predictor, input, region.box))[0])
        measured.append(region.model_copy(update={"weight": fall}))
    shown: list[Region] = []
    # Any large region matters somewhat, so a small one with most of its effect says more.
    for region in sorted(measured, key=lambda region: -region.weight / max(area(region.box), 0.1) ** 0.5):
        notable = region.weight > (shown[0].weight / 3 if shown else 0)
        if notable and all(_apart(region.box, other.box) for other in shown):
            shown.append(region)
    return shown[:MOST_SHOWN]


def _apart(a: Box, b: Box) -> bool:
    """Or one is much the smaller, as an object within a quarter of the photo."""
    return overlap(a, b) < 0.4 * max(area(a), area(b))


class Hiding:
    """Tries the boxes of `weighed`, whose answers the predictor remembers; then larger ones, or smaller."""

    def __init__(
        self,
        predictor: PhotoPredictor,
        input: Input,
        budget: Budget,
        shortfall: Score,
        accepts: Callable[[Edit], bool],
    ) -> None:
        self._predictor, self._input, self._budget = predictor, input, budget
        self._shortfall, self._accepts = shortfall, accepts
        self._whole = shortfall(predictor.logits([input]))[0]
        self._gains: dict[Box, float] = {}  # how much nearer to the goal each box tried came
        self.best: Edit | None = None

    def run(self, objects: Sequence[Region], avoided: Sequence[Box]) -> None:
        def new(box: Box) -> bool:
            return all(overlap(box, old) < 0.5 * max(area(box), area(old)) for old in avoided)

        boxes = sorted(filter(new, (region.box for region in _candidates(self._predictor, objects))), key=area)
        if not boxes:
            return
        found = self._first_flip(boxes) or self._first_flip(filter(new, _grown(max(boxes, key=self._promise))))
        allowed = len(self._gains) + (_SMALLER_BOXES_IF_SLOW if self._predictor.is_slow else _SMALLER_BOXES)
        while found and area(found) > _SMALLEST:
            parts = sorted(_corners_and_centre(0.7, found), key=lambda box: -self._promise(box))
            found = self._first_flip(islice(parts, allowed - len(self._gains)))

    def _promise(self, box: Box) -> float:
        """As if the effect of each box tried were spread evenly over it."""
        return sum(max(gain, 0) * overlap(box, tried) / area(tried) for tried, gain in self._gains.items())

    def _first_flip(self, boxes: Iterable[Box]) -> Box | None:
        for box in boxes:
            self._budget.step("Hiding parts of the photo in turn")
            gap = self._shortfall(_hidden(self._predictor, self._input, box))[0]
            self._gains[box] = self._whole - gap
            hidden = self._predictor.hiding(self._input, [box])
            # Where the model writes its answers, one that was not among the labels may have come up.
            possible = gap < 0 or self._predictor.is_open(hidden)
            if possible and self._accepts(edit := Edit(input=hidden, prediction=self._predictor.predict(hidden))):
                self.best = edit
                return box
        return None


def _grown(box: Box) -> Iterator[Box]:
    """Two larger boxes that hold most of it; never the whole photo."""
    for side in (0.7, 0.88):
        yield max(windows(side, 3), key=lambda window: (overlap(window, box), -abs(sum(window) - sum(box))))
