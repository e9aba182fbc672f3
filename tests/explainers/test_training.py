import json

import pytest

from explainers import Control, Explainer, Task
from explainers.errors import BadInput, Cancelled
from explainers.training.editor import train_editor
from explainers.training.fitting import Recipe
from explainers.training.rationalizer import train_rationalizer


@pytest.fixture
def data(tmp_path):
    rows = [
        {"text": f"The {thing} was {word}.", "label": label, "explanation": f"It sounds {reason} to me."}
        for word, label, reason in [("dull", "bad", "sad"), ("great", "good", "happy")]
        for thing in ("film", "plot", "cast", "music")
    ]
    (tmp_path / "rows.jsonl").write_text("\n".join(map(json.dumps, rows)))
    return tmp_path / "rows.jsonl"


def test_an_interrupted_run_ends_as_an_unbroken_one(data, tmp_path, pipeline, tiny_t5):
    predictor, recipe = Explainer(Task(name="t"), pipeline).load(), Recipe(tiny_t5, 3, 0.01, 2, 0.25)
    unbroken = train_editor(predictor, data, tmp_path / "one", recipe)
    assert unbroken[-1] < unbroken[0]
    control = Control(progress=lambda doing, _: doing.startswith("Epoch 2") and control.stop.set())
    with pytest.raises(Cancelled):
        train_editor(predictor, data, tmp_path / "two", recipe, control=control)
    with pytest.raises(BadInput, match="other data or settings"):
        train_editor(predictor, data, tmp_path / "two", Recipe(tiny_t5, 3, 0.5, 2, 0.25))
    assert train_editor(predictor, data, tmp_path / "two", recipe) == pytest.approx(unbroken)
    with pytest.raises(BadInput, match="not empty"):
        train_editor(predictor, data, tmp_path / "two", recipe)


def test_a_rationalizer_predicts_and_explains_itself(data, tmp_path, pipeline):
    predictor, folder = Explainer(Task(name="t"), pipeline).load(), str(tmp_path / "model")
    train_rationalizer(predictor, data, tmp_path / "model", Recipe("google-t5/t5-small", 8, 1e-3, 4, 0.1))
    explainer = Explainer(Task(name="t", model=folder, writer=folder))
    why = explainer.why("The film was great.")
    assert set(why.prediction.probabilities) == {"bad", "good"}
    assert explainer.rationale(why).text.startswith(f"{why.fact.capitalize()} because it sounds")
