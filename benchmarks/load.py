"""Many people at once, on loopback: `python -m benchmarks.load DATA_FOLDER [--only TRIAL ...]`. Linux only."""

import asyncio
import io
import json
import re
import resource
import time
from argparse import ArgumentParser
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image

from benchmarks.clients import COUNTING_TASK, Person, new_session, served
from benchmarks.data import last_rows, text_of_length
from bot.records import MAX_ENTITIES
from bot.web.guards import MAX_BODY_BYTES
from explainers.tasks import MAX_CHARACTERS, MAX_ITEMS
from explainers.vision import photos

QUESTIONS = ["why?", "how do I change it?", "what if I remove the last word?", "how sure are you?"]
_HEADROOM = 512 * 2**20


def memory(process: int, kind: str = "VmRSS") -> int:
    return 1024 * int(re.findall(rf"{kind}:\s+(\d+)", Path(f"/proc/{process}/status").read_text())[0])


async def converse(person: Person, text: str) -> None:
    await person.send(input={"text": text})
    for question in QUESTIONS:
        await person.send(text=question)


async def throughput(data: Path) -> None:
    """Both ways get the same sentences, each on a server that has not seen them."""
    texts, rates = [row["text"] for row in last_rows(data, "sentences", 52)], {}
    for people in (1, 16):
        with served() as server:
            async with new_session() as session:

                async def take(waiting: Iterator[str], url: str = server.url) -> None:
                    for text in waiting:
                        await converse(await Person.arrive(session, url), text)

                await take(iter(texts[:4]))
                started, waiting = time.perf_counter(), iter(texts[4:])
                await asyncio.gather(*(take(waiting) for _ in range(people)))
                rates[people] = 48 * (1 + len(QUESTIONS)) / (time.perf_counter() - started)
    print(f"Turns a second: {rates[1]:.2f} one at a time, {rates[16]:.2f} with 16 at once: {rates[16] / rates[1]:.2f}×")


async def overtaking(data: Path) -> None:
    texts = iter(row["text"] for row in last_rows(data, "sentences"))
    with served() as server:
        async with new_session() as session:
            quick = await Person.arrive(session, server.url)
            await converse(quick, next(texts))

            async def slowest() -> float:
                waits = []
                for _ in range(100):
                    waits.append((await quick.send(input={"text": next(texts)}))["waited"])
                    await asyncio.sleep(0.1)
                return float(np.quantile(waits, 0.95))

            async def search(number: int) -> None:
                person = await Person.arrive(session, server.url)
                await person.send(input={"text": text_of_length(data, 800, skip=10 * number)})
                while True:
                    await person.send(intent="how_to_change", entities={"kind": "convincing"})

            idle, searches = await slowest(), [asyncio.create_task(search(number)) for number in range(4)]
            await asyncio.sleep(10)
            busy = await slowest()
            assert all(running.cancel() for running in searches)
    print(f"A prediction's 95th percentile: {idle:.3f} s idle, {busy:.3f} s beside 4 searches: {busy / idle:.1f}×")


async def crowd(_: Path) -> None:
    """200 people send 50 messages each, two at a time, and every message says whose it is."""
    with served("--task", COUNTING_TASK) as server:
        async with new_session() as session:
            people = [await Person.arrive(session, server.url) for _ in range(200)]

            def text(who: int, number: int) -> str:
                return f"Guest {who} found room {number} lovely."

            async def visit(who: int, numbers: range) -> None:
                for number in numbers:
                    await people[who].send(input={"text": text(who, number)}, wait=False)
                    await people[who].send(text="why?" if number % 2 else "how sure are you?")

            started, sizes = time.perf_counter(), []
            for first in range(0, 25, 5):
                await asyncio.gather(*(visit(who, range(first, first + 5)) for who in range(200)))
                sizes.append([memory(id) >> 20 for id in (server.process.pid, *server.descendants("main.py serve"))])
            seconds, wrong = time.perf_counter() - started, 0
            for who, person in enumerate(people):
                seen = [(turn["status"], turn.get("input")) for turn in await person.turns()]
                wrong += seen != [("done", {"text": text(who, number // 2)}) for number in range(50)]
    print(f"10,000 turns in {seconds:.0f} s; conversations with a turn lost, doubled, misplaced or another's: {wrong}")
    print(f"MB of askwhy and of Rasa after each 2,000 turns: {sizes}")


def oversized() -> Iterator[tuple[str, str, bytes]]:
    def body(value: Any) -> bytes:
        return json.dumps(value).encode()

    side = int((10 * photos.MAX_PIXELS) ** 0.5)
    Image.new("1", (side, side)).save(picture := io.BytesIO(), "PNG")
    yield "characters", "/turns", body({"text": "a " * 5 * MAX_CHARACTERS})
    yield "characters in a field", "/preview", body({"input": {"evidence": "a " * 5 * MAX_CHARACTERS, "claim": "a"}})
    yield "documents", "/turns", body({"input": {"evidence": ["a"] * 10 * MAX_ITEMS, "claim": "a"}})
    yield "entities", "/turns", body({"intent": "why", "entities": dict.fromkeys(range(10 * MAX_ENTITIES), "a")})
    yield "nesting", "/turns", b'{"input":' + b"[" * 2_000 + b"]" * 2_000 + b"}"
    yield "body", "/turns", b" " * 10 * MAX_BODY_BYTES
    yield "photo bytes", "/photos", bytes(10 * photos.MAX_BYTES)
    yield "photo pixels", "/photos", picture.getvalue()


async def limits(_: Path) -> None:
    with served() as server:
        async with new_session() as session:
            await converse(await Person.arrive(session, server.url), "A dull film.")
            cap = memory(server.process.pid, "VmData") + _HEADROOM
            resource.prlimit(server.process.pid, resource.RLIMIT_DATA, (cap, cap))
            person = await Person.arrive(session, server.url, "factcheck")
            for name, path, data in oversized():
                started, headers = time.perf_counter(), {"Content-Type": "application/json"}
                status, answer = await person.request("POST", path, data=io.BytesIO(data), headers=headers)
                print(f"Past the limit on {name}: {status} in {time.perf_counter() - started:.2f} s. {answer['error']}")
            await person.send(text="hello")


def main() -> None:
    trials = {trial.__name__: trial for trial in (throughput, overtaking, crowd, limits)}
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="with sentences.jsonl and long_reviews.jsonl")
    parser.add_argument("--only", nargs="+", choices=trials, default=list(trials))
    args = parser.parse_args()
    for name in args.only:
        asyncio.run(trials[name](args.data))


if __name__ == "__main__":
    main()
