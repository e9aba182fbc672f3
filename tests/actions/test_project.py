"""The Rasa project itself."""

import json
from pathlib import Path

import yaml

from actions.buttons import LABELS
from actions.registry import HANDLERS
from tests.serving import askwhy

ROOT = Path(__file__).parents[2]


def read(path):
    return yaml.safe_load(path.read_text(encoding="utf-8"))


def test_every_story_runs_and_passes(tmp_path):
    written = sum(len(read(path)["stories"]) for path in (ROOT / "tests").glob("test_*.yml"))
    options = ["--e2e", "--no-plot", "--successes", "--stories", ROOT / "tests", "--out", tmp_path]
    done = askwhy("rasa", "test", "core", *options, home=tmp_path / "home")
    assert done.returncode == 0, done.stderr
    tally = json.loads((tmp_path / "story_report.json").read_text())["conversation_accuracy"]
    assert tally["correct"] == tally["total"] == written >= 60, (tmp_path / "failed_test_stories.yml").read_text()


def test_the_domain_and_the_code_name_the_same_things():
    domain, (reader,) = read(ROOT / "domain.yml"), read(ROOT / "config.yml")["pipeline"]
    taught = {block["intent"] for path in (ROOT / "data/nlu").glob("*.yml") for block in read(path)["nlu"]}
    assert set(domain["actions"]) == set(HANDLERS)
    assert set(LABELS) <= set(domain["intents"]) == taught
    assert {f"action_{intent}" for intent in reader["combinable"]} <= set(HANDLERS)
