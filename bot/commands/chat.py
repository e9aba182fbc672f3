"""Question a model in the terminal."""

from argparse import ArgumentParser, Namespace

from bot.commands import add_model_arguments
from bot.settings import Settings


def add_arguments(parser: ArgumentParser) -> None:
    add_model_arguments(parser)
    parser.add_argument("--resume", action="store_true", help="go on with your last chat")


def run(args: Namespace) -> int:
    from bot.terminal import chat

    chat(Settings.from_flags(args), args.resume)
    return 0
