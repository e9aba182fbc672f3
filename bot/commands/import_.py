"""Add the conversations of a JSON Lines export to the log. Those that are already there are left as they are."""

from argparse import ArgumentParser, Namespace
from contextlib import closing
from pathlib import Path

from bot.settings import Settings
from explainers.errors import BadInput


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("file", type=Path, metavar="FILE")


def run(args: Namespace) -> int:
    from bot.research.sources import read_export
    from bot.store.archive import Archive
    from bot.store.database import Database

    for logged in read_export(args.file):  # all of it first, so that a damaged file adds nothing
        turns, saved = list(logged.turns), [value.id for value in logged.saved]
        keys = [turn.key for turn in turns if turn.key is not None]
        in_order = [turn.number for turn in turns] == list(range(1, len(turns) + 1))
        repeats = len(set(saved)) < len(saved) or len(set(keys)) < len(keys)
        if not in_order or repeats or len(turns) != logged.conversation.turn_count:
            raise BadInput(f"{args.file.name}: conversation {logged.conversation.id} has lines missing or repeated.")
    with closing(Database.open(Settings.from_flags(args))) as database:
        archive = Archive(database)
        added = [archive.add(c.conversation, list(c.turns), list(c.saved), c.photos) for c in read_export(args.file)]
    print(f"Imported {sum(added):,} conversation(s); {added.count(False):,} were already there.")
    return 0
