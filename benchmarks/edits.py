"""The fast search against MiCE, side by side.

    python -m benchmarks.edits DATA_FOLDER OUT_FOLDER [--only CASE ...] [--rows N] [--mice-rows N] [--whole]

Each case's edits go to OUT_FOLDER in the format of `askwhy explain`, to be read and to be scored by other models.
MiCE can take many minutes a row, so without --whole it is stopped well past the ratio aimed at, and "faster" is then a
lower bound.
"""

import json
import time
from argparse import ArgumentParser
from collections.abc import Iterator
from contextlib import contextmanager
from math import inf
from pathlib import Path
from statistics import mean, median
from typing import Any, NamedTuple
from unittest.mock import patch

from benchmarks.data import last_rows
from explainers import ChangeRequest, Explainer
from explainers.inputs import joined
from explainers.models.loading import Model
from explainers.results import Goal
from explainers.text import edit_size


class Case(NamedTuple):
    data: str
    task: str
    aim: int  # times faster than MiCE
    goal: Goal = "smallest"
    mice_rows: int = 10


CASES = {
    "sentences": Case("sentences", "sentiment", 50),
    "sentences-convincing": Case("sentences", "sentiment", 10, "convincing"),
    "reviews": Case("reviews", "sentiment", 50),
    "reviews-convincing": Case("reviews", "sentiment", 5, "convincing"),
    "nli": Case("nli", "nli", 20),
    "topics": Case("topics", "topic", 10),
    "claims": Case("claims", "factcheck", 10, mice_rows=5),
    "claims-convincing": Case("claims", "factcheck", 5, "convincing", 5),
    "reading": Case("reading", "choice", 10, mice_rows=5),
}
Job = tuple[dict[str, Any], str | None]  # a row and its foil


def jobs(folder: Path, case: Case, explainer: Explainer, count: int) -> list[Job]:
    found: list[Job] = []
    for row in reversed(last_rows(folder, case.data)):
        if len(found) >= count:
            break
        if case.task == "nli":
            found += [(row, label) for label in explainer.labels(row) if label != explainer.predict(row).label]
        elif case.task == "factcheck" and case.goal == "convincing":
            found += (
                [(row, "supported")]
                if row["label"] == "refuted" and explainer.predict(row).label != "supported"
                else []
            )
        else:
            found.append((row, None))
    return found[:count]


@contextmanager
def time_in_networks() -> Iterator[list[float]]:
    spent, use = [0.0], Model.use

    @contextmanager
    def timed_use(*args: Any, **options: Any) -> Iterator[Any]:
        with use(*args, **options) as network:
            started = time.perf_counter()
            yield network
            spent[0] += time.perf_counter() - started

    with patch.object(Model, "use", timed_use):
        yield spent


def run(case: Case, request: ChangeRequest, todo: list[Job], path: Path) -> list[dict[str, Any]]:
    explainer = Explainer(case.task)  # a new one, which remembers no prediction
    lines: list[dict[str, Any]] = []
    explainer.prepare("change", request)
    with path.open("w") as file:
        for row, foil in todo:
            started = time.perf_counter()
            with time_in_networks() as spent:
                answer = explainer.answer(row, "change", request.model_copy(update={"foil": foil}))
            field = explainer.task.editable_field(answer.input or {})
            size = answer.edit and edit_size(row[field].lower(), joined(answer.edit.input, [field]).lower())
            lines.append(
                answer.keys_set() | {"seconds": time.perf_counter() - started, "in_networks": spent[0], "size": size}
            )
            print(json.dumps(lines[-1]), file=file, flush=True)
            if sum(line["seconds"] >= (request.seconds or inf) for line in lines) > len(todo) / 2:
                return lines + lines[-1:] * (len(todo) - len(lines))  # the median is at the limit, whatever follows
    return lines


def figures(lines: list[dict[str, Any]]) -> dict[str, float]:
    sizes = [line["size"] for line in lines if line["edit"]]
    return {
        "rows": len(lines),
        "flips": round(len(sizes) / len(lines), 3),
        "size": round(mean(sizes or [0]), 3),
        "seconds": round(median(line["seconds"] for line in lines), 3),
        "share_in_networks": round(median(line["in_networks"] / line["seconds"] for line in lines), 2),
    }


def main(argv: list[str] | None = None) -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("out", type=Path)
    parser.add_argument("--only", nargs="+", choices=CASES, default=list(CASES))
    parser.add_argument("--rows", type=int, default=100)
    parser.add_argument("--mice-rows", type=int, help="default: 10, or 5 for claims and reading")
    parser.add_argument("--whole", action="store_true", help="let MiCE finish every row")
    args = parser.parse_args(argv)
    args.out.mkdir(parents=True, exist_ok=True)
    baselines: dict[str, tuple[float, float]] = {}
    for name in args.only:
        case = CASES[name]
        todo = jobs(args.data, case, Explainer(case.task), args.rows)
        result: dict[str, Any] = {"case": name} | figures(
            run(case, ChangeRequest(goal=case.goal), todo, args.out / f"{name}.jsonl")
        )
        if few := todo[: case.mice_rows if args.mice_rows is None else args.mice_rows]:
            if (key := repr(few)) not in baselines:
                limit = inf if args.whole else 1.2 * case.aim * result["seconds"]
                request = ChangeRequest(method="mice", seconds=limit)
                baselines[key] = figures(run(case, request, few, args.out / f"{name}-mice.jsonl"))["seconds"], limit
            seconds, limit = baselines[key]
            result |= {"mice_seconds": seconds, "faster": round(seconds / result["seconds"], 1)}
            result["lower_bound"] = seconds >= limit
        print(json.dumps(result), flush=True)


if __name__ == "__main__":
    main()
