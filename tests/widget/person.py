"""Someone using the widget in a browser."""

from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

expect.set_options(timeout=120_000)  # a first answer may wait for a model to load


class Person:
    def __init__(self, page, url):
        self.page, self.faults, self.requests = page, [], []
        page.on("pageerror", lambda error: self.faults.append(str(error)))
        page.on("console", lambda line: "Content Security Policy" in line.text and self.faults.append(line.text))
        page.on("request", lambda request: self.requests.append(request.url))
        page.goto(url)
        self.box = page.get_by_role("textbox", name="Message")
        self.exchanges = page.locator(".exchange")
        self.editor = page.get_by_role("region", name="Input")

    def type(self, text):
        self.box.fill(text)
        self.box.press("Enter")

    def answered(self, number):
        """The exchange with this number, once it is over."""
        exchange = self.exchanges.nth(number - 1)
        expect(exchange.and_(self.page.locator(":not(:has(.working))"))).to_be_attached()
        return exchange

    def after(self, act):
        number = self.exchanges.count() + 1
        act()
        return self.answered(number)

    def say(self, text):
        return self.after(lambda: self.type(text))

    def button(self, name):
        return self.page.get_by_role("button", name=name, exact=True)

    def click(self, name):
        return self.after(self.button(name).click)

    def barriers(self):
        """Everything that axe-core objects to, whatever its impact."""
        # To preload, axe would copy the style sheets inline, which the page's policy forbids.
        found = Axe().run(self.page, options={"resultTypes": ["violations"], "preload": False}).response["violations"]
        return [(fault["id"], [node["html"][:120] for node in fault["nodes"]]) for fault in found]
