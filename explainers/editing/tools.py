"""The models and tables that searches use, each made when first needed."""

import threading
from pathlib import Path

from explainers.control import Control
from explainers.editing.completing import Completer
from explainers.editing.fluency import Fluency
from explainers.editing.infilling import UNTRAINED_EDITOR, Infiller
from explainers.editing.leans import Leans
from explainers.editing.vocabulary import Vocabulary
from explainers.models.loading import once
from explainers.predictors.base import Predictor


class Tools:
    def __init__(self, predictor: Predictor, device: str, cache: Path) -> None:
        self.predictor, self.device, self._cache = predictor, device, cache
        self._leans: Leans | None = None
        self._measuring = threading.Lock()

    def vocabulary(self, control: Control) -> Vocabulary:
        return once((Vocabulary, self.device), lambda: Vocabulary(self.device, control))

    def fluency(self, control: Control) -> Fluency:
        return once((Fluency, self.device), lambda: Fluency(self.device, control))

    def infiller(self, control: Control) -> Infiller:
        return Infiller(self.predictor.task.editor or UNTRAINED_EDITOR, self.device, control)

    def completer(self, control: Control) -> Completer:
        return Completer(self.device, control)

    def leans(self, control: Control) -> Leans | None:
        """None where a word's effect depends on another field."""
        if len(self.predictor.task.fields) > 1 or not self.predictor.text_fields:
            return None
        while not self._measuring.acquire(timeout=0.5):
            control.check()
            control.progress("Learning which words move this model (once)", None)
        try:
            self._leans = self._leans or Leans(self.predictor, self.vocabulary(control), self._cache, control)
        finally:
            self._measuring.release()
        return self._leans

    def label_of_agreement(self) -> str | None:
        """What the predictor says when all fields say the same."""
        if self.predictor.task.field_of_kind("image"):
            return None
        return self.predictor.predict(dict.fromkeys(self.predictor.text_fields, "A woman is reading a book.")).label
