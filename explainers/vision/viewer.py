"""A vision-language model of the SmolVLM family. A photo is encoded once, and every question continues from there."""

from collections.abc import Sequence
from functools import lru_cache
from inspect import signature
from typing import Any, NamedTuple

import numpy as np
import torch
import transformers
from PIL import Image
from torch import Tensor

from explainers.control import Control
from explainers.errors import TooLarge, Unsupported
from explainers.models.batching import in_batches
from explainers.models.loading import Model, load, load_config, once
from explainers.vision.photos import Photo

VIEWER = "HuggingFaceTB/SmolVLM-500M-Instruct"
FAMILY = ("idefics3", "smolvlm")
MAX_TOKENS = 1_000
_BEFORE, _AFTER = "<|im_start|>User:<fake_token_around_image><global-img>", "<fake_token_around_image>"
_CACHE = "cache" if "cache" in signature(transformers.LlamaModel.forward).parameters else "past_key_values"  # renamed


Sight = list[tuple[Tensor, Tensor]]  # the language model's keys and values once it has read a photo


class Written(NamedTuple):
    text: str
    log_probability: float  # of writing it and then ending


class _Reader:
    """Goes on from a photo, in several rows at once."""

    def __init__(self, model: Model, network: Any, sight: Sight, rows: int) -> None:
        self._model, self._network, self._cache = model, network, transformers.DynamicCache()
        for layer, pair in enumerate(sight):
            keys, values = (part.to(network.dtype).expand(rows, -1, -1, -1) for part in pair)
            self._cache.update(keys, values, layer)
        self._mask = torch.ones(rows, sight[0][0].shape[2], dtype=torch.long, device=model.device)

    def __call__(self, tokens: Sequence[list[int]]) -> Tensor:
        """The states of these further tokens. Padding goes in front, so that all rows end together."""
        batch = {k: v.flip(1) for k, v in self._model.padded([{"input_ids": ids[::-1]} for ids in tokens]).items()}
        self._mask = torch.cat([self._mask, batch["attention_mask"]], 1)
        return self._network.model.text_model(
            batch["input_ids"],
            attention_mask=self._mask,
            position_ids=self._mask.cumsum(1)[:, -batch["input_ids"].shape[1] :] - 1,
            use_cache=True,
            **{_CACHE: self._cache},
        )[0]

    def repeat(self, times: int) -> None:
        self._cache.batch_repeat_interleave(times)
        self._mask = self._mask.repeat_interleave(times, 0)


class Viewer:
    def __init__(self, name: str, device: str, control: Control) -> None:
        if load_config(name).model_type not in FAMILY:
            raise Unsupported(f"The model “{name}” is neither an image classifier nor of the SmolVLM family.")
        self.model = load(name, transformers.AutoModelForImageTextToText, device, control)
        self._end, self._stop = self.model.tokenizer.convert_tokens_to_ids(["<end_of_utterance>", "."])
        self.see = lru_cache(48)(self._see)

    def _ids(self, text: str) -> list[int]:
        return self.model.tokenizer(text, add_special_tokens=False).input_ids

    def prompt(self, request: str, opening: str = "") -> list[int]:
        request, opening = self.model.defused(request), self.model.defused(f" {opening}".rstrip())
        if len(ids := self._ids(f"{request}<end_of_utterance>\nAssistant:{opening}")) > MAX_TOKENS:
            raise TooLarge(f"The text that goes with a photo is longer than the limit of {MAX_TOKENS:,} tokens.")
        return ids

    def _see(self, photo: Photo) -> Sight:
        side, device = self.model.config.vision_config.image_size, self.model.device
        values = torch.tensor(np.array(photo.image.resize((side, side), Image.Resampling.LANCZOS)), device=device)
        with self.model.use() as network:
            parts, table = network.model, network.get_input_embeddings()
            vectors = parts.connector(parts.vision_model(values.permute(2, 0, 1)[None] / 127.5 - 1)[0])
            before, after = (table(torch.tensor([self._ids(text)], device=device)) for text in (_BEFORE, _AFTER))
            read = parts.text_model(inputs_embeds=torch.cat([before, vectors, after], 1), use_cache=True)
        return [(layer.keys, layer.values) for layer in read.past_key_values.layers]

    def _next(self, network: Any, states: Tensor) -> Tensor:
        return network.lm_head(states).float().log_softmax(-1)

    def first_tokens(self, words: Sequence[str]) -> list[int]:
        return [self._ids(f" {word}")[0] for word in words]

    def next_token(self, photo: Photo, prompts: Sequence[list[int]], tokens: list[int], exact: bool) -> np.ndarray:
        """For each prompt, the log-probability that the answer starts with each of `tokens`."""
        sight = self.see(photo)

        def run(group: list[int]) -> np.ndarray:
            with self.model.use(exact) as network:
                states = _Reader(self.model, network, sight, len(group))([prompts[index] for index in group])
                return self._next(network, states[:, -1])[:, tokens].cpu().double().numpy()

        return np.array(in_batches([len(ids) for ids in prompts], self.model.device, run))

    def likelihoods(self, photo: Photo, prompt: list[int], answers: Sequence[str], exact: bool) -> np.ndarray:
        """The log-probability of writing each answer and then ending."""
        sight, written = self.see(photo), [self._ids(f" {self.model.defused(answer)}") for answer in answers]
        with self.model.use(exact) as network:
            states = _Reader(self.model, network, sight, len(written))([prompt + ids for ids in written])
            scores = [self._next(network, row[-len(ids) - 1 :]) for row, ids in zip(states, written, strict=True)]
        ending = [self._end, self._stop]
        sums = [
            s[range(len(ids)), ids].sum() + s[-1, ending].logsumexp(0) for s, ids in zip(scores, written, strict=True)
        ]
        return torch.stack(sums).cpu().double().numpy()

    def write(
        self,
        photo: Photo,
        prompts: Sequence[list[int]],
        longest: int,
        control: Control,
        ways: int = 1,
        exact: bool = False,
    ) -> list[Written | None]:
        """A sentence for each prompt, without its full stop; None where it did not end.

        With `ways`, that many for the one prompt: the n-th starts with the n-th likeliest token.
        """
        sight, rows = self.see(photo), len(prompts) * ways
        with self.model.use(exact) as network:
            read = _Reader(self.model, network, sight, len(prompts))
            scores = self._next(network, read(prompts)[:, -1])
            if ways > 1:
                scores = scores.repeat(ways, 1).index_fill(
                    1, torch.tensor([self._end, self._stop]).to(scores.device), -torch.inf
                )
                read.repeat(ways)
            chosen = scores.topk(ways).indices[0] if ways > 1 else scores.argmax(1)
            tokens: list[list[int]] = [[] for _ in range(rows)]
            sums, done = [0.0] * rows, dict[int, Written]()
            for _ in range(longest):
                control.check()
                for row, token in enumerate(chosen.tolist()):
                    if row not in done and token in (self._end, self._stop):
                        ending = float(scores[row, [self._end, self._stop]].logsumexp(0))
                        done[row] = Written(self.model.tokenizer.decode(tokens[row]).strip(), sums[row] + ending)
                    tokens[row].append(token)
                    sums[row] += float(scores[row, token])
                if len(done) == rows:
                    break
                scores = self._next(network, read([ids[-1:] for ids in tokens])[:, -1])
                chosen = scores.argmax(1)
        return [done.get(row) for row in range(rows)]


def load_viewer(name: str, device: str, control: Control) -> Viewer:
    return once((Viewer, name, device), lambda: Viewer(name, device, control))
