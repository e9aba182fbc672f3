"""cases.jsonl is model-written, and is what the parser was developed on."""

from pathlib import Path

from benchmarks.what_if import judge, read_cases
from explainers.tasks import Field, Task, load_task
from explainers.whatif import Described, FieldSplice, Unclear, interpret

SENTIMENT = load_task("sentiment")
REVIEW = {"text": "Great food, great view, but the waiter was rude."}


def test_every_known_wording_gives_the_text_meant():
    cases = read_cases(Path(__file__).with_name("cases.jsonl"))
    assert len(cases) > 500
    assert [(case["say"], got) for case in cases for grade, got in [judge(case)] if grade != "right"] == []


def test_a_change_reports_its_splices():
    result = interpret(SENTIMENT, REVIEW, "rude -> kind")
    assert result.splices == [FieldSplice(field="text", start=43, end=47, text="kind")]


def test_an_ambiguous_target_offers_each_place_and_all():
    result = interpret(SENTIMENT, REVIEW, "replace great with awful")
    assert [(option.label, option.input["text"][:22]) for option in result.options] == [
        ("Awful food, great…", "Awful food, great view"),
        ("Great food, awful view, but the…", "Great food, awful view"),
        ("Both", "Awful food, awful view"),
    ]


def test_a_missing_target_is_named_and_a_near_one_offered():
    result = interpret(SENTIMENT, REVIEW, "replace water with soup")
    assert "“water”" in result.question
    assert [option.input["text"] for option in result.options] == ["Great food, great view, but the soup was rude."]


def test_a_lone_word_goes_where_the_last_change_was():
    last = {"text": "Great food, great view, but the waiter was kind."}
    for said in ["what about 'slow' instead?", "and if it said slow", "try slow"]:
        assert interpret(SENTIMENT, REVIEW, said, last).input["text"].endswith("the waiter was slow.")
    assert isinstance(interpret(SENTIMENT, REVIEW, "try slow"), Unclear)


def test_a_described_change_names_its_field():
    input = {"premise": "A dog runs.", "hypothesis": "An animal moves."}
    said = "make the premise more detailed"
    assert interpret(load_task("nli"), input, said) == Described(instruction=said, field="premise")


def test_a_field_that_is_not_editable_stays():
    task = Task(name="loans", fields=[Field(name="record", editable=False), Field(name="letter")])
    input = {"record": "Two late payments.", "letter": "I was late once."}
    assert "record can’t be edited" in interpret(task, input, "remove two").question
    assert interpret(task, input, "late -> early").input == input | {"letter": "I was early once."}


def test_a_long_pasted_version_is_taken_as_it_is():
    pasted = 'Replace it with "care", and add salt at the end?\n\n' * 300 + "Done."
    assert interpret(SENTIMENT, REVIEW, f"What if it said: {pasted}").input == {"text": pasted}


def test_changes_on_separate_lines_are_all_made():
    result = interpret(SENTIMENT, REVIEW, "- food -> wine\n- rude -> kind")
    assert result.input == {"text": "Great wine, great view, but the waiter was kind."}
