"""The channel between askwhy and Rasa: one route, on loopback, behind the run's secret."""

from __future__ import annotations

import asyncio
import gc
import hmac
import json
import logging
import os
import sys
from typing import Any, TextIO

import aiohttp
from aiohttp import web
from jsonschema import Draft202012Validator
from rasa.core.actions.action import RemoteAction
from rasa.core.channels.channel import CollectingOutputChannel, UserMessage
from rasa.core.lock_store import InMemoryLockStore
from rasa.core.nlg import TemplatedNaturalLanguageGenerator
from rasa.core.processor import MessageProcessor
from rasa.shared.core.trackers import DialogueStateTracker
from rasa.utils.endpoints import ClientResponseError, EndpointConfig
from rasa.utils.log_utils import configure_structlog

from bot.inside_rasa.trackers import RunningTrackers, as_json, shortened


class ActionEndpoint(EndpointConfig):
    """Unlike Rasa's own it keeps its connections, and waits as long as an action takes: a person can cancel."""

    def __init__(self, url: str, secret: str) -> None:
        super().__init__(url, enable_selective_domain=True)
        self._client = aiohttp.ClientSession(
            headers={"Authorization": secret},
            timeout=aiohttp.ClientTimeout(total=None),
            connector=aiohttp.TCPConnector(limit=0),
        )

    async def request(self, json: Any, **_: Any) -> Any:
        async with self._client.post(self.url, json=json) as response:
            if not response.ok:
                raise ClientResponseError(response.status, response.reason, await response.read())
            return await response.json()


class Channel:
    def __init__(self, model: str, actions_url: str, secret: str) -> None:
        self._secret = secret.encode()
        self._trackers = RunningTrackers()
        responses = TemplatedNaturalLanguageGenerator({})
        # Rasa's Agent would hide a failure to load the model, and askwhy already keeps turns in order.
        self._processor = MessageProcessor(
            model, self._trackers, InMemoryLockStore(), responses, ActionEndpoint(actions_url, secret)
        )
        self._trackers.domain = self._domain = self._processor.domain
        responses.responses = self._domain.responses

    async def handle(self, request: web.BaseRequest) -> web.Response:
        if not hmac.compare_digest(request.headers.get("Authorization", "").encode(errors="replace"), self._secret):
            return web.Response(status=401)
        return web.json_response(await self._take_turn(**json.loads(await request.content.read())))

    async def _take_turn(
        self, sender: str, history: list[Any], text: str, parse_data: dict[str, Any] | None
    ) -> dict[str, Any]:
        tracker = DialogueStateTracker.from_dict(sender, history, self._domain.slots)
        known = len(tracker.events)
        output = CollectingOutputChannel()
        await self._trackers.save(tracker)
        try:
            await self._processor.handle_message(UserMessage(text, output, sender, parse_data))
        finally:
            events = list(self._trackers.running.pop(sender).events)
        return {
            "events": as_json(events[known:]),
            "history": as_json(shortened(events, self._domain)),
            "texts": [message["text"] for message in output.messages if message.get("text")],
        }


async def _listen(launch: dict[str, str], announce: TextIO) -> None:
    runner = web.ServerRunner(web.Server(Channel(**launch).handle, access_log=None))
    await runner.setup()
    await web.TCPSite(runner, "127.0.0.1", 0).start()
    gc.freeze()  # a full collection over TensorFlow's objects would stall a turn
    print(runner.addresses[0][1], file=announce, flush=True)
    await asyncio.Event().wait()


def serve() -> None:
    """Reads what to load from standard input, and prints its port once it can take a turn."""
    announce = os.fdopen(os.dup(1), "w")
    os.dup2(2, 1)
    logging.basicConfig(level=logging.ERROR, format="rasa: %(message)s")
    configure_structlog(logging.ERROR)  # lower levels quote people's messages
    # Rasa checks the schema itself again for every action's answer, which takes longer than the rest of the turn.
    RemoteAction._validate_action_result = Draft202012Validator(RemoteAction.action_response_format_spec()).validate
    asyncio.run(_listen(json.loads(sys.stdin.readline()), announce))
