"""Export and replay: `python -m benchmarks.conversations [--replay DATA_FOLDER]`.

Measures the memory of exporting 10,000 and 100,000 turns. With --replay it instead logs conversations on each built-in
text task, an input and a question each, and replays them.
"""

import argparse
import asyncio
import json
import os
import subprocess
import sys
import tempfile
from contextlib import closing
from itertools import cycle, islice
from pathlib import Path

from bot.engine.engine import Engine
from bot.records import Conversation, Message, TurnRecord
from bot.settings import Settings
from bot.store.archive import Archive
from bot.store.database import Database
from bot.store.log import Log
from explainers.datasets import read_rows

_FILES = {"sentiment": "sentences", "topic": "topics", "nli": "nli", "factcheck": "claims", "choice": "commonsense"}
_QUESTIONS = [
    *("why?", "how do I change it?", "explain in words", "what if I remove the last word?", "how sure are you?"),
    *(
        "what if I add 'today' at the end?",
        "what does it say?",
        "what model is this?",
        "what if it were in capitals?",
        "help",
    ),
]
# A child's peak starts at its parent's size, so a small process stands between.
_PEAK_MEMORY = "import os, subprocess, sys; print(os.wait4(subprocess.Popen(sys.argv[1:]).pid, 0)[2].ru_maxrss)"


async def say(engine: Engine, conversation: Conversation, message: Message) -> TurnRecord:
    number, _ = await engine.submit(conversation, message)
    return await engine.finished(conversation.id, number)


async def one_turn(log: Log) -> TurnRecord:
    async with Engine(Settings(), log, preload=False) as engine:
        return await say(engine, await engine.open("web"), Message(text="thanks"))


async def converse(log: Log, folder: Path, each: int) -> None:
    async with Engine(Settings(), log, preload=False) as engine:
        for task, name in _FILES.items():
            rows = islice(read_rows(folder / f"{name}.jsonl", engine.models.task(task)), each)
            for row, question in zip(rows, cycle(_QUESTIONS)):
                conversation = await engine.open("web", task)
                await say(engine, conversation, Message.model_validate({"input": row.input}))
                await say(engine, conversation, Message(text=question))


def askwhy(home: Path, *args: str | Path) -> int:
    """Runs a command, and returns its peak memory as the system counts it (kB on Linux)."""
    command = [sys.executable, "-c", _PEAK_MEMORY, sys.executable, "-m", "bot", *map(str, args)]
    *said, peak = subprocess.check_output(command, env=os.environ | {"ASKWHY_HOME": str(home)}, text=True).splitlines()
    sys.stdout.writelines(f"{line}\n" for line in said)
    return int(peak)


def measure_export(turn: TurnRecord, home: Path) -> None:
    with closing(Database.in_folder(home)) as database:
        for first, last in ((0, 1_000), (1_000, 10_000)):
            for id in map(str, range(first, last)):
                turns = [turn.model_copy(update={"conversation": id, "number": n}) for n in range(1, 11)]
                conversation = Conversation(id=id, channel="web", first_task=turn.task, task=turn.task, turn_count=10)
                Archive(database).add(conversation, turns, [])
            print(f"Exporting {last * 10:,} turns: peak memory {askwhy(home, 'export', '-o', os.devnull):,}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--replay", type=Path, metavar="DATA_FOLDER", help=f"with {', '.join(_FILES.values())} .jsonl")
    parser.add_argument("--conversations", type=int, default=200)
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder)
        if not args.replay:
            with closing(Database.in_folder(scratch / "small")) as database:
                measure_export(asyncio.run(one_turn(Log(database))), scratch / "large")
        else:
            with closing(Database.in_folder(scratch / "live")) as database:
                asyncio.run(converse(Log(database), args.replay, args.conversations // len(_FILES)))
            askwhy(scratch / "live", "replay", "--all", "--json", scratch / "report.json")
            report = json.loads((scratch / "report.json").read_text())
            print(f"Replay: {report['seconds']:.0f} s; the live turns took {report['logged_seconds']:.0f} s")


if __name__ == "__main__":
    main()
