"""The widget on someone else's site."""

from playwright.sync_api import expect

PAGE = """<!doctype html><html lang="en"><title>Forum</title>
<style>
  html { font-size: 62.5% } * { color: maroon; letter-spacing: 3px; font-family: serif } p { text-transform: uppercase }
</style>
<main><h1>Forum</h1><p id="post">This is the worst thing I have ever read.</p>
<button onclick="askwhy.open({task: 'sentiment', input: post.textContent})">Why was this flagged?</button></main>
<script src="ASKWHY/widget.js"></script>"""


def test_a_host_page_opens_it_on_its_own_content(visit, site):
    person = visit(site(PAGE))
    expect(person.button("Ask why")).to_be_visible()
    assert not [url for url in person.requests if "/api/" in url]

    person.button("Why was this flagged?").click()
    expect(person.answered(1).locator(".label")).to_have_text("negative")
    passage = person.answered(2).locator(".passage")
    expect(passage.locator("mark").first).to_contain_text("worst")
    expect(passage).to_have_css("letter-spacing", "normal")
    expect(passage).to_have_css("text-transform", "none")
    expect(person.page.locator("#post")).to_have_css("margin-top", "10px")
    assert person.barriers() == []

    person.box.press("Escape")
    expect(person.box).to_be_hidden()
    expect(person.button("Why was this flagged?")).to_be_focused()
    person.button("Ask why").click()
    person.page.reload()
    expect(person.exchanges).to_have_count(2)
    assert person.page.evaluate("localStorage.length") == 0


def test_an_unknown_task_or_field_is_explained(visit, site):
    person = visit(site(PAGE))
    person.page.evaluate("askwhy.open({task: 'weather', input: 'Rain.'})")
    expect(person.page.get_by_role("alert")).to_contain_text("no task “weather”")
    person.page.evaluate("askwhy.open({input: {body: 'Rain.'}})")
    expect(person.page.get_by_role("alert")).to_contain_text("“text” is missing")
    expect(person.exchanges).to_have_count(0)


def test_an_origin_that_is_not_listed_gets_nothing(visit, site):
    person = visit(site(PAGE).replace("127.0.0.1", "localhost"))
    assert person.page.evaluate("askwhy.open().then(() => 'opened', () => 'refused')") == "refused"
    expect(person.page.locator("ask-why")).to_have_count(0)
