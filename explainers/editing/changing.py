"""Run the search that was asked for, and put its result into words."""

from explainers.control import Control
from explainers.editing.convincing import Convincing
from explainers.editing.fast import smallest
from explainers.editing.mice import Mice
from explainers.editing.proposals import Proposer
from explainers.editing.reviewer import load_reviewer
from explainers.editing.search import EditedField, Interrupted, Search
from explainers.editing.tools import Tools
from explainers.english import listed
from explainers.errors import BadInput
from explainers.results import Change, ChangeRequest, Input
from explainers.text import splices, surroundings


def prepare(tools: Tools, request: ChangeRequest, control: Control) -> None:
    """Everything that is done once, so that it counts against no search's time."""
    predictor = tools.predictor
    if request.method == "mice" or predictor.task.editor:
        tools.infiller(control).model.prepare(reduced_too=request.method == "fast")
    if request.method == "fast":
        predictor.prepare(searching=True)
        tools.vocabulary(control)
        tools.fluency(control)
        if tools.leans(control) is None:
            tools.completer(control)
    if request.goal == "convincing":
        labels = [*predictor.summary().labels, "yes", "no"]
        fact, foil = (labels[0], f"not {labels[0]}") if predictor.multi_label else labels[:2]
        load_reviewer(predictor, fact, foil, control).prepare(searching=True)


def change(tools: Tools, input: Input, request: ChangeRequest, control: Control) -> Change:
    if request.method == "mice" and request.goal == "convincing":
        raise BadInput("MiCE looks only for the smallest edit; use the fast method for a convincing one.")
    predictor = tools.predictor.among_labels_of(input)
    field = EditedField(input, predictor.task.editable_field(input, request.field))
    prediction = predictor.predict(input)
    contrast = predictor.contrast(prediction, request.foil)
    prepare(tools, request, control)
    search, cut_short = Search(predictor, field, contrast, request, control), False
    try:
        if request.method == "mice":
            Mice(search, tools.infiller(control)).run()
        elif request.goal == "convincing":
            reviewer = load_reviewer(predictor, contrast.fact, contrast.foil, control)
            Convincing(search, Proposer(search, tools), reviewer).run()
        else:
            smallest(search, Proposer(search, tools), float(contrast.shortfall(predictor.logits([input])[0])))
    except Interrupted:
        cut_short = True
    edited = search.best and EditedField(search.best.input, field.name).text
    return Change(
        input=input,
        prediction=prediction,
        fact=contrast.fact,
        foil=contrast.foil,
        field=field.name,
        goal=request.goal,
        method=request.method,
        edit=search.best,
        contrast=_in_words(field.text, edited, contrast.fact, contrast.foil) if edited else None,
        steps=search.steps,
        cut_short=cut_short,
    )


def _in_words(before: str, after: str, fact: str, foil: str) -> str | None:
    """Only when it can name every change: the model was asked about all of them together."""
    changes = splices(before, after)
    if len(changes) > 3:
        return None
    olds, news = [], []
    for start, end, new in changes:
        first, last = start, end
        if not before[start:end].strip() or not new.strip():  # an added or dropped word needs its neighbours
            first, last = surroundings(before, start, end, 1)
        olds.append(before[first:last])
        news.append(before[first:start] + new + before[end:last])
    said, instead = (listed(f"“{' '.join(text.split()).strip(' ,.')}”" for text in side) for side in (olds, news))
    return f"It says {fact} because of {said}. Had it said {instead}, it would say {foil}."
