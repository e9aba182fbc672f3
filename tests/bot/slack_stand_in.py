"""A local Slack: the Web API methods that askwhy calls, Socket Mode, and signed requests with retries.

It refuses what Slack's documentation says that Slack refuses, and keeps each refusal in `faults`.
"""

import asyncio
import hashlib
import hmac
import itertools
import json
import threading
import time
from pathlib import Path
from urllib.parse import urlencode

import aiohttp
import yaml
from aiohttp import web

import bot

BOT_USER, BOT_TOKEN, APP_TOKEN, SIGNING_SECRET = "UBOT", "xoxb-test", "xapp-test", "signing-secret"
MANIFEST = yaml.safe_load((Path(bot.__file__).parent / "slack/manifest.yml").read_text())
SCOPES = MANIFEST["oauth_config"]["scopes"]["bot"]
_SECONDS_TO_ACKNOWLEDGE = 3


def nodes(value):
    if isinstance(value, dict):
        yield value
    for child in value.values() if isinstance(value, dict) else value if isinstance(value, list) else ():
        yield from nodes(child)


def shown(message):
    return (
        "".join(node["text"] for node in nodes(message["blocks"]) if isinstance(node.get("text"), str))
        or message["text"]
    )


def check_message(message):
    assert len(message["text"]) <= 4_000
    assert "<" not in message["text"], "markup in the notification"
    assert len(message["blocks"]) <= 50
    assert len(json.dumps(message["blocks"], ensure_ascii=False)) <= 13_000
    _check_blocks(message["blocks"])


def check_view(view):
    assert len(view["title"]["text"]) <= 24
    assert len(view["private_metadata"]) <= 3_000
    assert 0 < len(view["blocks"]) <= 100
    assert "submit" in view or all(block["type"] != "input" for block in view["blocks"])
    _check_blocks(view["blocks"])


def _check_blocks(blocks):
    for node in nodes(blocks):
        kind = node.get("type")
        assert kind not in ("mrkdwn", "broadcast", "user", "usergroup"), "this could ping someone"
        assert node.get("elements") != []
        if kind in ("text", "plain_text"):
            assert 0 < len(node["text"]) <= 3_000
        elif kind == "actions":
            assert len({element["action_id"] for element in node["elements"]}) == len(node["elements"]) <= 25
        elif kind == "context":
            assert len(node["elements"]) <= 10
        elif kind == "button":
            assert len(node["text"]["text"]) <= 75
            assert len(node["value"]) <= 2_000
        elif kind == "plain_text_input":
            assert len(node.get("initial_value", "")) <= 3_000


class SlackStandIn:
    def __init__(self):
        self.messages, self.whispers, self.views, self.faults = [], [], [], []
        self.files, self.uploads = {}, []  # what people shared, by id; and what askwhy did
        self.refuse_next = []  # "ratelimited", or another of Slack's errors, for the next posts
        self.mode, self.events_url = "socket", None
        self._counter, self._triggers, self._acknowledgements, self._socket = itertools.count(1), set(), {}, None
        self._not_before = 0
        self._loop = asyncio.new_event_loop()

    def __enter__(self):
        threading.Thread(target=self._loop.run_forever, daemon=True).start()
        self._run(self._start())
        return self

    def __exit__(self, *_):
        self._run(self._runner.cleanup())
        self._loop.call_soon_threadsafe(self._loop.stop)

    def timestamp(self):
        return f"1800000000.{next(self._counter):06}"

    def trigger(self):
        self._triggers.add(trigger := f"trigger-{next(self._counter)}")
        return trigger

    def send(self, kind, payload, retry=0):
        """Delivers until it is acknowledged in time, as Slack does, and returns the acknowledgement's body."""
        deliver = self._by_socket if self.mode == "socket" else self._by_http
        for attempt in range(retry, 4):
            try:
                return self._run(asyncio.wait_for(deliver(kind, payload, attempt), _SECONDS_TO_ACKNOWLEDGE))
            except TimeoutError:
                continue
        raise AssertionError("never acknowledged")

    @staticmethod
    def signed(body, secret=SIGNING_SECRET, age=0):
        moment = str(int(time.time()) - age)
        signature = hmac.new(secret.encode(), f"v0:{moment}:".encode() + body, hashlib.sha256).hexdigest()
        return {"X-Slack-Request-Timestamp": moment, "X-Slack-Signature": f"v0={signature}"}

    def _run(self, work):
        return asyncio.run_coroutine_threadsafe(work, self._loop).result()

    async def _start(self):
        app = web.Application()
        app.add_routes([web.post("/api/{method}", self._api), web.get("/socket", self._connect)])
        app.add_routes([web.get("/files/{id}", self._download), web.post("/upload", self._upload)])
        self._runner = web.AppRunner(app, shutdown_timeout=0.1)
        await self._runner.setup()
        await web.TCPSite(self._runner, "127.0.0.1", 0).start()
        self._host = f"127.0.0.1:{self._runner.addresses[0][1]}"
        self.settings = {
            "ASKWHY_SLACK_API_URL": f"http://{self._host}/api/",
            "ASKWHY_SLACK_BOT_TOKEN": BOT_TOKEN,
            "ASKWHY_SLACK_APP_TOKEN": APP_TOKEN,
            "ASKWHY_SLACK_SIGNING_SECRET": SIGNING_SECRET,
        }

    async def _by_socket(self, kind, payload, attempt):
        id = f"envelope-{next(self._counter)}"
        self._acknowledgements[id] = self._loop.create_future()
        await self._socket.send_json({"type": kind, "envelope_id": id, "payload": payload, "retry_attempt": attempt})
        return await self._acknowledgements[id]

    async def _by_http(self, kind, payload, attempt):
        if kind == "events_api":
            body, content_type = json.dumps(payload), "application/json; charset=utf-8"
        else:
            body = urlencode(payload if kind == "slash_commands" else {"payload": json.dumps(payload)})
            content_type = "application/x-www-form-urlencoded"
        headers = self.signed(body.encode()) | {"Content-Type": content_type, "Host": "tunnel.example.org"}
        if attempt:
            headers |= {"X-Slack-Retry-Num": str(attempt), "X-Slack-Retry-Reason": "http_timeout"}
        async with aiohttp.request(
            "POST", self.events_url, data=body, headers=headers, raise_for_status=True
        ) as answer:
            text = await answer.text()
        return json.loads(text) if text.startswith("{") else {"text": text} if text else None

    async def _connect(self, request):
        self._socket = socket = web.WebSocketResponse()
        await socket.prepare(request)
        await socket.send_json({"type": "hello"})
        async for frame in socket:
            if frame.type == aiohttp.WSMsgType.TEXT:
                waiting = self._acknowledgements[frame.json()["envelope_id"]]
                if not waiting.done():
                    waiting.set_result(frame.json().get("payload"))
        return socket

    def share(self, data, mimetype="image/png"):
        self.files[id := f"F{next(self._counter)}"] = data
        return {"id": id, "mimetype": mimetype, "size": len(data), "url_private": f"http://{self._host}/files/{id}"}

    async def _download(self, request):
        allowed = request.headers.get("Authorization") == f"Bearer {BOT_TOKEN}" and "files:read" in SCOPES
        body = self.files[request.match_info["id"]] if allowed else b"Sign in"
        return web.Response(body=body, content_type="image/png" if allowed else "text/html")

    async def _upload(self, request):
        self.uploads.append({"data": await request.read()})
        return web.Response(text="OK")

    def _files_getUploadURLExternal(self, _):
        assert "files:write" in SCOPES
        return {"upload_url": f"http://{self._host}/upload", "file_id": "F0"}

    def _files_completeUploadExternal(self, arguments):
        self.uploads[-1]["channel"] = arguments["channel_id"]
        return {"files": [{"id": "F0"}]}

    async def _api(self, request):
        method = request.match_info["method"]
        token = APP_TOKEN if method == "apps.connections.open" else BOT_TOKEN
        if request.headers.get("Authorization") != f"Bearer {token}":
            return web.json_response({"ok": False, "error": "invalid_auth"})
        arguments = (
            await request.json()
            if request.content_type == "application/json"
            else {**request.query, **await request.post()}
        )
        try:
            if method.startswith("chat."):
                assert "chat:write" in SCOPES
                assert time.monotonic() >= self._not_before, "Retry-After was not honoured"
                if self.refuse_next:
                    return self._refusal(self.refuse_next.pop(0))
                check_message(arguments)
            return web.json_response({"ok": True} | getattr(self, "_" + method.replace(".", "_"))(arguments))
        except (AssertionError, AttributeError, KeyError) as fault:
            self.faults.append((method, repr(fault)))
            return self._refusal("invalid_arguments")

    def _refusal(self, error):
        if error != "ratelimited":
            return web.json_response({"ok": False, "error": error})
        self._not_before = time.monotonic() + 1
        return web.json_response({"ok": False, "error": error}, status=429, headers={"Retry-After": "1"})

    def _auth_test(self, _):
        return {"user_id": BOT_USER, "bot_id": "BBOT", "team_id": "T1"}

    def _apps_connections_open(self, _):
        return {"url": f"ws://{self._host}/socket"}

    def _chat_postMessage(self, arguments):
        channel = arguments["channel"]
        posted = {"channel": f"D{channel}" if channel.startswith("U") else channel, "ts": self.timestamp()}
        self.messages.append(arguments | posted | {"updates": 0})
        return posted

    def _chat_update(self, arguments):
        found = [m for m in self.messages if (m["channel"], m["ts"]) == (arguments["channel"], arguments["ts"])]
        assert found, "message_not_found"
        found[0].update(arguments, updates=found[0]["updates"] + 1)
        return {}

    def _chat_postEphemeral(self, arguments):
        self.whispers.append(arguments)
        return {}

    def _views_open(self, arguments):
        self._triggers.remove(arguments["trigger_id"])  # good for one use
        check_view(arguments["view"])
        self.views.append(arguments["view"] | {"id": f"V{next(self._counter)}"})
        return {}
