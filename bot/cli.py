"""The `askwhy` command."""

import argparse
import importlib
import logging
import os
import pkgutil
import signal
import sys
import threading
import traceback
from collections.abc import Sequence

from bot import commands
from explainers.errors import AskwhyError


def build_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="askwhy", description="Ask a model why it gave an answer, how to change it, and what if."
    )
    choices = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)
    for found in pkgutil.iter_modules(commands.__path__):
        module = importlib.import_module(f"{commands.__name__}.{found.name}")
        summary = (module.__doc__ or "").partition("\n")[0]
        # Every argument of `askwhy rasa` is Rasa's, --help included.
        options = {"prefix_chars": "\0", "add_help": False} if found.name == "rasa" else {}
        command = choices.add_parser(found.name.rstrip("_"), help=summary, description=module.__doc__, **options)  # type: ignore[arg-type]
        module.add_arguments(command)
        command.set_defaults(run=module.run)
    return parser


def main() -> int:
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(143))  # so that scratch files, with people's text, are removed
    code = run(sys.argv[1:])
    if any(not thread.daemon and thread is not threading.main_thread() for thread in threading.enumerate()):
        # Python would wait for a download or a training run that nobody wants any more.
        sys.stdout.flush()
        if ray := sys.modules.get("ray"):  # a local Ray's agents would outlive askwhy
            ray.shutdown()
        os._exit(code)
    return code


def run(argv: Sequence[str]) -> int:
    args = build_parser().parse_args(argv)
    logging.basicConfig(format="askwhy: %(message)s")
    try:
        return args.run(args)
    except BrokenPipeError:  # as in `askwhy export | head`
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 141
    except (AskwhyError, OSError) as error:
        print(f"askwhy: {error}", file=sys.stderr)
        return 2
    except Exception:
        traceback.print_exc()
        return 2  # Python's own 1 would read as "different" after a replay
    except KeyboardInterrupt:
        return 130
    except SystemExit as stopped:
        return stopped.code if isinstance(stopped.code, int) else 2
