"""Rasa and the actions that it calls back, as one thing that answers a turn."""

import asyncio
import hmac
import secrets
from typing import TYPE_CHECKING, Any, NoReturn

import yaml
from aiohttp import web

from actions import build_executor
from actions.replies import Reply, Text
from bot.engine.running import RunningTurn
from bot.errors import Unavailable
from bot.launcher.supervisor import Outcome, Rasa
from bot.records import Message, RasaEvent
from bot.settings import Settings
from bot.threads import importing, in_background
from explainers.errors import BadInput, unknown

if TYPE_CHECKING:
    from rasa_sdk.executor import ActionExecutor

_RASA_COMMANDS = {"restart", "back", "session_start"}
_SECONDS_TO_NOTICE_DEATH = 0.2


class Dialogue:
    def __init__(self, settings: Settings) -> None:
        file = settings.project / "domain.yml"
        try:
            self._domain = yaml.safe_load(file.read_bytes())
        except yaml.YAMLError as error:
            raise BadInput(f"{file} is not valid YAML: {' '.join(str(error).split())}") from None
        self._secret = secrets.token_urlsafe(32)
        self._turns: dict[str, RunningTurn] = {}
        self._executor: asyncio.Future[ActionExecutor]
        self.rasa = Rasa(settings, self._secret)

    async def serve(self) -> NoReturn:
        """Runs until cancelled. The webhook has a loopback port of its own, whatever address the chat is served on."""
        self._executor = in_background(self._build_executor)
        runner = web.ServerRunner(web.Server(self._run_action, access_log=None), shutdown_timeout=0.1)
        await runner.setup()
        try:
            await web.TCPSite(runner, "127.0.0.1", 0).start()
            await self.rasa.supervise(f"http://127.0.0.1:{runner.addresses[0][1]}/")
        finally:
            await runner.cleanup()

    def check(self, message: Message) -> None:
        intents = [name for name in self._declared("intents") if name not in _RASA_COMMANDS]
        if message.intent is not None and message.intent not in intents:
            raise unknown("intent", message.intent, intents)
        for name in message.entities:
            if name not in self._declared("entities"):
                raise unknown("entity", name, self._declared("entities"))

    async def answer(self, turn: RunningTurn, history: list[RasaEvent]) -> Outcome:
        try:
            outcome = await self._send(turn, history)
        except Unavailable:
            await asyncio.sleep(_SECONDS_TO_NOTICE_DEATH)
            if turn.record.reply.blocks or turn.work.model_seconds or self.rasa.ready.is_set():
                raise
            # Rasa died before anything was done, and keeps no state, so its successor can take the same message.
            await turn.unless_cancelled(self.rasa.ready.wait())
            outcome = await self._send(turn, history)
        if outcome.texts:
            await turn.say(Reply(blocks=[Text(text=text) for text in outcome.texts]))
        return outcome

    async def _send(self, turn: RunningTurn, history: list[RasaEvent]) -> Outcome:
        sender = secrets.token_hex(8)
        self._turns[sender] = turn
        try:
            return await self.rasa.send(sender, history, turn.record.sent)
        finally:
            del self._turns[sender]

    def _declared(self, section: str) -> list[str]:
        return [entry if isinstance(entry, str) else next(iter(entry)) for entry in self._domain.get(section) or []]

    def _build_executor(self) -> "ActionExecutor":
        with importing():
            return build_executor(self._turns.__getitem__)

    async def _run_action(self, request: web.BaseRequest) -> web.Response:
        given = request.headers.get("Authorization", "").encode(errors="replace")
        if not hmac.compare_digest(given, self._secret.encode()):
            return web.Response(status=401)
        call: dict[str, Any] = await request.clone(client_max_size=0).json()
        if (turn := self._turns.get(call["sender_id"])) is None:
            return web.Response(status=404)
        try:
            executor = await self._executor
            result = await executor.run(call | {"domain": self._domain})
        except Exception as error:
            if type(error).__name__ == "ActionExecutionRejection":  # how a form lets another action answer
                return web.json_response({"action_name": call["next_action"], "error": str(error)}, status=400)
            await turn.fail(error)  # Rasa would only log it
            result = None
        return web.json_response(result.model_dump() if result else {"events": [], "responses": []})
