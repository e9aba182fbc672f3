"""How often one client may ask."""

import time
from collections.abc import Sequence
from ipaddress import IPv4Address, IPv4Network, IPv6Address, IPv6Network, ip_address

from aiohttp import web

Networks = Sequence[IPv4Network | IPv6Network]
_MOST_CLIENTS = 100_000


def _address(text: str | None) -> IPv4Address | IPv6Address | None:
    bare = (text or "").strip()
    bare = bare[1:].partition("]")[0] if bare[:1] == "[" else bare.partition(":")[0] if bare.count(":") == 1 else bare
    try:
        address = ip_address(bare)
    except ValueError:
        return None
    return getattr(address, "ipv4_mapped", None) or address


def client_of(remote: str | None, forwarded: Sequence[str], proxies: Networks) -> str | None:
    """None for a program on this machine. Only a named proxy is believed about who is behind it."""
    address, hops = _address(remote), ",".join(forwarded).split(",")
    if address is None or (address.is_loopback and not forwarded):
        return None
    while hops and any(address in network for network in proxies) and (earlier := _address(hops.pop())):
        address = earlier
    return str(address if address.version == 4 else IPv6Network((int(address), 64), strict=False))  # one household


class RateLimit:
    """A client may use a minute's allowance at once, and then gets it back evenly."""

    def __init__(self, a_minute: int, proxies: Networks) -> None:
        self._interval, self._proxies = 60 / a_minute, proxies
        self._rested: dict[str, float] = {}  # when each has its whole allowance again; least recently seen first

    def count(self, request: web.Request, cost: int = 1) -> None:
        client = client_of(request.remote, request.headers.getall("X-Forwarded-For", []), self._proxies)
        if client is None:
            return
        now = time.monotonic()
        rested = max(self._rested.get(client, now), now) + min(cost * self._interval, 60)
        if (wait := rested - now - 60) > 1e-6:
            reason = "Too many requests; please try again in a moment"
            raise web.HTTPTooManyRequests(reason=reason, headers={"Retry-After": str(int(wait) + 1)})
        self._rested.pop(client, None)
        self._rested[client] = rested
        if len(self._rested) > _MOST_CLIENTS:
            del self._rested[next(iter(self._rested))]
