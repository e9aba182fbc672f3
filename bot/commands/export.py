"""Write logged conversations out as JSON Lines, CSV or Rasa test stories."""

from argparse import ArgumentParser, Namespace
from contextlib import closing
from pathlib import Path

from bot.commands import add_selection_arguments, output
from bot.settings import Settings


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("ids", nargs="*", metavar="ID", help="default: every conversation")
    parser.add_argument("--format", choices=["jsonl", "csv", "stories"], help="default: by --output's ending, or jsonl")
    parser.add_argument("-o", "--output", type=Path, metavar="FILE", help="default: standard output")
    parser.add_argument("--pseudonymise", "--pseudonymize", action="store_true", help="replace people's ids")
    parser.add_argument("--task", help="only conversations that used this task")
    add_selection_arguments(parser)


def run(args: Namespace) -> int:
    from bot.research.export import WRITERS, pseudonymised
    from bot.research.sources import from_database
    from bot.store.archive import Selection
    from bot.store.database import Database

    ending = args.output.suffix.lower() if args.output else ""
    write = WRITERS[args.format or {".csv": "csv", ".yml": "stories", ".yaml": "stories"}.get(ending, "jsonl")]
    with closing(Database.open(Settings.from_flags(args))) as database:
        log = from_database(database, args.ids, Selection(args.since, args.until, args.task, args.channel))
        with output(args.output) as out:
            write(pseudonymised(log) if args.pseudonymise else log, out)
    return 0
