"""Predictors that look at a photo: an image classifier, or a vision-language model that answers questions."""

import copy
from collections import Counter
from collections.abc import Sequence
from functools import lru_cache
from itertools import groupby
from string import ascii_uppercase

import numpy as np
import transformers

from explainers.control import UNWATCHED, Control
from explainers.english import content_stems
from explainers.errors import BadInput, TooLarge, Unsupported
from explainers.inputs import joined
from explainers.lexicon import number_in
from explainers.models.hub import classifies_images
from explainers.models.loading import Model, load, load_image_processor
from explainers.predictors.base import Memo, Predictor
from explainers.predictors.heads import Part, fill_prompt, plain
from explainers.predictors.transformer import summary_of
from explainers.results import Box, Input, ModelSummary, Prediction
from explainers.tasks import Task
from explainers.vision.photos import Album, Name, Photo
from explainers.vision.viewer import Viewer, load_viewer

OPEN_ANSWERS = 5
LONGEST_ANSWER = 20  # tokens


class PhotoPredictor(Predictor):
    is_slow = False  # seconds for each photo

    def __init__(self, task: Task, model: Model, album: Album) -> None:
        self.task, self.model, self.device, self.album = task, model, model.device, album
        self.field = task.field_of_kind("image") or ""

    def photo(self, input: Input) -> Photo:
        return self.album.open(input[self.field])

    def hiding(self, input: Input, boxes: Sequence[Box]) -> Input:
        return {**input, self.field: Name.read(input[self.field]).hiding(boxes)}

    def summary(self) -> ModelSummary:
        return summary_of(self.model, [] if self.task.field_of_kind("choices") else self.labels({}))


class ImageClassifier(PhotoPredictor):
    def __init__(self, task: Task, model: Model, album: Album) -> None:
        super().__init__(task, model, album)
        self._prepared = load_image_processor(model.name)
        self.multi_label = task.thresholds is not None or model.config.problem_type == "multi_label_classification"
        own = [task.rename.get(label, label) for _, label in sorted(model.config.id2label.items())]
        if task.labels and len(task.labels) != len(own):
            raise BadInput(f"The model “{model.name}” has {len(own)} labels, but the task lists {len(task.labels)}.")
        counts = Counter(own)  # ImageNet has two kinds of crane
        self._labels = task.labels or [name if counts[name] == 1 else f"{name} ({at})" for at, name in enumerate(own)]
        self._recent = lru_cache(32)(self._classify)

    def labels(self, input: Input) -> list[str]:
        return self._labels

    def logits(self, inputs: Sequence[Input], exact: bool = True, memo: Memo | None = None) -> np.ndarray:
        return np.array([self._recent(self.photo(input)) for input in inputs])

    def _classify(self, photo: Photo) -> np.ndarray:
        batch = self._prepared(photo.image, return_tensors="pt").to(self.device)
        with self.model.use() as network:
            return network(**batch).logits[0].cpu().double().numpy()


class PhotoQuestions(PhotoPredictor):
    """Picks among choices by their letters, and among a task's labels by the words that `rename` gives for them.
    With neither, the labels are the likeliest answers that it writes."""

    def __init__(self, task: Task, viewer: Viewer, album: Album) -> None:
        super().__init__(task, viewer.model, album)
        self.viewer, self.is_slow = viewer, self.device == "cpu"
        self._words = {label: word for word, label in task.rename.items()} or {label: label for label in task.labels}
        if len({*viewer.first_tokens(list(self._words.values()))}) < len(self._words):
            raise BadInput(f"Two labels of {task.name} start alike; give them different words with “rename:”.")
        self._among: list[str] = []
        self._written = lru_cache(64)(self._write)
        self._recent = lru_cache(64)(lambda photo, ids, tokens: viewer.next_token(photo, [[*ids]], [*tokens], True)[0])

    def is_open(self, input: Input) -> bool:
        return not (self._words or self.task.choices_in(input))

    def among_labels_of(self, input: Input) -> Predictor:
        fixed = copy.copy(self)
        fixed._among = self.labels(input)
        return fixed

    def labels(self, input: Input) -> list[str]:
        if self.is_open(input):
            return self._among or (list(self._answers(input)) if input else [])
        return self.task.choices_in(input) or list(self._words)

    def logits(self, inputs: Sequence[Input], exact: bool = True, memo: Memo | None = None) -> np.ndarray:
        if self.is_open(inputs[0]):
            return np.array([self._open_logits(input, exact) for input in inputs])
        tokens = self._tokens(inputs[0])
        if exact and len(inputs) == 1:
            return self._recent(self.photo(inputs[0]), tuple(self._prompt(inputs[0])), tuple(tokens))[None]
        by_photo = groupby(inputs, self.photo)
        return np.vstack([self.viewer.next_token(p, [*map(self._prompt, same)], tokens, exact) for p, same in by_photo])

    def predict_all(self, inputs: Sequence[Input]) -> list[Prediction]:
        return [self._open(i) if self.is_open(i) else self.decide(i, self.logits([i])[0]) for i in inputs]

    def cost(self, input: Input) -> float:
        rows = OPEN_ANSWERS if self.is_open(input) else 1
        return (
            rows * len(self._prompt(input)) * self.model.operations_per_token / (1e9 if self.device == "cpu" else 2e10)
        )

    def _prompt(self, input: Input) -> list[int]:
        asked, choices = joined(input, self.text_fields), self.task.choices_in(input)
        if self.task.prompt:
            piece = {field: [Part(joined(input, [field]))] for field in self.text_fields}
            asked = plain(fill_prompt(self.task.prompt, self.task, piece, list(self._words.values())))
        if not choices:
            return self.viewer.prompt(asked if self._words else f"{asked}\nGive a very brief answer.")
        if len(choices) > len(ascii_uppercase):
            raise TooLarge(f"A question about a photo can have {len(ascii_uppercase)} choices at most.")
        listed = "".join(f"{letter}. {choice}\n" for letter, choice in zip(ascii_uppercase, choices, strict=False))
        return self.viewer.prompt(f"Question: {asked}\nChoices:\n{listed}Answer with the letter.", "Answer:")

    def _tokens(self, input: Input) -> list[int]:
        letters = ascii_uppercase[: len(self.task.choices_in(input))]
        return self.viewer.first_tokens(letters or list(self._words.values()) or self.labels(input))

    def _answers(self, input: Input) -> dict[str, float]:
        return self._written(self.photo(input), tuple(self._prompt(input)))

    def _write(self, photo: Photo, prompt: tuple[int, ...]) -> dict[str, float]:
        written = self.viewer.write(photo, [[*prompt]], LONGEST_ANSWER, UNWATCHED, OPEN_ANSWERS, exact=True)
        answers: dict[frozenset[str], tuple[str, float]] = {}
        for answer in sorted(filter(None, written), key=lambda answer: -answer.log_probability):
            answers.setdefault(gist(answer.text), answer)
        if len(answers) < 2:
            raise Unsupported("The model has no short answer to that. Try other words, or give it choices.")
        return dict(answers.values())

    def _open_logits(self, input: Input, exact: bool) -> np.ndarray:
        if not self._among:
            return np.array(list(self._answers(input).values()))
        return self.viewer.likelihoods(self.photo(input), self._prompt(input), self._among, exact)

    def _open(self, input: Input) -> Prediction:
        """Each answer's own probability. They add up to less than 1, as the model could write others."""
        answers = self._answers(input)
        return Prediction(label=next(iter(answers)), probabilities={text: np.exp(p) for text, p in answers.items()})


def gist(answer: str) -> frozenset[str]:
    """The same for "Cat and dog" and "A dog and a cat", or "2" and "Two", which make no contrast."""
    return frozenset(str(number_in(answer.lower()) or root) for root in content_stems(answer) or [answer.lower()])


def load_photo_predictor(task: Task, device: str, control: Control, album: Album) -> PhotoPredictor:
    if not task.model:
        raise Unsupported("A task with a photo needs a Hugging Face model, not a function.")
    if classifies_images(task.model):
        return ImageClassifier(
            task, load(task.model, transformers.AutoModelForImageClassification, device, control), album
        )
    if not task.text_fields:
        raise Unsupported(f"The model “{task.model}” is not an image classifier.")
    return PhotoQuestions(task, load_viewer(task.model, device, control), album)
