"""The words and kinds of phrase that an audit counts."""

import re
from collections.abc import Iterator

from explainers.editing.rules import RATING, rating_scale
from explainers.text import words

LOW_RATING, HIGH_RATING = "a low rating", "a high rating"


def patterns(text: str) -> Iterator[tuple[str, int, int]]:
    """Each pattern, with where it stands."""
    ratings = [(match, match.end(2) if match[2] else match.end(3)) for match in RATING.finditer(text)]
    for match, end in ratings:
        yield HIGH_RATING if float(match[1]) > 0.55 * rating_scale(match) else LOW_RATING, match.start(), end
    inside = {at for match, end in ratings for at in range(match.start(), end)}
    for start, end in words(text):
        if start not in inside:
            yield re.sub("’", "'", text[start:end].lower()), start, end
