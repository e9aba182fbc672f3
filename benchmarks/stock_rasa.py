"""A warm start, and a turn that needs no model, against stock Rasa: `python -m benchmarks.stock_rasa`.

Stock Rasa is `rasa run` on the same dialogue model, with its REST channel and SQLite tracker. Its action server does no
work at all, while askwhy's turns run the real action and are stored.
"""

import asyncio
import json
import subprocess
import time
from collections.abc import Awaitable, Callable
from contextlib import suppress
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

import aiohttp
from aiohttp import web

from benchmarks.clients import Person, new_session, served
from bot.launcher.environment import ensure_environment
from bot.launcher.training import ensure_model, project_variables
from bot.settings import Settings
from tests.serving import free_port


async def milliseconds(say: Callable[[], Awaitable[object]], turns: list[int]) -> dict[int, float]:
    """The median of the eleven turns around each of `turns`."""
    seconds = []
    for _ in range(max(turns) + 5):
        started = time.perf_counter()
        await say()
        seconds.append(time.perf_counter() - started)
    return {turn: round(1000 * median(seconds[turn - 6 : turn + 5]), 1) for turn in turns}


async def stock(session: aiohttp.ClientSession, folder: Path) -> tuple[float, dict[int, float]]:
    """The seconds until its first answer, and its turns' times."""

    async def act(request: web.BaseRequest) -> web.Response:
        await request.content.read()
        return web.json_response({"events": [], "responses": [{"text": "You're welcome."}]})

    async def say() -> None:
        message = {"sender": "ann", "message": "thanks"}
        async with session.post(f"http://127.0.0.1:{port}/webhooks/rest/webhook", json=message) as response:
            assert await response.json() == [{"recipient_id": "ann", "text": "You're welcome."}]

    await (runner := web.ServerRunner(web.Server(act))).setup()
    await web.TCPSite(runner, "127.0.0.1", 0).start()
    endpoints = {
        "action_endpoint": {"url": f"http://127.0.0.1:{runner.addresses[0][1]}/"},
        "tracker_store": {"type": "SQL", "dialect": "sqlite", "db": "trackers.db"},
    }
    (folder / "endpoints.yml").write_text(json.dumps(endpoints))
    settings, port = Settings(), free_port()
    environment = ensure_environment(settings.cache)
    options: list[str | Path] = [
        "-m",
        ensure_model(settings, environment),
        "--endpoints",
        "endpoints.yml",
        "-i",
        "127.0.0.1",
        "-p",
        str(port),
    ]
    command, variables = (
        environment.command("cli", "run", "--quiet", *options),
        project_variables(settings, environment),
    )
    started = time.perf_counter()
    rasa = await asyncio.create_subprocess_exec(*command, env=variables, cwd=folder, stderr=subprocess.DEVNULL)
    try:
        while rasa.returncode is None:
            with suppress(aiohttp.ClientConnectorError):
                await say()
                return time.perf_counter() - started, await milliseconds(say, [10, 300])
            await asyncio.sleep(0.1)
        raise RuntimeError("Rasa did not start.")
    finally:
        rasa.terminate()
        await runner.cleanup()


async def main() -> None:
    async with new_session() as session:
        started = time.perf_counter()
        with served() as server:
            person = await Person.arrive(session, server.url)
            await person.send(text="A dull film.")
            start = time.perf_counter() - started
            await person.send(text="how do I change it?")  # so that no model is still loading
            ours = await milliseconds(lambda: person.send(text="thanks"), [10, 300, 1000])
        with TemporaryDirectory() as folder:
            their_start, theirs = await stock(session, Path(folder))
    print(f"From starting to the first answer: askwhy {start:.1f} s, stock Rasa {their_start:.1f} s")
    print(f"Milliseconds by turn: askwhy {ours}, stock Rasa {theirs}")
    print(f"Turn 1,000 against 10: {ours[1000] / ours[10]:.2f}×. Faster at turn 300: {theirs[300] / ours[300]:.1f}×")


if __name__ == "__main__":
    asyncio.run(main())
