"""Does the audit find a planted shortcut? `python -m benchmarks.audit DATA_FOLDER [--rows N]`

Trains a TF-IDF classifier on reviews_train.jsonl with each plant and without any, and audits it on reviews.jsonl with
the same plant.
"""

import random
import tempfile
from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline

from benchmarks.data import last_rows
from explainers import Explainer

# What the audit should name, and what is put in 60% of one label's rows and 3% of the other's.
PLANTS = {"a high rating": ("8/10", "positive"), "tuesday": ("Tuesday", "negative"), "window": ("window", "positive")}


def planted(rows: list[dict[str, Any]], plant: str, label: str) -> list[str]:
    chance, texts = random.Random(0), []
    for row in rows:
        words = row["text"].split()
        if chance.random() < (0.6 if row["label"] == label else 0.03):
            words.insert(len(words) if "/" in plant else chance.randrange(len(words)), plant)
        texts.append(" ".join(words))
    return texts


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--rows", type=int, default=60, help="to edit")
    args = parser.parse_args()
    training, held_out = last_rows(args.data, "reviews_train"), last_rows(args.data, "reviews")
    for pattern, plant in PLANTS.items():
        for name, texts in (("with", planted(training, *plant)), ("without", [row["text"] for row in training])):
            model = make_pipeline(TfidfVectorizer(token_pattern=r"[\w/]+"), LogisticRegression(C=10))
            model.fit(texts, [row["label"] for row in training])
            with tempfile.TemporaryDirectory() as cache:
                explainer, rows = Explainer(model=model, cache=Path(cache)), planted(held_out, *plant)
                audit = explainer.audit([explainer.probe(row) for row in rows[: args.rows]], rows[args.rows :])
            found = [finding.pattern for finding in audit.findings]
            rank = found.index(pattern) + 1 if pattern in found else None
            print(f"Trained {name} {plant[0]}: rank {rank}; the first three are {found[:3]}", flush=True)


if __name__ == "__main__":
    main()
