import os
import shutil
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest
from playwright.sync_api import sync_playwright

from tests.widget.person import Person


# Not for the whole session: while Playwright runs, other tests cannot start an event loop.
@pytest.fixture(scope="module")
def browser():
    chromium = shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")
    if chromium is None:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("The browser tests need chromium on the PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=["--disable-background-networking"])


@pytest.fixture
def visit(browser):
    """Opens an address in a browser of its own, and fails the test on any script error or policy violation."""
    people = []

    def open_page(url, width=1200, **options):
        context = browser.new_context(viewport={"width": width, "height": 760}, reduced_motion="reduce", **options)
        people.append(Person(context.new_page(), url))
        return people[-1]

    yield open_page
    for person in people:
        person.page.context.close()
    assert [fault for person in people for fault in person.faults] == []


@pytest.fixture(scope="module")
def site(browser, server, tmp_path_factory):
    """Another origin, which the server allows. `site(html)` publishes a page there and gives its address."""
    folder = tmp_path_factory.mktemp("site")

    def publish(html):
        (folder / "index.html").write_text(html.replace("ASKWHY", server.url), encoding="utf-8")
        return server.other_origin

    address = ("127.0.0.1", int(server.other_origin.rpartition(":")[2]))
    with ThreadingHTTPServer(address, partial(SimpleHTTPRequestHandler, directory=folder)) as host:
        threading.Thread(target=host.serve_forever, daemon=True).start()
        yield publish
        host.shutdown()


@pytest.fixture(scope="module")
def slow_server(browser, serve, tmp_path_factory):
    """Its model holds any text with "slowly" in it until `gate` exists."""
    gate = tmp_path_factory.mktemp("gate") / "open"
    running = serve("--task", Path(__file__).parents[1] / "bot/gated/task.yml", env={"GATE": str(gate)})
    running.gate = gate
    yield running
    gate.touch()
    running.stop()
