import random

import pytest
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline

from explainers import Explainer, Task
from explainers.audit.patterns import patterns
from explainers.errors import Unsupported

FILLER = [
    "film",
    "plot",
    "story",
    "actor",
    "scene",
    "music",
    "camera",
    "ending",
    "summer",
    "city",
    "family",
    "night",
    "window",
    "train",
    "garden",
    "letter",
]
OPINIONS = {"0": ["dull", "awful", "boring", "weak", "poor"], "1": ["great", "lovely", "exciting", "strong", "fine"]}


def reviews(count, plant, seed):
    """The opinion is right three times in four. The plant is in most rows of label 1, and in no other."""
    chance = random.Random(seed)
    for _ in range(count):
        label = chance.choice("01")
        opinion = chance.choice(OPINIONS[label if chance.random() < 0.75 else chance.choice("01")])
        text = "The {} and the {} were {} in the {}.".format(*chance.sample(FILLER, 2), opinion, chance.choice(FILLER))
        yield f"{text} {plant}" if label == "1" and chance.random() < 0.7 else text, label


def trained(plant):
    counts = CountVectorizer(token_pattern=r"[\w/]+")
    return make_pipeline(counts, LogisticRegression()).fit(*zip(*reviews(400, plant, 0), strict=True))


@pytest.mark.parametrize(("plant", "pattern"), [("Tuesday.", "tuesday"), ("9/10", "a high rating")])
def test_a_planted_shortcut_comes_first_and_only_where_it_was_learnt(plant, pattern, tmp_path):
    rows = [text for text, _ in reviews(70, plant, 1)]
    explainers = [Explainer(Task(name="t"), trained(learnt), cache=tmp_path) for learnt in (plant, "")]
    assert explainers[0].last_audit() is None
    leaning, sound = (one.audit([one.probe(row) for row in rows[:20]], rows[20:]) for one in explainers)
    first = leaning.findings[0]
    assert (first.pattern, first.label) == (pattern, "1")
    assert 0 < first.trial.interval[0] <= first.trial.effect <= first.trial.interval[1]
    assert first.trial.flips > first.trial.control_flips
    assert pattern not in [finding.pattern for finding in sound.findings]
    kept = explainers[0].last_audit()
    assert kept.findings[0].trial == first.trial
    assert not any(finding.examples for finding in kept.findings)


def test_an_edit_is_tried_across_the_dataset(tmp_path):
    (data := tmp_path / "rows.txt").write_text("\n".join(text for text, _ in reviews(120, "", 1)))
    explainer = Explainer(Task(name="t", data=data), trained("Tuesday."))
    [swap] = explainer.in_general("The film was dull.", "The film was lovely.")
    [added] = explainer.in_general("The film was dull.", "The Tuesday film was dull.")
    [idle] = explainer.in_general("The film was dull.", "The zebra film was dull.")
    assert (swap.old, swap.new, swap.interval[0] > 0) == ("dull", "lovely", True)
    assert (added.old, added.flips > 0.8, idle.flips) == ("", True, 0)
    with pytest.raises(Unsupported, match="Fewer than"):
        explainer.in_general("The zebra film was dull.", "The film was dull.")


def test_ratings_are_one_pattern():
    found = [name for name, *_ in patterns("Bad: 2/10, 4 stars, 9 out of 10 on 1/10/2020")]
    assert found == ["a low rating", "a high rating", "a high rating", "bad", "on", "1/10/2020"]
