"""A Hugging Face model as a predictor."""

from bisect import bisect_right
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from copy import deepcopy
from functools import lru_cache, partial
from itertools import accumulate
from typing import Any, NamedTuple

import numpy as np
import torch
from scipy.special import log_softmax, logsumexp, softmax
from torch import Tensor

from explainers.inputs import joined, texts
from explainers.models.batching import Merger, in_batches
from explainers.models.embeddings import load_encoder
from explainers.models.loading import Model
from explainers.predictors.base import UNDECIDED, Memo, Predictor, Token
from explainers.predictors.heads import Classifier, Head, Part, Piece, Prompted, Segments, plain
from explainers.predictors.pieces import relevant_sentences, windows
from explainers.results import Input, ModelSummary, Place
from explainers.text import Span

INTEGRATION_STEPS = 32
REMEMBERED_WINDOWS = 512
MERGED_CHARACTERS = 400  # a longer input would hold up the others, and gains nothing from a batch
Frozen = tuple[tuple[str, str | tuple[str, ...]], ...]  # an input as a key


class Pass(NamedTuple):
    """What the network reads at once."""

    piece: Piece
    sequences: list[Segments]
    encoded: Any

    @property
    def rows(self) -> list[dict[str, list[int]]]:
        keys = [key for key in ("input_ids", "token_type_ids") if key in self.encoded]
        return [{key: self.encoded[key][row] for key in keys} for row in range(len(self.sequences))]

    @property
    def length(self) -> int:
        return max(map(len, self.encoded["input_ids"]))

    def origins(self, row: int) -> list[tuple[str, int | None, int, int] | None]:
        """Where in the input each token of a sequence comes from."""
        segments = self.sequences[row]
        starts = [[0, *accumulate(len(part.text) for part in parts)] for parts in segments]
        found: list[tuple[str, int | None, int, int] | None] = []
        for segment, (start, end) in zip(self.encoded.sequence_ids(row), self.encoded[row].offsets, strict=True):
            if segment is None or end == start:
                found.append(None)
                continue
            index = bisect_right(starts[segment], end - 1) - 1
            part = segments[segment][index]
            shift = part.start - starts[segment][index]
            found.append((part.field, part.item, max(start + shift, part.start), end + shift) if part.field else None)
        return found


class TransformerPredictor(Predictor):
    has_gradients = True

    def __init__(self, head: Head, labels: list[str], multi_label: bool) -> None:
        self.head, self.model, self.task, self.device = head, head.model, head.task, head.model.device
        self._labels, self.multi_label = labels, multi_label
        self._choices, self._documents = self.task.field_of_kind("choices"), self.task.field_of_kind("documents")
        self.mask = "" if isinstance(head, Prompted) else self.model.tokenizer.mask_token or ""
        self.has_representations = isinstance(head, Classifier)
        if self.task.truncates:  # a copy, since a tokenizer that switches settings cannot be shared between threads
            self._truncating = partial(
                deepcopy(self.model.tokenizer), truncation=True, max_length=self.model.max_tokens
            )
            self._truncating("")
        self._recent = lru_cache(256)(self._alone)
        self._windows: Memo = {}  # so that a small change to a long input costs one window
        self._merged = Merger(self._together)

    def labels(self, input: Input) -> list[str]:
        return self.task.choices_in(input) if self._choices else self._labels

    def logits(self, inputs: Sequence[Input], exact: bool = True, memo: Memo | None = None) -> np.ndarray:
        if exact and len(inputs) == 1:
            return self._recent(tuple((k, v if isinstance(v, str) else tuple(v)) for k, v in inputs[0].items()))
        return np.array(self._pooled(inputs, exact, {} if memo is None else memo))

    def _alone(self, input: Frozen) -> np.ndarray:
        # Only exact passes join other threads': at reduced precision a text's padding can change a search's course.
        return (self._merged(input) if len(repr(input)) < MERGED_CHARACTERS else self._together([input])[0])[None]

    def _together(self, inputs: list[Frozen]) -> list[np.ndarray]:
        thawed: list[Input] = [{name: v if isinstance(v, str) else list(v) for name, v in input} for input in inputs]
        if len(repr(inputs[0])) < MERGED_CHARACTERS:
            return self._pooled(thawed, True, {})
        logits = self._pooled(thawed, True, windows := dict(self._windows))
        self._windows = dict([*windows.items()][-REMEMBERED_WINDOWS:])
        return logits

    def _pooled(self, inputs: Sequence[Input], exact: bool, memo: Memo) -> list[np.ndarray]:
        planned = [(self._passes(input), tuple(self.labels(input))) for input in inputs]
        scored = self._score(planned, exact, memo)
        return [(self._shares(*plan, logits) * logits).sum(0) for plan, logits in zip(planned, scored, strict=True)]

    def _score(self, planned: list[tuple[list[Pass], tuple[str, ...]]], exact: bool, memo: Memo) -> list[np.ndarray]:
        def key(one: Pass, labels: tuple[str, ...]) -> object:
            return exact, labels, tuple(one.encoded["input_ids"][0])

        wanted: dict[tuple[str, ...], dict[object, Pass]] = {}
        for passes, labels in planned:
            wanted.setdefault(labels, {}).update((k, one) for one in passes if (k := key(one, labels)) not in memo)
        for labels, waiting in wanted.items():
            passes = list(waiting.values())
            sizes = [one.length * len(one.sequences) for one in passes]
            scored = in_batches(sizes, self.device, partial(self._run, passes, labels, exact))
            memo.update(zip(waiting, scored, strict=True))
        return [np.array([memo[key(one, labels)] for one in passes]) for passes, labels in planned]

    def _run(self, passes: list[Pass], labels: tuple[str, ...], exact: bool, group: list[int]) -> np.ndarray:
        batch = self.model.padded([row for index in group for row in passes[index].rows])
        with self.model.use(exact) as network:
            return self.head.logits(network, batch, labels).cpu().double().numpy()

    def _shares(self, passes: list[Pass], labels: Sequence[str], logits: np.ndarray) -> np.ndarray:
        """How much each window's logit counts towards each label's."""
        if len(passes) == 1:
            return np.ones_like(logits)
        if self.multi_label:  # one offending passage is enough for a flag
            return np.eye(len(passes))[logits.argmax(0)].T
        undecided = [index for index, label in enumerate(labels) if label.lower() in UNDECIDED]
        if undecided and len(self.text_fields) > 1:  # most windows say nothing about a claim
            shares = np.eye(len(passes))[log_softmax(logits, 1)[:, undecided[0]].argmin()]
        elif self._choices:  # the window that holds the answer is the one that is sure of it
            shares = softmax(8 * (logits.max(1) - logsumexp(logits, 1)))
        else:
            shares = np.array([one.length for one in passes]) / sum(one.length for one in passes)
        return np.broadcast_to(shares[:, None], logits.shape)

    def _whole(self, input: Input) -> Piece:
        return {
            field: [Part(text, *slot) for slot, text in texts(input, [field])]
            for field in self.text_fields
            if field in input
        }

    def _encode(self, piece: Piece, labels: Sequence[str], truncate: bool = False) -> Pass:
        sequences = self.head.sequences(piece, labels)
        sides = ([plain(parts) for parts in side] for side in zip(*sequences, strict=True))
        tokenize = self._truncating if truncate else self.model.tokenizer
        return Pass(piece, sequences, tokenize(*sides, return_attention_mask=False))

    def _token_spans(self, text: str) -> list[Span]:
        return self.model.tokenizer(text, add_special_tokens=False, return_offsets_mapping=True).offset_mapping

    def _passes(self, input: Input) -> list[Pass]:
        piece, labels, limit = self._whole(input), self.labels(input), self.model.max_tokens
        whole = self._encode(piece, labels, self.task.truncates)
        documents = piece.get(self._documents or "", [])
        if self._documents and len(piece) > 1 and (len(documents) > 1 or whole.length > limit):
            query = joined(input, (field for field in piece if field != self._documents))
            piece = {**piece, self._documents: relevant_sentences(documents, query, self.device)}
            whole = self._encode(piece, labels, self.task.truncates)
        if whole.length <= limit:
            return [whole]
        overhead = self._encode({field: [Part("a")] for field in piece}, labels).length
        # A window's first word may take more tokens alone than it did in the running text.
        room = limit - overhead - min(8, limit // 16)
        return [self._encode(window, labels) for window in windows(piece, self._token_spans, room)]

    def prepare(self, searching: bool) -> None:
        self.model.prepare(reduced_too=searching)
        if self._documents:
            load_encoder(self.device)

    def cost(self, input: Input) -> float:
        tokens = sum(one.length * len(one.sequences) for one in self._passes(input))
        return tokens * self.model.operations_per_token / (1e9 if self.device == "cpu" else 2e10)

    def reading(self, input: Input) -> tuple[list[Place], list[Place]]:
        if not (self.task.truncates or self._documents):
            return [], []
        passes, whole = self._passes(input), self._whole(input)
        picked = [part for one in passes for part in one.piece.get(self._documents or "", [])]
        relied_on = [] if picked == whole.get(self._documents or "") else [_place(part) for part in picked]
        unread = []
        if self.task.truncates and passes[0].length == self.model.max_tokens:
            read = {origin[:2]: origin[3] for origin in passes[0].origins(0) if origin}
            for part in (part for parts in passes[0].piece.values() for part in parts):
                start = max(read.get((part.field or "", part.item), 0), part.start)
                if (rest := part.text[start - part.start :]).strip():
                    unread.append(_place(part._replace(text=rest, start=start)))
        return unread, relied_on

    def gradients(
        self, input: Input, direction: np.ndarray, integrated: bool = False, most_windows: int | None = None
    ) -> list[Token]:
        passes, labels = self._passes(input), tuple(self.labels(input))
        shares = np.ones((1, len(labels)))
        if len(passes) > 1:
            (logits,) = self._score([(passes, labels)], True, dict(self._windows))
            shares = self._shares(passes, labels, logits).copy()
            counting = np.flatnonzero(np.abs(shares * direction).max(1) > 1e-4)
            strongest_first = counting[np.argsort(-(shares * logits)[counting] @ direction, kind="stable")]
            shares[strongest_first[most_windows or len(passes) :]] = 0
        return [
            token
            for one, share in zip(passes, shares, strict=True)
            if np.abs(share * direction).max() > 1e-4
            for token in self._attribute(one, labels, share * direction, integrated)
        ]

    def _attribute(self, one: Pass, labels: Sequence[str], direction: np.ndarray, integrated: bool) -> list[Token]:
        batch = self.model.padded(one.rows)
        ids, weights = batch["input_ids"], torch.tensor(direction, dtype=torch.float32, device=self.device)
        origins = [one.origins(row) for row in range(len(ids))]
        with self.model.use(gradients=True, hooks=True) as network:
            table = (network.get_encoder() if network.config.is_encoder_decoder else network).get_input_embeddings()

            def score(embeddings: Tensor) -> Tensor:
                repeated = {key: value.repeat(len(embeddings), 1) for key, value in batch.items()}
                with _first_output(table, embeddings.flatten(0, 1)):
                    return self.head.logits(network, repeated, labels) @ weights

            embeddings = table(ids)[None].detach().requires_grad_()
            if integrated:
                written = torch.tensor(
                    [[bool(o) for o in row] + [False] * (ids.shape[1] - len(row)) for row in origins]
                )
                blank = table(ids.masked_fill(written.to(self.device), self.model.tokenizer.pad_token_id or 0))
                sizes = pushes = _integrate(score, embeddings, blank[None], max(1, 512 // ids.numel()))
            else:
                sizes = torch.autograd.grad(score(embeddings).sum(), embeddings)[0]
                pushes = sizes * embeddings
        return [
            Token(*origin, size, push)
            for row in zip(origins, sizes[0].abs().sum(2).tolist(), pushes[0].sum(2).tolist(), strict=True)
            for origin, size, push in zip(*row, strict=False)
            if origin
        ]

    def representations(self, inputs: Sequence[Input]) -> tuple[np.ndarray, np.ndarray]:
        if not self.has_representations:
            return super().representations(inputs)
        vectors = []
        with self.model.use(hooks=True) as network:
            final = [module for module in network.modules() if isinstance(module, torch.nn.Linear)][-1]
            entered: list[Tensor] = []
            with final.register_forward_pre_hook(lambda _, args: entered.append(args[0])):
                for input in inputs:
                    passes = self._passes(input)
                    entered.clear()
                    logits = torch.cat(
                        [self.head.logits(network, self.model.padded(p.rows), self._labels) for p in passes]
                    )
                    if entered[0].ndim != 2:
                        return super().representations(inputs)
                    shares = self._shares(passes, self._labels, logits.cpu().numpy()).mean(1)
                    vectors.append(shares @ torch.cat(entered).cpu().numpy())
        weights = final.weight.cpu().numpy()
        return np.array(vectors), np.vstack([0 * weights, weights]) if len(weights) < len(self._labels) else weights

    def summary(self) -> ModelSummary:
        return summary_of(self.model, self._labels, self.model.max_tokens)


def summary_of(model: Model, labels: list[str], max_tokens: int | None = None) -> ModelSummary:
    return ModelSummary(
        name=model.name,
        revision=model.revision,
        architecture=(model.config.architectures or [model.config.model_type])[0],
        parameters=model.parameters,
        labels=labels,
        device=model.device,
        max_tokens=max_tokens,
    )


def _place(part: Part) -> Place:
    return Place(field=part.field or "", item=part.item, start=part.start, end=part.start + len(part.text))


@contextmanager
def _first_output(module: torch.nn.Module, replacement: Tensor) -> Iterator[None]:
    """Only the first call: a decoder may share its encoder's embedding table."""
    unused = [replacement]
    with module.register_forward_hook(lambda _module, _args, output: unused.pop() if unused else output):
        yield


def _integrate(score: Callable[[Tensor], Tensor], embeddings: Tensor, baseline: Tensor, at_once: int) -> Tensor:
    from captum.attr import IntegratedGradients  # imports matplotlib, which takes a second

    return IntegratedGradients(score).attribute(
        embeddings, baseline, n_steps=INTEGRATION_STEPS, internal_batch_size=at_once, method="riemann_middle"
    )
