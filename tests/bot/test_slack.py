"""The real Bolt client in a real server, in both modes, against the stand-in."""

import json

import pytest

from tests.bot.slack_person import Person, button
from tests.bot.slack_stand_in import nodes, shown
from tests.serving import askwhy, eventually


@pytest.fixture(params=["socket", "http"])
def ann(request, gated, stand_in):
    stand_in.mode = request.param
    yield Person(stand_in)
    assert stand_in.faults == []


def styled(message, style):
    return [node["text"] for node in nodes(message["blocks"]) if node.get("style") == {style: True}]


def test_direct_messages_get_a_verdict_highlights_and_a_diff(ann):
    ann.write("The soup was awful and the room was cold.")
    [verdict] = ann.answers(1)
    assert "rude" in shown(verdict)
    assert "█" in shown(verdict)
    ann.click(verdict, "Why?")
    assert any("awful" in text for text in styled(ann.answers(2)[1], "bold"))
    ann.write("what if I replace awful with lovely?")
    what_if = ann.answers(3)[2]
    assert (styled(what_if, "strike"), styled(what_if, "bold")) == (["awful"], ["lovely"])


def test_each_thread_is_a_conversation_and_none_sees_a_direct_message(ann):
    ann.write("My private diagnosis was awful news.")
    ann.answers(1)
    first = ann.mention("The cake at the party was lovely.")
    ann.answers(1, ann.channel)
    second = ann.mention("why?")
    ann.answers(2, ann.channel)
    ann.mention("why?", thread_ts=first)
    messages = ann.answers(3, ann.channel)
    assert [message["thread_ts"] for message in messages] == [first, second, first]
    assert "cake" not in shown(messages[1])
    assert "cake" in shown(messages[2])
    assert "diagnosis" not in json.dumps(messages)


def test_a_slow_answer_is_acknowledged_first_and_updated_in_place(ann, gate):
    ann.write("The awful film moved slowly to its end.")
    [working] = eventually(ann.sees)
    assert button(working, "Stop")
    other = Person(ann.slack)
    other.write("hello")
    other.answers(1)
    gate.touch()
    [answer] = ann.answers(1)
    assert answer["updates"]
    assert "rude" in shown(answer)


def test_a_redelivered_event_gets_one_answer_and_a_lone_retry_gets_one_too(ann):
    event = ann.event("The staff were lovely to us.")
    for retry in range(3):
        ann.slack.send("events_api", event, retry)
    ann.slack.send("events_api", ann.event("The beds in that hotel were awful."), retry=1)
    assert ["rude" in shown(message).split("█")[0] for message in ann.answers(2)] == [False, True]


def test_bots_and_edits_are_ignored_and_a_bare_file_is_declined(ann):
    ann.slack.send("events_api", ann.event("The plot was awful.", bot_id="BOTHER"))
    ann.slack.send("events_api", ann.event("The plot was awful.", subtype="message_changed"))
    ann.slack.send("events_api", ann.event("", subtype="file_share", files=[{"id": "F1"}]))
    assert "can't read that file" in shown(ann.answers(1)[0])


def test_too_many_requests_is_waited_out_and_a_refused_answer_is_not_silence(ann):
    ann.slack.refuse_next += ["ratelimited"]
    ann.write("hello")
    ann.answers(1)
    ann.slack.refuse_next += ["invalid_blocks"]
    ann.write("thanks")
    assert shown(ann.answers(2)[1])
    assert ann.slack.refuse_next == []


def test_the_model_reads_what_was_typed_and_nobody_is_pinged(ann):
    encoded = (
        "R&amp;D was awful &lt;!channel&gt; <!here> :tada: see <https://a.org/?x=1&amp;y=2> and <https://b.org|b.org>"
    )
    ann.slack.send("events_api", ann.event(encoded))
    [verdict] = ann.answers(1)
    view = ann.form(lambda: ann.click(verdict, "Edit the input"))
    typed = "R&D was awful <!channel> @here 🎉 see https://a.org/?x=1&y=2 and b.org"
    assert view["blocks"][0]["element"]["initial_value"] == typed
    ann.click(verdict, "Why?")
    assert "<!" not in json.dumps(ann.answers(2), ensure_ascii=False)


def test_the_slash_command_and_the_shortcut_answer_in_private(ann):
    assert "direct messages" in ann.command("The view from the top was lovely.")["text"]
    assert "The view from the top" in shown(ann.answers(1)[0])
    ann.shortcut("Why is this place so awful?")
    assert any("awful" in text for text in styled(ann.answers(3)[2], "bold"))
    assert ann.sees(ann.channel) == []


def test_a_form_takes_several_fields_and_an_edit_becomes_a_what_if(ann):
    view = ann.form(lambda: ann.command(""))
    assert ann.submit(view, {"Text": " "})["response_action"] == "errors"
    assert ann.submit(view, {"Text": "An awful day.", "Notes 1": "First.", "Notes 3": "Second."}) is None
    [verdict] = ann.answers(1)
    edit = ann.form(lambda: ann.click(verdict, "Edit the input"))
    assert [box["element"].get("initial_value") for box in edit["blocks"]] == [
        "An awful day.",
        "First.",
        "Second.",
        None,
    ]
    ann.submit(edit, {"Text": "An lovely day."})
    assert styled(ann.answers(2)[1], "strike") == ["awful"]


def test_votes_are_stored_and_forget_erases_the_conversation(ann, gated):
    def logged():
        lines = map(json.loads, askwhy("export", "--channel", "slack", home=gated.home).stdout.splitlines())
        return [line for line in lines if line.get("person") == ann.id]

    ann.shortcut("The ending was lovely.")
    why = ann.answers(2)[1]
    ann.click(why, "Helpful")
    assert [turn["vote"] for turn in logged()] == [None, True]
    ann.command("forget")
    assert logged() == []
    ann.click(why, "Edit the input")
    eventually(lambda: any(w["user"] == ann.id and "deleted" in w["text"] for w in ann.slack.whispers))


def test_stop_ends_a_turn_whose_model_does_not_return(gated, stand_in, gate):
    ann = Person(stand_in)
    ann.write("The awful film moved slowly to its end.")
    ann.click(eventually(ann.sees)[0], "Stop")
    assert "Stopped" in shown(ann.answers(1)[0])


def test_only_fresh_signed_requests_are_taken(gated, stand_in):
    def post(body, headers):
        return gated.request("POST", "/slack/events", body, headers)

    body = json.dumps({"type": "url_verification", "challenge": "abc"}).encode()
    assert post(body, stand_in.signed(body)).json() == {"challenge": "abc"}
    for headers in ({}, stand_in.signed(body, secret="wrong"), stand_in.signed(body, age=600), stand_in.signed(b"{}")):
        assert post(body, headers).status == 401
    assert post(b"{", {}).status == 400


def test_a_wrong_token_stops_the_server_with_a_sentence(stand_in, tmp_path):
    done = askwhy("serve", "--port", 0, home=tmp_path, env=stand_in.settings | {"ASKWHY_SLACK_APP_TOKEN": "xapp-no"})
    assert (done.returncode, done.stderr) == (
        2,
        "askwhy: Could not sign in to Slack (invalid_auth); check its tokens.\n",
    )
