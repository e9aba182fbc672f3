"""Every question, on every task, through every interface: `python -m benchmarks.timings DATA_FOLDER [--only CASE ...]`.

Prints a Markdown table of seconds, with the models loaded. Each interface gets another input, so nothing is remembered.
"""

import io
import json
import shutil
import subprocess
import sys
import time
from argparse import ArgumentParser
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import ExitStack, redirect_stderr, redirect_stdout
from functools import partial
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from typing import Any

from playwright.sync_api import sync_playwright

from benchmarks.clients import served
from benchmarks.data import last_rows, text_of_length
from bot import cli
from explainers import Explainer, load_task
from explainers.results import Input
from explainers.tasks import texts_of
from tests.bot import slack_person
from tests.bot.slack_stand_in import SlackStandIn
from tests.serving import Server
from tests.widget import person as widget_person

CASES = {  # the task, the data, and the first row used: one that neither development nor another benchmark reaches
    "sentence": ("sentiment", "sentences", 500),
    "review": ("sentiment", "reviews", 100),
    "3,000 words": ("sentiment", "long_reviews", 30),
    "topic": ("topic", "topics", 300),
    "nli": ("nli", "nli", 100),
    "claim": ("factcheck", "claims", 600),
    "commonsense": ("choice", "commonsense", 300),
    "reading": ("choice", "reading", 100),
    "vqa": ("vqa", "photo_questions", 10),
    "visual entailment": ("visual_entailment", "photos", 10),
    "image": ("image", "photos", 20),
}
QUESTIONS = ["predict", "why", "change", "what if"]
INTERFACES = ["Library", "Command line", "HTTP", "Widget", "Slack"]
Say = Callable[[str, str | None], object]  # a message, and the path of a photo to send with it


def input_of(data: Path, case: str, number: int) -> Input:
    task, name, first = CASES[case]
    if name == "long_reviews":
        return {"text": text_of_length(data, 3000, skip=first + 8 * number)}
    row = last_rows(data, name)[first + number]
    if "image" in row:
        row |= {"image": str(data.resolve() / row["image"]), "hypothesis": row.get("captions", [""])[0]}
    return load_task(task).read(row)


def timed(work: Callable[[], object]) -> float:
    started = time.perf_counter()
    work()
    return time.perf_counter() - started


def by_library(task: str, input: Input) -> Iterator[float]:
    explainer = Explainer(task)
    in_words = "image" in input or explainer.reason_is_outside(input)
    explainer.prepare("why" if in_words else "highlight")
    explainer.prepare("change")
    yield timed(lambda: explainer.predict(input))
    yield timed(lambda: explainer.answer(input, "why" if in_words else "highlight"))
    yield timed(lambda: explainer.change(input))
    field = "image" if "image" in input else explainer.task.editable_field(input)
    changed = f"{input[field]}#hide=0,0,0.4,0.4" if field == "image" else str(input[field]).rpartition(" ")[0]
    yield timed(lambda: explainer.what_if(input, input | {field: changed}))


def by_command(task: str, input: Input) -> Iterator[float]:
    """Each command starts afresh, so "why" and "change" include their prediction."""
    in_words = "image" in input or Explainer(task).reason_is_outside(input)
    with TemporaryDirectory() as folder:
        (file := Path(folder, "row.jsonl")).write_text(json.dumps(input))
        for ask in ("predict", "why" if in_words else "highlight", "change"):
            with redirect_stdout(printed := io.StringIO()), redirect_stderr(io.StringIO()):
                cli.run(["explain", str(file), "--task", task, "--ask", ask])
            yield json.loads(printed.getvalue())["seconds"]


def in_chat(say: Say, task: str, input: Input) -> Iterator[float]:
    photo = str(input.get("image", "")) or None
    text = "\n".join(f"{name}: {'; '.join(texts_of(value))}" for name, value in input.items() if name != "image")
    things = [found.name for found in Explainer("image").objects({"image": photo})] if photo else []
    what_if = f"what if the {things[0]} weren't there?" if things else "what if I remove the last word?"
    say(f"switch to the {task} task", None)
    yield timed(partial(say, f"new {text}" if list(input) == ["text"] else text, photo))
    yield from (timed(partial(say, question, None)) for question in ("why?", "how do I change it?", what_if))


def over_http(server: Server) -> Say:
    chat = server.conversation()
    return lambda text, photo: chat.show(Path(photo).read_bytes(), text) if photo else chat.say(text)


def in_widget(server: Server, browser: Any) -> Say:
    person = widget_person.Person(browser.new_page(), server.url)

    def say(text: str, photo: str | None) -> None:
        number = person.exchanges.count() + 1
        person.box.fill(text)
        if photo:
            with person.page.expect_file_chooser() as chooser:
                person.button("Send a photo").click()
            chooser.value.set_files(photo)
        else:
            person.box.press("Enter")
        over = "([log, n]) => log.querySelectorAll('.exchange:not(:has(.working))').length >= n"
        log = person.page.get_by_role("log").element_handle()
        person.page.wait_for_function(over, arg=[log, number], polling=20, timeout=0)

    return say


def in_slack(slack: SlackStandIn) -> Say:
    person = slack_person.Person(slack)

    def say(text: str, photo: str | None) -> None:
        count, files = len(person.sees()) + 1, [slack.share(Path(photo).read_bytes())] if photo else []
        slack.send("events_api", person.event(text, files=files))
        while len(seen := person.sees()) < count or slack_person.button(seen[-1], "Stop"):
            time.sleep(0.01)

    return say


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--only", nargs="+", choices=CASES, default=list(CASES))
    args = parser.parse_args()
    added: dict[str, list[float]] = defaultdict(list)
    print(f"| Input | Question | {' | '.join(INTERFACES)} |\n|{'---|' * (2 + len(INTERFACES))}")
    with ExitStack() as stack:
        slack = stack.enter_context(SlackStandIn())
        server = stack.enter_context(served(**slack.settings))
        browser = stack.enter_context(sync_playwright()).chromium.launch(executable_path=shutil.which("chromium"))
        chats = {"HTTP": over_http(server), "Widget": in_widget(server, browser), "Slack": in_slack(slack)}
        for case in args.only:
            task, inputs = CASES[case][0], [input_of(args.data, case, number) for number in range(6)]
            examples = [example for example in load_task(task).examples if example.keys() == inputs[5].keys()]
            list(in_chat(over_http(server), task, (examples or inputs)[-1]))  # loads the server's models
            columns = [list(by_library(task, inputs[0])), list(by_command(task, inputs[1]))]
            for (name, say), input in zip(chats.items(), inputs[2:], strict=False):
                columns.append(list(in_chat(say, task, input)))
                turns = [json.loads(line) for line in server.log.read_text().splitlines() if '"turn"' in line][-4:]
                added[name] += [whole - turn["model_seconds"] for whole, turn in zip(columns[-1], turns, strict=True)]
            for at, question in enumerate(QUESTIONS):
                cells = " | ".join(f"{column[at]:.2f}" if column[at:] else "" for column in columns)
                print(f"| {'' if at else case} | {question} | {cells} |", flush=True)
    with TemporaryDirectory() as folder:
        (file := Path(folder, "row.txt")).write_text("A dull film.")
        command = [sys.executable, "-m", "bot", "explain", file, "--ask", "predict"]
        start = timed(partial(subprocess.run, command, capture_output=True, check=True))
    print(f"| Any | outside the models, median | | {start:.1f} to start | ", end="")
    print(" | ".join(f"{median(seconds):.2f}" for seconds in added.values()), "|")


if __name__ == "__main__":
    main()
