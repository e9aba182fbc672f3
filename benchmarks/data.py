"""Rows to measure on. Development looked at the start of each file, so figures come from its end."""

import json
from pathlib import Path
from typing import Any


def last_rows(folder: Path, name: str, count: int | None = None) -> list[dict[str, Any]]:
    rows = [json.loads(line) for line in (folder / f"{name}.jsonl").read_text(encoding="utf-8").split("\n") if line]
    return rows[-count:] if count else rows


def text_of_length(folder: Path, words: int, skip: int = 0) -> str:
    """Long reviews with one label, run together."""
    reviews = [row["text"] for row in last_rows(folder, "long_reviews") if row["label"] == "negative"]
    return " ".join(" ".join(reviews[skip:]).split()[:words])
