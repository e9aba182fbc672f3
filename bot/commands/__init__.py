"""One module per command. Its docstring is the help; it has `add_arguments(parser)` and `run(args) -> exit code`.

Every module is imported for `askwhy --help`, so each imports what is slow inside `run`.
"""

from argparse import ArgumentParser


def add_model_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--task", help="a built-in task or a YAML task file (default: sentiment)")
    parser.add_argument("--model", help="a Hugging Face name or a folder, in place of the task's own model")
    parser.add_argument("--device", help="cpu, cuda, cuda:1 or mps (default: the best there is)")
