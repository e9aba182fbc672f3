"""Which regions of a photo an answer depends on, and the smallest one whose hiding changes it."""

from collections.abc import Callable, Iterator, Sequence

import numpy as np

from explainers.control import Control
from explainers.editing.search import Budget
from explainers.predictors.photo import PhotoPredictor
from explainers.results import Box, Edit, Input, Region
from explainers.vision.photos import area, overlap

Score = Callable[[np.ndarray], np.ndarray]  # from rows of logits
MOST_OBJECTS = 4
MOST_SHOWN = 3
_SMALLEST, _LARGEST = 0.01, 0.6  # shares of the photo, for an object to be worth hiding
_CHECKS = 5  # of a slow predictor, with the photo encoded anew each time


def windows(side: float, count: int, within: Box = (0, 0, 1, 1)) -> list[Box]:
    """`count` by `count` boxes, each `side` of the way across `within`."""
    left, top, right, bottom = within
    width, height, starts = right - left, bottom - top, np.linspace(0, 1 - side, count).tolist()
    corners = [(left + x * width, top + y * height) for y in starts for x in starts]
    return [(round(x, 3), round(y, 3), round(x + side * width, 3), round(y + side * height, 3)) for x, y in corners]


def _candidates(predictor: PhotoPredictor, objects: Sequence[Region]) -> list[Region]:
    grid = windows(0.4, 4) if predictor.estimates_are_exact or predictor.device != "cpu" else windows(0.5, 3)
    sized = [found for found in objects if _SMALLEST < area(found.box) < _LARGEST]
    return [*sized[:MOST_OBJECTS], *(Region(box=box) for box in grid)]


def weighed(
    predictor: PhotoPredictor, input: Input, lead: Score, objects: Sequence[Region], control: Control
) -> list[Region]:
    """A few regions that hardly overlap, strongest first. A weight is the fall in `lead` with that region hidden."""
    control.progress("Hiding parts of the photo in turn", None)
    regions, whole = _candidates(predictor, objects), lead(predictor.logits([input]))[0]
    falls = whole - lead(predictor.estimates(input, [region.box for region in regions]))
    likeliest: list[Region] = []
    for region in _by_merit(
        [r.model_copy(update={"weight": fall}) for r, fall in zip(regions, falls.tolist(), strict=True)]
    ):
        if len(likeliest) < MOST_SHOWN and all(_apart(region.box, other.box) for other in likeliest):
            likeliest.append(region)
    for done, region in enumerate([] if predictor.estimates_are_exact else likeliest):
        control.check()
        control.progress("Checking the likeliest regions", done / len(likeliest))
        hidden = predictor.among_labels_of(input).logits([predictor.hiding(input, [region.box])])
        region.weight = float(whole - lead(hidden)[0])
    ranked = _by_merit(likeliest)
    return [region for region in ranked if region.weight > max(ranked[0].weight / 3, 0)]


def _by_merit(regions: list[Region]) -> list[Region]:
    """Any large region matters somewhat, so a small one with most of its effect says more."""
    return sorted(regions, key=lambda region: -region.weight / max(area(region.box), 0.1) ** 0.5)


def _apart(a: Box, b: Box) -> bool:
    """Or one is much the smaller, as an object within a quarter of the photo."""
    return overlap(a, b) < 0.4 * max(area(a), area(b))


class Hiding:
    """Estimates say which boxes to try; the predictor, on the photo with that box greyed out, has the last word."""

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
        self._checks = _CHECKS * (4 if predictor.estimates_are_exact or predictor.device != "cpu" else 1)
        self.best: Edit | None = None
        self.box: Box | None = None

    def run(self, objects: Sequence[Region], avoided: Sequence[Box]) -> None:
        def new(box: Box) -> bool:
            return all(overlap(box, old) < 0.5 * max(area(box), area(old)) for old in avoided)

        boxes = [region.box for region in _candidates(self._predictor, objects)]
        if not (boxes := list(filter(new, boxes))):
            return
        likeliest = self._ranked(boxes)
        around = _grown(likeliest[0])
        if not any(self._flips(box) for box in filter(new, [*likeliest[:2], *around])):
            return
        while self.box and area(self.box) > _SMALLEST and self._checks:
            if not any(self._flips(box) for box in self._ranked(_parts(self.box))[: 1 + (self._checks > _CHECKS)]):
                return

    def _ranked(self, boxes: list[Box]) -> list[Box]:
        """The smallest of those that should flip the answer first, then the nearest to doing so."""
        self._budget.step("Hiding parts of the photo in turn")
        gaps = self._shortfall(self._predictor.estimates(self._input, boxes))
        return [
            box for *_, box in sorted((max(gap, 0), area(box), gap, box) for gap, box in zip(gaps, boxes, strict=True))
        ]

    def _flips(self, box: Box) -> bool:
        self._budget.step("Checking a region")
        self._checks = max(self._checks - 1, 0)
        hidden = self._predictor.hiding(self._input, [box])
        if flips := self._accepts(edit := Edit(input=hidden, prediction=self._predictor.predict(hidden))):
            self.best, self.box = edit, box
        return flips


def _grown(box: Box) -> Iterator[Box]:
    """Two larger boxes that hold most of it; never the whole photo."""
    for side in (0.7, 0.88):
        yield max(windows(side, 3), key=lambda window: (overlap(window, box), -abs(sum(window) - sum(box))))


def _parts(box: Box) -> list[Box]:
    return [*windows(0.7, 2, box), windows(0.7, 3, box)[4]]
