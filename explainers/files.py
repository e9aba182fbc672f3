"""Files that are either whole or absent."""

import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """A file that only its owner can read, and that takes the place of `path` once it is written."""
    with tempfile.TemporaryDirectory(prefix=".askwhy-", dir=path.parent) as scratch:
        draft = Path(scratch, path.name)
        draft.touch(mode=0o600)
        yield draft
        draft.replace(path)
