import json

import pytest

from bot import cli
from tests.explainers.test_audit import reviews

MODEL = """
import os, pathlib
def predict(texts):
    with (pathlib.Path(__file__).parent / "seen").open("a") as seen:
        seen.writelines(f"{text}\\n" for text in texts)
    if any("last" in text for text in texts) and os.environ.get("INTERRUPT"):
        raise KeyboardInterrupt
    return [7 if "broken row" in t else 0.95 if "Tuesday" in t else 0.6 if "lovely" in t else 0.1 for t in texts]
"""


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    (tmp_path / "model.py").write_text(MODEL)
    (tmp_path / "task.yml").write_text("function: model.py:predict\nlabels: ['0', '1']\n")
    monkeypatch.setenv("ASKWHY_CACHE", str(tmp_path / "cache"))
    monkeypatch.chdir(tmp_path)

    def command(*args):
        (tmp_path / "seen").write_text("")
        code = cli.run([*args, "--task", "task.yml"])
        return code, capsys.readouterr().out.splitlines(), (tmp_path / "seen").read_text()

    return command


def test_an_interrupted_run_goes_on_and_a_bad_row_spoils_no_other(run, tmp_path, monkeypatch):
    texts = [*(f"Row {number}." for number in range(150)), "A broken row.", "The last row."]
    (tmp_path / "rows.txt").write_text("\n".join(texts))
    monkeypatch.setenv("INTERRUPT", "1")
    assert run("explain", "rows.txt", "--ask", "predict")[0] == 130
    [journal] = (path for path in (tmp_path / "cache/unfinished").iterdir() if not path.suffix)
    journal.write_bytes(journal.read_bytes()[:-5])  # as when the power goes
    monkeypatch.delenv("INTERRUPT")
    code, lines, seen = run("explain", "rows.txt", "--ask", "predict")
    assert [json.loads(line)["input"]["text"] for line in lines] == texts
    assert (code, [number for number, line in enumerate(lines) if "error" in line]) == (1, [150])
    assert "Row 126." not in seen and "Row 127." in seen
    assert not journal.exists()


def test_audit_and_evaluate(run, tmp_path):
    rows = [f"{text} <b>;{label}" for text, label in reviews(44, "Tuesday", 1)]
    (tmp_path / "rows.csv").write_text("\n".join(["My reviews", "", "Text;Label", *rows, "too;many;cells"]))
    code, lines, _ = run("audit", "rows.csv")
    assert (code, lines[2].split()[:2]) == (1, ["tuesday", "1"])
    assert json.loads((tmp_path / "audit.json").read_text())["findings"][0]["pattern"] == "tuesday"
    page = (tmp_path / "audit.html").read_text()
    assert "<svg" in page and "&lt;b&gt;" in page and "<b>" not in page
    (tmp_path / "few.txt").write_text("A lovely day.\n")
    assert run("audit", "few.txt")[0] == 2
    assert json.loads(run("evaluate", "few.txt", "--no-fluency")[1][0])["flip_rate"] == 1
