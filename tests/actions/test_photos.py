"""Conversations about photos, through real Rasa, the real vision-language model and the real detector."""

import io
import json

import pytest
from PIL import Image
from sklearn.datasets import load_sample_image

from tests.drawing import disc, saved
from tests.serving import askwhy


def pictures(turn):
    return [block for block in turn["blocks"] if block["kind"] == "picture"]


@pytest.fixture(scope="module")
def chat(server):
    conversation = server.conversation()
    assert "send me the question" in conversation.show(saved(disc()))["reply"]
    return conversation


def test_the_three_questions(chat):
    answer = chat.say("What colour is the circle?")
    assert (answer["task"], answer["prediction"]["label"].lower()) == ("vqa", "red")
    why = chat.say("why?")
    assert why["regions"][0]["box"][:2] == [0, 0]
    assert pictures(why)[0]["regions"] == [{"name": None} | region for region in why["regions"]]
    assert why["rationale"].startswith('The answer is "Red" because the photo shows')
    hidden = answer["input"] | {"image": answer["input"]["image"] + "#hide=0,0,0.5,0.5"}
    covered = chat.send(intent="what_if", input=hidden)
    assert covered["edit"]["prediction"]["label"].lower() != "red" and pictures(covered)[0]["photo"] == hidden["image"]
    assert "I find no zebra" in chat.say("what if the zebra weren't there?")["reply"]
    assert chat.say("what if I replace circle with background?")["edit"]["prediction"]["label"].lower() == "white"
    chosen = chat.say("Why is the circle red? it is paint, it is a tomato")
    assert chosen["input"] == answer["input"] | {
        "question": "Why is the circle red?",
        "choices": ["it is paint", "it is a tomato"],
    }


def test_a_statement_is_checked_against_a_photo(server):
    chat = server.conversation("visual_entailment")
    flower = saved(Image.fromarray(load_sample_image("flower.jpg")), "JPEG")
    assert chat.show(flower, "This is a flower.")["prediction"]["label"] == "entailment"
    assert chat.say("how do I change it?")["edit"]["prediction"]["label"] == "contradiction"


def test_a_photo_is_private_replays_and_is_erased(server, tmp_path):
    ann, bo = server.conversation("image"), server.conversation("image")
    name = ann.show(saved(disc("teal")))["input"]["image"]
    path = f"/photos/{name.removeprefix('photo:')}"
    jpeg = ann.request("GET", path).body
    assert Image.open(io.BytesIO(jpeg)).size == (400, 300)
    assert bo.request("GET", path).status == 404
    disc().save(file := tmp_path / "disc.png")
    for other in (name, str(file), f"{server.url}/widget/icon.svg"):
        assert bo.request("POST", "/turns", {"input": {"image": other}}).status == 400
        assert bo.request("POST", "/preview", {"input": {"image": other}}).status == 400
        assert bo.request("POST", "/turns", {"intent": "new_input", "entities": {"photo": other}}).status == 400
    assert "prediction" not in bo.say(f"image: {file}")
    assert "not a photo" in bo.upload(b"%PDF").json()["error"]

    askwhy("export", ann.id, "-o", log := tmp_path / "log.jsonl", home=server.home)
    assert [json.loads(line)["type"] for line in log.read_text().splitlines()].count("photo") == 1
    ann.request("DELETE")
    assert not any(jpeg[-600:-300] in file.read_bytes() for file in server.home.iterdir())
    replayed = askwhy("replay", log, home=tmp_path / "elsewhere")
    assert replayed.returncode == 0, replayed.stdout + replayed.stderr
