"""Erase conversations for good, with their turns, results and Rasa trackers."""

from argparse import ArgumentParser, Namespace
from contextlib import closing
from datetime import timedelta

from bot.settings import Settings
from explainers.errors import BadInput


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("ids", nargs="*", metavar="ID")
    parser.add_argument("--person", help="those they took part in: a Slack member id, or a user name of askwhy chat")
    parser.add_argument("--older-than", type=float, metavar="DAYS", help="those with no message for this long")


def run(args: Namespace) -> int:
    import sqlalchemy as sa

    from bot.records import now
    from bot.research.sources import known_conversation
    from bot.store.database import Database
    from bot.store.log import Log, took_part
    from bot.store.schema import conversations

    if not (args.ids or args.person is not None or args.older_than is not None):
        raise BadInput("Say what to erase: conversation ids, --person or --older-than.")
    if args.older_than is not None and not 0 <= args.older_than <= 100_000:
        raise BadInput("--older-than must be between 0 and 100,000 days.")
    with closing(Database.open(Settings.from_flags(args))) as database:
        which: list[sa.ColumnElement[bool]] = []
        if args.ids:
            which.append(conversations.c.id.in_([known_conversation(database, id).id for id in args.ids]))
        if args.person is not None:
            which.append(took_part(args.person))
        if args.older_than is not None:
            which.append(conversations.c.updated < now() - timedelta(days=args.older_than))
        print(f"Erased {Log(database).erase(sa.and_(*which)):,} conversation(s).")
    return 0
