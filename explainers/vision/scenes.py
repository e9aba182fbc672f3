"""Rationales from three levels of understanding, after Rationale^VT (Marasović et al. 2020)."""

from collections.abc import Iterator
from functools import lru_cache

from explainers.control import UNWATCHED, Control
from explainers.inputs import joined
from explainers.prose import rationales
from explainers.prose.writer import load_writer
from explainers.results import Rationale, Scene, Why
from explainers.tasks import Task
from explainers.text import sentences
from explainers.vision.detector import Detector
from explainers.vision.photos import Photo
from explainers.vision.things import counted, kinds_in, things_named
from explainers.vision.viewer import Viewer

_LEVELS = {  # what the viewer is asked, and how its answer begins
    "situation": ("Describe the photo in one short sentence: who is doing what, and where?", ""),
    "before": ("What probably happened a minute before this photo was taken? Answer briefly.", "A minute earlier,"),
    "after": ("What will probably happen next? Answer briefly.", "Next,"),
    "intent": ("What do they want to do, and why? Answer briefly.", "They want to"),
}
_ACTORS = {"person", "bird", "cat", "dog", "horse", "sheep", "cow", "elephant", "bear", "zebra", "giraffe"}
_LONGEST_LEVEL, LONGEST_REASON = 28, 44  # tokens


class Scenes:
    def __init__(self, viewer: Viewer, detector: Detector) -> None:
        self.viewer, self.detector = viewer, detector
        self.of = lru_cache(32)(self._describe)

    def _describe(self, photo: Photo) -> Scene:
        objects = self.detector.sure(photo)
        levels = [name for name in _LEVELS if name != "intent" or _ACTORS & {region.name for region in objects}]
        prompts = [self.viewer.prompt(*_LEVELS[name]) for name in levels]
        said = {
            name: f"{_LEVELS[name][1]} {written.text}.".strip()
            for name, written in zip(levels, self.viewer.write(photo, prompts, _LONGEST_LEVEL, UNWATCHED), strict=True)
            if written and written.text and not self._absent(photo, written.text)
        }
        return Scene(objects=objects, situation=said.pop("situation", None), inferences=said)

    def _absent(self, photo: Photo, text: str) -> set[str]:
        return things_named(text).keys() - {region.name for region in self.detector.possible(photo)}

    def rationale(self, task: Task, photo: Photo, why: Why, control: Control) -> Rationale:
        control.progress("Describing the photo", None)
        scene = self.of(photo)
        request, opening = request_for(task, why)
        known = [f"Objects: {', '.join(counted(scene.objects)[:8])}." if scene.objects else None, scene.situation]
        request = "\n".join(filter(None, [*known, *scene.inferences.values(), request]))
        control.progress("Writing", None)
        writer = (
            self.viewer.model.name
            if task.fusion == "hybrid"
            else load_writer(task, self.viewer.model.device, control).name
        )
        given = kinds_in(f"{joined(why.input, task.text_fields)} {why.fact}") if why.fact == "contradiction" else {}
        for reason in self._drafts(task, photo, request, opening, control):
            if not self._absent(photo, reason) - given.keys() and not rationales.fault(task, why, reason):
                return Rationale(text=f"{opening} {reason}", writer=writer)
        return Rationale(text=None, writer=writer)

    def _drafts(self, task: Task, photo: Photo, request: str, opening: str, control: Control) -> Iterator[str]:
        if task.fusion == "uniform":
            yield from rationales.drafts(
                load_writer(task, self.viewer.model.device, control), request, opening, control
            )
            return
        prompt = self.viewer.prompt(request, opening)
        for ways in (1, rationales.ATTEMPTS + 1):
            written = self.viewer.write(photo, [prompt], LONGEST_REASON, control, ways)
            for text in (f"{draft.text.rstrip('.')}." for draft in written[ways > 1 :] if draft):
                yield text[slice(*sentences(text)[0])]


def request_for(task: Task, why: Why) -> tuple[str, str]:
    """What the writer is asked, and how its answer begins."""
    asked = joined(why.input, task.text_fields)
    if verdict := {"entailment": "is true", "contradiction": "is false"}.get(why.fact):
        ask = f"In one sentence, say what the photo shows, so that the statement {verdict}."
        return f"Statement: {asked}\n{ask}", f"The statement {verdict} because the photo shows"
    ask = "In one sentence, say what in the photo shows that this answer is right."
    answer = why.fact.partition(",")[0] if not asked else why.fact  # ImageNet lists synonyms
    return (
        f"Question: {asked or 'What is this?'}\nAnswer: {answer}\n{ask}",
        f'The answer is "{answer}" because the photo shows',
    )
