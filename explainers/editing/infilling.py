"""MiCE's editor: mask the tokens with the largest gradients, and have T5 fill the gaps for a label."""

from collections.abc import Callable, Sequence
from itertools import pairwise
from math import ceil
from typing import NamedTuple

import numpy as np
import torch
import transformers
from torch import Tensor

from explainers.control import Control
from explainers.editing.search import EditedField, Search, overlaps
from explainers.errors import Unsupported
from explainers.inputs import joined
from explainers.models.loading import Model, load
from explainers.predictors.base import Contrast, Predictor
from explainers.results import Place
from explainers.tasks import texts_of
from explainers.text import Span, Splice, apply
from explainers.why.weights import Weigher

UNTRAINED_EDITOR = "google-t5/t5-base"
MAX_TOKENS = 700
TOP_K, TOP_P = 30, 0.95


class Masked(NamedTuple):
    text: str  # with the original words still in the gaps
    gaps: list[Span]


class Ranking(NamedTuple):
    """The editor's tokens of a text, each with the space before it, and the order in which to mask them."""

    text: str
    tokens: list[Span]
    order: list[int]

    def masked(self, fraction: float) -> Masked:
        runs = [[index, index] for index in sorted(self.order[: ceil(fraction * len(self.tokens))])]
        # Neighbours share a sentinel; past 27 spans, so do spans one token apart, then two.
        for between in range(3):
            if between and len(runs) <= 27:
                break
            merged: list[list[int]] = []
            for first, last in runs:
                skipped = range(merged[-1][1] + 1, first) if merged else None
                if skipped is not None and len(skipped) <= between and all(i in self.order for i in skipped):
                    merged[-1][1] = last
                else:
                    merged.append([first, last])
            runs = merged
        return Masked(self.text, [(self.tokens[first][0], self.tokens[last][1]) for first, last in runs[:99]])


def sentinel(index: int) -> str:
    return f"<extra_id_{index}>"


def sample(
    model: Model, source: str, gaps: int, count: int, longest: int, seed: int, exact: bool, check: Callable[[], None]
) -> list[list[str]]:
    """Up to `gaps` fills for each of `count` samples: those written before a sentinel came out of order."""
    tokenizer = model.tokenizer
    sentinels = tokenizer.convert_tokens_to_ids([sentinel(index) for index in range(100)])
    generator = torch.Generator(model.device).manual_seed(seed)

    def draw(_: Tensor, scores: Tensor) -> Tensor:
        # With a generator of its own, so that other threads do not change the result.
        check()
        top = scores.topk(TOP_K)
        chances = top.values.softmax(1)
        chances[chances.cumsum(1) - chances >= TOP_P] = 0
        drawn = top.indices.gather(1, torch.multinomial(chances, 1, generator=generator))
        return torch.full_like(scores, -torch.inf).scatter(1, drawn, 0)

    batch = model.padded([{"input_ids": tokenizer(source).input_ids}])
    with model.use(exact) as network:
        encoded = network.get_encoder()(**batch)
        encoded.last_hidden_state = encoded.last_hidden_state.expand(count, -1, -1)
        written = network.generate(
            encoder_outputs=encoded,
            attention_mask=batch["attention_mask"].expand(count, -1),
            max_new_tokens=longest,
            do_sample=False,
            num_beams=1,
            no_repeat_ngram_size=2,
            eos_token_id=sentinels[gaps],
            suppress_tokens=[
                tokenizer.eos_token_id,
                tokenizer.unk_token_id,
                tokenizer.pad_token_id,
                *sentinels[gaps + 1 :],
            ],
            logits_processor=[draw],
        )
    samples = []
    for ids in written[:, 1:].tolist():
        marks = [at for at, id in enumerate(ids) if id in sentinels]
        in_order = next((n for n, at in enumerate(marks) if n > gaps or ids[at] != sentinels[n]), len(marks))
        pieces = (ids[start + 1 : end] for start, end in pairwise(marks[:in_order]))
        samples.append(["".join(tokenizer.convert_ids_to_tokens(piece)).replace("▁", " ") for piece in pieces])
    return samples


class Infiller:
    def __init__(self, name: str, device: str, control: Control) -> None:
        self.model = load(name, transformers.AutoModelForSeq2SeqLM, device, control)
        if sentinel(99) not in self.model.tokenizer.all_special_tokens:
            raise Unsupported(f"The editor “{name}” is not a T5 model.")

    def rank(
        self, predictor: Predictor, field: EditedField, text: str, contrast: Contrast, fixed: Sequence[Span] = ()
    ) -> Ranking:
        """By the L1 norm of the gradient of the fact's logit; without gradients, by deleting words."""
        input = field.input_with(text)
        if predictor.has_gradients:
            tokens = predictor.gradients(input, np.eye(len(contrast.direction))[contrast.fact_index])
            scored = [(Place(field=t.field, item=t.item, start=t.start, end=t.end), t.size) for t in tokens]
        else:
            weigher = Weigher(predictor, input, contrast, Control())
            scored = list(zip(weigher.words, weigher.salience(), strict=True))
        by_character = np.zeros(len(text))
        for place, size in scored:
            if place.field == field.name:
                by_character[slice(*field.span_of(place, text))] = size
        offsets = self.model.tokenizer(self.model.defused(text), add_special_tokens=False, return_offsets_mapping=True)
        ends = sorted({end for _, end in offsets.offset_mapping if text[end - 1 : end].strip()})
        spans = [(end - len(text[start:end].lstrip()), end) for start, end in zip([0, *ends], ends, strict=False)]
        sizes = np.array([by_character[start:end].max() for start, end in spans])
        spans = [(start - (text[start - 1 : start] == " "), end) for start, end in spans]
        # Of a longer text the editor takes the stretch that matters most.
        first = int(np.convolve(sizes, np.ones(MAX_TOKENS), "valid").argmax()) if len(spans) > MAX_TOKENS else 0
        spans, sizes = spans[first : first + MAX_TOKENS], sizes[first : first + MAX_TOKENS]
        return Ranking(
            text, spans, [i for i in np.argsort(-sizes, kind="stable").tolist() if not overlaps(spans[i], fixed)]
        )

    def source(self, field: EditedField, choices: str | None, label: str, masked: Masked) -> str:
        """What the editor reads, in training and in use."""
        gaps = [Splice(start, end, sentinel(index)) for index, (start, end) in enumerate(masked.gaps)]
        reach = 4 * MAX_TOKENS  # characters
        start = max(min(masked.gaps[0][0], masked.gaps[-1][1] - reach), 0) if len(masked.text) > reach else 0
        end = max(start + reach, masked.gaps[-1][1])
        shown = apply(self.model.defused(masked.text)[:end], [Splice(0, start, ""), *gaps])
        others = [name for name in field.input if name not in (field.name, choices)]
        before = "".join(f"{name}: {joined(field.input, [name])[:reach]} " for name in others)
        options = texts_of(field.input[choices]) if choices else []
        if label in options:
            label = f"choice{options.index(label)}: {label}"
        listed = "".join(f" choice{index}: {option}" for index, option in enumerate(options))
        return self.model.defused(f"{before}label: {label}. input: ") + shown + self.model.defused(listed)

    def target(self, masked: Masked) -> str:
        hidden = (self.model.defused(masked.text[start:end]) for start, end in masked.gaps)
        return "".join(sentinel(index) + text for index, text in enumerate(hidden)) + sentinel(len(masked.gaps))

    def fill(self, search: Search, masked: Masked, count: int, exact: bool, longest: int) -> list[Masked]:
        """Samples for the foil. Gaps that a sample left unfilled keep their words, and stay gaps."""
        source = self.source(search.field, search.predictor.task.field_of_kind("choices"), search.contrast.foil, masked)
        seed, filled = search.request.seed * 100_003 + search.steps, {}
        for fills in sample(
            self.model, source, len(masked.gaps), count, longest, seed, exact, search.abandon_step_if_expired
        ):
            made = [
                Splice(start, end, fill if start and not masked.text[start - 1].isspace() else fill.lstrip())
                for (start, end), fill in zip(masked.gaps, fills, strict=False)
            ]
            text = apply(masked.text, made)
            shift = len(text) - len(masked.text)
            filled[text] = Masked(text, [(start + shift, end + shift) for start, end in masked.gaps[len(fills) :]])
        return list(filled.values())
