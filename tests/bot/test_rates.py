from ipaddress import ip_network

import pytest
from aiohttp import web
from aiohttp.test_utils import make_mocked_request

from bot.web.rates import RateLimit, client_of

PROXIES = [ip_network("127.0.0.1"), ip_network("10.0.0.0/8")]


@pytest.mark.parametrize(
    ("remote", "forwarded", "client"),
    [
        ("127.0.0.1", [], None),
        ("192.0.2.1", ["198.51.100.7"], "192.0.2.1"),
        ("127.0.0.1", ["203.0.113.9, 198.51.100.7"], "198.51.100.7"),
        ("::ffff:127.0.0.1", ["203.0.113.9", "198.51.100.7:4711, 10.1.1.1"], "198.51.100.7"),
        ("127.0.0.1", ["nonsense"], "127.0.0.1"),
        ("127.0.0.1", ["[2001:db8::1]:80"], "2001:db8::/64"),
    ],
)
def test_only_a_named_proxy_is_believed(remote, forwarded, client):
    assert client_of(remote, forwarded, PROXIES) == client


def test_one_client_running_out_holds_up_no_other():
    def ask(client):
        limit.count(make_mocked_request("POST", "/", {"X-Forwarded-For": client}).clone(remote="127.0.0.1"))

    limit = RateLimit(3, PROXIES)
    for _ in range(3):
        ask("192.0.2.1")
    with pytest.raises(web.HTTPTooManyRequests) as refusal:
        ask("192.0.2.1")
    assert 1 <= int(refusal.value.headers["Retry-After"]) <= 21
    ask("192.0.2.2")
