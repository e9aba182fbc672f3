"""Small pieces of sentences, and the blocks that show an input."""

from collections.abc import Iterator, Sequence
from itertools import zip_longest

from actions.replies import Diff, Highlighted, Picture
from explainers.english import listed
from explainers.results import Box, Highlight, Input, Place, Prediction, Region
from explainers.tasks import texts_of
from explainers.text import diff
from explainers.vision.photos import area


def percent(share: float) -> str:
    """Never rounds a probability to certainty."""
    if share >= 0.9995:
        return ">99.9%"
    if share < 0.0005:
        return "<0.1%"
    return f"{share:.0%}" if 0.01 <= share <= 0.99 else f"{share:.1%}"


def clipped(text: str, limit: int = 80) -> str:
    text = " ".join(text[: 4 * limit].split())
    return text if len(text) <= limit else text[: limit - 1].rstrip() + "…"


def quoted(text: str, limit: int = 80) -> str:
    return f"“{clipped(text, limit)}”"


def named(label: str) -> str:
    """A label inside a sentence. One of several words needs quotes to stand out."""
    return quoted(label) if " " in label else label


def spoken(name: str) -> str:
    return name.replace("_", " ")


def ranked(prediction: Prediction) -> list[str]:
    return sorted(prediction.probabilities, key=lambda label: -prediction.probabilities[label])


def verdict(prediction: Prediction) -> str:
    if prediction.flags is None:
        return f"{named(prediction.label)} ({percent(prediction.chance(prediction.label))})"
    return listed(f"{flag} ({percent(prediction.chance(flag))})" for flag in prediction.flags) or prediction.label


def where(box: Box) -> str:
    across, down = ((box[axis] + box[axis + 2]) / 2 for axis in (0, 1))
    side = ("top " if down < 0.4 else "bottom " if down > 0.6 else "") + (
        "left" if across < 0.4 else "right" if across > 0.6 else ""
    )
    return f"the {side.strip() or 'middle'} ({max(area(box), 0.01):.0%} of the photo)"


def region_name(region: Region) -> str:
    place = where(region.box)
    return f"the {region.name} {'in' if 'middle' in place else 'at'} {place}" if region.name else place


def texts_only(input: Input, photo_field: str | None) -> Input:
    return {field: value for field, value in input.items() if field != photo_field}


def summary(input: Input, limit: int = 80) -> str:
    return " / ".join(clipped("; ".join(texts_of(value)), limit) for value in input.values())


def _texts(input: Input) -> Iterator[tuple[str, int | None, str]]:
    for field, value in input.items():
        for item, text in enumerate(texts_of(value)):
            yield field, None if isinstance(value, str) else item, text


def _within(place: Place, field: str, item: int | None) -> bool:
    return place.field == field and (place.item or 0) == (item or 0)


def shown(input: Input, photo_field: str | None = None) -> list[Highlighted | Picture]:
    """The whole input, with its choices on one line."""
    return [
        Picture(photo=str(value)) if field == photo_field else Highlighted(field=field, text=_joined(texts_of(value)))
        for field, value in input.items()
    ]


def changes(before: Input, after: Input, photo_field: str | None) -> list[Diff | Picture]:
    photo = after.get(photo_field or "")
    return [
        *([Picture(photo=str(photo))] if photo != before.get(photo_field or "") else []),
        *diffs(texts_only(before, photo_field), texts_only(after, photo_field)),
    ]


def _joined(texts: list[str]) -> str:
    return (" / " if max(map(len, texts)) < 60 else "\n\n").join(texts)


def highlighted(
    input: Input,
    highlights: Sequence[Highlight] = (),
    unread: Sequence[Place] = (),
    fact: str | None = None,
    foil: str | None = None,
) -> list[Highlighted]:
    """The texts of the input that have something marked in them."""
    blocks = (
        Highlighted(
            field=field,
            item=item,
            text=text,
            highlights=sorted((h for h in highlights if _within(h, field, item)), key=lambda h: h.start),
            unread=[(place.start, place.end) for place in unread if _within(place, field, item)],
            fact=fact,
            foil=foil,
        )
        for field, item, text in _texts(input)
    )
    return [block for block in blocks if block.highlights or block.unread]


def diffs(before: Input, after: Input) -> list[Diff]:
    blocks = []
    for field in before | after:
        old, new = before.get(field, ""), after.get(field, "")
        several = isinstance(old, list) or isinstance(new, list)
        olds, news = texts_of(old), texts_of(new)
        if len(olds) != len(news):  # an item came or went: the others have only moved
            olds, news = [text for text in olds if text not in news], [text for text in news if text not in olds]
        for was, now in zip_longest(olds, news, fillvalue=""):
            if was != now:
                item = (texts_of(old).index(was) if was else texts_of(new).index(now)) if several else None
                blocks.append(Diff(field=field, item=item, segments=diff(was, now)))
    return blocks
