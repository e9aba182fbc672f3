"""Moves for when no phrase can simply be copied: a language model finishes the sentence from the source."""

import re
from collections.abc import Iterator

import numpy as np
import transformers

from explainers.control import Control
from explainers.editing.moves import Draft, Move
from explainers.english import FUNCTION_WORDS
from explainers.models.loading import load
from explainers.text import Splice, words
from explainers.typography import fitted

COMPLETER = "google/flan-t5-base"
CUTS = 6
MAX_NEW_TOKENS = 18
_PAUSE = re.compile(r"[,;:(]\s|\s(?:and|but|which)\s")


class Completer:
    def __init__(self, device: str, control: Control) -> None:
        self.model = load(COMPLETER, transformers.AutoModelForSeq2SeqLM, device, control)
        self.model.prepare()

    def completions(self, draft: Draft, blame: np.ndarray, source: str) -> Iterator[Move]:
        """Cut the most blamed sentence before its blamed words, and go on as the source has it."""
        inside = [np.flatnonzero((draft.starts >= start) & (draft.starts < end)) for start, end in draft.sentences]
        if not inside or not len(sentence := max(inside, key=lambda found: blame[found].sum())):
            return
        first, last = int(sentence[0]), int(sentence[-1])
        cuts: dict[int, None] = {}
        for site in sorted(sentence, key=lambda site: -blame[site]):
            lead = next(at for at in range(site, first - 1, -1) if at == first or draft.content[at - 1])
            cuts |= dict.fromkeys([int(site), lead])
        chosen = [*[cut for cut in cuts if cut > first][: CUTS - 1], first]
        openings = [draft.text[draft.spans[first][0] : draft.spans[cut][0]] for cut in chosen]
        request = f"{source[:1500]}\n\nWrite a short sentence that is entailed by the text above."
        for cut, written in zip(chosen, self._continued(request, openings), strict=True):
            rests = [written[: pause.start()] for pause in _PAUSE.finditer(written)][:1]
            rests += [written[:-1]] if written.endswith(".") else []
            for rest in (rest.strip() for rest in rests if words(rest) and rest.split()[-1] not in FUNCTION_WORDS):
                move = Move.of(draft, [fitted(draft.text, *draft.span(cut, last), rest)], 1.5)
                move.promise -= 0.03 * move.size
                yield move
            for _, end in words(written)[:3]:  # or only its first words, and then the sentence as it was
                yield Move.of(draft, [fitted(draft.text, *draft.spans[cut], written[:end])], 1.3, 0.2, vetted=False)

    def answers(self, draft: Draft, blame: np.ndarray, question: str, answer: str) -> Iterator[Move]:
        """A sentence that gives the answer outright, beside or in place of the one that matters most."""
        request = (
            f"Question: {question[-400:]}\nAnswer: {answer[:400]}\n\nTurn this into one full declarative sentence."
        )
        (statement,) = self._continued(request, [""], longest=40)
        weights = [blame[(draft.starts >= start) & (draft.starts < end)].sum() for start, end in draft.sentences]
        for rank, index in enumerate(np.argsort(weights)[::-1][: 2 if statement.endswith(".") else 0]):
            start, end = draft.sentences[index]
            yield Move.of(draft, [Splice(start, end, statement)], 2 - 0.3 * rank)
            yield Move.of(draft, [Splice(end, end, f" {statement}")], 1.9 - 0.5 * rank)

    def _continued(self, request: str, openings: list[str], longest: int = MAX_NEW_TOKENS) -> list[str]:
        model, tokenizer = self.model, self.model.tokenizer
        source = model.padded([{"input_ids": tokenizer(model.defused(request)).input_ids}])
        begun = tokenizer([model.defused(opening.strip()) for opening in openings], add_special_tokens=False).input_ids
        # Padded on the left, which T5's relative positions allow, so that all go on together.
        ahead = model.padded([{"input_ids": [*ids[::-1], model.config.decoder_start_token_id]} for ids in begun])
        with model.use(exact=False) as network:
            encoded = network.get_encoder()(**source)
            encoded.last_hidden_state = encoded.last_hidden_state.expand(len(begun), -1, -1)
            written = network.generate(
                encoder_outputs=encoded,
                attention_mask=source["attention_mask"].expand(len(begun), -1),
                decoder_input_ids=ahead["input_ids"].flip(1),
                decoder_attention_mask=ahead["attention_mask"].flip(1),
                max_new_tokens=longest,
            )[:, ahead["input_ids"].shape[1] :]
        return [
            "" if tokenizer.unk_token_id in ids else tokenizer.decode(ids, True).strip() for ids in written.tolist()
        ]
