"""The HTTP API, as docs/http.md describes it."""

import asyncio
import hashlib
import hmac
import json
import secrets
from typing import Any

from aiohttp import web
from pydantic import BaseModel, ConfigDict, Field

from bot.engine.engine import Engine
from bot.errors import Busy, NotFound
from bot.records import Conversation, Message, TurnRecord
from bot.render import text
from bot.web.guards import read_body
from bot.web.rates import RateLimit
from explainers.errors import AskwhyError, BadInput
from explainers.tasks import MAX_CHARACTERS
from explainers.vision import photos

_CONVERSATION = "/api/conversations/{id:[A-Za-z0-9_-]{1,64}}"
_TURN = _CONVERSATION + "/turns/{number:[0-9]{1,9}}"
_SECONDS_BETWEEN_UPDATES = 0.03
_MAX_UPLOADS, _SECONDS_TO_UPLOAD = 16, 120
_COST_OF_UPLOAD = 10  # requests
# Not the task's model, data or prompt, which name the server's files.
_PUBLIC_TASK_KEYS = {"name", "description", "fields", "edit", "labels", "questions", "examples"}


class _Body(BaseModel):
    model_config = ConfigDict(extra="forbid")


class _NewConversation(_Body):
    task: str | None = None


class _Submission(Message):
    key: str | None = Field(None, min_length=1, max_length=128, pattern=r"^[^\x00]*$")
    wait: bool = True


class _Vote(_Body):
    helpful: bool | None


class _Preview(_Body):
    input: dict[str, Any]


def turn_as_json(turn: TurnRecord) -> dict[str, Any]:
    described = turn.model_dump(mode="json", include={"key", "created", "status", "task", "intent", "vote", "seconds"})
    return {
        "id": turn.number,
        "text": turn.sent.text,
        "sent": turn.sent.model_dump(exclude_defaults=True),
        **described,
        "reply": text.render(turn.reply.blocks),
        **turn.reply.model_dump(mode="json"),
        **turn.answer,
        **({"error": turn.error} if turn.error else {}),
    }


def _hashed(token: str) -> str:
    return hashlib.sha256(token.encode(errors="replace")).hexdigest()


class Api:
    def __init__(self, engine: Engine, rate: RateLimit) -> None:
        self._engine, self._rate = engine, rate
        self._uploads = asyncio.Semaphore(_MAX_UPLOADS)

    def routes(self) -> list[web.RouteDef]:
        return [
            web.get("/healthz", self.health),
            web.get("/api/tasks", self.tasks),
            web.post("/api/conversations", self.open),
            web.get(_CONVERSATION, self.read),
            web.delete(_CONVERSATION, self.erase),
            web.get(f"{_CONVERSATION}/transcript", self.transcript),
            web.post(f"{_CONVERSATION}/preview", self.preview),
            web.post(f"{_CONVERSATION}/photos", self.upload),
            web.get(_CONVERSATION + "/photos/{digest:[0-9a-f]{64}}", self.photo),
            web.post(f"{_CONVERSATION}/turns", self.submit),
            web.get(_TURN, self.read_turn),
            web.get(f"{_TURN}/events", self.follow, allow_head=False),
            web.post(f"{_TURN}/cancel", self.cancel),
            web.put(f"{_TURN}/vote", self.vote),
        ]

    async def health(self, request: web.Request) -> web.Response:
        if waiting := self._engine.waiting_for:
            return web.json_response({"ready": False, **waiting.model_dump()}, status=503, headers={"Retry-After": "1"})
        await asyncio.to_thread(self._engine.log.database.check)
        return web.json_response({"ready": True, "doing": None, "share": None})

    async def tasks(self, request: web.Request) -> web.Response:
        models = self._engine.models
        tasks = [task.model_dump(mode="json", include=_PUBLIC_TASK_KEYS) for task in models.tasks.values()]
        return web.json_response(
            {
                "default": models.default,
                "tasks": tasks,
                "max_characters": MAX_CHARACTERS,
                "max_photo_bytes": photos.MAX_BYTES,
            }
        )

    async def open(self, request: web.Request) -> web.Response:
        self._rate.count(request)
        body, token = await read_body(request, _NewConversation), secrets.token_urlsafe(32)
        conversation = await self._engine.open("web", body.task, token_hash=_hashed(token))
        return web.json_response({"id": conversation.id, "token": token, "task": conversation.task})

    async def read(self, request: web.Request) -> web.Response:
        conversation = await self._conversation(request)
        after = request.query.get("after", "0")
        if not (after.isdecimal() and len(after) < 10):
            raise BadInput("“after” must be the id of a turn.")
        turns = await self._engine.turns(conversation.id, int(after))
        described = {"id": conversation.id, "task": self._engine.models.current(conversation.task).name}
        body = await asyncio.to_thread(lambda: json.dumps(described | {"turns": [turn_as_json(t) for t in turns]}))
        return web.json_response(text=body)

    async def erase(self, request: web.Request) -> web.Response:
        conversation = await self._conversation(request)
        await self._engine.erase(conversation.id)
        return web.json_response({"deleted": conversation.id})

    async def transcript(self, request: web.Request) -> web.Response:
        turns = await self._engine.turns((await self._conversation(request)).id)
        headers = {"Content-Disposition": 'attachment; filename="askwhy.txt"'}
        return web.Response(text=await asyncio.to_thread(text.transcript, turns), headers=headers)

    async def upload(self, request: web.Request) -> web.Response:
        self._rate.count(request, _COST_OF_UPLOAD)
        conversation = await self._conversation(request)
        if self._uploads.locked():
            raise Busy("Too many photos are arriving; please send this one again in a moment.")
        async with self._uploads, asyncio.timeout(_SECONDS_TO_UPLOAD):
            data = await request.clone(client_max_size=photos.MAX_BYTES + 1).read()
            return web.json_response({"photo": await self._engine.add_photo(conversation, data)})

    async def photo(self, request: web.Request) -> web.Response:
        conversation = await self._conversation(request)
        jpeg = await asyncio.to_thread(self._engine.log.photos.jpeg_in, conversation.id, request.match_info["digest"])
        return web.Response(body=jpeg, content_type="image/jpeg")

    async def preview(self, request: web.Request) -> web.Response:
        self._rate.count(request)
        conversation = await self._conversation(request)
        prediction = await self._engine.preview(conversation, (await read_body(request, _Preview)).input)
        return web.json_response({"prediction": prediction.model_dump(mode="json", exclude_none=True)})

    async def submit(self, request: web.Request) -> web.Response:
        self._rate.count(request)
        conversation = await self._conversation(request)
        body = await read_body(request, _Submission)
        message = Message(**body.model_dump(include=set(Message.model_fields)))
        number, _ = await self._engine.submit(conversation, message, body.key)
        if not body.wait:
            return web.json_response(turn_as_json(await self._engine.turn(conversation.id, number)), status=202)
        async for state in self._engine.follow(conversation.id, number):
            if isinstance(state, TurnRecord) and state.finished:
                return web.json_response(turn_as_json(state))
            if request.transport is None:
                break
        await self._engine.reader_left(conversation.id, number)
        raise ConnectionError

    async def read_turn(self, request: web.Request) -> web.Response:
        return web.json_response(turn_as_json(await self._engine.turn(*await self._turn(request))))

    async def follow(self, request: web.Request) -> web.StreamResponse:
        response = web.StreamResponse(headers={"Content-Type": "application/x-ndjson", "X-Accel-Buffering": "no"})
        turn = await self._turn(request)
        try:
            async for state in self._engine.follow(*turn):
                await response.prepare(request)  # not before the turn is known to exist
                line = {"turn": turn_as_json(state)} if isinstance(state, TurnRecord) else state.model_dump()
                await response.write(json.dumps(line).encode() + b"\n")
                if line.get("progress") or line.get("draft"):
                    await asyncio.sleep(_SECONDS_BETWEEN_UPDATES)
        except ConnectionError:
            await self._engine.reader_left(*turn)
        except AskwhyError:
            if not response.prepared:  # else the stream is cut, and its reader asks again
                raise
        return response

    async def cancel(self, request: web.Request) -> web.Response:
        turn = await self._engine.turn(*await self._turn(request))
        await self._engine.cancel(turn.conversation, turn.number)
        return web.json_response({})

    async def vote(self, request: web.Request) -> web.Response:
        conversation, number = await self._turn(request)
        turn = await self._engine.vote(conversation, number, (await read_body(request, _Vote)).helpful)
        return web.json_response(turn_as_json(turn))

    async def _conversation(self, request: web.Request) -> Conversation:
        scheme, _, token = request.headers.get("Authorization", "").partition(" ")
        if scheme.lower() != "bearer" or not token:
            reason = "Send the conversation's token as Authorization: Bearer TOKEN"
            raise web.HTTPUnauthorized(reason=reason, headers={"WWW-Authenticate": "Bearer"})
        conversation = await asyncio.to_thread(self._engine.log.conversation, request.match_info["id"])
        if not hmac.compare_digest(conversation.token_hash or "", _hashed(token)):
            raise NotFound("There is no such conversation.")
        return conversation

    async def _turn(self, request: web.Request) -> tuple[str, int]:
        return (await self._conversation(request)).id, int(request.match_info["number"])
