"""Reading labels, words and fields out of a message, and writing figures into a reply."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from actions import fields, mentions, phrasing
from actions.memory import REMEMBERED, Memory
from explainers.tasks import BUILTIN_TASKS, load_task

TASKS = {name: load_task(name) for name in BUILTIN_TASKS}
TOPICS = ["World", "Sports", "Business", "Sci/Tech"]
seeded = settings(derandomize=True, max_examples=150, deadline=None)


@pytest.mark.parametrize(
    ("said", "labels", "expected"),
    [
        ("why not tech", TOPICS, [("Sci/Tech", True)]),
        ("why business rather than sport?", TOPICS, [("Business", False), ("Sports", True)]),
        ("why isn't it postive", ["negative", "positive"], [("positive", True)]),
        ("make it contradict", ["entailment", "contradiction"], [("contradiction", False)]),
        ("make it not enough evidence", ["supported", "not enough evidence"], [("not enough evidence", False)]),
        ("why not the train", ["by train", "on foot"], [("by train", True)]),
        ("why not no?", ["yes", "no"], [("no", True)]),
        ("is there a way to flip it", ["A", "B"], []),
        ("why not category 41", [f"category_{n}" for n in range(500)], [("category_41", True)]),
        ("which words mattered", TOPICS, []),
    ],
)
def test_labels_are_found_as_people_say_them(said, labels, expected):
    assert mentions.mentions(said, labels) == expected


@pytest.mark.parametrize(
    "said", ["why not the second option", "why not B?", "why not option 2", "why not the last one"]
)
def test_a_choice_by_its_position(said):
    assert mentions.by_position(said, ["fridge", "oven"]) == [("oven", True)]


@pytest.mark.parametrize(
    ("said", "expected"),
    [("'acting'", ["acting"]), ("plot and actng", ["plot", "acting"]), ("“was dull”", ["was dull"]), ("popcorn", [])],
)
def test_words_of_the_input(said, expected):
    assert mentions.input_phrases(said, {"text": "The plot was dull and the acting was wooden."}) == expected


@pytest.mark.parametrize(
    ("said", "expected"),
    [
        ("let's do fact checking", "factcheck"),
        ("try entailment", "nli"),
        ("classify news instead", "topic"),
        ("multiple choice please", "choice"),
        ("switch task", None),
    ],
)
def test_a_task_by_name_or_description(said, expected):
    assert mentions.task_named(said, TASKS, "sentiment") == expected


@pytest.mark.parametrize(
    ("task", "text", "expected"),
    [
        ("sentiment", " text: fine\n\nreally ", {"text": " text: fine\n\nreally "}),
        ("nli", "Premise: It rains. Hypothesis: It is wet.", {"premise": "It rains.", "hypothesis": "It is wet."}),
        ("nli", "It rains.\nIt is wet.", {"premise": "It rains.", "hypothesis": "It is wet."}),
        ("factcheck", "It is 5.", {"claim": "It is 5."}),
        ("factcheck", "It is 5. evidence: One.\n\nTwo.", {"claim": "It is 5.", "evidence": ["One.", "Two."]}),
        ("choice", "Who? Ann, Bob or Cy", {"question": "Who?", "choices": ["Ann", "Bob", "Cy"]}),
        (
            "choice",
            "Ann left. Who left? A) Ann, I think B) Bob",
            {"context": "Ann left.", "question": "Who left?", "choices": ["Ann, I think", "Bob"]},
        ),
        ("choice", "Who? a) Ann. b) Bob. c) Cy.", {"question": "Who?", "choices": ["Ann.", "Bob.", "Cy."]}),
        ("choice", "Ann left. Why? Nobody knew, or cared. It rained.", None),
    ],
)
def test_typed_fields(task, text, expected):
    assert fields.guess_fields(TASKS[task], text) == (expected or {"context": text})


@seeded
@given(st.sampled_from(BUILTIN_TASKS), st.lists(st.sampled_from([*"?.,:\n a", "claim:", "b) ", " or "]) | st.text()))
def test_fields_hold_only_what_was_typed(task, pieces):
    text = "".join(pieces)
    for value in fields.guess_fields(TASKS[task], text).values():
        assert all(part.strip() and part in text for part in ([value] if isinstance(value, str) else value))


@seeded
@given(st.text(), st.lists(st.text(min_size=1), max_size=5))
def test_only_real_labels_are_ever_found(said, labels):
    found = mentions.mentions(said, labels) + mentions.by_position(said, labels)
    assert {mention.name for mention in found} <= set(labels)


@seeded
@given(st.floats(0, 1))
def test_a_probability_is_never_shown_as_certain(share):
    shown = phrasing.percent(share)
    assert 0 < float(shown.strip("<>%")) < 100 and abs(float(shown.strip("<>%")) - 100 * share) <= 0.5


def test_memory_stays_small_and_keeps_the_original():
    memory = Memory()
    memory.start(original := memory.shelve("original"))
    for number in range(10 * REMEMBERED):
        memory.keep(memory.shelve(str(number)))
    assert len(memory.shelf) <= REMEMBERED + 3 and memory.shelf[original] == "original"
    assert {*memory.tried, *memory.kept} <= set(memory.shelf)
