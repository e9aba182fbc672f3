"""How well the trained Rasa model understands messages, and how long it takes.

python -m benchmarks.understanding FOLDER [--time] [--misses]

FOLDER holds questions.jsonl (`text`, `intent`), what_if.jsonl (`say`), sentences.jsonl and reviews.jsonl (`text`).
Even-numbered rows were looked at during development, so the odd-numbered ones are also reported alone.
"""

import argparse
import json
import statistics
import subprocess
from collections.abc import Callable
from pathlib import Path
from typing import Any

from bot.launcher.environment import ensure_environment
from bot.launcher.supervisor import text_for_rasa
from bot.launcher.training import ensure_model
from bot.settings import Settings

Row = dict[str, Any]
_SOURCES = {"questions": "text", "what_if": "say", "sentences": "text", "reviews": "text"}
_NOT_SILENT = ("new_input", "nlu_fallback")
_LENGTHS = (500, 5_000)


def parse(rows: list[Row]) -> None:
    """Adds what Rasa made of each row's message, and for a `timed` row how long that took."""
    settings = Settings.from_flags(argparse.Namespace())
    environment = ensure_environment(settings.cache)
    model = ensure_model(settings, environment)
    done = subprocess.run(
        [environment.folder / "bin/python", "-m", "benchmarks.parse_in_rasa", model],
        input=json.dumps([(text_for_rasa(row["message"]), row.get("timed", False)) for row in rows]),
        capture_output=True,
        text=True,
        cwd=Path(__file__).parent.parent,
        env=environment.variables(),
    )
    if done.returncode:
        raise SystemExit(done.stderr)
    for row, parsed in zip(rows, json.loads(done.stdout.splitlines()[-1]), strict=True):
        row.update(parsed)


def report(name: str, rows: list[Row], holds: Callable[[Row], bool]) -> None:
    halves = {"all": rows, "odd rows": [row for row in rows if row["number"] % 2]}
    shares = [f"{part} {sum(map(holds, some)) / len(some):.3f} of {len(some):>3}" for part, some in halves.items()]
    print(f"{name:<38}", "   ".join(shares))


def is_right(row: Row) -> bool:
    if row["source"] == "questions":
        return row["understood"].replace("why_not", "why") == row["intent"]
    return row["understood"] == "what_if" if row["source"] == "what_if" else row["whole_text"]


def report_time(name: str, rows: list[Row]) -> None:
    understanding, rasa, embedding = (
        statistics.median(row[key] for row in rows) * 1000 for key in ("component", "with_rasa", "embedding")
    )
    print(
        f"{name:<12} {understanding:5.1f} ms, {understanding / embedding:.2f}× one embedding pass ({embedding:.1f} ms);"
        f" {rasa:.1f} ms, {rasa / embedding:.2f}×, with Rasa's own work"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--time", action="store_true")
    parser.add_argument("--misses", action="store_true", help="print the even-numbered rows that were misunderstood")
    args = parser.parse_args()
    sets: dict[str, list[Row]] = {}
    for source, key in _SOURCES.items():
        lines = (args.folder / f"{source}.jsonl").read_text(encoding="utf-8").splitlines()
        rows = enumerate(map(json.loads, lines), 1)
        sets[source] = [row | {"source": source, "number": number, "message": row[key]} for number, row in rows]
    words = " ".join(row["message"] for row in sets["reviews"]).split()
    pastes = {
        f"{n} words": [{"message": " ".join(words[at : at + n])} for at in range(0, 9_000, 300)] for n in _LENGTHS
    }
    questions = sets["questions"]
    timed = {"questions": [{"message": row["message"]} for row in questions[:150]], **pastes} if args.time else {}
    for row in (row for some in timed.values() for row in some):
        row["timed"] = True
    parse([row for some in (*sets.values(), *timed.values()) for row in some])

    report("questions: right intent", questions, is_right)
    for intent in ("why", "how_to_change"):
        report(f"  {intent}", [row for row in questions if row["intent"] == intent], is_right)
    report("what-ifs: right intent", sets["what_if"], is_right)
    for source in ("sentences", "reviews"):
        report(f"{source}: taken whole as input", sets[source], is_right)
        report("  silently taken as a request", sets[source], lambda r: r["understood"] not in _NOT_SILENT)
    for row in (row for rows in sets.values() for row in rows if args.misses and not row["number"] % 2):
        if not is_right(row):
            print(f"{row['understood']:<14} {row['message'][:150]}")
    for name, some in timed.items():
        report_time(name, some)


if __name__ == "__main__":
    main()
