"""The read-only research page, and the metrics. They exist only when an admin token is set."""

import asyncio
import hmac
from collections.abc import Callable
from contextlib import suppress

from aiohttp import BasicAuth, web
from aiohttp.typedefs import Handler
from prometheus_client import CONTENT_TYPE_LATEST, generate_latest

from bot.research import statistics
from bot.research.pages import POLICY, render_page
from bot.store.archive import Archive
from bot.store.log import Log

_TURNS_SHOWN = 20


def require_admin(request: web.Request, token: str) -> None:
    header = request.headers.get("Authorization", "")
    given = header.removeprefix("Bearer ")
    with suppress(ValueError):
        given = BasicAuth.decode(header, encoding="utf-8").password
    if not hmac.compare_digest(given.encode(errors="replace"), token.encode()):
        challenge = {"WWW-Authenticate": 'Basic realm="askwhy research", charset="UTF-8"'}
        raise web.HTTPUnauthorized(reason="Give the admin token as the password", headers=challenge)


class ResearchPage:
    def __init__(self, log: Log, token: str) -> None:
        self._log, self._archive, self._token = log, Archive(log.database), token

    def routes(self) -> list[web.RouteDef]:
        conversation = "/research/{id:[A-Za-z0-9_-]{1,64}}/{number:[0-9]{1,9}}"
        return [
            web.get("/research", self._guarded(self._overview)),
            web.get(conversation, self._guarded(self._step)),
            web.get("/metrics", self._metrics),
        ]

    async def _metrics(self, request: web.Request) -> web.Response:
        require_admin(request, self._token)
        return web.Response(body=generate_latest(), headers={"Content-Type": CONTENT_TYPE_LATEST})

    def _overview(self, request: web.Request) -> str:
        words = request.query.get("q", "").strip()
        found = statistics.search(self._archive, words)
        if words:
            return render_page("overview.html", words=words, found=found)
        return render_page(
            "overview.html",
            words=words,
            found=found,
            intents=statistics.by_intent(self._archive),
            votes=statistics.votes(self._archive),
            misunderstood=statistics.misunderstood(self._archive),
        )

    def _step(self, request: web.Request) -> str:
        conversation = self._log.conversation(request.match_info["id"])
        number = self._log.turn(conversation.id, int(request.match_info["number"])).number
        turns = [self._log.turn(conversation.id, n + 1) for n in range(max(number - _TURNS_SHOWN, 0), number)]
        return render_page("conversation.html", conversation=conversation, turns=turns, number=number)

    def _guarded(self, page: Callable[[web.Request], str]) -> Handler:
        async def handle(request: web.Request) -> web.Response:
            require_admin(request, self._token)
            headers = {"Content-Security-Policy": f"{POLICY}; frame-ancestors 'none'"}
            return web.Response(text=await asyncio.to_thread(page, request), content_type="text/html", headers=headers)

        return handle
