"""Which regions of a photo an answer depends on, and the smallest one whose hiding changes it."""

from collections.abc import Callable, Iterator, Sequence

import numpy as np

from explainers.control import Control
from explainers.editing.search import Budget
from explainers.predictors.base import Contrast
from explainers.predictors.photo import PhotoPredictor
from explainers.results import Box, Edit, Input, Region
from explainers.vision.photos import area, overlap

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
    predictor: PhotoPredictor, input: Input, contrast: Contrast, objects: Sequence[Region], control: Control
) -> list[Region]:
    """A few regions that hardly overlap, strongest first. A weight is the fall in the fact's lead over the foil."""
    control.progress("Hiding parts of the photo in turn", None)
    regions = _candidates(predictor, objects)
    lead = contrast.margin(predictor.logits([input])[0])
    falls = lead - contrast.margin(predictor.estimates(input, [region.box for region in regions]))
    control.check()
    # Any large region matters somewhat, so a small one with most of its effect says more.
    merit = falls / np.array([max(area(region.box), 0.1) for region in regions]) ** 0.5
    shown: list[Region] = []
    for index in np.argsort(-merit, kind="stable"):
        box = regions[index].box
        apart = all(overlap(box, other.box) < 0.3 * min(area(box), area(other.box)) for other in shown)
        if apart and merit[index] > max(0.35 * merit.max(), 0) and len(shown) < MOST_SHOWN:
            shown.append(regions[index].model_copy(update={"weight": round(float(falls[index]), 2)}))
    return shown


class Hiding:
    """Estimates say which boxes to try; the predictor, on the photo with that box greyed out, has the last word."""

    def __init__(
        self,
        predictor: PhotoPredictor,
        input: Input,
        budget: Budget,
        shortfall: Callable[[np.ndarray], np.ndarray],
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
