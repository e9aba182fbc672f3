"""Find the words and patterns that a model leans on, and test each on other rows.

Writes a page and JSON, and keeps the findings for "what does this model rely on?" in chat. A row that cannot be read is
reported, the rest go on, and the exit code is 1.
"""

import random
import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path

from bot.commands import output
from bot.commands.explain import add_batch_arguments, open_batch
from explainers.control import Control
from explainers.errors import BadInput

FEWEST_ROWS = 40


def add_arguments(parser: ArgumentParser) -> None:
    add_batch_arguments(parser)
    parser.add_argument("--rows", type=int, default=200, help="how many to edit, at most half of DATA (default: 200)")
    parser.add_argument("--html", type=Path, default="audit.html", metavar="FILE", help="default: audit.html")
    parser.add_argument("--json", type=Path, default="audit.json", metavar="FILE", help="default: audit.json")


def run(args: Namespace) -> int:
    from actions.findings import findings_table
    from bot.render import terminal, text
    from bot.research.audit_page import audit_page
    from explainers.audit.results import Probe

    if args.rows < FEWEST_ROWS // 2:
        raise BadInput(f"--rows must be {FEWEST_ROWS // 2} or more.")
    if len({path.resolve() for path in (args.file, args.html, args.json)}) < 3:
        raise BadInput("The data, --html and --json must be three different files.")
    with output(args.html) as page, output(args.json) as figures:
        batch = open_batch(args, "audit")
        rows = list(batch.rows)
        errors = [row.error for row in rows if row.error]
        distinct = list({repr(row.input): row for row in rows if row.input}.values())
        if len(distinct) < FEWEST_ROWS:
            first = f" {errors[0]}" if errors else ""
            raise BadInput(f"An audit needs {FEWEST_ROWS} different rows or more, and found {len(distinct)}.{first}")
        random.Random(batch.request.seed).shuffle(distinct)
        cut = min(args.rows, len(distinct) // 2)
        batch.rows, others = distinct[:cut], [row.input or {} for row in distinct[cut:]]
        explainer, probes = batch.explainer, []
        for _, line in batch.each(
            lambda row: explainer.probe(row.input or {}, batch.request_for(row), batch.control).model_dump()
        ):
            errors += [line["error"]] if "error" in line else []
            probes += [] if "error" in line else [Probe.model_validate(line)]
        sys.stderr.writelines(f"askwhy: {error}\n" for error in errors)
        if not probes:
            raise BadInput("No row could be edited.")
        with terminal.StatusLine() as status:
            audit = explainer.audit(probes, others, Control(progress=status.show))
        page.write(audit_page(audit))
        figures.write(audit.model_dump_json(indent=2))
    print(text.render(findings_table(audit), terminal.paint()))
    print(f"The report is in {args.html} and {args.json}.")
    return 1 if errors else 0
