"""The manual's examples run, and its links lead somewhere."""

import json
import re
import shlex
import subprocess
from pathlib import Path

import joblib
import pytest
import yaml
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.naive_bayes import MultinomialNB
from sklearn.pipeline import make_pipeline

from bot.cli import build_parser
from explainers import Explainer, Task

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted((ROOT / "docs").glob("*.md"))]


def examples(page, language):
    return re.findall(rf"```{language}\n(.*?)```", (ROOT / "docs" / page).read_text(), re.DOTALL)


def test_the_library_page_runs(capsys):
    exec("\n".join(examples("library.md", "python")), {})
    edit, phrases = capsys.readouterr().out.splitlines()
    assert edit.endswith("film. positive")
    assert "start=11, end=16" in phrases


def test_the_task_files_load(tmp_path):
    moderation, news = examples("tasks.md", "yaml")
    assert Task(name="moderation", **yaml.safe_load(moderation)).thresholds["spam"] == 0.9
    pipeline = make_pipeline(CountVectorizer(), MultinomialNB()).fit(["a late goal", "a loss"], ["sport", "business"])
    joblib.dump(pipeline, tmp_path / "model.joblib")
    (tmp_path / "model.py").write_text(examples("tasks.md", "python")[0])
    (tmp_path / "news.yml").write_text(news)
    (tmp_path / "news.csv").write_text("text,label\nwhat a goal,sport\n")
    assert Explainer(tmp_path / "news.yml").performance().accuracy == 1


def test_the_http_example_runs(server):
    first, second = examples("http.md", "sh")[0].replace("localhost:8000", server.url).split("\n", 1)
    opened = json.loads(subprocess.check_output(first, shell=True))
    turn = subprocess.check_output(f"ID={opened['id']} TOKEN={opened['token']}\n{second}", shell=True)
    assert json.loads(turn)["prediction"]["label"] == "negative"


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_commands_parse_and_links_resolve(page):
    for script in examples(page, "sh"):
        for arguments in re.findall(r"(?m)(?:^|&& |=\S+ )askwhy ([^#>&\n]+)", script):
            assert build_parser().parse_args(shlex.split(arguments)).run
    for file, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text()):
        target = page.parent / file if file else page
        assert target.exists(), file
        if anchor:
            headings = re.findall(r"(?m)^#+ (.*)", target.read_text().lower())
            assert anchor in [re.sub(r"[^\w -]", "", heading).replace(" ", "-") for heading in headings], anchor
