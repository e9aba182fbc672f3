"""SHAP's partition explainer and LIME at their defaults, on plain transformers."""

import json
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import shap
import torch
from lime.lime_text import LimeTextExplainer
from transformers import AutoModelForSequenceClassification, AutoTokenizer

Weights = list[tuple[int, int, float]]  # start, end, weight for the predicted label


class Peers:
    def __init__(self, model: str) -> None:
        self.tokenizer = AutoTokenizer.from_pretrained(model)
        self.model = AutoModelForSequenceClassification.from_pretrained(model).eval()

    @torch.inference_mode()
    def probabilities(self, texts: Sequence[str]) -> np.ndarray:
        """Deduplicated and sorted by length, so that the peers waste no time."""
        unique = sorted({str(text) for text in texts}, key=lambda text: len(self.tokenizer.tokenize(text)))
        scores: dict[str, list[float]] = {}
        for first in range(0, len(unique), 64):
            batch = unique[first : first + 64]
            logits = self.model(**self.tokenizer(batch, padding=True, return_tensors="pt")).logits
            scores.update(zip(batch, logits.double().softmax(-1).tolist(), strict=True))
        return np.array([scores[str(text)] for text in texts])

    def lime(self, text: str) -> Weights:
        label = int(self.probabilities([text])[0].argmax())
        found = LimeTextExplainer(random_state=0).explain_instance(text, self.probabilities, labels=(label,))
        indexed = found.domain_mapper.indexed_string
        return [
            (int(start), int(start) + len(indexed.word(word)), float(weight))
            for word, weight in found.as_map()[label]
            for start in indexed.string_position(word)
        ]

    def shap(self, text: str) -> Weights:
        label = int(self.probabilities([text])[0].argmax())
        explainer = shap.PartitionExplainer(self.probabilities, shap.maskers.Text(self.tokenizer))
        values = explainer([text], silent=True).values[0][:, label]
        offsets = self.tokenizer(text, return_offsets_mapping=True).offset_mapping
        return [(start, end, float(value)) for (start, end), value in zip(offsets, values, strict=True) if end > start]

    def cached_lime(self, text: str, cache: Path) -> Weights:
        """LIME takes about a minute a sentence, so its weights are kept between runs."""
        known = json.loads(cache.read_text()) if cache.exists() else {}
        if text not in known:
            known[text] = self.lime(text)
            cache.write_text(json.dumps(known))
        return [tuple(weight) for weight in known[text]]
