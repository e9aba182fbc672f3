"""Reloads, dropped connections and a server that goes away lose nothing and double nothing."""

import pytest
from playwright.sync_api import expect


@pytest.fixture
def person(visit, slow_server):
    slow_server.gate.unlink(missing_ok=True)
    yield visit(slow_server.url)
    slow_server.gate.touch()


def test_a_reload_mid_answer(person, slow_server):
    person.type("An awful day went by slowly.")
    expect(person.button("Cancel")).to_be_visible()
    person.box.fill("half a thought")
    person.page.reload()
    expect(person.page.get_by_role("progressbar")).to_be_visible()
    expect(person.box).to_have_value("half a thought")
    assert person.barriers() == []
    slow_server.gate.touch()
    expect(person.answered(1).locator(".label")).to_have_text("rude")
    expect(person.exchanges).to_have_count(1)


def test_a_message_whose_receipt_was_lost_is_not_doubled(person):
    def lose_receipt(route):
        route.fetch()
        route.abort()

    person.page.route("**/turns", lose_receipt, times=1)
    expect(person.say("A lovely day, all in all.").locator(".label")).to_have_text("kind")
    person.page.reload()
    expect(person.exchanges).to_have_count(1)
    assert sum(url.endswith("/turns") for url in person.requests) == 2


def test_a_waiting_turn_can_be_cancelled(person, slow_server):
    person.type("The lovely hours passed slowly.")
    person.type("why?")
    person.exchanges.nth(1).get_by_role("button", name="Cancel").click()
    slow_server.gate.touch()
    expect(person.answered(1).locator(".label")).to_have_text("kind")
    expect(person.answered(2)).to_have_attribute("data-status", "cancelled")


def test_a_failed_turn_says_so(person):
    person.editor.get_by_role("textbox", name="Text").fill("Fireworks explode.")
    expect(person.click("Ask the model")).to_have_attribute("data-status", "failed")
    expect(person.exchanges.locator(".blocks")).not_to_be_empty()


def test_with_the_server_down_it_says_so_and_then_carries_on(person, slow_server):
    person.say("An awful day, all in all.")
    slow_server.stop()
    person.type("why?")
    notice = person.page.locator(".notices")
    expect(notice).to_contain_text("Can’t reach the server")
    slow_server.start(ready=False)
    expect(notice).to_contain_text("Starting up")
    expect(person.answered(2).locator("mark").first).to_contain_text("awful")
    expect(notice).to_have_text("")
    expect(person.exchanges).to_have_count(2)
