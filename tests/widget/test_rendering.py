"""Blocks that the sentiment model does not give on demand, drawn by the real modules."""

import pytest
from playwright.sync_api import expect

DRAW = """async ([blocks, live]) => {
    const { Exchange } = await import("./widget/exchange.js");
    const turn = { id: 1, status: live ? "running" : "done", task: "", blocks };
    const session = { turns: [turn], live, connection: { state: "ready" }, taskNamed() {} };
    const exchange = new Exchange({ text: "Hello" }, session);
    exchange.update(turn);
    document.querySelector("ask-why").shadowRoot.querySelector(".column").replaceChildren(exchange.element);
}"""


@pytest.fixture
def draw(visit, server):
    person = visit(server.url, width=360)
    person.page.locator(".welcome").wait_for()

    def drawn(*blocks, live=None):
        person.page.evaluate(DRAW, [blocks, live])
        assert person.barriers() == []
        return person.exchanges

    return drawn


def highlighted(text, weights, unread=()):
    marks = [{"start": text.index(word), "end": text.index(word) + len(word), "weight": w} for word, w in weights]
    return {"kind": "highlighted", "field": "text", "text": text, "highlights": marks, "unread": list(unread)}


def test_highlights_land_on_their_words_after_emoji_and_from_right_to_left(draw):
    text = "👨‍👩‍👧 הסרט היה נורא 😀 אבל המוזיקה נהדרת 𝐨𝐤"
    reply = draw(highlighted(text, [("נורא", 0.9), ("😀", -0.4), ("נהדרת", -0.5)], [[len(text) - 2, len(text)]]))
    expect(reply.locator("mark.for")).to_have_text("נורא")
    expect(reply.locator("mark.against")).to_have_text(["😀", "נהדרת"])
    expect(reply.locator(".passage .unread")).to_have_text("𝐨𝐤")
    expect(reply.locator(".passage")).to_have_css("direction", "rtl")
    expect(reply.locator("mark.for")).to_have_css("border-bottom-style", "solid")
    expect(reply.locator("mark.against").first).to_have_css("border-bottom-style", "dashed")


def test_a_long_text_is_folded_around_what_is_marked(draw):
    text = "word " * 2000 + "awful " + "word " * 2000
    passage = draw(highlighted(text, [("awful", 1)])).locator(".passage")
    assert len(passage.text_content()) < 400
    for _ in range(2):
        passage.get_by_role("button", name="more words").first.click()
    assert passage.text_content() == text


def test_flags_thresholds_tables_and_warnings(draw):
    probabilities = {"toxic": 0.91, "insult": 0.4, "threat": 0.00001}
    prediction = {"label": "toxic", "probabilities": probabilities, "flags": ["toxic"]}
    reply = draw(
        {"kind": "verdict", "prediction": prediction | {"thresholds": dict.fromkeys(probabilities, 0.5)}},
        {"kind": "table", "header": ["Label", "Share"], "rows": [["<i>toxic</i>", "91%"]]},
        {"kind": "text", "tone": "warning", "text": "Careful."},
    )
    expect(reply.locator(".bars li")).to_contain_text(["toxicFlagged91%, threshold 50%", "insult40%", "threat<0.1%"])
    expect(reply.get_by_role("cell").first).to_have_text("<i>toxic</i>")


def test_a_draft_is_marked_as_generated_while_it_streams(draw):
    reply = draw(live={"progress": {"doing": "Downloading the writer", "share": 0.4}, "draft": "It says dull"})
    expect(reply.locator(".generated")).to_have_text("Written by a language modelIt says dull")
    expect(reply.get_by_role("progressbar", name="Downloading the writer")).to_have_attribute("aria-valuenow", "40")
