"""How much worse a change reads than the text it replaces, by a small language model."""

from collections.abc import Sequence

import numpy as np
import torch
import transformers
from torch import Tensor

from explainers.control import Control
from explainers.models.batching import in_batches
from explainers.models.loading import load
from explainers.text import Splice, surroundings

READER = "openai-community/gpt2"
USUAL_SURPRISE = 5.0  # nats a token
_COMMON_MARKS = torch.tensor([ord(mark) - 33 for mark in ",.!?"])
Reading = tuple[str, str, str]  # the words before, the words in question, the words after


class Fluency:
    def __init__(self, device: str, control: Control) -> None:
        self.model = load(READER, transformers.AutoModelForCausalLM, device, control)
        self.model.prepare()

    def oddness(self, text: str, changes: Sequence[Splice]) -> list[float]:
        """0 for a change that reads as well as the text did; about 1 where a reader would stumble."""
        readings = []
        for start, end, new in changes:
            first, last = surroundings(text, start, end, 6)[0], surroundings(text, start, end, 3)[1]
            left, right = " " + text[first:start], text[end:last].rstrip()
            if last == len(text) and right[-1:] not in (".", "!", "?"):
                right += " ." if " ," in text else "."  # a dangling word shows only before a full stop
            readings += [(left, text[start:end], right), (left, new, right)]
        scores = self._read(list(dict.fromkeys(readings)))
        added = [scores[after] - scores[before] for before, after in zip(readings[::2], readings[1::2], strict=True)]
        return [max(surprise - 3.5, 0) / 6 + max(stumble - 0.6, 0) / 2 for surprise, stumble in added]

    def _read(self, readings: list[Reading]) -> dict[Reading, np.ndarray]:
        """Surprise, where new words count half as they are meant to be unexpected; and stumbling, which counts only
        tokens that are no likelier here than anywhere."""
        tokenizer = self.model.tokenizer
        encoded = tokenizer([self.model.defused("".join(parts)) for parts in readings], return_offsets_mapping=True)
        rows = [[tokenizer.bos_token_id, *ids] for ids in encoded.input_ids]

        def read(group: list[int]) -> np.ndarray:
            batch = self.model.padded([{"input_ids": rows[index]} for index in group])
            weights = torch.zeros(len(group), batch["input_ids"].shape[1] - 1)
            for row, index in enumerate(group):
                left, middle, _ = map(len, readings[index])
                ends = torch.tensor([end for _, end in encoded.offset_mapping[index]])
                weights[row, : len(ends)] = 0.5 * (ends > left) + 0.5 * (ends > left + middle)
            counted, losses, ids = weights > 0, torch.zeros_like(weights), batch["input_ids"][:, 1:]
            at = counted.nonzero().T.to(ids.device).unbind()  # a mask would make the device wait for the host
            with self.model.use(exact=False) as network:
                logits = network.lm_head(network.base_model(**batch, use_cache=False)[0][at]).float()
                losses[counted] = torch.nn.functional.cross_entropy(logits, ids[at], reduction="none").cpu()
            surprise = (weights * (losses - USUAL_SURPRISE)).sum(1)
            stumble = (counted * (losses - _surprise_anywhere(ids.cpu()) + 1).clamp_min(0)).sum(1)
            return torch.stack([surprise, stumble], 1).numpy()

        return dict(zip(readings, in_batches([len(row) for row in rows], self.model.device, read), strict=True))


def _surprise_anywhere(ids: Tensor) -> Tensor:
    """Zipf's law: GPT-2's tokens are numbered by frequency, after 256 single bytes."""
    single_byte = torch.where(torch.isin(ids, _COMMON_MARKS), 3.2, 7.0)
    return torch.where(ids < 256, single_byte, 1.05 * (ids - 254).clamp_min(1).log() + 1.9)
