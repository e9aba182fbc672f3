"""The half of `benchmarks.understanding` that runs in Rasa's environment: given a model, it reads messages on stdin."""

import json
import sys
import time
from collections.abc import Callable
from functools import partial
from typing import Any

from rasa.core.agent import Agent
from rasa.core.channels.channel import UserMessage
from rasa.shared.nlu.training_data.message import Message

from bot.inside_rasa.nlu.component import MessageReader
from bot.inside_rasa.nlu.embedding import Embedder


def seconds(work: Callable[[], Any]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def main(model: str) -> None:
    processor = Agent.load(model).processor
    components = (node._component for node in processor.graph_runner._instantiated_nodes.values())
    reader = next(component for component in components if isinstance(component, MessageReader))
    embed = Embedder(reader._config["model"])
    results = []
    for text, timed in json.load(sys.stdin):
        steps: dict[str, Callable[[], Any]] = {
            "with_rasa": partial(processor._parse_message_with_graph, UserMessage(text), None),
            "component": partial(reader.process, [Message({"text": text})]),
            "embedding": partial(embed, text),
        }
        parsed = steps["with_rasa"]()
        whole_text = parsed["parts"] == [{"intent": "new_input", "kind": "", "start": 0, "end": None}]
        times = {name: min(seconds(step) for _ in range(3)) for name, step in steps.items() if timed}
        results.append({"understood": parsed["intent"]["name"], "whole_text": whole_text, **times})
    print(json.dumps(results))


if __name__ == "__main__":
    main(sys.argv[1])
