"""Serve the chat page, the widget and the HTTP API; and Slack, if its tokens are set."""

import asyncio
from argparse import ArgumentParser, Namespace

from bot.commands import add_model_arguments
from bot.settings import Settings


def add_arguments(parser: ArgumentParser) -> None:
    add_model_arguments(parser)
    parser.add_argument("--host", help="the address to listen on (default: 127.0.0.1, this machine only)")
    parser.add_argument("--port", help="default: 8000; 0 picks a free one")


def run(args: Namespace) -> int:
    from bot.web.server import serve

    asyncio.run(serve(Settings.from_flags(args)))
    return 0
