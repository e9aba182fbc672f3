"""The local language model: any Hugging Face chat model, or a text-to-text one."""

from collections.abc import Callable, Sequence
from typing import Any

import torch
import transformers
from torch import Tensor

from explainers.control import Control
from explainers.errors import Unsupported
from explainers.models.loading import load, load_config
from explainers.tasks import Task

WRITER = "ibm-granite/granite-4.0-350m"
GPU_WRITER = "HuggingFaceTB/SmolLM2-1.7B-Instruct"


class Writer:
    def __init__(self, name: str, device: str, control: Control) -> None:
        self.name, config = name, load_config(name)
        self.chats = not config.is_encoder_decoder
        kind = transformers.AutoModelForCausalLM if self.chats else transformers.AutoModelForSeq2SeqLM
        self.model = load(name, kind, device, control)
        self.rationalizer_prompt: str | None = getattr(config, "rationalizer_prompt", None)
        if self.chats and not self.model.tokenizer.chat_template:
            raise Unsupported(f"The writer “{name}” is not a chat model: it has no chat template.")

    def write(
        self,
        request: str,
        opening: str = "",
        shown: Sequence[tuple[str, str]] = (),
        longest: int = 60,
        attempt: int = 0,
        watch: Callable[[str], bool] = lambda text: True,
    ) -> str:
        """Continue `opening`, after the `shown` requests and answers. `watch` sees the draft, and False ends it.

        Attempt n starts with the n-th likeliest token, so attempts differ and still repeat exactly.
        """
        tokenizer, request = self.model.tokenizer, self.model.defused(request)
        opening = self.model.defused(opening)
        if self.chats:
            turns = [
                {"role": role, "content": text}
                for pair in shown
                for role, text in zip(("user", "assistant"), pair, strict=True)
            ]
            prompt = tokenizer.apply_chat_template(
                [*turns, {"role": "user", "content": request}],
                tokenize=False,
                add_generation_prompt=True,
                enable_thinking=False,
            )
            batch = self.model.padded([{"input_ids": tokenizer(prompt + opening, add_special_tokens=False).input_ids}])
            given = batch["input_ids"].shape[1]
        else:
            batch = self.model.padded([{"input_ids": tokenizer(request).input_ids}])
            begun = [self.model.config.decoder_start_token_id, *tokenizer(opening, add_special_tokens=False).input_ids]
            batch["decoder_input_ids"], given = torch.tensor([begun], device=self.model.device), len(begun)

        def text(ids: Tensor) -> str:
            return tokenizer.decode(ids[0, given:], skip_special_tokens=True).strip()

        def vary(ids: Tensor, scores: Tensor) -> Tensor:
            return scores.scatter(1, scores.topk(attempt).indices, -torch.inf) if ids.shape[1] == given else scores

        def finished(ids: Tensor, scores: Tensor, **_: Any) -> Tensor:
            return torch.tensor([not watch(text(ids))], device=ids.device)

        with self.model.use(exact=False) as network:
            return text(
                network.generate(
                    **batch,
                    max_new_tokens=longest,
                    do_sample=False,
                    num_beams=1,
                    logits_processor=[vary],
                    stopping_criteria=[finished],
                )
            )


def load_writer(task: Task, device: str, control: Control) -> Writer:
    return Writer(task.writer or (GPU_WRITER if device.startswith("cuda") else WRITER), device, control)
