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
    flags = {argument.partition("=")[0] for argument in arguments}
    if arguments[:2] == ["test", "core"] and not flags & {"-s", "--stories"}:
        arguments += ["--stories", str(settings.project / "tests")]  # Rasa would test the training stories
    if command in ("test", "shell") and not flags & {"-h", "--help", "-m", "--model", "--cross-validation"}:
        variables["ASKWHY_MODELS"] = str(ensure_model(settings, environment).parent)
    return subprocess.run(environment.command("cli", *arguments), env=variables).returncode
