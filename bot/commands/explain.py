"""Answer one question for every row of a file, as one line of JSON each.

A row that cannot be answered gets "error", the rest go on, and the exit code is 1.
"""

import json
import sys
import time
from argparse import ArgumentParser, Namespace
from collections.abc import Iterable
from itertools import chain, islice
from pathlib import Path
from typing import TYPE_CHECKING, Any

from bot.commands import add_model_arguments
from bot.settings import Settings
from explainers.control import Control
from explainers.datasets import Row, read_rows
from explainers.errors import AskwhyError, BadInput, unknown
from explainers.results import ChangeRequest
from explainers.tasks import load_task

if TYPE_CHECKING:
    from explainers.explainer import Ask, Explainer


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--ask", required=True, choices=["predict", "highlight", "why", "change"])
    add_batch_arguments(parser)


def add_batch_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("file", type=Path, metavar="FILE", help="JSON Lines, CSV, TSV, or a text on each line")
    add_model_arguments(parser)
    parser.add_argument("--goal", choices=["smallest", "convincing"], default="smallest", help="default: smallest")
    parser.add_argument("--method", dest="edit_method", choices=["fast", "mice"], help="default: fast")
    parser.add_argument(
        "--foil", metavar="LABEL", help="for rows without one (default: the second most probable label)"
    )
    parser.add_argument("--field", metavar="NAME", help="the field to edit (default: the task's)")
    parser.add_argument("--seconds", dest="edit_seconds", help="a time budget for each edit (default: none)")
    parser.add_argument("--seed", help="default: 0")


def open_batch(args: Namespace, ask: "Ask") -> tuple["Explainer", Iterable[Row], ChangeRequest]:
    """A loaded explainer, the rows with a progress bar, and what was asked."""
    from tqdm import tqdm

    from bot.render.terminal import StatusLine

    settings = Settings.from_flags(args)
    task = load_task(settings.task or "sentiment", settings.model)
    editable = [field.name for field in task.fields if field.editable]
    if args.field is not None and args.field.casefold() not in map(str.casefold, editable):
        raise unknown("editable field", args.field, editable)
    if ask != "predict":
        task.require("how_to_change" if ask == "change" else "why")
    rows = read_rows(args.file, task)
    first = list(islice(rows, 1))  # a file that cannot be read is refused before a model is loaded
    if not first:
        raise BadInput(f"{args.file.name} has no rows.")
    # Nobody is waiting in a chat, so a search takes the time that it needs unless a budget is given.
    seconds = settings.edit_seconds if "edit_seconds" in settings.model_fields_set else None
    asked = {"foil": args.foil, "field": args.field, "goal": args.goal, "seconds": seconds}
    request = settings.change_defaults.model_copy(update=asked)

    from explainers.explainer import Explainer

    explainer = Explainer(task, device=settings.device, cache=settings.cache)
    with StatusLine() as status:
        explainer.prepare(ask, request, Control(progress=status.show))
    return explainer, tqdm(chain(first, rows), unit=" rows", mininterval=0.2 if sys.stderr.isatty() else 10), request


def run(args: Namespace) -> int:
    from tqdm import tqdm

    explainer, rows, request = open_batch(args, args.ask)
    failures = 0
    for row in rows:
        line = _answer(explainer, row, args.ask, request)
        failures += "error" in line
        tqdm.write(json.dumps(line))
        sys.stdout.flush()
    if failures:
        print(f"askwhy: {failures:,} row(s) could not be answered; see their “error”.", file=sys.stderr)
    return 1 if failures else 0


def _answer(explainer: "Explainer", row: Row, ask: "Ask", request: ChangeRequest) -> dict[str, Any]:
    line = {} if row.id is None else {"id": row.id}
    if row.input is None:
        return line | {"error": row.error}
    started = time.perf_counter()
    try:
        answer = explainer.answer(row.input, ask, request.model_copy(update={"foil": row.foil or request.foil}))
    except AskwhyError as error:
        return line | {"input": row.input, "error": f"Line {row.line}: {error}"}
    return line | {"seconds": round(time.perf_counter() - started, 4)} | answer.keys_set()
