"""The dialogue model, trained again only when something it is made from has changed."""

import shutil
import subprocess
from pathlib import Path

from bot.launcher.environment import (
    INSIDE_RASA,
    Environment,
    Report,
    SetupFailed,
    exclusively,
    fingerprint,
    to_terminal,
)
from bot.settings import Settings


def project_variables(settings: Settings, environment: Environment) -> dict[str, str]:
    """What Rasa's command line needs to work on the project from any folder."""
    for name in ("config.yml", "domain.yml", "data"):
        if not (settings.project / name).exists():
            raise SetupFailed(f"{settings.project} is not a Rasa project: it has no {name}.")
    # Rasa reuses a trained component until its class changes, and would miss a change to the class's helpers.
    components = environment.folder.parent / f"components-{fingerprint(_component_files())}"
    return environment.variables(ASKWHY_PROJECT=settings.project, RASA_CACHE_DIRECTORY=components)


def ensure_model(settings: Settings, environment: Environment, report: Report = to_terminal) -> Path:
    """The trained model's archive. Its folder is named after everything that went into it."""
    while True:
        variables = project_variables(settings, environment)
        model = _model_path(settings, environment)
        if model.exists():
            return model
        with exclusively(model.parent, report):
            if not model.exists():
                report("Training the dialogue model (only when it has changed)")
                scratch = model.parent / "training"  # so that no half-written archive is ever found
                scratch.mkdir(parents=True, exist_ok=True)
                _train(environment, variables, scratch)
                if _model_path(settings, environment) == model:  # else a file was edited meanwhile
                    (scratch / model.name).replace(model)
                shutil.rmtree(scratch)


def _model_path(settings: Settings, environment: Environment) -> Path:
    project = [settings.project / "config.yml", settings.project / "domain.yml", *_files_in(settings.project / "data")]
    return environment.folder.parent / "models" / fingerprint([*project, *_component_files()]) / "dialogue.tar.gz"


def _train(environment: Environment, variables: dict[str, str], folder: Path) -> None:
    # Rules and memoization ignore augmented stories, and `askwhy rasa data validate` does the validating.
    options = ["--fixed-model-name", "dialogue", "--augmentation", "0", "--skip-validation"]
    command = environment.command("cli", "train", "--out", folder, *options)
    done = subprocess.run(
        command, cwd=folder, env=variables, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, stderr=subprocess.STDOUT
    )
    if done.returncode or not (folder / "dialogue.tar.gz").exists():
        said = done.stdout.decode(errors="replace").strip().split("\n")
        ending = "\n".join(line.rpartition("\r")[2] for line in said[-25:])
        raise SetupFailed(f"The dialogue model could not be trained. Rasa said:\n{ending}")


def _component_files() -> list[Path]:
    return [INSIDE_RASA / "requirements.txt", *_files_in(INSIDE_RASA / "nlu")]


def _files_in(folder: Path) -> list[Path]:
    return sorted(path for path in folder.rglob("*") if path.is_file() and "__pycache__" not in path.parts)
