"""How often a what-if gives exactly the text that was meant, and how long reading one takes.

python -m benchmarks.what_if CASES.jsonl [--time]

A case has `say`, `expect`, and either `text` or `task` and `input`. `expect` is the resulting text (or the changed
fields), a list of acceptable ones, null where the only right answer is a question, or "described". A line without
`say` gives the input for the lines below it.
"""

import argparse
import json
import statistics
import time
from collections import Counter
from functools import cache
from pathlib import Path
from typing import Any

from explainers.tasks import load_task
from explainers.whatif import Changed, Described, interpret

_task = cache(load_task)


def judge(case: dict[str, Any]) -> tuple[str, object]:
    """The grade ("right", "asked", "described" or "different"), and what came out."""
    task = _task(case.get("task", "sentiment"))
    input = task.read(case.get("input") or case["text"])
    result, expect = interpret(task, input, case["say"]), case["expect"]
    if isinstance(result, Described):
        return "right" if expect == "described" else "described", result
    if not isinstance(result, Changed):
        return "right" if expect is None else "asked", (result.question, [option.label for option in result.options])
    accepted = expect if isinstance(expect, list) else [expect]
    wanted = [input | one if isinstance(one, dict) else {"text": one} for one in accepted]
    return "right" if result.input in wanted else "different", result.input


def read_cases(path: Path) -> list[dict[str, Any]]:
    cases = []
    shared: dict[str, Any] = {}
    for line in map(json.loads, filter(str.strip, path.read_text(encoding="utf-8").splitlines())):
        if "say" in line:
            cases.append(shared | line)
        else:
            shared = line
    return cases


def report_time(cases: list[dict[str, Any]]) -> None:
    """The same messages, with other cases' texts added to the input until it has the given length."""
    task, cases = load_task("sentiment"), [case for case in cases if "text" in case]
    filler = " ".join(dict.fromkeys(case["text"] for case in cases)).split()
    for length in (0, 500, 5000):
        padding = " ".join((filler * (length // len(filler) + 1))[:length])
        seconds = []
        for case in cases:
            start = time.perf_counter()
            interpret(task, {"text": f"{case['text']} {padding}"}, case["say"])
            seconds.append(time.perf_counter() - start)
        print(
            f"+{length} words: median {statistics.median(seconds) * 1000:.1f} ms, slowest {max(seconds) * 1000:.0f} ms"
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("cases", type=Path)
    parser.add_argument("--time", action="store_true")
    arguments = parser.parse_args()
    cases, grades = read_cases(arguments.cases), Counter[str]()
    for case in cases:
        grade, got = judge(case)
        grades[grade] += 1
        if grade != "right":
            print(f"{grade}: {case['say']}\n    got  {got}\n    want {case['expect']}")
    print(
        ", ".join(f"{grade} {count}/{len(cases)} ({count / len(cases):.3f})" for grade, count in grades.most_common())
    )
    if arguments.time:
        report_time(cases)


if __name__ == "__main__":
    main()
