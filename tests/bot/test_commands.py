import json
import socket
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest
from uv import find_uv_bin

from bot import cli
from tests.serving import askwhy

ROOT = Path(__file__).parents[2]
GATED = Path(__file__).parent / "gated/task.yml"


def test_help_imports_nothing_heavy():
    code = "import sys; from bot.cli import build_parser; build_parser().format_help(); print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout.split()
    assert not {"torch", "transformers", "sqlalchemy", "rasa_sdk"} & set(loaded)


@pytest.mark.parametrize(
    ("args", "env", "phrase"),
    [
        (["serve", "--task", "nothing"], {}, "no task “nothing”"),
        (["serve", "--port", "99999"], {}, "--port"),
        (["serve"], {"ASKWHY_ALLOWED_ORIGINS": "*"}, "ASKWHY_ALLOWED_ORIGINS"),
        (["serve"], {"ASKWHY_HOME": f"{__file__}/home"}, "Cannot write"),
        (["serve"], {"ASKWHY_DATABASE": "mysql://me:hunter2@db/x"}, "PostgreSQL address"),
        (["serve"], {"ASKWHY_SLACK_BOT_TOKEN": "hunter2"}, "ASKWHY_SLACK_APP_TOKEN"),
        (["chat", "--resume"], {}, "no earlier chat"),
        (["explain", "missing.jsonl", "--ask", "why"], {}, "Cannot read"),
        (["explain", __file__, "--ask", "change", "--task", GATED], {}, "not offered"),
        (["rasa", "run"], {}, "askwhy serve"),
        (["replay"], {}, "Say what to replay"),
        (["replay", "abc"], {}, "no conversation “abc”"),
        (["import", __file__], {}, "line 1"),
        (["erase"], {}, "Say what to erase"),
    ],
)
def test_a_mistake_gets_one_sentence(args, env, phrase, tmp_path, monkeypatch, capsys):
    for name, value in ({"ASKWHY_HOME": str(tmp_path)} | env).items():
        monkeypatch.setenv(name, value)
    assert cli.run([str(arg) for arg in args]) == 2
    [line] = capsys.readouterr().err.splitlines()
    assert phrase in line
    assert "hunter2" not in line


def test_a_port_in_use_and_a_missing_model_stop_the_server(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        busy = askwhy("serve", "--port", taken.getsockname()[1], home=tmp_path)
    assert (busy.returncode, busy.stderr.count("\n"), "already in use" in busy.stderr) == (2, 1, True)
    (tmp_path / "empty").mkdir()
    broken = askwhy("serve", "--port", 0, "--model", tmp_path / "empty", home=tmp_path)
    assert broken.returncode == 2
    assert broken.stderr.splitlines()[-1].startswith("askwhy: Cannot load")


def test_explain_answers_each_row_in_order_and_reports_bad_ones(tmp_path, capsys):
    rows = [
        '{"id": "a", "text": "A dull film. 😀", "x": 1}',
        "not json",
        '{"id": 3, "text": "Fine.", "foil": "purple"}',
    ]
    (file := tmp_path / "rows.jsonl").write_text("\n".join([*rows, '{"text": "A fine film."}']))
    assert cli.run(["explain", str(file), "--ask", "highlight"]) == 1
    good, unreadable, wrong_foil, last = map(json.loads, capsys.readouterr().out.splitlines())
    assert set(good) == {"id", "input", "seconds", "prediction", "highlights", "foil"}
    assert (good["input"], good["prediction"]["label"]) == ({"text": "A dull film. 😀"}, "negative")
    assert "Line 2" in unreadable["error"]
    assert (wrong_foil["id"], "purple" in wrong_foil["error"]) == (3, True)
    assert last["prediction"]["label"] == "positive"


def test_a_terminal_chat_on_postgresql(new_postgresql_database, tmp_path):
    env = {"ASKWHY_DATABASE": new_postgresql_database()}
    typed = "The soup was \x1b[2Jawful and cold.\n\n1\nwhat if I replace soup with tea?\n"
    done = askwhy("chat", "--task", GATED, home=tmp_path, env=env, input=typed)
    assert done.returncode == 0, done.stderr
    assert "[-soup-]{+tea+}" in done.stdout
    assert "\x1b" not in done.stdout
    lines = map(json.loads, askwhy("export", home=tmp_path, env=env).stdout.splitlines())
    assert [line["intent"] for line in lines if line["type"] == "turn"] == ["new_input", "why", "what_if"]
    assert not (tmp_path / "askwhy.db").exists()


def test_the_wheel_carries_the_rasa_project_and_the_page(tmp_path):
    subprocess.run([find_uv_bin(), "build", "--quiet", "--wheel", "--out-dir", tmp_path, ROOT], check=True)
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        packed = set(wheel.namelist())
    project = [ROOT / "config.yml", ROOT / "domain.yml", *ROOT.glob("data/**/*.yml"), *ROOT.glob("tests/test_*.yml")]
    assert {f"bot/project/{file.relative_to(ROOT)}" for file in project} <= packed
    files = (file for file in (ROOT / "bot").rglob("*.*") if "__pycache__" not in file.parts)
    assert {str(file.relative_to(ROOT)) for file in files} <= packed
