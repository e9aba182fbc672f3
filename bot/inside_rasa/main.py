"""Where every Rasa process starts: `main.py cli ARGS...` or `main.py serve`."""

import importlib.util
import os
import sys
import threading
import time
import warnings
from pathlib import Path


def end_with_parent(parent: int) -> None:
    while os.getppid() == parent:
        time.sleep(0.2)
    os._exit(1)


def make_own_package_importable() -> None:
    # Not by sys.path: the folder above is the site-packages of another Python.
    spec = importlib.util.spec_from_file_location("bot", Path(__file__).parent.parent / "__init__.py")
    assert spec
    sys.modules["bot"] = importlib.util.module_from_spec(spec)


def run_command_line() -> None:
    import rasa.constants
    from rasa.shared import constants

    # Rasa's defaults are relative to the working folder, which stays the user's for their own paths and reports.
    project = Path(os.environ["ASKWHY_PROJECT"])
    constants.DEFAULT_CONFIG_PATH = str(project / "config.yml")
    constants.DEFAULT_DOMAIN_PATH = str(project / "domain.yml")
    constants.DEFAULT_DATA_PATH = str(project / "data")
    constants.DEFAULT_E2E_TESTS_PATH = str(project / "tests")
    constants.DEFAULT_MODELS_PATH = os.environ.get("ASKWHY_MODELS", constants.DEFAULT_MODELS_PATH)
    rasa.constants.GLOBAL_USER_CONFIG_PATH = str(Path(sys.prefix) / "global.yml")

    from rasa.__main__ import main

    main()


if __name__ == "__main__":
    threading.Thread(target=end_with_parent, args=[int(os.environ["ASKWHY_PARENT"])], daemon=True).start()
    make_own_package_importable()
    serving = sys.argv.pop(1) == "serve"
    # Not by a filter, as Rasa resets those. Its pinned dependencies' deprecations are nobody's to act on.
    hidden, show = Warning if serving else DeprecationWarning, warnings.showwarning
    warnings.showwarning = lambda text, kind, *where: None if issubclass(kind, hidden) else show(text, kind, *where)
    if serving:
        from bot.inside_rasa.server import serve

        serve()
    else:
        run_command_line()
