"""The fast search against MiCE, side by side.

    python -m benchmarks.edits DATA_FOLDER OUT_FOLDER [--only CASE ...] [--rows N] [--mice-rows N]

Each case's edits go to OUT_FOLDER in the format of `askwhy explain`, to be read and to be scored by other models.
"""

import json
import time
from argparse import ArgumentParser
from collections.abc import Iterator
from contextlib import contextmanager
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
    goal: Goal = "smallest"
    mice_rows: int = 10


CASES = {
    "sentences": Case("sentences", "sentiment"),
    "sentences-convincing": Case("sentences", "sentiment", "convincing"),
    "reviews": Case("reviews", "sentiment"),
    "reviews-convincing": Case("reviews", "sentiment", "convincing"),
    "nli": Case("nli", "nli"),
    "topics": Case("topics", "topic"),
    "claims": Case("claims", "factcheck", mice_rows=5),
    "claims-convincing": Case("claims", "factcheck", "convincing", 5),
    "reading": Case("reading", "choice", mice_rows=5),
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
    explainer, lines = Explainer(case.task), []  # a new one, which remembers no prediction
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


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("out", type=Path)
    parser.add_argument("--only", nargs="+", choices=CASES, default=list(CASES))
    parser.add_argument("--rows", type=int, default=100)
    parser.add_argument("--mice-rows", type=int, help="default: 10, or 5 for claims and reading")
    args = parser.parse_args()
    args.out.mkdir(parents=True, exist_ok=True)
    baselines: dict[str, dict[str, float]] = {}
    for name in args.only:
        case = CASES[name]
        todo = jobs(args.data, case, Explainer(case.task), args.rows)
        result: dict[str, Any] = {"case": name} | figures(
            run(case, ChangeRequest(goal=case.goal), todo, args.out / f"{name}.jsonl")
        )
        if few := todo[: case.mice_rows if args.mice_rows is None else args.mice_rows]:
            if (key := repr(few)) not in baselines:
                baselines[key] = figures(run(case, ChangeRequest(method="mice"), few, args.out / f"{name}-mice.jsonl"))
            result |= {"mice": baselines[key], "faster": round(baselines[key]["seconds"] / result["seconds"], 1)}
        print(json.dumps(result), flush=True)


if __name__ == "__main__":
    main()
