"""Whole conversations, through real Rasa and real models."""

from pathlib import Path

import pytest

REVIEW = "The plot was dull and the acting was wooden."


@pytest.fixture
def chat(server):
    conversation = server.conversation()
    conversation.say(REVIEW)
    return conversation


def click(chat, turn, label):
    return chat.click(next(button for button in turn["buttons"] if button["label"].startswith(label)))


def marked(turn):
    blocks = [block for block in turn["blocks"] if block["kind"] == "highlighted"]
    return [block["text"][mark["start"] : mark["end"]] for block in blocks for mark in block["highlights"]]


def edited(turn):
    return turn["edit"]["input"]["text"]


def test_why_is_short_and_its_buttons_lead_to_the_rest(chat):
    why = chat.say("why?")
    assert 1 <= len(marked(why)) <= 3 and "dull" in " ".join(marked(why))
    assert "Without “" in why["reply"] and why["foil"] == "positive"
    occlusion = click(chat, click(chat, why, "More ways"), "Occlusion")
    assert "by occlusion" in occlusion["reply"] and len(occlusion["highlights"]) == len(REVIEW.split())


def test_a_question_waits_for_its_input(server):
    chat = server.conversation()
    assert "prediction" not in chat.say("why?")
    assert "weigh most" not in chat.say("what can you do?")["reply"]
    answer = chat.say(REVIEW)
    assert answer["input"] == {"text": REVIEW} and marked(answer)
    assert chat.say("thanks")["reply"] == "You're welcome."


@pytest.mark.parametrize(
    "message",
    [
        "why is this negative: {}",
        'Why is "{}" negative?',
        "Explain this:\n{}",
        "{} Why is this negative?",
    ],
)
@pytest.mark.parametrize("text", ["The soup was cold.", "The soup was cold. " * 90 + "Never again."], ids=len)
def test_a_message_carries_a_question_and_its_text(chat, message, text):
    turn = chat.say(message.format(text))
    assert (turn["intent"], turn["input"]["text"]) == ("why", text) and turn["highlights"]


def test_two_questions_get_two_answers(chat):
    turn = chat.say("why, and how do I fix it?")
    assert turn["highlights"] and turn["edit"]["prediction"]["label"] == "positive"


def test_an_unclear_message_need_not_be_typed_again(chat):
    asked = chat.say("cool?")
    assert asked["intent"] == "nlu_fallback" and "prediction" not in asked
    assert click(chat, asked, "Use it as")["input"] == {"text": "cool?"}


def test_versions(chat):
    gripping = REVIEW.replace("dull", "gripping")
    assert edited(chat.say("what if I replace dull with gripping?")) == gripping
    assert chat.say("why?")["input"]["text"] == gripping
    assert edited(chat.say("and without 'and'?")) == REVIEW.replace("and ", "")
    chat.say("what if I replace dull with gripping?")
    both = gripping.replace("wooden", "superb")
    assert edited(chat.say("also replace wooden with superb")) == both
    assert chat.say("why is it negative?")["input"]["text"] == gripping
    assert "“wooden” → “superb”" in chat.say("compare them")["reply"]
    assert chat.say("keep it")["input"]["text"] == both
    assert edited(chat.say("change plot to story")) == both.replace("plot", "story")
    assert chat.say("undo")["input"]["text"] == both
    assert chat.say("back to the original")["input"]["text"] == REVIEW
    assert chat.say("undo")["input"]["text"] == both


def test_an_ambiguous_what_if_is_settled_by_a_button(chat):
    asked = chat.say("what if I replace was with is")
    assert "edit" not in asked
    assert edited(click(chat, asked, "Both")) == REVIEW.replace("was", "is")


def test_a_question_of_the_bot_can_be_answered_in_words(chat):
    chat.say("what if I replace was with is")
    assert edited(chat.say("the second one")) == REVIEW.replace("was wooden", "is wooden")
    assert "edit" not in chat.say("what if I insert very")
    assert edited(chat.say("before dull")) == REVIEW.replace("dull", "very dull")
    chat.say("cool?")
    assert chat.say("it's a text")["input"] == {"text": "cool?"}
    assert chat.say("undo")["input"] == {"text": REVIEW}


def test_an_edit_in_place_and_a_restored_version(chat):
    turn = chat.send(intent="what_if", input={"text": "A superb film."})
    assert (turn["input"]["text"], edited(turn)) == (REVIEW, "A superb film.")
    chat.send(intent="restore", input={"text": "A superb film."})
    assert chat.say("how sure are you?")["prediction"]["label"] == "positive"


def test_a_button_under_an_earlier_input_is_about_that_input(chat):
    first = chat.turns()[0]
    chat.say("A warm and funny film.")
    assert click(chat, first, "Why?")["input"]["text"] == REVIEW


def test_steering_an_edit(chat):
    first = chat.say("how do I change it?")
    assert "second model" in first["reply"] and first["steps"]
    assert edited(chat.say("show me another")) != edited(first)
    steered = chat.say("don't touch 'plot'")
    assert "plot" in edited(steered) and "leaving “plot” alone" in steered["reply"]


def test_a_label_that_the_model_lacks_is_not_guessed_at(chat):
    for message in ("why not neutral?", "make it neutral"):
        turn = chat.say(message)
        assert "negative or positive" in turn["reply"] and "foil" not in turn


@pytest.mark.parametrize("entities", [{"version": "99"}, {"version": "x"}, {"foil": "sideways"}, {"held": "1"}])
def test_a_bad_button_fails_clearly_and_loses_nothing(chat, entities):
    turn = chat.send(intent="why", entities=entities)
    assert turn["status"] == "failed" and "server's log" not in turn["reply"]
    assert chat.say("why?")["input"]["text"] == REVIEW


def test_the_form_collects_fields_and_can_be_interrupted(server):
    chat = server.conversation()
    chat.say("switch to natural language inference")
    assert "hypothesis" in chat.say("A man is cooking dinner.")["reply"]
    assert chat.say("what can I ask?")["reply"].endswith("Now send me the hypothesis.")
    assert chat.say("A man is asleep.")["prediction"]["label"] == "contradiction"
    assert chat.say("why not entailment?")["foil"] == "entailment"
    moved = click(chat, chat.say("A man is making food."), "What I sent was")
    expected = {"premise": "A man is cooking dinner.", "hypothesis": "A man is making food."}
    assert click(chat, moved, "Same premise")["input"] == expected
    chat.say("A dog is barking.")
    chat.say("never mind")
    turn = chat.say("how sure are you?")
    assert turn["input"] == expected and "send me" not in turn["reply"]


def test_a_fields_name_or_a_heading_is_no_question(server):
    chat = server.conversation("factcheck")
    turn = chat.say("evidence: The canal was dug in 1869.\nclaim: The canal was dug in 1920.")
    assert turn["prediction"]["label"] == "refuted" and "highlights" not in turn
    assert chat.say("how do I correct it?")["edit"]["input"]["claim"] == "The canal was dug in 1869."
    turn = server.conversation("choice").say(
        "question: For what should a government work?\nchoices: country; tax office"
    )
    assert turn["input"]["choices"] == ["country", "tax office"]
    text = "Reason: the plot was dull and the acting was wooden."
    assert server.conversation().say(text)["input"] == {"text": text}


def test_a_moderation_task_explains_flags_and_hands_out_no_edits(serve):
    chat = serve("--task", Path(__file__).parent / "moderation/task.yml").conversation()
    flagged = chat.say("You idiot, you will regret this")
    assert marked(click(chat, flagged, "Why threat")) == ["regret"]
    assert marked(chat.say("why is it an insult?")) == ["idiot"]
    assert "under the threshold" in chat.say("why not spam?")["reply"]
    for message in ("how do I change it?", "what if I remove idiot?", "another"):
        turn = chat.say(message)
        assert "not offered" in turn["reply"] and "edit" not in turn
    assert "83.3% of 6 rows" in chat.say("how accurate is it?")["reply"]
    assert "posts.csv" in chat.say("describe the dataset")["reply"]
    assert str(Path(__file__).parent) not in chat.say("what model is this?")["reply"]
    offered = {button["intent"] for turn in chat.turns() for button in turn["buttons"]}
    assert not offered & {"how_to_change", "what_if", "another"}
