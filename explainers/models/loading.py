"""A network with its tokenizer, loaded once for all who use it."""

import re
import threading
from collections.abc import Callable, Hashable, Iterator, Sequence
from contextlib import contextmanager, nullcontext
from functools import cached_property
from typing import Any, Literal, TypeVar

import torch
import transformers
from torch import Tensor

from explainers.control import UNWATCHED, Control
from explainers.errors import BadInput, Unsupported
from explainers.models import hub
from explainers.models.deberta import skip_unused_distances
from explainers.models.hub import pretrained
from explainers.models.precision import reduced, sharing_weights
from explainers.models.residence import residence_on
from explainers.models.scheduling import lane

T = TypeVar("T")
Copy = Literal["exact", "reduced", "hooked"]
SAMPLE_TEXT = (
    "In 1998, Maria Lopez wrote that the film was not as dull as critics said; its $4 million budget, however, "
    'had run out. "Why did they win?" he asked. A man is walking a dog. It was wonderful! Prices fell by 3%.'
)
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


def load_image_processor(name: str, **options: Any) -> Any:
    # Under its short name, transformers 5.17 asks for torchvision, which it does not need.
    from transformers.models.auto.image_processing_auto import AutoImageProcessor

    return pretrained(AutoImageProcessor.from_pretrained, name, **options)


class Model:
    """Any number of threads may use it at once. It is loaded again if it had to make room for others."""

    def __init__(self, name: str, kind: Any, device: str, **options: Any) -> None:
        self.name, self.device, self._kind, self._options = name, device, kind, options
        self._copies: dict[Copy, Any] = {}
        self._prepared: set[bool] = set()
        self._hooking = threading.RLock()
        network = self.network
        self.config, self.parameters = network.config, network.num_parameters()
        if network.main_input_name != "pixel_values":
            self.tokenizer = load_tokenizer(name)
            self._special = re.compile("|".join(map(re.escape, self.tokenizer.all_special_tokens)) or "(?!)")

    @property
    def network(self) -> Any:
        return self._copy("exact")

    def _copy(self, which: Copy) -> Any:
        if (network := self._copies.get(which)) is None:
            with _loading:
                if (network := self._copies.get(which)) is None:
                    network = self._copies[which] = self._made(which)
        residence_on(self.device).used(self)
        return network

    def _made(self, which: Copy) -> Any:
        if which != "exact":
            return reduced(self.network, self._sample) if which == "reduced" else sharing_weights(self.network)
        options = {"dtype": torch.float32, "output_loading_info": True} | self._options
        network, report = pretrained(self._kind.from_pretrained, self.name, **options)
        if missing := min(report["missing_keys"], default=None):
            raise Unsupported(
                f"The model “{self.name}” has an untrained part ({missing}), so its answers would be random."
            )
        if network.config.model_type == "deberta-v2":
            skip_unused_distances(network)
        # Four bytes a weight, and at most two in the reduced copy.
        residence_on(self.device).admit(self, 6 * network.num_parameters(), self._copies.clear)
        return network.to(self.device).eval().requires_grad_(False)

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
        return hub.revision(self.name)

    @cached_property
    def _sample(self) -> dict[str, Tensor]:
        sample = self.padded([{"input_ids": self.tokenizer(SAMPLE_TEXT).input_ids[: self.max_tokens]}])
        if self.config.is_encoder_decoder:
            sample["decoder_input_ids"] = sample["input_ids"]
        if type(self.network).__name__.endswith("ForMultipleChoice"):
            sample = {key: value[None] for key, value in sample.items()}
        return sample

    def prepare(self, reduced_too: bool = True) -> None:
        """One pass now: weights are mapped from disk on first use, and the reduced copy is made then."""
        if reduced_too not in self._prepared:
            with self.use(exact=not reduced_too) as network:
                network(**self._sample)
            self._prepared.add(reduced_too)

    @contextmanager
    def use(self, exact: bool = True, gradients: bool = False, hooks: bool = False) -> Iterator[Any]:
        """With `hooks`, an exact network for this thread alone, so that they see only this thread's work."""
        network = self._copy("hooked" if hooks else "exact" if exact else "reduced")
        with self._hooking if hooks else nullcontext(), lane(self.device), torch.set_grad_enabled(gradients):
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


def load(name: str, kind: Any, device: str, control: Control = UNWATCHED, **options: Any) -> Model:
    key = (name, kind, device)
    if key not in _kept:
        hub.download(name, control)
        control.progress(f"Loading {name}", None)
    return once(key, lambda: Model(name, kind, device, **options))
