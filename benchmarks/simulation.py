"""Can a separate model recover the predicted label from a rationale whose label words are gone?"""

import re
import sys
from collections import Counter
from collections.abc import Callable, Iterator
from itertools import pairwise
from pathlib import Path
from statistics import mean
from typing import Any

from sklearn.feature_extraction import DictVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline

from benchmarks.data import last_rows
from explainers import Control, Explainer
from explainers.english import content_stems, stem
from explainers.prose.rationales import rationalizer_source
from explainers.prose.writer import Writer
from explainers.results import Why

ROWS = 100
CHOICE_READER = "google/flan-t5-large"
NLI_WORDS = "entail entailment contradict contradiction neutral true false"


def without_label(rationale: str | None, label_words: str, has_opening: bool = True) -> str:
    """The opening ("The answer is X because") goes whole; elsewhere the label's words go in any form."""
    reason = (rationale or "").partition("because")[2] if has_opening else rationale or ""
    banned = content_stems(label_words)
    return " ".join(re.sub(r"[\w'-]+", lambda word: "" if stem(word[0]) in banned else word[0], reason).split())


def nli_reader(folder: Path) -> Callable[[Why, str], str]:
    """Trained on people's explanations of other rows, and on those rows without one."""

    def features(hypothesis: str, reason: str) -> Counter[str]:
        """Words that the reason shares with the hypothesis count as one word, so that its form shows."""
        shared = content_stems(hypothesis)
        said = ["<", *("H" if stem(word) in shared else word for word in re.findall(r"[\w']+", reason.lower())), ">"]
        return Counter({*said, *map(" ".join, pairwise(said)), *(f"hypothesis {word}" for word in shared)})

    rows = last_rows(folder, "nli_explained_train")
    reasons = [without_label(row["explanation"], NLI_WORDS, has_opening=False) for row in rows]
    examples = [features(row["hypothesis"], r) for row, reason in zip(rows, reasons, strict=True) for r in (reason, "")]
    model = make_pipeline(DictVectorizer(), LogisticRegression(max_iter=1000))
    model.fit(examples, [row["label"] for row in rows for _ in range(2)])
    return lambda why, reason: model.predict([features(str(why.input["hypothesis"]), reason)])[0]


def measure(folder: Path, rationalizer: Path | None) -> Iterator[dict[str, Any]]:
    nli, rows, read_nli = Explainer("nli"), last_rows(folder, "nli_explained", ROWS), nli_reader(folder)
    whys = [nli.why(row) for row in rows]

    def nli_figures(writer: str, written: list[str | None], has_opening: bool = True) -> dict[str, Any]:
        reasons = [without_label(text, NLI_WORDS, has_opening) for text in written]
        return {"data": "nli_explained", "writer": writer} | _recovered(whys, reasons, read_nli)

    yield nli_figures("none", [None] * len(rows))
    yield nli_figures("people", [row["explanation"] for row in rows], has_opening=False)
    yield nli_figures("default", [_shown(nli, why) for why in whys])
    if rationalizer:
        # Both are read as first drafted, from the same prompt: the checks would reject all of the untrained model's.
        prompt = Writer(str(rationalizer), nli.device, Control()).rationalizer_prompt or ""
        for name, model in {
            "t5-small, untrained": "google-t5/t5-small",
            "t5-small, trained": str(rationalizer),
        }.items():
            writer = Writer(model, nli.device, Control())
            sources = [rationalizer_source(prompt, nli.task, why.input, nli.labels(why.input)) for why in whys]
            drafts: list[str | None] = [
                writer.write(s, f"{why.fact} because") for s, why in zip(sources, whys, strict=True)
            ]
            yield nli_figures(name, drafts, has_opening=False)

    choice, reader = Explainer("choice"), Explainer("choice", CHOICE_READER)
    whys = [choice.why(row) for row in last_rows(folder, "commonsense", ROWS)]

    def read_choice(why: Why, reason: str) -> str:
        question = f"Someone explained their answer: “{reason}” Which answer were they explaining?"
        return reader.predict({"question": question, "choices": why.input["choices"]}).label

    reasons = [without_label(_shown(choice, why), why.fact) for why in whys]
    yield {"data": "commonsense", "writer": "none"} | _recovered(whys, [""] * len(whys), read_choice)
    yield {"data": "commonsense", "writer": "default"} | _recovered(whys, reasons, read_choice)


def _shown(explainer: Explainer, why: Why) -> str | None:
    text = explainer.rationale(why).text
    print(why.input, why.fact, "|", text, file=sys.stderr)  # to be read
    return text


def _recovered(whys: list[Why], reasons: list[str], read: Callable[[Why, str], str]) -> dict[str, float]:
    """A row without a rationale still counts."""
    right = [read(why, reason) == why.fact for why, reason in zip(whys, reasons, strict=True)]
    return {"recovered": mean(right), "written": mean(map(bool, reasons))}
