"""A replay's findings for the terminal, as JSON, and as a page."""

from collections.abc import Iterator
from typing import Any

from actions.phrasing import clipped
from bot.render import text
from bot.research.pages import render_page
from bot.research.replay import Report


def summary(report: Report) -> str:
    different = len(report.different_turns)
    outcome = f"{different:,} differ, in {len(report.differing):,} conversation(s)" if different else "none differ"
    if relabelled := sum(pair.label_changed for pair in report.different_turns):
        outcome += f"; in {relabelled:,} turn(s) the label changed"
    skipped = f" Left out {report.skipped:,} that were never answered." if report.skipped else ""
    return f"Replayed {report.turns:,} turn(s) of {report.conversations:,} conversation(s): {outcome}.{skipped}"


def as_lines(report: Report, paint: text.Paint) -> Iterator[str]:
    for pair in sorted(report.different_turns, key=lambda pair: pair.label_changed):  # those stay on the screen
        logged = pair.logged
        yield paint("same", f"{logged.conversation}, turn {logged.number}: {clipped(text.as_said(logged.sent))}")
        yield paint("warning", f"  differs in {', '.join(difference.what for difference in pair.differences)}")
        for name, turn in (("logged", logged), ("replayed", pair.replayed)):
            yield paint("note", f"  {name} ({turn.intent})")
            yield "    " + text.render(turn.reply.blocks, paint).replace("\n", "\n    ")
        yield ""
    yield from (paint("warning", note) for note in report.notes)
    yield summary(report)


def as_json(report: Report) -> dict[str, Any]:
    return {
        "same": not report.differing,
        **{name: getattr(report, name) for name in ("conversations", "turns", "skipped")},
        "seconds": round(report.seconds, 3),
        "logged_seconds": round(report.logged_seconds, 3),
        "notes": list(report.notes),
        "different": [
            {
                "conversation": pair.logged.conversation,
                "turn": pair.logged.number,
                "sent": pair.logged.sent.model_dump(exclude_defaults=True),
                "label_changed": pair.label_changed,
                "differences": [difference.model_dump() for difference in pair.differences],
            }
            for pair in report.different_turns
        ],
    }


def as_page(report: Report) -> str:
    return render_page("replay.html", report=report, summary=summary(report))
