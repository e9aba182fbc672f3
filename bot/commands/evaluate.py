"""Measure an edit method on a dataset: flip rate, minimality and fluency, as MiCE defines them.

Prints one JSON object. A row that cannot be read is reported, the rest go on, and the exit code is 1.
"""

import json
import sys
import time
from argparse import ArgumentParser, Namespace
from statistics import median

from bot.commands.explain import add_batch_arguments, open_batch
from explainers.control import Control
from explainers.errors import AskwhyError, BadInput


def add_arguments(parser: ArgumentParser) -> None:
    add_batch_arguments(parser)
    parser.add_argument("--no-fluency", action="store_true", help="skip it: it takes a T5 pass for every word")


def run(args: Namespace) -> int:
    from bot.render.terminal import StatusLine

    explainer, rows, request = open_batch(args, "change")
    changes, seconds, failures = [], [], 0
    for row in rows:
        started = time.perf_counter()
        try:
            if row.input is None:
                raise BadInput(row.error)
            changes.append(explainer.change(row.input, request.model_copy(update={"foil": row.foil or request.foil})))
            seconds.append(time.perf_counter() - started)
        except AskwhyError as error:
            failures += 1
            print(f"askwhy: {row.error or f'Line {row.line}: {error}'}", file=sys.stderr)
    if not changes:
        raise BadInput("No row could be evaluated.")

    from explainers.evaluation import evaluate

    with StatusLine() as status:
        figures = evaluate(changes, explainer.device, not args.no_fluency, Control(progress=status.show))
    print(json.dumps(figures.model_dump() | {"seconds": round(median(seconds), 4), "skipped": failures}))
    return 1 if failures else 0
