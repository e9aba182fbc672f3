"""What differs between a logged turn and its replay."""

import math
import re
from collections.abc import Iterator
from typing import Any

from pydantic import BaseModel

from bot.records import TurnRecord

TOLERANCE = 1e-4  # of a probability; a weight may also differ by a thousandth of itself
_PERCENTAGE = re.compile(r"[<>]?(\d{1,3}(?:\.\d)?)%")
_ANSWER_KEYS = ("input", "prediction", "highlights", "regions", "rationale", "foil", "edit")
_SETUP_NAMES = {
    "model": "model",
    "revision": "model revision",
    "device": "device",
    "hardware": "hardware",
    "dialogue": "dialogue model",
    "askwhy": "version of askwhy",
    "edit_method": "edit method",
    "seed": "seed",
}


class Difference(BaseModel):
    what: str
    logged: Any
    replayed: Any


def differences(logged: TurnRecord, replayed: TurnRecord) -> list[Difference]:
    before, after = _compared(logged), _compared(replayed)
    names = before if logged.setup else ("intent", "actions")  # all that another bot's tracker holds
    found = [Difference(what=name, logged=before[name], replayed=after[name]) for name in names]
    return [d for d in found if not _alike(d.logged, d.replayed, rounded=d.what == "reply")]


def changed_conditions(logged: TurnRecord, replayed: TurnRecord) -> Iterator[str]:
    if logged.setup and replayed.setup and bool(logged.setup.model) == bool(replayed.setup.model):
        for field, name in _SETUP_NAMES.items():
            if (was := getattr(logged.setup, field)) != (now := getattr(replayed.setup, field)):
                yield f"The {name} differs: {was} in the log, {now} now."


def _compared(turn: TurnRecord) -> dict[str, Any]:
    return {
        "intent": turn.intent,
        "actions": turn.actions,
        "task": turn.task,
        "error": turn.error,
        **{key: turn.answer.get(key) for key in _ANSWER_KEYS},
        "reply": turn.reply.model_dump(mode="json"),
    }


def _alike(a: Any, b: Any, rounded: bool) -> bool:
    """`rounded`: texts may hold percentages, which a difference within the tolerance can round the other way."""
    if isinstance(a, dict) and isinstance(b, dict):
        return a.keys() == b.keys() and all(
            math.isclose(a[key], b[key], rel_tol=1e-3, abs_tol=TOLERANCE)
            if key == "weight" and isinstance(a[key], float) and isinstance(b[key], float)
            else _alike(a[key], b[key], rounded)
            for key in a
        )
    if isinstance(a, list) and isinstance(b, list):
        return len(a) == len(b) and all(_alike(x, y, rounded) for x, y in zip(a, b, strict=True))
    if isinstance(a, float) and isinstance(b, float):
        return abs(a - b) <= TOLERANCE
    if rounded and isinstance(a, str) and isinstance(b, str) and a != b:
        old, new = _PERCENTAGE.split(a), _PERCENTAGE.split(b)
        return old[::2] == new[::2] and all(map(_adjacent, old[1::2], new[1::2]))
    return bool(a == b)


def _adjacent(a: str, b: str) -> bool:
    return abs(float(a) - float(b)) <= (0.11 if "." in a + b else 1)
