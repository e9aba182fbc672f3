"""Whole English words, and a masked language model that says which of them fit a gap."""

import re
from collections.abc import Sequence

import numpy as np
import torch
import transformers

from explainers.control import Control
from explainers.editing.opposites import UNWANTED, opposites
from explainers.english import FUNCTION_WORDS
from explainers.lexicon import word_classes
from explainers.models.batching import in_batches
from explainers.models.embeddings import ENCODER
from explainers.models.loading import load, load_tokenizer
from explainers.text import Span, surroundings, words

FILLER = "distilbert/distilroberta-base"
CONTEXT_WORDS = 6  # on each side of a gap


class Vocabulary:
    def __init__(self, device: str, control: Control) -> None:
        self.model = load(FILLER, transformers.AutoModelForMaskedLM, device, control)
        # A second tokenizer tells words from the starts of words.
        whole = load_tokenizer(ENCODER).get_vocab().keys() | opposites().keys()
        tokens = sorted((id, token[1:]) for token, id in self.model.tokenizer.get_vocab().items() if token[0] == "Ġ")
        usable = [
            (id, word)
            for id, word in tokens
            if re.fullmatch(r"[A-Za-z][a-z]{2,}", word) or word in FUNCTION_WORDS or word in opposites()
            if word.lower() in whole and not UNWANTED.fullmatch(word.lower())
        ]
        self.words = [word for _, word in usable]  # commonest first
        self.index = {word: index for index, word in enumerate(self.words)}
        self.capitalised = np.array([word[0].isupper() for word in self.words])
        self.function_words = np.array([word.lower() in FUNCTION_WORDS for word in self.words])
        self.classes = np.array([word_classes(word.lower()) for word in self.words])
        self._ids = torch.tensor([id for id, _ in usable], device=device)
        self._table = self.model.network.get_input_embeddings().weight.cpu().numpy()
        self._centre = self._table[self._ids.cpu()].mean(0)
        self.vectors = _unit(self._table[self._ids.cpu()] - self._centre)
        self.model.prepare()

    def vector(self, text: str) -> np.ndarray:
        """A static unit vector for a word or a short phrase."""
        if text in self.index:
            return self.vectors[self.index[text]]
        found = [text[start:end] for start, end in words(text)]
        telling = [word for word in found if word.lower() not in FUNCTION_WORDS] or found or ["it"]
        ids = self.model.tokenizer(" " + " ".join(telling), add_special_tokens=False).input_ids
        return _unit(self._table[ids].mean(0) - self._centre)

    def fits(self, text: str, gaps: Sequence[Span]) -> list[np.ndarray]:
        """For each gap, the log-probability of every word."""
        tokenizer, rows = self.model.tokenizer, []
        for start, end in gaps:
            first, last = surroundings(text, start, end, CONTEXT_WORDS)
            left, right = self.model.defused(text[first:start]), self.model.defused(text[end:last])
            # At the very start the model would expect a word without its leading space.
            rows.append(f"{left.strip() or '.'} {tokenizer.mask_token}{' ' * right[:1].isalnum()}{right}")
        encoded = tokenizer(rows).input_ids if rows else []

        def read(group: list[int]) -> np.ndarray:
            batch = self.model.padded([{"input_ids": encoded[index]} for index in group])
            with self.model.use(exact=False) as network:
                hidden = network.base_model(**batch)[0][batch["input_ids"] == tokenizer.mask_token_id]
                return network.lm_head(hidden).float().log_softmax(1)[:, self._ids].cpu().numpy()

        return in_batches([len(ids) for ids in encoded], self.model.device, read)


def _unit(vectors: np.ndarray) -> np.ndarray:
    return vectors / np.linalg.norm(vectors, axis=-1, keepdims=True)
