import pytest

from explainers import ChangeRequest, Control, Explainer, Task, load_task
from explainers.editing.conditions import condition_in
from explainers.editing.infilling import Ranking
from explainers.evaluation import evaluate
from explainers.text import edit_size, splices, words

REVIEW = "The plot was dull and the acting was wooden."


def edited(change):
    return change.edit.input[change.field]


@pytest.mark.parametrize(
    "text", [REVIEW, "  An awful\tfilm 😀,\n\n{really}. 2/10 ", "I didn't like it.", "What a lovely day!"]
)
def test_an_edit_is_small_true_and_keeps_the_rest(sentiment, text):
    change = sentiment.change(text)
    assert change.edit.prediction == Explainer().predict(edited(change))
    assert change.edit.prediction.label == change.foil
    assert edit_size(text, edited(change)) <= 0.5
    assert [c for c in edited(change) if c in "\t\n{}😀"] == [c for c in text if c in "\t\n{}😀"]
    assert change.contrast.endswith(f"it would say {change.foil}.")


def test_a_convincing_edit_leaves_no_contradiction(sentiment):
    change = sentiment.change(f"I saw it on Monday. {REVIEW} I hated it.", ChangeRequest(goal="convincing"))
    assert edited(change).startswith("I saw it on Monday. The plot was ")
    assert not {"dull", "wooden", "hated"} & set(edited(change).replace(".", "").split())
    assert sentiment.second_opinion(change).moved


def test_a_second_opinion_notices_when_only_the_model_moved():
    def fooled(texts):
        return [0.9 if "Monday" in text else 0.1 for text in texts]

    explainer = Explainer(load_task().model_copy(update={"labels": ["negative", "positive"]}), fooled)
    change = explainer.change("I loved this wonderful film when I saw it on Monday.")
    assert "wonderful" in edited(change)
    assert not explainer.second_opinion(change).moved


def test_steering(sentiment):
    first = sentiment.change(REVIEW)
    another = sentiment.change(REVIEW, ChangeRequest(unlike=[first.edit.input]))
    added = [{splice.text for splice in splices(REVIEW, edited(change))} for change in (first, another)]
    assert not added[0] & added[1]
    assert "dull" in edited(sentiment.change(REVIEW, ChangeRequest(keep=["DULL"])))
    assert sentiment.change("Dull.", ChangeRequest(keep=["dull"])).edit is None


@pytest.mark.parametrize(("foil", "field"), [("neutral", None), ("contradiction", None), ("contradiction", "premise")])
def test_any_foil_and_field(nli, foil, field):
    row = {"premise": "A woman is walking her dog through the snow.", "hypothesis": "A woman is walking."}
    change = nli.change(row, ChangeRequest(foil=foil, field=field))
    assert change.edit.prediction.label == foil
    assert [name for name in row if change.edit.input[name] != row[name]] == [field or "hypothesis"]


def test_a_claim_is_corrected_from_the_documents():
    explainer, request = Explainer("factcheck"), ChangeRequest(goal="convincing", foil="supported")
    assert edited(explainer.change(explainer.task.examples[1], request)) == "The Harbour Bridge opened in 1932."
    assert "private plan" in edited(explainer.change(explainer.task.examples[0], request))


@pytest.mark.parametrize(
    ("sentence", "condition"),
    [
        ("Only members with a yellow card may borrow books.", "members with a yellow card"),
        ("Entry is free if you book online, and costs $5 at the door.", "you book online"),
        ("The refund is paid only after an inspection.", "an inspection"),
        ("It was his only film, and looks as if nobody edited it.", ""),
    ],
)
def test_a_condition_is_found(sentence, condition):
    assert condition_in(sentence) == condition


def test_one_of_several_documents_is_edited():
    row = {"claim": "The bridge opened in 1952.", "evidence": ["Cats sleep a lot.", "The bridge opened in 1932."]}
    change = Explainer("factcheck").change(row, ChangeRequest(field="evidence", foil="supported"))
    assert edited(change) == ["Cats sleep a lot.", "The bridge opened in 1952."]


def test_a_long_text_and_a_model_without_gradients(pipeline):
    text = "We went to see it on Monday. " * 700 + "The film was awful."
    change = Explainer(Task(name="t"), pipeline).change(text)
    assert change.edit.prediction.label == "good"
    assert len(splices(text, edited(change))) == 1


def test_a_flag_flips_at_its_threshold():
    def flags(texts):
        return [[0.2 + 0.3 * ("stupid" in text), 0.95] for text in texts]

    explainer = Explainer(Task(name="t", labels=["insult", "spam"], thresholds={"insult": 0.3}), flags)
    change = explainer.change("That is a stupid idea.", ChangeRequest(foil="insult"))
    assert (change.foil, change.edit.prediction.flags) == ("not insult", ["spam"])


@pytest.mark.parametrize("text", ["?!", "好", "a"])
def test_no_edit_is_a_proper_answer(text):
    explainer = Explainer(Task(name="t", labels=["a", "b"]), lambda texts: [0.1] * len(texts))
    assert explainer.change(text).edit is None


@pytest.mark.parametrize("method", ["fast", "mice"])
def test_a_stopped_search_repeats_from_its_step_count(method):
    task = load_task().model_copy(update={"editor": "google-t5/t5-small" if method == "mice" else None})
    explainer, calls = Explainer(task), []
    explainer.prepare("change", ChangeRequest(method=method))
    control = Control(progress=lambda *_: (calls.append(1), len(calls) == 2 and control.stop.set()))
    stopped = explainer.change(REVIEW, ChangeRequest(method=method, keep=["dull", "wooden"]), control)
    assert stopped.cut_short
    assert (
        explainer.change(REVIEW, ChangeRequest(method=method, keep=["dull", "wooden"], steps=stopped.steps)) == stopped
    )
    assert explainer.change(REVIEW, ChangeRequest(method=method, seconds=0)).steps == 0


def test_mice_flips_and_is_evaluated(monkeypatch):
    monkeypatch.setattr("explainers.evaluation.UNTRAINED_EDITOR", "google-t5/t5-small")
    explainer = Explainer(load_task().model_copy(update={"editor": "google-t5/t5-small"}))
    change = explainer.change("This is a terrible film.", ChangeRequest(method="mice"))
    assert change.edit.prediction.label == "positive"
    figures = evaluate([change, change.model_copy(update={"edit": None})], "cpu")
    assert figures.flip_rate == 0.5
    assert figures.minimality == edit_size("This is a terrible film.", edited(change))
    assert 0.3 < figures.fluency < 3


def test_mice_joins_neighbours_and_past_27_spans_absorbs_gaps():
    text = "w " * 100
    ranking = Ranking(text, words(text), [*range(0, 100, 2), *range(1, 100, 2)])
    assert len(ranking.masked(0.265).gaps) == 27
    assert ranking.masked(0.275).gaps == [(0, 109)]


def test_a_repeated_choice_is_one_label_and_choices_can_be_edited():
    explainer = Explainer("choice")
    row = {"question": "What is snow like?", "choices": ["hot", "hot", "very cold", "sweet"]}
    assert list(explainer.why(row).prediction.probabilities) == ["hot", "very cold", "sweet"]
    change = explainer.change(row, ChangeRequest(field="choices", foil="hot"))
    assert change.edit.prediction.label == "hot"
    assert edited(change)[:2] == ["hot", "hot"]
