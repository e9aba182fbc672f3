"""Files from the Hugging Face hub or a folder. Remote code is never run."""

import hashlib
import io
from contextlib import suppress
from pathlib import Path
from typing import Any

from huggingface_hub import hf_hub_download, try_to_load_from_cache
from huggingface_hub.errors import EntryNotFoundError
from tqdm import tqdm

from explainers.control import Control
from explainers.errors import BadInput, Unsupported

_WEIGHTS = "model.safetensors"


def pretrained(loader: Any, name: str, **options: Any) -> Any:
    """What is cached loads without asking the hub, so a start needs no network and a model never changes unasked."""
    if Path(name).is_file():
        raise BadInput(
            f"“{name}” is a file. Give a Hugging Face model's folder; for any other model, load it in a Python file "
            "and name that in a task file, as in “function: model.py:pipeline”."
        )
    if not Path(name).is_dir():
        try:
            return loader(name, local_files_only=True, trust_remote_code=False, **options)
        except (OSError, ValueError):
            pass
    try:
        return loader(name, trust_remote_code=False, **options)
    except (OSError, ValueError, RuntimeError) as error:
        if "trust_remote_code" in str(error):
            raise Unsupported(f"The model “{name}” needs its own code to run, which askwhy never does.") from None
        raise BadInput(f"Cannot load “{name}” as a model folder or a Hugging Face model.") from error


def revision(name: str) -> str:
    """The hub commit, or a digest of a folder's weights and configuration."""
    if not Path(name).is_dir():
        return Path(str(try_to_load_from_cache(name, "config.json"))).parent.name
    digest = hashlib.sha256()
    for path in sorted(Path(name).iterdir()):
        if path.suffix in (".safetensors", ".bin") or path.name == "config.json":
            with path.open("rb") as file:
                digest.update(hashlib.file_digest(file, "sha256").digest())
    return digest.hexdigest()[:40]


def classifies_images(name: str) -> bool:
    """Known without loading torch. A model that cannot be found is reported when it is loaded."""
    try:
        config = Path(name, "config.json")
        if not config.exists():
            config = Path(try_to_load_from_cache(name, "config.json") or hf_hub_download(name, "config.json"))
        return b"ForImageClassification" in config.read_bytes()
    except (OSError, ValueError, TypeError, EntryNotFoundError):
        return False


def download(name: str, control: Control) -> None:
    """Fetch the weights ahead of transformers, which cannot report progress. It reports any failure."""

    class Reporting(tqdm):
        def __init__(self, *, total: int | None = None, initial: int = 0, **_: Any) -> None:
            super().__init__(total=total, initial=initial, file=io.StringIO(), mininterval=0.5)

        def display(self, *_: Any, **__: Any) -> None:
            control.progress(f"Downloading {name}", min(self.n / self.total, 1) if self.total else None)

    with suppress(OSError, ValueError, EntryNotFoundError):
        if not Path(name).is_dir() and try_to_load_from_cache(name, _WEIGHTS) is None:
            hf_hub_download(name, _WEIGHTS, tqdm_class=Reporting)
