"""The figures and lists of the research page."""

from collections import Counter, defaultdict
from itertools import islice
from typing import NamedTuple

from bot.records import TurnRecord
from bot.render.text import as_said
from bot.store.archive import Archive, may_contain
from bot.store.schema import turns

SHOWN = 50


class IntentFigures(NamedTuple):
    intent: str
    turns: int
    failed: int
    median_seconds: float
    slow_seconds: float  # the 95th percentile


def by_intent(archive: Archive) -> list[IntentFigures]:
    seconds: dict[str, list[float]] = defaultdict(list)
    failed: Counter[str] = Counter()
    for row in archive.timings():
        if row["seconds"] is not None:
            intent = row["intent"] or "(none)"
            seconds[intent].append(row["seconds"])
            failed[intent] += row["status"] == "failed"
    figures = []
    for intent, times in seconds.items():
        times.sort()
        count = len(times)
        figures.append(IntentFigures(intent, count, failed[intent], times[count // 2], times[count * 95 // 100]))
    return sorted(figures, key=lambda row: -row.turns)


def votes(archive: Archive) -> dict[str, Counter[bool | None]]:
    counts: dict[str, Counter[bool | None]] = defaultdict(Counter)
    for turn in archive.latest_turns(turns.c.vote.is_not(None)):
        counts[_kind_of_explanation(turn)][turn.vote] += 1
    return dict(sorted(counts.items()))


def misunderstood(archive: Archive) -> list[TurnRecord]:
    return list(islice(archive.latest_turns(turns.c.intent.in_(["nlu_fallback", "out_of_scope"])), SHOWN))


def search(archive: Archive, words: str) -> list[TurnRecord]:
    """The latest messages that hold `words`; with no words, the first message of the latest conversations."""
    candidates = archive.latest_turns(may_contain(words) if words else turns.c.number == 1)
    return list(islice((turn for turn in candidates if words.casefold() in as_said(turn.sent).casefold()), SHOWN))


def _kind_of_explanation(turn: TurnRecord) -> str:
    if turn.answer.get("edit"):
        return "what-if" if turn.intent == "what_if" else "edit"
    return next((key for key in ("rationale", "highlights") if turn.answer.get(key)), turn.intent or "other")
