"""The page at /, in Chromium, against real Rasa and the real sentiment model."""

import gzip
import re
from pathlib import Path

from playwright.sync_api import expect

REVIEW = "The plot was dull and the acting was wooden."


def test_the_three_questions_and_a_reload(visit, server):
    person = visit(server.url)
    expect(person.page.get_by_role("button", name=REVIEW)).to_be_visible()
    assert person.barriers() == []

    expect(person.say(REVIEW).locator(".label")).to_have_text("negative")
    why = person.say("why this answer?")
    assert re.search("dull|wooden", " ".join(why.locator("mark.for").all_text_contents()))
    expect(why.locator(".legend")).to_contain_text("for negative")
    change = person.say("how do I change it?")
    expect(change.locator("ins").first).to_be_visible()
    expect(change.locator(".label")).to_have_text("positive")
    what_if = person.say("what if I replace dull with gripping?")
    expect(what_if.locator("del")).to_have_text("dull")
    expect(what_if.locator("ins")).to_have_text("gripping")
    expect(what_if.locator(".track .earlier")).to_have_count(2)
    expect(person.page.get_by_role("status").last).to_contain_text("gripping")

    for scheme, width in [("light", 1200), ("dark", 1200), ("dark", 360)]:
        person.page.emulate_media(color_scheme=scheme)
        person.page.set_viewport_size({"width": width, "height": 760})
        assert person.barriers() == []
        assert person.page.get_by_role("log").evaluate("log => log.scrollWidth <= log.clientWidth")

    person.page.reload()
    expect(person.exchanges).to_have_count(4)
    expect(person.say("how sure is it?")).to_contain_text("%")
    assert all(url.startswith(server.url) for url in person.requests)


def test_markup_and_commands_stay_text(visit, server):
    person = visit(server.url)
    text = '/restart {x} "q" R&D <3 <img src=x onerror="window.hacked=1"> <b>awful</b>\n\n😀 &amp; dull'
    assert person.say(text).locator(".said p").text_content() == text
    assert person.click("Why?").locator(".passage").text_content() == text
    expect(person.say('replace "dull" with "<script>window.hacked=1</script>"').locator(".passage")).to_contain_text(
        "<script>window.hacked=1</script>"
    )
    expect(person.page.locator(".panes").locator("img, script, .passage b")).to_have_count(0)
    assert person.page.evaluate("window.hacked") is None


def test_editing_in_place_and_restoring_a_version(visit, server):
    person = visit(server.url)
    person.say(REVIEW)
    text = person.editor.get_by_role("textbox", name="Text")
    text.fill("The plot was gripping and the acting was superb.")
    expect(person.editor.locator(".label")).to_have_text("positive")
    expect(person.exchanges).to_have_count(1)

    expect(person.after(lambda: text.press("Enter")).locator("ins")).to_have_text(["gripping", "superb"])
    person.click("Keep this edit")
    expect(person.editor.locator("[aria-current]")).to_contain_text("Version 2")
    person.click("Restore Original")
    expect(text).to_have_value(REVIEW)
    expect(person.editor.locator(".label")).to_have_text("negative")


def test_a_word_can_be_removed_replaced_or_kept_fixed(visit, server):
    person = visit(server.url)
    person.say(REVIEW)
    mark = person.click("Why?").locator("mark").first
    word = mark.text_content()
    mark.click()
    assert person.barriers() == []
    expect(person.click("Remove").locator("del")).to_contain_text(word)

    text = person.editor.get_by_role("textbox", name="Text")
    text.press("Control+Home")
    text.press("ArrowRight")
    person.page.keyboard.press("Tab")
    person.page.keyboard.press("Tab")
    person.page.keyboard.press("Enter")
    person.page.keyboard.type("That")
    expect(person.after(lambda: person.page.keyboard.press("Enter")).locator("ins")).to_have_text("That")
    expect(person.box).to_be_focused()

    mark.press("Enter")
    kept = person.click("Keep fixed")
    expect(kept).to_contain_text(f"leaving “{word}” alone")
    assert word not in kept.locator("del").all_text_contents()


def test_votes_transcript_and_deletion(visit, server):
    person = visit(server.url)
    person.say(REVIEW)
    person.click("Why?")
    person.button("Not helpful").click()
    expect(person.button("Not helpful")).to_have_attribute("aria-pressed", "true")
    person.page.reload()
    expect(person.button("Not helpful")).to_have_attribute("aria-pressed", "true")
    expect(person.button("Helpful")).to_have_attribute("aria-pressed", "false")

    with person.page.expect_download() as download:
        person.button("Download the transcript").click()
    assert REVIEW in download.value.path().read_text()

    saved = person.page.evaluate("JSON.parse(Object.values(localStorage)[0])")
    person.button("Delete this conversation").click()
    assert person.barriers() == []
    person.button("Delete").click()
    expect(person.exchanges).to_have_count(0)
    authorised = {"Authorization": f"Bearer {saved['token']}"}
    assert server.request("GET", f"/api/conversations/{saved['id']}", headers=authorised).status == 404
    expect(person.say("A lovely film.").locator(".label")).to_have_text("positive")


def test_a_conversation_erased_elsewhere_starts_afresh_and_keeps_the_message(visit, server):
    person = visit(server.url)
    person.say(REVIEW)
    saved = person.page.evaluate("JSON.parse(Object.values(localStorage)[0])")
    server.request("DELETE", f"/api/conversations/{saved['id']}", headers={"Authorization": f"Bearer {saved['token']}"})
    person.type("A lovely film.")
    expect(person.page.get_by_role("alert")).to_contain_text("no longer on the server")
    expect(person.box).to_have_value("A lovely film.")
    expect(person.exchanges).to_have_count(0)
    expect(person.say("A lovely film.").locator(".label")).to_have_text("positive")


def test_a_form_for_several_fields_on_a_phone(visit, server):
    person = visit(server.url, width=360, has_touch=True)
    person.page.get_by_label("Task").select_option("nli")
    person.editor.get_by_role("button", name="Input").click()
    person.editor.get_by_label("Premise").fill("Two boys are playing football on the beach.")
    expect(person.button("Ask the model")).to_be_disabled()
    person.editor.get_by_label("Hypothesis").fill("The boys are asleep at home.")
    assert person.barriers() == []
    expect(person.click("Ask the model").locator(".label")).to_have_text("contradiction")

    person.after(lambda: person.page.get_by_label("Task").select_option("sentiment"))
    expect(person.say(REVIEW).locator(".label")).to_have_text("negative")


def test_a_refused_message_comes_back_to_the_box(visit, server):
    person = visit(server.url)
    person.type("too long " * 23_000)
    expect(person.page.get_by_role("alert")).to_contain_text("200,000")
    assert person.box.input_value() == "too long " * 23_000
    expect(person.exchanges).to_have_count(0)


def test_everything_served_fits_in_40_kb():
    files = [
        file for file in (Path(__file__).parents[2] / "bot/widget").iterdir() if file.suffix not in (".ts", ".json")
    ]
    assert sum(len(gzip.compress(file.read_bytes())) for file in files) < 40_000
