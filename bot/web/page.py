"""The chat page and the widget's files."""

import asyncio
import gzip
import hashlib
from pathlib import Path

from aiohttp import web
from aiohttp.typedefs import Handler

_WIDGET = Path(__file__).parent.parent / "widget"
_TYPES = {".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml", ".html": "text/html"}


def routes() -> list[web.RouteDef]:
    """A route for each file there is, so that no request names a path."""
    files = {f"/widget/{file.relative_to(_WIDGET).as_posix()}": file for file in _WIDGET.rglob("*")}
    files |= {"/": _WIDGET / "index.html", "/widget.js": _WIDGET / "widget.js"}
    return [web.get(path, _serving(file)) for path, file in files.items() if file.suffix in _TYPES]


def _serving(file: Path) -> Handler:
    async def handle(request: web.Request) -> web.Response:
        body = await asyncio.to_thread(file.read_bytes)
        tag = f'W/"{hashlib.sha256(body).hexdigest()[:16]}"'
        headers = {"ETag": tag, "Cache-Control": "no-cache", "Vary": "Accept-Encoding"}
        if request.headers.get("If-None-Match") == tag:
            return web.Response(status=304, headers=headers)
        if "gzip" in request.headers.get("Accept-Encoding", ""):
            body, headers["Content-Encoding"] = gzip.compress(body), "gzip"
        return web.Response(body=body, content_type=_TYPES[file.suffix], charset="utf-8", headers=headers)

    return handle
