"""How much worse a change reads than the text it replaces, by a small language model."""

from collections.abc import Sequence

import torch
import transformers

from explainers.control import Control
from explainers.models.loading import batches, load
from explainers.text import Splice, surroundings

READER = "openai-community/gpt2"
CONTEXT_WORDS = 5
USUAL_SURPRISE = 5.0  # nats a token


class Fluency:
    def __init__(self, device: str, control: Control) -> None:
        self.model = load(READER, transformers.AutoModelForCausalLM, device, control)
        self.model.prepare()

    def surprise_added(self, text: str, changes: Sequence[Splice]) -> list[float]:
        """In nats. New words count half: they are meant to be unexpected, while the words after them are not."""
        readings = []
        for start, end, new in changes:
            first, last = surroundings(text, start, end, CONTEXT_WORDS)
            left, right = " " + text[first:start], text[end:last].rstrip()
            if last == len(text) and right[-1:] not in (".", "!", "?"):
                right += " ." if " ," in text else "."  # a dangling word shows only before a full stop
            readings += [(left, text[start:end], right), (left, new, right)]
        surprise = self._surprise(list(dict.fromkeys(readings)))
        return [surprise[after] - surprise[before] for before, after in zip(readings[::2], readings[1::2], strict=True)]

    def _surprise(self, readings: list[tuple[str, str, str]]) -> dict[tuple[str, str, str], float]:
        tokenizer = self.model.tokenizer
        encoded = tokenizer([self.model.defused("".join(parts)) for parts in readings], return_offsets_mapping=True)
        rows = [[tokenizer.bos_token_id, *ids] for ids in encoded.input_ids]
        found = {}
        for group in batches([len(row) for row in rows], self.model.device):
            batch = self.model.padded([{"input_ids": rows[index]} for index in group])
            weights = torch.zeros(len(group), batch["input_ids"].shape[1] - 1)
            for row, index in enumerate(group):
                left, middle, _ = map(len, readings[index])
                ends = torch.tensor([end for _, end in encoded.offset_mapping[index]])
                weights[row, : len(ends)] = 0.5 * (ends > left) + 0.5 * (ends > left + middle)
            counted = weights > 0
            with self.model.use(exact=False) as network:
                logits = network.lm_head(network.base_model(**batch, use_cache=False)[0][:, :-1][counted]).float()
                losses = torch.nn.functional.cross_entropy(logits, batch["input_ids"][:, 1:][counted], reduction="none")
            weights[counted] *= losses.cpu() - USUAL_SURPRISE
            found |= dict(zip((readings[index] for index in group), weights.sum(1).tolist(), strict=True))
        return found
