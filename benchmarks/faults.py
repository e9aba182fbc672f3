"""Random faults while people talk: `python -m benchmarks.faults [--faults N] [--seed N]`. Linux only.

Two servers share a PostgreSQL, one of them with its model on a local Ray. A third has SQLite, and a full disk is
imitated by capping the size of its files. A server that is killed is started again, as a service manager would. Exits
with 1 if any accepted message did not end, or ended twice.
"""

import asyncio
import os
import random
import resource
import signal
import sys
import time
from argparse import ArgumentParser
from collections import Counter
from contextlib import ExitStack, suppress
from itertools import count

import aiohttp

from benchmarks.clients import COUNTING_TASK, Person, Turn, new_session, served
from tests.serving import PostgreSQL, Server, eventually

FAULTS = ("askwhy killed", "Rasa killed", "Ray replica killed", "PostgreSQL restarted", "disk full")


class Talker:
    """Sends each message, with its key, to any of its servers until one has told it the outcome."""

    def __init__(self, person: Person, servers: list[Server]) -> None:
        self.person, self._servers = person, servers
        self.told: list[Turn] = []
        self.quiet = False

    async def talk(self, chance: random.Random) -> None:
        for number in count():
            if self.quiet:
                return
            text = f"Room {number} was lovely."
            message = {"key": str(number)} | ({"text": "why?"} if number % 2 else {"input": {"text": text}})
            while len(self.told) == number:
                self.person.url = chance.choice(self._servers).url
                with suppress(aiohttp.ClientError):
                    status, turn = await self.person.request("POST", "/turns", json=message)
                    assert status in (200, 429, 503), turn
                    self.told += [turn] if status == 200 else []
                await asyncio.sleep(0.15)

    async def mistakes(self) -> int:
        stored = await self.person.turns()
        outcomes = [[(turn["key"], turn["status"]) for turn in turns] for turns in (stored, self.told)]
        unended = sum(not turn["reply"] or turn["status"] not in ("done", "failed") for turn in stored)
        return unended + len({*enumerate(outcomes[0])} ^ {*enumerate(outcomes[1])})


def strike(fault: str, server: Server, database: PostgreSQL) -> None:
    if fault == "askwhy killed":
        server.kill()
        server.start(ready=False)
    elif fault == "PostgreSQL restarted":
        database.crash_and_restart()
    elif fault == "disk full":
        before = resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE, (0, resource.RLIM_INFINITY))
        time.sleep(random.uniform(1, 10))
        resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE, before)
    else:
        marked = "main.py serve" if fault == "Rasa killed" else "Replica"
        os.kill(eventually(lambda: server.descendants(marked))[0], signal.SIGKILL)


async def trial(
    faults: int, chance: random.Random, database: PostgreSQL, plain: Server, on_ray: Server, alone: Server
) -> int:
    targets = {"Ray replica killed": [on_ray], "disk full": [alone], "PostgreSQL restarted": [plain]}
    async with new_session() as session:
        groups = [[plain, on_ray]] * 3 + [[on_ray], [plain], [alone], [alone]]
        talkers = [Talker(await Person.arrive(session, group[0].url), group) for group in groups]
        talking = asyncio.gather(*(talker.talk(random.Random(n)) for n, talker in enumerate(talkers)))
        for number in range(1, faults + 1):
            await asyncio.sleep(chance.uniform(0, 1))
            fault, started = chance.choice(FAULTS), time.perf_counter()
            await asyncio.to_thread(strike, fault, chance.choice(targets.get(fault, [plain, on_ray, alone])), database)
            marks = [len(talker.told) + 1 for talker in talkers]
            async with asyncio.timeout(300):  # until everyone is answered again
                while not all(
                    any(t["status"] == "done" for t in one.told[mark:])
                    for one, mark in zip(talkers, marks, strict=True)
                ):
                    if (await asyncio.wait([talking], timeout=0.2))[0]:
                        talking.result()
            print(
                f"{number}. {fault}: everyone was answered again after {time.perf_counter() - started:.0f} s",
                flush=True,
            )
        for talker in talkers:
            talker.quiet = True
        await talking
        mistakes = sum([await talker.mistakes() for talker in talkers])
    outcomes = Counter(turn["status"] for talker in talkers for turn in talker.told)
    print(f"{outcomes['done']:,} answered, {outcomes['failed']:,} visibly failed, {mistakes} lost, doubled or changed")
    return mistakes


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("--faults", type=int, default=50)
    parser.add_argument("--seed", type=int, default=0)
    args = parser.parse_args()
    with ExitStack() as stack:
        database = stack.enter_context(PostgreSQL())
        shared = {"ASKWHY_DATABASE": f"{database.url}/postgres"}
        settings = [shared, shared | {"ASKWHY_RAY_ADDRESS": "local"}, {}]
        servers = [stack.enter_context(served("--task", COUNTING_TASK, **env)) for env in settings]
        sys.exit(bool(asyncio.run(trial(args.faults, random.Random(args.seed), database, *servers))))


if __name__ == "__main__":
    main()
