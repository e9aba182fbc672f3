import pytest

from explainers import Explainer, Task, load_task
from explainers.datasets import read_rows
from explainers.errors import BadInput, NotAllowed, Unsupported


def read(tmp_path, name, content, task="sentiment"):
    (tmp_path / name).write_bytes(content.encode())
    return list(read_rows(tmp_path / name, load_task(task)))


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.csv", 'text,label\n"Dull, slow",bad\nFun,good\n'),
        ("a.CSV", "\ufeffReviews of May\r\n\r\n Label ;TEXT\r\nbad;Dull, slow\r\n;\r\ngood;Fun"),
        ("a.csv", 'sep=,\ntext, label,\n"Dull, slow", bad,\ntext,label,\nFun, good,\n'),
        ("a.tsv", "text\tlabel\nDull, slow\tbad\n\nFun\tgood\n"),
        ("a.jsonl", '{"Text": "Dull, slow", "label": "bad"}\r\n\n{"text": "Fun", "label": "good"}'),
        ("a.json", '[\n{"text": "Dull, slow", "label": "bad"},\n{"text": "Fun", "label": "good"}\n]'),
    ],
)
def test_files_as_people_save_them(tmp_path, name, content):
    rows = read(tmp_path, name, content)
    assert [(row.input["text"], row.label) for row in rows] == [("Dull, slow", "bad"), ("Fun", "good")]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.csv", "text,label\nDull, slow,bad\nFun,good\n"),
        ("a.csv", 'text,label\n"Dull,bad\nFun,good\n'),
        ("a.jsonl", '\n{"text": \n{"text": "Fun"}\n'),
        ("a.jsonl", '\n{"id": 1}\n{"text": "Fun"}\n'),
    ],
)
def test_a_bad_row_loses_no_other(tmp_path, name, content):
    bad, good = read(tmp_path, name, content)
    assert bad.error.startswith("Line 2: ")
    assert good.input == {"text": "Fun"}


def test_choices_in_a_cell(tmp_path):
    rows = read(tmp_path, "a.csv", 'question,choices\nWhy?,a | b\nWhy?,"[""a"", ""b""]"\n', "choice")
    assert [row.input["choices"] for row in rows] == [["a", "b"]] * 2


def test_a_missing_column_is_named(tmp_path):
    with pytest.raises(BadInput, match="columns: text"):
        read(tmp_path, "a.csv", "review,label\nFun,good\n")


def test_questions_about_the_data(tmp_path, pipeline):
    (tmp_path / "a.csv").write_text(
        "text,label\nThe film was dull.,BAD\nA great meal.,1\nThe secret plot was awful.,good\n"
    )
    public, private = (
        Explainer(Task(name="t", data=tmp_path / "a.csv", data_public=p), pipeline) for p in (True, False)
    )
    assert public.about_data().label_counts == {"good": 2, "bad": 1}
    assert public.similar("The dinner was tasty.")[0].input == {"text": "A great meal."}
    performance = public.performance()
    assert performance.interval[0] < performance.accuracy == 2 / 3 < performance.interval[1]
    assert "secret" in performance.mistakes[0].example["text"]
    assert "secret" not in private.performance().model_dump_json()
    with pytest.raises(NotAllowed):
        private.similar("The dinner was tasty.")
    with pytest.raises(Unsupported, match="data: FILE"):
        Explainer(Task(name="t"), pipeline).performance()
