"""Logs and metrics. Neither holds people's text or tokens."""

import json
import logging
import traceback
from datetime import UTC, datetime

from prometheus_client import Counter, Gauge, Histogram

from bot.records import TurnRecord

logger = logging.getLogger(__name__)

_BUCKETS = (0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10, 30, 60)
TURNS = Counter("askwhy_turns", "Turns that have ended.", ["task", "intent", "status"])
SECONDS = Histogram("askwhy_turn_seconds", "From a turn's start to its answer.", ["intent"], buckets=_BUCKETS)
WAITED = Histogram("askwhy_wait_seconds", "From a message's arrival to its turn's start.", buckets=_BUCKETS)
WAITING = Gauge("askwhy_unfinished_turns", "Turns that are queued or running.")
REFUSALS = Counter("askwhy_refusals", "HTTP requests that were refused or failed.", ["status"])


def note_turn(turn: TurnRecord) -> None:
    TURNS.labels(turn.task, turn.intent or "", turn.status).inc()
    SECONDS.labels(turn.intent or "").observe(turn.seconds or 0)
    WAITED.observe(turn.work.waited_seconds)
    fields = turn.model_dump(include={"conversation", "number", "task", "intent", "status", "seconds"})
    logger.info("turn", extra={"fields": fields | {"model_seconds": round(turn.work.model_seconds, 4)}})


class _AsJson(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        # An exception's message, or a library's, can quote a request: those are logged by where they came from.
        ours = record.name.startswith("bot.")
        line: dict[str, object] = {
            "time": datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds"),
            "level": record.levelname.lower(),
            "event": record.getMessage() if ours else f"{record.name}, {record.filename}:{record.lineno}",
            **getattr(record, "fields", {}),
        }
        if record.exc_info and record.exc_info[0]:
            frames = traceback.extract_tb(record.exc_info[2])
            line |= {"error": record.exc_info[0].__name__, "at": [f"{f.filename}:{f.lineno} {f.name}" for f in frames]}
        return json.dumps(line)


def log_as_json() -> None:
    (handler := logging.StreamHandler()).setFormatter(_AsJson())
    logging.basicConfig(handlers=[handler], force=True)
    logger.setLevel(logging.INFO)
