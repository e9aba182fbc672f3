"""What every request passes through: Host and Origin checks, errors as JSON, and the security headers."""

import ipaddress
import logging
from typing import TypeVar

from aiohttp import web
from aiohttp.typedefs import Handler
from pydantic import BaseModel, ValidationError
from yarl import URL

from bot import monitoring
from bot.errors import Busy, Conflict, NotFound, Unavailable, first_fault
from bot.settings import Settings
from explainers.errors import AskwhyError, BadInput, NotAllowed, TooLarge
from explainers.vision import photos

logger = logging.getLogger(__name__)
Body = TypeVar("Body", bound=BaseModel)

MAX_BODY_BYTES = 4 * 2**20  # room for the longest input with every character escaped
SLACK_EVENTS = "/slack/events"
_STATUSES = {NotFound: 404, Conflict: 409, TooLarge: 413, NotAllowed: 403, Busy: 429, Unavailable: 503}


class Guards:
    def __init__(self, settings: Settings) -> None:
        self._origins = settings.allowed_origins
        self._hosts = {"localhost", settings.host.lower(), *settings.allowed_hosts}
        ancestors = " ".join(["'self'", *self._origins])
        self._policy = (
            "default-src 'self'; img-src 'self' data: blob:; object-src 'none'; base-uri 'none'; "
            f"form-action 'self'; frame-ancestors {ancestors}"
        )

    @web.middleware
    async def admit(self, request: web.Request, handler: Handler) -> web.StreamResponse:
        # Slack's requests are signed, so a tunnel for them need not open the chat to the world.
        if request.path != SLACK_EVENTS and not self._is_own_host(request.host):
            return _refusal(403, "This host name is not allowed; list it in ASKWHY_ALLOWED_HOSTS.")
        origin = request.headers.get("Origin", "").lower()
        # Not the scheme: a proxy that ends TLS changes it.
        if origin and origin not in self._origins and origin.partition("://")[2] != request.host.lower():
            return _refusal(403, "This origin is not allowed; list it in ASKWHY_ALLOWED_ORIGINS.")
        if request.method == "OPTIONS":
            allowed = {"Methods": "GET, POST, PUT, DELETE", "Headers": "Authorization, Content-Type"}
            headers = {f"Access-Control-Allow-{name}": value for name, value in allowed.items()}
            return web.Response(status=204, headers=headers | {"Access-Control-Max-Age": "7200"})
        largest = photos.MAX_BYTES if request.path.endswith("/photos") else MAX_BODY_BYTES
        try:
            if (request.content_length or 0) > largest:
                raise web.HTTPRequestEntityTooLarge(largest, request.content_length or 0)
            return await handler(request)
        except AskwhyError as error:
            status = next((code for kind, code in _STATUSES.items() if isinstance(error, kind)), 400)
            return _refusal(status, str(error))
        except web.HTTPRequestEntityTooLarge:
            return _refusal(413, f"The request is larger than the limit of {largest // 2**20} MB.")
        except web.HTTPClientError as error:
            kept = {
                name: error.headers[name]
                for name in ("Allow", "WWW-Authenticate", "Retry-After")
                if name in error.headers
            }
            return _refusal(error.status, f"{error.reason}.", kept)
        except (web.RequestPayloadError, ConnectionError, TimeoutError):
            return _refusal(400, "The request could not be read.")
        except Exception:
            logger.exception("A request failed.")
            return _refusal(500, "Something went wrong; the details are in the server's log.")

    async def add_headers(self, request: web.Request, response: web.StreamResponse) -> None:
        response.headers.setdefault("Content-Security-Policy", self._policy)
        response.headers.setdefault("Cache-Control", "no-store")
        response.headers.update({"X-Content-Type-Options": "nosniff", "Referrer-Policy": "same-origin"})
        response.headers.add("Vary", "Origin")
        if (origin := request.headers.get("Origin", "")).lower() in self._origins:
            response.headers["Access-Control-Allow-Origin"] = origin
            response.headers["Access-Control-Expose-Headers"] = "Retry-After"

    def _is_own_host(self, header: str) -> bool:
        try:
            host = URL(f"http://{header}").raw_host or ""
            # An attacker's page can make its own name point here, but not an address.
            return host in self._hosts or bool(ipaddress.ip_address(host))
        except ValueError:
            return False


async def read_body(request: web.Request, kind: type[Body]) -> Body:
    if not (body := await request.read()):
        body = b"{}"
    elif request.content_type != "application/json":
        raise web.HTTPUnsupportedMediaType(reason="Send the body with Content-Type: application/json")
    try:
        return kind.model_validate_json(body, strict=True)
    except ValidationError as error:
        raise BadInput(f"The request is not valid ({first_fault(error)}).") from None


def _refusal(status: int, sentence: str, headers: dict[str, str] | None = None) -> web.Response:
    monitoring.REFUSALS.labels(status).inc()
    retry = {"Retry-After": "2"} if status in (429, 503) else {}
    return web.json_response({"error": sentence}, status=status, headers=retry | (headers or {}))
