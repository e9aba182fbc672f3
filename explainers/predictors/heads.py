"""How each kind of network turns a piece of input into one logit per label."""

import re
from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

import torch
from torch import Tensor

from explainers.models.loading import Model
from explainers.tasks import Task

MAX_LISTED_OPTIONS = 40  # more would crowd the text out of a prompt; they are scored all the same


class Part(NamedTuple):
    """Text that the network reads, and where in the input it starts. Prompt wording has no field."""

    text: str
    field: str | None = None
    item: int | None = None
    start: int = 0


Piece = dict[str, list[Part]]  # as much of each field as fits one pass
Segments = tuple[list[Part], ...]  # one sequence: a text, or a pair of texts


def spaced(groups: Iterable[list[Part]]) -> list[Part]:
    return [part for group in groups for piece in group for part in (Part(" "), piece)][1:]


def plain(parts: list[Part]) -> str:
    return "".join(part.text for part in parts)


class Head(ABC):
    def __init__(self, model: Model, task: Task) -> None:
        self.model, self.task = model, task

    @abstractmethod
    def sequences(self, piece: Piece, labels: Sequence[str]) -> list[Segments]: ...

    @abstractmethod
    def logits(self, network: Any, batch: dict[str, Tensor], labels: Sequence[str]) -> Tensor:
        """`batch` holds the sequences of one or more pieces, piece after piece."""


class Classifier(Head):
    def sequences(self, piece: Piece, labels: Sequence[str]) -> list[Segments]:
        *first, last = piece.values()
        return [(spaced(first), spaced([last])) if first else (spaced([last]),)]

    def logits(self, network: Any, batch: dict[str, Tensor], labels: Sequence[str]) -> Tensor:
        logits = network(**batch).logits
        # One logit for two labels: softmax over (0, z) is the sigmoid of z.
        return torch.cat([torch.zeros_like(logits), logits], 1) if logits.shape[1] < len(labels) else logits


class MultipleChoice(Head):
    def sequences(self, piece: Piece, labels: Sequence[str]) -> list[Segments]:
        first, *rest = piece.values()
        return [(spaced([first]), spaced([*rest, [Part(label)]])) for label in labels]

    def logits(self, network: Any, batch: dict[str, Tensor], labels: Sequence[str]) -> Tensor:
        return network(**{key: value.unflatten(0, (-1, len(labels))) for key, value in batch.items()}).logits


class ZeroShot(Head):
    """An inference model, asked whether the text entails each label's statement."""

    def sequences(self, piece: Piece, labels: Sequence[str]) -> list[Segments]:
        return [(spaced(piece.values()), [Part(self.task.statement.replace("{label}", label))]) for label in labels]

    def logits(self, network: Any, batch: dict[str, Tensor], labels: Sequence[str]) -> Tensor:
        logits = network(**batch).logits
        entails = torch.tensor([name.lower() == "entailment" for name in self.model.config.id2label.values()])
        return (logits[:, entails][:, 0] - logits[:, ~entails].logsumexp(1)).view(-1, len(labels))


class Prompted(Head):
    """A text-to-text model, scored on how likely it is to write each label."""

    def __init__(self, model: Model, task: Task) -> None:
        super().__init__(model, task)
        self.rationalizer_prompt: str | None = getattr(model.config, "rationalizer_prompt", None)
        self.prompt = self.rationalizer_prompt or task.prompt or default_prompt(task)

    def sequences(self, piece: Piece, labels: Sequence[str]) -> list[Segments]:
        parts = fill_prompt(self.prompt, self.task, piece, labels)
        return [([part._replace(text=self.model.defused(part.text)) for part in parts],)]

    def logits(self, network: Any, batch: dict[str, Tensor], labels: Sequence[str]) -> Tensor:
        encoded = network.get_encoder()(input_ids=batch["input_ids"], attention_mask=batch["attention_mask"])
        tokenizer, start = self.model.tokenizer, self.model.config.decoder_start_token_id
        answers = [self.model.defused(label) + (" because" if self.rationalizer_prompt else "") for label in labels]
        options = tokenizer(answers, add_special_tokens=not self.rationalizer_prompt).input_ids
        scores = []
        for first in range(0, len(options), 32):
            # T5 knows only relative positions, so the options can share one sequence, each seeing only itself.
            group, rows, device = options[first : first + 32], len(batch["input_ids"]), self.model.device
            owner = torch.tensor([index for index, option in enumerate(group) for _ in option], device=device)
            unseen = ~(owner[:, None] == owner).tril()
            mask = torch.zeros(unseen.shape, dtype=encoded[0].dtype, device=device).masked_fill(unseen, -torch.inf)
            fed = torch.tensor([token for option in group for token in (start, *option[:-1])], device=device)
            wanted = torch.tensor([token for option in group for token in option], device=device)
            logits = network(
                encoder_outputs=encoded,
                attention_mask=batch["attention_mask"],
                decoder_input_ids=fed.expand(rows, -1),
                decoder_attention_mask=mask.expand(rows, 1, -1, -1),
                use_cache=False,
            ).logits.float()
            written = logits.gather(2, wanted.expand(rows, -1)[..., None])[..., 0] - logits.logsumexp(2)
            scores.append(written @ torch.nn.functional.one_hot(owner).float())
        return torch.cat(scores, 1)


def default_prompt(task: Task) -> str:
    shown = [f"{field.name}: {{{field.name}}}" for field in task.fields if field.kind != "choices"]
    return "\n".join([*shown, task.description, "OPTIONS:", "{options}"])


def fill_prompt(prompt: str, task: Task, piece: Piece, labels: Sequence[str]) -> list[Part]:
    """Braces are replaced once, in the prompt only, so braces in people's text stay text."""
    listed = "\n".join(f"- {label}" for label in labels) if len(labels) <= MAX_LISTED_OPTIONS else ""
    values = {field.name: spaced([piece.get(field.name, [])]) for field in task.fields} | {"options": [Part(listed)]}
    chunks = re.split("(" + "|".join(re.escape(f"{{{name}}}") for name in values) + ")", prompt)
    parts = [part for at, chunk in enumerate(chunks) for part in (values[chunk[1:-1]] if at % 2 else [Part(chunk)])]
    while parts and not parts[0].text.strip():
        del parts[0]
    return parts
