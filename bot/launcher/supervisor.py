"""Rasa as a child process: set up, started, and started again if it dies."""

import asyncio
import json
import logging
from contextlib import suppress
from typing import NoReturn

import aiohttp
from pydantic import BaseModel

from bot.errors import Unavailable
from bot.launcher.environment import Environment, SetupFailed, ensure_environment
from bot.launcher.training import ensure_model
from bot.records import Message, RasaEvent
from bot.settings import Settings
from bot.threads import in_background

logger = logging.getLogger(__name__)

# Rasa only has to tell a question from an input, so a long paste costs what a short one does.
_HEAD, _TAIL = 1_000, 500
_STARTS_IN_A_ROW = 3


class Outcome(BaseModel):
    events: list[RasaEvent]  # those of this turn
    history: list[RasaEvent]  # to send with the next message
    texts: list[str]  # the domain's own responses

    @property
    def intent(self) -> str | None:
        return next((event["parse_data"]["intent"]["name"] for event in self.events if event["event"] == "user"), None)


def text_for_rasa(typed: str) -> str:
    text = typed.strip()
    if len(text) > _HEAD + _TAIL:
        text = f"{text[:_HEAD]} … {text[-_TAIL:]}"
    text = text.replace("\0", " ")
    return f"\N{DIVISION SLASH}{text[1:]}" if text.startswith("/") else text  # Rasa obeys "/restart"


class Rasa:
    def __init__(self, settings: Settings, secret: str) -> None:
        self._settings = settings
        self._secret = secret
        self._url = ""
        self._client: aiohttp.ClientSession
        self.ready = asyncio.Event()
        self.doing = "Starting Rasa"
        self.fingerprint = ""

    async def supervise(self, actions_url: str) -> NoReturn:
        """Keeps Rasa running until cancelled. Raises SetupFailed if it will not start."""
        async with aiohttp.ClientSession(
            headers={"Authorization": self._secret},
            timeout=aiohttp.ClientTimeout(total=None),
            connector=aiohttp.TCPConnector(limit=0),
        ) as self._client:
            environment = await in_background(ensure_environment, self._settings.cache, self._report)
            model = await in_background(ensure_model, self._settings, environment, self._report)
            self.fingerprint = model.parent.name
            launch = {"model": str(model), "actions_url": actions_url, "secret": self._secret}
            tries_left = 1
            while tries_left:
                tries_left = _STARTS_IN_A_ROW if await self._run(environment, launch) else tries_left - 1
        raise SetupFailed("Rasa could not be started; the reason is above.")

    async def send(self, sender: str, history: list[RasaEvent], message: Message) -> Outcome:
        """Rasa understands the message, unless it names its intent, and calls the actions that it chooses."""
        text = text_for_rasa(message.text)
        intent = message.intent or ("new_input" if message.input is not None else None)
        entities = [{"entity": name, "value": value} for name, value in message.entities.items()]
        parsed = intent and {"text": text, "intent": {"name": intent, "confidence": 1.0}, "entities": entities}
        body = {"sender": sender, "history": history, "text": text, "parse_data": parsed}
        try:
            async with self._client.post(self._url, json=body, raise_for_status=True) as response:
                return Outcome.model_validate_json(await response.read())
        except aiohttp.ClientError as error:
            raise Unavailable("The dialogue engine failed on this message; please send it again.") from error

    def _report(self, doing: str) -> None:
        self.doing = doing

    async def _run(self, environment: Environment, launch: dict[str, str]) -> bool:
        """One life of the process. False if it never became ready."""
        self.doing = "Starting Rasa"
        process = await asyncio.create_subprocess_exec(
            *environment.command("serve"),
            env=environment.variables(),
            stdin=asyncio.subprocess.PIPE,  # other users can read a command line
            stdout=asyncio.subprocess.PIPE,
            start_new_session=True,  # Ctrl-C is for askwhy to handle
        )
        assert process.stdin and process.stdout
        try:
            process.stdin.write(json.dumps(launch).encode() + b"\n")
            process.stdin.close()
            # Anything that a library printed while it was imported comes before the port.
            async for line in process.stdout:
                if line.strip().isdigit():
                    self._url = f"http://127.0.0.1:{int(line)}/"
                    self.ready.set()
                    logger.warning("Rasa ended with status %s; starting it again.", await process.wait())
                    return True
            return False
        finally:
            self.ready.clear()
            with suppress(ProcessLookupError):
                process.kill()  # it holds nothing that needs saving
            await process.wait()
