"""Loading from the Hugging Face hub or a folder. Remote code is never run."""

import hashlib
import io
import re
import threading
from collections.abc import Callable, Hashable, Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import cached_property
from pathlib import Path
from typing import Any, TypeVar

import torch
import transformers
from huggingface_hub import hf_hub_download, try_to_load_from_cache
from huggingface_hub.errors import EntryNotFoundError
from torch import Tensor, nn
from tqdm import tqdm

from explainers.control import UNWATCHED, Control
from explainers.errors import BadInput, Unsupported
from explainers.models.precision import reduced

T = TypeVar("T")
_SAMPLE = (
    "In 1998, Maria Lopez wrote that the film was not as dull as critics said; its $4 million budget, however, "
    'had run out. "Why did they win?" he asked. A man is walking a dog. It was wonderful! Prices fell by 3%.'
)
_WEIGHTS = "model.safetensors"
_kept: dict[Hashable, Any] = {}
_loading = threading.RLock()  # transformers patches torch while it loads, so one load at a time

transformers.logging.set_verbosity_error()  # what matters in its load reports becomes an error below
transformers.logging.disable_progress_bar()


def once(key: Hashable, build: Callable[[], T]) -> T:
    if key not in _kept:
        with _loading:
            if key not in _kept:
                _kept[key] = build()
    return _kept[key]


def choose_device(name: str | None = None) -> str:
    if name is None:
        return "cuda" if torch.cuda.is_available() else "mps" if torch.backends.mps.is_available() else "cpu"
    try:
        torch.empty(1, device=name)
    except (RuntimeError, AssertionError):
        raise BadInput(f"There is no device “{name}” on this machine.") from None
    return name


def pretrained(loader: Any, name: str, **options: Any) -> Any:
    """What is cached loads without asking the hub, so a start needs no network and a model never changes unasked."""
    if not Path(name).is_dir():
        try:
            return loader(name, local_files_only=True, trust_remote_code=False, **options)
        except (OSError, ValueError):
            pass
    try:
        return loader(name, trust_remote_code=False, **options)
    except (OSError, ValueError, RuntimeError) as error:
        if "trust_remote_code" in str(error):
            raise Unsupported(f"The model “{name}” needs its own code to run, which askwhy never does.") from None
        raise BadInput(f"Cannot load “{name}” as a model folder or a Hugging Face model.") from error


def load_config(name: str) -> Any:
    return once(("config", name), lambda: pretrained(transformers.AutoConfig.from_pretrained, name))


def load_tokenizer(name: str) -> Any:
    def load(name: str, **options: Any) -> Any:
        tokenizer = transformers.AutoTokenizer.from_pretrained(name, **options)
        # Without its files transformers makes up a tokenizer that reads every word as unknown.
        if (
            len(tokenizer.get_vocab().keys() - tokenizer.get_added_vocab().keys() - set(tokenizer.all_special_tokens))
            < 3
        ):
            raise OSError("It has no tokenizer files.")
        tokenizer("")  # a call that changes its settings is unsafe beside other threads, and the first may
        return tokenizer

    try:
        return pretrained(load, name)
    except BadInput as error:
        raise BadInput(f"Cannot load the tokenizer of “{name}”; save it beside the model.") from error


class Model:
    """A network with its tokenizer."""

    def __init__(self, name: str, kind: Any, device: str) -> None:
        self.name, self.device = name, device
        network, report = pretrained(kind.from_pretrained, name, dtype=torch.float32, output_loading_info=True)
        if report["missing_keys"]:
            missing = min(report["missing_keys"])
            raise Unsupported(f"The model “{name}” has an untrained part ({missing}), so its answers would be random.")
        self.network = network.to(device).eval().requires_grad_(False)
        self.config = network.config
        self.tokenizer = load_tokenizer(name)
        self._special = re.compile("|".join(map(re.escape, self.tokenizer.all_special_tokens)) or "(?!)")
        self._prepared: set[bool] = set()
        self._lock = threading.RLock()
        if self.config.model_type == "deberta-v2":
            _skip_unused_distances(self.network)

    @cached_property
    def max_tokens(self) -> int:
        positions = getattr(getattr(self.network.base_model, "embeddings", None), "position_embeddings", None)
        reserved = 0 if (padding := getattr(positions, "padding_idx", None)) is None else padding + 1  # RoBERTa
        limit = getattr(self.config, "max_position_embeddings", None) or 512
        return min(self.tokenizer.model_max_length, limit - reserved)

    @cached_property
    def operations_per_token(self) -> float:
        # A decoder that only scores short labels adds about a third to its encoder's work.
        return self.network.num_parameters(exclude_embeddings=True) * (1.2 if self.config.is_encoder_decoder else 2)

    @cached_property
    def revision(self) -> str:
        """The hub commit, or a digest of a folder's weights and configuration."""
        if not Path(self.name).is_dir():
            return Path(str(try_to_load_from_cache(self.name, "config.json"))).parent.name
        digest = hashlib.sha256()
        for path in sorted(Path(self.name).iterdir()):
            if path.suffix in (".safetensors", ".bin") or path.name == "config.json":
                with path.open("rb") as file:
                    digest.update(hashlib.file_digest(file, "sha256").digest())
        return digest.hexdigest()[:40]

    @cached_property
    def _sample(self) -> dict[str, Tensor]:
        sample = self.padded([{"input_ids": self.tokenizer(_SAMPLE).input_ids[: self.max_tokens]}])
        if self.config.is_encoder_decoder:
            sample["decoder_input_ids"] = sample["input_ids"]
        if type(self.network).__name__.endswith("ForMultipleChoice"):
            sample = {key: value[None] for key, value in sample.items()}
        return sample

    @cached_property
    def _reduced(self) -> nn.Module:
        return reduced(self.network, self._sample)

    def prepare(self, reduced_too: bool = True) -> None:
        """One pass now: weights are mapped from disk on first use, and the reduced copy is made then."""
        if reduced_too not in self._prepared:
            with self.use(exact=not reduced_too) as network:
                network(**self._sample)
            self._prepared.add(reduced_too)

    @contextmanager
    def use(self, exact: bool = True, gradients: bool = False) -> Iterator[Any]:
        """The network, for this thread alone, so that hooks on it see only this thread's work."""
        with self._lock:
            network = self.network if exact else self._reduced
            with torch.set_grad_enabled(gradients):
                yield network

    def padded(self, rows: Sequence[dict[str, list[int]]]) -> dict[str, Tensor]:
        width = max(len(row["input_ids"]) for row in rows)
        rows = [{**row, "attention_mask": [1] * len(row["input_ids"])} for row in rows]
        filler = {"input_ids": self.tokenizer.pad_token_id or 0}
        return {
            key: torch.tensor([r[key] + [filler.get(key, 0)] * (width - len(r[key])) for r in rows], device=self.device)
            for key in rows[0]
        }

    def defused(self, text: str) -> str:
        """The text with nothing that a prompt would read as a control token. Offsets are kept."""
        return self._special.sub(lambda match: " " + match[0][1:], text)


def load(name: str, kind: Any, device: str, control: Control = UNWATCHED) -> Model:
    key = (name, kind, device)
    if key not in _kept:
        if not Path(name).is_dir() and try_to_load_from_cache(name, _WEIGHTS) is None:
            _download(name, control)
        control.progress(f"Loading {name}", None)
    return once(key, lambda: Model(name, kind, device))


def _download(name: str, control: Control) -> None:
    """Fetch the weights ahead of transformers, which cannot report progress. It reports any failure."""

    class Reporting(tqdm):
        def __init__(self, *, total: int | None = None, initial: int = 0, **_: Any) -> None:
            super().__init__(total=total, initial=initial, file=io.StringIO(), mininterval=0.5)

        def display(self, *_: Any, **__: Any) -> None:
            control.progress(f"Downloading {name}", min(self.n / self.total, 1) if self.total else None)

    with suppress(OSError, ValueError, EntryNotFoundError):
        hf_hub_download(name, _WEIGHTS, tqdm_class=Reporting)


def batches(sizes: Sequence[int], device: str) -> Iterator[list[int]]:
    """Indices in groups of like size: little is spent on padding, and memory stays bounded."""
    limit, slack = (1024, 24) if device == "cpu" else (32768, 8192)
    group: list[int] = []
    used = 0
    for index in sorted(range(len(sizes)), key=sizes.__getitem__):
        padding = sizes[index] * len(group) - used
        if group and (sizes[index] * (len(group) + 1) > limit or padding > slack + used // 8):
            yield group
            group, used = [], 0
        group.append(index)
        used += sizes[index]
    if group:
        yield group


def _skip_unused_distances(network: nn.Module) -> None:
    """DeBERTa projects 512 relative positions in every layer. A short text uses few, and gets the same result."""

    def trim(attention: Any, args: tuple[Any, ...], kwargs: dict[str, Any]) -> None:
        if (table := kwargs.get("rel_embeddings")) is not None:
            middle = len(table) // 2
            attention.pos_ebd_size = span = min(args[0].shape[1], middle)
            kwargs["rel_embeddings"] = table[middle - span : middle + span]

    for module in network.modules():
        if hasattr(module, "pos_ebd_size"):
            module.register_forward_pre_hook(trim, with_kwargs=True)
