"""Answers, rationales and regions on photos: `python -m benchmarks.photos DATA_FOLDER [--only PART] [--rows N]`.

Every rationale is printed, to be read. The figures come last.
"""

import json
import random
import time
from argparse import ArgumentParser
from collections import defaultdict
from pathlib import Path
from statistics import mean, median
from typing import Any

from benchmarks.data import last_rows
from explainers import Explainer, load_task
from explainers.control import UNWATCHED
from explainers.models.embeddings import embed
from explainers.results import Box, Why
from explainers.vision.photos import Album, Name
from explainers.vision.scenes import LONGEST_REASON, request_for
from explainers.vision.things import things_named
from explainers.vision.viewer import VIEWER, load_viewer

QUESTION = "What is happening in this photo?"
RANDOM_BOXES = 2
Row = dict[str, Any]


class Bench:
    def __init__(self, writes: bool) -> None:
        self.writes = writes
        tasks = {fusion: load_task("vqa").model_copy(update={"fusion": fusion}) for fusion in ("hybrid", "uniform")}
        self.fusions = {fusion: Explainer(task) for fusion, task in tasks.items()}
        self.vqa, self.entailment = self.fusions["hybrid"], Explainer("visual_entailment")
        for explainer in self.fusions.values():
            explainer.prepare("why")
        self.seen: dict[str, list[float]] = defaultdict(list)

    def timed(self, name: str, row: Row) -> Any:
        started = time.perf_counter()
        prediction = self.vqa.predict(row)
        self.seen[f"seconds, {name}"].append(time.perf_counter() - started)
        return prediction

    def rationales(self, why: Why, by_people: list[str]) -> dict[str, str]:
        """The bare model gets the same request and opening, without the three levels or the check of what it names."""
        viewer, (request, opening) = load_viewer(VIEWER, self.vqa.device, UNWATCHED), request_for(self.vqa.task, why)
        photo, prompt = Album().open(why.input["image"]), viewer.prompt(request, opening)
        (bare,) = viewer.write(photo, [prompt], LONGEST_REASON, UNWATCHED)
        written = {name: (one.rationale(why).text or "").removeprefix(opening) for name, one in self.fusions.items()}
        written["bare"] = f" {bare.text}." if bare else ""
        for name, reason in written.items():
            print(f"{Path(str(why.input['image'])).stem} {name:8}{opening}{reason or ' (none)'}", flush=True)
            ours, *theirs = embed([reason, *by_people], self.vqa.device)
            self.seen[f"likeness to people's words, {name}"].append(float(mean(ours @ one for one in theirs)))
            self.seen[f"written, {name}"].append(bool(reason))
        return written

    def photo(self, row: Row, other: Row) -> None:
        input = {"image": row["image"], "question": QUESTION}
        prediction = self.timed("first question", input)
        self.timed("follow-up", input | {"question": "Where was this photo taken?"})
        for caption, label in ((row["captions"][0], "entailment"), (other["captions"][1], "contradiction")):
            self.seen["entailment right"].append(self.entailment.predict(row | {"hypothesis": caption}).label == label)
        empty: dict[str, Any] = {"foil": "", "method": "fast", "highlights": [], "phrases": [], "without": None}
        why = Why(input=input, prediction=prediction, fact=prediction.label, **empty)
        for name, reason in self.rationales(why, row["captions"]).items():
            named = things_named(reason)
            self.seen[f"objects named, {name}"].append(len(named))
            self.seen[f"really there, {name}"] += [any(kind == o["name"] for o in row["objects"]) for kind in named]

    def question(self, row: Row) -> None:
        prediction = self.vqa.predict(row)
        self.seen["accuracy"].append(prediction.label == row["choices"][row["label"]])
        why = self.vqa.why(row)
        if self.writes:
            self.rationales(why, row["explanations"])
        if why.without:
            before, chance = prediction.chance(why.fact), random.Random(row["id"])
            hidden = [Name(row["image"]).hiding([_moved(why.regions[0].box, chance)]) for _ in range(RANDOM_BOXES)]
            after = mean(self.vqa.predict(row | {"image": name}).chance(why.fact) for name in hidden)
            self.seen["drop, top region"].append(before - why.without.chance(why.fact))
            self.seen["drop, random region"].append(before - after)


def _moved(box: Box, chance: random.Random) -> Box:
    width, height = box[2] - box[0], box[3] - box[1]
    left, top = chance.uniform(0, 1 - width), chance.uniform(0, 1 - height)
    return left, top, left + width, top + height


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--only", choices=["photos", "photo_questions"])
    parser.add_argument("--rows", type=int)
    parser.add_argument("--no-rationales", action="store_true", help="for photo_questions")
    args = parser.parse_args()
    bench = Bench(not args.no_rationales)
    for name in [args.only] if args.only else ["photo_questions", "photos"]:
        rows = [row | {"image": str(args.data / row["image"])} for row in last_rows(args.data, name, args.rows)]
        for row, other in zip(rows, rows[1:] + rows[:1], strict=True):
            bench.photo(row, other) if name == "photos" else bench.question(row)
        figures = {key: round((median if "seconds" in key else mean)(seen), 3) for key, seen in bench.seen.items()}
        print(json.dumps({"data": name, "rows": len(rows)} | dict(sorted(figures.items())), indent=1), flush=True)
        bench.seen.clear()


if __name__ == "__main__":
    main()
