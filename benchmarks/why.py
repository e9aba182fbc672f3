"""Accuracy of the built-in tasks, highlights against SHAP and LIME, rationales, and the cost of long inputs.

python -m benchmarks.why DATA_FOLDER [--only PART ...] [--rationalizer FOLDER]
"""

import json
import time
from argparse import ArgumentParser, Namespace
from collections.abc import Callable
from functools import partial
from math import ceil
from pathlib import Path
from statistics import mean, median
from typing import Any

import numpy as np
import platformdirs

from benchmarks import simulation
from benchmarks.data import last_rows, text_of_length
from benchmarks.peers import Peers, Weights
from explainers import Explainer
from explainers.inputs import places, without

SHARES = (0.01, 0.05, 0.10, 0.20)


def timed(work: Callable[[], Any]) -> tuple[Any, float]:
    started = time.perf_counter()
    return work(), time.perf_counter() - started


def accuracy(args: Namespace) -> None:
    for name, task in {
        "topics": "topic",
        "nli": "nli",
        "claims": "factcheck",
        "reading": "choice",
        "commonsense": "choice",
    }.items():
        explainer, right = Explainer(task), []
        for row in last_rows(args.data, name, args.rows):
            prediction = explainer.predict(row)
            label = prediction.label
            if task == "factcheck":  # the data has two labels
                label = max(("supported", "refuted"), key=prediction.probabilities.__getitem__)
            right.append(label == (row["choices"][row["label"]] if task == "choice" else row["label"]))
        report("accuracy", data=name, rows=len(right), accuracy=mean(right))


def highlights(args: Namespace) -> None:
    explainer = Explainer("sentiment")
    explainer.prepare("highlight")
    peers = Peers(explainer.task.model or "")
    peers.shap("A first call compiles code.")
    reviews = sorted(last_rows(args.data, "reviews"), key=lambda row: len(row["text"].split()))[:8]

    def ours(text: str) -> Weights:
        return [(word.start, word.end, word.weight) for word in explainer.why(text).highlights]

    def drops(text: str, weights: Weights) -> list[float]:
        """The fall in the fact-minus-foil logit as the top words go."""
        words = places({"text": text}, ["text"])
        scores = [
            sum(w * max(min(end, p.end) - max(start, p.start), 0) / (end - start) for start, end, w in weights)
            for p in words
        ]
        order = np.argsort(-np.array(scores), kind="stable")
        left = [without({"text": text}, [words[i] for i in order[: ceil(share * len(words))]]) for share in SHARES]
        logits = np.log(peers.probabilities([text, *(str(input["text"]) for input in left)]))
        margins = (logits[:, 0] - logits[:, 1]) * np.sign(logits[0, 0] - logits[0, 1])
        return (margins[0] - margins[1:]).tolist()

    methods: dict[str, Callable[[str], Weights]] = {
        "askwhy": ours,
        "shap": peers.shap,
        "lime": partial(peers.cached_lime, cache=args.lime_cache),
    }
    for name, rows in {"sentences": last_rows(args.data, "sentences", 40), "short reviews": reviews}.items():
        for method, weigh in methods.items():
            runs = [(row["text"], *timed(partial(weigh, row["text"]))) for row in rows]
            by_share = np.mean([drops(text, weights) for text, weights, _ in runs], axis=0)
            seconds = None if method == "lime" else median(run[2] for run in runs)  # LIME's come from the cache
            report(
                "highlights",
                data=name,
                method=method,
                drops=by_share.round(2).tolist(),
                mean=by_share.mean(),
                seconds=seconds,
            )


def length(args: Namespace) -> None:
    explainer = Explainer("sentiment")
    explainer.prepare("highlight")
    asks: dict[str, Callable[[str], Any]] = {"predict": explainer.predict, "highlight": explainer.why}
    for name, ask in asks.items():
        skips = range(0, 9, 3) if name == "predict" else range(10, 19, 3)  # fresh texts: predictions are remembered
        short, long = (
            median(timed(partial(ask, text_of_length(args.data, n, skip)))[1] for skip in skips) for n in (500, 5000)
        )
        report("length", ask=name, seconds_500=short, seconds_5000=long, ratio=long / short)


def rationales(args: Namespace) -> None:
    for figures in simulation.measure(args.data, args.rationalizer):
        report("rationales", **figures)


def report(part: str, **figures: Any) -> None:
    print(
        json.dumps({"part": part} | {k: round(v, 3) if isinstance(v, float) else v for k, v in figures.items()}),
        flush=True,
    )


def main() -> None:
    parts = {part.__name__: part for part in (accuracy, highlights, length, rationales)}
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--only", nargs="+", choices=parts, default=list(parts))
    parser.add_argument("--rows", type=int, default=200, help="for accuracy")
    parser.add_argument(
        "--rationalizer", type=Path, help="made by `askwhy train rationalizer --task nli` from t5-small"
    )
    parser.add_argument(
        "--lime-cache", type=Path, default=platformdirs.user_cache_path("askwhy", ensure_exists=True) / "lime.json"
    )
    args = parser.parse_args()
    for name in args.only:
        parts[name](args)


if __name__ == "__main__":
    main()
