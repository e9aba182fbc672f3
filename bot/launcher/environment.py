"""Rasa's own Python 3.10 environment, built once in the user's cache."""

import hashlib
import os
import subprocess
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import filelock
from uv import find_uv_bin

from explainers.errors import AskwhyError

INSIDE_RASA = Path(__file__).parent.parent / "inside_rasa"
_PINS = INSIDE_RASA / "requirements.txt"

Report = Callable[[str], None]


class SetupFailed(AskwhyError):
    """Rasa could not be installed, trained or started."""


def to_terminal(doing: str) -> None:
    print(f"{doing}…", file=sys.stderr)


@dataclass(frozen=True)
class Environment:
    folder: Path

    def command(self, *args: str | Path) -> list[str]:
        # -I keeps askwhy's own packages, which are for another Python, out of Rasa's way.
        return [str(part) for part in (self.folder / "bin/python", "-I", INSIDE_RASA / "main.py", *args)]

    def variables(self, **own: str | Path) -> dict[str, str]:
        inherited = {name: value for name, value in os.environ.items() if not name.startswith("ASKWHY_")}
        return {
            "TF_CPP_MIN_LOG_LEVEL": "3",
            "SQLALCHEMY_SILENCE_UBER_WARNING": "1",
            **inherited,
            "RASA_TELEMETRY_ENABLED": "false",  # and with it, Sentry
            "HF_HUB_DISABLE_TELEMETRY": "1",
            "CUDA_VISIBLE_DEVICES": "",  # TensorFlow would take the explainers' GPU memory
            "ASKWHY_PARENT": str(os.getpid()),
            **{name: str(value) for name, value in own.items()},
        }


def fingerprint(files: Iterable[Path]) -> str:
    digest = hashlib.sha256()
    for file in files:
        digest.update(hashlib.sha256(file.name.encode() + b"\0" + file.read_bytes()).digest())
    return digest.hexdigest()[:16]


@contextmanager
def exclusively(target: Path, report: Report) -> Iterator[None]:
    """Only one askwhy at a time builds `target`. The system frees the lock of one that is killed."""
    target.parent.mkdir(parents=True, exist_ok=True)
    lock = filelock.FileLock(f"{target}.lock")
    try:
        lock.acquire(blocking=False)
    except filelock.Timeout:
        report("Waiting for another askwhy to finish setting up")
        lock.acquire()
    try:
        yield
    finally:
        lock.release()


def ensure_environment(cache: Path, report: Report = to_terminal) -> Environment:
    folder = cache / "rasa" / f"environment-{fingerprint([_PINS])}"
    complete = folder / "complete"

    def usable() -> bool:
        return complete.exists() and (folder / "bin/python").exists()  # the link dangles once Python is removed

    if not usable():
        with exclusively(folder, report):
            if not usable():
                complete.unlink(missing_ok=True)
                report("Installing Rasa (first run only)")
                _build(folder)
                complete.touch()
    return Environment(folder)


def _build(folder: Path) -> None:
    def uv(*args: str | Path) -> bool:
        # pyenv's shims run a version only when it is selected.
        variables = os.environ | {"PYENV_VERSION": "3.10"}
        command = [find_uv_bin(), *map(str, args)]
        return subprocess.run(command, cwd=folder.parent, env=variables, stdout=sys.stderr).returncode == 0

    if not uv("venv", "--quiet", "--no-project", "--allow-existing", "--python", "3.10", folder):
        raise SetupFailed(
            "Rasa needs Python 3.10, which could be neither found nor downloaded: install it beside your own "
            "(“pyenv install 3.10”, or your system's python3.10 package) and try again."
        )
    # --reinstall replaces whatever an interrupted run left half written.
    quiet = [] if sys.stderr.isatty() else ["--quiet"]
    if not uv("pip", "sync", *quiet, "--reinstall", "--python", folder / "bin/python", _PINS):
        raise SetupFailed("Rasa could not be installed; the reason is above. Run askwhy again to retry.")
