"""Reading and changing an input by place."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator

from explainers.results import Input, Place
from explainers.text import Span, Splice, apply, removal, words

Slot = tuple[str, int | None]  # a field, and the item in it if it holds several texts


def texts(input: Input, fields: Iterable[str] | None = None) -> Iterator[tuple[Slot, str]]:
    for field in input if fields is None else fields:
        value = input.get(field, [])
        if isinstance(value, str):
            yield (field, None), value
        else:
            yield from (((field, item), text) for item, text in enumerate(value))


def text_at(input: Input, slot: Slot) -> str:
    value = input[slot[0]]
    return value if isinstance(value, str) else value[slot[1] or 0]


def with_text(input: Input, slot: Slot, text: str) -> Input:
    field, item = slot
    value = input[field]
    return {**input, field: text if item is None else [*value[:item], text, *value[item + 1 :]]}


def places(input: Input, fields: Iterable[str], split: Callable[[str], list[Span]] = words) -> list[Place]:
    return [
        Place(field=field, item=item, start=start, end=end)
        for (field, item), text in texts(input, fields)
        for start, end in split(text)
    ]


def without(input: Input, hidden: Iterable[Place], filler: str = "") -> Input:
    """The input with these places removed, or with `filler` in each."""
    by_slot: dict[Slot, list[Place]] = defaultdict(list)
    for place in hidden:
        by_slot[place.field, place.item].append(place)
    for slot, found in by_slot.items():
        text = text_at(input, slot)
        cuts = [Splice(p.start, p.end, filler) if filler else removal(text, p.start, p.end) for p in found]
        input = with_text(input, slot, apply(text, cuts))
    return input


def joined(input: Input, fields: Iterable[str] | None = None) -> str:
    return " ".join(text for _, text in texts(input, fields))
