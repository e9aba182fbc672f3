"""Send logged conversations through Rasa and the explainers again, and report what differs.

Exits with 0 when nothing differs, 1 when something does, and 2 on an error. The log is not changed.
"""

import asyncio
import json
from argparse import ArgumentParser, Namespace
from contextlib import ExitStack, closing
from pathlib import Path

from bot.commands import add_selection_arguments, output
from bot.settings import Settings
from explainers.errors import BadInput
from explainers.tasks import BUILTIN_TASKS, load_task


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("sources", nargs="*", metavar="ID|FILE", help="conversation ids, an export, or a Rasa tracker")
    parser.add_argument("--all", action="store_true", help="every logged conversation")
    parser.add_argument("--task", help="only conversations that used this task; a task file replaces the logged one")
    add_selection_arguments(parser)
    parser.add_argument("--model", help="in place of the model of --task, or else of each conversation's first")
    parser.add_argument("--device", help="cpu, cuda, cuda:1 or mps (default: the best there is)")
    parser.add_argument("--method", dest="edit_method", choices=["fast", "mice"], help="in place of the logged one")
    parser.add_argument("--seed", help="in place of the logged one")
    parser.add_argument("--json", type=Path, metavar="FILE", help="also write the report as JSON")
    parser.add_argument("--html", type=Path, metavar="FILE", help="also write a page with the turns side by side")


def run(args: Namespace) -> int:
    from bot.render.terminal import paint
    from bot.research import reports, sources
    from bot.research.replay import Replay
    from bot.store.archive import Selection
    from bot.store.database import Database

    if bool(args.sources) == args.all:
        raise BadInput("Say what to replay: conversation ids, a file, or --all.")
    settings = Settings.from_flags(args)
    task = (
        load_task(args.task).name if args.task not in BUILTIN_TASKS and Path(args.task or "").is_file() else args.task
    )
    selection = Selection(args.since, args.until, task, args.channel)
    files = [path for name in args.sources if (path := Path(name)).is_file() or "." in name or "/" in name]
    if files and len(files) < len(args.sources):
        raise BadInput("Give either conversation ids or files, not both.")
    if {path.resolve() for path in files} & {path.resolve() for path in (args.json, args.html) if path}:
        raise BadInput("The report would replace the file that is being replayed.")
    with ExitStack() as stack:
        json_file, html_file = (path and stack.enter_context(output(path)) for path in (args.json, args.html))
        if files:
            log = (logged for file in files for logged in sources.from_file(file, selection))
        else:
            database = stack.enter_context(closing(Database.open(settings)))
            log = (logged for logged in sources.from_database(database, args.sources, selection))
        report = asyncio.run(Replay(settings, own_log=not files).run(log))
        if not report.turns:
            raise BadInput("There is nothing to replay: no answered turn matches.")
        if json_file:
            json.dump(reports.as_json(report), json_file, indent=2)
        if html_file:
            html_file.write(reports.as_page(report))
    print(*reports.as_lines(report, paint()), sep="\n")
    return 1 if report.differing else 0
