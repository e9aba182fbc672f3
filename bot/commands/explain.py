"""Answer one question for every row of a file, as one line of JSON each.

A row that cannot be answered gets "error", the rest go on, and the exit code is 1. After an interruption, the
same command goes on where it stopped.
"""

import json
import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Sequence
from itertools import chain, islice
from pathlib import Path
from typing import TYPE_CHECKING, Any

from bot.commands import add_model_arguments
from bot.settings import Settings
from explainers.control import Control
from explainers.datasets import Row, read_rows
from explainers.errors import BadInput, unknown
from explainers.results import Answer
from explainers.tasks import load_task

if TYPE_CHECKING:
    from bot.batch import Batch
    from explainers.explainer import Ask

_PREDICTED_AT_ONCE = 64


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


def open_batch(args: Namespace, ask: "Ask") -> "Batch":
    from importlib.metadata import version

    from bot.batch import Batch
    from bot.placement import explainer_for, rows_at_once
    from bot.render.terminal import StatusLine

    settings = Settings.from_flags(args)
    task = load_task(settings.task or "sentiment", settings.model)
    editable = [field.name for field in task.fields if field.editable]
    if args.field is not None and args.field.casefold() not in map(str.casefold, editable):
        raise unknown("editable field", args.field, editable)
    if ask != "predict":
        task.require("how_to_change" if ask in ("change", "audit") else "why")
    rows = read_rows(args.file, task)
    first = list(islice(rows, 1))  # a file that cannot be read is refused before a model is loaded
    if not first:
        raise BadInput(f"{args.file.name} has no rows.")
    # Nobody is waiting in a chat, so a search takes the time that it needs unless a budget is given.
    seconds = settings.edit_seconds if "edit_seconds" in settings.model_fields_set else None
    asked = {"foil": args.foil, "field": args.field, "goal": args.goal, "seconds": seconds}
    request = settings.change_defaults.model_copy(update=asked)

    explainer = explainer_for(task, settings)
    with StatusLine() as status:
        explainer.prepare(ask, request, Control(progress=status.show))
    name = repr((version("askwhy"), args.run.__module__, ask, args.file.resolve(), request, explainer.fingerprint()))
    return Batch(explainer, chain(first, rows), request, settings.cache / "unfinished", name, rows_at_once(explainer))


def run(args: Namespace) -> int:
    from tqdm import tqdm

    batch, failures = open_batch(args, args.ask), 0

    def predicted(rows: Sequence[Row]) -> list[dict[str, Any]]:
        predictions = batch.explainer.predict_all([row.input or {} for row in rows])
        return [Answer(input=row.input, prediction=p).keys_set() for row, p in zip(rows, predictions, strict=True)]

    def answered(row: Row) -> dict[str, Any]:
        return batch.explainer.answer(row.input or {}, args.ask, batch.request_for(row), batch.control).keys_set()

    for row, line in batch.in_groups(predicted, _PREDICTED_AT_ONCE) if args.ask == "predict" else batch.each(answered):
        failures += "error" in line
        tqdm.write(json.dumps(line if row.id is None else {"id": row.id} | line))
        sys.stdout.flush()
    if failures:
        print(f"askwhy: {failures:,} row(s) could not be answered; see their “error”.", file=sys.stderr)
    return 1 if failures else 0
