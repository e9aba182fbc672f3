"""Sentence embeddings from an ONNX export, so that Rasa's environment needs no second deep-learning stack."""

from pathlib import Path

import numpy as np
import onnxruntime
from huggingface_hub import hf_hub_download, try_to_load_from_cache
from tokenizers import Tokenizer

MAX_TOKENS = 48  # a question shows itself in its first words; the cap keeps the time flat for a long paste


def _file(model: str, name: str) -> str:
    if Path(model).is_dir():
        return str(Path(model) / name)
    cached = try_to_load_from_cache(model, name)
    return cached if isinstance(cached, str) else hf_hub_download(model, name)


class Embedder:
    def __init__(self, model: str) -> None:
        self._tokenizer = Tokenizer.from_file(_file(model, "tokenizer.json"))
        self._tokenizer.no_padding()
        self._tokenizer.enable_truncation(MAX_TOKENS)
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1  # the other cores belong to the model being explained
        self._session = onnxruntime.InferenceSession(_file(model, "onnx/model.onnx"), options, ["CPUExecutionProvider"])
        self._inputs = [input.name for input in self._session.get_inputs()]

    def is_word(self, word: str) -> bool:
        return self._tokenizer.token_to_id(word) is not None

    def __call__(self, text: str) -> np.ndarray:
        """Two unit vectors: the mean of the tokens, for the meaning, and the first word's, for how the text opens."""
        ids = np.array([self._tokenizer.encode(text).ids])
        feed = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
        tokens = self._session.run(None, {name: feed[name] for name in self._inputs})[0][0]
        views = np.stack([tokens.mean(axis=0), tokens[1]])
        return views / np.linalg.norm(views, axis=1, keepdims=True)
