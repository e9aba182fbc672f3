"""Rasa's own command line, on this project: train, test, data validate, shell nlu."""

import subprocess
from argparse import REMAINDER, ArgumentParser, Namespace

from bot.settings import Settings
from explainers.errors import BadInput


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("arguments", nargs=REMAINDER)


def run(args: Namespace) -> int:
    from bot.launcher.environment import ensure_environment
    from bot.launcher.training import ensure_model, project_variables

    arguments: list[str] = args.arguments
    command = arguments[0] if arguments else None
    if command in ("run", "interactive", "x") or (command == "shell" and arguments[1:2] != ["nlu"]):
        raise BadInput(f"“rasa {command}” would start Rasa without its actions; use “askwhy serve” or “askwhy chat”.")
    settings = Settings.from_flags(args)
    environment = ensure_environment(settings.cache)
    if arguments == ["train"]:
        print(ensure_model(settings, environment))
        return 0
    variables = project_variables(settings, environment)
    needs_no_model = {"-h", "--help", "-m", "--model", "--cross-validation"} & {a.split("=")[0] for a in arguments}
    if command in ("test", "shell") and not needs_no_model:
        variables["ASKWHY_MODELS"] = str(ensure_model(settings, environment).parent)
    return subprocess.run(environment.command("cli", *arguments), env=variables).returncode
