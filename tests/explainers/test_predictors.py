import numpy as np
import pytest
import torch
import transformers

from explainers import Explainer, Field, Task, load_task
from explainers.errors import BadInput, NotAllowed, TooLarge, Unsupported

TEXT = 'A dull {film} "q" <3 😀.'
LONG = " ".join(f"Sentence number {n} is here." for n in range(60))


def plain(folder, *texts, kind=transformers.AutoModelForSequenceClassification, **options):
    encoded = transformers.AutoTokenizer.from_pretrained(folder)(*texts, return_tensors="pt", **options)
    if kind is transformers.AutoModelForMultipleChoice:
        encoded = {key: value[None] for key, value in encoded.items()}
    with torch.no_grad():
        return kind.from_pretrained(folder)(**encoded).logits[0]


def probabilities(explainer, row):
    return list(explainer.predict(row).probabilities.values())


@pytest.mark.parametrize("family", ["bert", "roberta", "deberta-v2", "modernbert"])
def test_each_family_matches_plain_transformers_and_reads_long_input(tiny, family):
    folder = tiny(family, labels=["a", "b", "c"])
    single, pair = Explainer(model=folder), Explainer("nli", folder)
    assert probabilities(single, TEXT) == pytest.approx(plain(folder, TEXT).softmax(0), abs=1e-4)
    row = {"premise": TEXT, "hypothesis": "It is good."}
    assert probabilities(pair, row) == pytest.approx(plain(folder, *row.values()).softmax(0), abs=1e-4)
    assert probabilities(single, LONG) != probabilities(single, LONG[:-5] + "gone.")
    assert sum(probabilities(pair, {"premise": LONG, "hypothesis": LONG[:400]})) == pytest.approx(1)
    assert any(word.weight for word in single.why(TEXT).highlights)


def test_a_multiple_choice_head(tiny):
    folder, kind = tiny(kind=transformers.AutoModelForMultipleChoice), transformers.AutoModelForMultipleChoice
    row = {"context": "Ann took a train.", "question": "How?", "choices": ["by train", "on her own feet"]}
    expected = plain(folder, [row["context"]] * 2, [f"How? {c}" for c in row["choices"]], kind=kind, padding=True)
    explainer = Explainer("choice", folder)
    assert probabilities(explainer, row) == pytest.approx(expected.softmax(0), abs=1e-4)
    assert {word.field for word in explainer.why(row).highlights} == {"context", "question"}


def test_options_scored_together_equal_options_scored_alone(tiny_t5):
    task = load_task("topic", tiny_t5)
    tokenizer, model = (
        k.from_pretrained(tiny_t5) for k in (transformers.AutoTokenizer, transformers.AutoModelForSeq2SeqLM)
    )
    prompt = tokenizer(
        task.prompt.format(text="{options}", options="- " + "\n- ".join(task.labels)), return_tensors="pt"
    )
    targets = [tokenizer(label, return_tensors="pt").input_ids for label in task.labels]
    alone = torch.tensor([-model(**prompt, labels=target).loss.item() * target.shape[1] for target in targets])
    assert probabilities(Explainer(task), "{options}") == pytest.approx(alone.softmax(0), abs=1e-4)


def test_one_logit_is_a_probability(tiny):
    folder = tiny(labels=["spam"])
    prediction = Explainer(model=folder).predict(TEXT)
    assert prediction.probabilities["spam"] == pytest.approx(plain(folder, TEXT).sigmoid().item(), abs=1e-4)
    assert list(prediction.probabilities) == ["not spam", "spam"]


def test_label_names(tiny):
    def labels(model_labels, task_labels):
        return Explainer(Task(name="t", model=tiny(labels=model_labels), labels=task_labels)).labels("x")

    assert labels(["LABEL_0", "LABEL_1"], ["ham", "spam"]) == ["ham", "spam"]
    assert labels(["SPAM", "HAM"], ["ham", "spam"]) == ["spam", "ham"]
    with pytest.raises(BadInput, match="has 2 labels"):
        labels(["LABEL_0", "LABEL_1"], ["a", "b", "c"])


def test_five_hundred_labels(tiny):
    explainer = Explainer(model=tiny(labels=[f"topic {n}" for n in range(500)]))
    assert explainer.why(TEXT, foil="TOPIC 7").foil == "topic 7"
    assert len(explainer.rules_out(TEXT, "dull").drops) == 499


def test_models_that_would_be_misread_are_refused(tiny):
    with pytest.raises(Unsupported, match="regression"):
        Explainer(model=tiny(labels=["score"], problem_type="regression")).load()
    with pytest.raises(Unsupported, match="no trained classification head"):
        Explainer(model=tiny(kind=transformers.AutoModelForMaskedLM)).load()
    headless = tiny(kind=transformers.AutoModel)
    config = transformers.AutoConfig.from_pretrained(headless)
    config.architectures = ["BertForSequenceClassification"]
    config.save_pretrained(headless)
    with pytest.raises(Unsupported, match="untrained"):
        Explainer(model=headless).load()


@pytest.mark.parametrize("family", ["bert", "deberta-v2"])
def test_a_model_without_its_tokenizer_is_refused(tiny, tmp_path, family):
    transformers.AutoModelForSequenceClassification.from_pretrained(tiny(family)).save_pretrained(tmp_path)
    with pytest.raises(BadInput, match="tokenizer"):
        Explainer(model=tmp_path).load()


def test_a_truncating_model_marks_what_it_did_not_read(tiny):
    folder = tiny()
    explainer = Explainer(Task(name="t", model=folder, truncates=True))
    expected = plain(folder, LONG, truncation=True, max_length=64).softmax(0)
    assert probabilities(explainer, LONG) == pytest.approx(expected, abs=1e-4)
    why = explainer.why(LONG)
    (unread,) = why.prediction.unread
    assert unread.end == len(LONG)
    assert max(word.end for word in why.highlights) <= unread.start
    assert explainer.predict(TEXT).unread == []


def test_flags_have_thresholds(tiny):
    folder = tiny(labels=["toxic", "spam"], problem_type="multi_label_classification")
    toxic, spam = plain(folder, TEXT).sigmoid().tolist()
    explainer = Explainer(Task(name="t", model=folder, thresholds={"toxic": toxic - 0.01, "spam": spam + 0.01}))
    assert explainer.predict(TEXT).flags == ["toxic"]
    assert (explainer.why(TEXT).foil, explainer.why(TEXT, "spam").fact) == ("not toxic", "not spam")


def test_a_pipeline_keeps_its_own_column_order(pipeline):
    prediction = Explainer(Task(name="t", labels=["good", "bad"]), pipeline).predict("The film was dull.")
    assert prediction.probabilities["bad"] == pytest.approx(pipeline.predict_proba(["The film was dull."])[0, 0])


@pytest.mark.parametrize("row", [[2.0, -1.0], [0.9, 0.9], [0.2, 0.3, 0.5], [np.nan, 1], "yes"])
def test_a_function_must_return_probabilities(row):
    with pytest.raises(BadInput):
        Explainer(Task(name="t", labels=["a", "b"]), lambda texts: [row for _ in texts]).predict("x")


def test_factcheck_shows_the_sentence_it_relied_on():
    row = {"claim": "The bridge opened in 1952.", "evidence": [LONG, "Cats sleep a lot. The bridge opened in 1932."]}
    prediction = Explainer("factcheck").predict(row)
    assert prediction.label == "refuted"
    assert "The bridge opened in 1932." in [place.text_in(row) for place in prediction.relied_on]


def test_a_task_file_names_its_function_and_limits_its_questions(tmp_path):
    (tmp_path / "model.py").write_text("def score(texts):\n    return [0.9 if 'win' in t else 0.1 for t in texts]\n")
    (tmp_path / "spam.yml").write_text("function: model.py:score\nlabels: [no, yes]\nquestions: [why]\n")
    explainer = Explainer(tmp_path / "spam.yml")
    why = explainer.why("You win a prize")
    assert (why.fact, why.phrases[0].text_in(why.input)) == ("yes", "win")
    with pytest.raises(NotAllowed):
        explainer.change("You win a prize")
    with pytest.raises(NotAllowed):
        explainer.what_if("You win", "You lose")


def test_a_fixed_field_cannot_be_changed():
    task = Task(name="t", fields=[Field(name="rule", editable=False), Field(name="post")], labels=["a", "b"])
    with pytest.raises(NotAllowed):
        Explainer(task, lambda rows: [0.5] * len(rows)).what_if({"rule": "x", "post": "y"}, {"rule": "z", "post": "y"})


@pytest.mark.parametrize(
    ("row", "error"),
    [(" \n", BadInput), ({"text": 3}, BadInput), ("\ud800", BadInput), ("x" * 200_001, TooLarge)],
    ids=range(4),
)
def test_bad_input_is_refused(row, error):
    with pytest.raises(error):
        load_task().read(row)
