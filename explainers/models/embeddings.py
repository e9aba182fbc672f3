"""Sentence embeddings, for finding relevant sentences and similar examples."""

import threading
from collections.abc import Sequence
from typing import Any

import numpy as np

from explainers.control import UNWATCHED, Control
from explainers.models.hub import pretrained
from explainers.models.loading import once

ENCODER = "sentence-transformers/all-MiniLM-L6-v2"
_lock = threading.Lock()


def load_encoder(device: str, control: Control = UNWATCHED) -> Any:
    def load() -> Any:
        from sentence_transformers import SentenceTransformer  # takes seconds, and most tasks never need it

        control.progress(f"Loading {ENCODER}", None)
        return pretrained(SentenceTransformer, ENCODER, device=device)

    return once((ENCODER, device), load)


def embed(texts: Sequence[str], device: str, control: Control = UNWATCHED) -> np.ndarray:
    """One unit vector per text."""
    encoder = load_encoder(device, control)
    with _lock:
        return encoder.encode(list(texts), normalize_embeddings=True, show_progress_bar=False)
