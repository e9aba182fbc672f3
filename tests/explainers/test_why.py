import numpy as np
import pytest
import torch
import transformers

from explainers import Control, Explainer, Task
from explainers.errors import Cancelled, Unsupported
from explainers.prose.rationales import fault

REVIEW = "The plot was dull and the acting was wooden."
PAIR = {"premise": "Two boys are playing football on the beach.", "hypothesis": "The boys are asleep."}
METHODS = ["fast", "integrated_gradients", "occlusion"]


def phrases(why):
    return [phrase.text_in(why.input) for phrase in why.phrases]


def test_the_short_answer_is_measured(sentiment):
    why = sentiment.why(f"😀 {REVIEW}")
    assert {"dull", "wooden"} <= set(" ".join(phrases(why)).split())
    assert len(why.phrases) <= 3
    assert why.without.probabilities["negative"] < why.prediction.probabilities["negative"]


@pytest.fixture(scope="module")
def randomised(sentiment, tmp_path_factory):
    folder = tmp_path_factory.mktemp("randomised")
    torch.manual_seed(0)
    config = transformers.AutoConfig.from_pretrained(sentiment.task.model)
    transformers.AutoModelForSequenceClassification.from_config(config).save_pretrained(folder)
    transformers.AutoTokenizer.from_pretrained(sentiment.task.model).save_pretrained(folder)
    return Explainer(model=folder)


@pytest.mark.parametrize("method", METHODS)
def test_highlights_depend_on_the_weights(sentiment, randomised, method):
    """Adebayo et al. 2018."""
    text = "I saw the film with my sister on Monday and it was wonderful."
    trained, random = (explainer.why(text, method=method) for explainer in (sentiment, randomised))
    assert "wonderful" in phrases(trained)[0]
    assert np.corrcoef(*([abs(word.weight) for word in why.highlights] for why in (trained, random)))[0, 1] < 0.7


def test_a_word_deep_in_a_long_text_is_found(pipeline):
    filler = "We went to see it on Monday. " * 400
    why = Explainer(Task(name="t"), pipeline).why(f"{filler}The film was awful. {filler}")
    assert "awful" in phrases(why)[0]


def test_without_gradients_a_method_works_or_says_why_not(pipeline):
    explainer = Explainer(Task(name="t"), pipeline)
    assert phrases(explainer.why("The film was dull.", method="occlusion")) == ["dull"]
    with pytest.raises(Unsupported, match="gradients"):
        explainer.why("The film was dull.", method="integrated_gradients")
    with pytest.raises(Unsupported, match="last layer"):
        explainer.concept_effect("The film was dull.", "negation")


def test_any_foil_and_the_foil_a_word_rules_out(nli):
    why = nli.why(PAIR, foil="Entailment")
    assert (why.fact, why.foil) == ("contradiction", "entailment")
    assert "asleep" in phrases(why)[0]
    drops = nli.rules_out(PAIR, "asleep").drops
    assert set(drops) == {"entailment", "neutral"}
    assert min(drops.values()) > 10 * max(nli.rules_out(PAIR, "Two").drops.values())


def test_removing_negation_weakens_a_contradiction_that_rests_on_it(nli):
    effect = nli.concept_effect({"premise": "The man is ready.", "hypothesis": "The man is not ready."}, "negation")
    assert effect.present
    assert effect.probe_accuracy > 0.7
    assert effect.after < effect.before


def test_a_rationale_streams_and_can_be_stopped(nli):
    drafts, why = [], nli.why(PAIR)
    rationale = nli.rationale(why, Control(draft=drafts.append))
    assert rationale.text.startswith("The hypothesis is false because ")
    assert rationale.text in drafts[-1]
    assert len(drafts) > 5
    stopped = Control()
    stopped.stop.set()
    with pytest.raises(Cancelled):
        nli.rationale(why, stopped)


@pytest.mark.parametrize(
    ("reason", "expected"),
    [
        ("the plot was dull and the acting was wooden.", "only repeats the input"),
        ('it calls the plot "tedious".', "quotes words that are not there"),
        ("the reviewer sounds positive about it.", "argues for another label"),
        ("the reviewer is", "is unfinished"),
        ('"dull" is not a positive word.', None),
    ],
)
def test_bad_drafts_are_rejected(sentiment, reason, expected):
    assert fault(sentiment.task, sentiment.why(REVIEW), reason) == expected


def test_choices_are_compared_and_ranked_by_the_predictor(monkeypatch):
    monkeypatch.setattr("explainers.prose.knowledge.TEMPLATES", ["is", "is used for"])
    explainer = Explainer("choice")
    comparison = explainer.compare_choices(explainer.task.examples[1], foil="oven")
    assert comparison.statements
    assert all(text.startswith("“fridge”") and "while “oven”" in text for text in comparison.statements)
    assert list(comparison.statements.values()) == sorted(comparison.statements.values(), reverse=True)


def test_a_notebook_shows_text_as_text(sentiment):
    html = sentiment.why("A dull <script>film</script>.")._repr_html_()
    assert "dull</span>" in html
    assert "<script>" not in html
