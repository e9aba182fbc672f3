"""Export, replay, erasing and the research page, on conversations that a real server logged."""

import base64
import csv
import json

import pytest

from bot import cli
from bot.records import Conversation, Message, TurnRecord
from bot.research.comparison import differences
from bot.research.sources import from_file
from bot.store.archive import Selection
from bot.store.database import Database
from bot.store.log import Log
from explainers.errors import BadInput
from tests.serving import askwhy

FORMULA = '=HYPERLINK("x") <script>alert(1)</script> [a](b) ${HOME} was a dull, tedious film.'


@pytest.fixture(scope="module")
def logged(server):
    plain, awkward = server.conversation(), server.conversation()
    first = plain.say("The plot was dull and the acting was wooden.")
    plain.click(first["buttons"][0])
    plain.request("PUT", "/turns/2/vote", {"helpful": True})
    for text in ("how do I change it?", "what if I remove dull?", "why, and how sure are you?", "thanks"):
        plain.say(text)
    awkward.say("why?")
    awkward.send(input={"text": FORMULA})
    awkward.say("how sure are you?")
    stopped = server.conversation()
    stopped.say("The plot was dull, the jokes were stale, the acting was wooden and the ending made no sense at all.")
    for line in stopped.follow(stopped.send(text="how do I change it?", wait=False)["id"]):
        if line.get("progress"):
            stopped.request("POST", "/turns/2/cancel")
    return [plain.id, awkward.id, stopped.id]


@pytest.fixture
def run(monkeypatch):
    """A command in this process, which has torch imported already."""

    def run(*args, home):
        monkeypatch.setenv("ASKWHY_HOME", str(home))
        return cli.run([str(arg) for arg in args])

    return run


def lines_of(file):
    return [json.loads(line) for line in file.read_text().splitlines()]


def test_a_replay_finds_nothing_and_changes_nothing(server, logged, run, tmp_path):
    run("export", *logged, "-o", tmp_path / "before", home=server.home)
    assert run("replay", *logged, "--json", tmp_path / "report", home=server.home) == 0
    report = json.loads((tmp_path / "report").read_text())
    assert (report["same"], report["turns"], report["notes"]) == (True, 11, [])
    run("export", *logged, "-o", tmp_path / "after", home=server.home)
    assert (tmp_path / "before").read_text() == (tmp_path / "after").read_text()


def test_a_replay_reports_another_model_and_another_bots_intents(server, logged, run, tmp_path):
    from transformers import AutoModelForSequenceClassification, AutoTokenizer

    run("export", logged[1], "-o", export := tmp_path / "log.jsonl", home=server.home)
    name = next(line["setup"]["model"] for line in lines_of(export) if line.get("intent") == "new_input")
    model = AutoModelForSequenceClassification.from_pretrained(name)
    model.classifier.weight.data *= -1
    for part in (model, AutoTokenizer.from_pretrained(name)):
        part.save_pretrained(tmp_path / "contrary")
    events = [
        {"event": "user", "text": "hello", "parse_data": {"intent": {"name": "greet"}}},
        {"event": "action", "name": "action_greet"},
        {"event": "user", "text": "thank you", "parse_data": {"intent": {"name": "order_pizza"}}},
    ]
    (tracker := tmp_path / "tracker.json").write_text(json.dumps({"sender_id": "other", "events": events}))

    reports = ["--json", tmp_path / "report", "--html", tmp_path / "page"]
    assert run("replay", export, tracker, "--model", tmp_path / "contrary", *reports, home=tmp_path) == 1
    report = json.loads((tmp_path / "report").read_text())
    found = {(t["conversation"], t["turn"]): {d["what"]: d for d in t["differences"]} for t in report["different"]}
    assert set(found) == {(logged[1], 2), (logged[1], 3), ("other", 2)}
    assert found[logged[1], 2]["prediction"]["replayed"]["label"] == "positive"
    assert found["other", 2]["intent"]["replayed"] == "thanks"
    assert any(turn["label_changed"] for turn in report["different"])
    assert any("revision differs" in note for note in report["notes"])
    page = (tmp_path / "page").read_text()
    assert "&lt;script&gt;" in page
    assert "<script" not in page


@pytest.mark.parametrize(
    ("share", "said", "same"), [(0.62505, "63%", True), (0.63, "62%", False), (0.625, "70%", False)]
)
def test_the_tolerance_covers_rounding_and_no_more(share, said, same):
    def turn(share, said):
        setup = dict.fromkeys(["askwhy", "dialogue", "hardware", "task_setting", "model_setting"], "")
        return TurnRecord(
            **{"conversation": "c", "number": 1, "sent": {}, "task": "t"},
            answer={"prediction": {"probabilities": {"a": share}}},
            reply={"blocks": [{"kind": "text", "text": f"It says a ({said})."}]},
            setup=setup | {"edit_method": "fast", "edit_seconds": None, "seed": 0},
        )

    assert (differences(turn(0.625, "62%"), turn(share, said)) == []) == same


def test_exported_stories_pass_rasas_own_test(server, logged, run, tmp_path):
    run("export", *logged, "-o", stories := tmp_path / "test_log.yml", home=server.home)
    options = ["--e2e", "--stories", stories, "--out", tmp_path, "--no-plot", "--fail-on-prediction-errors"]
    done = askwhy("rasa", "test", "core", *options, home=tmp_path)
    assert done.returncode == 0, done.stderr[-3000:]
    accuracy = json.loads((tmp_path / "story_report.json").read_text())["conversation_accuracy"]
    assert accuracy["correct"] == accuracy["total"] >= 2


def test_csv_holds_no_formula(server, logged, run, tmp_path):
    formula = server.conversation()
    formula.say(FORMULA)
    run("export", logged[0], formula.id, "-o", tmp_path / "log.csv", home=server.home)
    with (tmp_path / "log.csv").open(encoding="utf-8-sig", newline="") as file:
        rows = list(csv.DictReader(file))
    assert (len(rows), rows[0]["label"], rows[1]["vote"], rows[-1]["message"]) == (7, "negative", "True", f"'{FORMULA}")


def test_filters_pseudonyms_import_and_erasing(run, tmp_path):
    log, file = Log(Database.in_folder(tmp_path)), tmp_path / "out.jsonl"
    for id, person in (("a", "U1"), ("b", "U1"), ("c", "U2")):
        log.add_conversation(Conversation(id=id, channel="slack", address=f"{id}:{person}", first_task=id, task=id))
        log.add_turn(id, Message(text="hi"), None, person, None)

    def exported(*options, home=tmp_path):
        assert run("export", "-o", file, *options, home=home) == 0
        return {line["conversation"]: line["person"] for line in lines_of(file) if line["type"] == "turn"}

    assert exported("--task", "b") == {"b": "U1"}
    assert exported("--until", "2020-01-01") == exported("--channel", "web") == {}
    names = exported("--pseudonymise", "--since", "2020-01-01")
    assert names["a"] == names["b"] != names["c"]
    assert "U1" not in file.read_text()

    (cut := tmp_path / "cut.jsonl").write_text("\n".join(file.read_text().splitlines()[:-1]))
    assert run("import", cut, home=tmp_path / "copy") == 2
    assert run("import", file, home=tmp_path / "copy") == 0
    assert exported(home=tmp_path / "copy") == names

    run("erase", "--older-than", 1, home=tmp_path)
    run("erase", "--person", "U1", home=tmp_path)
    assert exported() == {"c": "U2"}
    run("erase", "--older-than", 0, home=tmp_path)
    assert exported() == {}
    log.database.close()


def test_a_click_in_another_bots_tracker_stays_a_click(tmp_path):
    click = {"event": "user", "text": '/why{"foil": "neutral"}', "parse_data": {"intent": {"name": "why"}}}
    (file := tmp_path / "events.json").write_text(json.dumps([click, click | {"text": "/r/movies"}]))
    [found] = from_file(file, Selection())
    assert [(turn.sent.intent, turn.sent.entities) for turn in found.turns] == [
        ("why", {"foil": "neutral"}),
        (None, {}),
    ]
    file.write_text('{"rows": []}')
    with pytest.raises(BadInput, match="neither"):
        list(from_file(file, Selection()))


def test_the_research_page_needs_the_admin_token(server, logged):
    def page(path, password=server.env["ASKWHY_ADMIN_TOKEN"]):
        basic = base64.b64encode(f"any:{password}".encode()).decode()
        return server.request("GET", path, headers={"Authorization": f"Basic {basic}"})

    for path in ("/research", f"/research/{logged[1]}/2"):
        assert server.request("GET", path).status == page(path, "wrong").status == 401
    overview = page("/research").body.decode()
    assert "<td>how_to_change</td>" in overview
    assert "<td>highlights</td>" in overview
    found = page("/research?q=TEDIOUS+film").body.decode()
    assert f"research/{logged[1]}/2" in found
    assert logged[0] not in found
    step = page(f"/research/{logged[1]}/2").body.decode()
    assert "&lt;script&gt;" in step
    assert "<script" not in step + found
    assert "how sure are you?" not in step
