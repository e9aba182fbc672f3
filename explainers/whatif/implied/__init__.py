"""Finds the change in a supposition such as "the waiter was friendly", by aligning it with the input."""

from explainers.text import Span
from explainers.whatif.document import Document
from explainers.whatif.implied.alignment import alignments
from explainers.whatif.implied.differences import differences
from explainers.whatif.implied.same_kind import same_kind
from explainers.whatif.implied.supposition import Guess, Supposition

MAX_WORDS = 30


def guesses(document: Document, said: str, region: Span) -> list[Guess]:
    """Ways to make the input say this, cheapest first. The cost counts words that the input does not explain."""
    supposition = Supposition(document, said[:1000], region)
    if not 0 < len(supposition.keys) <= MAX_WORDS:
        return []
    aligned = (guess for pairs in alignments(supposition) for guess in differences(supposition, pairs))
    return sorted(guess for guess in (*same_kind(supposition), *aligned) if guess.edits)
