"""The three questions, for a predictor that looks at a photo."""

from functools import partial

import numpy as np
from scipy.special import logsumexp

from explainers.control import Control
from explainers.editing.search import Budget, Interrupted
from explainers.errors import BadInput
from explainers.models.loading import once
from explainers.predictors.base import Contrast
from explainers.predictors.photo import PhotoPredictor, PhotoQuestions, gist
from explainers.prose.writer import load_writer
from explainers.results import Change, ChangeRequest, Edit, Input, Rationale, Region, Scene, Why
from explainers.vision import regions
from explainers.vision.detector import load_detector
from explainers.vision.photos import Name
from explainers.vision.scenes import Scenes
from explainers.vision.viewer import VIEWER, load_viewer


def _over_all_others(contrast: Contrast, logits: np.ndarray) -> np.ndarray:
    return logits[:, contrast.fact_index] - logsumexp(np.delete(logits, contrast.fact_index, 1), 1)


class PhotoExplainer:
    def __init__(self, predictor: PhotoPredictor) -> None:
        self._predictor, self._device = predictor, predictor.device

    def prepare(self, control: Control, writing: bool = False) -> None:
        load_detector(self._device, control)
        if writing or isinstance(self._predictor, PhotoQuestions):
            self._scenes(control).viewer.model.prepare()
        if writing and self._predictor.task.fusion == "uniform":
            load_writer(self._predictor.task, self._device, control).model.prepare()

    def objects(self, input: Input, control: Control) -> list[Region]:
        detector = load_detector(self._device, control)
        control.progress("Finding the objects", None)
        return detector.sure(self._predictor.photo(input))

    def scene(self, input: Input, control: Control) -> Scene:
        scenes = self._scenes(control)
        control.progress("Describing the photo", None)
        return scenes.of(self._predictor.photo(input))

    def why(self, input: Input, foil: str | None, control: Control) -> Why:
        predictor = self._predictor
        prediction = predictor.predict(input)
        contrast = predictor.contrast(prediction, foil)
        any_other = foil is None and not predictor.multi_label
        lead = partial(_over_all_others, contrast) if any_other else contrast.margin
        found = regions.weighed(predictor, input, lead, self.objects(input, control), control)
        return Why(
            input=input,
            prediction=prediction,
            fact=contrast.fact,
            foil=contrast.foil,
            method="fast",
            highlights=[],
            phrases=[],
            regions=found,
            without=predictor.predict(predictor.hiding(input, [found[0].box])) if found else None,
        )

    def rationale(self, why: Why, control: Control) -> Rationale:
        return self._scenes(control).rationale(self._predictor.task, self._predictor.photo(why.input), why, control)

    def change(self, input: Input, request: ChangeRequest, control: Control) -> Change:
        """With no foil named, any other answer will do: hiding things seldom leads to one in particular."""
        if (request.method, request.goal) != ("fast", "smallest"):
            raise BadInput("In a photo I can only look for the smallest region to hide.")
        predictor, budget = self._predictor, Budget(request, control)
        prediction = predictor.predict(input)
        contrast = predictor.contrast(prediction, request.foil)
        any_other = request.foil is None and not predictor.multi_label

        def shortfall(logits: np.ndarray) -> np.ndarray:
            others = np.delete(logits, contrast.fact_index, 1)
            return logits[:, contrast.fact_index] - others.max(1) if any_other else contrast.shortfall(logits)

        def accepts(edit: Edit) -> bool:
            if not any_other:
                return edit.prediction.says(contrast.foil)
            reworded = predictor.is_open(input) and gist(edit.prediction.label) == gist(prediction.label)
            return edit.prediction.label != prediction.label and not reworded

        search, cut_short = regions.Hiding(predictor, input, budget, shortfall, accepts), False
        avoided = [box for shown in request.unlike for box in Name.read(shown[predictor.field]).hidden[-1:]]
        try:
            search.run(self.objects(input, control), avoided)
        except Interrupted:
            cut_short = True
        return Change(
            input=input,
            prediction=prediction,
            fact=contrast.fact,
            foil=search.best.prediction.label if search.best and any_other else contrast.foil,
            field=predictor.field,
            goal=request.goal,
            method=request.method,
            edit=search.best,
            contrast=None,
            steps=budget.steps,
            cut_short=cut_short,
        )

    def _scenes(self, control: Control) -> Scenes:
        name = self._predictor.model.name if isinstance(self._predictor, PhotoQuestions) else VIEWER
        viewer, detector = load_viewer(name, self._device, control), load_detector(self._device, control)
        return once((Scenes, name, self._device), lambda: Scenes(viewer, detector))
