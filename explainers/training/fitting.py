"""Fine-tune a T5 model on pairs of texts. An interrupted run goes on where it stopped."""

import hashlib
import random
import time
from collections.abc import Sequence
from dataclasses import dataclass
from math import ceil, inf
from pathlib import Path
from typing import Any

import torch
import transformers

from explainers.control import Control
from explainers.errors import BadInput
from explainers.models.loading import Model

Pair = tuple[str, str]  # source, target
CHECKPOINT = "checkpoint.pt"
CHECKPOINT_SECONDS = 60
MAX_TOKENS = 800


@dataclass(frozen=True)
class Recipe:
    base: str
    epochs: int
    learning_rate: float
    batch_size: int
    held_out: float  # the share of rows that picks the best epoch
    seed: int = 42


def check_folder(folder: Path) -> None:
    if folder.exists() and any(folder.iterdir()) and not (folder / CHECKPOINT).exists():
        raise BadInput(f"{folder} is not empty; choose a new folder.")


def fit(
    pairs: Sequence[Pair], recipe: Recipe, folder: Path, device: str, control: Control, **config: Any
) -> list[float]:
    """Save the best epoch in `folder`. Returns the held-out loss before training and after each epoch."""
    shuffled = random.Random(recipe.seed).sample(list(pairs), len(pairs))
    cut = ceil(len(shuffled) * recipe.held_out)
    held_out, training = shuffled[:cut], shuffled[cut:]
    if not training:
        raise BadInput("Training needs at least two usable rows.")
    model = Model(recipe.base, transformers.AutoModelForSeq2SeqLM, device)  # its own copy: the weights will change
    network = model.network.requires_grad_()
    network.config.update(config)
    optimizer = torch.optim.Adam(network.parameters(), recipe.learning_rate, fused=True)
    run = hashlib.sha256(
        repr((pairs, recipe.base, recipe.learning_rate, recipe.batch_size, recipe.seed)).encode()
    ).hexdigest()
    state: dict[str, Any] = {"run": run, "step": 0, "losses": []}
    folder.mkdir(parents=True, exist_ok=True)
    if (folder / CHECKPOINT).exists():
        state = torch.load(folder / CHECKPOINT, map_location=device, weights_only=True)
        if state["run"] != run:
            raise BadInput(f"{folder} holds an unfinished run with other data or settings; choose a new folder.")
        network.load_state_dict(state["weights"])
        optimizer.load_state_dict(state["optimizer"])

    def checkpoint() -> None:
        unfinished = folder / f"{CHECKPOINT}.part"
        torch.save(state | {"weights": network.state_dict(), "optimizer": optimizer.state_dict()}, unfinished)
        unfinished.replace(folder / CHECKPOINT)

    state["losses"] = state["losses"] or [_mean_loss(model, held_out, recipe.batch_size)]
    per_epoch, saved_at = ceil(len(training) / recipe.batch_size), -inf
    while state["step"] < recipe.epochs * per_epoch:
        if control.stop.is_set() or time.monotonic() - saved_at > CHECKPOINT_SECONDS:
            checkpoint()
            saved_at = time.monotonic()
        control.check()
        epoch, position = divmod(state["step"], per_epoch)
        control.progress(f"Epoch {epoch + 1} of {recipe.epochs}", state["step"] / (recipe.epochs * per_epoch))
        torch.manual_seed(recipe.seed + state["step"])  # dropout repeats after a restart
        network.train()
        _loss(model, _batches(training, recipe.batch_size, recipe.seed + epoch)[position]).backward()
        optimizer.step()
        optimizer.zero_grad()
        state["step"] += 1
        if position == per_epoch - 1:
            state["losses"].append(_mean_loss(model, held_out, recipe.batch_size))
            if state["losses"][-1] <= min(state["losses"][1:]):
                network.save_pretrained(folder)
                model.tokenizer.save_pretrained(folder)
    (folder / CHECKPOINT).unlink(missing_ok=True)
    return state["losses"]


def _batches(pairs: list[Pair], size: int, seed: int) -> list[list[Pair]]:
    """Shuffled, with rows of like length together."""
    chance = random.Random(seed)
    ordered = sorted(pairs, key=lambda pair: len(pair[0]) * chance.uniform(0.9, 1.1))
    batches = [ordered[first : first + size] for first in range(0, len(ordered), size)]
    chance.shuffle(batches)
    return batches


def _loss(model: Model, pairs: list[Pair]) -> torch.Tensor:
    sources, targets = (
        model.padded([{"input_ids": ids[:MAX_TOKENS]} for ids in model.tokenizer(list(side)).input_ids])
        for side in zip(*pairs, strict=True)
    )
    return model.network(**sources, labels=targets["input_ids"].masked_fill(targets["attention_mask"] == 0, -100)).loss


@torch.no_grad()
def _mean_loss(model: Model, pairs: list[Pair], size: int) -> float:
    model.network.eval()
    return sum(float(_loss(model, batch)) * len(batch) for batch in _batches(pairs, size, 0)) / len(pairs)
