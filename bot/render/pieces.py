"""What every text channel shows of a block: marked runs of text, cut down to an excerpt, and rows of bars."""

from collections.abc import Iterator
from itertools import pairwise
from typing import Literal, NamedTuple

from actions.phrasing import clipped, percent, ranked, region_name, spoken, where
from actions.replies import Diff, Highlighted, Picture, Verdict
from explainers.vision.photos import Name

Mark = Literal["same", "for", "against", "unread", "removed", "added", "gap"]

_WHOLE_UP_TO = 600  # characters; a longer text is shown as excerpts
_CONTEXT = 70  # characters kept on each side of a mark
_LONGEST_MARK = 400
_MOST_HIGHLIGHTS = 12
_FAINTEST = 0.15  # of the strongest weight, where there are many
_MOST_LABELS = 5
_BAR_WIDTH = 10


class Run(NamedTuple):
    mark: Mark
    text: str


class Bar(NamedTuple):
    label: str
    bar: str
    figure: str


def whole_runs(block: Highlighted | Diff) -> list[Run]:
    return [Run(*segment) for segment in block.segments] if isinstance(block, Diff) else list(_highlighted(block))


def runs(block: Highlighted | Diff) -> list[Run]:
    """For a long text, only what is near a mark."""
    whole = whole_runs(block)
    if sum(len(run.text) for run in whole) <= _WHOLE_UP_TO:
        return whole
    return [part for at, run in enumerate(whole) for part in _shortened(run, at == 0, at == len(whole) - 1)]


def caption(block: Highlighted | Diff) -> str:
    """The field's name; nothing for a plain text."""
    name = spoken(block.field).capitalize()
    return f"{name} {block.item + 1}" if block.item is not None else "" if block.field == "text" else name


def legend(block: Highlighted | Diff) -> list[Run]:
    """What the marks in this block mean, each written in its own mark."""
    if isinstance(block, Diff):
        return []
    meanings = [
        Run("for", f"for {clipped(block.fact)}" if block.fact else ""),
        Run("against", f"for {clipped(block.foil)}" if block.foil else "against"),
        Run("unread", "not read by the model"),
    ]
    used = {run.mark for run in _highlighted(block)}
    return [meaning for meaning in meanings if meaning.text and meaning.mark in used]


def picture_in_words(block: Picture) -> str:
    marked = [f"{number}) {region_name(region)}" for number, region in enumerate(block.regions, 1)]
    hidden = [f"hidden: {where(box)}" for box in Name.read(block.photo).hidden]
    return f"Photo: {'; '.join(marked + hidden) or 'as you sent it'}"


def bars(block: Verdict) -> list[Bar]:
    now, before = block.prediction, block.before
    ranking = ranked(now)
    essential = {now.label, *(now.flags or []), *([before.label, *(before.flags or [])] if before else [])}
    rows = []
    for label in (label for at, label in enumerate(ranking) if at < _MOST_LABELS or label in essential):
        share = now.probabilities[label]
        figure = percent(share)
        if before and label in before.probabilities:
            figure = f"{percent(before.probabilities[label])} → {figure}"
        if now.thresholds and label in now.thresholds:
            figure += (
                f" ({'flagged; ' if label in (now.flags or []) else ''}threshold {percent(now.thresholds[label])})"
            )
        filled = round(share * _BAR_WIDTH)
        rows.append(Bar(clipped(label, 40), "█" * filled + "░" * (_BAR_WIDTH - filled), figure))
    return rows


def _highlighted(block: Highlighted) -> Iterator[Run]:
    shown = sorted(block.highlights, key=lambda highlight: -abs(highlight.weight))[:_MOST_HIGHLIGHTS]
    if len(block.highlights) > _MOST_HIGHLIGHTS // 2 and block.fact:
        shown = [h for h in shown if abs(h.weight) >= _FAINTEST * abs(shown[0].weight)]
    marked: list[tuple[int, int, Mark]] = [(h.start, h.end, "for" if h.weight >= 0 else "against") for h in shown]
    marked += [(start, end, "unread") for start, end in block.unread]
    for start, end in pairwise(sorted({0, len(block.text), *(edge for span in marked for edge in span[:2])})):
        yield Run(next((mark for low, high, mark in marked if low <= start < high), "same"), block.text[start:end])


def _shortened(run: Run, first: bool, last: bool) -> list[Run]:
    if run.mark not in ("same", "unread"):
        head = tail = _LONGEST_MARK // 2
    elif first and last:
        head, tail = _WHOLE_UP_TO // 2, _CONTEXT
    else:
        head, tail = 0 if first else _CONTEXT, 0 if last else _CONTEXT
    if len(run.text) <= head + tail + _CONTEXT // 2:
        return [run]
    start, end = run.text[:head], run.text[len(run.text) - tail :]
    start, end = start.rpartition(" ")[0] or start, end.partition(" ")[2] or end  # whole words, where there are any
    gap = f"{' ' if start else ''}…{' ' if end else ''}"
    return [part for part in (Run(run.mark, start), Run("gap", gap), Run(run.mark, end)) if part.text]
