"""People using a server over HTTP, for the load and fault trials."""

import asyncio
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, Self

import aiohttp

from tests.serving import Server

Turn = dict[str, Any]
COUNTING_TASK = Path(__file__).parents[1] / "tests/bot/gated/task.yml"  # a model that costs nothing


@contextmanager
def served(*args: object, **env: str) -> Iterator[Server]:
    with TemporaryDirectory() as folder:
        server = Server(Path(folder), args, env).start()
        try:
            yield server
        finally:
            server.stop()


def new_session() -> aiohttp.ClientSession:
    return aiohttp.ClientSession(connector=aiohttp.TCPConnector(limit=0), timeout=aiohttp.ClientTimeout(total=600))


class Person:
    def __init__(self, session: aiohttp.ClientSession, url: str, id: str, token: str) -> None:
        self.session, self.url, self._id, self._token = session, url, id, token

    @classmethod
    async def arrive(cls, session: aiohttp.ClientSession, url: str, task: str | None = None) -> Self:
        async with session.post(f"{url}/api/conversations", json={"task": task}, raise_for_status=True) as response:
            opened = await response.json()
        return cls(session, url, opened["id"], opened["token"])

    async def request(self, method: str, path: str = "", **options: Any) -> tuple[int, Any]:
        address, headers = f"{self.url}/api/conversations/{self._id}{path}", {"Authorization": f"Bearer {self._token}"}
        async with self.session.request(
            method, address, headers=headers | options.pop("headers", {}), **options
        ) as response:
            return response.status, await response.json()

    async def send(self, **message: Any) -> Turn:
        """Waits and sends again when the server is busy. The turn gains `waited`: how long the person did."""
        started = time.perf_counter()
        while (answer := await self.request("POST", "/turns", json=message))[0] == 429:  # noqa: ASYNC110
            await asyncio.sleep(0.5)
        if answer[0] >= 300 or answer[1]["status"] == "failed":
            raise RuntimeError(answer)
        return answer[1] | {"waited": time.perf_counter() - started}

    async def turns(self) -> list[Turn]:
        return (await self.request("GET"))[1]["turns"]
