"""Flip rate, minimality and fluency, as MiCE defines them."""

from collections.abc import Sequence
from statistics import mean

import torch
import transformers

from explainers.control import UNWATCHED, Control
from explainers.editing.infilling import UNTRAINED_EDITOR, sentinel
from explainers.inputs import joined
from explainers.models.batching import in_batches
from explainers.models.loading import Model, load
from explainers.results import Change, Result
from explainers.text import edit_size, surroundings, tokens

REACH = 225  # words each side of a hidden one: about MiCE's 600 tokens in all


class Evaluation(Result):
    rows: int
    flip_rate: float
    minimality: float | None  # None when no edit was found
    fluency: float | None  # the edit's loss over the original's: 1 is as fluent as before


def evaluate(changes: Sequence[Change], device: str, fluency: bool = True, control: Control = UNWATCHED) -> Evaluation:
    pairs = [(joined(c.input, [c.field]), joined(c.edit.input, [c.field])) for c in changes if c.edit]
    ratios = []
    for done, (before, after) in enumerate(pairs if fluency else []):
        control.progress("Measuring fluency", done / len(pairs))
        model = load(UNTRAINED_EDITOR, transformers.AutoModelForSeq2SeqLM, device, control)
        ratios.append(_pseudo_loss(model, after, control) / _pseudo_loss(model, before, control))
    return Evaluation(
        rows=len(changes),
        flip_rate=len(pairs) / max(len(changes), 1),
        minimality=mean(edit_size(*pair) for pair in pairs) if pairs else None,
        fluency=mean(ratios) if ratios else None,
    )


def _pseudo_loss(model: Model, text: str, control: Control) -> float:
    """T5's mean loss on restoring each word and punctuation mark in turn."""
    text, sources, targets = model.defused(text), [], []
    for start, end in tokens(text):
        first, last = surroundings(text, start, end, REACH)
        sources.append(model.tokenizer(text[first:start] + sentinel(0) + text[end:last]).input_ids)
        targets.append(
            model.tokenizer(f"{sentinel(0)} {text[start:end]} {sentinel(1)}", add_special_tokens=False).input_ids
        )

    def losses(group: list[int]) -> list[float]:
        control.check()
        source, target = (model.padded([{"input_ids": side[index]} for index in group]) for side in (sources, targets))
        with model.use() as network:
            logits = network(**source, labels=target["input_ids"]).logits
        each = (
            torch.nn.functional.cross_entropy(logits.mT, target["input_ids"], reduction="none")
            * target["attention_mask"]
        )
        return (each.sum(1) / target["attention_mask"].sum(1)).tolist()

    return mean(in_batches([len(ids) for ids in sources], model.device, losses))
