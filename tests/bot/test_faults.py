"""Slow answers, failures, and processes that die."""

import os
import signal
from contextlib import closing

from bot.store.database import Database
from bot.store.schema import deliveries
from tests.bot.slack_person import Person
from tests.bot.slack_stand_in import shown
from tests.serving import eventually, processes

SLOW = "The awful film moved slowly to its end."


def rasa_of(server):
    return server.descendants("main.py serve")[0]


def wait_until_running(conversation, number):
    next(line for line in conversation.follow(number) if line.get("turn", {}).get("status") == "running")


def test_an_own_task_is_offered_alone_and_keeps_to_its_questions(gated):
    [task] = gated.request("GET", "/api/tasks").json()["tasks"]
    assert task["name"] == "gated"
    assert "model.py" not in str(task)
    assert gated.request("POST", "/api/conversations", {"task": "sentiment"}).status == 400
    assert gated.request("GET", "/research").status == 404
    chat = gated.conversation()
    chat.say("The soup was awful today.")
    assert "edit" not in chat.send(intent="how_to_change")


def test_a_failed_action_is_answered_and_stored_without_its_details(gated):
    chat = gated.conversation()
    turn = chat.send(input={"text": "This will explode."})
    assert turn["status"] == "failed"
    assert turn["error"] in turn["reply"]
    assert "secret" not in str(turn)
    assert chat.turns() == [turn]
    assert chat.say("The soup was lovely today.")["prediction"]["label"] == "kind"


def test_a_reader_can_leave_and_come_back_mid_answer(gated, gate):
    chat = gated.conversation()
    first = chat.send(text=SLOW, key="k", wait=False)
    wait_until_running(chat, first["id"])
    assert chat.send(text=SLOW, key="k", wait=False)["id"] == first["id"]
    assert [turn["status"] for turn in chat.turns()] == ["running"]
    stream = chat.follow(first["id"])
    next(stream)
    gate.touch()
    *_, last = stream
    assert last["turn"]["prediction"]["label"] == "rude"
    assert chat.turns() == [last["turn"]]


def test_turns_wait_in_order_within_a_limit_and_can_be_cancelled(gated, gate):
    chat = gated.conversation()
    texts = [SLOW, *(f"Room {number} was lovely and clean." for number in range(7))]
    for text in texts:
        chat.send(input={"text": text}, wait=False)
    refused = chat.request("POST", "/turns", {"text": "One too many."})
    assert (refused.status, "Retry-After" in refused.headers) == (429, True)
    assert gated.conversation().say("hello")["status"] == "done"
    chat.request("POST", "/turns/3/cancel")
    assert list(chat.follow(3))[-1]["turn"]["status"] == "cancelled"
    assert chat.turns()[3]["status"] == "queued"
    gate.touch()
    assert chat.say("why?")["input"] == {"text": texts[-1]}
    assert [turn.get("input", {}).get("text") for turn in chat.turns()[:8]] == [*texts[:2], None, *texts[3:]]


def test_a_conversation_erased_mid_answer_stays_erased(gated, gate):
    chat = gated.conversation()
    wait_until_running(chat, chat.send(text="Zanzibar sank slowly, an awful sight.", wait=False)["id"])
    stream = chat.follow(1)
    next(stream)
    assert chat.request("DELETE").status == 200
    gate.touch()
    list(stream)
    assert chat.request("GET").status == 404
    assert not any(b"Zanzibar" in file.read_bytes() for file in gated.home.iterdir())


def test_a_message_survives_the_death_of_rasa(gated):
    chat = gated.conversation()
    chat.say("The soup was awful today.")
    os.kill(rasa_of(gated), signal.SIGKILL)
    assert chat.say("why?")["input"] == {"text": "The soup was awful today."}


def test_after_sigkill_rasa_is_gone_and_every_message_ends_once(gated, gate, stand_in):
    chat, ann, rasa = gated.conversation(), Person(stand_in), rasa_of(gated)
    answered = chat.say("The soup was awful today.")
    chat.send(text=SLOW, key="k", wait=False)
    event = ann.event(SLOW)
    stand_in.send("events_api", event)
    [working] = eventually(ann.sees)
    with closing(Database.in_folder(gated.home)) as database:
        eventually(lambda: any(row["place"]["ts"] == working["ts"] for row in database.rows(deliveries.select())))

    gated.kill()
    eventually(lambda: not any(p[0] == rasa and not p[2].startswith("Z") for p in processes()))
    gated.start(ready=False)

    assert gated.request("GET", "/healthz").json()["doing"]
    assert chat.turns()[0] == answered
    assert chat.send(text=SLOW, key="k")["status"] == "failed"
    assert chat.say("why?")["input"] == answered["input"]
    assert len(chat.turns()) == 3
    stand_in.send("events_api", event, retry=1)
    ann.write("thanks")
    assert ann.answers(2)[0] is working
    assert "send that again" in shown(working)
