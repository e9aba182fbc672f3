import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from explainers.text import apply, diff, occurrences, sentences, splices, surroundings, words
from explainers.typography import fitted

PIECES = ["a", "dull", "isn't", "7/10", " ", " ", "\n\n", ". ", ",", "<br />", "é", "👩‍👧", "好", "שלום", "\x00"]
TEXTS = st.lists(st.sampled_from(PIECES), max_size=25).map("".join)
seeded = settings(max_examples=200, derandomize=True, deadline=None)


@seeded
@given(TEXTS, TEXTS)
def test_a_diff_holds_both_texts(before, after):
    assert apply(before, splices(before, after)) == after
    assert "".join(text for kind, text in diff(before, after) if kind != "added") == before
    assert "".join(text for kind, text in diff(before, after) if kind != "removed") == after


@seeded
@given(TEXTS)
def test_every_word_lies_in_one_sentence_and_in_its_surroundings(text):
    for start, end in words(text):
        assert sum(first <= start and end <= last for first, last in sentences(text)) == 1
        first, last = surroundings(text, start, end, 2)
        assert first <= start < end <= last


def test_abbreviations_and_markup_do_not_confuse_sentences():
    text = "Mr. Lee gave it 7.5/10!<br /><br />I don't care"
    assert [text[slice(*span)] for span in sentences(text)] == ["Mr. Lee gave it 7.5/10!", "I don't care"]
    assert "br" not in [text[slice(*span)] for span in words(text)]


def test_occurrences_are_whole_words():
    assert occurrences("Act, acting, ACT", "act") == [(0, 3), (13, 16)]


@pytest.mark.parametrize(
    ("marked", "new", "expected"),
    [
        ("It is a [dull] film.", "exciting", "It is an exciting film."),
        ("An [awful] film.", "unique", "A unique film."),
        ("[Dull] film.", "great", "Great film."),
        ("It is AWFULLY [BORING].", "fun", "It is AWFULLY FUN."),
        ("It is a [very] odd film.", "", "It is an odd film."),
        ("[Sadly] it ends.", "", "It ends."),
        ("It ends [badly].", "", "It ends."),
        ("It is a []film.", "awful", "It is an awful film."),
    ],
)
def test_a_new_word_fits_its_place(marked, new, expected):
    text = marked.replace("[", "").replace("]", "")
    assert apply(text, [fitted(text, marked.index("["), marked.index("]") - 1, new)]) == expected
