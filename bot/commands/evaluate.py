"""Measure an edit method on a dataset: flip rate, minimality and fluency, as MiCE defines them.

Prints one JSON object. A row that cannot be read is reported, the rest go on, and the exit code is 1.
"""

import json
import sys
from argparse import ArgumentParser, Namespace
from statistics import median

from bot.commands.explain import add_batch_arguments, open_batch
from explainers.control import Control
from explainers.errors import BadInput
from explainers.results import Change


def add_arguments(parser: ArgumentParser) -> None:
    add_batch_arguments(parser)
    parser.add_argument("--no-fluency", action="store_true", help="skip it: it takes a T5 pass for every word")


def run(args: Namespace) -> int:
    from bot.render.terminal import StatusLine

    batch = open_batch(args, "change")
    explainer, changes, seconds, failures = batch.explainer, [], [], 0
    for _, line in batch.each(
        lambda row: explainer.change(row.input or {}, batch.request_for(row), batch.control).model_dump()
    ):
        if "error" in line:
            failures += 1
            print(f"askwhy: {line['error']}", file=sys.stderr)
        else:
            changes.append(Change.model_validate(line))
            seconds.append(line["seconds"])
    if not changes:
        raise BadInput("No row could be evaluated.")
    with StatusLine() as status:
        figures = explainer.evaluate(changes, not args.no_fluency, Control(progress=status.show))
    print(json.dumps(figures.model_dump() | {"seconds": round(median(seconds), 4), "skipped": failures}))
    return 1 if failures else 0
