"""Rasa's custom actions: read the dialogue state, call an explainer, phrase a reply."""

from typing import TYPE_CHECKING

from actions.turn import FindTurn

if TYPE_CHECKING:
    from rasa_sdk.executor import ActionExecutor


def build_executor(find_turn: FindTurn) -> "ActionExecutor":
    # Imported here so that a renderer can use `actions.replies` without loading rasa-sdk.
    from rasa_sdk.executor import ActionExecutor

    from actions.registry import HANDLERS
    from actions.step import Step

    executor = ActionExecutor()
    for name, handler in HANDLERS.items():
        executor.register_action(Step(name, handler, find_turn))
    return executor
