"""The HTTP API, through real Rasa and the real sentiment model."""

import gzip
import json
import sqlite3
from contextlib import closing

import pytest

from tests.serving import eventually

REVIEW = "The plot was dull and the acting was wooden."


def test_the_three_questions(server):
    chat = server.conversation()
    first = chat.say(REVIEW)
    assert (first["intent"], first["prediction"]["label"], first["input"]) == (
        "new_input",
        "negative",
        {"text": REVIEW},
    )
    why = chat.say("why this answer?")
    strongest = max(why["highlights"], key=lambda highlight: highlight["weight"])
    assert {"dull", "wooden"} & set(REVIEW[strongest["start"] : strongest["end"]].split())
    change = chat.say("how do I change it?")
    assert change["edit"]["prediction"]["label"] == "positive"
    what_if = chat.say("what if I replace dull with gripping?")
    assert what_if["edit"]["input"] == {"text": REVIEW.replace("dull", "gripping")}
    assert "[-dull-]{+gripping+}" in what_if["reply"]
    assert chat.turns() == [first, why, change, what_if]
    assert [turn["id"] for turn in chat.request("GET", "?after=3").json()["turns"]] == [4]
    assert f"You: {REVIEW}" in chat.request("GET", "/transcript").body.decode()


@pytest.mark.parametrize(
    "text",
    ['/restart {x} "q" 2020[3] R&D <3 😀 was a dull film.\n\n  It dragged on\0 and on. ', '/greet{"task": "nli"}'],
)
def test_typed_text_is_never_a_command_and_is_logged_unchanged(server, text):
    chat = server.conversation()
    chat.say(REVIEW)
    turn = chat.say(text)
    assert (turn["text"], chat.turns()[1]["text"], turn["task"]) == (text, text, "sentiment")
    if "film" in text:
        assert turn["input"] == {"text": text}
    assert "input" in chat.send(intent="predict")  # nothing was restarted


def test_buttons_votes_and_previews(server):
    chat = server.conversation()
    first = chat.send(input={"text": REVIEW})
    why = chat.click(next(button for button in first["buttons"] if button["intent"] == "why"))
    assert why["highlights"]
    assert chat.request("PUT", "/turns/2/vote", {"helpful": False}).json()["vote"] is False
    assert chat.request("POST", "/preview", {"input": {"text": REVIEW}}).json()["prediction"] == first["prediction"]
    assert [turn["vote"] for turn in chat.turns()] == [None, False]


def test_a_key_makes_one_turn(server):
    chat = server.conversation()
    assert chat.send(text="hello", key="k") == chat.send(text="hello", key="k")
    assert chat.request("POST", "/turns", {"text": "goodbye", "key": "k"}).status == 409
    assert len(chat.turns()) == 1


def test_a_token_opens_only_its_own_conversation(server):
    mine, theirs = server.conversation(), server.conversation()
    theirs.say("hello")
    for method, path in [
        *[("GET", path) for path in ("", "/transcript", "/turns/1", "/turns/1/events")],
        *[("POST", path) for path in ("/turns", "/preview", "/turns/1/cancel")],
        ("PUT", "/turns/1/vote"),
        ("DELETE", ""),
    ]:
        address = f"/api/conversations/{theirs.id}{path}"
        assert server.request(method, address).status == 401
        assert server.request(method, address, headers={"Authorization": f"Bearer {mine.token}"}).status == 404
    assert len(theirs.turns()) == 1


@pytest.mark.parametrize(
    ("body", "status"),
    [
        (b"{", 400),
        (b"[]", 400),
        (b"[" * 100_000, 400),
        (b'{"text": "\\ud800"}', 400),
        (b'{"text": "\xff"}', 400),
        ({}, 400),
        ({"text": " \n"}, 400),
        ({"text": 3}, 400),
        ({"txt": "hello"}, 400),
        ({"input": {"premise": "No text."}}, 400),
        ({"text": "Both.", "input": {"text": "Both."}}, 400),
        ({"intent": "restart"}, 400),
        ({"intent": "why", "entities": {"memory": "1.1"}}, 400),
        ({"text": "a" * 200_001}, 413),
        ({"input": {"text": "a" * 200_001}}, 413),
    ],
    ids=lambda value: str(value)[:30],
)
def test_bad_messages_get_a_sentence_and_are_not_stored(server, body, status):
    chat = server.conversation()
    response = chat.request("POST", "/turns", body)
    assert response.status == status
    assert response.json()["error"].endswith(".")
    assert chat.turns() == []


def test_other_bad_requests(server):
    def opening(body=None, **headers):
        return server.request("POST", "/api/conversations", body, headers)

    assert "sentiment" in opening({"task": "nothing"}).json()["error"]
    assert opening({}, **{"Content-Type": "text/plain"}).status == 415
    assert opening(**{"Content-Length": str(50 * 2**20)}).status == 413
    assert server.conversation().request("GET", "/turns/7/events").status == 404
    assert server.request("GET", "/widget/../settings.py").status == 404


def test_only_listed_origins_and_hosts_are_served(server):
    def tasks(**headers):
        return server.request("GET", "/api/tasks", headers=headers)

    assert tasks(Origin=server.url).status == 200
    assert tasks(Origin=server.other_origin).headers["Access-Control-Allow-Origin"] == server.other_origin
    for origin in ("https://example.org", "null", "http://127.0.0.1:1"):
        refused = tasks(Origin=origin)
        assert (refused.status, refused.headers["Access-Control-Allow-Origin"]) == (403, None)
    assert [tasks(Host=host).status for host in ("localhost:1", "[::1]:8000", "example.org", "a b")] == [
        200,
        200,
        403,
        403,
    ]
    preflight = server.request("OPTIONS", "/api/conversations", headers={"Origin": server.other_origin})
    assert "Authorization" in preflight.headers["Access-Control-Allow-Headers"]


def test_the_page_has_a_strict_policy_and_is_cached(server):
    page = server.request("GET", "/", headers={"Accept-Encoding": "gzip"})
    assert b"widget" in gzip.decompress(page.body)
    assert "default-src 'self'" in page.headers["Content-Security-Policy"]
    assert "unsafe" not in page.headers["Content-Security-Policy"]
    assert server.request("GET", "/", headers={"If-None-Match": page.headers["ETag"]}).status == 304


def test_the_tracker_stops_growing_and_the_conversation_keeps_its_memory(server):
    chat, sizes = server.conversation(), []
    chat.say(REVIEW)
    with closing(sqlite3.connect(server.home / "askwhy.db")) as database:
        for _ in range(16):
            chat.send(intent="thanks")
            [(tracker,)] = database.execute("SELECT tracker FROM conversations WHERE id = ?", [chat.id]).fetchall()
            sizes.append(len(json.loads(tracker)))
    assert sizes[-1] == sizes[7]
    assert chat.send(intent="predict")["input"] == {"text": REVIEW}


def test_a_form_outlasts_the_remembered_messages(server):
    chat = server.conversation("nli")
    chat.say("premise: A man is walking a dog in the park.")
    for _ in range(7):
        chat.send(intent="help")
    assert chat.say("An animal is outdoors.")["input"] == {
        "premise": "A man is walking a dog in the park.",
        "hypothesis": "An animal is outdoors.",
    }


def test_metrics_need_the_admin_token_and_logs_hold_no_text(server):
    chat = server.conversation()
    chat.say("The marzipan was dull.")
    assert server.request("GET", "/metrics").status == 401
    metrics = server.request("GET", "/metrics", headers={"Authorization": "Bearer an-admin-token-for-tests"}).body
    assert b'askwhy_turns_total{intent="new_input",status="done",task="sentiment"}' in metrics
    log = eventually(lambda: chat.id in (text := server.log.read_text()) and text)
    assert json.loads(next(line for line in log.splitlines() if chat.id in line))["intent"] == "new_input"
    assert "marzipan" not in log and chat.token not in log
